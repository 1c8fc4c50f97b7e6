"""Naming the fault: a catalogue entry is named only if it reproduces the subject's wrong answers."""

import warnings
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ..errors import ConvergenceError, InputError
from .model import Band, Fault, Unsuitable
from .subjects.replies import Declined
from .trials import NEAR_MISS, Examiner, Trial

FIRST_LOOK = 4
MOST_FAILURES = 12
MOST_PASSES = 24
TIE_BREAKS = 200
LOOSER = (1e-5, 1e-4, 1e-3, NEAR_MISS)


@dataclass(frozen=True)
class Diagnosis:
    fault: Fault
    matched: int
    compared: int
    clashes: int
    """How many cases the subject passes that code with this fault would fail."""

    def __str__(self) -> str:
        share = "all" if self.matched == self.compared else f"{self.matched} of the"
        partly = ", but would also fail cases that the subject passes: look for it in one branch"
        return (
            f"{self.fault.explanation} Code with this fault ({self.fault.name}) reproduces {share} "
            f"{self.compared} wrong answers compared{partly * bool(self.clashes)}."
        )


def diagnose(examiner: Examiner, trials: Sequence[Trial]) -> list[Diagnosis]:
    """The entries that fit best. There are several only if these cases cannot tell them apart."""
    by_size = sorted((t for t in trials if not t.broke), key=lambda t: t.case.size)
    failures = sorted((t for t in by_size if t.failed), key=lambda t: t.miss < NEAR_MISS)[:MOST_FAILURES]
    kinds = Counter(t.case.kind for t in failures)
    passes = sorted((t for t in by_size if not t.failed), key=lambda t: -kinds[t.case.kind])[:MOST_PASSES]
    found = []
    for fault in examiner.plan.task.faults:
        matches = [_reproduces(examiner, fault, t) for t in failures[:FIRST_LOOK]]
        if any(matches):
            matches += [_reproduces(examiner, fault, t) for t in failures[FIRST_LOOK:]]
        compared = [match for match in matches if match is not None]
        # Answers that are all 0 or 1, or anywhere in a band, can match by chance.
        if sum(compared) >= max(len(compared) / 2, min(2, len(failures)), 1):
            clashes = sum(_reproduces(examiner, fault, t) is False for t in passes)
            if not clashes or sum(compared) >= max(0.9 * len(compared), 3):
                found.append(Diagnosis(fault, sum(compared), len(compared), clashes))
    best = max(((d.matched, -d.clashes) for d in found), default=None)
    return _tell_apart(examiner, [d for d in found if (d.matched, -d.clashes) == best])


def _tell_apart(examiner: Examiner, rivals: list[Diagnosis]) -> list[Diagnosis]:
    """Ask further cases of the plan until one entry is left."""
    for offers in islice(examiner.plan.offers("default"), TIE_BREAKS):
        if len(rivals) < 2 or examiner.subject.given_up:
            break
        for case, expected in islice(offers, 1):
            with suppress(Declined):
                if not (trial := examiner.agreement(case, expected)).broke:
                    fitting = [d for d in rivals if _reproduces(examiner, d.fault, trial) is not False]
                    rivals = fitting or rivals
    return rivals


def near_miss(examiner: Examiner, failures: Sequence[Trial]) -> float | None:
    """The least loose rtol that would excuse every failure, by its wider bands or its clearer ties too."""

    def excused(looser: Examiner, trial: Trial) -> bool:
        try:
            case, expected = looser.plan.question(trial.case)
        except Unsuitable:
            return True
        return isinstance(trial.answer, Band) and looser.compare(trial.answer, expected, case).agrees

    for rtol in (rtol for rtol in LOOSER if rtol > examiner.plan.rtol):
        looser = replace(examiner, plan=replace(examiner.plan, rtol=rtol))
        if all(excused(looser, trial) for trial in failures):
            return rtol
    return None


def faulty_answer(fault: Fault, arguments: dict) -> Band | None:
    """None if code with this fault has no answer here."""
    try:
        with warnings.catch_warnings(action="ignore"):
            answer = fault.compute(arguments)
    except (InputError, ConvergenceError, np.linalg.LinAlgError, ZeroDivisionError):
        return None
    band = answer if isinstance(answer, Band) else Band.around(answer)
    return band if np.isfinite([band.low, band.high]).all() else None


def _reproduces(examiner: Examiner, fault: Fault, trial: Trial) -> bool | None:
    band = faulty_answer(fault, trial.case.arguments)
    if band is None:
        return None
    assert isinstance(trial.answer, Band)
    # The subject may be imprecise as well as wrong: the fault need only explain nearly all of its error.
    floor = max(trial.expected.floor, min(trial.miss / 100, NEAR_MISS))
    scale = np.maximum(trial.expected.scale, np.abs(band.high))
    faulty = (replace(trial.expected, band=choice, scale=scale, floor=floor) for choice in band.choices())
    return any(examiner.compare(trial.answer, expected, trial.case).agrees for expected in faulty)


def pattern(examiner: Examiner, trials: Sequence[Trial]) -> list[str]:
    """What the failures share and the other cases mostly lack, where chance is an unlikely reason."""
    task = examiner.plan.task
    failures = [t for t in trials if t.failed]

    def telling(others: Sequence[bool]) -> bool:
        return bool(np.mean(others) ** len(failures) < 0.002)

    def traits(trial: Trial) -> set[str]:
        return task.traits(trial.case.arguments) | {f'the kind "{trial.case.kind}"'}

    every = list(map(traits, trials))
    shared = sorted(set.intersection(*map(traits, failures)))
    clues = [trait for trait in shared if telling([trait in found for found in every])]
    for axis, name in enumerate(("hypotheses", "points") if task.name == "mlsa" else ("rows", "columns")):
        least = min(t.case.arguments[task.data[0]].shape[axis] for t in failures)
        if telling([t.case.arguments[task.data[0]].shape[axis] >= least for t in trials]):
            clues.append(f"at least {least} {name}")
    wrong = [t.comparison.wrong for t in failures if t.comparison and t.comparison.wrong.size > 1]
    for row, name in ((0, "first"), (-1, "last")):
        if len(wrong) > 2 and all(rows[row] and rows.sum() == 1 for rows in wrong):
            clues.append(f"an error in the {name} prediction only")
    return clues
