"""VC dimensions: computed for an explicit matrix, bounded for stumps."""

import math
from typing import Any

import numpy as np

from ...errors import InputError
from .classes import distinct
from .rationals import ratio

# In intersections of two sets of rows, weighted by their length: about a second.
_MOST_WORK = 10**7


def vc_dimension(matrix: Any) -> int:
    """The size of the largest set of columns on which the rows show every 0/1 pattern.

    The problem is hard in general, so the search has a fixed budget and raises InputError beyond it.
    """
    patterns = distinct(matrix)
    size = len(patterns)
    everyone = (1 << size) - 1
    packed = np.packbits(patterns.T, axis=1, bitorder="little")
    # A column is the set of rows with a 1 there. It shatters just what its complement does.
    ones = (int.from_bytes(column.tobytes(), "little") for column in packed)
    columns = sorted({min(rows, everyone ^ rows) for rows in ones} - {0}, key=int.bit_count, reverse=True)
    best, work, cost = 0, 0.0, 1 + size / 2048

    def extend(cells: list[int], candidates: list[int], depth: int) -> None:
        """`cells` groups the rows by their pattern on `depth` shattered columns."""
        nonlocal best, work
        best = max(best, depth)
        work += (len(cells) + 2) * 4 * cost
        if work > _MOST_WORK:
            raise InputError(
                f"the VC dimension of this {size} x {patterns.shape[1]} matrix is too costly to compute; "
                f"it lies between {best} and {size.bit_length() - 1}"
            )
        cells.sort(key=int.bit_count)
        # To beat the best, each cell must still be halved best + 1 - depth times.
        if cells[0].bit_count() >> (best + 1 - depth) == 0:
            return
        for cell in cells:
            work += len(candidates) * cost
            candidates = [column for column in candidates if 0 != column & cell != cell]
        for j, column in enumerate(candidates):
            if depth + len(candidates) - j <= best or cells[0].bit_count() >> (best + 1 - depth) == 0:
                return
            halves = [half for cell in cells for half in (cell & column, cell & ~column)]
            extend(halves, candidates[j + 1 :], depth + 1)

    extend([everyone], columns, 0)
    return best


def stumps_vc_bound(features: Any) -> int:
    """An upper bound on the VC dimension of `stumps` in that many features.

    On d points a feature's upper sets form a chain, and so do its lower sets. So each feature gives at most
    two patterns with exactly floor(d/2) ones, and shattering needs all C(d, floor(d/2)) of them.
    """
    p, denominator = ratio(features, "the number of features")
    if p < 1 or denominator != 1:
        raise InputError(f"the number of features must be a positive integer; found {features}")
    d = 1
    while math.comb(d + 1, (d + 1) // 2) <= 2 * p:
        d += 1
    return d
