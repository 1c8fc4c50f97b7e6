"""Level-set volumes, the averaged prediction (4), and its median over the grid."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ...errors import InputError
from .levels import nest, risk_ceiling
from .optimum import constrained_optimum, leave_one_out_optima
from .problem import EPSILON, Estimate, Floats, LogisticProblem, finite_array, logistic_problem
from .quadrature import fan
from .sampler import cloud

Method = Literal["auto", "quadrature", "sampling"]

MAX_DIMENSION = 12
MAX_ROWS = 50_000
MAX_LEVELS = 20_000
MAX_EFFORT = 64
_RAYS = 128
_SAMPLES = 2**15
_QUADRATURE_ROWS = {1: 200, 2: 20}  # quadrature starts afresh for each row, so its cost is quadratic in them


@dataclass(frozen=True, eq=False)
class LogisticPrediction:
    """Row i holds the probabilities of the negative and the positive label at x_i, and the error of both."""

    probabilities: Floats
    error: Floats
    method: Method


def logistic_mlsa_predict(
    X: ArrayLike,
    y: ArrayLike,
    *,
    radius: float,
    counts: ArrayLike | None = None,
    covariate_bound: float | None = None,
    grid: ArrayLike | None = None,
    method: Method = "auto",
    effort: float = 1,
    seed: int = 0,
) -> LogisticPrediction:
    """MLSA for logistic regression over {‖θ‖ ≤ radius}, with no intercept (Section 7).

    Labels are 0/1 or ±1. Row j stands for `counts[j]` identical points, of which its prediction leaves out
    one. `covariate_bound` is R, by default the largest ‖x_i‖. `grid` holds increasing positive tolerances, by
    default those of Corollary 7.1; an even grid takes the midpoint of its two medians, so that the two
    labels' probabilities sum to 1. `effort` multiplies the number of rays or of sampled points.

    Neither prediction i nor its error depends on label i, apart from rounding. That holds for each seed.
    """
    problem = logistic_problem(X, y, radius=radius, counts=counts, covariate_bound=covariate_bound)
    method = _choose(problem, method, effort, seed, _QUADRATURE_ROWS)
    tolerances = _tolerances(problem, grid, zero=False)
    probabilities, error = np.empty((len(problem.X), 2)), np.empty(len(problem.X))
    for row, levels in _averages(problem, tolerances, method, effort, seed, only_for_median=True):
        probabilities[row], error[row] = _median(levels)
    return LogisticPrediction(probabilities, error, method)


def level_predictions(
    problem: LogisticProblem,
    tolerances: ArrayLike | None = None,
    *,
    method: Method = "auto",
    effort: float = 1,
    seed: int = 0,
) -> Estimate:
    """Equation (4): values indexed by (row, tolerance, label), and errors by (row, tolerance)."""
    method = _choose(problem, method, effort, seed, _QUADRATURE_ROWS)
    tolerances = _tolerances(problem, tolerances, zero=False)
    shape = len(problem.X), len(tolerances)
    value, error = np.empty((*shape, 2)), np.empty(shape)
    for row, levels in _averages(problem, tolerances, method, effort, seed, only_for_median=False):
        value[row], error[row] = levels
    return Estimate(value, error)


def level_volumes(
    problem: LogisticProblem,
    tolerances: ArrayLike | None = None,
    *,
    leave_out: int | None = None,
    method: Method = "auto",
    effort: float = 1,
    seed: int = 0,
) -> Estimate:
    """μ_B(H_t) for increasing t ≥ 0, or μ_B(H_{t,i}) for the row i = `leave_out`."""
    method = _choose(problem, method, effort, seed, {1: MAX_ROWS, 2: 2000})
    tolerances = _tolerances(problem, tolerances, zero=True)
    counts = problem.counts
    if leave_out is not None:
        if not isinstance(leave_out, Integral) or not 0 <= leave_out < len(counts):
            raise InputError(f"leave_out must be a row number below {len(counts)}, not {leave_out!r}")
        counts = problem.without(leave_out)
    theta, least = constrained_optimum(problem, counts)
    # Every level above the ceiling is H_A, which is integrated once.
    ceiling = risk_ceiling(problem, counts @ problem.signed, counts.sum())
    distinct, index = np.unique(np.minimum(tolerances, ceiling - least + 1), return_inverse=True)
    sets = nest(problem, counts, theta, distinct)
    if method == "quadrature":
        value, error = fan(sets, _rays(effort)).volumes()
    else:
        points = cloud(sets, counts, round(effort * _SAMPLES), np.random.default_rng(seed))
        value, error = points.volumes(least + distinct)
        error = error + value * sets.blur
    return Estimate(value[index], error[index])


def _averages(
    problem: LogisticProblem,
    tolerances: Floats,
    method: Method,
    effort: float,
    seed: int,
    *,
    only_for_median: bool,
) -> Iterator[tuple[int, Estimate]]:
    """Equation (4) at every tolerance, a row at a time."""
    rows, size = len(problem.X), len(tolerances)
    optima = leave_one_out_optima(problem)
    # H_A is symmetric about 0, so a level set that fills it predicts exactly 1/2. If more than half do, so
    # does the median, whatever the others predict.
    ceiling = risk_ceiling(problem, problem.counts @ problem.signed - problem.signed, problem.n - 1)
    proper = np.searchsorted(tolerances, ceiling - optima.risk)
    if only_for_median:
        proper[2 * proper < size] = 0

    def padded(found: Estimate | None) -> Estimate:
        value, error = np.full((size, 2), 0.5), np.zeros(size)
        if found is not None:
            value[: len(found.error)], error[: len(found.error)] = found
        return Estimate(value, error)

    for row in np.flatnonzero(proper == 0).tolist():
        yield row, padded(None)
    if method == "quadrature":
        for row in np.flatnonzero(proper).tolist():
            rest = problem.without(row)
            # In the plane the rays depend on θ, and `optima` started from a fit that has seen label i.
            theta = optima.theta[row] if problem.d == 1 else constrained_optimum(problem, rest).theta
            sets = nest(problem, rest, theta, tolerances[: proper[row]])
            yield row, padded(fan(sets, _rays(effort)).averages(problem.X[row]))
        return

    # Points placed with the help of label i would carry it into prediction i. So the rows are split in two at
    # random, and the points for each half are placed from a sample in which the other half stands in for it.
    split, *streams = np.random.default_rng(seed).spawn(3)
    half = split.permutation(rows) % 2
    for side, rng in enumerate(streams):
        wanted = np.flatnonzero((half == side) & (proper > 0)).tolist()
        if not wanted:
            continue
        stand_in = problem.counts + np.where(half == side, -1, 1)
        pilot = nest(problem, stand_in, constrained_optimum(problem, stand_in).theta, tolerances)
        focus = pilot.slack[size // 2] if only_for_median else None
        points = cloud(pilot, problem.counts, round(effort * _SAMPLES), rng, focus)
        for row in wanted:
            thresholds = optima.risk[row] + tolerances[: proper[row]]
            yield row, padded(points.averages(problem.X[row], problem.y[row], thresholds, pilot.centre))


def _median(levels: Estimate) -> tuple[Floats, float]:
    """The median rises with each of its arguments, so their error bars give its own."""
    smaller = int(np.median(levels.value[:, 1]) <= 0.5)
    value = levels.value[:, smaller]
    low, middle, high = np.median([value - levels.error, value, value + levels.error], axis=1)
    error = max(middle - max(low, 0), min(high, 1) - middle) + 4 * EPSILON * middle
    return np.array([1 - middle, middle] if smaller else [middle, 1 - middle]), error


def _rays(effort: float) -> int:
    return 8 * max(4, round(effort * _RAYS / 8))


def _tolerances(problem: LogisticProblem, given: ArrayLike | None, *, zero: bool) -> Floats:
    if given is None:
        return problem.grid
    tolerances = finite_array("the grid of tolerances", given, 1)
    if len(tolerances) > MAX_LEVELS:
        raise InputError(f"the grid has {len(tolerances)} tolerances; the limit is {MAX_LEVELS}")
    if (np.diff(tolerances) <= 0).any() or tolerances[0] < 0 or (tolerances[0] == 0 and not zero):
        raise InputError(f"the tolerances must be increasing and {'at least 0' if zero else 'positive'}")
    return tolerances


def _choose(
    problem: LogisticProblem, method: Method, effort: float, seed: int, most: dict[int, int]
) -> Method:
    """Check the options, and pick a method from the shape of X alone."""
    rows, d = problem.X.shape
    if d > MAX_DIMENSION:
        raise InputError(f"X has {d} columns; logistic MLSA handles at most {MAX_DIMENSION}")
    if rows > MAX_ROWS:
        raise InputError(f"X has {rows} rows; the limit is {MAX_ROWS}. Pass repeated rows once, with counts")
    if not isinstance(effort, int | float) or not 0 < effort <= MAX_EFFORT:
        raise InputError(f"effort must be a number above 0 and at most {MAX_EFFORT}, not {effort!r}")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be a whole number, 0 or more, not {seed!r}")
    if method not in ("auto", "quadrature", "sampling"):
        raise InputError(f"method must be 'auto', 'quadrature' or 'sampling', not {method!r}")
    if method == "quadrature" and d > 2:
        raise InputError(f"quadrature handles one or two columns; X has {d}")
    if method == "auto":
        return "quadrature" if rows <= most.get(d, 0) else "sampling"
    return method
