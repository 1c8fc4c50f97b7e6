"""Level sets in any dimension, by multilevel importance sampling.

A pilot run walks down the nested sets from H_A, keeping a fixed share of the volume at each stage, and fits
an ellipsoid to each set that it meets. Fresh points are then drawn around all the ellipsoids and weighted by
the density of the mixture. That density is positive everywhere, so a poor pilot costs precision and adds no
bias to an integral. The points come in independent replicates, whose spread gives the error.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .levels import Nest
from .problem import Estimate, Floats, LogisticProblem, sigmoid, softplus

REPLICATES = 16
STANDARD_ERRORS = 4.1  # the two-sided 99.9% point of Student's t with REPLICATES - 1 degrees of freedom
FEWEST_POINTS = 24  # with a smaller effective sample a level counts as unknown
_KEPT = 0.3
_MAX_STAGES = 150


class Stage(NamedTuple):
    """A proposal centre + u @ frame. The direction of u is uniform, and v = ‖u‖^d has density 1/(1 + v)²."""

    centre: Floats
    frame: Floats
    slack: float

    def place(self, uniform: Floats) -> Floats:
        """Map points of the unit cube of dimension d + 1 to pairs of points, opposite about the centre."""
        from scipy.special import ndtri

        uniform = np.clip(uniform, 1e-12, 1 - 1e-12)
        normal = ndtri(uniform[..., 1:])
        length = (uniform[..., :1] / (1 - uniform[..., :1])) ** (1 / len(self.centre))
        offset = normal * (length / np.linalg.norm(normal, axis=-1, keepdims=True)) @ self.frame
        return self.centre + np.concatenate([offset, -offset], axis=-2)

    def density(self, problem: LogisticProblem, theta: Floats) -> Floats:
        """With respect to μ_B."""
        u = (theta - self.centre) @ np.linalg.inv(self.frame)
        v = np.minimum(np.einsum("jd,jd->j", u, u) ** (problem.d / 2), 1e100)
        return 1 / ((1 + v) ** 2 * problem.measure(self.frame))


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points of H_A whose weights, summed over a set, estimate its μ_B."""

    theta: Floats
    weight: Floats
    replicate: np.ndarray
    risk: Floats  # L_S

    def volumes(self, thresholds: Floats) -> Estimate:
        """μ_B of {L_S ≤ threshold}, for increasing thresholds."""
        level = _first_level(thresholds, self.risk)
        parts = self._sums(level, self.weight, len(thresholds))
        volume = parts.sum(axis=0)
        error = STANDARD_ERRORS * math.sqrt(REPLICATES) * parts.std(axis=0, ddof=1)
        points = self._effective_points(level, volume)
        known = points >= FEWEST_POINTS
        error += volume / np.maximum(points, 1)
        # An unknown set is no larger than the next known one.
        cap = np.minimum.accumulate(np.where(known, volume + error, 1)[::-1])[::-1]
        return Estimate(volume, np.where(known, error, np.maximum(cap, volume)))

    def averages(self, x: Floats, label: float, thresholds: Floats, lean: Floats) -> Estimate:
        """The mean of (σ(-x'θ), σ(x'θ)) over {L_S - loss of (x, label) ≤ threshold}.

        The probability that is the smaller at θ = `lean` is the one summed, to keep its relative accuracy.
        """
        margin, side = self.theta @ x, -1 if lean @ x > 0 else 1
        level = _first_level(thresholds, self.risk - softplus(-label * margin))
        mass = self._sums(level, self.weight, len(thresholds))
        moment = self._sums(level, self.weight * sigmoid(side * margin), len(thresholds))
        volume = mass.sum(axis=0)
        divisor = np.where(volume > 0, volume, 1)
        mean = np.where(volume > 0, np.minimum(moment.sum(axis=0) / divisor, 1), sigmoid(side * lean @ x))
        residual = (moment - mean * mass) / divisor
        variance = np.einsum("rk,rk->k", residual, residual) * REPLICATES / (REPLICATES - 1)
        points = self._effective_points(level, volume)
        # The second term is for a corner of the set that no point has met.
        error = STANDARD_ERRORS * np.sqrt(variance) + 1 / np.maximum(points, 1)
        pair = np.stack([1 - mean, mean][::side], axis=1)
        return Estimate(pair, np.where(points >= FEWEST_POINTS, error, 1))

    def _sums(self, level: np.ndarray, values: Floats, levels: int) -> Floats:
        """Each replicate's sum over each set, given the first set that each point belongs to."""
        table = np.bincount(self.replicate * (levels + 1) + level, values, REPLICATES * (levels + 1))
        return table.reshape(REPLICATES, -1)[:, :-1].cumsum(axis=1)

    def _effective_points(self, level: np.ndarray, volume: Floats) -> Floats:
        squares = np.bincount(level, self.weight**2, len(volume) + 1)[:-1].cumsum()
        return np.divide(volume**2, squares, out=np.zeros_like(volume), where=squares > 0)


def _first_level(thresholds: Floats, risk: Floats) -> np.ndarray:
    """How many thresholds lie below each risk. An evenly spaced grid, the usual kind, needs no search."""
    steps = np.diff(thresholds)
    if not len(steps) or np.ptp(steps) > 1e-9 * steps[0] or not steps[0]:
        return np.searchsorted(thresholds, risk)
    position = (risk - thresholds[0]) * (len(steps) / (thresholds[-1] - thresholds[0]))
    return np.ceil(np.clip(position, 0, len(thresholds))).astype(np.intp)


def cloud(
    pilot: Nest, counts: Floats, samples: int, rng: np.random.Generator, focus: float | None = None
) -> Cloud:
    """About `samples` points for sets like the pilot's, with their risks under the multiplicities `counts`.

    If a slack is given as `focus`, half of the points go to the sets near it.
    """
    problem = pilot.problem
    stages = _descend(pilot, rng)
    share = np.full(len(stages), 1 / len(stages))
    if focus is not None:
        nearest = min(sum(stage.slack >= focus for stage in stages), len(stages)) - 1
        bump = 0.4 ** np.abs(np.arange(len(stages)) - nearest)
        share = (share + bump / bump.sum()) / 2
    pairs = np.maximum(np.round(share * samples / (2 * REPLICATES)), 8).astype(int)

    # Each replicate shifts a Kronecker sequence at random: every point is uniform, and they avoid each other.
    stride = np.sqrt([2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41][: problem.d + 1])
    drawn = [
        stage.place((np.arange(size)[:, None] * stride + rng.random((REPLICATES, 1, problem.d + 1))) % 1)
        for stage, size in zip(stages, pairs, strict=True)
    ]
    theta = np.concatenate(drawn, axis=1)
    inside = problem.contains(theta)
    theta, replicate = theta[inside], np.nonzero(inside)[0]
    density = np.zeros(len(theta))
    for stage, size in zip(stages, pairs, strict=True):
        density += 2 * REPLICATES * size * stage.density(problem, theta)
    return Cloud(np.asfortranarray(theta), 1 / density, replicate, problem.risk(theta, counts))


def _descend(pilot: Nest, rng: np.random.Generator) -> list[Stage]:
    """A proposal for H_A, then for ever smaller level sets, down to the pilot's smallest."""
    problem, d = pilot.problem, pilot.problem.d
    lowest = max(pilot.slack[0], 1e-3 * pilot.slack[min(1, len(pilot.slack) - 1)])
    stages = [Stage(np.zeros(d), problem.outline, math.inf)]
    theta, slack = np.empty((0, d)), np.empty(0)
    while stages[-1].slack > lowest and len(stages) < _MAX_STAGES:
        last = stages[-1]
        fresh = last.place(rng.random((60 * d + 40, d + 1)))
        fresh = fresh[problem.contains(fresh)]
        theta = np.concatenate([theta, fresh])
        slack = np.concatenate([slack, problem.risk(fresh, pilot.counts) - pilot.floor])
        order = np.argsort(slack)[: np.count_nonzero(slack <= last.slack)]
        theta, slack = theta[order], slack[order]
        if len(slack) < 4 * d:
            break
        weight = 1 / np.sum([stage.density(problem, theta) for stage in stages[-4:]], axis=0)
        # Clipped weights keep one stray point from taking over the fit.
        weight = np.minimum(weight, np.quantile(weight, 0.95))
        kept = max(int(np.searchsorted(weight.cumsum(), _KEPT * weight.sum())), 2 * d) + 1
        stages.append(_fit(last, theta[:kept], weight[:kept] / weight[:kept].sum(), slack[kept - 1]))
    needed = max(0, sum(stage.slack >= pilot.slack[-1] for stage in stages) - 2)
    return stages[needed:]


def _fit(last: Stage, theta: Floats, weight: Floats, slack: float) -> Stage:
    """The ellipsoid with the points' mean and covariance, drawn towards the last shape if they are few."""
    d = len(last.centre)
    centre = weight @ theta
    u = (theta - centre) @ np.linalg.inv(last.frame)
    covariance = (d + 2) * (u.T * weight) @ u
    doubt = min(1, 2 * d * float(weight @ weight))
    covariance = (1 - doubt) * covariance + doubt * np.trace(covariance) / d * np.eye(d)
    return Stage(centre, np.linalg.cholesky(covariance).T @ last.frame, slack)
