"""Two factorisations of Z'DZ + diag(ridge), with an optional unpenalised intercept: a fast and a careful one.

Both take and return vectors over the columns of Z followed by one entry for the intercept, which is
zero when there is none.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .arrays import EPS, Floats, Mask, linalg, squared_norms
from .subspaces import Dependence, cholesky, solve_upper

_BLOCK_ENTRIES = 2**16  # so that a block of rows stays in the cache


class Leverages(NamedTuple):
    h: Floats  # x_i'Âx_i; infinite where the Hessian is flat along x_i
    slack: Floats  # 1 - D_ii h_i; exactly zero where the leverage is 1


class CholeskyFactor:
    """Loses a factor 1/rcond of accuracy; the caller decides whether that is too much."""

    def __init__(self, Z: Floats, D: Floats, ridge: Floats, intercept: bool) -> None:
        self._Z, self._D, total = Z, D, D.sum()
        self._share = 1 / total if intercept and total > 1e-300 else 0.0
        self._mean = (D @ Z) * self._share if intercept else np.zeros(Z.shape[1])
        rooted = Z if (D == 1).all() else Z * np.sqrt(D)[:, None]
        gram = rooted.T @ rooted
        gram.flat[:: len(gram) + 1] += ridge
        before = gram.diagonal().copy()
        if intercept:
            gram -= np.outer(total * self._mean, self._mean)
        self._R, self.rcond = cholesky(gram)
        if intercept and self.rcond:
            # Centring the Gram matrix cancels digits too.
            self.rcond *= (gram.diagonal() / before).min(initial=1) * bool(self._share)

    def solve(self, v: Floats) -> Floats:
        """Â times each row of v."""
        result = np.empty(v.shape)
        centred = v[..., :-1] - v[..., -1:] * self._mean
        result[..., :-1] = linalg().lapack.dpotrs(self._R, centred.T)[0].T if centred.size else 0
        result[..., -1] = v[..., -1] * self._share - result[..., :-1] @ self._mean
        return result

    def newton(self, score: Floats, gradient: Floats) -> Floats:
        return -self.solve(gradient + np.append(score @ self._Z, score.sum()))

    def flat_descent(self, score: Floats, gradient: Floats) -> Floats | None:
        return None

    def settle(self, score: Floats, gradient: Floats) -> Floats:
        return score

    @cached_property
    def leverages(self) -> Leverages:
        h = np.full(len(self._Z), self._share)
        if len(self._R):
            inverse = linalg().lapack.dtrtri(self._R)[0]
            height = max(256, _BLOCK_ENTRIES // len(inverse))
            buffer = np.empty((min(height, len(h)), len(inverse)))
            for start in range(0, len(h), height):
                rows = self._Z[start : start + height]
                block = buffer[: len(rows)]
                block[:] = rows
                if self._share:
                    block -= self._mean
                block = linalg().blas.dtrmm(1.0, inverse, block.T, trans_a=1, overwrite_b=1).T
                h[start : start + height] += squared_norms(block)
        return Leverages(h, 1 - self._D * h)


class QRFactor:
    """Householder QR of [sqrt(D) Z; sqrt(ridge)], stable row by row and column by column.

    Unpenalised columns that depend on the others are set aside, so Â is a generalised inverse.
    """

    def __init__(self, Z: Floats, D: Floats, ridge: Floats, intercept: bool) -> None:
        self._Z = np.column_stack([Z, np.full(len(Z), float(intercept))])
        self._root, self._live = np.sqrt(D), D > 0
        ridge = np.append(ridge, 0)
        self._free, held = (ridge == 0).nonzero()[0], ridge.nonzero()[0]
        self._dependence = Dependence.of(self._Z[:, self._free][self._live])
        kept = np.concatenate([held, self._free[self._dependence.basis]])
        M = np.vstack(
            [self._Z[:, kept] * self._root[:, None], np.eye(len(held), len(kept)) * np.sqrt(ridge[kept])]
        )
        order = np.argsort(-np.abs(M).max(axis=1, initial=0))
        self._place, self._height = np.argsort(order)[: len(Z)], len(M)
        self._kept, self._R = kept, np.zeros((0, 0))
        if len(kept):
            self._Q, R, pivots = linalg().qr(M[order], mode="raw", pivoting=True, check_finite=False)
            self._kept, self._R = kept[pivots], np.asfortranarray(R)

    def _times_q(self, M: Floats, transposed: bool) -> Floats:
        if not len(self._kept):
            return M
        work = 64 * M.shape[1] + 4160
        return linalg().lapack.dormqr("L", "T" if transposed else "N", *self._Q, M, work)[0]

    def _whiten(self, v: Floats) -> Floats:
        return solve_upper(self._R, v[..., self._kept].T, transposed=True)

    def solve(self, v: Floats) -> Floats:
        result = np.zeros(v.shape)
        result[..., self._kept] = solve_upper(self._R, self._whiten(v)).T
        return result

    def _split(self, score: Floats, gradient: Floats) -> tuple[Mask, Floats, Floats]:
        """Send the score through Q, except on rows whose curvature is too small to divide by."""
        curved = np.abs(score) * self._root.sum() < 1e3 * self._root * np.abs(score).sum()
        target = np.zeros((self._height, 1))
        target[self._place[curved], 0] = score[curved] / self._root[curved]
        rest = self._whiten(gradient + np.where(curved, 0, score) @ self._Z)
        return curved, self._times_q(target, transposed=True), rest

    def newton(self, score: Floats, gradient: Floats) -> Floats:
        _, rotated, rest = self._split(score, gradient)
        step = np.zeros(len(gradient))
        step[self._kept] = -solve_upper(self._R, rotated[: len(rest), 0] + rest)
        return step

    def settle(self, score: Floats, gradient: Floats) -> Floats:
        """The score after a Newton step. Near leverage 1 it is too small to get as prediction minus y."""
        for _ in range(3):
            curved, rotated, rest = self._split(score, gradient)
            rotated[: len(rest), 0] = -rest
            residual = self._times_q(rotated, transposed=False)[self._place, 0]
            score = np.where(curved, 0, score) + self._root * residual
        return score

    def flat_descent(self, score: Floats, gradient: Floats) -> Floats | None:
        """A direction without curvature along which the objective falls, if there is one."""
        dead = ~self._live & (score != 0)
        terms = np.vstack([gradient[self._free], score[dead, None] * self._Z[dead][:, self._free]])
        slopes = self._dependence.leftover(terms)
        slope = slopes.sum(axis=0)
        slope[np.abs(slope) <= 1024 * EPS * np.abs(slopes).sum(axis=0)] = 0
        if not slope.any():
            return None
        lengths = squared_norms(self._Z[:, self._free[self._dependence.dependent]].T)
        direction = np.zeros(len(gradient))
        direction[self._free] = self._dependence.null_vector(-slope / np.where(lengths > 0, lengths, 1))
        return direction

    @cached_property
    def leverages(self) -> Leverages:
        with np.errstate(over="ignore"):
            h = squared_norms(self._whiten(self._Z).T)
        slack = 1 - self._root**2 * np.where(self._live, h, 0)
        # Where the subtraction cancels, take the length of the row in the complement of Q instead.
        high = (slack < 0.5).nonzero()[0]
        if len(high):
            units = np.zeros((self._height, len(high)), order="F")
            units[self._place[high], np.arange(len(high))] = 1
            rotated = self._times_q(units, transposed=True)
            slack[high] = squared_norms(rotated[len(self._kept) :].T)
            h[high] = squared_norms(rotated[: len(self._kept)].T) / self._root[high] ** 2
        free = self._Z[:, self._free]
        h[~self._live & self._dependence.outside(free)] = np.inf
        slack[self._alone(free[:, self._dependence.basis], slack < 1e-4)] = 0
        return Leverages(h, slack)

    def _alone(self, free: Floats, suspects: Mask) -> Mask:
        """Which suspects hold up an unpenalised direction by themselves. Their leverage is exactly 1."""
        if self._live.sum() == free.shape[1]:
            return self._live
        alone = np.zeros(len(free), bool)
        if suspects.any() and len(Dependence.of(free[self._live & ~suspects]).dependent):
            for row in suspects.nonzero()[0]:
                others = self._live & (np.arange(len(free)) != row)
                alone[row] = len(Dependence.of(free[others]).dependent) > 0
        return alone
