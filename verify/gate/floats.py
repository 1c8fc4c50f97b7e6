"""The way back from exact values to floats, for a library whose answer is taken as an input."""

import dataclasses
import enum
import sys
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..exact.functions import using
from ..exact.number import Exact, Rational
from ..exact.precision import Forfeit, Ledger, working_at
from .calls import is_gated
from .table import listed
from .uncertain import binary
from .values import Trusted, admit, dtype_of, known


def as_fraction(x: Exact) -> Fraction | float:
    return Fraction(x.numerator, x.denominator) if isinstance(x, Rational) else x.approximate()


def in_floats(value: Any) -> Any:
    """The nearest floats, for a solver or a generator whose answer is taken as an input."""
    if isinstance(value, Exact):
        return value.approximate()
    if isinstance(value, Trusted):
        return value.in_floats()
    if isinstance(value, np.ndarray):
        if value.dtype != object:
            return value.copy()
        return np.array(in_floats(value.tolist()), dtype=dtype_of(value)).reshape(value.shape)
    if type(value) in (list, tuple):
        return type(value)(map(in_floats, value))
    if type(value) is dict:
        return {in_floats(key): in_floats(entry) for key, entry in value.items()}
    if is_gated(value) and isinstance(value, tuple):
        return _original(type(value))(*map(in_floats, value))
    if is_gated(value) and isinstance(value, enum.Enum):
        return _original(type(value))[value.name]
    if type(value) in (set, frozenset):
        return type(value)(map(in_floats, value))
    if type(value) is SimpleNamespace:
        return SimpleNamespace(**in_floats(vars(value)))
    if is_gated(value) and dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.init}
        return _original(type(value))(**in_floats(fields))
    return _original(value) if is_gated(value) else known(value)


def _original(twin: Any) -> Any:
    original = getattr(sys.modules.get(twin.__module__), getattr(twin, "__qualname__", ""), None)
    if original is None:
        raise Forfeit("takes only functions and records from the top level of a module")
    return original


@listed("verify.exact.functions: guess")
def guess(solver: Any, /, *arguments: Any, **keywords: Any) -> Any:
    solver, arguments, keywords = in_floats((solver, arguments, keywords))
    with using(None), working_at(53, Ledger(running=False)):
        answer = solver(*arguments, **keywords)
    return _as_input(answer)


def _as_input(answer: Any) -> Any:
    if type(answer) in (list, tuple):
        return type(answer)(map(_as_input, answer))
    is_float = isinstance(answer, float | np.ndarray | np.floating) and np.asarray(answer).dtype.kind == "f"
    return binary(answer) if is_float else admit(answer)
