"""VC classes projected onto a sample: each gives its distinct 0/1 patterns as an |H| x n int8 matrix."""

from typing import Any

import numpy as np

from ...errors import InputError
from .rationals import Array, binary, finite, over_one_denominator

MOST_ENTRIES = 2**30


def distinct(matrix: Any) -> Array:
    """The distinct rows of a 0/1 matrix, in lexicographic order."""
    patterns = binary(matrix, "a class of patterns")
    if patterns.ndim != 2 or not patterns.size:
        raise InputError(f"a class must be a non-empty |H| x n matrix; its shape is {patterns.shape}")
    return _unpacked(_unique(np.packbits(patterns, axis=1)), patterns.shape[1])


def thresholds(x: Any) -> Array:
    """1{x >= c} for every c, from all ones to all zeros. VC dimension 1."""
    return _upper_sets(ranks(read_points(x, "x", 1))).view(np.int8)


def intervals(x: Any) -> Array:
    """1{a <= x <= b}, the empty interval included. VC dimension at most 2."""
    points = read_points(x, "x", 1)
    return _unpacked(_packed_intervals(ranks(points)), len(points))


def stumps(X: Any) -> Array:
    """1{x_j >= c} and 1{x_j < c} for every feature j and every c. See `stumps_vc_bound`."""
    points = read_points(X, "X", 2)
    columns = [ranks(column) for column in points.T]
    _check_size(sum(2 * (int(column.max()) + 2) for column in columns), len(points))
    sides = (side for above in map(_upper_sets, columns) for side in (above, ~above))
    return _unpacked(_unique(np.vstack([np.packbits(side, axis=1) for side in sides])), len(points))


def rectangles(X: Any) -> Array:
    """Closed axis-aligned boxes in p features, the empty one included. VC dimension at most 2p."""
    points = read_points(X, "X", 2)
    boxes = _packed_intervals(ranks(points[:, 0]))
    for column in points.T[1:]:
        slabs = _packed_intervals(ranks(column))
        _check_size(len(boxes) * len(slabs), len(points))
        boxes = _unique((boxes[:, None] & slabs).reshape(-1, slabs.shape[1]))
    return _unpacked(boxes, len(points))


def halfplanes(X: Any) -> Array:
    """1{w'x + b >= 0} on points of the plane, both constants included. VC dimension at most 3."""
    points = read_points(X, "X", 2)
    if points.shape[1] != 2:
        raise InputError(f"halfplanes need two features; X has {points.shape[1]}")
    first, second = ranks(points[:, 0]), ranks(points[:, 1])
    _, chosen, site = np.unique(first * len(points) + second, return_index=True, return_inverse=True)
    _check_size(len(chosen) ** 2, len(points))
    u, v = (over_one_denominator(column, "X")[0] for column in points[chosen].T)
    found = [np.packbits([[0] * len(points), [1] * len(points)], axis=1)]
    index = np.arange(len(chosen))
    # A separating line turns until it touches a last point a inside and a point b outside, with the inside
    # on its left. Points on the line are inside up to a, and lexicographic order is their order along it.
    for a in index:
        side = _orientations(u - u[a], v - v[a])
        behind = (index[:, None] - a) * (index - a) <= 0
        inside = (side > 0) | ((side == 0) & behind)
        found.append(np.packbits(inside[:, site], axis=1))
    return _unpacked(_unique(np.vstack(found)), len(points))


def read_points(values: Any, name: str, ndim: int) -> Array:
    points = finite(values, name)
    if points.ndim != ndim or not points.size:
        shape = "vector of n points" if ndim == 1 else "n x p matrix"
        raise InputError(f"{name} must be a non-empty {shape}; its shape is {points.shape}")
    return points


def ranks(column: Array) -> Array:
    """Each value's rank among the distinct values."""
    return np.unique(column, return_inverse=True)[1]


def _orientations(u: Array, v: Array) -> Array:
    """The exact sign of u_b v_c - v_b u_c for all b and c, given Python integers."""
    unit = max(1, abs(u).max(), abs(v).max())
    products = np.outer((u / unit).astype(float), (v / unit).astype(float))
    cross = products - products.T
    b, c = np.nonzero(abs(cross) <= 2.0**-48)
    side = np.sign(cross)
    side[b, c] = np.sign(u[b] * v[c] - v[b] * u[c])
    return side


def _upper_sets(rank: Array) -> Array:
    cuts = np.arange(rank.max() + 2)
    _check_size(len(cuts), len(rank))
    return rank >= cuts[:, None]


def _packed_intervals(rank: Array) -> Array:
    values = int(rank.max()) + 1
    _check_size(values * (values + 1) // 2 + 1, len(rank))
    above = np.packbits(_upper_sets(rank), axis=1)
    start, stop = np.triu_indices(values + 1, 1)
    return np.vstack([above[-1:], above[start] & ~above[stop]])


def _unique(packed: Array) -> Array:
    width = packed.shape[1]
    return np.unique(np.ascontiguousarray(packed).view(f"V{width}")).view(np.uint8).reshape(-1, width)


def _unpacked(packed: Array, n: int) -> Array:
    return np.unpackbits(packed, axis=1, count=n).view(np.int8)


def _check_size(rows: int, n: int) -> None:
    if rows * n > MOST_ENTRIES:
        raise InputError(
            f"this class needs {rows} candidate patterns on {n} points, above the limit of 2^30 entries; "
            "mlsa_predict_thresholds and mlsa_predict_stumps build no matrix"
        )
