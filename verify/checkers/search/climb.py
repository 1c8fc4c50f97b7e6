"""One ascent from one case: what every optimiser reports to."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..drawing.drawer import Source
from ..drawing.spans import Changes
from .aims import Aim
from .prober import Point, Prober

_MOST_FALSE_ALARMS = 3


class Enough(Exception):
    """Ends the work of one optimiser."""


class Climb:
    def __init__(self, prober: Prober, source: Source, start: Point, aim: Aim) -> None:
        self.prober, self.source, self.aim = prober, source, aim
        self.best, self.height = start, aim.height(start.reading)
        self.attempts_left = 0.0
        self._false_alarms = prober.tally.false_alarms

    @contextmanager
    def for_at_most(self, attempts: float) -> Iterator[None]:
        self.attempts_left = attempts
        with suppress(Enough):
            yield

    def attempt(self, old: Point, changes: Changes) -> tuple[Point | None, float]:
        """`old` with these changes, and its height."""
        # Violations that exact runs keep dismissing mean that the climb has found rounding errors.
        is_misled = self.prober.tally.false_alarms >= self._false_alarms + _MOST_FALSE_ALARMS
        if self.attempts_left < 1 or is_misled:
            raise Enough
        self.attempts_left -= 1
        if (point := self.prober.probe(self.source, old, changes)) is None:
            return None, -math.inf
        if (height := self.aim.height(point.reading)) > self.height:
            self.best, self.height = point, height
        return point, height
