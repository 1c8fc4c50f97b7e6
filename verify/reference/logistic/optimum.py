"""θ* and θ*_{-i}: the minimisers of the empirical risks over the ball H."""

from typing import NamedTuple

import numpy as np

from ...errors import ConvergenceError
from .ball import minimise_on_ball
from .problem import BLOCK, EPSILON, Floats, LogisticProblem


class Optimum(NamedTuple):
    theta: Floats
    risk: Floats


def constrained_optimum(problem: LogisticProblem, counts: Floats | None = None) -> Optimum:
    """θ* and L_S(θ*), or the same under other multiplicities.

    Where the risk falls below 1e-30 before the boundary of H, θ is a point at which it has.
    """
    counts = problem.counts if counts is None else counts
    theta, risk = _Newton(problem).minimise(counts[None], np.zeros((1, problem.d)), 1e-30)
    return Optimum(theta[0], risk[0])


def leave_one_out_optima(problem: LogisticProblem) -> Optimum:
    """θ*_{-i} and L_{S_{-i}}(θ*_{-i}) for every row i, the risk to about 1e-10 plus rounding."""
    newton, rows = _Newton(problem), len(problem.X)
    centre = constrained_optimum(problem).theta[None]
    _, gradient, hessian = newton.expand(problem.counts[None], centre)
    _, slopes, curvatures = _loss_terms(centre @ newton.signed.T)
    # The first step of all the refits costs one pass over the data between them.
    theta, _ = newton.step(
        centre,
        gradient + slopes.T * newton.signed,
        hessian - (curvatures.T * newton.outer).reshape(rows, problem.d, problem.d),
    )
    risk = np.empty(rows)
    for block in np.array_split(np.arange(rows), min(rows, 1 + rows * rows // (4 * BLOCK))):
        counts = np.array([problem.without(row) for row in block])
        theta[block], risk[block] = newton.minimise(counts, theta[block], 1e-10)
    return Optimum(theta, risk)


def _loss_terms(margins: Floats) -> tuple[Floats, Floats, Floats]:
    """The loss, minus its derivative, and its second derivative, from one exponential."""
    small = np.exp(-np.minimum(np.abs(margins), 300))
    large = 1 / (1 + small)
    loss = np.log1p(small) - np.minimum(margins, 0)
    slope = np.maximum(small, margins < 0) * large
    return loss, slope, small * large * large


class _Newton:
    """Damped Newton steps, each to the minimum of the quadratic model over H, for a batch of risks."""

    def __init__(self, problem: LogisticProblem) -> None:
        self.radius, self.signed = problem.r, problem.signed
        self.outer = np.einsum("ja,jb->jab", problem.X, problem.X).reshape(len(problem.X), -1)

    def expand(self, counts: Floats, theta: Floats) -> tuple[Floats, Floats, Floats]:
        loss, slope, curvature = _loss_terms(theta @ self.signed.T)
        hessian = ((counts * curvature) @ self.outer).reshape(*theta.shape, -1)
        return np.einsum("bj,bj->b", counts, loss), -(counts * slope) @ self.signed, hessian

    def step(self, theta: Floats, gradient: Floats, hessian: Floats) -> tuple[Floats, Floats]:
        """The model's minimiser, and the first-order decrease on the way there."""
        curvature, axes = np.linalg.eigh(hessian)
        # S_{-i} need not span the space, and far from the data the curvature underflows.
        floor = EPSILON * (curvature[:, -1] + np.linalg.norm(gradient, axis=1) / self.radius)
        curvature = np.maximum(curvature, np.maximum(floor, 1e-60 / self.radius**2)[:, None])
        pull = curvature * (theta[:, None] @ axes)[:, 0] - (gradient[:, None] @ axes)[:, 0]
        target = (axes @ minimise_on_ball(curvature, pull, self.radius)[..., None])[..., 0]
        return target, np.einsum("bd,bd->b", gradient, theta - target)

    def minimise(self, counts: Floats, theta: Floats, tolerance: float) -> Optimum:
        theta = theta.copy()
        risk, gradient, hessian = self.expand(counts, theta)
        damping = np.ones(len(theta))
        active = np.arange(len(theta))
        for _ in range(1000):
            target, decrease = self.step(theta[active], gradient[active], hessian[active])
            size = np.linalg.norm(theta[active], axis=1) * np.linalg.norm(gradient[active], axis=1)
            rounding = 256 * EPSILON * (risk[active] + size)
            done = decrease <= tolerance + rounding
            # A last short step squares the error in θ. A long one runs along a direction in which the risk
            # is flat, where the model cannot be trusted.
            short = done & (np.abs((target - theta[active]) @ self.signed.T).max(axis=1) < 1e-2)
            theta[active[short]] = target[short]
            active, target, decrease, rounding = (
                part[~done] for part in (active, target, decrease, rounding)
            )
            if not len(active):
                return Optimum(theta, risk)
            trial = theta[active] + damping[active, None] * (target - theta[active])
            found = self.expand(counts[active], trial)
            better = found[0] <= risk[active] - 1e-4 * damping[active] * decrease + rounding / 4
            for kept, new in zip((theta, risk, gradient, hessian), (trial, *found), strict=True):
                kept[active[better]] = new[better]
            damping[active] = np.where(better, np.minimum(1, 4 * damping[active]), damping[active] / 4)
        raise ConvergenceError("the logistic risk could not be minimised over the ball")
