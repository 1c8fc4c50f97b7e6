"""From a body to a statement: its hypotheses, its goals, and what must hold for its sides to be defined."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import sympy

from ...claims.model import Body
from ...claims.relations import Relation, equal, relations_in
from ...reference.errors import InputError
from .domains import Given, Interval, Point, as_inputs, scalars
from .held import CEIL, FLOOR, MAXIMUM, MINIMUM, held, refuse_float
from .hypotheses import STATED, Condition
from .terms import FALSE, TRUE, Term, constant, exp_of, log_of, raised, requirements, variable
from .words import region_text

MAX_EXPONENT = 64


class Unsupported(Exception):
    """The claim holds something that the prover knows no facts about."""


class Goal(NamedTuple):
    comparison: Term
    label: str


@dataclass(frozen=True)
class Statement:
    variables: dict[str, Interval]
    hypotheses: tuple[Term, ...]
    defined: tuple[Term, ...]
    goals: tuple[Goal, ...]


_RULES: dict[Any, Any] = {
    sympy.Add: lambda *args: Term("+", *args),
    sympy.Mul: lambda *args: Term("*", *args),
    sympy.log: lambda x, base=None: log_of(x) if base is None else log_of(x) * log_of(base) ** -1,
    sympy.exp: exp_of,
    sympy.Abs: lambda x: Term("max", x, -x),
    sympy.Max: lambda *args: Term("max", *args),
    sympy.Min: lambda *args: Term("min", *args),
    sympy.floor: lambda x: Term("floor", x),
    sympy.ceiling: lambda x: -Term("floor", -x),
    type(sympy.E): lambda: Term("exp", constant(1)),
    type(sympy.pi): lambda: Term("pi"),
}
_RULES |= {
    MAXIMUM: _RULES[sympy.Max],
    MINIMUM: _RULES[sympy.Min],
    FLOOR: _RULES[sympy.floor],
    CEIL: _RULES[sympy.ceiling],
}
_COMPARISONS: dict[Any, Callable[[Term, Term], Term]] = {
    sympy.Le: Term.__le__,
    sympy.Lt: Term.__lt__,
    sympy.Ge: Term.__ge__,
    sympy.Gt: Term.__gt__,
    sympy.Eq: Term.equals,
    sympy.Ne: lambda a, b: ~a.equals(b),
}
_CONNECTIVES = {sympy.And: "and", sympy.Or: "or", sympy.Not: "not"}


class _Reader:
    """Runs functions of the claim's variables, and turns what they return into terms."""

    def __init__(self, given: Given, point: Point | None = None) -> None:
        self.symbols = {
            name: sympy.Symbol(name, real=True) if point is None else sympy.Rational(point[name])
            for name in scalars(given)
        }
        self.arguments = {
            name: sympy.Matrix(value) if isinstance(value, list) else value
            for name, value in as_inputs(given, self.symbols).items()
        }
        self.term = cache(self._term)

    def _term(self, x: Any) -> Term:
        if x.is_Rational:
            return constant(Fraction(x.p, x.q))
        if x.is_Float:
            refuse_float(x)
        if x.is_Symbol:
            if self.symbols.get(x.name) != x:
                raise InputError(f"the symbol {x} is not one of the body's arguments: declare it in given")
            return variable(x.name)
        if x.is_Pow:
            base, exponent = map(self.term, x.args)
            if exponent.op != "number" or exponent.data.denominator > MAX_EXPONENT:
                return raised(base, exponent)
            return base**exponent.data
        if type(x) not in _RULES:
            unreal = x.is_Atom and not x.is_NumberSymbol
            raise Unsupported(
                f"a side is undefined or not real: it holds {x}"
                if unreal
                else f"the prover knows nothing about {x}"
            )
        return _RULES[type(x)](*map(self.term, x.args))

    def condition(self, x: Any) -> Term:
        if isinstance(x, Relation):
            return Term("and", *(goal.comparison for goal in self.goals(x)))
        if isinstance(x, Condition):
            if x.op == "≠":
                return ~self.condition(equal(*x.args))
            return Term(x.op, *map(self.condition, x.args))
        if x is True or x is sympy.true:
            return TRUE
        if x is False or x is sympy.false:
            return FALSE
        if type(x) in _CONNECTIVES:
            return Term(_CONNECTIVES[type(x)], *map(self.condition, x.args))
        if type(x) not in _COMPARISONS:
            raise InputError(f"{x} is not a condition: write a comparison, such as n >= 3")
        return _COMPARISONS[type(x)](*map(self.term, x.args))

    def goals(self, relation: Relation) -> Iterator[Goal]:
        if relation.kind == "⊆" or np.any(relation.error):
            raise InputError("a symbolic claim returns at_most, less_than or equal, with no error bar")
        lhs, rhs = (np.array(side, dtype=object) for side in (relation.lhs, relation.rhs))
        if not (lhs.size and rhs.size) or (lhs.ndim and rhs.ndim and lhs.shape != rhs.shape):
            raise InputError(f"the sides have shapes {lhs.shape} and {rhs.shape}")
        lhs, rhs = np.broadcast_arrays(lhs, rhs)
        for index in np.ndindex(lhs.shape):
            sides = (self.term(sympy.sympify(side[index], strict=True)) for side in (lhs, rhs))
            label = f"{relation.label} entry {index}".strip() if lhs.size > 1 else relation.label
            yield Goal(Term(relation.kind, *sides), label)

    def defined(self, terms: list[Term], partial: list[Any]) -> tuple[Term, ...]:
        # A whole power is always defined, so its base may be a variable of integration.
        risky = [x for x in partial if not (x.is_Pow and x.exp.is_Integer and x.exp.p >= 0)]
        return tuple(requirements([*terms, *map(self.term, risky)]))


def _call(body: Body, arguments: dict[str, Any]) -> Any:
    try:
        return body(**arguments)
    except TypeError as error:
        hint = (
            "a symbolic body takes verify's log, exp, sqrt, maximum and minimum, and assuming(a < x, x < b)"
        )
        raise TypeError(f"{str(error).rstrip('.')}; {hint}").with_traceback(error.__traceback__) from None


def state(body: Body, given: Given, point: Point | None = None) -> Statement:
    """With a `point`, the body is given its numbers in place of symbols."""
    reader = _Reader(given, point)
    stated: list[Any] = []
    token = STATED.set(stated)
    try:
        with held() as partial:
            relations = relations_in(_call(body, reader.arguments))
    finally:
        STATED.reset(token)
    hypotheses = tuple(map(reader.condition, stated))
    goals = tuple(goal for relation in relations for goal in reader.goals(relation))
    defined = reader.defined([*hypotheses, *(goal.comparison for goal in goals)], partial)
    return Statement(scalars(given), hypotheses, defined, goals)


def state_region(region: Callable[..., Any], given: Given) -> tuple[Term, tuple[Term, ...], str]:
    """The condition, what it needs to be defined, and its text."""
    reader = _Reader(given)
    with held() as partial:
        stated = region(**{name: reader.arguments[name] for name in inspect.signature(region).parameters})
    condition = reader.condition(stated)
    return condition, reader.defined([condition], partial), region_text(stated, given)
