"""From a body to a statement: its hypotheses, its goals, and what must hold for its sides to be defined."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import sympy

from ...claims.model import Body, Variant
from ...claims.relations import Relation, equal, relations_in
from ...errors import InputError
from ...exact.functions import EXACTLY
from ...exact.precision import LADDER, Ledger
from ...gate.calls import callee
from ...gate.floats import as_fraction
from ...gate.running import NotExact, run
from ...gate.values import rebuilt
from ...gate.world import World
from . import sympy_forms  # noqa: F401  It fills the gate's table.
from .domains import Given, Interval, as_inputs, scalars
from .expressions import CEIL, CONSTANT, FLOOR, MAXIMUM, MINIMUM, SYMBOLICALLY, Expression, Need, real
from .hypotheses import STATED, Condition
from .matrices import matrix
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
    MAXIMUM: lambda *args: Term("max", *args),
    MINIMUM: lambda *args: Term("min", *args),
    FLOOR: lambda x: Term("floor", x),
    CEIL: lambda x: -Term("floor", -x),
    CONSTANT: lambda x: x,
    type(sympy.E): lambda: Term("exp", constant(1)),
    type(sympy.pi): lambda: Term("pi"),
}
_NEEDS: dict[str, Callable[[Term], Term]] = {
    "nonzero": lambda x: ~x.equals(0),
    "positive": lambda x: x > 0,
    "nonnegative": lambda x: x >= 0,
    "whole": lambda x: Term("floor", x).equals(x),
}


class _Reader:
    """Runs functions of the claim's variables behind the gate, and turns what they return into terms."""

    def __init__(self, given: Given) -> None:
        self.given = given
        self.symbols = {name: sympy.Symbol(name, real=True) for name in scalars(given)}
        self.term = cache(self._term)
        self._needs: dict[Need, None] = {}

    def call(self, body: Body, job: Callable[[World, dict[str, Any]], Any]) -> Any:
        def with_arguments(world: World) -> Any:
            variables = {name: Expression(symbol) for name, symbol in self.symbols.items()}
            inputs = as_inputs(self.given, variables)
            return job(world, {name: matrix(x) if isinstance(x, list) else x for name, x in inputs.items()})

        try:
            return run(SYMBOLICALLY, body, with_arguments, Ledger(), ladder=LADDER[:1])
        except NotExact as error:
            if isinstance(error.__cause__, Exception):
                raise error.__cause__ from None
            raise Unsupported(str(error)) from None

    def _term(self, x: Any) -> Term:
        if x.is_Rational:
            return constant(Fraction(x.p, x.q))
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

    def side(self, value: Any) -> Term:
        expression = real(value)
        self._needs |= dict.fromkeys(expression.needs)
        return self.term(expression.expr)

    def condition(self, x: Any) -> Term:
        if isinstance(x, Relation):
            return Term("and", *(goal.comparison for goal in self.goals(x)))
        if isinstance(x, bool | np.bool_):
            return TRUE if x else FALSE
        if not isinstance(x, Condition):
            raise InputError(f"a {type(x).__name__} is not a condition: write a comparison, such as n >= 3")
        if x.op in ("and", "or", "not"):
            return Term(x.op, *map(self.condition, x.args))
        if x.op == "≠":
            return ~self.condition(equal(*x.args))
        sides = x.args[::-1] if x.op.startswith(">") else x.args
        return Term(x.op.replace(">", "<"), *map(self.side, sides))

    def goals(self, relation: Relation) -> Iterator[Goal]:
        if relation.kind == "⊆" or np.any(relation.error):
            raise InputError("a symbolic claim returns at_most, less_than or equal, with no error bar")
        lhs, rhs = (np.array(side, dtype=object) for side in (relation.lhs, relation.rhs))
        if not (lhs.size and rhs.size) or (lhs.ndim and rhs.ndim and lhs.shape != rhs.shape):
            raise InputError(f"the sides have shapes {lhs.shape} and {rhs.shape}")
        lhs, rhs = np.broadcast_arrays(lhs, rhs)
        for index in np.ndindex(lhs.shape):
            label = f"{relation.label} entry {index}".strip() if lhs.size > 1 else relation.label
            yield Goal(Term(relation.kind, self.side(lhs[index]), self.side(rhs[index])), label)

    def defined(self, terms: list[Term]) -> tuple[Term, ...]:
        """What the terms need, and what was needed by parts of them that have since cancelled."""
        stated = [_NEEDS[need.kind](self.term(need.of)) for need in self._needs]
        return tuple(dict.fromkeys([*requirements([*terms, *stated]), *stated]))


def _require_same_domain(body: Body, given: Given) -> None:
    """The ends of a range may have been rounded, as in `integers(1, int(0.29 * 100))`."""

    def spelled(world: World) -> Any:
        return rebuilt(world.keyword(body, "given", None), as_fraction, None)

    if not isinstance(body, Variant) or body.control:
        return
    try:
        domains = run(EXACTLY, body, spelled, Ledger())
    except NotExact:
        return
    for name, domain in domains.items() if type(domains) is dict else ():
        if domain is not None and domain != given[name]:
            raise Unsupported(
                f"rounding decided the range of {name}: write its ends with integers or Fractions"
            )


def state(body: Body, given: Given) -> Statement:
    _require_same_domain(body, given)
    reader = _Reader(given)

    def job(world: World, arguments: dict[str, Any]) -> Statement:
        stated: list[Any] = []
        token = STATED.set(stated)
        try:
            relations = relations_in(world.body(body)(**arguments))
        finally:
            STATED.reset(token)
        hypotheses = tuple(map(reader.condition, stated))
        goals = tuple(goal for relation in relations for goal in reader.goals(relation))
        defined = reader.defined([*hypotheses, *(goal.comparison for goal in goals)])
        return Statement(scalars(given), hypotheses, defined, goals)

    return reader.call(body, job)


def state_region(body: Body, region: Callable[..., Any], given: Given) -> tuple[Term, tuple[Term, ...], str]:
    """The condition that the claim of `body` declares, what it needs to be defined, and its text."""
    reader = _Reader(given)

    def job(world: World, arguments: dict[str, Any]) -> tuple[Term, tuple[Term, ...], str]:
        named = {name: arguments[name] for name in inspect.signature(region).parameters}
        stated = callee(world.keyword(body, "region", region), "the region")(**named)
        condition = reader.condition(stated)
        return condition, reader.defined([condition]), region_text(stated, given)

    return reader.call(body, job)
