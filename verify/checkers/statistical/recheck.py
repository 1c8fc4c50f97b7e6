"""Whether rounding could explain a rejection: the replicates that count against a claim are run exactly."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...claims.model import Body, Trial
from ...exact.functions import EXACTLY
from ...exact.precision import UNDECIDED, Ledger
from ..confirm import FEWER_STEPS, Case, Decision, decide, in_floats
from ..measure import TIE
from .sampling import Reader

if TYPE_CHECKING:
    from ...gate.world import World
    from .method import Rungs, Simulation

RERUNS = 50
_APART = 1e-3
"""Gaps that differ by more than this did not come from one computation."""


def rounding_in(simulation: Simulation, trial: Trial, rungs: Rungs) -> str:
    """Why the rejection is in doubt, or nothing."""
    reader, steps = simulation.reader(trial), 0
    for n, rows in rungs.items():
        against = simulation.test.most_against(rows)[:RERUNS]
        if against and (name := _rounded_keyword(trial.body, {"n": n, **vars(simulation.test)})):
            return f"rounding changed the value of `{name}`"
        for replicate in against:
            is_borne_out, decision = _rerun(simulation, trial.body, reader, n, replicate)
            if not is_borne_out:
                return f"replicate {replicate} is not borne out exactly, so rounding may be the cause"
            if (steps := steps + decision.steps) > FEWER_STEPS:
                break
    return ""


def _rounded_keyword(body: Body, declared: dict[str, Any]) -> str | None:
    from ...gate.floats import in_floats as nearest
    from ...gate.running import NotExact, run

    def spelled(world: World) -> dict[str, Any]:
        return {name: nearest(world.keyword(body, name, None)) for name in declared}

    try:
        exact = run(EXACTLY, body, spelled, Ledger())
    except NotExact:
        return None
    differing = (
        k for k, x in exact.items() if x is not None and not math.isclose(x, declared[k], rel_tol=TIE)
    )
    return next(differing, None)


def _rerun(
    simulation: Simulation, body: Body, reader: Reader, n: int, replicate: int
) -> tuple[bool, Decision]:
    def sampled_exactly(world: World) -> dict[str, Any]:
        from ...gate.calls import callee

        sampler = callee(world.keyword(body, "given", simulation.given), "the sampler")
        return {simulation.argument: sampler(world.twin(reader.generator(n, replicate)), n)}

    drawn = reader.draw(n, replicate)
    inputs = {simulation.argument: drawn} if simulation.given else drawn
    floats = in_floats(body, inputs)
    # A tie needs a run with no float in it.
    case = Case(inputs, is_lenient=floats.violated)
    for attempt in [replace(case, meant=sampled_exactly), case] if simulation.given else [case]:
        if (decision := decide(body, attempt, floats=floats, limit=FEWER_STEPS)).evidence == "exact":
            break
    if decision.doubt.startswith(UNDECIDED):
        return False, decision
    reading = decision.reading if decision.state in ("refuted", "suspect") else None
    return reading is not None and abs(reading.gap - floats.gap) <= _APART, decision
