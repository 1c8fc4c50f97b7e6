"""Logistic MLSA for d = 1 in rigorous balls, where H_A and every level set are intervals.

Newton's method only proposes the end of an interval. Signs of the risk on both sides of it certify the ball.
"""

from collections.abc import Sequence
from typing import Any

import flint
import numpy as np

from .number import Exact, exact, real

Ball = Any


class LogisticLine:
    """The risk Σ counts · log(1 + e^(-signed · θ)), minimised over [-r, r], on H_A = [-edge, edge]."""

    def __init__(self, signed: Sequence[Any], counts: Sequence[Any], r: Any, edge: Any) -> None:
        self._line = _Line(_balls(signed), _balls(counts), *_balls([r, edge]))
        self.theta, self.best, self.interior = (
            Exact(self._line.theta),
            Exact(self._line.best),
            self._line.interior,
        )

    def lengths(self, tolerances: Sequence[Any]) -> np.ndarray:
        """Those of the level sets, for increasing tolerances."""
        return np.array(list(map(exact, self._line.lengths(_balls(tolerances)))))

    def averages(self, z: Any, tolerances: Sequence[Any]) -> np.ndarray:
        """The mean of σ(zθ) over each level set."""
        return np.array(list(map(exact, self._line.averages(_balls([z])[0], _balls(tolerances)))))


def _balls(values: Sequence[Any]) -> list[Ball]:
    return [flint.arb(real(value).value) for value in values]


def _softplus(z: Ball) -> Ball:
    return z.exp().log1p()


class _Line:
    """On FLINT's own balls, whose comparisons are true only where they are certain."""

    def __init__(self, signed: Sequence[Ball], counts: Sequence[Ball], r: Ball, edge: Ball) -> None:
        self.terms, self.edge = list(zip(signed, counts, strict=True)), edge
        self.interior = self.slope(-r) < 0 < self.slope(r)
        self.theta = r if self.slope(r) <= 0 else -r if self.slope(-r) >= 0 else self._stationary(-r, r)
        self.best = self.risk(self.theta)

    def risk(self, theta: Ball) -> Ball:
        return sum(count * _softplus(-z * theta) for z, count in self.terms)

    def slope(self, theta: Ball) -> Ball:
        return -sum(count * z / (1 + (z * theta).exp()) for z, count in self.terms)

    def intervals(self, tolerances: Sequence[Ball]) -> list[tuple[Ball, Ball] | None]:
        """The ends of H_t for increasing t ≥ 0, or None where it is certainly all of H_A."""
        found: list[tuple[Ball, Ball] | None] = []
        left = right = self.edge
        highest = self.risk(-self.edge).max(self.risk(self.edge))
        for t in reversed(tolerances):
            if highest < self.best + t:
                found.append(None)
            else:
                left, right = self._end(-1, self.best + t, left), self._end(1, self.best + t, right)
                found.append((-left, right))
        return found[::-1]

    def lengths(self, tolerances: Sequence[Ball]) -> list[Ball]:
        # The risk is strictly convex, so H_0 about an interior optimum is one point.
        point = int(self.interior and tolerances[0].is_zero())
        return [flint.fmpq(0)] * point + [
            2 * self.edge if ends is None else ends[1] - ends[0]
            for ends in self.intervals(tolerances[point:])
        ]

    def averages(self, z: Ball, tolerances: Sequence[Ball]) -> list[Ball]:
        return [
            flint.arb(1) / 2
            if ends is None or z.is_zero()
            else (_softplus(z * ends[1]) - _softplus(z * ends[0])) / (z * (ends[1] - ends[0]))
            for ends in self.intervals(tolerances)
        ]

    def _stationary(self, low: Ball, high: Ball) -> Ball:
        for _ in range(flint.ctx.prec * 2 // 3):
            # Off centre by an irrational share, so as not to land on a root such as 0.
            middle = (low + (high - low) / flint.arb(5).sqrt()).mid()
            slope = self.slope(middle)
            if slope < 0:
                low = middle
            elif slope > 0:
                high = middle
            else:
                break
        return low.union(high)

    def _end(self, side: int, threshold: Ball, start: Ball) -> Ball:
        """The largest s ≤ edge at which θ = side · s has risk at most the threshold."""
        if self.risk(side * self.edge) <= threshold:
            return self.edge
        s, width = start.mid(), (self.edge / 2 ** (flint.ctx.prec // 3)).mid()
        for _ in range(200):
            step = ((self.risk(side * s) - threshold) / (side * self.slope(side * s))).mid()
            s = (s - step).mid()
            if not abs(step) > width / 4:
                break
        optimum, inner, outer = side * self.theta, s - width, s + width
        if not self.risk(side * inner) <= threshold:
            inner = optimum
        if not (outer > optimum and self.risk(side * outer) > threshold):
            outer = self.edge
        return inner.union(outer).min(self.edge)
