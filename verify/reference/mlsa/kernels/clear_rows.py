"""The usual row, placed and added in one vectorised sweep.

A row is clear if at most two tolerances lie within its reach, and floats decide both at every column. It then
enters at one of three levels. The sums come out as `add_members` leaves them, to the last bit. They must,
because whether a row is clear depends on the labels.
"""

import numpy as np

from ..rationals import Array
from .aggregation import BUCKETS, open_level
from .lanes import LANES, add_three_ways, prefetch
from .levels import count_below, loss_of
from .signature import INTEGER, MATRIX, VECTOR, helper, kernel, reads, writes

_ROWS_AHEAD = 2


@kernel(MATRIX, VECTOR, writes("int32"))
def mark_first_levels(bounds: Array, edges: Array, firsts: Array) -> None:
    """Write the first level where each row can enter, if there are at most three. For losses >= 0."""
    least_low = least_high = np.inf
    for h in range(len(bounds)):
        least_low, least_high = min(least_low, bounds[h, 0] - bounds[h, 2]), min(least_high, bounds[h, 1])
    for h in range(len(bounds)):
        first = count_below(edges, bounds[h, 0] - bounds[h, 2] - least_high)
        if bounds[h, 1] - least_low <= edges[min(first + 2, len(edges) - 1)]:
            firsts[h] = first


@helper
def _address(matrix: Array, row: int) -> int:
    return int(np.int64(matrix.ctypes.data) + row * matrix.strides[0])


@kernel(
    MATRIX,
    INTEGER,
    VECTOR,
    INTEGER,
    MATRIX,
    MATRIX,
    VECTOR,
    reads("int32"),
    VECTOR,
    BUCKETS,
    writes("float64", 2),
)
def add_clear_rows(
    table: Array,
    start: int,
    labels: Array,
    power: int,
    bounds: Array,
    least: Array,
    edges: Array,
    firsts: Array,
    copies: Array,
    buckets: tuple[Array, ...],
    scratch: Array,
) -> int:
    """Add the columns from `start` on, up to the first row that is not clear. Returns how many rows are done.

    The arguments are named as in `find_levels` and `add_members`. `scratch` is as wide as the buckets, and
    the copies must total less than 2^31.
    """
    _, sums, _, everywhere, shifts = buckets
    n, high, credits, values, widest = len(labels), least[1], scratch[0], scratch[1], 0.0
    for i in range(n):
        widest = max(widest, high[i] - least[0, i])
    for h in range(len(table)):
        k, risk_low, risk_high, weight = firsts[h], bounds[h, 0], bounds[h, 1], copies[h]
        if k < 0:
            return h
        if k == len(edges) - 2:
            continue
        # The row is within a tolerance where its credit, the held-out loss plus the least risk, is this much.
        early, late = risk_low - edges[k], risk_low - edges[k + 1]
        blur, doubt = 2 * (risk_high - risk_low + widest) + risk_high * 2.0**-48, False
        for i in range(n):
            value = table[h, np.uint64(start + i)]
            credit = loss_of(value - labels[i], power) + high[i]
            credits[i], values[i] = credit, weight * value
            doubt |= (abs(credit - early) <= blur) | (abs(credit - late) <= blur)
        if doubt:
            return h
        for level in range(k, k + 3):
            open_level(buckets, level)
        everywhere[k + 1] += weight
        sources, coming = (_address(scratch, 0), _address(scratch, 1)), _address(table, h + _ROWS_AHEAD)
        sum_rows = _address(sums, k), _address(sums, k + 1), _address(sums, k + 2)
        shift_rows = _address(shifts, k), _address(shifts, k + 1)
        for i in range(0, n, LANES):
            prefetch(coming + 8 * (start + i))
            add_three_ways(sources, (early, late), np.int32(weight), sum_rows, shift_rows, i)
    return len(table)
