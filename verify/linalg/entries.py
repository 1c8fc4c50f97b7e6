"""Reading arrays, and passing them to and from flint."""

from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq_mat

from ..errors import InputError
from ..exact.functions import is_exact
from ..exact.number import Exact, Rational, exact, real


def read(*arrays: Any) -> list[np.ndarray]:
    """Arrays of one kind: exact numbers in an exact run or if any entry is one, and otherwise floats."""
    given = [np.asarray(array) for array in arrays]
    if unreal := [array.dtype for array in given if array.dtype.kind not in "biufO"]:
        raise InputError(f"the entries must be real numbers, not {unreal[0]}")
    if is_exact() or any(isinstance(x, Exact) for a in given if a.dtype == object for x in a.flat):
        return [np.asarray(np.frompyfunc(real, 1, 1)(array), dtype=object) for array in given]
    floats = [array.astype(float, copy=False) for array in given]
    if not all(np.isfinite(array).all() for array in floats):
        raise InputError("the entries must be finite")
    return floats


def matrix(M: Any) -> np.ndarray:
    (M,) = read(M)
    if M.ndim != 2:
        raise InputError(f"expected a matrix, not an array of shape {M.shape}")
    return M


def square(M: Any) -> np.ndarray:
    M = matrix(M)
    if M.shape[0] != M.shape[1]:
        raise InputError(f"expected a square matrix, not one of shape {M.shape}")
    return M


def is_rational(*arrays: np.ndarray) -> bool:
    return all(isinstance(x, Rational) for array in arrays for x in array.flat)


def to_flint(*matrices: np.ndarray) -> list[Any]:
    """Rational matrices if every entry is rational, and otherwise matrices of balls."""
    kind = fmpq_mat if is_rational(*matrices) else arb_mat
    return [kind(*M.shape, [x.value for x in M.flat]) for M in matrices]


def from_flint(M: Any) -> np.ndarray:
    return np.array([exact(x) for x in M.entries()], dtype=object).reshape(M.nrows(), M.ncols())


def widened(centre: Any, radius: Any) -> Exact:
    """A ball that holds every number within `radius` of `centre`. Both are flint's numbers."""
    return exact(arb(centre) + arb(0, abs(arb(radius)).upper()))


def length_bound(entries: Any) -> Any:
    """An upper bound on the Euclidean length of a collection of flint's numbers."""
    return sum((abs(arb(x)).upper() ** 2 for x in entries), arb(0)).upper().sqrt().upper()
