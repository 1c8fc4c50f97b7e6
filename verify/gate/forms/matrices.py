"""`numpy.linalg` and `scipy.linalg`. A rank is that of the mathematics: there is no cutoff."""

import functools
import math
from collections import namedtuple
from typing import Any

import numpy as np
from flint import acb, acb_mat

from ... import linalg
from ...errors import UndefinedError
from ...exact.number import Exact, exact
from ...exact.precision import Forfeit, Undecided, spend
from ...linalg import factors
from ...linalg.entries import is_rational, square, to_flint
from .. import operators
from ..table import Form, listed
from ..values import Trusted, admit, as_array, as_numbers, as_reals, each
from .elementary import is_infinite, log, sign, sqrt
from .reductions import largest, least, total

_BOTH = ("numpy.linalg: {0}", "scipy.linalg: {0}")

_Eigh = namedtuple("_Eigh", "eigenvalues eigenvectors")
_Qr = namedtuple("_Qr", "Q R")
_Svd = namedtuple("_Svd", "U S Vh")
_Slogdet = namedtuple("_Slogdet", "sign logabsdet")


def _in_both(name: str) -> Any:
    return listed(*(group.format(name) for group in _BOTH))


def _matrix(a: Any) -> np.ndarray:
    M = as_reals(a)
    if M.ndim != 2:
        raise Forfeit("has an exact form for one matrix at a time")
    spend(M.size * min(M.shape))
    return M


def _symmetric(a: Any, lower: bool = True) -> np.ndarray:
    """LAPACK reads one triangle."""
    M = square(_matrix(a))
    return np.where(np.tri(len(M), dtype=bool) == lower, M, M.T)


@listed("numpy.linalg: solve")
def solve(a: Any, b: Any) -> np.ndarray:
    try:
        return linalg.solve(_matrix(a), as_reals(b))
    except UndefinedError:
        raise np.linalg.LinAlgError("Singular matrix") from None


@listed("scipy.linalg: solve")
def solve_assuming(a: Any, b: Any, *, assume_a: str | None = None) -> np.ndarray:
    if assume_a not in (None, "gen", "pos", "sym"):
        raise Forfeit(f"has no exact form for assume_a={assume_a!r}")
    M = _symmetric(a, lower=False) if assume_a in ("pos", "sym") else a
    if assume_a == "pos":
        factors.cholesky(M)
    return solve(M, b)


listed("scipy.linalg: solve_triangular")(
    lambda a, b, *, lower=False: solve((np.tril if lower else np.triu)(_matrix(a)), b)
)
inverse = _in_both("inv")(lambda a: solve(a, np.eye(len(a), dtype=bool)))
determinant = _in_both("det")(lambda a: linalg.determinant(_matrix(a)))
pseudoinverse = _in_both("pinv")(lambda a: factors.pseudoinverse(_matrix(a)))
singular_values = _in_both("svdvals")(lambda a: factors.singular_values(_matrix(a)))
listed("numpy.linalg: slogdet")(lambda a: _Slogdet(sign(value := determinant(a)), log(abs(value))))
listed("numpy.linalg: multi_dot")(lambda arrays: functools.reduce(operators.matmul, map(as_array, arrays)))
listed("numpy.linalg: eigvalsh")(lambda a, UPLO="L": linalg.eigenvalues(_symmetric(a, UPLO == "L")))
listed("scipy.linalg: eigvalsh")(lambda a, *, lower=True: linalg.eigenvalues(_symmetric(a, lower)))
listed("numpy.linalg: qr")(lambda a: _Qr(*factors.orthogonal_triangular(_matrix(a))))
listed("scipy.linalg: expm")(lambda a: factors.exponential(square(_matrix(a))))
listed("numpy.linalg: cholesky")(lambda a: factors.cholesky(_symmetric(a)))


@listed("scipy.linalg: cholesky")
def cholesky(a: Any, lower: bool = False) -> np.ndarray:
    L = factors.cholesky(_symmetric(a, lower))
    return L if lower else L.T


@_in_both("eigh")
def eigh(a: Any, *, eigvals_only: bool = False) -> Any:
    if eigvals_only:
        return linalg.eigenvalues(_symmetric(a))
    spend(len(a) ** 4)
    return _Eigh(*factors.eigensystem(_symmetric(a)))


def _of_eigenvalues(function: Form) -> Form:
    def form(a: Any) -> np.ndarray:
        if not linalg.is_positive_semidefinite(_matrix(a)):
            raise Forfeit("has an exact form for positive semi-definite matrices only")
        values, vectors = eigh(a)
        return (vectors * each(function, values)) @ vectors.T

    return form


listed("scipy.linalg: sqrtm")(_of_eigenvalues(sqrt))
listed("scipy.linalg: logm")(_of_eigenvalues(log))


@_in_both("svd")
def svd(a: Any, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    if not compute_uv:
        return singular_values(a)
    spend(max(np.shape(a)) ** 4)
    U, values, V = factors.singular_system(_matrix(a))
    return _Svd(U, values, V) if full_matrices else _Svd(U[:, : len(values)], values, V[: len(values)])


@listed("numpy.linalg: matrix_rank")
def rank(A: Any, tol: Any = None, *, hermitian: bool = False) -> int:
    M = _symmetric(A) if hermitian else _matrix(np.atleast_2d(as_array(A)))
    return linalg.rank(M) if tol is None else int((singular_values(M) > tol).sum())


@listed("numpy.linalg: lstsq")
def least_squares(a: Any, b: Any, rcond: None = None) -> tuple[Any, ...]:
    if rcond is not None:
        raise Forfeit("has no exact form with a cutoff")
    M, b = _matrix(a), as_reals(b)
    x, found = pseudoinverse(M) @ b, linalg.rank(M)
    errors = np.atleast_1d(as_array(total((M @ x - b) ** 2, 0)))
    return x, errors if len(M) > found == M.shape[1] else errors[:0], found, singular_values(M)


@listed("numpy.linalg: matrix_power")
def matrix_power(a: Any, n: int) -> np.ndarray:
    M = inverse(a) if n < 0 else as_array(a)
    result = np.eye(len(M), dtype=bool)
    for bit in bin(abs(n))[2:]:
        result = operators.matmul(result, result)
        result = operators.matmul(result, M) if bit == "1" else result
    return result if M.dtype == bool else operators.add(as_numbers(result), 0 * M)


@_in_both("norm")
def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    x = as_reals(x)
    if ord is None or ord == "fro" or (ord == 2 and (x.ndim == 1 or isinstance(axis, int))):
        return each(sqrt, total(x * x, axis, keepdims))
    if x.ndim == 1 or isinstance(axis, int):
        if is_infinite(ord):
            return (largest if ord > 0 else least)(abs(x), axis, keepdims=keepdims)
        if ord == 0:
            return each(exact, total(x != 0, axis, keepdims))
        return operators.power(total(operators.power(abs(x), ord), axis, keepdims), 1 / exact(ord))
    if axis is not None or keepdims:
        raise Forfeit("has an exact form for one matrix at a time")
    if ord == "nuc":
        return total(singular_values(x))
    if abs(ord) == 2:
        return singular_values(x)[0 if ord > 0 else -1]
    if abs(ord) != 1 and not is_infinite(ord):
        raise ValueError("invalid norm order for matrices")
    return (largest if ord > 0 else least)(total(abs(_matrix(x)), int(is_infinite(ord))))


@listed("numpy.linalg: cond")
def condition_number(x: Any, p: Any = None) -> Any:
    if p is not None and p != 2:
        return norm(x, p) * norm(inverse(x), p)
    values = singular_values(x)
    return values[0] / values[-1] if values[-1] > 0 else exact(math.inf)


class _Complex(Trusted):
    """An eigenvalue that may not be real. Only its modulus and its parts can be had."""

    def __init__(self, ball: acb) -> None:
        self.real, self.imag = Exact(ball.real), Exact(ball.imag)

    def __abs__(self) -> Exact:
        return self.real.hypot(self.imag)

    def __eq__(self, other: object) -> bool:
        raise Forfeit("complex numbers have no exact form")

    __bool__ = __hash__ = __eq__  # type: ignore[assignment]


@_in_both("eigvals")
def general_eigenvalues(a: Any) -> np.ndarray:
    """In LAPACK's order."""
    M = square(_matrix(a))
    spend(20 * len(M) ** 3)
    if all(x is y or (x - y).value == 0 for x, y in zip(M.flat, M.T.flat, strict=True)):
        values = list(linalg.eigenvalues(M))
    elif is_rational(M):
        values = [
            root for factor, times in to_flint(M)[0].charpoly().factor()[1] for root in _roots(factor) * times
        ]
    else:
        try:
            values = list(map(_Complex, acb_mat(to_flint(M)[0]).eig()))
        except ValueError:
            raise Undecided("the eigenvalues are not separated") from None
    places = [
        complex(*(x.approximate() for x in ((v.real, v.imag) if isinstance(v, _Complex) else (v,))))
        for v in values
    ]
    ordered = []
    for near in np.linalg.eigvals(np.array([x.approximate() for x in M.flat]).reshape(M.shape)):
        k = int(np.argmin(np.abs(np.array(places) - near)))
        ordered.append(values.pop(k))
        del places[k]
    return admit(np.array(ordered, dtype=object))


def _roots(factor: Any) -> list[Any]:
    if factor.degree() == 1:
        return [exact(-factor[0] / factor[1])]
    return [Exact(root.real) if root.imag.is_zero() else _Complex(root) for root, _ in factor.complex_roots()]


@listed("scipy.linalg: toeplitz")
def toeplitz(c: Any) -> np.ndarray:
    places = np.arange(len(c))
    return as_array(c)[np.abs(places[:, None] - places)]


listed("scipy.linalg: hilbert")(
    lambda n: operators.divide(1, admit(np.add.outer(np.arange(n), np.arange(n)) + 1))
)
