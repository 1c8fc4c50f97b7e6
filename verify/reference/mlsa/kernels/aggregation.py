"""Both aggregation layers in floats.

Values are added by entry level in the order of the rows, and the levels are then added in order. So the
rounding of a mean depends on the level sets alone, never on the label that was left out.
"""

import numpy as np
from numba import types

from ..rationals import Array
from .lanes import padded
from .signature import FLAG, INTEGER, MATRIX, VECTOR, helper, kernel, reads, writes

BUCKETS = types.Tuple(
    [writes("boolean"), writes("float64", 2), writes("float64", 2), writes("float64"), writes("int32", 2)]
)
BYTES_PER_BUCKET = 20


def empty_buckets(levels: int, width: int) -> tuple[Array, ...]:
    """(used, sums, masses, everywhere, shifts), by level and column. A level is cleared on first use.

    The mass of a level set is that of `masses` and `everywhere` up to its level, plus its own shift.
    Two spare levels take what never enters.
    """
    sums, masses, shifts = (padded(levels + 2, width, kind) for kind in ("f8", "f8", "i4"))
    return np.zeros(levels + 2, bool), sums, masses, np.zeros(levels + 2), shifts


@helper
def open_level(buckets: tuple[Array, ...], k: int) -> None:
    used, sums, masses, _, shifts = buckets
    if not used[k]:
        used[k] = True
        for i in range(sums.shape[1]):
            sums[k, i] = masses[k, i] = shifts[k, i] = 0


@kernel(MATRIX, reads("int32", 2), VECTOR, BUCKETS)
def add_members(values: Array, levels: Array, copies: Array, buckets: tuple[Array, ...]) -> None:
    """Add each value to the sum and the mass of its entry level and column."""
    n, sums, masses = values.shape[1], buckets[1], buckets[2]
    for h in range(len(values)):
        row, level, weight = values[h], levels[h], copies[h]
        first = last = level[0]
        for i in range(n):
            first, last = min(first, level[i]), max(last, level[i])
        if last - first < n:
            for k in range(first, last + 1):
                open_level(buckets, k)
        else:
            for i in range(n):
                open_level(buckets, level[i])
        for i in range(n):
            entry = np.uint32(level[i])
            sums[entry, i] += weight * row[i]
            masses[entry, i] += weight


@kernel(reads("int64"), FLAG, BUCKETS, writes("float64", 2))
def accumulate(starts: Array, vote: bool, buckets: tuple[Array, ...], totals: Array) -> None:
    """Replace the sums of the levels in `starts` by their inner predictions. `totals` starts at zero."""
    _, sums, masses, everywhere, shifts = buckets
    total, entered = totals[0], totals[1]
    for k in starts:
        for i in range(len(total)):
            total[i] += sums[k, i]
            entered[i] += masses[k, i] + everywhere[k]
            mass = entered[i] + shifts[k, i]
            sums[k, i] = (1.0 if 2 * total[i] >= mass else 0.0) if vote else total[i] / mass


@kernel(MATRIX, reads("int64"), INTEGER, INTEGER, writes("float64"), writes("float64", 2))
def select(inner: Array, starts: Array, length: int, rank: int, result: Array, scratch: Array) -> None:
    """Each column's inner prediction of that rank among all `length` levels, by weighted quickselect."""
    values, spans = scratch[0], scratch[1]
    for i in range(len(result)):
        size, end = 0, length
        for j in range(len(starts) - 1, -1, -1):
            k = starts[j]
            values[size], spans[size] = inner[k, i], end - k
            if j == 0 or inner[starts[j - 1], i] != inner[k, i]:
                size, end = size + 1, k
        # Past the last entry the prediction repeats, so the top level's is the likeliest median.
        wanted, pivot = float(rank), values[0]
        while True:
            below = equal = 0.0
            for j in range(size):
                below += spans[j] * (values[j] < pivot)
                equal += spans[j] * (values[j] == pivot)
            if below <= wanted < below + equal:
                break
            side = 1.0 if wanted >= below else -1.0
            wanted -= below + equal if wanted >= below else 0.0
            kept = 0
            for j in range(size):
                value = values[j]
                values[kept], spans[kept] = value, spans[j]
                kept += side * value > side * pivot
            size, pivot = kept, values[kept >> 1]
        result[i] = pivot
