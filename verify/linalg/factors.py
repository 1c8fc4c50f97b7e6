"""Factorisations of exact matrices. Where a factor is not unique, it is the one nearest LAPACK's."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np
from flint import arb, arb_mat

from ..exact.number import Exact, exact
from ..exact.precision import Undecided
from ..exact.raw import known_order
from .entries import from_flint, to_flint
from .spectrum import eigenvalues, independent_columns
from .systems import identity, solve


def nearest_floats(M: np.ndarray) -> np.ndarray:
    """Up to a positive factor, which keeps them finite."""
    largest = max((abs(arb(x.value).mid()) for x in M.flat), default=0)
    scale = exact(largest) if largest > 0 else 1
    floats = np.array([(x / scale).approximate() for x in M.flat]).reshape(M.shape)
    if not np.isfinite(floats).all():
        raise Undecided("a matrix has an entry that is not finite")
    return floats


def _exactly(floats: np.ndarray) -> np.ndarray:
    return np.array([exact(x) for x in floats.flat], dtype=object).reshape(floats.shape)


def _basis(projector: np.ndarray, size: int, proposals: Iterable[np.ndarray]) -> list[np.ndarray]:
    """An orthonormal basis of the projector's range. Some unit vector always has a long enough image."""
    basis: list[np.ndarray] = []
    for proposal in [*proposals, *identity(len(projector))]:
        if len(basis) < size:
            image = projector @ proposal
            image = image - sum((image @ vector * vector for vector in basis), exact(0))
            if known_order((image @ image * 2 * len(image)).value, exact(1).value) == 1:
                basis.append(image / (image @ image).sqrt())
    if len(basis) < size:
        raise Undecided("the eigenvectors are not separated")
    return basis


def eigensystem(M: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues of a symmetric matrix, least first, and orthonormal eigenvectors as columns."""
    values, proposals = eigenvalues(M), iter(_exactly(np.linalg.eigh(nearest_floats(M))[1].T))
    # A repeated root of a rational matrix is one object. Balls that merely overlap fail to divide below.
    groups = [list(group) for _, group in groupby(values, key=id)]
    vectors = []
    for group in groups:
        projector = identity(len(M))
        for other, *_ in groups:
            if other is not group[0]:
                projector = _times(projector, (M - other * identity(len(M))) / (group[0] - other))
        vectors += _basis(projector, len(group), [next(proposals) for _ in group])
    return values, np.array(vectors, dtype=object).reshape(M.shape).T


def _times(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    left, right = to_flint(A, B)
    return from_flint(left * right)


def singular_values(M: np.ndarray) -> np.ndarray:
    """Largest first."""
    squares = eigenvalues(M @ M.T if len(M) < len(M.T) else M.T @ M)
    return np.array([square.maximum(0).sqrt() for square in squares[::-1]], dtype=object)


def singular_system(M: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """U, s and V', with U and V square."""
    values, V = singular_values(M), eigensystem(M.T @ M)[1][:, ::-1]
    proposed_U, _, proposed_V = map(_exactly, np.linalg.svd(nearest_floats(M)))
    V = V * np.array(
        [-1 if (v @ p).value < 0 else 1 for v, p in zip(V.T, proposed_V, strict=True)], dtype=object
    )
    U = [M @ v / value for v, value in zip(V.T, values, strict=False) if value > 0]
    rest = identity(len(M)) - sum((np.outer(u, u) for u in U), exact(0))
    U += _basis(rest, len(M) - len(U), proposed_U.T[len(U) :])
    return np.array(U, dtype=object).T, values, V.T


def orthogonal_triangular(M: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The reduced QR factors of a matrix whose leading columns are independent."""
    signs = np.where(np.diag(np.linalg.qr(nearest_floats(M))[1]) < 0, -1, 1).tolist()
    basis: list[np.ndarray] = []
    for sign, column in zip(signs, M.T, strict=False):
        rest = column - sum((column @ vector * vector for vector in basis), exact(0))
        if not (rest @ rest).value > 0:
            raise Undecided("the columns cannot be told from dependent ones")
        basis.append(rest * sign / (rest @ rest).sqrt())
    Q = np.array(basis, dtype=object).T
    return Q, np.triu(Q.T @ M) + exact(0)


def cholesky(M: np.ndarray) -> np.ndarray:
    """From the lower triangle. The pivots take no root, so their signs are decided for a rational matrix."""
    rest, L = M.copy(), 0 * identity(len(M))
    for k in range(len(M)):
        if not rest[k, k] > 0:
            raise np.linalg.LinAlgError("Matrix is not positive definite")
        column = rest[k:, k].copy()
        L[k:, k] = column / column[0].sqrt()
        rest[k:, k:] -= np.outer(column, column) / column[0]
    return L


def pseudoinverse(M: np.ndarray) -> np.ndarray:
    """With C independent columns of M, M = CR for an R of full row rank, and M⁺ = R⁺C⁺."""
    C = independent_columns(M)
    if not C.size:
        return np.full(M.T.shape, exact(0))
    left = solve(C.T @ C, C.T)
    if C.shape == M.shape:
        return left
    R = left @ M
    return R.T @ solve(R @ R.T, left)


def exponential(M: np.ndarray) -> np.ndarray:
    balls = arb_mat(*M.shape, [x.value for x in M.flat]).exp()
    return np.array([Exact(x) for x in balls.entries()], dtype=object).reshape(M.shape)
