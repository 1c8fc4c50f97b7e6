"""MLSA for thresholds and stumps without the |H| x n matrix.

Write N_s for the number of patterns within s errors of the best, and O_s(i) for those of them that are 1 at
point i. Leaving i out forgives the patterns that err there, and lowers the least risk by d = 1 if a best
pattern does (else d = 0). So with s = floor(t) - d, H_{t,i} holds the patterns within s that are right at i
and those within s + 1 that are wrong. Its vote is 1 if O_s(i) + O_{s+1}(i) >= N_{s + y_i}.
"""

from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np

from ...errors import InputError
from .cut_class import CutClass
from .grid import read_grid
from .median import middle_ranks
from .rationals import Array, objects

# Levels times groups of points times features. The paper's grid on 10^6 points needs at most 4e8 a feature.
_MOST_WORK = 5e10
_BLOCK = 32  # levels counted in one sweep of a feature


def mlsa_predict_thresholds(x: Any, y: Any, *, grid: Any, median: str = "upper") -> Array:
    """`mlsa_predict(thresholds(x), y, loss="zero_one", ...)`, in memory linear in n."""
    return _predict(CutClass(x, y, stumps=False), grid, median)


def mlsa_predict_stumps(X: Any, y: Any, *, grid: Any, median: str = "upper") -> Array:
    """`mlsa_predict(stumps(X), y, loss="zero_one", ...)`, in memory linear in the size of X."""
    return _predict(CutClass(X, y, stumps=True), grid, median)


def _predict(patterns: CutClass, grid: Any, median: str) -> Array:
    tolerances = read_grid(grid, "zero_one")
    low, high = middle_ranks(len(tolerances), median)
    floors = Counter(min(t, len(patterns.labels)) for t in tolerances.floors(1))
    excesses = sorted({0} | {t + step for t in floors for step in (-1, 0, 1)})
    groups = _Groups(patterns, excesses)
    weights = np.array([0] + [floors[excess] for excess in excesses])
    zeros = len(tolerances) - groups.votes(weights, excesses.index(0))
    halves = ((zeros <= low).astype(np.int8) + (zeros <= high))[groups.of_point]
    return objects([Fraction(k, 2) for k in range(3)])[halves] if patterns.exact else halves / 2


class _Groups:
    """The points, grouped by their labels and by every pattern within the grid."""

    def __init__(self, patterns: CutClass, excesses: list[int]) -> None:
        n, least = len(patterns.labels), patterns.risks().least_risk
        self._sizes, features = np.zeros(len(excesses) + 1, np.int64), []
        key, distinct_keys = patterns.labels.astype(np.int64), 2
        for order, (cuts, signs, risks) in zip(patterns.orders, patterns.patterns(), strict=True):
            near = (risks <= least + excesses[-1]).nonzero()[0]
            if not len(near):
                continue
            # The cuts that matter divide the feature into segments.
            edges, first_above = np.unique(cuts[near], return_inverse=True)
            segment = np.empty(n, order.dtype)
            segment[order] = np.arange(len(edges) + 1).repeat(np.diff(edges, prepend=0, append=n))
            if distinct_keys * (len(edges) + 1) >= 2**62:
                key, distinct_keys = np.unique(key, return_inverse=True)[1], n
            key, distinct_keys = key * (len(edges) + 1) + segment, distinct_keys * (len(edges) + 1)
            steps = np.searchsorted(excesses, risks[near] - least)
            by_step = np.argsort(steps)
            features.append((segment, first_above[by_step] + 1, steps[by_step], signs[near][by_step]))
            self._sizes[1:] += np.bincount(steps, minlength=len(excesses)).cumsum()
        _, members, self.of_point = np.unique(key, return_index=True, return_inverse=True)
        self._labels = patterns.labels[members].astype(np.int64)
        if len(excesses) * len(members) * len(features) > _MOST_WORK:
            raise InputError(
                f"the grid is too long for this sample: {len(excesses)} levels x {len(members)} groups "
                f"of points x {len(features)} features is above the limit of {_MOST_WORK:.0e}"
            )
        self._features: list[tuple[Array, ...]] = []
        while features:
            segment, *rest = features.pop()
            upward = np.argsort(segment[members])
            self._features.append((upward, segment[members[upward]].astype(np.int64), *rest))

    def votes(self, weights: Array, best: int) -> Array:
        """How many tolerances vote 1 in each group. The best patterns enter at the step `best`.

        Entry s + 1 of `weights` is the number of tolerances whose floor is the excess of step s.
        """
        from .kernels.cut_votes import add_votes

        labels, steps = self._labels, len(weights) - 1
        best_ones = self._add_ones(best, np.zeros((len(labels), 1), np.int32))[:, 0]
        drops = np.where(labels, best_ones < self._sizes[best + 1], best_ones > 0).astype(np.int64)
        totals, votes = np.zeros((2, len(labels)), np.int64)
        ones = np.zeros((len(labels), min(steps, _BLOCK)), np.int32)
        for start in range(0, steps, _BLOCK):
            block = slice(start, start + _BLOCK + 1)
            add_votes(
                self._add_ones(start, ones), labels, drops, self._sizes[block], weights[block], totals, votes
            )
        return votes

    def _add_ones(self, start: int, ones: Array) -> Array:
        """Add the patterns that enter at the steps from `start` on, one step for each column of `ones`."""
        from .kernels.cut_votes import add_ones

        for groups, segments, firsts, steps, signs in self._features:
            low, high = np.searchsorted(steps, (start, start + ones.shape[1]))
            if high > low:
                new = low + np.argsort(firsts[low:high])
                add_ones(groups, segments, firsts[new], steps[new] - start, signs[new], ones)
        return ones
