"""Thresholds and stumps on a sample, held as cuts of sorted features in place of an |H| x n matrix."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import InputError
from .classes import read_points
from .grid import read_tolerances
from .problem import read_labels
from .rationals import Array


@dataclass(frozen=True)
class CutRisks:
    """The full-sample 0-1 risks of a class's distinct patterns."""

    histogram: Array  # Entry r is the number of patterns with r errors.

    @property
    def least_risk(self) -> int:
        return int(np.argmax(self.histogram > 0))

    @property
    def class_size(self) -> int:
        return int(self.histogram.sum())

    def level_set_sizes(self, grid: Any) -> Array:
        """|H_t| for each tolerance, in any order; 0 for a negative one."""
        sizes = self.histogram[self.least_risk :].cumsum()
        floors = read_tolerances(grid, "zero_one").floors(1)
        return np.array([sizes[min(t, len(sizes) - 1)] if t >= 0 else 0 for t in floors])


def threshold_risks(x: Any, y: Any) -> CutRisks:
    """The least risk, size and level-set sizes of `thresholds(x)`, without building it."""
    return CutClass(x, y, stumps=False).risks()


def stump_risks(X: Any, y: Any) -> CutRisks:
    """The least risk, size and level-set sizes of `stumps(X)`, without building it."""
    return CutClass(X, y, stumps=True).risks()


class CutClass:
    """Cut c of a feature parts its c smallest points from the rest.

    It gives the pattern that is 1 above the cut (sign +1) and, for stumps, the one that is 1 below (sign -1).
    """

    def __init__(self, X: Any, y: Any, *, stumps: bool) -> None:
        points = read_points(X, "X", 2) if stumps else read_points(X, "x", 1)[:, None]
        labels = read_labels(y, "zero_one")
        n, p = points.shape
        if labels.shape != (n,):
            raise InputError(f"y must have one label per point, {n}; its shape is {labels.shape}")
        self.exact = "O" in (points.dtype.kind, labels.dtype.kind)
        self.labels, self._stumps = labels == 1, stumps
        self.orders = np.empty((p, n), np.int32 if n < 2**31 else np.int64)
        self._kept = np.zeros((p, n + 1), bool)
        for order, kept, column in zip(self.orders, self._kept, points.T, strict=True):
            order[:] = np.argsort(column)
            ordered = column[order]
            kept[1:-1] = ordered[1:] != ordered[:-1]
        # The two constant patterns, once each.
        self._kept[0, 0], self._kept[0, n] = True, not stumps
        if p > 1:
            self._drop_repeated_cuts()

    def patterns(self) -> Iterator[tuple[Array, Array, Array]]:
        """For each feature, the cuts, signs and risks of the patterns that no earlier feature gives."""
        n, zeros = len(self.labels), np.count_nonzero(~self.labels)
        for order, kept in zip(self.orders, self._kept, strict=True):
            cuts = kept.nonzero()[0]
            ones_below = np.append(0, self.labels[order].cumsum())[cuts]
            risks, signs = zeros + 2 * ones_below - cuts, np.ones(len(cuts), np.int8)
            if self._stumps:
                yield np.append(cuts, cuts), np.append(signs, -signs), np.append(risks, n - risks)
            else:
                yield cuts, signs, risks

    def risks(self) -> CutRisks:
        histogram = np.zeros(len(self.labels) + 1, np.int64)
        for _, _, risks in self.patterns():
            histogram += np.bincount(risks, minlength=len(histogram))
        return CutRisks(histogram)

    def _drop_repeated_cuts(self) -> None:
        """Two features can part the sample alike. Hashes of the parts find suspects, and each is verified."""
        n = self.orders.shape[1]
        features, cuts = self._kept[:, 1:].nonzero()
        sums = _hash_keys(n)[self.orders].cumsum(axis=1)
        below = sums[self._kept[:, 1:]]
        # One feature's top may be another's bottom, so a cut's hash ignores which part is which.
        hashes = np.minimum(below, sums[0, -1] - below)
        ordered = np.sort(hashes)
        shared = np.unique(ordered[1:][ordered[1:] == ordered[:-1]])
        if not len(shared):
            return
        suspects = (shared.take(np.searchsorted(shared, hashes), mode="clip") == hashes).nonzero()[0]
        while len(suspects):
            # Each cut is compared with the first of its hash. Only a collision leaves any for another round.
            _, first, group = np.unique(hashes[suspects], return_index=True, return_inverse=True)
            leaders = suspects[first][group]
            later = suspects != leaders
            suspects, leaders = suspects[later], leaders[later]
            for pair in np.unique(features[suspects] * len(sums) + features[leaders]).tolist():
                self._drop_cuts_of(*divmod(pair, len(sums)))
            suspects = suspects[self._kept[features[suspects], cuts[suspects] + 1]]

    def _drop_cuts_of(self, j: int, earlier: int) -> None:
        """Drop the cuts of feature j that the earlier feature gives too, either way round."""
        if j == earlier:
            return
        steps = np.arange(self.orders.shape[1])
        position = np.empty_like(steps)
        for way in (1, -1):
            position[self.orders[j, ::way]] = steps
            same = np.maximum.accumulate(position[self.orders[earlier]]) == steps
            self._kept[j, ::way][1:] &= ~(same & self._kept[earlier, 1:])


def _hash_keys(n: int) -> Array:
    return np.random.default_rng(0).integers(2**64, size=n, dtype=np.uint64)
