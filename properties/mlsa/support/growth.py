"""The two halves of Assumption 3.2, measured on a sample. Tolerances and gaps are multiples of M."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import assume

from verify import Relation, at_most, floor, subset
from verify.mlsa_bounds import GOOD_SHARE, GROWTH, finite_levels

from .finite_sample import FiniteSample


def whole_grid(length: Any) -> range:
    """{1, 2, ..., length}, rounded down. An empty grid is outside every statement."""
    assume(length >= 1)
    return range(1, floor(length) + 1)


def finite_grid(sample: FiniteSample) -> range:
    """The grid of Sections 5 and 6, for a sample that meets their bound M."""
    sample.assume_bounded()
    return whole_grid(finite_levels(sample.size))


def neighbours(sample: FiniteSample, grid: Sequence[Any], gap: Any = 1) -> list[np.ndarray]:
    """H_{t-Δ} and H_{t+Δ} for each t."""
    return np.split(sample.level_sets([t + sign * gap for sign in (-1, 1) for t in grid]), 2)


def sandwich(sample: FiniteSample, t: Any, gap: Any) -> dict[str, Relation]:
    (inner,), (outer,) = neighbours(sample, [t], gap)
    (left_out,) = sample.leave_one_out_level_sets([t])
    moved = (left_out != sample.level_sets([t])).any()
    return {
        "H_{t-Δ} in H_{t,i}, as pairs (i, h)": subset(inner, left_out, informative=moved),
        "H_{t,i} in H_{t+Δ}, as pairs (i, h)": subset(left_out, outer, informative=moved),
    }


def least_growth(sample: FiniteSample, grid: Sequence[Any], gap: Any) -> list[tuple[int, int] | None]:
    """μ(H_{t+Δ}) and μ(H_{t-Δ}) for each t, or None where Assumption 3.2 holds for no C_g."""
    assume(gap > 0 and min(grid) >= 0)
    inner, outer = neighbours(sample, grid, gap)
    left_out = sample.leave_one_out_level_sets(grid)
    holds = ((inner[:, None] <= left_out) & (left_out <= outer[:, None])).all(axis=(1, 2)) & inner.any(axis=1)
    pairs = zip(sample.measure(outer).tolist(), sample.measure(inner).tolist(), strict=True)
    return [pair if ok else None for pair, ok in zip(pairs, np.ravel(holds), strict=True)]


def bad_levels(sample: FiniteSample, grid: Sequence[Any]) -> tuple[np.ndarray, np.ndarray]:
    """Which levels more than double, and μ(H_{t+Δ}) at each. An empty H_{t-Δ} makes a level bad."""
    inner, outer = map(sample.measure, neighbours(sample, grid))
    return outer > GROWTH * inner, outer


def few_bad_levels(sample: FiniteSample, grid: Sequence[Any]) -> Relation:
    """The count that Lemmas 4.1, 5.1 and 6.1 make."""
    s = int(bad_levels(sample, grid)[0].sum())
    return at_most(s, (1 - GOOD_SHARE) * len(grid), informative=s > 0)


def doubling(sample: FiniteSample, grid: Sequence[Any]) -> Relation:
    """The step that their proofs share."""
    bad, outer = bad_levels(sample, grid)
    assume(bad.any())
    return at_most(2 ** -(-int(bad.sum()) // 2), int(outer[bad][-1]))
