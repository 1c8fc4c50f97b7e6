"""Putting one question to the subject, and judging the answer."""

from dataclasses import dataclass, field

import numpy as np

from .compare import Comparison, Risk, compare, risks
from .model import Band, Case, Expected, Property, Twin, Unsuitable
from .plan import Plan
from .subjects.replies import Broken, Declined, Hung, Lost
from .subjects.subject import Subject

# A relative error below this may be a matter of precision and not of formula.
NEAR_MISS = 1e-2


@dataclass(frozen=True, eq=False)
class Trial:
    case: Case
    expected: Expected
    answer: Band | Broken
    """For a property, the answer on `case`, from which the twin's follows."""
    comparison: Comparison | None = None
    twin: Twin | None = None

    @property
    def broke(self) -> bool:
        return isinstance(self.answer, Broken)

    @property
    def hung(self) -> bool:
        return isinstance(self.answer, Hung)

    @property
    def failed(self) -> bool:
        return self.comparison is None or not self.comparison.agrees

    @property
    def miss(self) -> float:
        return np.inf if self.comparison is None else self.comparison.miss


@dataclass(frozen=True)
class Examiner:
    """Its methods raise Declined when the subject does, and Unsuitable for a question that is unfair."""

    subject: Subject
    plan: Plan
    risks: dict[str, Risk] = field(default_factory=dict)
    """For each loss, the risk that the subject returns, if it returns one."""

    def compare(self, answer: Band, expected: Expected, case: Case) -> Comparison:
        return compare(answer, expected, case, self.plan.rtol, self.risks.get(case.arguments["loss"]))

    def agreement(self, case: Case, expected: Expected | None = None) -> Trial:
        expected = expected or self.plan.question(case)[1]
        try:
            answer = self.subject.ask(case)
        except Broken as error:
            if case.optional and not isinstance(error, Lost):
                raise Declined(str(error)) from None
            return Trial(case, expected, error)
        return Trial(case, expected, answer, self.compare(answer, expected, case))

    def identify_risks(self, trials: list[Trial]) -> list[Trial]:
        """One risk must serve for every case of a loss. It is the usual one unless another fits more."""
        scalar = [(t, t.answer) for t in trials if isinstance(t.answer, Band) and t.answer.is_risk]
        for loss in sorted({t.case.arguments["loss"] for t, _ in scalar}):
            same = [(t, answer) for t, answer in scalar if t.case.arguments["loss"] == loss]
            fits = {
                risk: sum(compare(a, t.expected, t.case, self.plan.rtol, risk).agrees for t, a in same)
                for risk in risks(loss)
            }
            best = max(fits, key=fits.__getitem__)
            self.risks[loss] = best if fits[best] >= len(same) / 5 else risks(loss)[0]
        judged = {t: Trial(t.case, t.expected, a, self.compare(a, t.expected, t.case)) for t, a in scalar}
        return [judged.get(t, t) for t in trials]

    def relation(self, rule: Property, first: Trial, number: int) -> Trial:
        """The subject against itself. The reference gives only the tolerance and the paper's leeway."""
        twin, answer = rule.twin(first.case, number), first.answer
        if twin is None or isinstance(answer, Broken):
            raise Unsuitable("the property does not apply")
        if answer.is_risk and (twin.factor != 1 or not isinstance(twin.rows, slice)):
            raise Unsuitable("the property is about single predictions")
        second = self.agreement(twin.case)
        if second.comparison is None:
            return second
        actual, allowed = second.comparison.actual, second.comparison.expected
        if actual.is_risk != answer.is_risk:
            return Trial(twin.case, second.expected, Broken("it returns now a risk, now predictions"))
        leeway = (allowed.high - allowed.low) * (not twin.same_choice)
        tolerance = second.comparison.tolerance
        assert first.comparison is not None
        if answer.is_risk:
            implied, tolerance = answer, tolerance + first.comparison.tolerance
        else:
            ends = (end[twin.source] * twin.factor + twin.shift for end in (answer.low, answer.high))
            implied, actual = Band(*ends), Band(actual.low[twin.rows], actual.high[twin.rows])
            leeway = leeway[twin.rows]
            tolerance = tolerance[twin.rows] + twin.factor * first.comparison.tolerance[twin.source]
        miss = float(np.max((implied.distance(actual) - leeway) / tolerance)) * self.plan.rtol
        comparison = Comparison(implied, actual, tolerance + leeway, max(miss, 0.0))
        return Trial(first.case, first.expected, answer, comparison, twin)
