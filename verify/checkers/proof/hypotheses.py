"""Conditions: the hypotheses that a body states, and the region in which a false claim holds."""

from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Literal

from ...reference.errors import InputError

STATED: ContextVar[list[Any]] = ContextVar("hypotheses")


@dataclass(frozen=True)
class Condition:
    """Unlike SymPy's own connectives, it is never simplified or reordered."""

    op: Literal["and", "or", "≠"]
    args: tuple[Any, ...]

    def __bool__(self) -> bool:
        raise InputError("a condition has no truth value: use all_of and any_of, not `and`, `or` and `if`")


def assuming(*conditions: Any) -> None:
    """State hypotheses: comparisons such as `n >= 3`, `equal`, `unequal`, `all_of` and `any_of`."""
    if (stated := STATED.get(None)) is None:
        raise InputError("assuming(...) belongs in the body of a symbolic claim")
    stated.extend(_checked(conditions))


def unequal(lhs: Any, rhs: Any) -> Condition:
    return Condition("≠", (lhs, rhs))


def all_of(*conditions: Any) -> Condition:
    return Condition("and", _checked(conditions))


def any_of(*conditions: Any) -> Condition:
    return Condition("or", _checked(conditions))


def _checked(conditions: tuple[Any, ...]) -> tuple[Any, ...]:
    if any(isinstance(condition, bool) for condition in conditions):
        raise InputError(
            "a condition is True or False: == and != compare how expressions are written, "
            "so use equal(a, b) or unequal(a, b)"
        )
    return conditions
