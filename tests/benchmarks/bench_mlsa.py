"""MLSA against NumPy argsort-and-cumsum and against one pass over its input."""

from fractions import Fraction
from functools import partial

import numpy as np
from timing import peak_megabytes, seconds, table

from verify.reference.mlsa import (
    LogRatio,
    losses,
    mlsa_predict,
    mlsa_predict_stumps,
    mlsa_predict_thresholds,
    stumps_vc_bound,
)


def argsort_and_cumsum(predictions, y, *, loss, grid):
    """The plain NumPy way. It compares rounded risks, so it is wrong at near-ties."""
    by_point = np.ascontiguousarray(losses(predictions, y, loss=loss).T)
    values, grid = np.ascontiguousarray(predictions.T), np.array([float(t) for t in grid])
    full, result = by_point.sum(axis=0), np.empty(len(values))
    for i, held_out in enumerate(by_point):
        risks = full - held_out
        order = np.argsort(risks)
        ordered = risks[order]
        sizes = np.searchsorted(ordered, ordered[0] + grid, side="right")
        means = np.cumsum(values[i, order])[sizes - 1] / sizes
        result[i] = np.sort(means)[len(grid) // 2]
    return result >= 0.5 if loss == "zero_one" else result


def families(size, n):
    """(name, predictions, y, loss, grid), built one at a time. Most rows lie inside each grid."""
    rng = np.random.default_rng(0)
    steps = np.arange(1, int(12 * np.log(size)) + 1)
    y = rng.random(n)
    # Losses span [0, 1] and the grid step is 1, as in Corollary 5.1.
    smooth = rng.random((size, n))
    yield "continuous", smooth, y, "square", steps
    yield "Fortran order", np.asfortranarray(smooth), y, "square", steps
    yield "float32", smooth.astype(np.float32), y, "square", steps
    yield "fine grid", smooth, y, "square", np.arange(1, 1001) / 1000 * len(steps)
    yield "repeated rows, from 0", smooth[rng.integers(0, min(10, size), size)], y, "square", steps - 1
    yield "log loss", np.exp(-((smooth - y) ** 2)), None, "log", steps
    del smooth
    moved = rng.random((size, n)) < rng.random((size, 1)) * min(0.5, len(steps) / n)
    labels = rng.integers(0, 2, n)
    yield "0-1, float64", (labels ^ moved).astype(float), labels, "zero_one", steps
    yield "0-1, int8", (labels ^ moved).astype(np.int8), labels, "zero_one", steps
    tenths = rng.integers(1, 10, n)
    near = tenths + moved * rng.choice([-1, 1], (size, n))
    yield "dyadic", near / 8, tenths / 8, "absolute", steps / 8
    yield "decimal, absolute", near * 0.1, tenths * 0.1, "absolute", steps * 0.1
    yield "decimal, square", near * 0.1, tenths * 0.1, "square", steps * 0.01
    yield "log loss, all ties", (2 - moved) / 3, None, "log", [k * LogRatio(2) for k in steps.tolist()]


def large(size, n, names=None):
    for name, predictions, y, loss, grid in families(size, n):
        if names is None or name in names:
            ours, plain = (
                partial(f, predictions, y, loss=loss, grid=grid) for f in (mlsa_predict, argsort_and_cumsum)
            )
            rtol = 1e-4 if predictions.dtype == np.float32 else 1e-9  # the baseline sums in float32
            agreement = np.isclose(ours(), plain(), rtol=rtol).mean()
            taken, baseline, one_pass = seconds(ours), seconds(plain), seconds(predictions.sum, budget=0.1)
            memory = peak_megabytes(ours) / (predictions.nbytes / 1e6)
            yield name, 1e3 * taken, baseline / taken, taken / one_pass, memory, agreement


def small(size, n, length):
    for name, predictions, y, loss, grid in families(size, n):
        if name not in ("Fortran order", "float32", "fine grid", "0-1, float64"):
            step = grid[1] - grid[0]
            grid = (
                [k * step for k in range(length)] if isinstance(step, LogRatio) else np.arange(length) * step
            )
            exact = np.frompyfunc(lambda p: Fraction(p).limit_denominator(1000), 1, 1)(predictions)
            calls = (partial(mlsa_predict, given, y, loss=loss, grid=grid) for given in (predictions, exact))
            yield name, *(1e3 * seconds(call, budget=0.05) for call in calls)


def cuts(n):
    rng = np.random.default_rng(0)
    X = rng.random((n, 5))
    y = (X[:, 0] > 0.5) ^ (rng.random(n) < 0.1)
    noise, d = rng.integers(0, 2, n), stumps_vc_bound(5)
    for name, predict, points, labels, dimension in [
        ("thresholds", mlsa_predict_thresholds, X[:, 0], y, 1),
        ("thresholds, random labels", mlsa_predict_thresholds, X[:, 0], noise, 1),
        ("stumps, 5 features", mlsa_predict_stumps, X, y, d),
        ("stumps, 5 nearly equal features", mlsa_predict_stumps, X[:, :1] + X / n, y, d),
        ("stumps, 5 features, random labels", mlsa_predict_stumps, X, noise, d),
    ]:
        call = partial(predict, points, labels, grid=np.arange(1, int(24 * dimension * np.log(n)) + 1))
        yield name, seconds(call, budget=0.01), peak_megabytes(call)


def main():
    header = ["data", "ms", "times faster than argsort", "passes", "extra memory / input", "share equal"]
    table("5000 x 2000", header, large(5000, 2000))
    for size, n in [(300, 300), (20, 20_000), (100_000, 30)]:
        table(f"{size} x {n}", header, large(size, n, ["continuous", "Fortran order", "decimal, absolute"]))
    for size, n, length in [(5, 5, 20), (30, 30, 1000)]:
        table(f"{size} x {n}, K = {length}", ["data", "floats, ms", "exact, ms"], small(size, n, length))
    table("10^6 points, no matrix", ["class", "s", "MB"], cuts(10**6))


if __name__ == "__main__":
    main()
