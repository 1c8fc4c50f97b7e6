"""Strategies of mass functions on a finite alphabet, for the claims of Section 6."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify import mlsa_bounds as bounds

from .finite_cases import Samples, finite_middle, medians, small, widest_ratio
from .finite_sample import FiniteSample
from .patterns import Middle, Pattern, Patterns, Tiers, entering_at, magnitudes, tiers, worst_tiers

# Masses are multiples of 2^-52, so that each row sums to exactly 1 in floats.
_BITS = 52
_SHIFTS = st.integers(-1, 2)
_DEPTHS = st.none() | st.integers(1, 44)
_WORST, _TIERS = worst_tiers(copy_bits=48), tiers(copy_bits=48, widest=1)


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


def with_ratio(sample: FiniteSample) -> FiniteSample:
    return replace(sample, span=widest_ratio(sample.H))


@st.composite
def unstructured(draw: st.DrawFn, count_bits: int, copy_bits: int, least: int = 1) -> FiniteSample:
    """Each mass function favours one symbol. With `least` = 0 the others may have no mass."""
    symbols = draw(st.integers(2, 4))
    bits = draw(st.integers(3, 30))
    rows = []
    for _ in range(draw(st.integers(2, 5))):
        row = [
            min(draw(magnitudes(bits)) - 1 + least, (2**bits - 1) // (symbols - 1)) for _ in range(symbols)
        ]
        row[draw(st.integers(0, symbols - 1))] += 2**bits - sum(row)
        rows.append(row)
    counts = [draw(magnitudes(count_bits))] + [
        draw(magnitudes(count_bits)) * draw(st.booleans()) for _ in row[1:]
    ]
    copies = [draw(magnitudes(copy_bits)) if copy_bits else 1 for _ in rows]
    return FiniteSample("log", np.array(rows) / 2**bits, None, np.array(counts), np.array(copies))


def small_densities() -> Samples:
    """Free tables of positive numbers, and mass functions whose ratios may be huge or near 1."""
    return small("log") | unstructured(count_bits=1, copy_bits=2).map(with_ratio)


def _penalised(pattern: Pattern, shift: int = 0, depth: int | None = None) -> FiniteSample:
    return with_ratio(_masses(pattern, *_rarity_and_penalty(pattern, shift, depth)))


def densities(patterns: Patterns, count_bits: int = 24) -> Samples:
    """Mass functions with a bounded likelihood ratio: half of the given family, and half unstructured."""
    loose = unstructured(count_bits, copy_bits=30).map(with_ratio)
    return st.builds(_penalised, patterns, _SHIFTS, _DEPTHS) | loose


def contested_densities(middle: Middle) -> tuple[Samples, Samples]:
    """The worst samples known for a grid with that middle, and samples of every kind."""
    return st.builds(_penalised, entering_at(middle, _WORST), _SHIFTS), densities(entering_at(middle, _TIERS))


def _rarity_and_penalty(pattern: Pattern, shift: int, depth: int | None) -> tuple[int, float]:
    """The rarity is near the symbols' frequency in the sample, which keeps the least risk small.

    A mean keeps the share of its right members, however wrong the others are. With no depth, the penalty is
    about that share, so that the search can raise the two together.
    """
    frequency = math.log2(pattern.counts.sum() / pattern.counts[0])
    rarity = min(max(round(frequency) + shift, len(pattern.counts).bit_length() + 1), 30)
    return rarity, 2.0 ** -min(depth or int(pattern.copies.max()).bit_length(), _BITS - rarity)


@st.composite
def point_masses(draw: st.DrawFn) -> FiniteSample:
    """Mass functions that each sit on a symbol of their own, so that smoothing gives little mass back."""
    symbols = draw(st.integers(2, 16))
    P = np.eye(draw(st.integers(2, symbols)), symbols)
    return FiniteSample("log", P, None, draw(magnitudes(8)) * P[0].astype(int), np.ones(len(P), int))


@st.composite
def on_cells(draw: st.DrawFn) -> dict[str, Any]:
    """Densities that are constant on cells of a drawn length, so that they may exceed 1."""
    sample = with_ratio(draw(unstructured(count_bits=16, copy_bits=0)))
    H, cell = np.unique(sample.H, axis=0), 2.0 ** draw(st.integers(-8, 1))
    sample = replace(sample, H=H / cell, copies=sample.copies[: len(H)])
    return {"sample": sample, "cell": cell, "median": draw(medians)}


def _before_smoothing(drawn: Tiers, shift: int, depth: int | None, epsilon: float | None) -> FiniteSample:
    """Once it is smoothed by `epsilon`, or else by 1/n, the rivals enter at the middle of the grid."""

    def middle(pattern: Pattern) -> float:
        eps, size, symbols = epsilon or 1 / pattern.counts.sum(), pattern.copies.sum(), len(pattern.counts)
        rarity, penalty = _rarity_and_penalty(pattern, shift, depth)
        right, wrong = ((1 - eps) * 2.0**-rarity * factor + eps / symbols for factor in (1, penalty))
        return finite_middle(pattern) * bounds.smoothed_gap(eps, size, symbols) / math.log(right / wrong)

    pattern = drawn.entering_at(middle)
    return _masses(pattern, *_rarity_and_penalty(pattern, shift, depth))


def _with_epsilon(drawn: Tiers, shift: int, depth: int | None, epsilon: float) -> dict[str, Any]:
    return {"sample": _before_smoothing(drawn, shift, depth, epsilon), "epsilon": epsilon}


epsilons = st.integers(2, 50).map(lambda k: 2.0 ** (k - 52)) | st.integers(1, 31).map(lambda k: k / 64)
_MAY_VANISH = unstructured(count_bits=24, copy_bits=30, least=0)

SMOOTHED_BY_ANY_EPSILON = st.one_of(
    st.builds(_with_epsilon, _WORST, _SHIFTS, st.none(), st.integers(-50, -44).map(lambda k: 2.0**k)),
    st.builds(_with_epsilon, _WORST | _TIERS, _SHIFTS, _DEPTHS, epsilons),
    st.fixed_dictionaries({"sample": _MAY_VANISH, "epsilon": epsilons}),
)
SMOOTHED_BY_ONE_OVER_N = st.one_of(
    # A deeper penalty would add to L*, and be smoothed away.
    _WORST.map(lambda drawn: _before_smoothing(drawn, 0, drawn.risk.bit_length(), None)),
    st.builds(_before_smoothing, _TIERS, _SHIFTS, _DEPTHS, st.none()),
    _MAY_VANISH,
)
