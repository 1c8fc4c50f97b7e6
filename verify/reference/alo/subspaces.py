"""Rank decisions and row spaces, made so that no row's or column's units matter."""

from dataclasses import dataclass

import numpy as np

from .arrays import EPS, Floats, Indices, Mask, linalg, or_one, squared_norms


def rank_noise(M: Floats) -> float:
    """Below this share of its length, what is left of a column after projection is rounding."""
    return 16 * EPS * np.sqrt(max(M.shape))


@dataclass(frozen=True)
class Dependence:
    """M[:, dependent] = M[:, basis] @ mix, with the columns in `basis` independent."""

    basis: Indices
    dependent: Indices
    mix: Floats
    mix_error: Floats

    @classmethod
    def of(cls, M: Floats) -> "Dependence":
        if not M.size:
            nothing = np.zeros((0, M.shape[1]))
            return cls(np.arange(0), np.arange(M.shape[1]), nothing, nothing)
        balanced, scale = balance(M)
        R, order = linalg().qr(balanced, mode="raw", pivoting=True, overwrite_a=True, check_finite=False)[1:]
        pivots = np.abs(R.diagonal())
        rank = np.count_nonzero(pivots > rank_noise(M))
        basis, dependent = order[:rank].astype(np.intp), order[rank:].astype(np.intp)
        mix = solve_upper(R[:rank, :rank], R[:rank, rank:])
        mix[np.abs(mix) < rank_noise(M)] = 0
        units = scale[dependent] / scale[basis, None]
        error = rank_noise(M) / pivots[:rank].min(initial=1) * M[:, dependent].any(axis=0)
        return cls(basis, dependent, mix * units, error * units)

    def leftover(self, rows: Floats) -> Floats:
        """Each row's inner products with the null vectors of M, with rounding set to zero."""
        inside = rows[..., self.basis]
        rest = rows[..., self.dependent] - inside @ self.mix
        noise = np.abs(inside) @ (self.mix_error + 16 * EPS * np.abs(self.mix))
        return np.where(np.abs(rest) > noise, rest, 0)

    def outside(self, rows: Floats) -> Mask:
        """Which rows are no combination of the rows of M."""
        return np.asarray(self.leftover(rows).any(axis=-1))

    def null_vector(self, weights: Floats) -> Floats:
        vector = np.empty(len(self.basis) + len(self.dependent))
        vector[self.dependent], vector[self.basis] = weights, -self.mix @ weights
        return vector


def balance(M: Floats) -> tuple[Floats, Floats]:
    """M with rows of like size and columns of length 1, and the divisor of each column."""
    scale = or_one(np.abs(M).max(axis=0))
    M = M / scale
    M /= or_one(np.abs(M).max(axis=1))[:, None]
    lengths = or_one(np.sqrt(squared_norms(M.T)))
    return M / lengths, scale * lengths


def solve_upper(R: Floats, rhs: Floats, transposed: bool = False) -> Floats:
    if not rhs.size:
        return np.zeros(rhs.shape)
    return linalg().lapack.dtrtrs(R, rhs, trans=int(transposed))[0]


def cholesky(gram: Floats) -> tuple[Floats, float]:
    """R with R'R = gram, and the reciprocal condition number at unit diagonal: 0 if there is no R."""
    if not len(gram):
        return gram, 1.0
    lapack = linalg().lapack
    R, failed = lapack.dpotrf(gram.T)
    if failed:
        return R, 0.0
    shrink = gram.diagonal() ** -0.5
    # One array serves twice, since fresh memory costs as much as the estimate itself.
    work = np.abs(gram.T)
    norm = (work @ shrink * shrink).max()
    return R, float(lapack.dpocon(np.multiply(R, shrink, out=work), norm)[0])


class RowSpace:
    """Z = coordinates @ V' for a V with orthonormal columns, no more of them than Z has rows."""

    def __init__(self, Z: Floats) -> None:
        self._Z, self._V = Z, None
        if Z.shape[1] > len(Z):
            self._R, rcond = cholesky(Z @ Z.T)
            if rcond > 1e-5:
                self.coordinates = self._R.T
                return
        rows = Z[np.sort(Dependence.of(Z.T).basis)]
        self._V = np.zeros(rows.T.shape)
        if len(rows):
            # Householder QR respects the scale of each row only if the rows come largest first.
            order = np.argsort(-squared_norms(rows.T))
            self._V[order] = linalg().qr(rows.T[order], mode="economic", pivoting=True, check_finite=False)[0]
        self.coordinates = Z @ self._V

    def down(self, M: Floats) -> Floats:
        """M V."""
        return solve_upper(self._R, self._Z @ M.T, transposed=True).T if self._V is None else M @ self._V

    def up(self, M: Floats) -> Floats:
        """M V'."""
        return solve_upper(self._R, M.T).T @ self._Z if self._V is None else M @ self._V.T
