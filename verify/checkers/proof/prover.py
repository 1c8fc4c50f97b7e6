"""Proving a goal by refinement.

z3 looks for a counterexample with each logarithm, root and floor replaced by an unknown. If there is none,
the goal is proved. If its answer is real, balls confirm it. Otherwise a true fact that rules the answer
out is added, and z3 is asked again.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Literal

from ...exact.number import exact
from ...exact.precision import LADDER
from . import facts
from .balls import Values
from .domains import Interval, Point
from .identities import is_identity
from .points import Finding, examine
from .smt import Model, solve
from .statement import Statement
from .terms import Term, subterms, variable

ROUNDS = 40

Answer = Finding | Literal["proved", "undecided"]


def prove(statement: Statement, goal: Term) -> Answer:
    """`goal` from the hypotheses, or a point at which `statement` is violated or undefined.

    The answer "proved" speaks of the points at which the goal and the hypotheses are defined.
    """
    if is_evident(statement, goal):
        return "proved"
    if goal.op in ("=", "<=") and is_identity(*goal.args):
        return "proved"
    whole = [variable(name) for name, interval in statement.variables.items() if interval.whole]
    premises = [*statement.hypotheses, ~goal]
    stated = subterms(premises)
    pending = premises + [fact for term in stated for fact in facts.about_comparison(term, whole)]
    pending += [end for term in stated if term.op == "variable" for end in _ends(term, statement.variables)]
    known: dict[Term, None] = {}
    terms: dict[Term, None] = {}
    for attempt in range(ROUNDS):
        known |= dict.fromkeys(facts.closure(pending, facts.definition, terms))
        known |= dict.fromkeys([*facts.about_constants(terms, 16), *facts.monotone(facts.log_pairs(terms))])
        model = solve(list(known))
        if isinstance(model, str):
            return "proved" if model == "impossible" else "undecided"
        for point in _points_near(model, statement.variables):
            if (finding := examine(statement, point, LADDER[:2])).state in ("violated", "undefined"):
                return finding
        pending = [fact for fact in _objections(model, list(terms), whole, attempt) if fact not in known]
        if not pending:
            break
    return "undecided"


def is_evident(statement: Statement, goal: Term) -> bool:
    if goal.closed:
        return any(Values({}, bits).truth(goal) for bits in LADDER)
    return goal in statement.hypotheses


def _ends(x: Term, variables: dict[str, Interval]) -> Iterator[Term]:
    interval = variables[x.data]
    if interval.low is not None:
        yield x > interval.low if interval.open_low else x >= interval.low
    if interval.high is not None:
        yield x < interval.high if interval.open_high else x <= interval.high


def _points_near(model: Model, variables: dict[str, Interval]) -> Iterator[Point]:
    """The model's own point, after plainer ones beside it."""
    tried: list[Point] = []
    for denominator in (1, 10, 1000, None):
        point = {}
        for name, interval in variables.items():
            x = model.get(variable(name), interval.member)
            limit = 1 if interval.whole else denominator
            plain = x.limit_denominator(limit) if limit else x
            point[name] = plain if plain in interval else x
        if point not in tried and all(point[name] in interval for name, interval in variables.items()):
            tried.append(point)
            yield point


def _objections(model: Model, terms: list[Term], whole: list[Term], attempt: int) -> list[Term]:
    """True facts that the model breaks. Nonlinear ones slow z3, so they wait for later rounds."""
    values = Values({}, LADDER[0])
    values.known.update({term: exact(x) for term, x in model.items()})
    # To z3 a power is only its exponential.
    for power in (term for term in terms if term.op == "raised"):
        values.known[power] = values(power.args[0])

    def broken(candidates: Iterable[Term]) -> list[Term]:
        return [fact for fact in candidates if values.truth(fact) is False]

    found = broken(facts.whole_step(t, x) for t, x in model.items() if t in whole or t.op == "floor")
    pairs = facts.log_pairs(terms)
    for pair in pairs:
        if pair.x.closed or not (x := _rational(values, pair.x)) > 0:
            continue
        closer = (broken(facts.near(pair, x, bits)) for bits in (0, 2, 4, 8, 12, 20, 32))
        found += next(filter(None, closer), [])
        if attempt >= 3 and x.denominator == 1 and 1 < x <= 64:
            found += facts.exact_value(x)
    if attempt >= 2 or not found:
        found += broken(facts.concave(pairs))[:2]
    if attempt >= 4 or not found:
        found += broken(facts.additive(pairs))[:2]
    # Tangents alone would chase a model that runs off to infinity.
    if attempt >= 8 or not found or (attempt >= 2 and max(map(abs, model.values())) > 4096):
        found += broken(facts.curved(pairs, terms))
    if attempt >= 8 or not found:
        closer = (broken(facts.about_constants(terms, bits)) for bits in (32, 64, 100))
        found += next(filter(None, closer), [])
    return found


def _rational(values: Values, term: Term) -> Fraction:
    value = values(term)
    return Fraction(value.numerator, value.denominator)
