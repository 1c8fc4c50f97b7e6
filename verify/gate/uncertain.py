"""The meaning of a float that was made outside the gate."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from ..exact.functions import is_exact
from ..exact.number import Exact, exact
from ..exact.precision import spend
from .values import Unknown

ROUNDING = 1e-9
"""What rounding may have done to a float, relative to its size."""
ROUNDING_OF_NARROW_TYPES = 1e-4


def binary(values: Any) -> Any:
    """Exactly the value that the bits spell."""
    return _each(exact, values)


def is_short_decimal(x: float) -> bool:
    return float(f"{x:.9g}") == x


def written(values: Any) -> Any:
    """0.3 is 3/10. A float that no short decimal names has its binary value."""

    def one(x: float) -> Exact:
        return exact(Fraction(repr(x)) if math.isfinite(x) and is_short_decimal(x) else x)

    return _each(one, values)


def rough(values: Any, share: float = ROUNDING) -> Any:
    """Balls that hold whatever was rounded to these floats.

    The radius follows the largest entry, and 1, because a small entry may be what a cancellation left.
    """
    if not is_exact():
        return Unknown("a float that was made outside the claim's own files may have been rounded")
    array = np.asarray(values)
    share = share if array.dtype.itemsize >= 8 else ROUNDING_OF_NARROW_TYPES
    radius = share * float(np.abs(array[np.isfinite(array)]).max(initial=1))

    def one(x: float) -> Exact:
        return Exact(arb(x, radius) if math.isfinite(x) else arb.nan())

    return _each(one, array)


def _each(function: Callable[[float], Exact], values: Any) -> Any:
    spend(4 * np.size(values))
    return np.frompyfunc(function, 1, 1)(np.asarray(values, dtype=float).astype(object))
