"""The running account of an attack that tries one case after another."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from hypothesis.errors import UnsatisfiedAssumption

from ..claims.failures import explain
from ..claims.model import Body, Trial
from ..claims.plain import describe_all, encode, shapes_in
from ..claims.results import Evidence, Outcome, Verdict, Witness
from ..exact.precision import TOO_LONG
from .confirm import FEWER_STEPS, MOST_STEPS, Case, Decision, Inputs, as_spelled, decide, in_floats
from .measure import Reading
from .records import Records, Seen, tightest

_SPARE_STEPS = 8_000
"""The exact work that is spent on cases which need no rerun, if each takes at most `_CHEAP`."""
_CHEAP = 500
_LEAST_RERUNS = 3
_LEAST_STEPS = 25
_MOST_KEPT = 500
_MOST_SUSPECTS = 100
_STEPS_PER_BAND = 20_000
_MOST_FLATTERED = 8
_AGREEMENT = 1e-6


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
    def __init__(self, trial: Trial) -> None:
        self.body, self._limit = trial.body, FEWER_STEPS if trial.control else MOST_STEPS
        self._is_control = trial.control is not None
        self.cases = self.informative = self.exact = 0
        self.violation: tuple[Case, Decision] | None = None
        self.suspicion: tuple[Case, Decision] | None = None
        self.doubt = ""
        """Why some case that was rerun is not certain."""
        self.steps = self.false_alarms = self._suspects = 0
        self.records = Records()
        self._open: list[Seen] = []
        self._clear: list[Seen] = []

    @property
    def has_caught_a_control(self) -> bool:
        """A suspect is enough for that."""
        return self._is_control and bool(self.violation or self.suspicion)

    def observe(self, case: Case, *, proving: bool = False, trusting: bool = False) -> Reading | None:
        """Try one case. Returns None where it says nothing.

        `proving` leaves no comparison to floats, and `trusting` leaves a violation to them.
        """
        try:
            reading = None if proving else read(self.body, case.inputs)
            is_settled = not proving and (
                reading is None or not reading.violated or trusting or self._is_tired()
            )
        except BodyFailed as failure:
            # An overflow or a cancellation can end in an exception or a NaN where exact numbers have none.
            if not isinstance(failure.__cause__, ArithmeticError | ValueError):
                raise
            reading, is_settled = None, False
        seen = Seen(case, reading)
        if not is_settled:
            decision = self._decide(seen, self._limit, proving=proving)
            self.false_alarms += decision.state in ("holds", "outside")
        elif reading is not None and not reading.violated:
            self._keep(self._open if reading.open else self._clear, seen)
        self._count(seen, 1)
        return seen.reading

    def examine(self, seen: Seen) -> None:
        """Decide a violation that was left to floats."""
        if not self._is_tired():
            self._decide(seen, self._limit)

    def _is_tired(self) -> bool:
        """After a suspect the search goes on, for a violation that can be confirmed. But not for ever."""
        return self._suspects >= _MOST_SUSPECTS or (self._suspects > 0 and self.steps > FEWER_STEPS)

    def _count(self, seen: Seen, times: int) -> None:
        if seen.reading is not None:
            self.cases += times
            self.exact += times * seen.is_exact
            self.informative += times * seen.reading.informative
            if seen.reading.informative:
                self.records.add(seen)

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
            would_count = self.informative < floor and _urgency(seen)[1]
            if (place < _LEAST_RERUNS or would_count) and failures < floor + _LEAST_RERUNS:
                failures += bool(self.violation) or not self._rerun(seen, FEWER_STEPS)
            else:
                left.append(seen)
        for queue in left, _from_both_ends(self._clear):
            end = self.steps + _SPARE_STEPS
            for seen in queue:
                if self.violation or self.steps > end or not self._rerun(seen, _CHEAP):
                    break

    def confirm_records(self) -> None:
        """An optimiser seeks out rounding errors, so the ratios that are reported come from exact runs."""
        bands = self.records.bands()
        everything = [seen for band in bands for seen in band]
        for among, limit in [(everything, FEWER_STEPS), *((band, _STEPS_PER_BAND) for band in bands)]:
            for _ in range(_MOST_FLATTERED):
                best = tightest(among)
                if best is None or best.is_confirmed or not _has_ratio(best):
                    break
                flattered = best.closeness[2]
                is_exact = self._confirm(best, limit)
                if not is_exact and best.is_faint:
                    self.records.forget_the_faint()
                elif not is_exact or best.closeness[2] >= flattered * (1 - _AGREEMENT):
                    break
            # Whatever is still above the confirmed ones was not looked at, and may be flattered too.
            if confirmed := tightest(seen for seen in among if seen.is_confirmed):
                for seen in among:
                    if not seen.is_confirmed and seen.closeness > confirmed.closeness:
                        seen.reading = None

    def _confirm(self, seen: Seen, limit: int) -> bool:
        seen.is_confirmed = True
        with suppress(Exception):
            is_exact = self._rerun(seen, limit)
            if spelled := as_spelled(self.body, seen.case, limit):
                seen.reading = spelled.reading
            return is_exact or bool(spelled)
        return False

    def _rerun(self, seen: Seen, limit: int) -> bool:
        """Returns whether an exact run took place."""
        if not seen.is_exact:
            self._count(seen, -1)
            try:
                self._decide(seen, limit)
            finally:
                self._count(seen, 1)
        return seen.is_exact

    def _decide(self, seen: Seen, limit: int, *, proving: bool = False) -> Decision:
        case = seen.case
        try:
            decision = decide(self.body, case, floats=seen.reading, proving=proving, limit=limit)
        except (Exception, SystemExit) as error:
            raise _failure(error, case.inputs) from error
        self.steps += max(decision.steps, _LEAST_STEPS)
        seen.reading, seen.is_exact = decision.reading, decision.evidence == "exact"
        if decision.state == "refuted":
            self.violation = self.violation or (case, decision)
        elif decision.state == "suspect":
            self._suspects += 1
            if self.suspicion is None or _gap(decision) > _gap(self.suspicion[1]):
                self.suspicion = case, decision
        elif limit >= FEWER_STEPS or TOO_LONG not in decision.doubt:
            self.doubt = self.doubt or decision.doubt
        return decision

    def outcome(self, success: Verdict, floor: int, domain: Callable[[], str]) -> Outcome:
        by_size = [best for band in self.records.bands() if (best := tightest(band))]
        best = tightest(by_size)
        reading = best.reading if best else None
        counts: dict[str, Any] = {"cases": self.cases, "informative": self.informative}
        sizes = _sizes(by_size)
        if found := self.violation or self.suspicion:
            failed = found[1].outcome(found[0].inputs, domain())
            if not (reading and reading.violated and (reading.ratio or 0) > (failed.tightness or 1)):
                best, reading = Seen(found[0], found[1].reading), None
            return replace(
                failed,
                tightness=reading.ratio if reading else failed.tightness,
                margin=None if reading else failed.margin,
                tightest=_witness(best),
                found_by="search",
                details=failed.details | sizes,
                **counts,
            )
        evidence: Evidence = "exact" if self.exact >= self.cases > 0 else "float"
        counted = Outcome(verdict=success, evidence=evidence, details=sizes, **counts)
        if reading:
            counted = replace(
                counted,
                # What is left above 1 was rounding, or lies within the claim's error bar.
                tightness=None if reading.ratio is None else min(reading.ratio, 1.0),
                margin=max(0.0, -reading.excess) if reading.ratio is None else None,
                tightest=_witness(best),
            )
        if self.informative < floor:
            reason = (
                f"vacuous: {self.cases} distinct cases met the hypotheses and {self.informative} were "
                f"informative, but {floor} are needed{self.doubt and f'; {self.doubt}'}"
            )
            return replace(counted, verdict="inconclusive", reason=reason)
        return replace(counted, reason=self.doubt)


def _witness(seen: Seen | None) -> Witness | None:
    try:
        return seen.reading.witness(seen.case.inputs) if seen and seen.reading else None
    except TypeError:  # Only a counterexample has to be plain data.
        return None


def _sizes(by_size: list[Seen]) -> dict[str, Any]:
    rows = [
        {"shapes": {name: list(shape) for name, shape in shapes_in(seen.case.inputs)}, "tightness": ratio}
        for seen in by_size
        if _has_ratio(seen) and math.isfinite(ratio := seen.closeness[2])
    ]
    return {"sizes": rows} if len(rows) > 1 else {}


def _has_ratio(seen: Seen) -> bool:
    return seen.closeness[1]


def _from_both_ends(kept: list[Seen]) -> Iterator[Seen]:
    """The tightest and the slackest in turn. An integer that wrapped around looks like plenty of slack."""
    ordered = sorted(kept, key=lambda seen: -_urgency(seen)[0])
    half = (len(ordered) + 1) // 2
    return (seen for pair in zip_longest(ordered[:half], ordered[: half - 1 : -1]) for seen in pair if seen)


def _urgency(seen: Seen) -> tuple[float, bool]:
    """The nearest to failing first, and among exact ties one that shows the bound to be met."""
    reading = seen.reading
    if reading is None:
        return -1, False
    return 1 if reading.ties_a_strict_bound else reading.gap, reading.could_inform and not reading.informative


def _gap(decision: Decision) -> float:
    return decision.reading.gap if decision.reading else 0.0
