"""Property-based search: Hypothesis draws cases, the climber moves toward tight ones, and failures shrink."""

import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from hypothesis import reject, target
from hypothesis import strategies as st
from hypothesis.control import current_build_context

from ..claims.model import Body, Trial
from ..claims.results import Outcome, Verdict
from . import confirm
from .climber import BACKEND, climbing
from .confirm import Case, Inputs
from .domain import SAMPLE, Domain, contains
from .driver import Failing, Stop, drive
from .measure import Reading
from .tally import BodyFailed, Tally, read

Given = Mapping[str, st.SearchStrategy[Any]] | st.SearchStrategy[Inputs]

FLOOR = 20
"""The fewest distinct informative cases that a claim must meet to survive."""
_SHRINK_STEPS = 400
_TRIES_PER_CASE = 10


@dataclass(frozen=True)
class Search:
    given: Given
    effort: float = 1
    success: Verdict = "survived"

    @cached_property
    def domain(self) -> Domain:
        return _domain(self.given)

    def attack(self, trial: Trial) -> Outcome:
        given = trial.given(self.given)
        domain = self.domain if given is self.given else _domain(given)
        cases = max(2 * FLOOR, round(self.effort * trial.settings.cases))
        hunt = _Hunt(trial, domain)
        with climbing(trial.seed, cases) as climb:
            hunt.run(cases, climb.score, BACKEND)
        # Hypothesis's own generator adds the awkward values, and notices a domain that is used up.
        exhausted = not hunt.is_over and hunt.run(cases // 5, target, "hypothesis")
        floor = 1 if exhausted else FLOOR
        hunt.finish(floor)
        # Only a claim's own counterexample is ever stored.
        return hunt.tally.outcome("survived", floor, lambda: "" if trial.control else domain.digest)

    def replay(self, body: Body, inputs: Inputs) -> Outcome:
        is_inside = contains(self.domain.strategy, inputs)
        if is_inside is False:
            return confirm.OUTSIDE
        outcome = confirm.replay(body, self.domain.case(inputs))
        return outcome if is_inside else confirm.unchecked(outcome)

    def covers(self, body: Body, inputs: Inputs, domain: str) -> bool:
        is_inside = contains(self.domain.strategy, inputs)
        return domain == self.domain.digest if is_inside is None else is_inside


def _domain(given: Given) -> Domain:
    return Domain(st.fixed_dictionaries(dict(given)) if isinstance(given, Mapping) else given)


class _Hunt:
    def __init__(self, trial: Trial, domain: Domain) -> None:
        self.trial, self.domain = trial, domain
        self.tally = Tally(trial)
        self._readings: dict[int, Reading | None] = {}
        self._failing: dict[int, bool] = {}
        self._smallest: Case | None = None

    @property
    def is_over(self) -> bool:
        """A suspect is enough to catch a control."""
        return bool(self.tally.violation or (self.trial.control and self.tally.suspicion))

    def run(self, cases: int, score: Callable[[float], Any], backend: str) -> bool:
        """Returns whether Hypothesis ran out of cases to draw."""
        attempts = accepted = 0

        @st.composite
        def counted(draw: st.DrawFn) -> Inputs:
            nonlocal attempts
            attempts += 1
            return draw(self.domain.strategy)

        def probe(inputs: Inputs) -> None:
            nonlocal accepted
            if attempts > _TRIES_PER_CASE * cases and not self.is_over:
                raise Stop
            self._probe(inputs, score)
            accepted += 1

        drive(counted(), probe, cases=cases, seed=self.trial.seed, backend=backend)
        # Hypothesis also gives up on a domain that is mostly rejected, but later than this.
        return accepted < cases and attempts < min(5 * cases, 400)

    def _probe(self, inputs: Inputs, score: Callable[[float], Any]) -> None:
        key = _fingerprint(inputs)
        if self.tally.violation is None:
            if key not in self._readings:
                self._readings[key] = self.tally.observe(self._case(inputs))
            reading = self._readings[key]
            if reading is None:
                reject()
            if not self.is_over:
                # An equality that holds has no slope to follow, only rounding noise.
                if reading.kind != "=":
                    score(reading.gap if reading.could_inform else reading.gap - 2)
                return
            self._failing[key] = True
        if self.trial.control or len(self._failing) > _SHRINK_STEPS:
            raise Stop
        if key not in self._failing:
            self._failing[key] = self._still_fails(inputs)
        if self._failing[key]:
            self._smallest = self._case(inputs)
            raise Failing

    def _case(self, inputs: Inputs) -> Case:
        """A control needs less care, since a suspect catches it too."""
        if self.trial.control:
            return self.domain.case(inputs, sample=SAMPLE // 8)
        return self.domain.case(inputs, (self.trial.body, current_build_context().data.choices))

    def _still_fails(self, inputs: Inputs) -> bool:
        """Floats steer the shrinking. They keep it off the boundary, where a violation is hard to read."""
        assert self.tally.violation is not None
        first = self.tally.violation[1].reading
        try:
            reading = read(self.trial.body, inputs)
        except BodyFailed:
            return False
        return bool(first and reading and reading.violated and reading.gap >= min(first.gap / 2, 1e-3))

    def finish(self, floor: int) -> None:
        if not self.is_over:
            confirm.inside_hypothesis(lambda: self.tally.rerun_exactly(floor))
        elif self.tally.violation and self._smallest is not None:
            smallest = self._smallest
            decision = confirm.inside_hypothesis(lambda: confirm.decide(self.trial.body, smallest))
            as_good = decision.evidence in ("exact", self.tally.violation[1].evidence)
            if decision.state == "refuted" and as_good:
                self.tally.violation = smallest, decision


def _fingerprint(inputs: Inputs) -> int:
    try:
        return hash(pickle.dumps(inputs, pickle.HIGHEST_PROTOCOL))
    except (pickle.PicklingError, AttributeError, TypeError):
        return hash(repr(inputs))
