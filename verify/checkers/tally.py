"""The running account of an attack that tries one case after another."""

from dataclasses import replace
from typing import Any

from hypothesis.errors import UnsatisfiedAssumption

from ..claims.failures import explain
from ..claims.model import Body
from ..claims.plain import describe_all, encode
from ..claims.results import Evidence, Outcome, Verdict, Witness
from .confirm import Decision, decide, in_floats
from .measure import NEAR, Reading

Inputs = dict[str, Any]

CLEAR = 1e-7
"""A relative excess that is confirmed at once. Smaller ones are nearly always rounding, and wait."""
_NEAR_TIES = 3


class BodyFailed(Exception):
    """The claim's own code raised, or gave NaN."""


def read(body: Body, inputs: Inputs) -> Reading | None:
    """The case in floats, or None if it is outside the hypotheses."""
    try:
        return in_floats(body, inputs)
    except UnsatisfiedAssumption:
        return None
    except (Exception, SystemExit) as error:
        raise _failure(error, inputs) from error


def _failure(error: BaseException, inputs: Inputs) -> BodyFailed:
    return BodyFailed(f"{explain(error)}, at {in_words(inputs)}")


def in_words(inputs: Inputs) -> str:
    try:
        text = ", ".join(describe_all({name: encode(value) for name, value in inputs.items()}))
    except TypeError:
        text = repr(inputs)
    text = " ".join(text.split())
    return text if len(text) <= 400 else text[:400] + "..."


class Tally:
    def __init__(self, body: Body) -> None:
        self.body = body
        self.cases = self.informative = 0
        self.rounded = False
        self.violation: tuple[Inputs, Decision] | None = None
        self.note = ""
        self._unclear = ""
        self._tightest: tuple[Inputs, Reading] | None = None
        self._near_ties: list[tuple[Inputs, Reading]] = []

    def observe(self, inputs: Inputs, *, settle: bool = False) -> Reading | None:
        """Try one case. Returns None where it says nothing. `settle` leaves no comparison to floats."""
        reading = None if settle else read(self.body, inputs)
        if reading is None and not settle:
            return None
        if reading is None or _cannot_wait(reading):
            reading = self._decide(inputs)
            if reading is None:
                return None
        elif reading.rounded:
            self.rounded = True
            # Two zeros may both have underflowed.
            if reading.gap > -NEAR or not reading.size:
                self._near_ties = sorted([*self._near_ties, (inputs, reading)], key=lambda tie: -tie[1].gap)
                del self._near_ties[_NEAR_TIES:]
        self.cases += 1
        if reading.informative:
            self.informative += 1
            if self._tightest is None or _closeness(reading) > _closeness(self._tightest[1]):
                self._tightest = inputs, reading
        return reading

    def settle_near_ties(self) -> None:
        """A violation can be smaller than rounding, so the closest cases are decided exactly."""
        for inputs, _ in self._near_ties:
            if self.violation is None:
                self._decide(inputs)

    def _decide(self, inputs: Inputs) -> Reading | None:
        try:
            decision = decide(self.body, inputs)
        except (Exception, SystemExit) as error:
            raise _failure(error, inputs) from error
        self.rounded |= decision.evidence == "float"
        if decision.state == "violated":
            self.violation = inputs, decision
        elif decision.state == "unclear":
            read(self.body, inputs)  # A NaN is the body's fault, and is reported as such.
            self._unclear = f"the case {in_words(inputs)} may be a violation, but {decision.note}"
            return None
        self.note = self.note or decision.note
        return decision.reading

    def outcome(self, success: Verdict, evidence: Evidence, floor: int) -> Outcome:
        counted = Outcome(verdict=success, evidence=evidence, cases=self.cases, informative=self.informative)
        if self.violation:
            refutation = self.violation[1].refutation(self.violation[0])
            worst = self._tightest[1].ratio if self._tightest else None
            return replace(
                refutation,
                tightness=refutation.tightness and max(refutation.tightness, worst or 0),
                cases=self.cases,
                informative=self.informative,
                tightest=self._witness(),
                found_by="search",
            )
        if self._tightest:
            reading = self._tightest[1]
            counted = replace(
                counted,
                # What is left above 1 was rounding.
                tightness=None if reading.ratio is None else min(reading.ratio, 1.0),
                margin=max(0.0, -reading.excess) if reading.ratio is None else None,
                tightest=self._witness(),
            )
        if self._unclear:
            return replace(counted, verdict="inconclusive", reason=self._unclear)
        if self.informative < floor:
            reason = (
                f"vacuous: {self.cases} distinct cases met the hypotheses and {self.informative} were "
                f"informative, but {floor} are needed{self.note and f'; {self.note}'}"
            )
            return replace(counted, verdict="inconclusive", reason=reason)
        return replace(counted, reason=self.note)

    def _witness(self) -> Witness | None:
        if self._tightest is None:
            return None
        inputs, reading = self._tightest
        try:
            return replace(reading, violated=reading.violated and bool(self.violation)).witness(inputs)
        except TypeError:  # Only a counterexample has to be plain data.
            return None


def is_clear(reading: Reading) -> bool:
    return reading.violated and (reading.gap > CLEAR or not reading.rounded)


def _cannot_wait(reading: Reading) -> bool:
    """A near-tie bears out lhs <= rhs, so it may count before it is decided. Not so for lhs < rhs."""
    is_strict_tie = reading.kind == "<" and reading.rounded and reading.gap > -NEAR
    return is_clear(reading) or reading.wrapped or is_strict_tie


def _closeness(reading: Reading) -> tuple[bool, float]:
    return reading.ratio is not None, reading.gap if reading.ratio is None else reading.ratio
