"""Many refits at once, as matrix products. Only the folds that can be certified come back."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .anderson import fixed_points
from .arrays import Floats, Indices, Mask, or_one
from .curvature import LEAST_RCOND
from .fold_model import FoldModel
from .fold_steps import Step, choose_step
from .losses import Huber, Logistic, Square
from .one_step import fragile_rows
from .problem import KKT_TOLERANCE
from .subspaces import cholesky, solve_upper

STEP_TOLERANCE = 1e-10


class Refits(NamedTuple):
    rows: Indices
    b: Floats
    b0: Floats
    predictions: Floats
    kkt_residuals: Floats


class Batch:
    def __init__(self, model: FoldModel) -> None:
        self.model, self.full, self.problem = model, model.full, model.problem
        # Columns outside the working set that some fold turned out to need.
        self.wanted = np.zeros(len(model.full.b), bool)
        penalty, square = self.problem.penalty, isinstance(self.problem.loss, Square)
        self._by_paths = penalty.l1 > 0 and penalty.group is None
        self._one_step = square and self._by_paths
        # Iterating on true gradients repairs an inaccurate inverse; following a path does not.
        self._suitable = model.rcond * model.slack >= (LEAST_RCOND if self._by_paths else 1e-13)
        self._suitable[fragile_rows(self.full, model.slack, self.full.score)] = False
        if square:
            # The full fit is no starting point for the fold without a response that dwarfs the others.
            energy = self.problem.w * self.problem.y**2
            self._suitable &= energy <= (1 - 1e-4) * energy.sum()

    def refit(self, rows: Indices) -> Iterator[Refits]:
        rows = rows[self._suitable[rows]]
        if not len(rows):
            return
        step, gram = choose_step(self.model), self.model.uses_gram(rows) and self._has_all_columns()
        width = len(self.model.H) if gram else max(self.problem.X.shape)
        for chunk in np.array_split(rows, -(-len(rows) // max(48, 2**16 // width))):
            # A fold that diverges overflows on its way to being rejected.
            with np.errstate(all="ignore"):
                theta = self._solve(step, chunk)
                solved = np.isfinite(theta).all(axis=1)
            if solved.any():
                yield self._certify(theta[solved], chunk[solved], gram)

    def _has_all_columns(self) -> bool:
        return len(self.model.columns) == len(self.full.b)

    def _solve(self, step: Step, rows: Indices) -> Floats:
        model = self.model
        first = step(np.tile(model.theta, (len(rows), 1)), model.first_gradients(rows), rows)
        if self._one_step:
            return first

        def advance(theta: Floats, running: Indices) -> Floats:
            return step(theta, model.gradients(theta, rows[running]), rows[running])

        # A sweep, unlike a Newton step, falls short of the distance still to go.
        tolerance = STEP_TOLERANCE / (1 if self.problem.penalty.group is None else 10)
        return fixed_points(advance, first, model.step_sizes, tolerance)

    def _certify(self, theta: Floats, rows: Indices, gram: bool) -> Refits:
        model, problem, full = self.model, self.problem, self.full
        b, b0 = model.coefficients(theta)
        eta = None
        if gram:
            plain = (model.gradients(theta, rows) - model.l2 * theta) * model.scale
            totals = plain[:, b.shape[1] :].sum(axis=1)
            gradients = np.empty(b.shape)
            gradients[:, model.columns] = plain[:, : b.shape[1]] + np.outer(totals, model.mean)
        else:
            eta = theta @ model.Z.T
            scores = model.scores(eta, rows)
            gradients, totals = scores @ problem.X, scores.sum(axis=1) * problem.intercept
        violations = problem.penalty.violation(gradients, b) / full.gradient_scale
        self.wanted |= (violations > KKT_TOLERANCE).any(axis=0)
        residuals = np.maximum(violations.max(axis=1), np.abs(totals) / full.intercept_scale)
        good = residuals <= KKT_TOLERANCE
        good[good] = self._well_posed(
            theta[good], b[good], gradients[good], None if eta is None else eta[good], rows[good]
        )
        predictions = np.einsum("ij,ij->i", theta, model.Z[rows])
        return Refits(*(array[good] for array in (rows, b, b0, predictions, residuals)))

    def _well_posed(
        self, theta: Floats, b: Floats, gradients: Floats, eta: Floats | None, rows: Indices
    ) -> Mask:
        """A small step and residual mean a small error only if the fold's Hessian is far from singular."""
        model, problem, penalty = self.model, self.problem, self.problem.penalty
        good, own = np.ones(len(rows), bool), (np.arange(len(rows)), rows)
        ridged = model.l2[: len(model.columns)].min(initial=1) >= 1e-5
        if penalty.is_sparse and not ridged:
            # A zero coefficient on the verge of entering may give a second minimiser.
            zero = b == 0 if penalty.l1 > 0 else (penalty.group_norms(b) == 0) & (penalty.column_weights > 0)
            good &= ~(zero & (penalty.pressure(gradients) > 1 - 1e-7)).any(axis=1)
        changes = np.zeros((len(rows), 0))
        if isinstance(problem.loss, Logistic) and eta is not None:
            # This keeps each row's curvature above 1/1000 of the full fit's, which rules out separation.
            growth = (np.abs(eta) - np.abs(self.full.eta)) * (self.full.D / self.full.D.max() > 1e-12)
            growth[own] = 0
            good &= growth.max(axis=1, initial=0) < 5.5
        if isinstance(problem.loss, Huber) and eta is not None:
            D = problem.w * (np.abs(eta - problem.y) < problem.loss.delta * (1 - 1e-7))
            D[own] = 0
            good &= (D.sum(axis=1) > 1e-5 * self.full.D.sum()) | (not problem.intercept)
            changes = D - self.full.D
        if ridged:
            return good
        doubtful = good & (np.count_nonzero(changes, axis=1) > (self.full.D[rows] > 0))
        if penalty.group is not None or penalty.smooth is not None:
            doubtful |= good & (not self._is_regular(rows))
        for fold in doubtful.nonzero()[0]:
            change = changes[fold] if changes.size else -self.full.D * (np.arange(len(model.Z)) == rows[fold])
            good[fold] = (
                self._group_rcond(theta[fold], change) >= LEAST_RCOND
                or self._fold_rcond(b[fold], change) >= LEAST_RCOND
            )
        return good

    def _is_regular(self, rows: Indices) -> bool:
        """Whether these folds' Hessians are well conditioned on the whole working set."""
        R, rcond = cholesky(self.model.H)
        if rcond < LEAST_RCOND:
            return False
        leverages = (solve_upper(R, self.model.rooted[rows].T, transposed=True) ** 2).sum(axis=0)
        return bool(rcond * (1 - leverages.max(initial=0)) >= LEAST_RCOND)

    def _group_rcond(self, theta: Floats, change: Floats) -> float:
        """A cheap low estimate: a group's norm curves all directions but one, which is left to the data."""
        model = self.model
        norms, sizes = model.block_norms(theta), np.diff(model.starts)
        inside = (norms > 0) | (model.weights + model.l1[model.starts[:-1]] == 0)
        if self.problem.penalty.group is None or not (inside.any() and norms[inside].all()):
            return 0.0
        members, curved = np.repeat(inside, sizes).nonzero()[0], inside & (sizes > 1)
        starts = sizes[inside].cumsum() - sizes[inside]
        along = np.add.reduceat(model.Z[:, members] * theta[members], starts, axis=1)
        along *= np.sqrt(np.maximum(self.full.D + change, 0))[:, None] / norms[inside]
        gram = along.T @ along
        across = (model.weights[curved] / norms[curved]).min(initial=1) / len(members)
        return cholesky(gram)[1] * gram.diagonal().min(initial=1) * across

    def _fold_rcond(self, b: Floats, change: Floats) -> float:
        H, support = self.model.hessian(self.model.H, b)
        moved = change.nonzero()[0]
        Z, before = self.model.Z[moved][:, support], H.diagonal().copy()
        H += Z.T @ (change[moved, None] * Z)
        return cholesky(H)[1] * (H.diagonal() / or_one(before)).min(initial=1)
