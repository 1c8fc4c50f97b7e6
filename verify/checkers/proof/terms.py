"""Expressions and conditions as inert trees. Once a claim is in this form, SymPy has no further say."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any
from weakref import WeakValueDictionary

COMPARISONS = ("<=", "<", "=")

_made: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()


class Term:
    """Equal trees are one object. `data` is a number's value, a variable's name or a rational exponent."""

    __slots__ = ("__weakref__", "args", "closed", "data", "op")
    op: str
    args: tuple[Term, ...]
    data: Any
    closed: bool

    def __new__(cls, op: str, *args: Term, data: Any = None) -> Term:
        if (term := _made.get((op, args, data))) is None:
            term = _made[op, args, data] = super().__new__(cls)
            term.op, term.args, term.data = op, args, data
            term.closed = op != "variable" and all(arg.closed for arg in args)
        return term

    def __add__(self, other: Operand) -> Term:
        return Term("+", self, constant(other))

    def __mul__(self, other: Operand) -> Term:
        return Term("*", constant(other), self)

    def __neg__(self) -> Term:
        return self * -1

    def __sub__(self, other: Operand) -> Term:
        return self + -other

    def __pow__(self, exponent: int | Fraction) -> Term:
        """A fractional power is a whole power of a root, so that x^(1/3) and x^(-2/3) share an unknown."""
        base = self if exponent.denominator == 1 else Term("root", self, data=exponent.denominator)
        base = Term("inverse", base) if exponent < 0 else base
        return base if abs(exponent.numerator) == 1 else Term("power", base, data=abs(exponent.numerator))

    def __le__(self, other: Operand) -> Term:
        return Term("<=", self, constant(other))

    def __lt__(self, other: Operand) -> Term:
        return Term("<", self, constant(other))

    def __ge__(self, other: Operand) -> Term:
        return Term("<=", constant(other), self)

    def __gt__(self, other: Operand) -> Term:
        return Term("<", constant(other), self)

    def equals(self, other: Operand) -> Term:
        return Term("=", self, constant(other))

    def __and__(self, other: Term) -> Term:
        return Term("and", self, other)

    def __or__(self, other: Term) -> Term:
        return Term("or", self, other)

    def __invert__(self) -> Term:
        return Term("not", self)

    def implies(self, other: Term) -> Term:
        return ~self | other


Operand = Term | int | Fraction

TRUE, FALSE = Term("and"), Term("or")

# What every kind of number does alike.
POLYNOMIAL: dict[str, Callable[..., Any]] = {
    "+": lambda _, first, *rest: sum(rest, first),
    "*": lambda _, first, *rest: math.prod(rest, start=first),
    "power": lambda exponent, base: base**exponent,
    "raised": lambda _, value, *parts: value,
}


def constant(value: Operand) -> Term:
    return value if isinstance(value, Term) else Term("number", data=Fraction(value))


def variable(name: str) -> Term:
    return Term("variable", data=name)


def subterms(roots: Iterable[Term]) -> list[Term]:
    """Each once, and after its own parts."""
    seen: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term not in seen:
            for arg in term.args:
                visit(arg)
            seen[term] = None

    for root in roots:
        visit(root)
    return list(seen)


def evaluate(term: Term, meaning: Mapping[str, Callable[..., Any]], known: dict[Term, Any]) -> Any:
    """`meaning[op]` takes a term's data and the values of its parts. `known` is extended on the way."""
    if term not in known:
        known[term] = meaning[term.op](term.data, *[evaluate(arg, meaning, known) for arg in term.args])
    return known[term]


def requirements(roots: Iterable[Term]) -> list[Term]:
    """The conditions under which every part is a real number."""
    needs: dict[str, Callable[[Term], Term]] = {
        "inverse": lambda x: ~x.equals(0),
        "log": lambda x: x > 0,
        "root": lambda x: x >= 0,
    }
    return [needs[term.op](*term.args) for term in subterms(roots) if term.op in needs]


def log_of(x: Term) -> Term:
    """Logarithms of rationals are split over small primes, so that log 8 = 3 log 2 is plain algebra."""
    if x.op == "raised":
        return log_of(x.args[0])
    if x.op == "exp":
        return x.args[0]
    if x.op != "number" or x.data <= 0:
        return Term("log", x)
    parts = []
    for sign, rest in ((1, x.data.numerator), (-1, x.data.denominator)):
        for prime in range(2, min(rest, 100)):
            count = 0
            while rest % prime == 0:
                rest, count = rest // prime, count + 1
            parts += [Term("log", constant(prime)) * (sign * count)] * (count > 0)
        parts += [Term("log", constant(rest)) * sign] * (rest > 1)
    return Term("+", *parts) if parts else constant(0)


def raised(base: Term, exponent: Term) -> Term:
    """It means its first part, exp(exponent · log base). The other two let 2^k be exact at a whole k."""
    return Term("raised", exp_of(log_of(base) * exponent), base, exponent)


def exp_of(x: Term) -> Term:
    """Sums and small whole multiples are taken out, so that exp(-z) and exp(z + 1) share an unknown."""
    if x.op == "+":
        return Term("*", *map(exp_of, x.args))
    if x.op == "*" and len(x.args) > 1 and x.args[0].op == "number":
        factor, rest = x.args[0].data, x.args[1:]
        if factor.denominator == 1 and 1 <= abs(factor) <= 4:
            return exp_of(rest[0] if len(rest) == 1 else Term("*", *rest)) ** factor
        if factor < 0:
            return Term("exp", Term("*", constant(-factor), *rest)) ** -1
    return Term("exp", x)
