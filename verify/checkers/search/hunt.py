"""How the budget is shared out between fresh cases and climbs, and between sizes."""

import bisect
import math
from contextlib import suppress
from dataclasses import dataclass, field

from ..drawing.sources import Dice, Manner, Odometer
from ..drawing.spans import Changes, Choice
from .aims import closeness, slopes
from .ascents import Ascents
from .moves import move
from .optimisers import floats_of
from .prober import WORK_PER_CASE, Over, Point, Prober

_MANNERS: tuple[Manner, ...] = ("awkward", "even", "even", "varied", "varied", "varied", "varied", "varied")
_FIRST_LOOK = 0.2
"""The share of the plain budget that is spent on fresh cases before any climb."""
_LATER_LOOKS = 0.06
_POLISHING = 0.15
_SIZES_POLISHED = 8
_MOST_WIDENING = 8
_SECOND_WIND = 16
"""The budget, in plain ones, of a cheap claim whose best constant is still in doubt."""
_NEAR = math.log(0.5)
_AGREEMENT = 1e-3
_CHEAP_CALL = 320
_STARTS_KEPT = 8
_MOST_LISTED = 10**9


@dataclass
class _Band:
    """The cases of about one size."""

    best: Point
    starts: list[Point] = field(default_factory=list)
    """The most promising fresh cases that no climb has started from, the best one last."""
    spent: float = 0
    summits: list[float] = field(default_factory=list)
    """The heights at which climbs have ended."""


class Hunt:
    def __init__(self, prober: Prober) -> None:
        self._prober, self._dice = prober, Dice(prober.trial.seed)
        self._ascents = Ascents(prober, self._dice, self._note_summit)
        self._bands: dict[int, _Band] = {}
        self._most_ways, self._need = 0, 1.0
        self.is_exhausted = False
        """Whether every case of the domain was tried."""

    def run(self) -> None:
        prober = self._prober
        with suppress(Over):
            self._explore(_FIRST_LOOK * prober.budget)
            while not self._bands:
                self._explore(_FIRST_LOOK * prober.budget)
            has_slope = any(slopes(band.best.reading) for band in self._bands.values())
            prober.widen(self._widening() ** (1 if has_slope else 0.5))
            if self._most_ways <= max(prober.calls_left, 4 * prober.least_calls) and self._try_all():
                self.is_exhausted = True
                return
            if not has_slope:
                self._explore(prober.budget)
            self._climb(steepness=2)
            if prober.price < _CHEAP_CALL and self._is_unsettled():
                prober.budget = max(prober.budget, _SECOND_WIND * prober.least_calls * WORK_PER_CASE)
                self._climb(steepness=1)
            ranked = self._ranked()[:_SIZES_POLISHED]
            for place, band in enumerate(ranked):
                self._ascents.polish(band.best, share=(1 if place else 2) / (len(ranked) - place + 2))
            while True:
                self._round(steepness=2)

    @property
    def _best(self) -> Point:
        return max((band.best for band in self._bands.values()), key=closeness)

    def _ranked(self) -> list[_Band]:
        return sorted(self._bands.values(), key=lambda band: (band.best.reading.open, -closeness(band.best)))

    def _widening(self) -> float:
        """An optimiser needs more calls where it has more numbers to tune, and cheap calls can be many."""
        return min(max(1, self._need, (_CHEAP_CALL / self._prober.price) ** 2), _MOST_WIDENING)

    def _is_unsettled(self) -> bool:
        """Whether the bound is nearly met, and either climbs disagree or they may be stuck on a plateau."""
        best, tally = self._best, self._prober.tally
        height, summits = closeness(best), self._note(best).summits
        agreeing = sum(summit > height - _AGREEMENT for summit in summits)
        is_smooth = bool(floats_of(best.choices)) and 2 * agreeing >= len(summits)
        return height > _NEAR and not is_smooth and not (tally.violation or tally.suspicion)

    def _explore(self, work: float) -> None:
        prober, dice = self._prober, self._dice
        prober.begin_a_stretch()
        end = prober.spent + work
        while prober.spent < end:
            dice.manner = dice.random.choice(_MANNERS)
            # A tie is mostly a degenerate case, from which no climb leads anywhere.
            if (point := prober.probe(dice)) and (band := self._note(point)) and not point.reading.open:
                bisect.insort(band.starts, point, key=closeness)
                del band.starts[:-_STARTS_KEPT]
        dice.manner = "varied"

    def _note(self, point: Point) -> _Band:
        key = point.size if point.size < 12 else int(4 * math.log2(point.size))
        band = self._bands.get(key) or self._bands.setdefault(key, _Band(point))
        band.best = max(band.best, point, key=closeness)
        if self._most_ways < _MOST_LISTED:
            ways = math.prod(min(c.span.count, _MOST_LISTED) ** min(c.size, 40) for c in point.choices)
            self._most_ways = max(self._most_ways, ways)
        floats = sum(choice.size for choice in floats_of(point.choices))
        integers = sum(choice.size for choice in _numbers(point)) - floats
        self._need = max(self._need, 1 + floats / 2, (integers / 8) ** 2)
        return band

    def _note_summit(self, point: Point) -> None:
        self._note(point).summits.append(closeness(point))

    def _try_all(self) -> bool:
        """Returns whether the domain was as small as it looked."""
        odometer = Odometer()
        for _ in range(4 * self._most_ways):
            if point := self._prober.probe(odometer):
                self._note(point)
            if odometer.is_endless:
                break
            if not odometer.advance():
                return True
        return False

    def _climb(self, steepness: float) -> None:
        while self._prober.spent < (1 - _POLISHING) * self._prober.budget:
            self._round(steepness)

    def _round(self, steepness: float) -> None:
        """One climb, at the size that has had the least for its rank. `steepness` favours the best sizes."""
        prober, before = self._prober, self._prober.spent
        # Once the claim is refuted, what is left to learn is how the best constant moves with the size.
        steepness, head_start = 0.5 if prober.tally.violation else steepness, prober.budget / 200
        ranked = enumerate(self._ranked(), 1)
        _, band = min(ranked, key=lambda pair: pair[0] ** steepness * (pair[1].spent + head_start))
        if start := self._start_in(band):
            self._ascents.ascend(start, record=closeness(self._best))
        else:
            self._ascents.polish(band.best, share=0.1)
        band.spent += prober.spent - before
        self._explore((prober.spent - before) * _LATER_LOOKS + 1)

    def _start_in(self, band: _Band) -> Point | None:
        """A fresh case, the best one's structure with new numbers, or the best one after a few moves."""
        dice, best = self._dice, band.best
        way = dice.random.choices(("fresh", "redrawn", "moved", "none"), (55, 15, 18, 12))[0]
        if band.starts and (way == "fresh" or not band.spent):
            return band.starts.pop()
        if way == "none" and floats_of(best.choices):
            return None
        redrawn: Changes = dict.fromkeys(_numbers(best))
        if way in ("moved", "none") or not redrawn:
            return self._prober.probe(dice, best, move(dice, best) | move(dice, best) | move(dice, best))
        dice.manner = "even"
        start = self._prober.probe(dice, best, redrawn)
        dice.manner = "varied"
        return start


def _numbers(point: Point) -> list[Choice]:
    """The choices that hold the data of a case. A lone integer is more often a size or a branch."""
    return [choice for choice in point.choices if choice.is_array or choice.span.kind is float]
