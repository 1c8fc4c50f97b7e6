"""The public functions: a fit, and the two kinds of leave-one-out prediction."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .fitted import Fit, fit_problem
from .inputs import read_problem, read_rows
from .penalties import SmoothPenalty
from .ridge import ridge_alo

GroupWeights = ArrayLike | Mapping[int, float] | None


def fit(
    X: ArrayLike,
    y: ArrayLike,
    *,
    loss: str = "square",
    l1: float = 0.0,
    l2: float = 0.0,
    groups: ArrayLike | None = None,
    group_weights: GroupWeights = None,
    huber_delta: float = 1.0,
    intercept: bool = False,
    sample_weight: ArrayLike | None = None,
    penalty: SmoothPenalty | None = None,
) -> Fit:
    """Minimise the objective of `alo_predict`, plus a smooth `penalty` if one is given."""
    problem = read_problem(
        X, y, loss, l1, l2, groups, group_weights, huber_delta, intercept, sample_weight, penalty
    )
    if not problem.intercept:
        # A Fit computes on demand, so it must not see what the caller later does to X. Anchoring copies too.
        problem = replace(problem, X=problem.X.copy(order="K"))
    return fit_problem(problem, np.array(y, dtype=float))


def alo_predict(
    X: ArrayLike,
    y: ArrayLike,
    *,
    loss: str = "square",
    l1: float = 0.0,
    l2: float = 0.0,
    groups: ArrayLike | None = None,
    group_weights: GroupWeights = None,
    huber_delta: float = 1.0,
    intercept: bool = False,
    sample_weight: ArrayLike | None = None,
) -> Floats:
    """The n approximate leave-one-out linear predictors of (1.7), from one fit. It minimises

        sum_i w_i L(x_i'b + b0, y_i) + l1 |b|_1 + (l2/2) |b|^2 + sum_k group_weights[k] |b[groups == k]|_2

    where `loss` is "square" (half the squared residual), "huber" or "logistic" (labels 0 and 1).
    """
    problem = read_problem(
        X, y, loss, l1, l2, groups, group_weights, huber_delta, intercept, sample_weight, None
    )
    direct = ridge_alo(problem)
    return fit_problem(problem, problem.y).alo_predictions.copy() if direct is None else direct


def loo_predict(
    X: ArrayLike,
    y: ArrayLike,
    *,
    loss: str = "square",
    l1: float = 0.0,
    l2: float = 0.0,
    groups: ArrayLike | None = None,
    group_weights: GroupWeights = None,
    huber_delta: float = 1.0,
    intercept: bool = False,
    sample_weight: ArrayLike | None = None,
    rows: ArrayLike | None = None,
) -> Floats:
    """The exact leave-one-out linear predictors: true refits, the penalty unchanged in every fold.

    The arguments are those of `alo_predict`. With `rows`, only those rows are left out and predicted.
    """
    problem = read_problem(
        X, y, loss, l1, l2, groups, group_weights, huber_delta, intercept, sample_weight, None
    )
    chosen = read_rows(rows, len(problem.y))
    return fit_problem(problem, problem.y).loo_predictions_at(chosen)
