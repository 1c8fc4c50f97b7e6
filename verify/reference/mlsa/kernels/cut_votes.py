"""The votes of thresholds and stumps, a block of levels at a time.

`ones[g, b]` counts the patterns that enter at level b of the block and are 1 on the group of points g.
"""

import numpy as np

from ..rationals import Array
from .lanes import prefetch
from .signature import kernel, reads, writes

_AHEAD = 12


@kernel(reads("int64"), reads("int64"), reads("int64"), reads("int64"), reads("int8"), writes("int32", 2))
def add_ones(groups: Array, segments: Array, firsts: Array, levels: Array, signs: Array, ones: Array) -> None:
    """Sweep one feature upward. Pattern j changes by `signs[j]` on entering the segment `firsts[j]`."""
    width = ones.shape[1]
    here = np.zeros(width, np.int32)
    for j in range(len(signs)):
        here[levels[j]] += signs[j] < 0
    j = 0
    for k in range(len(groups)):
        # The groups come in no order of memory, so each row would otherwise be waited for.
        coming = np.int64(ones.ctypes.data) + 4 * width * groups[min(k + _AHEAD, len(groups) - 1)]
        for offset in range(0, 4 * width + 1, 64):
            prefetch(coming + offset)
        while j < len(firsts) and firsts[j] <= segments[k]:
            here[levels[j]] += signs[j]
            j += 1
        group = groups[k]
        for b in range(width):
            ones[group, b] += here[b]


@kernel(
    writes("int32", 2),
    reads("int64"),
    reads("int64"),
    reads("int64"),
    reads("int64"),
    writes("int64"),
    writes("int64"),
)
def add_votes(
    ones: Array, labels: Array, drops: Array, sizes: Array, weights: Array, totals: Array, votes: Array
) -> None:
    """Count the tolerances that vote 1, and clear `ones`. `totals` carries O_s from block to block.

    `sizes` (N_s) and `weights` (how many tolerances have the floor s) start one level before the block.
    """
    for g in range(len(ones)):
        needed, weight, total, count = sizes[labels[g] :], weights[drops[g] :], totals[g], 0
        for b in range(len(sizes) - 1):
            previous, total = total, total + ones[g, b]
            count += weight[b] * (previous + total >= needed[b])
            ones[g, b] = 0
        totals[g] = total
        votes[g] += count
