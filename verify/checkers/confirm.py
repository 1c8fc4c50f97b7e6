"""Deciding one case beyond doubt: the same body, run again behind the gate on exact numbers."""

import math
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from ..claims.model import Body
from ..claims.plain import has_floats, with_long_floats
from ..claims.results import Evidence, Outcome
from ..exact.functions import EXACTLY
from ..exact.number import Exact
from ..exact.precision import LADDER, Ledger
from ..exact.raw import known_order
from . import measure
from .drawing.context import inside_hypothesis
from .measure import TIE, Reading

if TYPE_CHECKING:
    from ..gate.world import World

Inputs = dict[str, Any]

MOST_STEPS = 10_000_000
"""For confirming one violation: about half a minute."""
FEWER_STEPS = 300_000
"""Where less is at stake: for a control, which a suspect catches too, and where floats show no violation."""
TIED = "balls that still overlapped at the precision cap were counted as equal"
WITHIN_ERROR = "the sides agree only within the stated error"
COMPUTED = "the case holds floats that were computed outside the body, and their rounding could decide it"
AMBIGUOUS = "floats disagree, and it takes a step on which NumPy's scalars and Python's differ"
BEYOND_ERROR = "in floats, by more than the stated error"
UNCHECKED = "whether these inputs lie in the claim's domain was not checked"
OUTSIDE = Outcome(verdict="inconclusive", reason="these inputs are outside the claim's domain")


@dataclass(frozen=True)
class Case:
    inputs: Inputs
    meant: Callable[["World"], Inputs] | None = None
    """The inputs, with an exact number in place of each float whose meaning the domain knows."""
    is_unrounded: Callable[[set[str]], bool] = lambda _: False
    """Whether the floats that remain in these arguments are known not to have been rounded."""
    remade: Callable[[], "Case | None"] = lambda: None
    """The case as its strategy spells it, without the strategy's own rounding."""
    is_lenient: bool = False
    """Unlisted calls are made in floats. Such a run can cast doubt on a violation, but not confirm one."""


@dataclass(frozen=True)
class Decision:
    state: Literal["refuted", "suspect", "holds", "outside", "unknown"]
    """`outside`: the case does not meet the hypotheses. `unknown`: only floats, which show no violation."""
    reading: Reading | None = None
    evidence: Evidence = "exact"
    doubt: str = ""
    """Why this is not certain, if it is not."""
    steps: int = 0

    def outcome(self, inputs: Inputs, domain: str) -> Outcome:
        assert self.reading is not None
        is_refuted = self.state == "refuted"
        return Outcome(
            verdict="refuted" if is_refuted else "suspect",
            evidence=self.evidence,
            reason=f"no exact run bears it out: {self.doubt}"
            if not is_refuted
            else BEYOND_ERROR * bool(self.doubt),
            details={"not_exact": self.doubt} if self.doubt else {},
            tightness=self.reading.ratio,
            margin=-self.reading.excess if self.reading.ratio is None else None,
            counterexample=replace(self.reading.witness(inputs), domain=domain),
        )


def in_floats(body: Body, inputs: Inputs) -> Reading:
    """Raises `UnsatisfiedAssumption` outside the hypotheses. The body gets its own copy of the case."""
    with np.errstate(all="ignore"):
        return measure.in_floats(body(**deepcopy(inputs)))


def decide(
    body: Body, case: Case, *, floats: Reading | None = None, proving: bool = False, limit: float = MOST_STEPS
) -> Decision:
    """With `proving`, a case that holds must hold beyond doubt too, and takes as long as it needs.

    `floats` is the case in floats, if the caller has it.
    """
    attempt = _Attempt(body, case, math.inf if proving else limit)
    decision = attempt.at_face_value(warm=proving, is_routine=floats is not None and not floats.violated)
    is_in_doubt = decision.state in ("refuted", "suspect") or (
        decision.state == "unknown" and attempt.computed
    )
    if is_in_doubt and (remade := case.remade()):
        spelled = _Attempt(body, remade, limit).at_face_value()
        if spelled.state in ("holds", "outside"):
            return replace(spelled, steps=attempt.steps + spelled.steps)
    must_be_certain = decision.state == "refuted" or (proving and not decision.doubt)
    if must_be_certain and attempt.computed and not attempt.stands_up_to_rounding(decision):
        decision = _doubted(decision)
    if decision.state == "unknown":
        decision = _by_floats(body, case.inputs, floats, decision.doubt)
    return replace(decision, steps=attempt.steps)


def as_spelled(body: Body, case: Case, limit: float) -> Decision | None:
    """The case without its strategy's rounding, which a ratio near 0/0 can magnify."""
    remade = case.remade() if with_long_floats(case.inputs) else None
    decision = _Attempt(body, remade, limit).at_face_value() if remade else None
    return decision if decision and decision.state != "unknown" else None


def _doubted(decision: Decision) -> Decision:
    """What is left of a decision that the rounding of the case could overturn."""
    reading = decision.reading
    if decision.state != "refuted" or reading is None:
        return replace(decision, doubt=COMPUTED)
    if abs(reading.gap) > TIE:
        return Decision("unknown", doubt=COMPUTED)
    if reading.ties_a_strict_bound:  # As a singular matrix does to det > 0.
        return replace(decision, state="suspect", doubt=COMPUTED)
    tie = replace(reading, violated=False, informative=reading.informative and reading.kind != "<")
    return Decision("holds", tie, doubt=COMPUTED)


def _is_sharp(reading: Reading) -> bool:
    """A tie with a side that cannot be told from 0 may be all cancellation, which more digits would show."""
    sides = (side for side in (reading.lhs, reading.rhs) if isinstance(side, Exact))
    is_around_zero = reading.open and any(known_order(side.value, 0) is None for side in sides)
    return reading.informative and not is_around_zero


class _Attempt:
    """The exact runs of one case."""

    def __init__(self, body: Body, case: Case, limit: float) -> None:
        self._body, self._case, self._limit = body, case, limit
        self.steps, self._reached_cap = 0, False
        self.computed: set[str] = set()
        """The arguments that hold floats whose meaning the domain does not know."""

    def at_face_value(self, *, warm: bool = False, is_routine: bool = False) -> Decision:
        """Most cases hold, and are seen to at less cost: with warm caches, or routinely with fewer digits."""
        from ..gate.uncertain import binary

        decision = self._run(binary, LADDER[:2] if is_routine else LADDER, warm=warm)
        is_settled = (
            decision.state == "holds" and decision.reading is not None and _is_sharp(decision.reading)
        )
        if (warm and decision.state == "refuted") or (is_routine and self._reached_cap and not is_settled):
            decision = self._run(binary, LADDER)
        return replace(decision, steps=self.steps)

    def stands_up_to_rounding(self, decision: Decision) -> bool:
        from ..gate.uncertain import rough

        # More digits would not narrow these balls.
        widened = self._run(rough, LADDER[:1])
        return (widened.state == decision.state and not widened.doubt) or self._case.is_unrounded(
            self.computed
        )

    def _run(self, floats: Callable[[Any], Any], ladder: tuple[int, ...], *, warm: bool = False) -> Decision:
        from ..gate.running import NotExact, run

        def job(world: "World") -> Reading:
            inputs = self._case.meant(world) if self._case.meant else self._case.inputs
            self.computed = {name for name, value in inputs.items() if has_floats(value)}
            return measure.exactly(world.body(self._body)(**world.twin(inputs, floats)))

        record = Ledger(limit=self._limit, lenient=self._case.is_lenient)
        try:
            with np.errstate(all="ignore"):
                reading = run(EXACTLY, self._body, job, record, ladder=ladder, warm=warm)
        except UnsatisfiedAssumption:
            return Decision("outside", doubt=TIED if record.tied else "")
        except NotExact as error:
            return Decision("unknown", doubt=str(error))
        finally:
            self.steps += record.steps
            self._reached_cap = record.at_cap
        is_ambiguous = record.ambiguous and not self._floats_agree(reading)
        if not reading.violated:
            left_open = (WITHIN_ERROR if reading.has_error_bar else TIED) if reading.open else ""
            return Decision(
                "holds", reading, doubt=AMBIGUOUS if is_ambiguous else TIED if record.tied else left_open
            )
        if is_ambiguous:
            return Decision("unknown", doubt=AMBIGUOUS)
        return Decision("suspect", reading, doubt=TIED) if record.tied else Decision("refuted", reading)

    def _floats_agree(self, reading: Reading) -> bool:
        try:
            return in_floats(self._body, self._case.inputs).violated == reading.violated
        except Exception:
            return False


def _by_floats(body: Body, inputs: Inputs, reading: Reading | None, why: str) -> Decision:
    try:
        reading = reading or in_floats(body, inputs)
    except UnsatisfiedAssumption:
        return Decision("outside", None, "float", why)
    if not reading.violated:
        return Decision("unknown", reading, "float", why)
    return Decision(
        "refuted" if reading.has_error_bar and why != COMPUTED else "suspect", reading, "float", why
    )


def replay(body: Body, case: Case, domain: str = "") -> Outcome:
    decision = inside_hypothesis(lambda: decide(body, case))
    if decision.state in ("refuted", "suspect"):
        return decision.outcome(case.inputs, domain)
    sides = f": {decision.reading.witness(case.inputs)}" if decision.reading else ""
    reasons = {
        "holds": f"the claim holds on these inputs{sides}",
        "outside": "these inputs do not meet the claim's hypotheses",
        "unknown": f"floats show no violation beyond rounding{sides}, and {decision.doubt}",
    }
    return Outcome(verdict="inconclusive", reason=reasons[decision.state])


def unchecked(outcome: Outcome) -> Outcome:
    """A replay that could not tell whether its case lies in the domain says so."""
    if outcome.counterexample is None:
        return outcome
    return replace(outcome, reason=f"{outcome.reason}; {UNCHECKED}" if outcome.reason else UNCHECKED)
