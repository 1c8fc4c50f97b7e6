"""The values that exist behind the gate.

What was an integer is a Python integer, and what was a float is a real number of the arithmetic in force.
Arrays hold those as objects. Booleans, `Fraction`s, text and containers are as they were.
"""

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import pairwise
from typing import Any, NoReturn

import numpy as np
from flint import arb

from ..exact.functions import in_force
from ..exact.number import Exact, Rational
from ..exact.precision import Forfeit, spend
from ..exact.raw import known_order

OBJECTS = np.dtype(object, metadata={"declared": True})
"""Marks an array that the body itself made with dtype=object, and which NumPy would never cast."""
BOOLEANS = (bool, np.bool_)

_RATIONALS = (int, Fraction, np.bool_)
_BOOLEAN_KINDS = frozenset(BOOLEANS)
_EXACT_KINDS = frozenset({Exact, Rational})


class Trusted:
    """An object made by an exact form. Its public methods are exact forms too."""

    __slots__ = ()

    def attribute(self, name: str) -> Any:
        """What the body sees under this name."""
        if name.startswith("_"):
            raise Forfeit(f"the attribute {name} has no exact form")
        return getattr(self, name)

    def in_floats(self) -> Any:
        """What a library is given in its place."""
        raise Forfeit("cannot be handed to a library")


class Real(Trusted):
    """A real number of an arithmetic other than `Exact`."""

    __slots__ = ()

    def varies(self) -> bool:
        """Whether it stands for more than one value."""
        raise NotImplementedError


class Unknown:
    """Stands for a value that could not be made exactly. It may be passed around, but any use forfeits."""

    def __init__(self, why: str, *, inert: bool = False, call: Any = None) -> None:
        self._why, self._inert, self._call = why, inert, call

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise Forfeit(self._why)

    def _stay(self, *_: Any, **__: Any) -> "Unknown":
        """Strategies and test decorators say nothing of the body, and combining them changes nothing."""
        return Unknown(self._why, inert=True) if self._inert else self._refuse()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._stay()

    __call__ = __or__ = __ror__ = _stay
    __bool__ = __len__ = __iter__ = __index__ = __hash__ = __repr__ = __format__ = _refuse
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __contains__ = __getitem__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __abs__ = _refuse
    __truediv__ = __rtruediv__ = __pow__ = __rpow__ = __matmul__ = __rmatmul__ = _refuse


def known(value: Any) -> Any:
    return value._refuse() if type(value) is Unknown else value


def rebuilt(value: Any, number: Callable[[Any], Any], opaque: Any) -> Any:
    """A strategy or a domain, built from the arguments that it was given behind the gate.

    `number` converts each real among them, and `opaque` stands for a part that cannot be built.
    """
    if type(value) in (list, tuple):
        return type(value)(rebuilt(part, number, opaque) for part in value)
    if type(value) is dict:
        return {key: rebuilt(part, number, opaque) for key, part in value.items()}
    if type(value) is not Unknown:
        return number(value) if is_real(value) else value
    if value._call is None:
        return opaque
    arguments, keywords = rebuilt((value._call.args, value._call.keywords), number, opaque)
    return value._call.func(*arguments, **keywords)


def is_real(value: Any) -> bool:
    return isinstance(value, Exact | Real)


def lift(value: Any) -> Any:
    """A scalar as a real number. A number type of the body's own is left to its methods."""
    return in_force().real(value) if isinstance(value, _RATIONALS) else known(value)


def admit(value: Any) -> Any:
    """What a library returned, in the gate's terms. A float in it has been rounded."""
    if isinstance(value, np.ndarray):
        return _settled(value)
    if isinstance(value, float | complex | np.inexact):
        raise Forfeit("gives a float, which may have been rounded")
    if isinstance(value, np.integer):
        return int(value)
    return type(value)(map(admit, value)) if type(value) in (tuple, list) else value


def _settled(array: np.ndarray) -> np.ndarray:
    """NumPy gives all entries one type. In place where possible, so that a view stays a view."""
    if array.dtype.kind in "bU":
        return array
    if array.dtype != object:
        if array.dtype.kind not in "iu" and array.size:
            raise Forfeit("gives floats, which may have been rounded")
        spend(array.size)
        return array.astype(object)
    spend(array.size)
    kinds = set(map(type, array.flat))
    if kinds <= _EXACT_KINDS or kinds == {int}:
        return array
    if kinds <= _BOOLEAN_KINDS and not array.dtype.metadata:
        return array.astype(bool)
    has_reals = any(issubclass(kind, Exact | Real) for kind in kinds) and not array.dtype.metadata
    for k, entry in enumerate(array.flat):
        if isinstance(entry, (int, np.bool_, np.integer)):
            array.flat[k] = lift(int(entry)) if has_reals else int(entry)
        elif isinstance(entry, float | complex | np.inexact):
            admit(entry)
    return array


def as_array(value: Any) -> np.ndarray:
    """Never by way of a fixed-width type: NumPy alone would make floats of [-1, 3**40]."""
    if isinstance(value, np.ndarray):
        return value
    array = np.array(known(value), dtype=object)
    if type(value) is int or type(value) in _EXACT_KINDS:
        return array
    if any(isinstance(entry, list | tuple | np.ndarray) for entry in array.flat):
        # Entries of no dimensions are kept whole by NumPy when it makes objects.
        array = np.frompyfunc(_scalar, 1, 1)(array, out=array)
    return _settled(array)


def _scalar(entry: Any) -> Any:
    if isinstance(entry, list | tuple | np.ndarray):
        if np.ndim(entry):
            raise Forfeit("has rows of different lengths")
        return np.asarray(entry)[()]
    return entry


def as_numbers(value: Any) -> np.ndarray:
    """With booleans as 0 and 1."""
    array = as_array(value)
    return array.astype(int).astype(object) if array.dtype == bool else array


def as_reals(value: Any) -> np.ndarray:
    return np.asarray(each(lift, value), dtype=object)


def each(function: Callable[..., Any], *operands: Any) -> Any:
    """`function` entry by entry, with broadcasting. Scalars give a scalar."""
    if all(type(x) is int or type(x) in _EXACT_KINDS for x in operands):
        spend(1)
        return _as_entry(function(*operands))
    arrays = list(map(as_numbers, operands))
    spend(max(array.size for array in arrays))
    return _as_entry(np.frompyfunc(function, len(arrays), 1)(*arrays))


def _as_entry(result: Any) -> Any:
    return np.bool_(result) if type(result) is bool else admit(result)


def in_order(entries: Iterable[Any]) -> list[Any]:
    """Sorted. The value of each rank rises with every entry, so overlapping balls need not be told apart."""
    entries = list(entries)
    if not any(type(x) is Exact for x in entries) or not all(isinstance(x, Exact) for x in entries):
        return sorted(entries)
    entries.sort(key=lambda x: arb(x.value).mid())
    if all(known_order(a.value, b.value) in (-1, 0) for a, b in pairwise(entries)):
        return entries
    if not all(arb(x.value).is_finite() for x in entries):
        return sorted(entries)
    lows, highs = (sorted(end(arb(x.value)) for x in entries) for end in (arb.lower, arb.upper))
    return [Exact(low.union(high)) for low, high in zip(lows, highs, strict=True)]


def as_index(key: Any) -> Any:
    """Arrays of Python integers as NumPy wants them for indices, shapes and counts."""
    if type(key) in (tuple, list):
        return type(key)(map(as_index, key))
    if isinstance(key, np.ndarray) and key.dtype == object:
        return np.array([operator.index(k) for k in key.flat], dtype=np.intp).reshape(key.shape)
    return key


def dtype_of(array: np.ndarray) -> np.dtype:
    """The type that this array has when the body runs on floats."""
    if array.dtype != object or array.dtype.metadata:
        return array.dtype
    if not array.size or is_real(array.flat[0]):
        return np.dtype(float)
    return np.dtype(int) if all(type(entry) is int for entry in array.flat) else OBJECTS


def cast(array: np.ndarray, dtype: Any) -> np.ndarray:
    """A new array. Narrow types are refused: a body that names one may mean its rounding or wrapping."""
    dtype = dtype_of(array) if dtype is None else np.dtype(dtype)
    if dtype.kind == "O":
        return array.astype(OBJECTS)
    if dtype.kind in "bU":
        return array.astype(dtype)
    if dtype not in (np.float64, np.int64, np.int32):
        raise Forfeit(f"uses the type {dtype}, which has no exact form")
    entries = each(lift if dtype.kind == "f" else int, array.ravel())
    return entries.astype(object).reshape(array.shape)


def store(array: np.ndarray, key: Any, value: Any) -> None:
    """array[key] = value, with the conversion that NumPy makes."""
    key = as_index(key)
    if array.dtype == object and not array.dtype.metadata and array.size:
        first, entries = array.flat[0], as_numbers(value)
        if is_real(first):
            entries = as_reals(entries)
        elif type(first) is int and not all(type(entry) is int for entry in entries.flat):
            entries = np.asarray(each(_whole, entries), dtype=object)
        value = entries if entries.ndim else entries[()]
        if entries.ndim and not isinstance(array[key], np.ndarray):
            raise Forfeit("stores an array in one entry")
    array[key] = value


def _whole(value: Any) -> int:
    if int(value) != value:
        raise Forfeit("stores a fraction in an array of integers, which cuts it short")
    return int(value)
