"""The tightest cases of an attack, size by size."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from ..claims.plain import size_of
from .confirm import Case
from .measure import TIE, Reading

_MOST_BANDS = 8


@dataclass(eq=False)
class Seen:
    case: Case
    reading: Reading | None
    """None once an exact run has put the case outside the hypotheses."""
    is_exact: bool = False
    is_confirmed: bool = False
    """Whether its ratio has been checked as far as exact runs can."""

    @property
    def is_faint(self) -> bool:
        """Whether only floats vouch for sides so small that they may be all cancellation."""
        return not self.is_exact and self.reading is not None and self.reading.size < TIE

    @property
    def closeness(self) -> tuple[bool, bool, float]:
        reading = self.reading
        if reading is None or not reading.informative:
            return False, False, 0
        return True, reading.ratio is not None, reading.excess if reading.ratio is None else reading.ratio


class Records:
    """Keeps the best case of every stretch of the attack, since rounding may have flattered any one."""

    def __init__(self) -> None:
        self._stretch = 0
        self._best: dict[tuple[int, int, bool], Seen] = {}

    def begin_a_stretch(self) -> None:
        self._stretch += 1

    def add(self, seen: Seen) -> None:
        key = size_of(seen.case.inputs), self._stretch, seen.is_faint
        if key not in self._best or seen.closeness > self._best[key].closeness:
            self._best[key] = seen

    def forget_the_faint(self) -> None:
        """Unless there is nothing else."""
        if tightest(seen for seen in self._best.values() if not seen.is_faint):
            for seen in self._best.values():
                seen.reading = None if seen.is_faint else seen.reading

    def bands(self) -> list[list[Seen]]:
        """From the least size up. Where there are many sizes, neighbours share a band."""
        sizes = sorted({size for size, *_ in self._best})
        band = {size: place * min(_MOST_BANDS, len(sizes)) // len(sizes) for place, size in enumerate(sizes)}
        in_bands = groupby(sorted(self._best), key=lambda key: band[key[0]])
        return [[self._best[key] for key in keys] for _, keys in in_bands]


def tightest(among: Iterable[Seen]) -> Seen | None:
    return max((seen for seen in among if seen.closeness[0]), key=lambda seen: seen.closeness, default=None)
