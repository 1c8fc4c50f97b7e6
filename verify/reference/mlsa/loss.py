"""The four losses, and empirical risks."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from ...errors import InputError
from .log_ratio import LogRatio, Rational, log_of_product
from .problem import check_predictions, check_range, read_labels, read_predictions, read_problem
from .rational_risks import whole_losses
from .rationals import Array, Ratio, finite, fractions, objects


def losses(predictions: Any, y: Any, *, loss: str) -> Array:
    """Elementwise losses, with broadcasting. Exact log losses are LogRatios, or inf at probability 0.

    For the 0-1 loss any prediction that differs from the label is an error, the midpoint 1/2 included.
    """
    labels = read_labels(y, loss)
    table = finite(predictions, "predictions") if loss == "zero_one" else read_predictions(predictions, loss)
    try:
        table, labels = np.broadcast_arrays(table, labels)
    except ValueError:
        raise InputError(f"predictions {table.shape} and y {labels.shape} do not broadcast") from None
    if table.dtype != object and labels.dtype != object:
        check_range(table, "predictions")
        check_range(labels, "y")
        return _float_losses(table.astype(np.float64, copy=False), labels, loss)
    pairs = zip(fractions(table, "predictions").flat, fractions(labels, "y").flat, strict=True)
    return objects([_exact_loss(p, label, loss) for p, label in pairs], table.shape)[()]


def risks(predictions: Any, y: Any, *, loss: str, counts: Any = None) -> Array:
    """L_S(h) for each row h: the sum of its losses, not their mean."""
    problem = read_problem(predictions, y, loss, counts)
    if not problem.exact:
        check_predictions(problem.predictions, loss)
        return (
            _float_losses(problem.predictions.astype(np.float64, copy=False), problem.y, loss)
            @ problem.counts
        )
    return objects(exact_risks(problem.predictions, problem.y, problem.counts, loss))


def exact_risks(table: Array, y: Array, counts: Array, loss: str) -> list[Any]:
    if loss == "log":
        return [_log_risk(row, counts) for row in table]
    whole, scale = whole_losses(table, y, loss)
    return [Fraction(risk, scale) for risk in whole @ counts.astype(np.int64).astype(object)]


def _log_risk(densities: Array, counts: Array) -> LogRatio | float:
    if densities.dtype != object and len(counts) > 100 and counts.sum() < 2**53:
        densities, groups = np.unique(densities, return_inverse=True)
        counts = np.bincount(groups, counts)
    powers: dict[Ratio, Rational] = {}
    for p, count in zip(densities.tolist(), counts.astype(np.int64).tolist(), strict=True):
        q = p.as_integer_ratio()
        powers[q] = powers.get(q, 0) - count
    return math.inf if (0, 1) in powers else log_of_product(powers)


def _float_losses(table: Array, labels: Array, loss: str) -> Array:
    if loss == "log":
        with np.errstate(divide="ignore"):
            return 0.0 - np.log(table)
    if loss == "zero_one":
        return (table != labels).astype(np.float64)
    return np.square(table - labels) if loss == "square" else np.abs(table - labels)


def _exact_loss(p: Fraction, label: Fraction, loss: str) -> Fraction | LogRatio | float:
    if loss == "log":
        return LogRatio(1 / p) if p else math.inf
    if loss == "zero_one":
        return Fraction(p != label)
    return (p - label) ** 2 if loss == "square" else abs(p - label)
