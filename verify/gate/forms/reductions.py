"""Extremes, averages, spreads and quantiles."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from ...exact.number import real
from ...exact.precision import Forfeit
from ..operators import divide, multiply, subtract
from ..table import listed
from ..values import admit, as_array, as_numbers, as_reals, each, in_order, lift
from .elementary import maximum, minimum, sqrt


@listed("numpy: max amax")
def largest(a: Any, axis: Any = None, *, keepdims: bool = False, initial: Any = None) -> Any:
    return maximum.reduce(a, axis, keepdims, initial)


@listed("numpy: min amin")
def least(a: Any, axis: Any = None, *, keepdims: bool = False, initial: Any = None) -> Any:
    return minimum.reduce(a, axis, keepdims, initial)


listed("numpy: ptp")(lambda a, axis=None: subtract(largest(a, axis), least(a, axis)))


def total(a: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return admit(as_numbers(a).sum(axis, keepdims=keepdims))


def _count(a: np.ndarray, axis: Any) -> int:
    return a.size if axis is None else math.prod(a.shape[k] for k in np.atleast_1d(axis))


@listed("numpy: mean")
def mean(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    a = as_array(a)
    return divide(total(a, axis, keepdims), as_array(_count(a, axis)))


@listed("numpy: average")
def average(a: Any, axis: Any = None, weights: Any = None) -> Any:
    if weights is None:
        return mean(a, axis)
    a, weights = as_array(a), as_numbers(weights)
    if weights.shape != a.shape:
        weights = np.moveaxis(np.broadcast_to(weights, np.moveaxis(a, axis, -1).shape), -1, axis)
    return divide(total(multiply(a, weights), axis), total(weights, axis))


@listed("numpy: var")
def variance(a: Any, axis: Any = None, *, ddof: Any = 0, keepdims: bool = False) -> Any:
    a = as_array(a)
    centred = subtract(a, mean(a, axis, keepdims=True))
    return divide(total(multiply(centred, centred), axis, keepdims), as_array(max(_count(a, axis) - ddof, 0)))


listed("numpy: std")(lambda *arguments, **keywords: each(sqrt, variance(*arguments, **keywords)))


@listed("numpy: cov")
def covariance(m: Any, y: Any = None, rowvar: bool = True, bias: bool = False, ddof: Any = None) -> Any:
    parts = [as_reals(part) for part in (m, y) if part is not None]
    if not rowvar and any(part.ndim == 2 and len(part) == 1 for part in parts):
        raise Forfeit("of one row depends on NumPy's version")
    rows = np.vstack([part if rowvar else part.T for part in parts])
    centred = rows - mean(rows, 1, keepdims=True)
    lost = ddof if ddof is not None else 0 if bias else 1
    return divide(centred @ centred.T, max(rows.shape[1] - lost, 0)).squeeze()[()]


@listed("numpy: corrcoef")
def correlation(x: Any, y: Any = None, rowvar: bool = True) -> Any:
    C = covariance(x, y, rowvar)
    return divide(C, each(sqrt, np.outer(np.diag(C), np.diag(C))))


@listed("numpy: quantile")
def quantile(a: Any, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False) -> Any:
    if method not in ("linear", "lower", "higher", "nearest", "midpoint", "inverted_cdf"):
        raise Forfeit(f"has no exact form for the method {method!r}")
    a = as_reals(a)
    lines = a.ravel() if axis is None else np.moveaxis(a, axis, -1)

    def of_line(ordered: list[Any], share: Any) -> Any:
        if not 0 <= share <= 1:
            raise ValueError("a quantile lies between 0 and 1")
        if method == "inverted_cdf":
            return ordered[max(math.ceil(share * len(ordered)) - 1, 0)]
        place = lift(share) * (len(ordered) - 1)
        low, high = ordered[math.floor(place)], ordered[math.ceil(place)]
        if method in ("lower", "higher", "nearest") or low is high:
            return ordered[round(place)] if method == "nearest" else low if method == "lower" else high
        return low + (high - low) * (place - math.floor(place) if method == "linear" else Fraction(1, 2))

    shares = as_numbers(q)
    result = np.empty(shares.shape + lines.shape[:-1], dtype=object)
    for line in np.ndindex(lines.shape[:-1]):
        ordered = in_order(lines[line])
        for index, share in np.ndenumerate(shares):
            result[index + line] = of_line(ordered, share)
    if keepdims:
        return result.reshape(shares.shape + least(a, axis, keepdims=True).shape)
    return result[()]


listed("numpy: median")(
    lambda a, axis=None, *, keepdims=False: quantile(a, Fraction(1, 2), axis, keepdims=keepdims)
)
listed("numpy: percentile")(
    lambda a, q, axis=None, **options: quantile(a, divide(as_array(q), 100), axis, **options)
)

listed("statistics: mean fmean")(lambda data: mean(list(data)))
listed("statistics: median")(lambda data: quantile(list(data), Fraction(1, 2)))
listed("statistics: pvariance")(lambda data: variance(list(data)))
listed("statistics: variance")(lambda data: variance(list(data), ddof=1))
listed("statistics: pstdev")(lambda data: real(variance(list(data))).sqrt())
listed("statistics: stdev")(lambda data: real(variance(list(data), ddof=1)).sqrt())
