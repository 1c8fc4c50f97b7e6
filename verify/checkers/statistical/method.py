"""What the statistical checkers share: a sampler, a plan of replicates and a test at a known level."""

import math
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from statistics import NormalDist
from typing import Any, Protocol

import numpy as np

from ...claims.model import Body, Control, Trial
from ...claims.results import Outcome, Verdict
from ...claims.settings import BUDGETS, Settings
from .recheck import rounding_in
from .sampling import Reader, Sampler, measure

Rungs = Mapping[int, np.ndarray]
"""For each n, replicates by the numbers read from each. Any earlier axes hold repeated experiments."""

NOMINAL_LEVEL = 1e-5
"""The level for which a claim's `replicates` are meant. A stricter one gets more."""
LEAST_REPLICATES = 8
THINNED_ABOVE = 512


class Test(Protocol):
    def read(self, returned: Any) -> tuple[float, ...]:
        """The numbers to keep from what the body returned for one replicate."""

    def score(self, rungs: Rungs, level: float) -> np.ndarray:
        """Positive where the claim is rejected, and NaN where the data cannot decide."""

    def outcome(self, rungs: Rungs, level: float, family: str) -> Outcome: ...

    def most_against(self, rows: np.ndarray) -> list[int]:
        """The replicates in which the body's relation fails, the worst first."""

    def against(self, control: Control) -> "Test":
        """The test that this control faces."""


@dataclass(frozen=True)
class Simulation:
    test: Test
    given: Sampler | None
    argument: str
    """The body's argument that receives what `given` draws."""
    replicates: int
    sizes: tuple[int, ...] | None
    family: str
    trials: int
    """The claim and its controls, each of which can fail by chance."""

    @property
    def success(self) -> Verdict:
        return "survived"

    def level(self, settings: Settings) -> float:
        return settings.false_alarm / settings.statistical_claims / self.trials

    def plan(self, settings: Settings) -> dict[int, int]:
        """The number of replicates at each n."""
        budget, z = BUDGETS[settings.profile], NormalDist().inv_cdf
        # Power against a fixed alternative is kept when the replicates grow like the squared quantile.
        count = self.replicates * budget.repeats * max(1, (z(self.level(settings)) / z(NOMINAL_LEVEL)) ** 2)
        if self.sizes:
            return dict.fromkeys(self.sizes, math.ceil(count))
        # The dearest rungs lie far from the centre of the ladder, so few replicates there fix the slope.
        return {n: max(LEAST_REPLICATES, math.ceil(count * min(1, THINNED_ABOVE / n))) for n in budget.ladder}

    def reader(self, trial: Trial) -> Reader:
        sampler, plan = trial.given(self.given), self.plan(trial.settings)
        if sampler is None:
            return Reader(_bare, trial.seed, plan, lambda inputs: self.test.read(trial.body(**inputs)))
        # The seed follows the sampler and not the claim, so a claim sees the same draws alone or in company.
        seed = trial.settings.seed_for(_name(sampler))

        def read(drawn: Any) -> tuple[float, ...]:
            # Its own copy, so that a body which sorts in place changes nobody else's draws.
            return self.test.read(trial.body(**{self.argument: deepcopy(drawn)}))

        return Reader(sampler, seed, plan, read)

    def test_for(self, trial: Trial) -> Test:
        return self.test.against(trial.control) if trial.control else self.test

    def decide(self, trial: Trial, rungs: Rungs | str) -> Outcome:
        """`rungs` is text when the replicates could not be had."""
        if isinstance(rungs, str):
            return Outcome(verdict="error", reason=rungs)
        family = getattr(trial.given(None), "family", self.family)
        level = self.level(trial.settings)
        outcome = self.test_for(trial).outcome(rungs, level, family)
        if outcome.verdict == "refuted" and not trial.control and (doubt := rounding_in(self, trial, rungs)):
            outcome = replace(outcome, verdict="suspect", reason=f"{outcome.reason}. But {doubt}")
        cases = sum(map(len, rungs.values()))
        details = {**outcome.details, "level": level}
        return replace(outcome, evidence="statistical", cases=cases, informative=cases, details=details)

    def attack(self, trial: Trial) -> Outcome:
        return self.decide(trial, measure([self.reader(trial)])[0])

    def replay(self, body: Body, inputs: dict[str, Any]) -> Outcome:
        reason = "no single case refutes a statistical claim: run `check` with the same seed"
        return Outcome(verdict="inconclusive", reason=reason)

    def covers(self, body: Body, inputs: dict[str, Any], domain: str) -> bool:
        return False


def _bare(rng: np.random.Generator, n: int) -> dict[str, Any]:
    return {"rng": rng, "n": n}


def _name(sampler: Callable[..., Any]) -> str:
    if isinstance(sampler, partial):
        return _name(sampler.func)
    return getattr(sampler, "__qualname__", type(sampler).__qualname__)
