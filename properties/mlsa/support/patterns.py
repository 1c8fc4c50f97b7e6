"""Families of error patterns: which hypothesis is wrong where. `finite_cases.py` dresses them in a loss.

From free tables the search gets to between a quarter and three quarters of the ratios that these reach.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st


class Pattern(NamedTuple):
    wrong: np.ndarray
    counts: np.ndarray
    copies: np.ndarray


Patterns = st.SearchStrategy[Pattern]
Middle = Callable[[Pattern], float]
"""How many extra errors make a hypothesis enter at the middle of the grid."""


def powers_of_2(least: int, most: int) -> st.SearchStrategy[int]:
    return st.integers(least, most).map(lambda power: 2**power)


@cache
def magnitudes(bits: int) -> st.SearchStrategy[int]:
    """Whole numbers of every size up to 2^bits."""
    return st.integers(1, 16) | powers_of_2(0, bits)


def bit_rows(rows: Sequence[int], columns: int) -> np.ndarray:
    return (np.array(rows)[:, None] >> np.arange(columns) & 1).astype(bool)


def _scattered(counts: list[int], rows: list[tuple[int, int]]) -> Pattern:
    errors, copies = zip(*rows, strict=True)
    return Pattern(bit_rows(errors, len(counts)), np.array(counts), np.array(copies))


def scattered(count_bits: int, copy_bits: int) -> Patterns:
    """No structure at all, and multiplicities of every size."""
    counts = st.lists(magnitudes(count_bits), min_size=1, max_size=6)
    rows = st.lists(st.tuples(st.integers(0, 63), magnitudes(copy_bits)), min_size=2, max_size=8)
    return st.builds(_scattered, counts, rows)


_FAR = 2**40
"""An entry beyond every grid. Such a group misleads only a rule that ignores the labels."""


class _Tier(NamedTuple):
    """Equally good hypotheses, each wrong on `rows // 2 + majority` of the tier's own `rows` points."""

    rows: int
    copies: int = 1
    majority: int = 1
    entry: float = 1
    """Its excess risk is this multiple of the grid's middle, plus `jitter`."""
    jitter: int = 0


class Tiers(NamedTuple):
    """Groups of equally good hypotheses, each group wrong on points of its own."""

    risk: int
    """That of the best group, which has `leaders` members."""
    ease: int
    """About n over that risk. A bound is informative only where this is large."""
    leaders: int
    rivals: Sequence[_Tier]

    def entering_at(self, middle: Middle) -> Pattern:
        groups = [_Tier(self.leaders), *self.rivals]
        tier_of = np.repeat(range(len(groups)), [tier.rows for tier in groups])
        rows = np.array([groups[k].rows for k in tier_of])
        widths = np.array([max(1, min(tier.rows // 2 + tier.majority, tier.rows - 1)) for tier in groups])
        place = np.arange(len(rows))
        own = (tier_of[:, None] == tier_of) & ((place[:, None] - place) % rows < widths[tier_of])
        # The members of each group share one more point, and the last point is easy for everyone.
        wrong = np.c_[own, tier_of[:, None] == np.arange(len(groups) + 1)]
        easy = min(self.risk * (self.ease - 1), 2**39)
        counts = np.r_[self.risk // widths[tier_of], self.risk % widths, easy]
        copies = np.array([groups[k].copies for k in tier_of])
        centre = middle(Pattern(wrong, np.maximum(counts, 1), copies))
        for shared, tier in enumerate(self.rivals, len(own) + 1):
            excess = min(max(0, round(tier.entry * centre) + tier.jitter), easy + 2**16)
            counts[shared] += excess
            counts[-1] = max(0, counts[-1] - excess)
        return Pattern(wrong[:, counts > 0], counts[counts > 0], copies)


def entering_at(middle: Middle, family: st.SearchStrategy[Tiers]) -> Patterns:
    return family.map(lambda drawn: drawn.entering_at(middle))


def tiers(copy_bits: int, widest: int) -> st.SearchStrategy[Tiers]:
    rival = st.builds(
        _Tier,
        rows=st.integers(1, widest),
        copies=powers_of_2(0, copy_bits),
        majority=st.integers(0, 2),
        entry=st.sampled_from([1, 1, 1, 1, 1, 0, 0.5, 2, _FAR, _FAR]),
        jitter=st.sampled_from([0, 0, 0, -1, 1, -2, 2]),
    )
    leaders, rivals = st.integers(1, min(2, widest)), st.lists(rival, min_size=1, max_size=2)
    return st.builds(Tiers, magnitudes(30), powers_of_2(0, 14), leaders, rivals)


def worst_tiers(copy_bits: int, voters: int = 1) -> st.SearchStrategy[Tiers]:
    """The tiers on which aggregation does worst, and to which a climb seldom gets.

    A heavy group enters at the middle of the grid and spoils the upper half of the levels on its own points,
    while the best group spoils the lower half on the others. With several `voters` in the heavy group, each
    group errs on nearly twice as many points as any of its members.
    """
    copies, entries = powers_of_2(copy_bits * 7 // 8, copy_bits), st.sampled_from([1, 1, _FAR])
    rival = st.builds(lambda times, entry: _Tier(voters, times, entry=entry), copies, entries)
    sizes = powers_of_2(22, 30), powers_of_2(3, 10), st.just(min(2, voters))
    return st.builds(Tiers, *sizes, st.tuples(rival))


def _ladder(rungs: int, spacing: int = 2, first: int = 1, quarters: int = 4, extra: int = 1) -> Pattern:
    copies = [first]
    for _ in range(rungs):
        copies.append(max(1, sum(copies) * quarters // 4 + extra))
    return Pattern(np.tri(rungs + 1, rungs, -1, dtype=bool), np.full(rungs, spacing), np.array(copies))


def ladders(tallest: int = 50) -> Patterns:
    """Ever more hypotheses at evenly spaced risks, so that many level sets grow by about a given factor.

    In half of them that factor is just over 2 at every level, which is the worst case.
    """
    shape = st.integers(1, 3), st.integers(1, 2), st.integers(3, 6), st.integers(0, 2)
    return st.builds(_ladder, st.integers(1, tallest)) | st.builds(
        _ladder, st.integers(1, min(tallest, 24)), *shape
    )


def _tree(depth: int, second: int = 2, quarters: int = 8, extra: int = 1) -> Pattern:
    sizes = [1, second]
    while len(sizes) <= depth and sizes[-1] < 200:
        sizes.append(max(sizes[-1] + 1, sizes[-2] * quarters // 4 + extra))
    wrong = np.eye(sizes[-1], dtype=bool)
    for first, last in itertools.pairwise(sizes):
        wrong[first:last] |= wrong[first - 1]
    return Pattern(wrong[:, 1:], np.ones(sizes[-1] - 1, int), np.ones(sizes[-1], int))


def trees() -> Patterns:
    """A class of VC dimension 1 whose level sets grow as those of `ladders` do.

    Each hypothesis is a node of a tree, and is wrong on the edges from the root down to it.
    """
    shape = st.integers(2, 3), st.integers(7, 9), st.integers(0, 2)
    return st.builds(_tree, st.integers(8, 15)) | st.builds(_tree, st.integers(2, 15), *shape)


def every_class(points: int) -> Iterator[np.ndarray]:
    """Every non-empty set of 0/1 patterns on that many points, once for each way up to their order."""
    patterns = bit_rows(list(range(2**points)), points)
    members = bit_rows(list(range(1, 2 ** len(patterns))), len(patterns))
    orders = itertools.permutations(range(points))
    codes = np.array([members @ 2 ** (patterns[:, order] @ 2 ** np.arange(points)) for order in orders])
    for chosen in members[codes[0] == codes.min(axis=0)]:
        yield patterns[chosen]
