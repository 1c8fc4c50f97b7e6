"""The transductive Vovk-Azoury-Warmuth predictor (Appendix B.2 of the MLSA paper).

With A = X'X, prediction i is x_i' A⁺ Σ_{j≠i} x_j y_j: the label is left out, and the covariate stays in A.
"""

import operator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError

Array = NDArray[Any]

_WELL_CONDITIONED = 1e4  # up to this condition number, forming A costs at most four digits


class VawFit(NamedTuple):
    predictions: Array
    fitted: Array  # x_i' β̂, of ordinary least squares
    leverages: Array  # x_i' A⁺ x_i
    rank: int


def vaw_predict(X: ArrayLike, y: ArrayLike) -> Array:
    """The n leave-one-out predictions. They are exact `Fraction`s if X or y is an array of objects."""
    return vaw_fit(X, y).predictions


def vaw_fit(X: ArrayLike, y: ArrayLike) -> VawFit:
    """The predictions, with the other quantities of Theorem B.1.

    In floats, columns count as dependent if they are so within rounding once all have the same length.
    """
    X, y = _checked("X", X, 2), _checked("y", y, 1)
    if len(X) != len(y):
        raise InputError(f"X has {len(X)} rows but y has {len(y)} entries")
    if object in (X.dtype, y.dtype):
        return _exact_fit(X, y)
    basis, y = _column_basis(X.astype(float, copy=False)), y.astype(float)
    # Sums over j < i and j > i never hold y_i, which subtracting it from the full sum would round.
    terms = basis * y
    predictions = np.zeros(len(y))
    predictions[1:] = np.einsum("kj,kj->j", basis[:, 1:], terms[:, :-1].cumsum(axis=1))
    predictions[:-1] += np.einsum("kj,kj->j", basis[:, :-1], terms[:, :0:-1].cumsum(axis=1)[:, ::-1])
    leverages = np.minimum(np.einsum("kj,kj->j", basis, basis), 1)
    return VawFit(predictions, predictions + leverages * y, leverages, len(basis))


def pseudoinverse(matrix: ArrayLike) -> Array:
    """The Moore-Penrose inverse of a rational matrix, in `Fraction`s."""
    return _fractions(_pseudoinverse(_rational(_checked("the matrix", matrix, 2)))[0])


def _column_basis(X: Array) -> Array:
    """Orthonormal rows that span the columns of X, which is all that the predictions depend on."""
    n, d = X.shape
    if d <= n:
        with np.errstate(all="ignore"):
            gram = X.T @ X
        lengths = np.sqrt(gram.diagonal())
        if ((lengths > 1e-100) & (lengths < 1e100)).all():
            values, vectors = np.linalg.eigh(gram / np.outer(lengths, lengths))
            if values[-1] < _WELL_CONDITIONED * values[0]:
                return (vectors / np.outer(lengths, np.sqrt(values))).T @ X.T
    scaled = np.ldexp(X, -np.frexp(np.abs(X).max(axis=0))[1])
    scaled = np.ldexp(scaled, -np.frexp(np.linalg.norm(scaled, axis=0))[1])
    left, singular, _ = np.linalg.svd(scaled, full_matrices=False)
    return left.T[singular > 4 * np.sqrt(n + d) * np.finfo(float).eps * singular[0]]


def _exact_fit(X: Array, y: Array) -> VawFit:
    design = _rational(X)
    inverse, rank = _pseudoinverse(design.transpose() * design)
    rows, x, labels = _fractions(design * inverse), _fractions(design), _fractions(_rational(y[:, None]))
    terms = x * labels
    total = terms.sum(axis=0)
    return VawFit((rows * (total - terms)).sum(axis=1), rows @ total, (rows * x).sum(axis=1), rank)


def _pseudoinverse(matrix: Any) -> tuple[Any, int]:
    """With M = CF, where F holds the non-zero rows of M's echelon form, M⁺ = F'(C'MF')⁻¹C'."""
    from flint import fmpq_mat

    echelon, rank = matrix.rref()
    if not rank:
        return matrix.transpose(), 0
    rows = echelon.tolist()[:rank]
    pivots = [next(j for j, entry in enumerate(row) if entry != 0) for row in rows]
    right = fmpq_mat(rows).transpose()
    left = fmpq_mat([[matrix[i, j] for i in range(matrix.nrows())] for j in pivots])
    return right * (left * matrix * right).solve(left), rank


def _rational(array: Array) -> Any:
    from flint import fmpq, fmpq_mat

    try:
        ratios = [
            entry.as_integer_ratio() if hasattr(entry, "as_integer_ratio") else (operator.index(entry), 1)
            for entry in array.ravel().tolist()
        ]
    except (TypeError, ValueError, OverflowError):
        raise InputError("an array of objects must hold finite rational numbers") from None
    return fmpq_mat(*array.shape, [fmpq(*ratio) for ratio in ratios])


def _fractions(matrix: Any) -> Array:
    entries = [Fraction(int(entry.p), int(entry.q)) for entry in matrix.entries()]
    return np.array(entries, dtype=object).reshape(matrix.nrows(), matrix.ncols())


def _checked(name: str, values: ArrayLike, ndim: int) -> Array:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} must be a rectangular array") from None
    if array.dtype.kind not in "biufO" or np.ma.is_masked(values):
        raise InputError(f"{name} must be an array of real numbers")
    if array.ndim != ndim or array.size == 0:
        raise InputError(f"{name} must be a non-empty {ndim}-dimensional array; its shape is {array.shape}")
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise InputError(f"{name} holds NaN or infinity")
    return array
