"""Strategies of samples for the claims on finite classes. Every number is dyadic, so exact as a float."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import mlsa_bounds as bounds
from verify.reference import mlsa
from verify.strategies import finite_classes

from .finite_sample import FiniteSample
from .patterns import (
    Middle,
    Pattern,
    Patterns,
    bit_rows,
    entering_at,
    every_class,
    scattered,
    tiers,
    worst_tiers,
)

Samples = st.SearchStrategy[FiniteSample]
Cases = st.SearchStrategy[dict[str, Any]]

CONVEX, ZERO_ONE = ("absolute", "square"), ("zero_one",)
medians = st.sampled_from(["upper", "lower", "midpoint"])
tolerances = st.integers(0, 24).map(lambda halves: halves / 2)
gaps = st.sampled_from([1, 1, 1, 1, 0.5, 2])
_LABEL_BITS = st.sampled_from([0, 0, -1]) | st.integers(0, 2**20)
_SPANS = st.sampled_from([1.0, 0.25, 3.0])
_EIGHTHS = st.integers(0, 8).map(lambda k: k / 8)
_ENTRIES = {**dict.fromkeys(CONVEX, _EIGHTHS), "log": st.integers(1, 32).map(lambda k: k / 32)}


def _as_sample(table: dict[str, Any], span: float) -> FiniteSample:
    H, y, loss, times = table["predictions"], table["y"], table["loss"], (table["counts"], table["copies"])
    if loss in CONVEX:
        return FiniteSample(loss, span * H, span * y, *times, span)
    return FiniteSample(loss, H, y, *times, widest_ratio(H) if loss == "log" else 1)


def small(*losses: str) -> Samples:
    """Free tables with risks a few errors apart, where leaving one point out moves the level sets.

    So many free numbers widen a budget eightfold, which the claims that use them offset with a low effort.
    """
    sizes = st.integers(2, 8), st.integers(1, 6)
    tables = [
        finite_classes(*sizes, loss=loss, entries=_ENTRIES.get(loss), most_count=most, most_copies=9)
        for loss in losses
        for most in (2, 9)
    ]
    return st.builds(_as_sample, st.one_of(tables), _SPANS)


def _labelled(pattern: Pattern, loss: str, label_bits: int, span: float) -> FiniteSample:
    wrong, counts, copies = pattern
    y = np.resize(bit_rows([label_bits], 60), len(counts))
    if loss == "zero_one":
        return FiniteSample(loss, wrong ^ y, y, counts, copies)
    return FiniteSample(loss, span * (wrong ^ y), span * y, counts, copies, span)


def labelled(losses: tuple[str, ...], patterns: Patterns, labels: Any = _LABEL_BITS) -> Samples:
    """A wrong prediction is as far from its label as the range allows."""
    return st.builds(_labelled, patterns, st.sampled_from(losses), labels, _SPANS)


def _graded(pattern: Pattern, loss: str, seed: int) -> FiniteSample:
    """Predictions and labels anywhere in their range."""
    rows, columns = pattern.wrong.shape
    values = np.random.default_rng(seed).integers(0, 9, (rows + 1, columns)) / 8
    # The first hypothesis is often right, so that the least risk can be small.
    values[0] = np.where(pattern.wrong[0], values[0], values[-1])
    return FiniteSample(loss, values[:-1], values[-1], pattern.counts, pattern.copies)


def either(first: st.SearchStrategy[Any], second: st.SearchStrategy[Any]) -> st.SearchStrategy[Any]:
    """Each half of the time. `first | second` would favour the one with more branches of its own."""
    return st.one_of([st.builds(lambda drawn: drawn, each) for each in (first, second)])


def bounded(losses: tuple[str, ...], patterns: Patterns, count_bits: int = 20) -> Samples:
    """Samples for a loss in [0, M]: half of the given family, and half with no structure."""
    loose = scattered(count_bits, copy_bits=6)
    graded = [st.builds(_graded, loose, st.just(k), st.integers(0, 2**16)) for k in losses if k in CONVEX]
    return either(labelled(losses, patterns), st.one_of(labelled(losses, loose), *graded))


def middle_level(length: float) -> int:
    return math.floor(length) // 2 + 1


def finite_middle(pattern: Pattern) -> int:
    return middle_level(bounds.finite_levels(pattern.copies.sum()))


def fixed_middle(_: Pattern) -> int:
    """That of the grids of `on_any_grid`."""
    return 16


def contested(losses: tuple[str, ...], middle: Middle, heavy_bits: int = 12) -> tuple[Samples, Samples]:
    """The worst samples known for a grid with that middle, and samples of every kind."""
    voters, widest = (9, 9) if losses == ZERO_ONE else (1, 4)
    worst = labelled(losses, entering_at(middle, worst_tiers(heavy_bits, voters)), labels=st.just(0))
    return worst, bounded(losses, entering_at(middle, tiers(12, widest)))


def on_any_grid(worst: Samples, others: Samples, median: str = "upper") -> Cases:
    """The arguments of Theorem 3.1. The worst samples go with the `median` that loses most on them, and with
    grids that have half of their levels on each side of the middle.
    """
    grids = st.lists(st.integers(2, 64).map(lambda halves: halves / 2), min_size=1, max_size=7, unique=True)
    split = st.lists(st.integers(1, 14), min_size=1, max_size=3, unique=True).map(
        lambda low: sorted([*low, *(32 - t for t in low)])
    )
    return st.one_of(
        st.fixed_dictionaries({"sample": worst, "grid": split, "gap": st.just(1), "median": st.just(median)}),
        st.fixed_dictionaries(
            {
                "sample": either(worst, others),
                "grid": split | grids.map(sorted),
                "gap": gaps,
                "median": medians,
            }
        ),
    )


def at_one_level(losses: tuple[str, ...]) -> dict[str, st.SearchStrategy[Any]]:
    """The arguments of Proposition 3.1."""
    t = tolerances.map(lambda t: t + 0.5)
    return {"sample": either(*contested(losses, lambda _: 8)), "t": t, "gap": gaps}


def projected(pattern: Pattern) -> Pattern:
    wrong = mlsa.distinct(pattern.wrong).astype(bool)
    return Pattern(wrong, pattern.counts, np.ones(len(wrong), int))


def dimension(patterns: np.ndarray) -> int:
    return max(1, mlsa.vc_dimension(patterns))


def vc_middle(pattern: Pattern) -> int:
    return middle_level(bounds.vc_levels(dimension(pattern.wrong), pattern.counts.sum()))


def with_dimension(sample: FiniteSample, spare: int = 0) -> dict[str, Any]:
    """On the whole space, a class may have a larger VC dimension than on the sample."""
    return {"sample": sample, "d": dimension(sample.H) + spare}


def _enlarged(pattern: Pattern, members: int) -> Pattern:
    """Each set bit of `members` adds one of the 64 patterns on six points."""
    more = bit_rows([k for k in range(64) if members >> k & 1] or [0], len(pattern.counts))
    return pattern._replace(wrong=np.r_[pattern.wrong, more])


def vc_classes(patterns: Patterns, count_bits: int = 24) -> Cases:
    """A sample under the 0-1 loss and a VC dimension: of the given family, or any on up to six points."""
    loose = scattered(count_bits, 0)
    any_class = loose | st.builds(_enlarged, loose, st.integers(0, 2**64 - 1))
    return st.one_of(
        st.builds(with_dimension, labelled(ZERO_ONE, patterns.map(projected))),
        st.builds(with_dimension, labelled(ZERO_ONE, any_class.map(projected)), st.integers(0, 3)),
    )


def with_median(cases: Cases) -> Cases:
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
