"""A Hypothesis backend that climbs toward tight cases.

Hypothesis's own `target()` moves one choice at a time in whole steps, and spends a small budget on the
last few choices. This backend keeps the best cases so far and changes a few of their choices at any
scale. It works below the strategies, so every case is one that the claim's strategy could have drawn.
"""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from random import Random
from typing import Any

from hypothesis.internal.conjecture.providers import PrimitiveProvider

BACKEND = "loo-verify"

_ELITE = 4
_EXPLORING = 0.3
"""The share of the budget that is spent before any climbing."""
_RESTARTS = 0.2
_PATIENCE = 0.15
"""The share of the budget after which a climb that has not gained `_GAIN` is abandoned for a new one."""
_LEAST_PATIENCE = 20
_GAIN = 1e-3

# A choice is known by its kind, its lower bound and how many such came before it. So it keeps its value
# when a list elsewhere in the case changes length.
Key = tuple[Any, ...]


class Climb:
    """The state of one search. `score` reports on the case that was drawn last."""

    def __init__(self, seed: int, cases: int) -> None:
        self.random = Random(seed)
        self._patience = max(_PATIENCE * cases, _LEAST_PATIENCE)
        self._start_over(_EXPLORING * cases)
        self.begin()

    def _start_over(self, exploring: float) -> None:
        self._exploring, self._idle, self._record = exploring, 0, -math.inf
        self._elite: list[tuple[float, dict[Key, Any]]] = []
        self._leap: dict[Key, Any] = {}

    def begin(self) -> None:
        if self._idle > self._patience:
            self._start_over(2 * self._patience)
        self._exploring -= 1
        self._drawn: dict[Key, Any] = {}
        self._seen: dict[Key, int] = {}
        self._parent: dict[Key, Any] = {}
        self._changed: set[Key] = set()
        self._is_leap, leap, self._leap = bool(self._leap), self._leap, {}
        if leap:
            self._parent = leap
        elif self._elite and self._exploring < 0 and self.random.random() > _RESTARTS:
            self._parent = self._elite[int(len(self._elite) * self.random.random() ** 3)][1]
            count = 1 + int(self.random.expovariate(1) * max(1, len(self._parent) / 8))
            self._changed = set(self.random.sample(list(self._parent), min(count, len(self._parent))))

    def score(self, score: float) -> None:
        self._idle += self._exploring < 0
        if score > self._record + _GAIN:
            self._record, self._idle = score, 0
        if self._changed or self._is_leap:
            best_score, best = self._elite[0]
            if score > best_score:
                # That direction paid, so go twice as far along it.
                self._leap = {
                    key: value + 2 * (value - best[key]) if key in best and key[0] in (int, float) else value
                    for key, value in self._drawn.items()
                }
        # An equal score replaces the older case, which lets the climb drift across plateaus.
        others = [entry for entry in self._elite if entry[0] != score]
        self._elite = sorted([(score, self._drawn), *others], key=lambda entry: -entry[0])[:_ELITE]

    def choose(
        self, kind: Key, fresh: Callable[[], Any], nudge: Callable[[Any], Any], fit: Callable[[Any], Any]
    ) -> Any:
        self._seen[kind] = place = self._seen.get(kind, 0) + 1
        key = (*kind, place)
        if key not in self._parent:
            value = fresh()
        elif key not in self._changed:
            value = self._parent[key]
        else:
            value = nudge(self._parent[key]) if self.random.random() < 0.6 else fresh()
        self._drawn[key] = value = fit(value)
        return value

    def previous(self, kind: Key) -> Any:
        """The last value of this kind: repeating it makes the ties where bounds are often tight."""
        return self._drawn.get((*kind, self._seen[kind] - 1))


_climb: ContextVar[Climb] = ContextVar("climb")


@contextmanager
def climbing(seed: int, cases: int) -> Iterator[Climb]:
    token = _climb.set(Climb(seed, cases))
    try:
        yield _climb.get()
    finally:
        _climb.reset(token)


class Provider(PrimitiveProvider):
    lifetime = "test_function"

    def __init__(self, data: Any, /) -> None:
        super().__init__(data)
        self.climb = _climb.get()
        self.random = self.climb.random

    @contextmanager
    def per_test_case_context_manager(self) -> Iterator[None]:
        self.climb.begin()
        yield

    def draw_boolean(self, p: float = 0.5) -> bool:
        if not 0 < p < 1:
            return p >= 1
        return self.climb.choose((bool, p), lambda: self.random.random() < p, lambda old: not old, bool)

    def draw_integer(self, min_value: int | None = None, max_value: int | None = None, **_: Any) -> int:
        low = min_value if min_value is not None else min(max_value or 0, 0) - 2**32
        high = max_value if max_value is not None else max(low, 0) + 2**32
        kind = (int, min_value)

        def fresh() -> int:
            if high - low < 8:
                return low + self.random.randrange(high - low + 1)
            return self._fresh(kind, low, high, self.random.randint, lambda: int(self._scale(high - low, 1)))

        def nudge(old: int) -> int:
            return old + self.random.choice((-1, 1)) * int(self._scale(max(2, (high - low) // 2), 1))

        return self.climb.choose(kind, fresh, nudge, lambda x: low if x < low else high if x > high else x)

    def draw_float(
        self,
        *,
        min_value: float = -math.inf,
        max_value: float = math.inf,
        smallest_nonzero_magnitude: float,
        **_: Any,
    ) -> float:
        # Infinities, NaN and the edges of the float range are left to Hypothesis's own generator.
        low = max(min_value, min(max_value, 0) * 2 - 1e9, -sys.float_info.max)
        high = min(max_value, max(min_value, 0) * 2 + 1e9, sys.float_info.max)
        width = high / 2 - low / 2
        kind = (float, min_value)

        def offset() -> float:
            return self._scale(width, min(width, 1) / 1000)

        def fresh() -> float:
            value = self._fresh(kind, low, high, lambda a, b: 2 * self.random.uniform(a / 2, b / 2), offset)
            return round(value, self.random.randrange(2)) if self.random.random() < 0.15 else value

        def nudge(old: float) -> float:
            return old + self.random.gauss() * self._scale(width, min(width, abs(old) or 1) / 1000)

        def fit(value: float) -> float:
            value = float(min(max(value, min_value), max_value))
            if value == 0 or abs(value) < smallest_nonzero_magnitude:
                return min_value if min_value >= 0 else max_value if max_value <= 0 else 0.0
            return value

        return self.climb.choose(kind, fresh, nudge, fit)

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 2**32) -> str:
        size = self.draw_integer(min_size, min(max_size, min_size + 8)) if len(intervals) else 0
        return "".join(chr(intervals[self.draw_integer(0, len(intervals) - 1)]) for _ in range(size))

    def draw_bytes(self, min_size: int = 0, max_size: int = 2**32) -> bytes:
        size = self.draw_integer(min_size, min(max_size, min_size + 8))
        return bytes(self.draw_integer(0, 255) for _ in range(size))

    def _fresh(
        self, kind: Key, low: Any, high: Any, uniform: Callable[..., Any], offset: Callable[[], Any]
    ) -> Any:
        """Mostly uniform, but also the ends, values of every size near zero, and repeats."""
        way, simplest = self.random.random(), min(max(0, low), high)
        if way < 0.2:
            return self.random.choice((low, high, simplest, high))
        if way < 0.45:
            sign = 1 if simplest == low else -1 if simplest == high else self.random.choice((-1, 1))
            return simplest + sign * offset()
        if way < 0.5 and (previous := self.climb.previous(kind)) is not None:
            return previous
        return uniform(low, high)

    def _scale(self, largest: Any, smallest: float) -> float:
        """Log-uniform between the two."""
        if not smallest > 0:
            return 0.0
        return math.exp(self.random.uniform(math.log(smallest), min(math.log(largest), 700)))
