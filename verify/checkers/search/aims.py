"""What an optimiser maximises. The height of a case is 0 where the sides tie, and positive where it fails."""

import math
from dataclasses import dataclass

from ..measure import Reading
from .prober import Point

_BEYOND_RATIOS = 800
"""More than the size of the logarithm of any float."""
_UNINFORMATIVE = 3000
_VANISHING = 1e-10


@dataclass(frozen=True)
class Aim:
    """By default log(lhs/rhs) of the closest relation, or the margin where the sides differ in sign."""

    relation: int | None = None
    """The position of one relation among several, since one that always ties would hide the others."""
    unit: float = 0
    """If positive, the aim is the margin, in this unit."""
    noise: float = 0
    """Sides this small count against a ratio, which rounding would otherwise decide."""

    @classmethod
    def starting_at(cls, reading: Reading, relation: int | None, *, at_margin: bool) -> "Aim":
        part = cls(relation).part_of(reading)
        if not math.isfinite(part.excess):
            return cls(relation)
        size = part.size
        if (at_margin or abs(part.gap) == 1) and size:
            return cls(relation, unit=max(abs(part.excess), size / 100))
        return cls(relation, noise=_VANISHING * size)

    def part_of(self, reading: Reading) -> Reading:
        return (
            reading.each[self.relation % len(reading.each)]
            if self.relation is not None and reading.each
            else reading
        )

    def height(self, reading: Reading) -> float:
        part = self.part_of(reading)
        gap, excess = part.gap, max(-1e300, min(part.excess, 1e300))
        if self.unit:
            height = math.asinh(max(-1e300, min(excess / self.unit, 1e300)))
        elif abs(gap) < 1 or part.ratio:
            height = math.log(part.ratio) if part.ratio else 2 * math.atanh(gap)
            height -= math.log1p(self.noise / part.size) if self.noise and part.size else 0
        else:
            # Two zeros say nothing, and are a trap for a bound that scales.
            height = (
                math.copysign(_BEYOND_RATIOS + math.asinh(abs(excess)), gap) if excess else -_UNINFORMATIVE
            )
        return min(height, _UNINFORMATIVE) - _UNINFORMATIVE * (not (part.could_inform or part.violated))


_PLAIN = Aim()


def closeness(point: Point) -> float:
    return _PLAIN.height(point.reading)


def slopes(reading: Reading) -> list[int | None]:
    """The relations that can be aimed at. An equality that holds has only rounding noise to follow."""
    if not reading.each:
        return [None] * (reading.kind != "=")
    return [k for k, part in enumerate(reading.each) if part.kind != "="]
