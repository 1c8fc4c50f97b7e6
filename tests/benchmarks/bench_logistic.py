"""Logistic MLSA on real and simulated samples, its level-set volumes, and the VAW predictor."""

from functools import partial

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits
from timing import peak_megabytes, seconds, table

from verify import logistic_mlsa_predict, vaw_predict
from verify.reference.logistic import level_volumes, logistic_problem

SHORT_GRID = np.arange(1, 21)


def standardised(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


def digits(d):
    """Even against odd, on the leading principal components."""
    X, y = load_digits(return_X_y=True)
    return standardised(np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[0][:, :d]), y % 2


def simulated(n, d):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d))
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    return X, (rng.random(n) < 1 / (1 + np.exp(-5 * X[:, 0]))).astype(int)


def predictions():
    cancer, malignant = load_breast_cancer(return_X_y=True)
    for name, (X, y), grid in [
        ("breast cancer", (standardised(cancer[:, :10]), malignant), SHORT_GRID),
        ("digits", digits(10), SHORT_GRID),
        ("digits", digits(10), None),
        ("simulated", simulated(100, 1), SHORT_GRID),
        ("simulated", simulated(5000, 2), None),
        ("simulated", simulated(5000, 10), SHORT_GRID),
    ]:
        call, found = partial(logistic_mlsa_predict, X, y, radius=5, grid=grid), []
        megabytes = peak_megabytes(lambda: found.append(call()))  # noqa: B023
        chosen = found[0].probabilities[np.arange(len(y)), y]
        yield (
            name,
            "{} x {}".format(*X.shape),
            "the paper's" if grid is None else "1 to 20",
            seconds(call, budget=0.1),
            megabytes,
            found[0].error.max(),
            -np.log(chosen).mean(),
        )


def volumes():
    for d in (1, 2, 5, 10):
        call = partial(level_volumes, logistic_problem(*simulated(1000, d), radius=5), SHORT_GRID)
        value, error = call()
        yield d, seconds(call, budget=0.1), value[0], (error / value).max()


def vaw():
    rng = np.random.default_rng(0)
    for n, d in (20, 3), (10_000, 50), (200, 2000):
        X, y = rng.normal(size=(n, d)), rng.normal(size=n)
        calls = partial(vaw_predict, X, y), partial(np.linalg.lstsq, X, y, rcond=None)
        yield f"{n} x {d}", *(1e3 * seconds(call, budget=0.1) for call in calls)


def main():
    header = ["data", "n x d", "grid", "s", "MB", "largest error bar", "leave-one-out log loss"]
    table("logistic_mlsa_predict, radius 5", header, predictions())
    table("20 level-set volumes, n = 1000", ["d", "s", "smallest", "largest relative error bar"], volumes())
    table("vaw_predict", ["n x d", "ms", "one least-squares fit, ms"], vaw())


if __name__ == "__main__":
    main()
