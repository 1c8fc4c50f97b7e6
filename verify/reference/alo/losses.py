"""The losses L_y(t), elementwise in the linear predictor t."""

from dataclasses import dataclass

import numpy as np

from .arrays import EPS, Floats, largest


@dataclass(frozen=True)
class Square:
    def value(self, t: Floats, y: Floats) -> Floats:
        return (t - y) ** 2 / 2

    def first(self, t: Floats, y: Floats) -> Floats:
        return t - y

    def second(self, t: Floats, y: Floats) -> Floats:
        return np.ones_like(t)

    def majorant(self, t: Floats, y: Floats) -> Floats:
        """The curvature of a parabola that touches the loss at t and never falls below it."""
        return np.ones_like(t)

    def unit(self, y: Floats) -> float:
        """The size against which a change in the linear predictor counts as small."""
        return largest(y)


@dataclass(frozen=True)
class Huber:
    delta: float

    def value(self, t: Floats, y: Floats) -> Floats:
        slope = self.first(t, y)
        return slope * (t - y - slope / 2)

    def first(self, t: Floats, y: Floats) -> Floats:
        residual = t - y
        return residual.clip(-self.delta, self.delta, out=residual)

    def second(self, t: Floats, y: Floats) -> Floats:
        """The kink belongs to the quadratic zone, and so does a residual that misses it by rounding."""
        return (np.abs(t - y) <= self.delta + 64 * EPS * (self.delta + np.abs(y))).astype(float)

    def majorant(self, t: Floats, y: Floats) -> Floats:
        return self.delta / np.maximum(np.abs(t - y), self.delta)

    def unit(self, y: Floats) -> float:
        return min(self.delta, largest(y))


@dataclass(frozen=True)
class Logistic:
    """Labels 0 and 1. Written in the margin, so that tiny derivatives keep their relative accuracy."""

    def value(self, t: Floats, y: Floats) -> Floats:
        return np.maximum((1 - 2 * y) * t, 0) + np.log1p(np.exp(-np.abs(t)))

    def first(self, t: Floats, y: Floats) -> Floats:
        sign = 2 * y - 1
        odds = sign * t
        with np.errstate(over="ignore"):
            np.exp(odds, out=odds)
        odds += 1
        return np.divide(-sign, odds, out=odds)

    def second(self, t: Floats, y: Floats) -> Floats:
        odds = np.exp(-np.abs(t))
        return odds / (1 + odds) ** 2

    def majorant(self, t: Floats, y: Floats) -> Floats:
        size = np.maximum(np.abs(t), EPS)
        return np.tanh(size / 2) / (2 * size)

    def unit(self, y: Floats) -> float:
        return 1.0


Loss = Square | Huber | Logistic
