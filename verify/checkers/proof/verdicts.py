"""From the prover's answers to an outcome."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from ...claims.model import Body
from ...claims.plain import encode
from ...claims.results import Outcome, Witness
from ...exact.number import Exact, Rational
from ...exact.precision import LADDER, Undecided
from .domains import Given, Point, as_inputs, as_point
from .method import Region
from .opinion import second_opinion
from .points import Finding, every_point, examine, samples
from .prover import Answer, is_evident, prove
from .statement import Goal, Statement, Unsupported, state, state_region
from .terms import FALSE, Term

SECOND_OPINIONS = 3
_NEGATION = {"<=": ">", "<": ">=", "=": "≠"}


def attack(body: Body, given: Given, region: Region | None) -> Outcome:
    try:
        statement = state(body, given)
        answer, inside = _decide(statement)
        if isinstance(answer, Finding) and answer.state == "violated":
            return replace(_refuted(body, statement, given, region, answer), found_by="search")
    except Unsupported as error:
        return _inconclusive(str(error))
    if answer != "proved":
        return _inconclusive(_obstacle(answer))
    if not inside:
        # Contradictory hypotheses prove anything, so a point that meets them must be shown.
        found = prove(replace(statement, goals=(Goal(FALSE, ""),)), FALSE)
        if not isinstance(found, Finding) or found.state != "violated":
            none = "no point meets" if found == "proved" else "no point was found that meets"
            return _inconclusive(f"{none} the hypotheses, so a proof would be empty")
        inside = [examine(statement, found.point)]
    return _proved(statement, given, inside)


def replay(body: Body, given: Given, region: Region | None, inputs: dict[str, Any]) -> Outcome:
    if (point := as_point(given, inputs)) is None:
        return _inconclusive("these inputs are outside the claim's domain")
    try:
        statement = state(body, given)
        finding = examine(statement, point)
        if finding.state == "violated":
            return _refuted(body, statement, given, region, finding)
    except Unsupported as error:
        return _inconclusive(str(error))
    reasons = {
        "outside": "these inputs do not meet the claim's hypotheses",
        "undefined": "a side is undefined on these inputs",
        "holds": "the claim holds on these inputs",
    }
    return _inconclusive(reasons.get(finding.state, "exact arithmetic could not decide it"))


def _decide(statement: Statement) -> tuple[Answer, list[Finding]]:
    """The answer, and the points that were seen to meet the hypotheses."""
    listed = every_point(statement.variables)
    findings = []
    for point in listed or samples(statement.variables):
        findings.append(examine(statement, point, LADDER if listed else LADDER[:1]))
        if findings[-1].state == "violated":
            return findings[-1], []
    inside = [finding for finding in findings if finding.state in ("holds", "tied")]
    if listed and all(finding.state in ("holds", "outside") for finding in findings):
        return "proved", inside
    if undefined := next((finding for finding in findings if finding.state == "undefined"), None):
        return undefined, inside
    if (answer := _prove_defined(statement)) != "proved":
        return answer, inside
    return _prove_all(statement, [goal.comparison for goal in statement.goals]), inside


def _prove_defined(statement: Statement) -> Answer:
    """These conditions are many and mostly easy, so z3 is first asked for them all at once."""
    needed = [condition for condition in statement.defined if not is_evident(statement, condition)]
    answer = prove(statement, Term("and", *needed))
    return _prove_all(statement, needed) if answer == "undecided" else answer


def _prove_all(statement: Statement, goals: list[Term]) -> Answer:
    answer: Answer = "proved"
    for goal in dict.fromkeys(goals):
        if isinstance(found := prove(statement, goal), Finding):
            return found
        if found == "undecided":
            answer = found
    return answer


def _obstacle(answer: Answer) -> str:
    if not isinstance(answer, Finding):
        return "neither a proof nor a counterexample was found within the prover's limits"
    return (
        f"a side is undefined{_where(answer.point)}: a division by zero, a log, root or power outside "
        "its domain, or a sum that runs backward or to an end that is not whole"
    )


def _where(point: Point) -> str:
    return f" at {', '.join(f'{name} = {x}' for name, x in point.items())}" if point else ""


def _inconclusive(reason: str) -> Outcome:
    return Outcome(verdict="inconclusive", reason=reason)


def _proved(statement: Statement, given: Given, inside: list[Finding]) -> Outcome:
    for finding in inside[:: -(-len(inside) // SECOND_OPINIONS)]:
        if any(second_opinion(goal.comparison, finding.point) is False for goal in statement.goals):
            return Outcome(verdict="error", reason=f"mpmath contradicts the proof{_where(finding.point)}")
    proved = Outcome(verdict="proved", evidence="symbolic", cases=len(inside), informative=len(inside))
    measured = [
        (closeness, finding, goal)
        for goal in statement.goals
        for finding in (inside if goal.comparison.op != "=" else [])
        if (closeness := _closeness(finding, goal))
    ]
    if not measured:
        return proved
    (is_ratio, value), finding, goal = max(measured, key=lambda each: each[0])
    tightest = _witness(given, finding, goal, goal.comparison.op)
    return replace(
        proved, tightest=tightest, tightness=value if is_ratio else None, margin=None if is_ratio else -value
    )


def _closeness(finding: Finding, goal: Goal) -> tuple[bool, float] | None:
    """(True, lhs/rhs) where both are positive, and (False, lhs - rhs) elsewhere."""
    try:
        lhs, rhs = map(finding.values, goal.comparison.args)
    except Undecided:
        return None
    is_ratio = goal.comparison.op != "=" and bool(lhs.value > 0 and rhs.value > 0)
    value = (lhs / rhs if is_ratio else lhs - rhs).approximate()
    return (is_ratio, value) if abs(value) < float("inf") else None


def _refuted(
    body: Body, statement: Statement, given: Given, region: Region | None, finding: Finding
) -> Outcome:
    assert finding.goal is not None
    comparison = finding.goal.comparison
    if second_opinion(comparison, finding.point):
        return Outcome(verdict="error", reason=f"mpmath contradicts the violation{_where(finding.point)}")
    details = {}
    if region is not None:
        condition, defined, details["region"] = state_region(body, region, given)
        if obstacle := _establish(replace(statement, defined=statement.defined + defined), condition):
            return _inconclusive(
                f"the claim is false, but {details['region']!r} was not established: {obstacle}"
            )
    is_ratio, value = _closeness(finding, finding.goal) or (False, None)
    return Outcome(
        verdict="refuted",
        evidence="exact",
        tightness=value if is_ratio else None,
        margin=None if is_ratio or value is None else -abs(value),
        counterexample=_witness(given, finding, finding.goal, _NEGATION[comparison.op]),
        details=details,
    )


def _establish(statement: Statement, region: Term) -> str | None:
    """What stops `region` from being exactly where the statement holds, if anything does."""
    goals = [goal.comparison for goal in statement.goals]
    fails = ~Term("and", *goals)
    outside = replace(statement, hypotheses=(*statement.hypotheses, ~region), goals=(Goal(fails, ""),))
    inside = replace(statement, hypotheses=(*statement.hypotheses, region))
    for objection, answer in (
        ("it is undefined", _prove_defined(replace(statement, goals=()))),
        ("it fails inside", _prove_all(inside, goals)),
        ("it holds outside", prove(outside, fails)),
    ):
        if answer != "proved":
            return f"{objection}{_where(answer.point)}" if isinstance(answer, Finding) else _obstacle(answer)
    return None


def _witness(given: Given, finding: Finding, goal: Goal, relation: str) -> Witness:
    def plain(x: Fraction) -> int | Fraction:
        return x.numerator if x.denominator == 1 else x

    inputs = as_inputs(given, {name: plain(x) for name, x in finding.point.items()})
    lhs, rhs = map(finding.values, goal.comparison.args)
    digits = next((k for k in (6, 17, 60) if lhs.digits(k) != rhs.digits(k)), 6)
    encoded = {name: encode(value) for name, value in inputs.items()}
    return Witness(encoded, _shown(lhs, digits), relation, _shown(rhs, digits), goal.label)


def _shown(x: Exact, digits: int) -> str:
    if isinstance(x, Rational) and x.value.height_bits() <= 4 * digits:
        return str(x)
    with ctx.workprec(4 * digits + 32):
        return arb(x.value).str(digits, radius=False)
