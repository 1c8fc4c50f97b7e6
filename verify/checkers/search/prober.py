"""Trying one case after another within a budget: the one way in which the search meets the body."""

import math
import pickle
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from hypothesis.errors import UnsatisfiedAssumption

from ...claims.model import Trial
from ...claims.plain import size_of
from ..confirm import Case, Inputs
from ..domain import SAMPLE, Domain
from ..drawing.drawer import Draw, Drawer, Source
from ..drawing.sources import Simplest
from ..drawing.spans import Changes, Choice
from ..measure import Reading
from ..records import Seen
from ..tally import BodyFailed, Tally, read
from .cost import cost_of

# Work is in the microseconds that `cost_of` estimates.
WORK_PER_CASE = 1000
_SLOW = 800
_BOOKKEEPING = 25
_STEP_OF_A_DRAW = 2
_EXACT_STEP = 3
_FIRST_COSTING = 10
"""Counting slows a call several times over, and most controls are caught before this one."""
_CALLS_BETWEEN_COSTINGS = 160
_REJECTIONS_PER_CASE = 12
_RUNAWAY_DRAW = 1000
"""A loop that draws until it is content can take far more steps than any case that it accepts."""


class Over(BaseException):
    """The budget is spent, or the attack has its answer."""


@dataclass(frozen=True, eq=False)
class Point:
    """A case that met the hypotheses, with the choices that made it."""

    draw: Draw
    choices: list[Choice]
    reading: Reading

    @property
    def inputs(self) -> Inputs:
        return self.draw.value

    @cached_property
    def size(self) -> int:
        return size_of(self.inputs)


class Prober:
    def __init__(self, trial: Trial, domain: Domain, least_calls: int) -> None:
        """However slow the body, the budget allows for `least_calls`."""
        self.trial, self.domain, self.tally = trial, domain, Tally(trial)
        self.least_calls = least_calls
        self.spent, self.budget = 0.0, float(least_calls * WORK_PER_CASE)
        self.first_violating: Point | None = None
        self.violating: dict[int, Point] = {}
        """Since the violation, the case of each size that fails by most in floats."""
        self._readings: dict[int, Reading | None] = {}
        self._cost, self._dearest = float(_SLOW), float(WORK_PER_CASE)
        self._last_costing, self._next_costing = 0, _FIRST_COSTING
        self._is_climbing = False

    @property
    def calls_left(self) -> float:
        return (self.budget - self.spent) / self.price

    @property
    def price(self) -> float:
        """A slow body pays less than it costs, since an optimiser can do nothing with a few calls."""
        return min(self._cost + _BOOKKEEPING, math.sqrt(max(self._cost, _SLOW) * _SLOW), self._dearest)

    def widen(self, factor: float) -> None:
        price = self.price
        self.budget *= factor
        self._dearest *= factor
        self.spent *= self.price / price

    def begin_a_stretch(self, *, is_climbing: bool = False) -> None:
        """The cases that follow are of another kind, and so may be their cost."""
        self._is_climbing = is_climbing
        self._next_costing = min(self._next_costing, self._last_costing + _CALLS_BETWEEN_COSTINGS // 2)
        self.tally.records.begin_a_stretch()

    def probe(self, source: Source, old: Point | None = None, changes: Changes | None = None) -> Point | None:
        """A fresh case, or `old` with these changes. None if it is outside the domain or the hypotheses."""
        if self.spent >= self.budget:
            raise Over
        drawer = Drawer(source, changes or {})
        try:
            draw = drawer.make(self.domain.recipe, old.draw if old else None)
        except UnsatisfiedAssumption:
            draw = None
        if draw and (key := _fingerprint(draw.value)) not in self._readings:
            reading = self._readings[key] = self._observe(draw)
            self._charge(draw, is_rejected=reading is None)
        else:
            reading = self._readings[key] if draw else None
            drawing = _BOOKKEEPING + _STEP_OF_A_DRAW * drawer.steps + self.price / 8
            self.spent += min(drawing, self._dearest / _REJECTIONS_PER_CASE)
            self.spent += _STEP_OF_A_DRAW * max(0, drawer.steps - _RUNAWAY_DRAW)
        if draw is None or reading is None:
            return None
        point = Point(draw, drawer.choices, reading)
        if reading.violated and self.tally.violation:
            self._remember(point)
        return point

    def case(self, draw: Draw) -> Case:
        """A control needs less care, since a suspect catches it too."""
        if self.trial.control:
            return self.domain.case(draw.value, sample=SAMPLE // 8)
        return self.domain.case(draw.value, (self.trial.body, draw))

    def examine(self, point: Point) -> None:
        """After a suspect, a climb leaves its violations to floats until it ends."""
        tally = self.tally
        if tally.suspicion and not tally.violation and point.reading.violated and not self.trial.control:
            tally.examine(Seen(self.case(point.draw), point.reading))
            if tally.violation:
                self._remember(point)

    def _remember(self, point: Point) -> None:
        self.first_violating = self.first_violating or point
        if point.size not in self.violating or point.reading.gap > self.violating[point.size].reading.gap:
            self.violating[point.size] = point

    def _observe(self, draw: Draw) -> Reading | None:
        tally, steps = self.tally, self.tally.steps
        if tally.violation:
            # The verdict stands, whatever the body does on other cases.
            with suppress(BodyFailed):
                return tally.observe(self.case(draw), trusting=True)
            return None
        reading = tally.observe(self.case(draw), trusting=self._is_climbing and bool(tally.suspicion))
        if tally.has_caught_a_control:
            raise Over
        self.spent += min(_EXACT_STEP * (tally.steps - steps), self._dearest)
        return reading

    def _charge(self, draw: Draw, *, is_rejected: bool) -> None:
        def again() -> None:
            with suppress(BodyFailed, UnsatisfiedAssumption):
                read(self.trial.body, Drawer(Simplest(), {}).make(self.domain.recipe, draw).value)

        calls = len(self._readings)
        if calls >= self._next_costing and not is_rejected:
            self._cost, self._last_costing = cost_of(again), calls
            self._next_costing = calls + min(4 * calls, _CALLS_BETWEEN_COSTINGS)
        self.spent += min(self.price, self._dearest / _REJECTIONS_PER_CASE) if is_rejected else self.price


def _fingerprint(inputs: Inputs) -> int:
    try:
        return hash(pickle.dumps(inputs, pickle.HIGHEST_PROTOCOL))
    except (pickle.PicklingError, AttributeError, TypeError):
        return hash(repr(inputs))
