"""A second opinion from mpmath, which shares no arithmetic with the balls or with z3."""

from collections.abc import Callable
from typing import Any

import mpmath

from .domains import Point
from .terms import POLYNOMIAL, Term, evaluate, variable

BITS = (256, 1024)
_HUGE = 2**40


class _NoOpinion(ArithmeticError):
    pass


def _number(x: Any) -> Any:
    return mpmath.mpf(x.numerator) / x.denominator


def _floor(_: None, x: Any) -> Any:
    # Rounding decides the floor of a number that is whole or nearly so.
    if abs(x - mpmath.nint(x)) <= (abs(x) + 1) * mpmath.eps**0.5:
        raise _NoOpinion
    return mpmath.floor(x)


def _exp(_: None, x: Any) -> Any:
    if abs(x) > _HUGE:
        raise _NoOpinion
    return mpmath.exp(x)


_MEANING: dict[str, Callable[..., Any]] = {
    **POLYNOMIAL,
    "number": _number,
    "pi": lambda _: +mpmath.pi,
    "inverse": lambda _, x: 1 / x,
    "root": lambda degree, x: mpmath.root(abs(x), degree),
    "log": lambda _, x: mpmath.log(abs(x)),
    "exp": _exp,
    "floor": _floor,
    "max": lambda _, *args: max(args),
    "min": lambda _, *args: min(args),
}


def second_opinion(comparison: Term, point: Point) -> bool | None:
    """Whether the comparison holds at the point, or None unless two precisions agree on lhs - rhs."""

    def excess(bits: int) -> Any:
        with mpmath.workprec(bits):
            known = {variable(name): _number(x) for name, x in point.items()}
            lhs, rhs = (evaluate(side, _MEANING, known) for side in comparison.args)
            return lhs - rhs

    try:
        rough, fine = map(excess, BITS)
    except ArithmeticError:
        return None
    if not abs(rough - fine) < abs(fine) * 2.0**-30:
        return None
    return comparison.op != "=" and bool(fine < 0)
