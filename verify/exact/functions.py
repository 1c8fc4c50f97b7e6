"""Functions that follow the arithmetic in force, so that one formula serves search, confirmation and proof.

They give floats during the search, exact numbers during confirmation, and expressions during a proof.
"""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb

from .number import Exact, real


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """A kind of real number that never rounds. Its numbers have methods such as `log` and `maximum`."""

    real: Callable[[Any], Any]
    """An integer or a fraction as such a number."""
    pi: Callable[[], Any]


EXACTLY = Arithmetic(real, lambda: Exact(arb.pi()))
_current: ContextVar[Arithmetic | None] = ContextVar("arithmetic", default=None)


@contextmanager
def using(arithmetic: Arithmetic | None) -> Iterator[None]:
    """None stands for floats."""
    token = _current.set(arithmetic)
    try:
        yield
    finally:
        _current.reset(token)


def in_force() -> Arithmetic:
    return _current.get() or EXACTLY


def is_exact() -> bool:
    """Whether the body is being run on exact numbers."""
    return _current.get() is EXACTLY


def number(value: Any) -> Any:
    """An integer, a `Fraction` or an array of them, in the arithmetic in force."""
    if (arithmetic := _current.get()) is None:
        return np.asarray(value, dtype=float) if np.ndim(value) else float(value)
    return np.frompyfunc(arithmetic.real, 1, 1)(np.asarray(value, dtype=object))


def ratio(numerator: Any, denominator: Any) -> Any:
    return number(numerator) / number(denominator)


# In an exact or a symbolic run the gate puts its own forms in place of these.


def log(x: Any) -> Any:
    return math.log(x) if isinstance(x, int) and x > sys.float_info.max else np.log(number(x))


def exp(x: Any) -> Any:
    return np.exp(number(x))


def sqrt(x: Any) -> Any:
    return np.sqrt(number(x))


def floor(x: Any) -> Any:
    return math.floor(x)


def ceil(x: Any) -> Any:
    return math.ceil(x)


def maximum(x: Any, y: Any) -> Any:
    return np.maximum(number(x), number(y))


def minimum(x: Any, y: Any) -> Any:
    return np.minimum(number(x), number(y))


def guess(solver: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    """`solver(*arguments)`, computed in floats even in an exact run.

    There the answer counts as an input, like a random draw, so the body must check it and not believe it.
    `solver` is a function at the top level of a module.
    """
    return solver(*arguments, **keywords)
