"""A finite class on a sample, checked once on the way in."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import InputError
from .rationals import Array, binary, dense, finite, numeric, objects, ratio

LOSSES = ("zero_one", "square", "absolute", "log")
MOST_COUNT = 10**12
MOST_COPIES = 2**52
# Squares of such floats, times any count, stay far from overflow.
LARGEST_FLOAT = 1e100


@dataclass(frozen=True)
class Problem:
    predictions: Array  # |H| x n. The caller's own array, its values unchecked, unless `exact`.
    y: Array  # Zeros for the log loss.
    loss: str
    counts: Array  # Whole numbers, as float64, which holds them exactly.
    copies: Array
    exact: bool


def read_problem(predictions: Any, y: Any, loss: str, counts: Any = None, copies: Any = None) -> Problem:
    table = numeric(predictions, "predictions")
    if table.ndim != 2 or not table.size:
        raise InputError(f"predictions must be a non-empty |H| x n matrix; its shape is {table.shape}")
    size, n = table.shape
    labels = read_labels(y, loss)
    if loss == "log":
        labels = np.zeros(n)
    if labels.shape != (n,):
        raise InputError(f"y must have one label per column of predictions, {n}; its shape is {labels.shape}")
    exact = table.dtype.kind == "O" or labels.dtype.kind == "O"
    if exact:
        table = read_predictions(table, loss)
    else:
        if loss in ("square", "absolute"):
            check_range(labels, "y")
        labels = dense(labels)
    counts, copies = _multiplicities(counts, n, "counts"), _multiplicities(copies, size, "copies")
    return Problem(table, labels, loss, counts, copies, exact)


def read_labels(y: Any, loss: str) -> Array:
    if not isinstance(loss, str) or loss not in LOSSES:
        raise InputError(f"unknown loss {loss!r}; choose from {', '.join(LOSSES)}")
    if loss == "log":
        if y is not None:
            raise InputError("the log loss has no labels; pass y=None")
        return np.zeros(())
    if y is None:
        raise InputError(f"the {loss} loss needs labels, but y is None")
    labels = finite(y, "y")
    if loss == "zero_one":
        binary(labels, "labels for the zero_one loss")
    return labels


def read_predictions(predictions: Any, loss: str) -> Array:
    table = finite(predictions, "predictions")
    if loss == "zero_one":
        binary(table, "predictions for the zero_one loss")
    if loss == "log" and (table < 0).any():
        raise InputError(f"densities must not be negative; found {table.min()}")
    return table


def check_predictions(table: Array, loss: str) -> None:
    """The checks that `read_problem` leaves to whoever first reads a table of floats or integers."""
    if loss == "zero_one":
        binary(table, "predictions for the zero_one loss")
    elif not _within(table, 0 if loss == "log" else -math.inf):
        read_predictions(table, loss)
        check_range(table, "predictions")


def check_range(array: Array, name: str) -> None:
    """Refuse what float64 would round or overflow."""
    if array.size and not _within(array, -math.inf):
        raise InputError(
            f"{name} must be at most {_limit(array):.4g} in size; pass Fractions for larger numbers"
        )


def _within(array: Array, floor: float) -> bool:
    return max(floor, -_limit(array)) <= array.min().item() and array.max().item() <= _limit(array)


def _limit(array: Array) -> float:
    return LARGEST_FLOAT if array.dtype.kind == "f" else 2**53


def _multiplicities(values: Any, length: int, name: str) -> Array:
    if values is None:
        return np.ones(length)
    array = numeric(values, name)
    if array.shape != (length,):
        each = "column" if name == "counts" else "row"
        raise InputError(f"{name} must have one entry per {each}, {length}; its shape is {array.shape}")
    if array.dtype == object:
        ratios = [ratio(number, name) for number in array]
        array = objects([above if below == 1 else 0 for above, below in ratios])
    if not array.min() >= 1 or (array.dtype.kind == "f" and (array != np.floor(array)).any()):
        raise InputError(f"{name} must be whole numbers, each at least 1")
    most = MOST_COUNT if name == "counts" else MOST_COPIES
    floats = (np.minimum(array, 2 * most) if array.dtype == object else array).astype(np.float64)
    if name == "counts" and floats.max() > most:
        raise InputError("counts must each be at most 10^12")
    if name == "copies" and floats.sum() > most:
        raise InputError("copies must total at most 2^52")
    return floats
