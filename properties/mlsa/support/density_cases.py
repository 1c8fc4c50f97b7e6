"""Strategies of mass functions on a finite alphabet, for the claims of Section 6."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify import mlsa_bounds as bounds

from .finite_cases import Patterns, finite_middle, gaps, medians, split_grid, widest_ratio
from .finite_sample import FiniteSample
from .patterns import Middle, Pattern, magnitudes, tiers

# Masses are multiples of 2^-52, so that each row sums to exactly 1 in floats.
_BITS = 52
_SHIFTS = st.integers(-1, 2)
_DEPTHS = st.none() | st.integers(1, 44)


def _masses(pattern: Pattern, rarity: int, penalty: float) -> FiniteSample:
    """Each point is a symbol of mass 2^-rarity, or `penalty` times that where a hypothesis is wrong.

    The commonest symbol takes most of the mass, and an unseen one takes what is left over.
    """
    unit = 2.0**-rarity
    masses = np.full(len(pattern.counts), unit)
    masses[np.argmax(pattern.counts)] = 1 - unit * len(pattern.counts)
    P = masses * np.where(pattern.wrong, penalty, 1.0)
    P = np.c_[P, 1 - P.sum(axis=1)]
    return FiniteSample("log", P, None, np.append(pattern.counts, 0), pattern.copies)


def _with_ratio(sample: FiniteSample) -> FiniteSample:
    return replace(sample, span=widest_ratio(sample.H))


@st.composite
def unstructured(draw: st.DrawFn, count_bits: int, copy_bits: int, least: int = 1) -> FiniteSample:
    """Each mass function favours one symbol. With `least` = 0 the others may have no mass."""
    symbols = draw(st.integers(2, 4))
    bits = draw(st.integers(3, 30))
    rows = []
    for _ in range(draw(st.integers(2, 5))):
        row = [min(draw(magnitudes(bits)) - 1 + least, 2**bits // symbols) for _ in range(symbols)]
        row[draw(st.integers(0, symbols - 1))] += 2**bits - sum(row)
        rows.append(row)
    counts = [draw(magnitudes(count_bits))] + [
        draw(magnitudes(count_bits)) * draw(st.booleans()) for _ in row[1:]
    ]
    copies = [draw(magnitudes(copy_bits)) if copy_bits else 1 for _ in rows]
    return FiniteSample("log", np.array(rows) / 2**bits, None, np.array(counts), np.array(copies))


@st.composite
def densities(draw: st.DrawFn, patterns: Patterns, count_bits: int = 24) -> FiniteSample:
    """Mass functions with a bounded likelihood ratio: mostly of the given family."""
    if draw(st.integers(0, 3)) == 0:
        return _with_ratio(draw(unstructured(count_bits, copy_bits=30)))
    pattern = draw(patterns)
    return _with_ratio(_masses(pattern, *_rarity_and_penalty(pattern, draw(_SHIFTS), draw(_DEPTHS))))


def _rarity_and_penalty(pattern: Pattern, shift: int, depth: int | None) -> tuple[int, float]:
    """The rarity is near the symbols' frequency in the sample, which keeps the least risk small.

    A mean keeps the share of its right members, however wrong the others are. With no depth, the penalty is
    about that share, so that the search can raise the two together.
    """
    frequency = math.log2(pattern.counts.sum() / pattern.counts[0])
    rarity = min(max(round(frequency) + shift, len(pattern.counts).bit_length() + 1), 30)
    return rarity, 2.0 ** -min(depth or int(pattern.copies.max()).bit_length(), _BITS - rarity)


def small_densities() -> st.SearchStrategy[FiniteSample]:
    return unstructured(count_bits=1, copy_bits=2).map(_with_ratio)


@st.composite
def cyclic_shifts(draw: st.DrawFn) -> FiniteSample:
    """The rotations of one mass function, some symbols apart in risk."""
    weights = draw(st.lists(st.integers(1, 4), min_size=2, max_size=3))
    row = np.array([16 - sum(weights), *weights]) / 16
    P = np.array([np.roll(row, shift) for shift in range(len(row))])
    counts = [draw(st.integers(1, 20))] + [draw(st.integers(0, 12)) for _ in weights]
    return _with_ratio(FiniteSample("log", P, None, np.array(counts), np.ones(len(P), int)))


def _crowded_tiers(middle: Middle) -> Patterns:
    """Half have very many copies. A climb seldom gets there, since n must grow too to stay informative."""
    return st.sampled_from([0, 32]).flatmap(lambda bits: tiers(middle, 48, widest=1, least_bits=bits))


def hard_densities() -> st.SearchStrategy[FiniteSample]:
    return densities(_crowded_tiers(finite_middle))


@st.composite
def densities_on_any_grid(draw: st.DrawFn) -> dict[str, Any]:
    """The arguments of Theorem 3.1, for the log loss."""
    grid, middle = split_grid(draw)
    sample = draw(densities(tiers(lambda _: middle, copy_bits=48, widest=1)))
    return {"sample": sample, "grid": grid, "gap": draw(gaps), "median": draw(medians)}


@st.composite
def point_masses(draw: st.DrawFn) -> FiniteSample:
    """Mass functions that each sit on a symbol of their own, so that smoothing gives little mass back."""
    symbols = draw(st.integers(2, 16))
    P = np.eye(draw(st.integers(2, symbols)), symbols)
    return FiniteSample("log", P, None, draw(magnitudes(8)) * P[0].astype(int), np.ones(len(P), int))


@st.composite
def on_cells(draw: st.DrawFn) -> dict[str, Any]:
    """Densities that are constant on cells of a drawn length, so that they may exceed 1."""
    sample = _with_ratio(draw(unstructured(count_bits=16, copy_bits=0)))
    H, cell = np.unique(sample.H, axis=0), 2.0 ** draw(st.integers(-8, 1))
    sample = replace(sample, H=H / cell, copies=sample.copies[: len(H)])
    return {"sample": sample, "cell": cell, "median": draw(medians)}


@st.composite
def unbounded(draw: st.DrawFn, epsilon_of: Callable[[int], float]) -> FiniteSample:
    """Mass functions that may vanish, for Lemma 6.2. `epsilon_of(n)` is the smoothing that they will get."""
    if draw(st.integers(0, 3)) == 0:
        return draw(unstructured(count_bits=24, copy_bits=30, least=0))
    shift, depth = draw(_SHIFTS), draw(_DEPTHS)

    def middle(pattern: Pattern) -> float:
        epsilon, size, symbols = epsilon_of(pattern.counts.sum()), pattern.copies.sum(), len(pattern.counts)
        rarity, penalty = _rarity_and_penalty(pattern, shift, depth)
        right, wrong = ((1 - epsilon) * 2.0**-rarity * factor + epsilon / symbols for factor in (1, penalty))
        return finite_middle(pattern) * bounds.smoothed_gap(epsilon, size, symbols) / math.log(right / wrong)

    pattern = draw(_crowded_tiers(middle))
    return _masses(pattern, *_rarity_and_penalty(pattern, shift, depth))


epsilons = st.integers(2, 50).map(lambda k: 2.0 ** (k - 52)) | st.integers(1, 31).map(lambda k: k / 64)


@st.composite
def smoothed_by_any_epsilon(draw: st.DrawFn) -> dict[str, Any]:
    epsilon = draw(epsilons)
    return {"sample": draw(unbounded(lambda _: epsilon)), "epsilon": epsilon, "median": draw(medians)}
