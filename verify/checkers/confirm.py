"""Deciding one case beyond doubt: the same body, run again on exact numbers."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import UnsatisfiedAssumption

from ..claims.failures import explain
from ..claims.model import Body
from ..claims.plain import map_numbers, numbers_in
from ..claims.results import Evidence, Outcome
from ..exact.functions import EXACTLY, using
from ..exact.number import exact
from ..exact.precision import Ledger, Undecided, until_decided
from .counters import exact_counters
from .driver import drive
from .measure import NEAR, Reading, measure
from .rounding import judge_margin

T = TypeVar("T")

TIED = "balls that still overlapped at the precision cap were counted as equal"
EXCUSED = "violations of the size of rounding were set aside"
UNSEEN = (
    "floats do not show this violation. A float input means its exact binary value, so 0.1 is not 1/10 and "
    "normalised weights need not sum to 1: draw Fractions, or normalise in the body"
)
WRAPPED = "a NumPy integer may have overflowed: use Python's integers, as in math.prod and sum, or floats"


@dataclass(frozen=True)
class Decision:
    state: Literal["violated", "holds", "outside", "unclear"]
    """`outside`: the case does not meet the claim's hypotheses."""
    reading: Reading | None = None
    evidence: Evidence = "exact"
    note: str = ""

    def refutation(self, inputs: dict[str, Any]) -> Outcome:
        assert self.reading is not None
        return Outcome(
            verdict="refuted",
            evidence=self.evidence,
            reason=self.note,
            tightness=self.reading.ratio,
            margin=-self.reading.excess if self.reading.ratio is None else None,
            counterexample=self.reading.witness(inputs),
        )


def in_floats(body: Body, inputs: dict[str, Any]) -> Reading:
    """Raises `UnsatisfiedAssumption` outside the hypotheses. The body gets its own copy of the case."""
    with np.errstate(all="ignore"):
        return measure(body(**deepcopy(inputs)))


def decide(body: Body, inputs: dict[str, Any]) -> Decision:
    try:
        reading, ledger = _with_counters_if_possible(body, inputs)
    except UnsatisfiedAssumption:
        return Decision("outside")
    except Undecided as error:
        return Decision("unclear", note=f"exact arithmetic could not decide it: {error}")
    except Exception as error:
        return _decide_in_floats(body, inputs, f"the body cannot take exact numbers: {explain(error)}")
    if ledger.wrapped or reading.wrapped:
        return Decision("unclear", note=WRAPPED)
    if ledger.rounded and reading.violated:
        return _decide_in_floats(body, inputs, "a rounded float entered the exact run")
    state: Literal["violated", "holds"] = "violated" if reading.violated else "holds"
    note = TIED if ledger.tied else UNSEEN if reading.violated and _hidden_in_floats(body, inputs) else ""
    return Decision(state, reading, "float" if ledger.rounded else "exact", note)


def _with_counters_if_possible(body: Body, inputs: dict[str, Any]) -> tuple[Reading, Ledger]:
    try:
        with exact_counters(body):
            return _exactly(body, inputs)
    except (UnsatisfiedAssumption, Undecided):
        raise
    except Exception:  # An index array, say, needs plain integers.
        return _exactly(body, inputs)


def _exactly(body: Body, inputs: dict[str, Any]) -> tuple[Reading, Ledger]:
    def run() -> Reading:
        return measure(body(**map_numbers(inputs, exact)), exactly=True)

    with using(EXACTLY), np.errstate(all="ignore"):
        reading, ledger = until_decided(run)
        if ledger.trusted and not ledger.rounded:
            # A 1.0 may be a sum that was rounded. If it was written, a second run meets the very same object.
            ledger.rounded = not set(map(id, ledger.trusted)) >= set(map(id, until_decided(run)[1].trusted))
    return reading, ledger


def _hidden_in_floats(body: Body, inputs: dict[str, Any]) -> bool:
    """Whether an exact violation may come from how the case's own floats were rounded."""
    if not any(isinstance(x, float | np.floating) for x in numbers_in(inputs)):
        return False
    try:
        return _is_within_rounding(in_floats(body, inputs))
    except Exception:
        return False


def _is_within_rounding(reading: Reading) -> bool:
    return not reading.violated or (reading.kind != "<" and reading.gap < NEAR)


def _holds_without_integers(body: Body, inputs: dict[str, Any]) -> bool:
    """Whether a violation vanishes when whole numbers are given as floats, which cannot wrap around."""
    widened = map_numbers(inputs, lambda x: float(x) if isinstance(x, int | np.integer) else x, dtype=float)
    try:
        return _is_within_rounding(in_floats(body, widened))
    except Exception:  # They may be sizes or seeds.
        return False


def _decide_in_floats(body: Body, inputs: dict[str, Any], why: str) -> Decision:
    try:
        reading = in_floats(body, inputs)
    except UnsatisfiedAssumption:
        return Decision("outside")
    if reading.wrapped:
        return Decision("unclear", note=WRAPPED)
    if not reading.violated:
        return Decision("holds", reading, "float")
    with np.errstate(all="ignore"):
        margin = judge_margin(body, inputs, reading)
    if margin == "rounding":
        return Decision("holds", None, "float", f"{EXCUSED}, as {why}")
    if margin == "real" and _holds_without_integers(body, inputs):
        return Decision("unclear", note=WRAPPED)
    if margin == "real":
        return Decision("violated", reading, "float", why)
    return Decision("unclear", reading, "float", f"{why}, and rounding may explain {reading.witness({})}")


def replay(body: Body, inputs: dict[str, Any]) -> Outcome:
    decision = inside_hypothesis(lambda: decide(body, inputs))
    if decision.state == "violated":
        return decision.refutation(inputs)
    sides = f": {decision.reading.witness(inputs)}" if decision.reading else " up to rounding"
    reasons = {
        "holds": f"the claim holds on these inputs{sides}",
        "outside": "these inputs do not meet the claim's hypotheses",
        "unclear": f"these inputs may be a violation, but {decision.note}",
    }
    return Outcome(verdict="inconclusive", reason=reasons[decision.state])


def inside_hypothesis(job: Callable[[], T]) -> T:
    """`assume` may only be called while Hypothesis is running a test."""
    if hypothesis.currently_in_test_context():
        return job()
    returned: list[T] = []
    drive(st.none(), lambda _: returned.append(job()), cases=1, seed=0)
    return returned[0]
