"""One step towards each fold's minimiser, using the full fit's Hessian in place of the fold's own."""

from collections.abc import Callable

import numpy as np

from .arrays import Floats, Indices, or_one
from .curvature import LEAST_RCOND
from .fold_model import FoldModel, plus_rank_one

# From coefficients, the gradients of loss and ridge term there, and the left-out rows, to new coefficients.
Step = Callable[[Floats, Floats, Indices], Floats]

MOST_KINKS = 400


def choose_step(model: FoldModel) -> Step:
    penalty = model.problem.penalty
    if not penalty.is_sparse:
        return _newton_step(model)
    return _lasso_step(model) if penalty.group is None else _group_step(model)


def _newton_step(model: FoldModel) -> Step:
    penalty, count = model.problem.penalty, len(model.columns)

    def step(theta: Floats, gradients: Floats, rows: Indices) -> Floats:
        if penalty.smooth is not None:
            b = model.coefficients(theta)[0]
            gradients[:, :count] += (penalty.gradient(b) - penalty.l2 * b) / model.scale[:count]
        return theta - model.times_inverse(gradients, rows)

    return step


def _lasso_step(model: FoldModel) -> Step:
    """Minimise the quadratic model plus the l1 term exactly."""
    from .fold_kernels import follow_paths

    active, outside = model.active, ~model.active
    links = model.A @ model.H[:, outside]
    tableau = -model.A
    tableau[:, outside] = -links
    tableau[outside] = -links.T
    tableau[np.ix_(outside, outside)] = model.H[outside][:, outside] - model.H[outside] @ links
    downdates = model.AZ.copy()
    downdates[:, outside] = model.Z @ links - model.Z[:, outside]
    start = np.where(active, model.theta, model.gradient)
    signs = np.where(model.theta < 0, -1.0, 1.0) * active
    terms, work = np.empty((MOST_KINKS, len(start))), np.empty((4, max(len(start), MOST_KINKS)))

    def step(theta: Floats, gradients: Floats, rows: Indices) -> Floats:
        pull = gradients - model.times_hessian(theta - model.theta, rows) - model.gradient
        u, factors, inputs = downdates[rows], model.full.D[rows] / model.slack[rows], pull * active
        rates = plus_rank_one(inputs, tableau, u, -factors) + pull * outside
        follow_paths(tableau, start, signs, model.l1, u, factors, rates, 10 * LEAST_RCOND, terms, work)
        return rates

    return step


def _group_step(model: FoldModel) -> Step:
    """A Newton step on the support, which copes with correlation, then a sweep, which finds the zeros."""
    from .fold_kernels import sweep_blocks

    starts, sizes = model.starts, np.diff(model.starts)
    bounds = np.empty(len(sizes))
    for size in np.unique(sizes):
        members = starts[:-1][sizes == size, None] + np.arange(size)
        bounds[sizes == size] = np.linalg.eigvalsh(model.H[members[:, :, None], members[:, None]])[:, -1]
    proposal, sparse_inside = np.empty(sizes.max()), model.l1.any()

    # A group's curvature grows as its norm shrinks, and then the full fit's would make the step overshoot.
    least_norms = model.block_norms(model.theta) / 2 * (model.weights > 0)
    active = model.active.nonzero()[0]
    block = np.repeat(np.arange(len(sizes)), sizes)[active]
    A, H, AZ = model.A[active][:, active], model.H[active], model.AZ[:, active]

    def step(theta: Floats, gradients: Floats, rows: Indices) -> Floats:
        norms, b = model.block_norms(theta), theta[:, active]
        residuals = gradients[:, active] + b * (model.weights / or_one(norms))[:, block]
        if sparse_inside:
            residuals += model.l1[active] * np.sign(b)
        smooth = (b != 0) & (norms > least_norms)[:, block]
        move = plus_rank_one(residuals * smooth, A, AZ[rows], model.full.D[rows] / model.slack[rows]) * smooth
        theta, z = theta.copy(), model.rooted[rows]
        theta[:, active] = b - move
        gradients = gradients - move @ H + z * np.vecdot(z[:, active], move)[:, None]
        sweep_blocks(model.H, z, theta, gradients, starts, model.weights, model.l1, bounds, proposal)
        return theta

    return step
