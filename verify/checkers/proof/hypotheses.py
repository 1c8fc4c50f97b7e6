"""Conditions: the hypotheses that a body states, and the region in which a false claim holds."""

from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Literal

from ...errors import InputError
from ...exact.precision import Forfeit
from ...gate.values import Trusted

STATED: ContextVar[list[Any]] = ContextVar("hypotheses")


@dataclass(frozen=True, eq=False)
class Condition(Trusted):
    """Unlike SymPy's own relations and connectives, it is never decided, simplified or reordered."""

    op: Literal["and", "or", "not", "<=", "<", ">=", ">", "=", "≠"]
    args: tuple[Any, ...]

    def __bool__(self, *_: Any) -> bool:
        raise Forfeit(
            "a branch on a variable has no symbolic form: state it with assuming, all_of and any_of, "
            "with one claim for each branch"
        )

    __eq__ = __add__ = __radd__ = __mul__ = __rmul__ = __int__ = __bool__

    def __and__(self, other: Any) -> "Condition":
        return all_of(self, other)

    def __or__(self, other: Any) -> "Condition":
        return any_of(self, other)

    __rand__, __ror__ = __and__, __or__

    def __invert__(self) -> "Condition":
        return Condition("not", (self,))


def assuming(*conditions: Any) -> None:
    """State hypotheses: comparisons such as `n >= 3`, `equal`, `unequal`, `all_of` and `any_of`."""
    if (stated := STATED.get(None)) is None:
        raise InputError("assuming(...) belongs in the body of a symbolic claim")
    stated.extend(conditions)


def unequal(lhs: Any, rhs: Any) -> Condition:
    return Condition("≠", (lhs, rhs))


def all_of(*conditions: Any) -> Condition:
    return Condition("and", conditions)


def any_of(*conditions: Any) -> Condition:
    return Condition("or", conditions)
