"""The checks: many trials each, and a verdict."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ..claims.results import Result, Verdict
from .diagnosis import diagnose, near_miss, pattern
from .model import Band, Case, Mode, Property, Unsuitable
from .plan import Plan
from .shrink import shrink
from .snippet import snippet
from .subjects.hosts import plain
from .subjects.replies import Broken, Declined
from .trials import NEAR_MISS, Examiner, Trial

# More failures than this tell nothing new.
ENOUGH_FAILURES = 12
# After so many slots in a row with every offer declined, the cause is their size and not their options.
PATIENCE = 4
LEAST_ANSWERS = {"default": 20, "stress": 5, "data": 1}
PROPERTY_TRIALS = 24
# A randomised subject with a wider relative range than this would pass whatever it computed.
MOST_SPREAD = 0.5


@dataclass
class Survey:
    trials: list[Trial] = field(default_factory=list)
    declined: list[tuple[Case, str]] = field(default_factory=list)
    complete: bool = True

    @property
    def failures(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.failed]


def survey(examiner: Examiner, mode: Mode) -> Survey:
    found, plain_failures, refusals = Survey(), 0, 0
    for offers in examiner.plan.offers(mode):
        if examiner.subject.given_up or plain_failures >= ENOUGH_FAILURES:
            found.complete = False
            break
        refusals += 1
        for case, expected in islice(offers, 1 if refusals > PATIENCE else None):
            try:
                trial = examiner.agreement(case, expected)
            except Declined as reason:
                found.declined.append((case, str(reason)))
                continue
            found.trials.append(trial)
            refusals = 0
            # Which risk a subject returns is known only at the end.
            pending = isinstance(trial.answer, Band) and trial.answer.is_risk
            plain_failures += trial.failed and trial.miss > NEAR_MISS and not pending
            break
    if mode == "default":
        found.trials = examiner.identify_risks(found.trials)
    return found


def check_agreement(examiner: Examiner, name: str, mode: Mode, found: Survey) -> Result:
    result = _agreement(examiner, name, mode, found)
    if mode != "data":
        return result
    return replace(result, details=result.details | {"dropped": _dropped(examiner.plan, found)})


def _dropped(plan: Plan, found: Survey) -> dict[str, str]:
    """Each setting on which the subject was not judged on the user's table, with the reason."""
    judged = {plan.asked[trial.case] for trial in found.trials}
    reasons = plan.unfair | {plan.asked[case]: "the subject declined it" for case, _ in found.declined}
    unreached = "the table is too large to ask every setting" if found.complete else "the audit stopped early"
    return {str(each): reasons.get(each, unreached) for each in plan.settings if each not in judged}


def _agreement(examiner: Examiner, name: str, mode: Mode, found: Survey) -> Result:
    where = {"default": "", "stress": " at extremes of scale and rounding", "data": " on your data"}[mode]
    result = partial(_result, examiner, name, f"It matches {examiner.plan.task.target}{where}.", found)
    if found.failures:
        verdict, reason, details = _failure(examiner, found.trials, examiner.agreement)
        if verdict == "refuted":
            diagnoses = diagnose(examiner, found.trials)
            details["diagnosis"] = [{"fault": d.fault.name, "explanation": str(d)} for d in diagnoses]
            if rtol := near_miss(examiner, found.failures):
                details["near_miss"] = rtol
            if len(found.failures) > len(found.trials) / 2 and examiner.subject.left_alone:
                reason += f" {_assumption(examiner)}"
            if mode == "stress" and not diagnoses:
                kinds = ", ".join(sorted({trial.case.kind for trial in found.failures}))
                reason += f" Suspect lost precision or an absolute threshold. The kinds that fail: {kinds}."
        return result(verdict, reason, details | {"pattern": pattern(examiner, found.trials)})
    if not found.complete:
        return result("inconclusive", "Not finished, as the subject hung or kept crashing.")
    if len(found.trials) < LEAST_ANSWERS[mode]:
        if found.declined:
            why = f"The subject declined {len(found.declined)} cases and answered {len(found.trials)}"
            return result("inconclusive", f"{why}: too few to judge.")
        why = "is well enough conditioned, with these options, to have one clear answer"
        return result("inconclusive", f"{'No case' if mode == 'data' else 'Hardly a case'} {why}.")
    if np.median([_spread(trial) for trial in found.trials]) > MOST_SPREAD:
        return result("inconclusive", "Its answers vary so widely that wrong code would pass too.")
    worst = max(trial.miss for trial in found.trials)
    return result("survived", f"The largest relative error is {worst:.1g}.")


def _assumption(examiner: Examiner) -> str:
    return (
        f"The audit knows nothing of {', '.join(examiner.subject.left_alone)}. If such a parameter changes "
        f"the problem, rename it ({', '.join(examiner.plan.task.defaults)}) or state its effect with --fixed."
    )


def _spread(trial: Trial) -> float:
    assert trial.comparison is not None
    actual, right = trial.comparison.actual, trial.comparison.expected
    scale = (right.high or 1.0) if actual.is_risk else trial.expected.scale
    return float(np.median((actual.high - actual.low) / scale))


def check_property(examiner: Examiner, rule: Property, answered: Sequence[Trial]) -> Result | None:
    """None if the property says nothing of any case that this subject answers."""
    found, numbers = Survey(), {}
    for number, first in enumerate(answered):
        if examiner.subject.given_up or len(found.trials) >= PROPERTY_TRIALS:
            break
        with suppress(Unsuitable, Declined):
            found.trials.append(examiner.relation(rule, first, number))
            numbers[found.trials[-1]] = number
    result = partial(_result, examiner, rule.name, rule.statement, found)
    if found.failures:
        chosen = _clearest(found.trials)

        def retry(case: Case) -> Trial:
            if chosen.broke:
                return examiner.agreement(case)
            return examiner.relation(rule, examiner.agreement(case), numbers[chosen])

        return result(*_failure(examiner, found.trials, retry))
    if examiner.subject.given_up:
        return result("inconclusive", "Not finished, as the subject hung or kept crashing.")
    return result("survived", "") if found.trials else None


def _clearest(trials: Sequence[Trial]) -> Trial:
    failures = [trial for trial in trials if trial.failed]
    return min(failures, key=lambda t: (not t.hung, t.broke, -min(t.miss, NEAR_MISS), t.case.size))


def _failure(
    examiner: Examiner, trials: Sequence[Trial], retry: Callable[[Case], Trial]
) -> tuple[Verdict, str, dict[str, Any]]:
    first, subject = _clearest(trials), examiner.subject
    broken = sorted((t for t in trials if t.broke), key=lambda t: t is not first)
    wrong = [t for t in trials if t.failed and not t.broke]
    reasons = []
    if wrong:
        worst = max(t.miss for t in wrong)
        reasons.append(f"Wrong on {len(wrong)} of {len(trials)} cases, by a relative {worst:.1g} at worst.")
    if broken:
        reasons.append(f"No usable answer on {len(broken)} of {len(trials)} cases: {broken[0].answer}.")
    verdict: Verdict = "error" if first.broke else "refuted"
    trial = first
    if _is_random(examiner, first):
        verdict = "inconclusive"
        reasons.append(
            "The same call gives different answers. If the subject is randomised, pass --randomised; "
            "if not, it keeps state between calls."
        )
    else:
        trial = shrink(examiner, first, retry)
        if not subject.given_up and subject.repeats == 1:
            subject.host.close()
            with suppress(Declined, Unsuitable):
                if not retry(trial.case).failed:
                    reasons.append("This input passes on a fresh start: the answer depends on earlier calls.")
    return verdict, " ".join(reasons), _details(examiner, trial)


def _is_random(examiner: Examiner, trial: Trial) -> bool:
    """Whether the answer moves, between identical calls, by enough to account for the failure."""
    if trial.comparison is None or examiner.subject.repeats > 1 or examiner.subject.given_up:
        return False
    assert isinstance(trial.answer, Band)
    error = np.max(trial.comparison.expected.distance(trial.comparison.actual))
    with suppress(Declined, Broken):
        for _ in range(4):
            again = examiner.subject.ask(trial.case)
            if np.max(again.distance(trial.answer)) > error / 10:
                return True
    return False


def _details(examiner: Examiner, trial: Trial) -> dict[str, Any]:
    subject, comparison = examiner.subject, trial.comparison
    expected = comparison.expected if comparison else trial.expected.band
    details: dict[str, Any] = {"kind": trial.case.kind, "input": plain(subject.sent(trial.case))}
    if trial.twin:
        details["second_input"] = plain(subject.sent(trial.twin.case))
        if not isinstance(trial.twin.rows, slice):
            details["rows"] = trial.twin.rows
    details["expected"] = expected.middle.tolist()
    if (expected.low < expected.high).any():
        details["allowed"] = {"low": expected.low.tolist(), "high": expected.high.tolist()}
    details["actual"] = comparison and comparison.actual.middle.tolist()
    details["wrong"] = comparison and np.flatnonzero(comparison.wrong).tolist()
    return details | {"snippet": snippet(subject, trial), "diagnosis": []}


def _result(
    examiner: Examiner,
    name: str,
    statement: str,
    found: Survey,
    verdict: Verdict,
    reason: str,
    details: dict[str, Any] | None = None,
) -> Result:
    return Result(
        id=f"audit/{examiner.plan.task.name}/{name}",
        statement=statement,
        verdict=verdict,
        evidence="statistical" if examiner.subject.repeats > 1 else "float",
        reason=reason,
        cases=len(found.trials) + len(found.declined),
        informative=len(found.trials),
        details=details or {},
    )
