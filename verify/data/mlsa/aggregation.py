"""One run of Algorithm 1 on the grid of a corollary."""

from dataclasses import dataclass

import numpy as np

from ... import mlsa_bounds as bounds
from ..dataset import Floats, Indices


@dataclass(frozen=True, eq=False, kw_only=True)
class Aggregation:
    """Errors are means over the rows."""

    loss: str
    corollary: str
    description: str
    predictions: Floats
    loo: float
    best: float
    best_name: str
    bound: float
    trivial: float
    """The error of following the worst model on every row, which no vote or average can exceed."""
    ceiling: float = np.inf
    """The error of the worst predictions within the target's range. No wild model raises it."""
    gap: float
    class_size: int
    level_sizes: Indices
    """|H_t| for t = 0, Δ, ..., (K + 1)Δ, where the grid is Δ, ..., KΔ."""
    remarks: tuple[str, ...] = ()
    breach: str = ""
    """Where a loss exceeds Δ, if one does. Then the corollary does not apply."""

    @property
    def levels(self) -> int:
        return len(self.level_sizes) - 2

    @property
    def growth(self) -> Floats:
        """|H_{t+Δ}| / |H_{t-Δ}| at each level of the grid."""
        return self.level_sizes[2:] / self.level_sizes[:-2]

    @property
    def good_levels(self) -> int:
        return int((self.growth <= bounds.GROWTH).sum())

    @property
    def informative(self) -> bool:
        return not self.breach and not self.ignores_labels and self.bound < min(self.trivial, self.ceiling)

    @property
    def ignores_labels(self) -> bool:
        return not self.breach and mostly_whole(self.level_sizes, self.class_size)


def mostly_whole(level_sizes: Indices, class_size: int) -> bool:
    """If so, most leave-one-out level sets are the whole class too (Lemma D.1), and decide the median."""
    return 2 * int((level_sizes[:-2] == class_size).sum()) > len(level_sizes) - 2


def tolerances(levels: float, gap: float) -> Floats:
    """0, Δ, ..., (K + 1)Δ: the grid, with a neighbour at each end."""
    return gap * np.arange(int(levels) + 2.0)
