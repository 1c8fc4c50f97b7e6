"""The outer aggregation: a median over tolerance levels."""

from typing import Any

import numpy as np

from ...errors import InputError
from .rationals import Array, finite


def middle_ranks(length: int, median: str) -> tuple[int, int]:
    """The two ranks, from 0, whose values are averaged. They differ only for an even midpoint."""
    lower, upper = (length - 1) // 2, length // 2
    ranks = {"lower": (lower, lower), "upper": (upper, upper), "midpoint": (lower, upper)}
    if not isinstance(median, str) or median not in ranks:
        raise InputError(f"unknown median {median!r}; choose from {', '.join(ranks)}")
    return ranks[median]


def median_of_levels(levels: Any, median: str = "upper") -> Array:
    """The median along the first axis of K x n inner predictions."""
    table = finite(levels, "levels")
    if not table.ndim or not len(table):
        raise InputError(f"levels must have at least one row; its shape is {table.shape}")
    low, high = middle_ranks(len(table), median)
    ordered = np.sort(table if table.dtype == object else table.astype(np.float64, copy=False), axis=0)
    return ordered[low].copy() if low == high and table.ndim > 1 else (ordered[low] + ordered[high]) / 2
