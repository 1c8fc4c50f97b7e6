"""Array types and the LAPACK handle that the whole package shares."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

EPS = float(np.finfo(float).eps)


@cache
def linalg() -> Any:
    """scipy.linalg, imported on first use. Its raw wrappers cost a tenth of the checked ones per call."""
    import scipy.linalg

    return scipy.linalg


def squared_norms(M: Floats) -> Floats:
    """The squared norm of each row."""
    return np.vecdot(M, M) if M.flags.c_contiguous and M.shape[1] > 40 else np.einsum("ij,ij->i", M, M)


def largest(v: Floats) -> float:
    return float(np.maximum.reduce(np.abs(v), axis=None, initial=0.0))


def or_one(scale: Floats) -> Floats:
    """A scale that is safe to divide by."""
    return np.where(scale > 0, scale, 1.0)
