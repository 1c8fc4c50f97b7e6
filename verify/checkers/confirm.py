"""Deciding one case beyond doubt: the same body, run again on exact numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import UnsatisfiedAssumption

from ..claims.failures import explain
from ..claims.model import Body
from ..claims.plain import map_numbers
from ..claims.results import Evidence, Outcome
from ..exact.functions import EXACTLY, using
from ..exact.number import exact
from ..exact.precision import Ledger, Undecided, until_decided
from .driver import drive
from .measure import NEAR, Reading, measure
from .rounding import judge_margin

T = TypeVar("T")

TIED = "balls that still overlapped at the precision cap were counted as equal"
EXCUSED = "violations of the size of rounding were set aside"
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
        return measure(body(**_copied(inputs)))


def _copied(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _copied(entry) for name, entry in value.items()}
    if isinstance(value, list):
        return [_copied(entry) for entry in value]
    return value.copy() if isinstance(value, np.ndarray) else value


def decide(body: Body, inputs: dict[str, Any]) -> Decision:
    try:
        reading, ledger = _exactly(body, inputs)
        ledger.rounded = ledger.rounded or _computes_floats(body, inputs, ledger)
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
    return Decision(state, reading, "float" if ledger.rounded else "exact", TIED if ledger.tied else "")


def _exactly(body: Body, inputs: dict[str, Any]) -> tuple[Reading, Ledger]:
    with using(EXACTLY), np.errstate(all="ignore"):
        return until_decided(lambda: measure(body(**map_numbers(inputs, exact)), exactly=True))


def _computes_floats(body: Body, inputs: dict[str, Any], first: Ledger) -> bool:
    """A 1.0 may be a sum that was rounded. If it was written, a second run meets the very same object."""
    seen = set(map(id, first.trusted))
    return bool(seen) and not seen.issuperset(map(id, _exactly(body, inputs)[1].trusted))


def _holds_without_integers(body: Body, inputs: dict[str, Any]) -> bool:
    """Whether a violation vanishes when whole numbers are given as floats, which cannot wrap around."""
    widened = map_numbers(inputs, lambda x: float(x) if isinstance(x, int | np.integer) else x, dtype=float)
    try:
        reading = in_floats(body, widened)
    except Exception:  # They may be sizes or seeds.
        return False
    return not reading.violated or (reading.kind != "<" and reading.gap < NEAR)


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
    return Decision("violated" if margin == "real" else "unclear", reading, "float", why)


def replay(body: Body, inputs: dict[str, Any]) -> Outcome:
    decision = inside_hypothesis(lambda: decide(body, inputs))
    if decision.state == "violated":
        return decision.refutation(inputs)
    sides = f": {decision.reading.witness(inputs)}" if decision.reading else " up to rounding"
    reasons = {
        "holds": f"the claim holds on these inputs{sides}",
        "outside": "these inputs do not meet the claim's hypotheses",
        "unclear": f"rounding may explain the violation, and {decision.note}",
    }
    return Outcome(verdict="inconclusive", reason=reasons[decision.state])


def inside_hypothesis(job: Callable[[], T]) -> T:
    """`assume` may only be called while Hypothesis is running a test."""
    if hypothesis.currently_in_test_context():
        return job()
    returned: list[T] = []
    drive(st.none(), lambda _: returned.append(job()), cases=1, seed=0)
    return returned[0]
