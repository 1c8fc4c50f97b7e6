"""A study: statistical claims that share draws, and so are measured together and then judged one by one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...claims.model import Claim, Trial
from ...claims.results import Outcome, Result
from ...claims.settings import Settings
from ..judge import judge
from .method import Simulation
from .sampling import Measured, Reader


def is_statistical(claim: Claim) -> bool:
    return isinstance(claim.method, Simulation)


def with_budget_divided(settings: Settings, claims: Sequence[Claim]) -> Settings:
    return replace(settings, statistical_claims=max(1, sum(map(is_statistical, claims))))


def studies(claims: Sequence[Claim], settings: Settings) -> list[list[Claim]]:
    """The statistical claims, in the smallest groups that share no sampler with each other."""
    groups: list[tuple[list[Claim], list[Reader]]] = []
    for claim in filter(is_statistical, claims):
        own = readers_of([claim], settings)
        linked = [any(mine.shares_with(other) for mine in own for other in theirs) for _, theirs in groups]
        merged = [group for group, link in zip(groups, linked, strict=True) if link] + [([claim], own)]
        groups = [group for group, link in zip(groups, linked, strict=True) if not link]
        groups.append(([c for members, _ in merged for c in members], [r for _, rs in merged for r in rs]))
    return [members for members, _ in groups]


def trials_of(study: Sequence[Claim], settings: Settings) -> list[tuple[Claim, Trial]]:
    return [(claim, claim.trial(settings, control)) for claim in study for control in (None, *claim.controls)]


def readers_of(study: Sequence[Claim], settings: Settings) -> list[Reader]:
    return [_simulation(claim).reader(trial) for claim, trial in trials_of(study, settings)]


def judge_study(study: Sequence[Claim], settings: Settings, measured: Sequence[Measured]) -> list[Result]:
    """`measured` follows the order of `readers_of`."""
    remaining, results = iter(measured), []
    for claim in study:
        own = {id(control): next(remaining) for control in (None, *claim.controls)}
        results.append(judge(replace(claim, method=_Finished(_simulation(claim), own)), settings))
    return results


def _simulation(claim: Claim) -> Simulation:
    assert isinstance(claim.method, Simulation)
    return claim.method


@dataclass(frozen=True)
class _Finished:
    """A simulation whose replicates are already in hand."""

    simulation: Simulation
    by_control: dict[int, Measured]

    def attack(self, trial: Trial) -> Outcome:
        return self.simulation.decide(trial, self.by_control[id(trial.control)])

    def __getattr__(self, name: str) -> Any:
        return getattr(self.simulation, name)
