"""Reading numbers without rounding them. A float means its exact binary value."""

import math
import operator
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError

Array = NDArray[Any]
Ratio = tuple[int, int]


def ratio(number: Any, name: str) -> Ratio:
    """The numerator and the positive denominator."""
    try:
        return number.as_integer_ratio()
    except (ValueError, OverflowError):
        raise InputError(f"{name} must be finite, with no NaN; found {number!r}") from None
    except AttributeError:
        if isinstance(number, np.integer | np.bool_):
            return int(number), 1
    try:
        return operator.index(number), 1
    except TypeError:
        raise InputError(f"{name} must hold real numbers; found {number!r}") from None


def fraction(number: Any, name: str) -> Fraction:
    return number if type(number) is Fraction else Fraction(*ratio(number, name))


def objects(items: list[Any], shape: tuple[int, ...] = (-1,)) -> Array:
    return np.fromiter(items, dtype=object, count=len(items)).reshape(shape)


def fractions(array: Array, name: str) -> Array:
    return objects([fraction(number, name) for number in array.ravel().tolist()], array.shape)


def over_one_denominator(array: Array, name: str) -> tuple[Array, int]:
    """Python integers and one denominator. Integers add and compare far faster than Fractions."""
    ratios = [ratio(number, name) for number in array.ravel().tolist()]
    denominator = math.lcm(*{below for _, below in ratios})
    return objects([above * (denominator // below) for above, below in ratios], array.shape), denominator


def nearest_float(above: int, below: int) -> float:
    try:
        return above / below
    except OverflowError:
        return math.inf if above > 0 else -math.inf


def is_dense(array: Array) -> bool:
    return bool(array.dtype == np.float64 and array.flags.c_contiguous and array.flags.aligned)


def dense(array: Array) -> Array:
    """Aligned float64 in C order, as compiled code needs it; the array itself if it is so already."""
    floats = np.ascontiguousarray(array, dtype=np.float64)
    return floats if floats.flags.aligned else floats.copy()


def numeric(values: Any, name: str) -> Array:
    """An array of booleans, integers, floats or objects, without a copy where possible."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} must be a rectangular array; its rows differ in length") from None
    if array.dtype.kind not in "biufO":
        raise InputError(f"{name} must hold real numbers, not {array.dtype}")
    if array.dtype.kind == "f" and array.dtype.itemsize > 8:
        raise InputError(f"{name} is wider than float64; pass float64, or Fractions for exact results")
    if isinstance(values, np.ndarray) and hasattr(values, "mask") and np.any(values.mask):
        raise InputError(f"{name} has masked entries")
    return array


def finite(values: Any, name: str) -> Array:
    """As `numeric`, with NaN and infinity refused and objects turned into Fractions."""
    array = numeric(values, name)
    if array.dtype == object:
        return fractions(array, name)
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise InputError(f"{name} must be finite, with no NaN")
    return array


def binary(values: Any, name: str) -> Array:
    """The booleans that an array of 0s and 1s stands for."""
    array = numeric(values, name)
    whole, one = over_one_denominator(array, name) if array.dtype == object else (array, 1)
    ones, zeros = whole == one, whole == 0
    if np.count_nonzero(ones) + np.count_nonzero(zeros) < array.size:
        raise InputError(f"{name} must be 0 or 1; found {finite(array, name)[~(ones | zeros)].flat[0]}")
    return ones
