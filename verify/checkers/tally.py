"""The running account of an attack that tries one case after another."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from hypothesis.errors import UnsatisfiedAssumption

from ..claims.failures import explain
from ..claims.model import Body, Trial
from ..claims.plain import describe_all, encode
from ..claims.results import Outcome, Verdict, Witness
from ..exact.precision import TOO_LONG
from .confirm import FEWER_STEPS, MOST_STEPS, Case, Decision, Inputs, decide, in_floats
from .measure import Reading

_SPARE_STEPS = 8_000
"""The exact work that is spent on cases which need no rerun, if each takes at most `_CHEAP`."""
_CHEAP = 500
_LEAST_RERUNS = 3
_LEAST_STEPS = 25
_MOST_KEPT = 500
_MOST_SUSPECTS = 100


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


Seen = tuple[Case, Reading]


class Tally:
    def __init__(self, trial: Trial) -> None:
        self.body, self._limit = trial.body, FEWER_STEPS if trial.control else MOST_STEPS
        self.cases = self.informative = self.exact = 0
        self.violation: tuple[Case, Decision] | None = None
        self.suspicion: tuple[Case, Decision] | None = None
        self.doubt = ""
        """Why some case that was rerun is not certain."""
        self._suspects = self._steps = 0
        self._tightest: Seen | None = None
        self._open: list[Seen] = []
        self._clear: list[Seen] = []

    def observe(self, case: Case, *, proving: bool = False) -> Reading | None:
        """Try one case. Returns None where it says nothing. `proving` leaves no comparison to floats."""
        try:
            reading = None if proving else read(self.body, case.inputs)
            is_settled = not proving and (reading is None or not reading.violated or self._is_tired())
        except BodyFailed as failure:
            # An overflow or a cancellation can end in an exception or a NaN where exact numbers have none.
            if not isinstance(failure.__cause__, ArithmeticError | ValueError):
                raise
            reading, is_settled = None, False
        if not is_settled:
            reading = self._decide(case, reading, self._limit, proving=proving).reading
        elif reading is not None and not reading.violated:
            self._keep(self._open if reading.open else self._clear, (case, reading))
        if reading is not None:
            self.cases += 1
            self._count(case, reading)
        return reading

    def _is_tired(self) -> bool:
        """After a suspect the search goes on, for a violation that can be confirmed. But not for ever."""
        return self._suspects >= _MOST_SUSPECTS or (self._suspects > 0 and self._steps > FEWER_STEPS)

    def _count(self, case: Case, reading: Reading) -> None:
        if reading.informative:
            self.informative += 1
            if self._tightest is None or _closeness(reading) > _closeness(self._tightest[1]):
                self._tightest = case, reading

    @staticmethod
    def _keep(kept: list[Seen], seen: Seen) -> None:
        kept.append(seen)
        if len(kept) > 2 * _MOST_KEPT:
            kept[:] = list(_from_both_ends(kept))[:_MOST_KEPT]

    def rerun_exactly(self, floor: int) -> None:
        """Floats can hide a violation, most often in a tie. And a tie counts only once it has been rerun."""
        left: list[Seen] = []
        failures = 0
        for place, seen in enumerate(sorted(self._open, key=_urgency, reverse=True)):
            would_count = self.informative < floor and seen[1].could_inform and not seen[1].informative
            if (place < _LEAST_RERUNS or would_count) and failures < floor + _LEAST_RERUNS:
                failures += not self._rerun(seen, FEWER_STEPS)
            else:
                left.append(seen)
        for queue in left, _from_both_ends(self._clear):
            end = self._steps + _SPARE_STEPS
            for seen in queue:
                if self._steps > end or not self._rerun(seen, _CHEAP):
                    break

    def _rerun(self, seen: Seen, limit: int) -> bool:
        """Returns whether an exact run took place."""
        case, floats = seen
        if self.violation or (decision := self._decide(case, floats, limit)).state == "unknown":
            return False
        self.informative -= floats.informative
        if decision.reading is None:
            self.cases -= 1
        else:
            self._count(case, decision.reading)
        return True

    def _decide(self, case: Case, floats: Reading | None, limit: int, *, proving: bool = False) -> Decision:
        try:
            decision = decide(self.body, case, floats=floats, proving=proving, limit=limit)
        except (Exception, SystemExit) as error:
            raise _failure(error, case.inputs) from error
        self._steps += max(decision.steps, _LEAST_STEPS)
        self.exact += decision.evidence == "exact" and decision.reading is not None
        if decision.state == "refuted":
            self.violation = case, decision
        elif decision.state == "suspect":
            self._suspects += 1
            if self.suspicion is None or _gap(decision) > _gap(self.suspicion[1]):
                self.suspicion = case, decision
        elif limit > _CHEAP or TOO_LONG not in decision.doubt:
            self.doubt = self.doubt or decision.doubt
        return decision

    def outcome(self, success: Verdict, floor: int, domain: Callable[[], str]) -> Outcome:
        counts: dict[str, Any] = {"cases": self.cases, "informative": self.informative}
        if found := self.violation or self.suspicion:
            failed = found[1].outcome(found[0].inputs, domain())
            worst = self._tightest[1].ratio if self._tightest else None
            tightness = failed.tightness and max(failed.tightness, worst or 0)
            return replace(failed, tightness=tightness, tightest=self._witness(), found_by="search", **counts)
        counted = Outcome(
            verdict=success, evidence="exact" if self.exact >= self.cases > 0 else "float", **counts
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
        if self.informative < floor:
            reason = (
                f"vacuous: {self.cases} distinct cases met the hypotheses and {self.informative} were "
                f"informative, but {floor} are needed{self.doubt and f'; {self.doubt}'}"
            )
            return replace(counted, verdict="inconclusive", reason=reason)
        return replace(counted, reason=self.doubt)

    def _witness(self) -> Witness | None:
        if self._tightest is None:
            return None
        case, reading = self._tightest
        try:
            return reading.witness(case.inputs)
        except TypeError:  # Only a counterexample has to be plain data.
            return None


def _from_both_ends(kept: list[Seen]) -> Iterator[Seen]:
    """The tightest and the slackest in turn. An integer that wrapped around looks like plenty of slack."""
    ordered = sorted(kept, key=lambda seen: -seen[1].gap)
    half = (len(ordered) + 1) // 2
    return (seen for pair in zip_longest(ordered[:half], ordered[: half - 1 : -1]) for seen in pair if seen)


def _urgency(seen: Seen) -> tuple[float, bool]:
    """The nearest to failing first, and among exact ties one that shows the bound to be met."""
    reading = seen[1]
    return reading.gap, reading.could_inform and not reading.informative


def _gap(decision: Decision) -> float:
    return decision.reading.gap if decision.reading else 0.0


def _closeness(reading: Reading) -> tuple[bool, float]:
    return reading.ratio is not None, reading.gap if reading.ratio is None else reading.ratio
