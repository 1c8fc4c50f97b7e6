"""Samples and parameter points for Section 7. Every number is rational, so a case can be confirmed."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

Vector = tuple[Any, ...]


class LogisticSample(NamedTuple):
    """The point (X[j], y[j]) occurs counts[j] times; ‖x‖ ≤ R, and H is the ball of radius r."""

    X: tuple[Vector, ...]
    y: tuple[int, ...]
    counts: tuple[int, ...]
    r: Any
    R: Any


@cache
def scales(low: float, high: float) -> st.SearchStrategy[Fraction]:
    """Numbers of three digits between 10^low and 10^high."""
    return st.floats(low, high).map(lambda exponent: Fraction(f"{10**exponent:.2e}"))


def _into_ball(whole: Sequence[int], radius: int) -> Vector:
    divisor = max(radius, math.ceil(math.hypot(*whole)))
    return tuple(Fraction(int(entry), divisor) for entry in whole)


@cache
def in_ball(d: int) -> st.SearchStrategy[Vector]:
    """Points of the unit ball. Some are pushed out to its boundary, where the bounds are tight."""
    return st.builds(_into_ball, st.tuples(*[st.integers(-100, 100)] * d), st.sampled_from((100, 1)))


_LABELS = st.sampled_from((1, -1))
_SHARES = st.floats(0, 1)
_UNITS = st.sampled_from((Fraction(1), Fraction(1, 4), Fraction(5)))
_LENGTHS = st.integers(1, 20).map(lambda k: Fraction(k, 20))


@st.composite
def samples(
    draw: st.DrawFn,
    dimensions: Sequence[int] = (1,),
    digits: tuple[float, float] = (0, 6),
    margins: tuple[float, float] = (-1.5, 1.7),
    *,
    over_n: bool = False,
    separable: bool = False,
) -> LogisticSample:
    """A few distinct points with multiplicities.

    The largest multiplicity is 10^digits, and rR is 10^margins. With `over_n` it is nrR instead, which
    reaches the bend of 8 ∨ 2nrR. With `separable`, the labels are the signs of the first covariate.
    """
    d = dimensions[draw(st.integers(0, len(dimensions) - 1))]
    rows = d + draw(st.integers(0, 2))
    if d == 1:
        X = [(draw(_LENGTHS),) for _ in range(rows)]
    else:
        # Multiples of the axes, blurred by as much as their length or not at all.
        blur = np.random.default_rng(draw(st.integers(0, 999))).integers(-100, 101, (rows, d))
        lengths = np.array([[draw(st.integers(1, 10))] for _ in range(rows)])
        whole = lengths * (100 * np.eye(d, dtype=int)[np.arange(rows) % d] + blur * draw(st.booleans())) // 10
        X = [_into_ball(row, 100) for row in whole]
    y = [(1 if x[0] >= 0 else -1) if separable else draw(_LABELS) for x in X]
    size = draw(st.floats(*digits))
    counts = [round(10 ** (size * (1 - draw(_SHARES) ** 3 * (j > 0)))) for j in range(rows)]
    margin = draw(scales(*margins))
    if over_n:
        margin /= sum(counts)
    R = draw(_UNITS)
    return LogisticSample(
        tuple(tuple(R * entry for entry in x) for x in X), tuple(y), tuple(counts), margin / R, R
    )


def _on_the_axes(counts: tuple[int, ...], length: Fraction, nrR: Fraction) -> LogisticSample:
    d = len(counts)
    X = tuple(tuple(length * (i == j) for i in range(d)) for j in range(d))
    return LogisticSample(X, (1,) * d, counts, nrR / sum(counts), Fraction(1))


def on_the_axes(*counts: tuple[int, int]) -> st.SearchStrategy[LogisticSample]:
    """Positive points on each axis, so that the risk falls all the way across H, with nrR near 4.

    `counts` gives the fewest and the most points for each axis.
    """
    drawn = st.tuples(*(st.integers(*ends) for ends in counts))
    return st.builds(_on_the_axes, drawn, scales(-0.05, 0), scales(0.4, 0.8))


@st.composite
def with_points(
    draw: st.DrawFn, sample: st.SearchStrategy[LogisticSample], *names: str, **more: Any
) -> dict[str, Any]:
    """A sample, a point of its unit ball under each name, and a draw from each further strategy."""
    drawn = draw(sample)
    points = {name: draw(in_ball(len(drawn.X[0]))) for name in names}
    return {"sample": drawn, **points, **{name: draw(strategy) for name, strategy in more.items()}}


def with_both_labels(sample: LogisticSample) -> LogisticSample:
    """Each point once more with the other label, which puts θ* at 0, where the risk curves most."""
    X, y, counts, r, R = sample
    return LogisticSample(X + X, y + tuple(-label for label in y), counts + counts, r, R)


SMALL = samples((1, 1, 2, 3), digits=(0, 3))
