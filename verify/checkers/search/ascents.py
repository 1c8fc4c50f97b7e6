"""Which optimisers work on a start, in what order and for how long."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..drawing.sources import Dice
from .aims import Aim, closeness, slopes
from .climb import Climb
from .moves import wander
from .optimisers import Box, derivative_free, floats_of, grids_of, quasi_newton
from .prober import Point, Prober

_LEAST_CALLS = 30
_MOST_GRADIENTS = 40
_HEATS = (0, 0.1, 0.25)
_CLIMBS_BEFORE_MARGINS = 4


class Ascents:
    def __init__(self, prober: Prober, dice: Dice, on_end: Callable[[Point], object]) -> None:
        self._prober, self._dice, self._random, self._on_end = prober, dice, dice.random, on_end
        self._count = 0

    def ascend(self, start: Point, record: float) -> None:
        """A first climb, which is cut short unless it is breaking the `record`."""
        numbers = sum(choice.size for choice in start.choices if choice.span.count > 1)
        calls = max(0.3 * self._prober.calls_left, min(15 * numbers, 500), _LEAST_CALLS)
        patience = 10 + 6 * numbers
        # A ratio can creep up to 1 by inflating both sides, where the margin leads to a violation.
        at_margin = self._count >= _CLIMBS_BEFORE_MARGINS and self._random.random() < 0.2
        with self._climbing(start, at_margin=at_margin) as climb:
            if box := self._box(climb, calls):
                with climb.for_at_most(min(calls, _MOST_GRADIENTS * (len(box.here) + 1))):
                    quasi_newton(box, 1e-5)
            heat = 0 if floats_of(start.choices) else self._random.choice(_HEATS)
            # Left free, many climbs would slide to the one size at which a bound is trivially met.
            keeping_size = self._random.random() < 0.5
            with climb.for_at_most(calls):
                wander(climb, self._dice, patience * (6 if heat else 1), heat=heat, keeping_size=keeping_size)
            if climb.attempts_left < 1 and closeness(climb.best) >= record:
                with climb.for_at_most(2 * calls):
                    wander(climb, self._dice, patience)

    def polish(self, start: Point, share: float) -> None:
        """A closer look at a case that has been climbed to, with this share of the calls that are left."""
        calls = max(share * self._prober.calls_left, _LEAST_CALLS)
        with self._climbing(start, at_margin=False) as climb:
            if box := self._box(climb, calls):
                with climb.for_at_most(calls / 2):
                    quasi_newton(box, 1e-10)
            if box := self._box(climb, calls / 4):
                with climb.for_at_most(calls):
                    derivative_free(box, self._dice.log_uniform(0.02, 0.3))
            with climb.for_at_most(calls / 3):
                wander(climb, self._dice, calls / 6)

    @contextmanager
    def _climbing(self, start: Point, *, at_margin: bool) -> Iterator[Climb]:
        relation = self._random.choice([None, *slopes(start.reading)])
        aim = Aim.starting_at(start.reading, relation, at_margin=at_margin)
        climb = Climb(self._prober, self._dice, start, aim)
        self._count += 1
        self._prober.begin_a_stretch(is_climbing=True)
        try:
            yield climb
        finally:
            self._on_end(climb.best)
            self._prober.examine(climb.best)

    def _box(self, climb: Climb, calls: float) -> Box | None:
        """Of as many numbers as allow for a few gradients. Integers join in only now and then."""
        way, choices = self._random.random(), floats_of(climb.best.choices)
        choices += [grid for grid in grids_of(climb.best.choices) if way < (0.7 if grid.is_array else 0.15)]
        if not (count := sum(choice.size for choice in choices)):
            return None
        free = self._dice.rng.choice(count, min(count, max(2, int(calls / 6))), replace=False)
        return Box(climb, choices, free, fineness=self._random.choice((1, 1, 1, 0.01)))
