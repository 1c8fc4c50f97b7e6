"""Families of error patterns: which hypothesis is wrong where. `finite_cases.py` dresses them in a loss."""

import itertools
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st


class Pattern(NamedTuple):
    wrong: np.ndarray
    counts: np.ndarray
    copies: np.ndarray


Middle = Callable[[Pattern], float]
"""How many extra errors make a hypothesis enter at the middle of the grid."""


@cache
def magnitudes(bits: int) -> st.SearchStrategy[int]:
    """Whole numbers of every size up to 2^bits."""
    return st.integers(1, 9) | st.integers(0, bits).map(lambda power: 2**power)


# Strategies are built once, outside the functions that draw from them: building one costs more than a draw.
_RISKS = magnitudes(30) | st.integers(20, 30).map(lambda power: 2**power)
_ENTRIES = st.sampled_from([1, 1, 1, 1, 1, 0, 0.5, 2, 2**40, 2**40])
_TIERS = st.sampled_from([2, 2, 3])
_JITTERS = st.sampled_from([0, 0, 0, -1, 1, -2, 2])


def bit_rows(rows: list[int], columns: int) -> np.ndarray:
    return (np.array(rows)[:, None] >> np.arange(columns) & 1).astype(bool)


@cache
@st.composite
def scattered(draw: st.DrawFn, count_bits: int, copy_bits: int) -> Pattern:
    """No structure at all."""
    counts = draw(st.lists(magnitudes(count_bits), min_size=1, max_size=6))
    rows = draw(st.lists(st.integers(0, 2 ** len(counts) - 1), min_size=2, max_size=8))
    copies = [draw(magnitudes(copy_bits)) if copy_bits else 1 for _ in rows]
    return Pattern(bit_rows(rows, len(counts)), np.array(counts), np.array(copies))


@st.composite
def tiers(draw: st.DrawFn, middle: Middle, copy_bits: int, widest: int, least_bits: int = 0) -> Pattern:
    """Groups of equally good hypotheses, each group wrong on points of its own.

    Aggregation is at its worst here: a group that enters near the middle of the grid spoils the upper half
    of the levels on its own points, while the best group spoils the lower half on the others.
    """
    risk = draw(_RISKS)
    blocks, copies = [], []
    for tier in range(draw(_TIERS)):
        rows = draw(st.integers(1, widest if tier else min(2, widest)))
        width = min(max(rows // 2 + draw(st.integers(0, 2 if tier else 0)), 1), max(rows - 1, 1))
        # Each row is wrong on `width` of the group's columns, and all of them on one more.
        windows = (np.arange(rows)[:, None] - np.arange(rows)) % rows < width
        blocks.append((np.c_[windows, np.ones(rows, bool)], [risk // width] * rows + [risk % width]))
        copies += [2 ** draw(st.integers(least_bits if tier else 0, copy_bits if tier else 0))] * rows
    wrong = np.zeros((len(copies), len(copies) + len(blocks) + 1), bool)
    top, shared = 0, []
    for tier, (block, _) in enumerate(blocks):
        wrong[top : top + len(block), top + tier : top + tier + len(block) + 1] = block
        top += len(block)
        shared.append(top + tier)
    # The last column is easy for everyone. It makes n large enough for a bound to be informative.
    easy = min(risk * (2 ** draw(st.integers(0, 14)) - 1), 2**39)
    counts = np.array([count for _, block_counts in blocks for count in block_counts] + [easy])
    centre = middle(Pattern(wrong, np.maximum(counts, 1), np.array(copies)))
    for column in shared[1:]:
        offset = min(max(0, round(draw(_ENTRIES) * centre) + draw(_JITTERS)), easy + 2**16)
        counts[column] += offset
        counts[-1] = max(0, counts[-1] - offset)
    return Pattern(wrong[:, counts > 0], counts[counts > 0], np.array(copies))


@st.composite
def ladders(draw: st.DrawFn) -> Pattern:
    """Ever more hypotheses at evenly spaced risks, so that many level sets grow by about a given factor."""
    rungs, spacing = draw(st.integers(1, 24)), draw(st.integers(1, 3))
    quarters, extra = draw(st.integers(3, 6)), draw(st.integers(0, 2))
    copies = [draw(st.integers(1, 2))]
    for _ in range(rungs):
        copies.append(max(1, sum(copies) * quarters // 4 + extra))
    return Pattern(np.tri(rungs + 1, rungs, -1, dtype=bool), np.full(rungs, spacing), np.array(copies))


@st.composite
def trees(draw: st.DrawFn) -> Pattern:
    """A class of VC dimension 1 whose level sets grow by about a given factor every two levels.

    Each hypothesis is a node of a tree, and is wrong on the edges from the root down to it.
    """
    depth, quarters, extra = draw(st.integers(2, 15)), draw(st.integers(7, 9)), draw(st.integers(0, 2))
    sizes = [1, draw(st.integers(2, 3))]
    while len(sizes) <= depth and sizes[-1] < 200:
        sizes.append(max(sizes[-1] + 1, sizes[-2] * quarters // 4 + extra))
    wrong = np.eye(sizes[-1], dtype=bool)
    for first, last in itertools.pairwise(sizes):
        wrong[first:last] |= wrong[first - 1]
    return Pattern(wrong[:, 1:], np.ones(sizes[-1] - 1, int), np.ones(sizes[-1], int))


def every_class(points: int) -> Iterator[np.ndarray]:
    """Every non-empty set of 0/1 patterns on that many points, once for each way up to their order."""
    patterns = bit_rows(list(range(2**points)), points)
    members = bit_rows(list(range(1, 2 ** len(patterns))), len(patterns))
    orders = itertools.permutations(range(points))
    codes = np.array([members @ 2 ** (patterns[:, order] @ 2 ** np.arange(points)) for order in orders])
    for chosen in members[codes[0] == codes.min(axis=0)]:
        yield patterns[chosen]
