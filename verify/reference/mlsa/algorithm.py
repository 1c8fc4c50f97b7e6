"""Algorithm 1 and its parts, for a class given as an |H| x n matrix.

All of it rests on entry levels: the index of the first tolerance whose level set holds hypothesis h when
point i is left out, or K if none does. They are exact for every kind of input.
"""

from functools import cache
from typing import Any

from . import exact, rational_risks
from .grid import Grid, read_grid, read_tolerances
from .median import middle_ranks
from .problem import Problem, read_problem
from .rationals import Array


def mlsa_predict(
    predictions: Any,
    y: Any,
    *,
    loss: str,
    grid: Any,
    median: str = "upper",
    counts: Any = None,
    copies: Any = None,
) -> Array:
    """The n leave-one-out predictions of Median of Level-Set Aggregation.

    predictions: |H| x n; for the log loss, row p holds p(x_i) and y is None.
    loss: "zero_one" (majority vote, ties to 1), or "square", "absolute", "log" (mean).
    grid: increasing tolerances, none negative.
    median: "lower", "upper" or "midpoint"; they differ only on a grid of even length.
    counts: how often each column occurs in the sample. Leaving it out removes one occurrence.
    copies: how often each row occurs in the class.

    The result is exact (Fractions) if predictions or y holds exact numbers, and float64 otherwise.
    """
    problem, tolerances = read_problem(predictions, y, loss, counts, copies), read_grid(grid, loss)
    ranks = middle_ranks(len(tolerances), median)
    if not problem.exact:
        return _fast().medians(problem, tolerances, ranks)
    return exact.medians(problem, _entry_levels(problem, tolerances, leave_out=True), len(tolerances), ranks)


def level_predictions(
    predictions: Any, y: Any, *, loss: str, grid: Any, counts: Any = None, copies: Any = None
) -> Array:
    """The K x n inner predictions: row k aggregates the level sets of tolerance grid[k]."""
    problem, tolerances = read_problem(predictions, y, loss, counts, copies), read_grid(grid, loss)
    if not problem.exact:
        return _fast().level_predictions(problem, tolerances)
    return exact.level_predictions(
        problem, _entry_levels(problem, tolerances, leave_out=True), len(tolerances)
    )


def level_sets(predictions: Any, y: Any, *, loss: str, grid: Any, counts: Any = None) -> Array:
    """Boolean K x |H|: the full-sample H_t. Tolerances come in any order; a negative one gives no member."""
    problem = read_problem(predictions, y, loss, counts)
    return _membership(problem, read_tolerances(grid, loss), leave_out=False)[:, 0]


def leave_one_out_level_sets(predictions: Any, y: Any, *, loss: str, grid: Any, counts: Any = None) -> Array:
    """Boolean K x n x |H|: the H_{t,i}, for tolerances as in `level_sets`."""
    problem = read_problem(predictions, y, loss, counts)
    return _membership(problem, read_tolerances(grid, loss), leave_out=True)


def _membership(problem: Problem, tolerances: Grid, *, leave_out: bool) -> Array:
    grid, positions = tolerances.in_order()
    return positions[:, None, None] >= _entry_levels(problem, grid, leave_out=leave_out).T


def _entry_levels(problem: Problem, grid: Grid, *, leave_out: bool) -> Array:
    if problem.exact and problem.loss != "log":
        return rational_risks.entry_levels(problem, grid, leave_out=leave_out)
    return _fast().entry_levels(problem, grid, leave_out=leave_out)


@cache
def _fast() -> Any:
    """Loaded on first use, because it brings in Numba."""
    from . import fast

    return fast
