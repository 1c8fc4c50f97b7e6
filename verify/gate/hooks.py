"""What rewritten code calls, and how it sees libraries."""

import abc
import builtins
import enum
import numbers
import typing
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any, NoReturn

import numpy as np

from ..exact.functions import in_force
from ..exact.number import Exact
from ..exact.precision import Forfeit, ledger
from . import operators
from .calls import callee, caught, is_gated, is_inert, raising
from .rewrite import PREFIX
from .table import CONSTANTS
from .values import Real, Trusted, Unknown, admit, as_array, as_index, dtype_of, known, store

_BASES = (object, abc.ABC, enum.Enum, enum.IntEnum, enum.StrEnum, typing.NamedTuple, typing.Protocol)
_OF_ARRAYS = frozenset({"shape", "ndim", "size", "T", "mT", "flat"})
_NUMBERS = (int, Exact, np.bool_)
_PLAIN = (int, str, bytes, ModuleType, type(None))

_decimal = lru_cache(maxsize=4096)(Fraction)


def literal(text: str) -> Any:
    """0.28 is 28/100."""
    if text.endswith("j") or text == "inf":
        raise Forfeit(f"the number {text} has no exact form")
    return in_force().real(_decimal(text))


def from_library(owner: Any, name: str) -> Any:
    """Its functions meet the gate when they are called. Its data must be listed, or be plain."""
    where = getattr(owner, "__name__", None) or type(owner).__name__
    if (make := CONSTANTS.get((where, name))) is not None:
        return make()
    value = getattr(owner, name)
    if callable(value) or isinstance(value, _PLAIN):
        return value
    if isinstance(value, numbers.Rational):
        return in_force().real(Fraction(int(value.numerator), int(value.denominator)))
    return Unknown(f"{where}.{name} has no exact form", inert=is_inert(type(value)))


def attribute(owner: Any, name: str) -> Any:
    if isinstance(owner, np.ndarray):
        return _of_array(owner, name)
    if isinstance(owner, Trusted):
        return owner.attribute(name)
    if isinstance(owner, _NUMBERS):
        # In floats this is often one of NumPy's scalars, which have an array's methods.
        if isinstance(owner, np.bool_) or (not hasattr(owner, name) and hasattr(np.ndarray, name)):
            return owner if name in ("T", "real") else _of_array(as_array(owner), name)
        if isinstance(owner, Exact) and (name.startswith("_") or name == "value"):
            raise Forfeit(f"the attribute {name} has no exact form")
    elif (isinstance(owner, ModuleType) or callable(owner)) and not _is_own(owner):
        return from_library(owner, name)
    value = getattr(owner, name)
    return admit(value) if isinstance(value, float) else value


def _is_own(value: Any) -> bool:
    if isinstance(value, ModuleType):
        return PREFIX + "callee" in vars(value).get("__builtins__", ())
    return type(value) is Unknown or is_gated(value)


def _of_array(array: np.ndarray, name: str) -> Any:
    if name == "dtype":
        return dtype_of(array)
    if name == "real":
        return callee(np.real, "real")(array)
    value = getattr(array, name)
    if name not in _OF_ARRAYS and not callable(value):
        raise Forfeit(f"an array's {name} has no exact form")
    return value


def owner(value: Any) -> Any:
    """Whose attribute may be set: never a library's, and during a run only an instance's."""
    is_shared = isinstance(value, type | ModuleType | FunctionType)
    if (is_shared and not (ledger().loading and _is_own(value))) or isinstance(value, np.ndarray | Trusted):
        raise Forfeit(f"setting an attribute of a {type(value).__name__} has no exact form")
    if callable(value) and not _is_own(value):
        raise Forfeit("setting an attribute of a library's object has no exact form")
    return known(value)


class _Entries:
    __slots__ = ("array",)

    def __init__(self, array: np.ndarray) -> None:
        self.array = array

    def __getitem__(self, key: Any) -> Any:
        return self.array[key if type(key) is int else as_index(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        store(self.array, key, value)


def items(value: Any) -> Any:
    return _Entries(value) if isinstance(value, np.ndarray) else value


class Substitution(Trusted):
    """A dictionary whose keys are variables. It cannot be searched, as a variable may equal any key."""

    def __init__(self, pairs: list[Any]) -> None:
        self._pairs = pairs

    def items(self) -> list[Any]:
        return list(self._pairs)

    def _search(self, *_: Any) -> NoReturn:
        raise Forfeit("a variable cannot be a key to look up: make one claim for each branch")

    get = keys = values = __getitem__ = __contains__ = __len__ = __eq__ = _search


def mapping(pairs: Iterable[Any]) -> Any:
    pairs = list(pairs)
    has_variables = any(isinstance(key, Real) and key.varies() for key, _ in pairs)
    return Substitution(pairs) if has_variables else dict(pairs)


def base(kind: Any) -> Any:
    """A class of a library would bring along methods that nobody rewrote."""
    origin = typing.get_origin(kind) or kind
    if origin in (*_BASES, typing.Generic) or is_gated(origin) or issubclass(origin, BaseException):
        return kind
    raise Forfeit(f"a subclass of {origin.__name__} has no exact form")


def refuse(_: Any, why: str) -> NoReturn:
    raise Forfeit(why)


def builtins_with(**own: Callable[..., Any]) -> dict[str, Any]:
    """The builtins of a rewritten module. `own` holds the hooks that belong to one set of modules."""
    functions = (literal, attribute, owner, items, mapping, base, refuse, known, callee, caught, raising)
    hooks: dict[str, Any] = {
        function.__name__: function
        for function in (*functions, operators.in_place, operators.invert, operators.identity)
    }
    hooks |= {**operators.BINARY, "key": np.s_, **own}
    return {**vars(builtins), **{PREFIX + name: hook for name, hook in hooks.items()}}
