"""Strategies of samples for the claims on finite classes. Every number is dyadic, so exact as a float."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import mlsa_bounds as bounds
from verify.reference import mlsa

from .finite_sample import FiniteSample
from .patterns import Pattern, bit_rows, every_class, ladders, magnitudes, scattered, tiers

Patterns = st.SearchStrategy[Pattern]

medians = st.sampled_from(["upper", "lower", "midpoint"])
convex_losses = st.sampled_from(["absolute", "square"])
tolerances = st.integers(0, 24).map(lambda halves: halves / 2)
gaps = st.sampled_from([1, 1, 1, 1, 0.5, 2])
_LABEL_BITS = st.sampled_from([0, 0, -1]) | st.integers(0, 2**20)
_SPANS = st.sampled_from([1.0, 0.25, 3.0])
_LOW_LEVELS = st.lists(tolerances.map(lambda t: t + 1), min_size=1, max_size=3, unique=True)
_IMBALANCES = st.sampled_from([0, 0, 0, 0, 1, -1])


def middle_level(length: float) -> int:
    return math.floor(length) // 2 + 1


def finite_middle(pattern: Pattern) -> int:
    return middle_level(bounds.finite_levels(pattern.copies.sum()))


def _labelled(draw: st.DrawFn, pattern: Pattern, loss: str) -> FiniteSample:
    """A wrong prediction is as far from its label as the range allows."""
    columns = len(pattern.counts)
    y = bit_rows([draw(_LABEL_BITS)], min(columns, 60))[0]
    y = np.resize(y, columns)
    if loss == "zero_one":
        return FiniteSample(loss, pattern.wrong ^ y, y, pattern.counts, pattern.copies)
    span = draw(_SPANS)
    return FiniteSample(loss, span * (pattern.wrong ^ y), span * y, pattern.counts, pattern.copies, span)


labelled = st.composite(_labelled)


@st.composite
def graded(draw: st.DrawFn, loss: str, count_bits: int) -> FiniteSample:
    """Predictions and labels anywhere in their range."""
    pattern = draw(scattered(count_bits, copy_bits=6))
    rows, columns = pattern.wrong.shape
    values = np.random.default_rng(draw(st.integers(0, 2**16))).integers(0, 9, (rows + 1, columns)) / 8
    # The first hypothesis is often right, so that the least risk can be small.
    values[0] = np.where(pattern.wrong[0], values[0], values[-1])
    return FiniteSample(loss, values[:-1], values[-1], pattern.counts, pattern.copies)


@st.composite
def bounded(
    draw: st.DrawFn, losses: st.SearchStrategy[str], patterns: Patterns, count_bits: int = 20
) -> FiniteSample:
    """Samples for a loss in [0, M]: mostly of the given family, and some with no structure."""
    return _bounded(draw, draw(losses), patterns, count_bits)


def _bounded(draw: st.DrawFn, loss: str, patterns: Patterns, count_bits: int) -> FiniteSample:
    family = draw(st.integers(0, 6))
    if family == 0 and loss != "zero_one":
        return draw(graded(loss, count_bits))
    return _labelled(draw, draw(scattered(count_bits, copy_bits=6) if family <= 1 else patterns), loss)


def small(losses: st.SearchStrategy[str]) -> st.SearchStrategy[FiniteSample]:
    """Risks a few errors apart, where leaving one point out moves the level sets."""
    return bounded(losses, scattered(count_bits=1, copy_bits=2), count_bits=1)


def split_grid(draw: st.DrawFn) -> tuple[list[float], float]:
    """A grid with a lower and an upper half, some way apart, and the tolerance midway between them."""
    low = draw(_LOW_LEVELS)
    start = max(low) + draw(st.integers(1, 16))
    high = [start + k for k in range(max(0, len(low) + draw(_IMBALANCES)))]
    return sorted(low) + high, (max(low) + start) / 2


@st.composite
def on_any_grid(draw: st.DrawFn, losses: st.SearchStrategy[str]) -> dict[str, Any]:
    """The arguments of Theorem 3.1."""
    grid, middle = split_grid(draw)
    loss = draw(losses)
    family = tiers(lambda _: middle, copy_bits=12, widest=6 if loss == "zero_one" else 2)
    sample = _bounded(draw, loss, family, count_bits=20)
    return {"sample": sample, "grid": grid, "gap": draw(gaps), "median": draw(medians)}


def at_one_level(losses: st.SearchStrategy[str]) -> dict[str, st.SearchStrategy[Any]]:
    """The arguments of Proposition 3.1."""
    family = tiers(lambda _: 16, copy_bits=6, widest=4)
    return {"sample": bounded(losses, family), "t": tolerances.map(lambda t: t + 0.5), "gap": gaps}


def projected(pattern: Pattern) -> Pattern:
    wrong = mlsa.distinct(pattern.wrong).astype(bool)
    return Pattern(wrong, pattern.counts, np.ones(len(wrong), int))


def _dimension(patterns: np.ndarray) -> int:
    return max(1, mlsa.vc_dimension(patterns))


def vc_middle(pattern: Pattern) -> int:
    return middle_level(bounds.vc_levels(_dimension(pattern.wrong), pattern.counts.sum()))


@st.composite
def geometric(draw: st.DrawFn, count_bits: int) -> tuple[np.ndarray, int, np.ndarray]:
    """A familiar class projected on a few lattice points: its patterns, its dimension, and counts."""
    cells = draw(st.lists(st.integers(0, 24), min_size=2, max_size=6, unique=True))
    X = np.array([divmod(cell, 5) for cell in cells])
    families: list[tuple[Callable[[Any], np.ndarray], Any, int]] = [
        (mlsa.thresholds, cells, 1),
        (mlsa.intervals, cells, 2),
        (mlsa.stumps, X, 3),
        (mlsa.halfplanes, X, 3),
        (mlsa.rectangles, X, 4),
    ]
    project, points, d = families[draw(st.integers(0, len(families) - 1))]
    return project(points).astype(bool), d, np.array([draw(magnitudes(count_bits)) for _ in cells])


@st.composite
def vc_classes(draw: st.DrawFn, patterns: Patterns, count_bits: int = 24) -> dict[str, Any]:
    """A sample under the 0-1 loss, with the class's VC dimension."""
    family = draw(st.integers(0, 5))
    if family == 0:
        H, d, counts = draw(geometric(count_bits))
        noise = bit_rows([draw(_LABEL_BITS)], len(counts))[0]
        y = H[draw(st.integers(0, len(H) - 1))] ^ noise
        return {"sample": FiniteSample("zero_one", H, y, counts, np.ones(len(H), int)), "d": d}
    sample = _labelled(
        draw, projected(draw(scattered(count_bits, 0) if family == 1 else patterns)), "zero_one"
    )
    return {"sample": sample, "d": _dimension(sample.H)}


@st.composite
def unprojected_classes(draw: st.DrawFn) -> dict[str, Any]:
    """VC classes in which any number of members may share a pattern."""
    if draw(st.booleans()):
        sample = _labelled(draw, draw(ladders()), "zero_one")
        return {"sample": sample, "d": _dimension(sample.H)}
    case = draw(vc_classes(scattered(count_bits=2, copy_bits=0), count_bits=2))
    copies = np.array([draw(magnitudes(20)) for _ in case["sample"].H])
    return {**case, "sample": replace(case["sample"], copies=copies)}


def with_median(cases: st.SearchStrategy[dict[str, Any]]) -> st.SearchStrategy[dict[str, Any]]:
    return st.builds(lambda case, median: {**case, "median": median}, cases, medians)


def widest_ratio(P: np.ndarray) -> Fraction:
    extremes = zip(P.max(axis=0), P.min(axis=0), strict=True)
    widest = max(Fraction(high) / Fraction(low) for high, low in extremes)
    assume(widest > 1)
    return widest


def classes_on_four_points() -> Iterator[dict[str, Any]]:
    """Under the 0-1 loss a label only renames the patterns, so the labels can all be 0."""
    return ({"wrong": wrong} for points in range(1, 5) for wrong in every_class(points))


def unlabelled(wrong: np.ndarray) -> FiniteSample:
    """One of the classes on at most 4 points, as a sample."""
    rows, points = wrong.shape
    assume(points <= 4 and len(mlsa.distinct(wrong)) == rows)
    return FiniteSample("zero_one", wrong, np.zeros(points, bool), np.ones(points, int), np.ones(rows, int))
