"""Linear systems."""

from typing import Any

import numpy as np

from ..errors import InputError, UndefinedError
from ..exact.number import exact
from ..exact.precision import Undecided, spend
from .entries import from_flint, is_rational, read, square, to_flint


def identity(size: Any) -> np.ndarray:
    """In the arithmetic in force: a matrix of integers would turn into floats when divided."""
    return read(np.eye(size, dtype=int))[0]


def solve(M: Any, rhs: Any) -> np.ndarray:
    """M⁻¹ rhs, for a vector or a matrix."""
    M, rhs = read(square(M), rhs)
    if rhs.ndim not in (1, 2) or len(rhs) != len(M):
        raise InputError(f"cannot solve a system with shapes {M.shape} and {rhs.shape}")
    if not rhs.size:
        return rhs.copy()
    try:
        if M.dtype != object:
            return np.linalg.solve(M, rhs)
        spend(len(M) * (M.size + rhs.size))
        left, right = to_flint(M, rhs.reshape(len(M), -1))
        return from_flint(left.solve(right)).reshape(rhs.shape)
    except (ZeroDivisionError, np.linalg.LinAlgError):
        if M.dtype == object and not (is_rational(M) and determinant(M) == 0):
            raise Undecided("the matrix cannot be told from a singular one") from None
        raise UndefinedError("the matrix is singular") from None


def inverse(M: Any) -> np.ndarray:
    M = square(M)
    return solve(M, np.eye(len(M), dtype=int))


def determinant(M: Any) -> Any:
    M = square(M)
    return exact(to_flint(M)[0].det()) if M.dtype == object else np.linalg.det(M)
