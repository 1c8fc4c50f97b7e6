"""Functions that follow the arithmetic in force, so that one formula serves search, confirmation and proof.

`np.log(2)` and `1 / 3` are floats wherever they stand. `log(2)` and `ratio(1, 3)` are floats during the
search, exact numbers during confirmation, and expressions during a proof.
"""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol

import numpy as np

from .number import computed


class Arithmetic(Protocol):
    def number(self, value: Any) -> Any:
        """A constant, or an array of them, in this arithmetic."""

    def apply(self, name: str, *arguments: Any) -> Any:
        """The function of this module that is called `name`."""


class _Floats:
    def number(self, value: Any) -> Any:
        return np.asarray(value, dtype=float) if np.ndim(value) else float(value)

    def apply(self, name: str, *arguments: Any) -> Any:
        if name in ("floor", "ceil"):
            return getattr(math, name)(*arguments)
        if name == "log" and isinstance(arguments[0], int) and arguments[0] > sys.float_info.max:
            return math.log(arguments[0])
        return getattr(np, name)(*map(self.number, arguments))


class _Exactly(_Floats):
    def number(self, value: Any) -> Any:
        return np.frompyfunc(computed, 1, 1)(value)


FLOATS: Arithmetic = _Floats()
EXACTLY: Arithmetic = _Exactly()
_current: ContextVar[Arithmetic] = ContextVar("arithmetic", default=FLOATS)


@contextmanager
def using(arithmetic: Arithmetic) -> Iterator[None]:
    token = _current.set(arithmetic)
    try:
        yield
    finally:
        _current.reset(token)


def is_exact() -> bool:
    """Whether the body is being run again to confirm a violation."""
    return _current.get() is EXACTLY


def number(value: Any) -> Any:
    """An integer, a `Fraction` or an array of them, in the arithmetic in force."""
    return _current.get().number(value)


def ratio(numerator: Any, denominator: Any) -> Any:
    return number(numerator) / number(denominator)


def log(x: Any) -> Any:
    return _current.get().apply("log", x)


def exp(x: Any) -> Any:
    return _current.get().apply("exp", x)


def sqrt(x: Any) -> Any:
    return _current.get().apply("sqrt", x)


def floor(x: Any) -> Any:
    return _current.get().apply("floor", x)


def ceil(x: Any) -> Any:
    return _current.get().apply("ceil", x)


def maximum(x: Any, y: Any) -> Any:
    return _current.get().apply("maximum", x, y)


def minimum(x: Any, y: Any) -> Any:
    return _current.get().apply("minimum", x, y)
