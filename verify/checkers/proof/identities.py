"""Identities between rational functions, by exact polynomial arithmetic."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from .terms import POLYNOMIAL, Term, evaluate, subterms

MAX_TERMS = 200_000
MAX_DEGREE = 200

Quotient = tuple[Any, Any]


class _GaveUp(Exception):
    pass


def _times(a: Any, b: Any) -> Any:
    if len(a) * len(b) > 100 * MAX_TERMS or len(product := a * b) > MAX_TERMS:
        raise _GaveUp
    return product


def _add(x: Quotient, y: Quotient) -> Quotient:
    common = x[1].gcd(y[1])
    return _times(x[0], y[1] / common) + _times(y[0], x[1] / common), _times(x[1], y[1] / common)


def _multiply(x: Quotient, y: Quotient) -> Quotient:
    return _times(x[0], y[0]), _times(x[1], y[1])


def _power(exponent: int, x: Quotient) -> Quotient:
    if exponent > MAX_DEGREE:
        raise _GaveUp
    return reduce(_multiply, [x] * exponent, (x[1] ** 0, x[1] ** 0))


def _inverse(_: None, x: Quotient) -> Quotient:
    if x[0].is_zero():
        raise _GaveUp
    return x[1], x[0]


def is_identity(lhs: Term, rhs: Term) -> bool:
    """Whether the sides agree wherever both are defined, with each log, root or floor taken as an unknown."""
    algebraic = ("number", "+", "*", "power", "inverse", "raised")
    unknowns = [term for term in subterms([lhs, rhs]) if term.op not in algebraic]
    ring = fmpq_mpoly_ctx.get(("x", len(unknowns) + 1), "lex")
    one = ring.constant(1)
    meaning: dict[str, Callable[..., Quotient]] = {
        "raised": POLYNOMIAL["raised"],
        "number": lambda x: (one * fmpq(x.numerator, x.denominator), one),
        "+": lambda _, *args: reduce(_add, args),
        "*": lambda _, *args: reduce(_multiply, args),
        "power": _power,
        "inverse": _inverse,
    }
    known = {term: (ring.gen(k), one) for k, term in enumerate(unknowns)}
    try:
        return bool(evaluate(lhs - rhs, meaning, known)[0].is_zero())
    except _GaveUp:
        return False
