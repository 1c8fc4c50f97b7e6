"""The attack on a claim whose cases come from a Hypothesis strategy."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ...claims.model import Body, Trial
from ...claims.results import Outcome, Verdict
from .. import confirm
from ..confirm import Inputs
from ..domain import Domain, contains
from ..drawing.context import inside_hypothesis
from .hunt import Hunt
from .prober import WORK_PER_CASE, Prober
from .simplify import simplify

Given = Mapping[str, st.SearchStrategy[Any]] | st.SearchStrategy[Inputs]

FLOOR = 20
"""The fewest distinct informative cases that a claim must meet to survive."""
_SIMPLIFYING = 200 * WORK_PER_CASE


@dataclass(frozen=True)
class Search:
    given: Given
    effort: float = 1
    success: Verdict = "survived"

    @cached_property
    def domain(self) -> Domain:
        return _domain(self.given)

    def attack(self, trial: Trial) -> Outcome:
        with np.errstate(all="ignore"):
            return inside_hypothesis(lambda: self._attack(trial))

    def _attack(self, trial: Trial) -> Outcome:
        given = trial.given(self.given)
        domain = self.domain if given is self.given else _domain(given)
        cases = max(2 * FLOOR, round(self.effort * trial.settings.cases))
        prober = Prober(trial, domain, cases)
        tally, hunt = prober.tally, Hunt(prober)
        hunt.run()
        floor = 1 if hunt.is_exhausted else FLOOR
        if tally.violation and not trial.control:
            simplify(prober, _SIMPLIFYING)
        elif not tally.has_caught_a_control:
            tally.rerun_exactly(floor)
        if not tally.has_caught_a_control:
            tally.confirm_records()
        # Only a claim's own counterexample is ever stored.
        return tally.outcome("survived", floor, lambda: "" if trial.control else domain.digest)

    def replay(self, body: Body, inputs: Inputs) -> Outcome:
        is_inside = self._contains(inputs)
        if is_inside is False:
            return confirm.OUTSIDE
        outcome = confirm.replay(body, self.domain.case(inputs))
        return outcome if is_inside else confirm.unchecked(outcome)

    def covers(self, body: Body, inputs: Inputs, domain: str) -> bool:
        is_inside = self._contains(inputs)
        return domain == self.domain.digest if is_inside is None else is_inside

    def _contains(self, inputs: Inputs) -> bool | None:
        return inside_hypothesis(lambda: contains(self.domain.strategy, inputs))


def _domain(given: Given) -> Domain:
    return Domain(st.fixed_dictionaries(dict(given)) if isinstance(given, Mapping) else given)
