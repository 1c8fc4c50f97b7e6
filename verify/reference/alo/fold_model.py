"""What all folds share: the problem on a working set of columns, and the full fit's Hessian there."""

from functools import cached_property

import numpy as np

from .arrays import Floats, Indices, linalg, or_one, squared_norms
from .curvature import LEAST_RCOND
from .descent import blocks
from .losses import Square
from .problem import Point
from .subspaces import cholesky


def plus_rank_one(v: Floats, M: Floats, u: Floats, factors: Floats | float) -> Floats:
    """Each row of v times its own matrix M + factor u u'."""
    return v @ M + u * (np.vecdot(u, v) * factors)[:, None]


class FoldModel:
    """Coordinates: the chosen columns block by block, then the intercept if there is one.

    Columns are centred, and scaled so that H has a unit diagonal (on average over each group, whose norm
    allows only one scale). Methods take a stack of coefficient vectors and the row that each leaves out.
    """

    def __init__(self, full: Point, columns: Indices) -> None:
        self.full, self.problem = full, full.problem
        problem, penalty, D = full.problem, full.problem.penalty, full.D
        members, self.starts, weights = blocks(penalty, columns)
        self.columns = columns = columns[members]
        self.mean = D @ problem.X[:, columns] / D.sum() if problem.intercept else np.zeros(len(columns))
        Z = np.ones((len(D), len(columns) + problem.intercept))
        Z[:, : len(columns)] = problem.X[:, columns] - self.mean
        if problem.intercept:
            self.starts, weights = np.append(self.starts, Z.shape[1]), np.append(weights, 0)
        penalised = np.arange(Z.shape[1]) < len(columns)
        sizes = np.diff(self.starts)
        diagonal = np.add.reduceat(D @ Z**2 + penalty.l2 * penalised, self.starts[:-1]) / sizes
        block_scale = np.sqrt(or_one(diagonal))
        self.scale, self.weights = np.repeat(block_scale, sizes), weights / block_scale
        self.l1, self.l2 = penalty.l1 * penalised / self.scale, penalty.l2 * penalised / self.scale**2
        self.Z = Z / self.scale
        self.rooted = self.Z * np.sqrt(D)[:, None]
        self.H = self.rooted.T @ self.rooted + np.diag(self.l2)
        b = full.b[columns]
        self.theta = np.append(b, [full.b0 + self.mean @ b] * problem.intercept) * self.scale
        self.gradient = full.score @ self.Z + self.l2 * self.theta
        self.active = np.ones(Z.shape[1], bool)
        self.active[: len(columns)] = penalty.support(full.b)[columns]
        # Â on the support; zero elsewhere.
        R, self.rcond = cholesky(self.hessian(self.H, full.b)[0])
        self.A = np.zeros(self.H.shape)
        if self.rcond and len(R):
            root = linalg().lapack.dtrtri(R)[0]
            self.A[np.ix_(self.active, self.active)] = root @ root.T
        self.AZ = self.Z @ self.A
        self.slack = 1 - D * np.einsum("ij,ij->i", self.AZ, self.Z)
        # Where the rounding of H itself does no harm.
        self.accurate = self.rcond * self.slack >= LEAST_RCOND

    def hessian(self, H: Floats, b: Floats) -> tuple[Floats, Indices]:
        """H on the support of b, plus the penalty's curvature beyond the ridge term; and that support."""
        penalty, count = self.problem.penalty, len(self.columns)
        inside = penalty.support(b)[self.columns].nonzero()[0]
        support = np.append(inside, np.arange(count, len(H)))
        H = H[support][:, support]
        if penalty.group is not None or penalty.smooth is not None:
            extra = penalty.hessian(b, self.columns[inside]).matrix() - penalty.l2 * np.eye(len(inside))
            H[: len(inside), : len(inside)] += extra / np.outer(self.scale[inside], self.scale[inside])
        return H, support

    def coefficients(self, theta: Floats) -> tuple[Floats, Floats]:
        """b and b0 in the problem's own coordinates."""
        plain, count = theta / self.scale, len(self.columns)
        b = np.zeros((len(theta), len(self.full.b)))
        b[:, self.columns] = plain[:, :count]
        return b, plain[:, count:].sum(axis=1) - plain[:, :count] @ self.mean

    def scores(self, eta: Floats, rows: Indices) -> Floats:
        scores = self.problem.loss.first(eta, self.problem.y)
        scores *= self.problem.w
        scores[np.arange(len(rows)), rows] = 0
        return scores

    def uses_gram(self, rows: Indices) -> bool:
        tall = self.Z.shape[1] < 2 * len(self.Z)
        return isinstance(self.problem.loss, Square) and tall and bool(self.accurate[rows].all())

    def gradients(self, theta: Floats, rows: Indices) -> Floats:
        """Of each fold's loss and ridge term."""
        if self.uses_gram(rows):
            return self.first_gradients(rows) + self.times_hessian(theta - self.theta, rows)
        return self.scores(theta @ self.Z.T, rows) @ self.Z + self.l2 * theta

    def first_gradients(self, rows: Indices) -> Floats:
        """The same at the full fit."""
        return self.gradient - self.full.score[rows, None] * self.Z[rows]

    def times_hessian(self, v: Floats, rows: Indices) -> Floats:
        return plus_rank_one(v, self.H, self.rooted[rows], -1.0)

    def times_inverse(self, v: Floats, rows: Indices) -> Floats:
        """By Sherman and Morrison's formula."""
        return plus_rank_one(v, self.A, self.AZ[rows], self.full.D[rows] / self.slack[rows])

    def block_norms(self, theta: Floats) -> Floats:
        return np.sqrt(np.add.reduceat(theta * theta, self.starts[:-1], axis=-1))

    @cached_property
    def step_scale(self) -> Floats:
        """A step times this is about the move of a typical prediction, relative to its size."""
        w, eta = self.problem.w / self.problem.w.sum(), self.full.eta
        size = self.problem.unit + np.sqrt(w @ eta**2)
        return np.sqrt(w @ self.Z**2) / (size or 1.0)

    def step_sizes(self, steps: Floats) -> Floats:
        return np.sqrt(squared_norms(steps * self.step_scale))
