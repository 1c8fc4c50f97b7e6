"""Eigenvalues of symmetric matrices, and what follows from them."""

from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from ..errors import InputError
from ..exact.number import Exact, exact
from ..exact.precision import Undecided, spend
from .entries import is_rational, length_bound, matrix, read, square, to_flint, widened
from .systems import solve

# Both apply to floats only, relative to the size of the matrix. The first lets a computed inverse pass.
_ASYMMETRY = 1e-6
_ROUNDING = 1e-13


def is_symmetric(M: Any) -> bool:
    M = matrix(M)
    if M.shape != M.T.shape:
        return False
    if M.dtype == object:
        return all(M[j, k] == M[k, j] for j in range(len(M)) for k in range(j))
    return bool(np.abs(M - M.T).max(initial=0) <= _ASYMMETRY * np.abs(M).max(initial=0))


def eigenvalues(M: Any) -> np.ndarray:
    """Those of a symmetric matrix, least first, each as often as its multiplicity."""
    M = square(M)
    spend(len(M) ** 3)
    if M.dtype != object:
        if is_symmetric(M):
            return np.linalg.eigvalsh(M)
    # Asking whether two balls are equal would drive every run to the precision cap.
    elif not any(x.value < 0 for x in (M - M.T).flat):
        return np.array(_roots(M) if is_rational(M) else _enclosures(M), dtype=object)
    raise InputError("the matrix is not symmetric")


def _roots(M: np.ndarray) -> list[Exact]:
    """Factoring keeps rational eigenvalues rational, so that a tie with a bound is decided."""
    roots = []
    for factor, multiplicity in to_flint(M)[0].charpoly().factor()[1]:
        if factor.degree() == 1:
            roots += [(exact(-factor[0] / factor[1]), multiplicity)]
        else:
            roots += [(exact(root.real), multiplicity) for root, _ in factor.complex_roots()]
    return [root for root, multiplicity in sorted(roots, key=lambda r: r[0]) for _ in range(multiplicity)]


def _enclosures(M: np.ndarray) -> list[Exact]:
    """With V nearly orthogonal and V'MV nearly diagonal, Weyl's and Ostrowski's theorems bound the error."""
    import mpmath

    (balls,), size = to_flint(M), len(M)
    spend(20 * size**3)
    if not all(x.is_finite() for x in balls.entries()):
        raise Undecided("the matrix has an entry that is not finite")
    with mpmath.workprec(ctx.prec):
        centre = mpmath.matrix([[mpmath.mpf(x.mid()) for x in row] for row in balls.tolist()])
        V = arb_mat([[arb(x) for x in row] for row in mpmath.eigsy(centre + centre.T)[1].tolist()]).mid()
    turned, gram = V.transpose() * balls * V, V.transpose() * V
    diagonal = [turned[k, k].mid() for k in range(size)]
    for k in range(size):
        turned[k, k] -= diagonal[k]
        gram[k, k] -= 1
    error, stretch = length_bound(turned.entries()), widened(1, length_bound(gram.entries()))
    return [widened(value, error) / stretch for value in sorted(diagonal)]


def _least_sign(M: Any) -> int:
    M = matrix(M)
    if not is_symmetric(M):
        return -1
    values = eigenvalues(M) if M.dtype == object else np.linalg.eigvalsh(M)
    if not values.size:
        return 1
    slack = 0 if values.dtype == object else _ROUNDING * np.abs(values).max()
    return 1 if values[0] > slack else -1 if values[0] < -slack else 0


def is_positive_semidefinite(M: Any) -> bool:
    """False for a matrix that is not symmetric."""
    return _least_sign(M) >= 0


def is_positive_definite(M: Any) -> bool:
    """False for a matrix that is not symmetric."""
    return _least_sign(M) > 0


def squared_norm(x: Any) -> Any:
    """The sum of the squared entries of a vector or a matrix."""
    (x,) = read(x)
    return sum((entry * entry for entry in x.flat), exact(0)) if x.dtype == object else np.vdot(x, x)


def norm(x: Any) -> Any:
    """Euclidean for a vector, Frobenius for a matrix."""
    return np.sqrt(squared_norm(x))


def _gram(M: np.ndarray) -> np.ndarray:
    return M @ M.T if len(M) < len(M.T) else M.T @ M


def squared_operator_norm(M: Any) -> Any:
    M = matrix(M)
    return eigenvalues(_gram(M))[-1] if M.size else squared_norm(M)


def operator_norm(M: Any) -> Any:
    """The largest singular value."""
    square = squared_operator_norm(M)
    return np.sqrt(square.maximum(0) if isinstance(square, Exact) else square)


def rank(M: Any) -> int:
    M = matrix(M)
    if not M.size:
        return 0
    if M.dtype != object:
        return int(np.linalg.matrix_rank(M, rtol=_ROUNDING))
    return int(to_flint(M)[0].rank() if is_rational(M) else (eigenvalues(_gram(M)) > 0).sum())


def projection(columns: Any) -> np.ndarray:
    """The orthogonal projection onto the span of a matrix's columns, which may be dependent or none."""
    columns = matrix(columns)
    if columns.dtype != object:
        basis = np.linalg.svd(columns, full_matrices=False)[0][:, : rank(columns)]
        return basis @ basis.T
    basis = independent_columns(columns)
    if not basis.size:
        return np.full((len(columns),) * 2, exact(0))
    return basis @ solve(basis.T @ basis, basis.T)


def independent_columns(M: np.ndarray) -> np.ndarray:
    """Some that span the rest."""
    full, kept = rank(M), list[int]()
    if full == M.shape[1]:
        return M
    for k in range(M.shape[1]):
        if len(kept) < full and rank(M[:, [*kept, k]]) > len(kept):
            kept.append(k)
    return M[:, kept]
