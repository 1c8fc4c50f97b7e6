"""Terms at one point, in rationals and rigorous balls. A comparison that the balls leave open is None."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from ...exact.number import Exact, Rational, exact
from ...exact.precision import Undecided
from .domains import Point
from .terms import POLYNOMIAL, Term, evaluate, variable


class Undefined(ArithmeticError):
    """A division by zero, or a logarithm or root outside its domain."""


def _sign(x: Exact) -> int | None:
    # Overlapping balls compare False every way, so each case is asked for in turn.
    return 1 if x.value > 0 else -1 if x.value < 0 else 0 if x.value == 0 else None


def _inside(x: Exact, *signs: int) -> Exact:
    if (sign := _sign(x)) is None:
        raise Undecided
    if sign not in signs:
        raise Undefined
    return x


def _root(degree: int, x: Exact) -> Exact:
    if _sign(_inside(x, 0, 1)) == 0:
        return exact(0)
    if isinstance(x, Rational):
        root = exact(int(x.value.p.root(degree))) / int(x.value.q.root(degree))
        if root**degree == x:
            return root
    return Exact(arb(x.value).root(degree))


def _raised(_: None, value: Exact, base: Exact, exponent: Exact) -> Exact:
    return base**exponent if isinstance(exponent, Rational) and exponent.denominator == 1 else value


def _floor(_: None, x: Exact) -> Exact:
    if isinstance(x, Rational):
        return exact(math.floor(x))
    whole = x.value.floor().unique_fmpz() if abs(x.value) < 2**ctx.prec else None
    if whole is None:
        raise Undecided
    return exact(int(whole))


def _maximum(_: None, first: Exact, *rest: Exact) -> Exact:
    for x in rest:
        sign = _sign(x - first)
        first = Exact(arb(first.value).max(arb(x.value))) if sign is None else x if sign > 0 else first
    return first


def _comparison(*signs: int) -> Callable[..., bool | None]:
    return lambda _, a, b: None if (sign := _sign(a - b)) is None else sign in signs


MEANING: dict[str, Callable[..., Any]] = {
    **POLYNOMIAL,
    "number": exact,
    "pi": lambda _: Exact(arb.pi()),
    "inverse": lambda _, x: 1 / _inside(x, -1, 1),
    "root": _root,
    "raised": _raised,
    "log": lambda _, x: _inside(x, 1).log(),
    "exp": lambda _, x: x.exp(),
    "floor": _floor,
    "max": _maximum,
    "min": lambda _, *args: -_maximum(None, *(-x for x in args)),
    "<=": _comparison(-1, 0),
    "<": _comparison(-1),
    "=": _comparison(0),
    "not": lambda _, a: None if a is None else not a,
    "and": lambda _, *args: False if False in args else None if None in args else True,
    "or": lambda _, *args: True if True in args else None if None in args else False,
}


class Values:
    """Calling it gives a term's value, or raises `Undefined` or `Undecided`."""

    def __init__(self, point: Point, bits: int) -> None:
        self.bits = bits
        self.known: dict[Term, Any] = {variable(name): exact(x) for name, x in point.items()}

    def __call__(self, term: Term) -> Any:
        with ctx.workprec(self.bits):
            return evaluate(term, MEANING, self.known)

    def truth(self, condition: Term) -> bool | None:
        try:
            return self(condition)
        except (Undefined, Undecided):
            return None


def bracket(term: Term, bits: int) -> tuple[Fraction, Fraction] | None:
    """Short rationals on either side of a constant, about 2^-bits of its size apart."""
    try:
        ball = Values({}, bits + 64)(term).value
    except (Undefined, Undecided):
        return None
    with ctx.workprec(bits + 64):
        ball = arb(ball)
        if not arb(2) ** -4096 < abs(ball) < arb(2) ** 4096:
            return (Fraction(0), Fraction(0)) if ball.is_zero() else None
        mantissa, exponent = ball.mid().man_exp()
        scale = int(exponent) + mantissa.bit_length() - bits
        ball *= arb(2) ** -scale
        low, high = ball.lower().floor().lower().fmpz(), ball.upper().ceil().upper().fmpz()
    return int(low) * Fraction(2) ** scale, int(high) * Fraction(2) ** scale
