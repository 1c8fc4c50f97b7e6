"""Where fresh choices come from: at random, each in turn, or the simplest."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any, Literal

import numpy as np

from .internals import awkward_values
from .spans import Span

Manner = Literal["even", "varied", "awkward"]
_USUAL_LENGTHS = 32
"""How far above its least length a list mostly stays, where it may be far longer."""


class Dice:
    retries = 50

    def __init__(self, seed: int) -> None:
        self.random, self.rng = Random(seed), np.random.default_rng(seed)
        self.manner: Manner = "varied"
        """An even case is a good start for an optimiser. A varied one has ends, ties and mixed scales."""
        self._awkward = awkward_values(self.random)
        self._last: dict[Any, Any] = {}

    def number(self, span: Span) -> Any:
        if span.kind is bool:
            return span.fit(self.random.random() < span.chance)
        if span.count <= 8:
            return span.low + self.random.randrange(span.count)
        if self.manner == "awkward":
            return self._awkward(span)
        value = self._even(span) if self.manner == "even" else self._varied(span)
        self._last[span.kind, span.low] = value = span.fit(value)
        return value

    def _even(self, span: Span) -> Any:
        low, high = span.reach
        if span.reach != (span.low, span.high):
            return span.simplest + self._away_from_simplest(span, 0.1, 10)
        return (
            2 * self.random.uniform(low / 2, high / 2)
            if span.kind is float
            else self.random.randint(low, high)
        )

    def _varied(self, span: Span) -> Any:
        """Mostly even, but also the ends, values of every size near zero, and repeats."""
        way, (low, high) = self.random.random(), span.reach
        if way < 0.2:
            return self.random.choice((low, high, span.simplest, high))
        if way < 0.27 and span.kind is int and high > 1000:
            return self._round_number(self.log_uniform(max(low, 10), high))
        if way < 0.45:
            farthest = high / 2 - low / 2 if span.kind is float else high - low
            value = span.simplest + self._away_from_simplest(span, min(farthest, 1) / 1000, farthest)
        elif way < 0.5:
            return self._last.get((span.kind, span.low), span.simplest)
        else:
            value = self._even(span)
        is_rounded = span.kind is float and self.random.random() < 0.15
        return round(value, self.random.randrange(2)) if is_rounded else value

    def _away_from_simplest(self, span: Span, nearest: float, farthest: Any) -> Any:
        """An integer is at least 1 away, whatever `nearest` is."""
        sign = 1 if span.simplest == span.low else -1 if span.simplest == span.high else self.sign()
        if span.kind is float:
            return sign * self.log_uniform(nearest, farthest)
        return sign * int(self.log_uniform(1, farthest))

    def _round_number(self, least: float) -> int:
        """A product of small numbers. Floors, remainders and counts of divisors are extreme on these."""
        product = 1
        while product < least:
            product *= self.random.randint(2, 12)
        return product

    def sign(self) -> int:
        return self.random.choice((-1, 1))

    def log_uniform(self, least: Any, most: Any) -> float:
        if not 0 < least < most:
            return float(least)
        return math.exp(self.random.uniform(min(math.log(least), 700), min(math.log(most), 700)))

    def length(self, span: Span) -> int:
        room = min(span.high - span.low, _USUAL_LENGTHS)
        if self.random.random() < 0.1:
            room = min(span.high - span.low, 1000 if span.high < math.inf else 100)
        way = self.random.random()
        extra = room if way < 0.15 else self.random.randint(0, room if way < 0.6 else min(room, 5))
        return span.low + extra

    def array(self, span: Span, shape: tuple[int, ...]) -> np.ndarray:
        """Bounds are often tight on arrays of few values, with few exceptions, or with a period."""
        if self.manner == "awkward":
            return self._from_palette(span, shape, 1 + self.random.randrange(8))
        match "even" if self.manner == "even" else self.random.randrange(8):
            case 0:
                ends = (*span.reach, span.simplest)[: self.random.choice((2, 3))]
                return self.rng.choice(np.array(ends), shape)
            case 1:
                return self._from_palette(span, shape, self.random.randint(1, 4))
            case 2:
                is_exception = self.rng.random(shape) < self.log_uniform(1 / max(2, math.prod(shape)), 0.5)
                return np.where(is_exception, self.array(span, shape), self.number(span))
            case 3 if math.prod(shape):
                period = tuple(self.random.choice((1, 2, 2, min(n, 3), n)) for n in shape)
                tile = self.array(span, period)
                return tile[np.ix_(*(np.arange(n) % k for n, k in zip(shape, period, strict=True)))]
            case 4:
                return np.sort(self.array(span, shape), axis=self.random.randrange(len(shape)))
            case 5:
                sizes = np.exp(self.rng.normal(0, self.random.choice((1, 3)), shape))
                shares = sizes / sizes.max(initial=1)
                return span.fit(span.simplest + (self._even_array(span, shape) - span.simplest) * shares)
        return self._even_array(span, shape)

    def _even_array(self, span: Span, shape: tuple[int, ...]) -> np.ndarray:
        if span.kind is not float:
            return self.rng.integers(span.low, span.high, shape, endpoint=True)
        if span.reach != (span.low, span.high):
            offsets = self.rng.normal(size=shape)
            is_one_sided = span.simplest in (span.low, span.high)
            inward = np.abs(offsets) * (1 if span.simplest == span.low else -1)
            return span.fit(span.simplest + (inward if is_one_sided else offsets))
        return span.fit(2 * self.rng.uniform(span.low / 2, span.high / 2, shape))

    def _from_palette(self, span: Span, shape: tuple[int, ...], colours: int) -> np.ndarray:
        return self.rng.choice(np.array([self.number(span) for _ in range(colours)]), shape)

    def kept(self, before: int, after: int) -> Sequence[int]:
        way = self.random.randrange(3)
        if way == 0:
            return [k % before for k in range(after)]
        if way == 1:
            return [k * before // after for k in range(after)]
        if after < before:
            return sorted(self.random.sample(range(before), after))
        return [*range(before), *[-1] * (after - before)]


class Simplest:
    """Where an axis gets shorter, the entries from position `dropped` on give way."""

    retries = 0

    def __init__(self, dropped: int = 0) -> None:
        self._dropped = dropped

    def number(self, span: Span) -> Any:
        return span.simplest

    length = number

    def array(self, span: Span, shape: tuple[int, ...]) -> np.ndarray:
        return np.full(shape, span.simplest)

    def kept(self, before: int, after: int) -> Sequence[int]:
        if after > before:
            return [*range(before), *[-1] * (after - before)]
        start = min(self._dropped, after)
        return [*range(start), *range(start + before - after, before)]


class Odometer(Simplest):
    """Every way of making the choices, one after another."""

    def __init__(self) -> None:
        super().__init__()
        self._digits: list[list[Any]] = []
        """For each choice so far, how many of its values are used up and how many it has."""
        self._place = 0

    def number(self, span: Span) -> Any:
        if self._place == len(self._digits):
            self._digits.append([0, span.count])
        self._place += 1
        used = self._digits[self._place - 1][0]
        return span.simplest if span.count == math.inf else span.low + used

    length = number

    def array(self, span: Span, shape: tuple[int, ...]) -> np.ndarray:
        values = [self.number(span) for _ in range(math.prod(shape))]
        return np.array(values, dtype=float if span.kind is float else int).reshape(shape)

    def advance(self) -> bool:
        """Returns whether any way is left."""
        del self._digits[self._place :]
        self._place = 0
        while self._digits and self._digits[-1][0] + 1 >= self._digits[-1][1]:
            self._digits.pop()
        if self._digits:
            self._digits[-1][0] += 1
        return bool(self._digits)

    @property
    def is_endless(self) -> bool:
        return any(count == math.inf for _, count in self._digits)
