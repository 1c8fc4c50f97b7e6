"""Algorithm 1 as printed, on exact numbers: the specification that the fast version is tested against.

It checks no input, and repeats rows and columns where the fast version takes multiplicities. For the log loss
it multiplies likelihoods, so it suits small samples only.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from .log_ratio import LogRatio
from .rationals import fraction


def mlsa_predict(predictions: Any, y: Any, *, loss: str, grid: Any, median: str = "upper") -> list[Fraction]:
    levels = level_predictions(predictions, y, loss=loss, grid=grid)
    return [med(column, median) for column in zip(*levels, strict=True)]


def level_predictions(predictions: Any, y: Any, *, loss: str, grid: Any) -> list[list[Fraction]]:
    H = [[fraction(value, "predictions") for value in h] for h in predictions]
    n = len(H[0])
    levels: list[list[Fraction]] = [[] for _ in grid]
    for i in range(n):
        others = [j for j in range(n) if j != i]
        L = [risk(h, y, others, loss) for h in H]
        for level, t in zip(levels, grid, strict=True):
            level.append(agg([h[i] for h, inside in zip(H, level_set(L, t), strict=True) if inside], loss))
    return levels


def risk(h: Sequence[Any], y: Any, sample: Sequence[int], loss: str) -> Any:
    if loss == "log":
        likelihood = math.prod((fraction(h[j], "predictions") for j in sample), start=Fraction(1))
        return LogRatio(1 / likelihood) if likelihood else math.inf
    residuals = [fraction(h[j], "predictions") - fraction(y[j], "y") for j in sample]
    if loss == "zero_one":
        return sum(r != 0 for r in residuals)
    return sum(r**2 if loss == "square" else abs(r) for r in residuals)


def level_set(L: Sequence[Any], t: Any) -> list[bool]:
    """Which hypotheses, given their risks, lie within t of the best."""
    t = t if isinstance(t, LogRatio) else fraction(t, "grid")
    edge = min(L) + t
    return [t >= 0 and L_h <= edge for L_h in L]


def agg(values: Sequence[Fraction], loss: str) -> Fraction:
    if loss == "zero_one":
        return Fraction(sum(2 * value - 1 for value in values) >= 0)
    return sum(values, Fraction(0)) / len(values)


def med(values: Sequence[Fraction], median: str) -> Fraction:
    ordered = sorted(values)
    lower, upper = ordered[(len(values) - 1) // 2], ordered[len(values) // 2]
    return {"lower": lower, "upper": upper, "midpoint": (lower + upper) / 2}[median]
