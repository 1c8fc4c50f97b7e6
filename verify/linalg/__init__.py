"""Matrix functions for claims: NumPy's during the search, rigorous on exact numbers.

docs/linear-algebra.md is the manual.
"""

from .newton import minimiser
from .spectrum import (
    eigenvalues,
    is_positive_definite,
    is_positive_semidefinite,
    is_symmetric,
    norm,
    operator_norm,
    projection,
    rank,
    squared_norm,
    squared_operator_norm,
)
from .systems import determinant, identity, inverse, solve

__all__ = [
    "determinant",
    "eigenvalues",
    "identity",
    "inverse",
    "is_positive_definite",
    "is_positive_semidefinite",
    "is_symmetric",
    "minimiser",
    "norm",
    "operator_norm",
    "projection",
    "rank",
    "solve",
    "squared_norm",
    "squared_operator_norm",
]
