"""Risks with error bounds, and the entry levels that those bounds decide.

`power` selects the loss of a residual r = source - label: r itself for 0, |r| for 1, r^2 for 2.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ..rationals import Array
from .signature import INTEGER, MATRIX, VECTOR, helper, kernel, unordered_helper, writes

# Up to this many tolerances, comparing a whole row with each beats bisection.
_FEW = 8


@helper
def loss_of(residual: float, power: int) -> float:
    return residual * residual if power == 2 else abs(residual) if power == 1 else residual


@helper
def count_below(edges: Array, value: float) -> int:
    first, length = 0, len(edges) - 1
    while length > 1:
        half = length >> 1
        first += half if edges[first + half - 1] < value else 0
        length -= half
    return first


@kernel(VECTOR)
def fraction_bits(values: Array) -> int:
    """The least b >= 0 for which every value is a multiple of 2^-b."""
    bits = 0
    for i in range(len(values)):
        word = np.float64(abs(values[i])).view(np.int64)
        needed = 1075 - max(word >> 52, np.int64(1)) - trailing_zeros(word | (1 << 52))
        bits = max(bits, needed if word else 0)
    return bits


@helper
def _order(value: float) -> Any:
    """The bits of |value|, which order as it does. Integer maxima vectorise; float ones do not."""
    return np.float64(value).view(np.int64) & 0x7FFFFFFFFFFFFFFF


@helper
def _value(order: int) -> float:
    return np.int64(order).view(np.float64)


@unordered_helper
def _add_risks(source: Array, labels: Array, counts: Array, power: int, totals: Array) -> None:
    last = len(source) - 1
    # Four rows at once keep four reads from memory in flight, which doubles the speed.
    for h in range(0, len(source), 4):
        rows = h, min(h + 1, last), min(h + 2, last), min(h + 3, last)
        a, b, c, d = source[rows[0]], source[rows[1]], source[rows[2]], source[rows[3]]
        risk_a = risk_b = risk_c = risk_d = 0.0
        peak_a = peak_b = peak_c = peak_d = 0
        for i in range(len(labels)):
            label, count = labels[i], counts[i]
            loss_a, loss_b = loss_of(a[i] - label, power), loss_of(b[i] - label, power)
            loss_c, loss_d = loss_of(c[i] - label, power), loss_of(d[i] - label, power)
            risk_a, peak_a = risk_a + loss_a * count, max(peak_a, _order(loss_a))
            risk_b, peak_b = risk_b + loss_b * count, max(peak_b, _order(loss_b))
            risk_c, peak_c = risk_c + loss_c * count, max(peak_c, _order(loss_c))
            risk_d, peak_d = risk_d + loss_d * count, max(peak_d, _order(loss_d))
        for j in range(min(4, len(source) - h)):
            totals[h + j, 0] += (risk_a, risk_b, risk_c, risk_d)[j]
            totals[h + j, 1] = _value(max(_order(totals[h + j, 1]), (peak_a, peak_b, peak_c, peak_d)[j]))


@kernel(MATRIX, VECTOR, VECTOR, INTEGER, writes("float64", 2))
def add_risks(source: Array, labels: Array, counts: Array, power: int, totals: Array) -> None:
    """Update each row's risk, and its largest absolute loss, which is NaN if any is."""
    # A constant power takes the branches out of the loop, which then runs at the speed of memory.
    if power == 2:
        _add_risks(source, labels, counts, 2, totals)
    elif power == 1:
        _add_risks(source, labels, counts, 1, totals)
    else:
        _add_risks(source, labels, counts, 0, totals)


@kernel(MATRIX, VECTOR, INTEGER, MATRIX, writes("float64", 2))
def lower_least(source: Array, labels: Array, power: int, bounds: Array, least: Array) -> None:
    """Update the lower and upper bounds on each column's least leave-one-out risk."""
    low, high = least[0], least[1]
    for h in range(len(source)):
        row, risk_low, risk_high = source[h], bounds[h, 0], bounds[h, 1]
        for i in range(len(row)):
            loss = loss_of(row[i] - labels[i], power)
            low[i] = min(low[i], risk_low - loss)
            high[i] = min(high[i], risk_high - loss)


@kernel(MATRIX, VECTOR, INTEGER, MATRIX, MATRIX, VECTOR, writes("int32", 2), writes("float64", 2))
def find_levels(
    source: Array,
    labels: Array,
    power: int,
    bounds: Array,
    least: Array,
    edges: Array,
    levels: Array,
    scratch: Array,
) -> bool:
    """Write the entry levels, and say whether any is in doubt.

    `edges` is the grid and two infinities. A row of `bounds` is a risk's two bounds and its largest loss.
    A level in doubt is written as ~k, where k is the first level that is not ruled out.
    """
    low, high, gap_low, gap_high = least[0], least[1], scratch[0], scratch[1]
    n, doubts = len(labels), False
    for h in range(len(source)):
        row, level, risk_low, risk_high = source[h], levels[h], bounds[h, 0], bounds[h, 1]
        smallest, largest = _order(np.inf), 0
        for i in range(n):
            loss = loss_of(row[i] - labels[i], power)
            below, above = max(risk_low - loss - high[i], 0.0), risk_high - loss - low[i]
            gap_low[i], gap_high[i] = below, above
            smallest, largest = min(smallest, _order(below)), max(largest, _order(above))
        first, last = count_below(edges, _value(smallest)), count_below(edges, _value(largest))
        for i in range(n):
            level[i] = first
        length = last - first + 1
        suspect = length > _FEW
        if suspect:
            while length > 1:
                half = length >> 1
                for i in range(n):
                    level[i] += half * (edges[np.uint64(level[i] + half - 1)] < gap_low[i])
                length -= half
        else:
            for k in range(first, last):
                edge = edges[k]
                for i in range(n):
                    level[i] += edge < gap_low[i]
                    suspect |= (edge >= gap_low[i]) & (edge < gap_high[i])
        if suspect:
            for i in range(n):
                doubt = edges[np.uint32(level[i])] < gap_high[i]
                level[i] ^= -np.int32(doubt)
                doubts |= doubt
    return doubts
