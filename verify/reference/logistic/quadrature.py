"""Level sets in one and two dimensions, integrated along rays.

A level set is convex, so it is known once each ray from an inner point has been followed to its boundary.
Integrals along a ray have closed forms. In one dimension there are two rays and only rounding is left. In
two, each set is first made round by an affine map, and the trapezoidal rule then sums over the angle.
"""

import math
from dataclasses import dataclass

import numpy as np

from ...errors import ConvergenceError
from .levels import Nest
from .problem import BLOCK, Estimate, Floats, LogisticProblem, sigmoid, softplus

ROOT_TOLERANCE = 1e-11
_ROUNDING_RAYS = 16


@dataclass(frozen=True, eq=False)
class Fan:
    """Set k is swept by the segments from centre[k] to centre[k] + reach[k, j] * directions[j] @ frame[k]."""

    nest: Nest
    centre: Floats
    frame: Floats
    directions: Floats
    reach: Floats

    def volumes(self) -> Estimate:
        """μ_B of each set."""
        d = self.nest.problem.d
        sectors = self.reach**d * self.nest.problem.measure(self.frame)[:, None]
        volume = sectors.mean(axis=1)
        return Estimate(volume, _aliasing(sectors) + volume * self._unseen())

    def averages(self, x: Floats) -> Estimate:
        """The mean of (σ(-x'θ), σ(x'θ)) over each set."""
        d = self.nest.problem.d
        start = self.centre @ x
        # Integrating the smaller probability keeps its relative accuracy.
        side = np.where(start > 0, -1.0, 1.0)[:, None]
        change = self.reach * ((self.frame @ x) @ self.directions.T)
        along = _mean_along_ray(side * start[:, None], side * change, d)
        share = self.reach**d / (self.reach**d).mean(axis=1, keepdims=True)
        mean = (share * along).mean(axis=1)
        misplaced = self._unseen() * (1 + np.abs(change).max(axis=1))
        error = _aliasing(share * (along - mean[:, None])) + mean * misplaced
        pair = np.stack([1 - mean, mean], axis=1)
        return Estimate(np.where(side > 0, pair, pair[:, ::-1]), error)

    def _unseen(self) -> Floats:
        """The share of each set that may be misplaced: by rounding, or in a cap between two rays."""
        rays, d = self.directions.shape
        return self.nest.blur + 10 * d * ROOT_TOLERANCE + (d - 1) * (2 * np.pi / rays) ** 3 / 12


def fan(nest: Nest, rays: int) -> Fan:
    problem, levels = nest.problem, len(nest.slack)
    centre = np.tile(nest.centre, (levels, 1))
    frame = np.tile(problem.outline, (levels, 1, 1))
    if problem.d == 1:
        directions = np.array([[1.0], [-1.0]])
        ends = _reach(nest, np.arange(levels), centre, directions @ frame, np.full((levels, 2), 2.0))
        centre += (ends[:, :1] - ends[:, 1:]) / 2 * frame[:, 0]
        return Fan(nest, centre, frame, directions, np.tile(ends.mean(axis=1, keepdims=True), 2))

    # Sets whose slacks are close have nearly one shape. The smallest of each group is made round for all,
    # and its centre lies in the others.
    _, first, group = np.unique(np.floor(2 * np.log2(nest.slack)), return_index=True, return_inverse=True)
    centre, frame = (part[group] for part in _make_round(nest, first, centre[first], frame[first]))
    directions = _circle(rays)
    reach = _reach(nest, np.arange(levels), centre, directions @ frame, np.full((levels, rays), 1.2))
    return Fan(nest, centre, frame, directions, reach)


def _circle(rays: int) -> Floats:
    angles = 2 * np.pi * (np.arange(rays) + 0.5) / rays
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def _make_round(nest: Nest, levels: np.ndarray, centre: Floats, frame: Floats) -> tuple[Floats, Floats]:
    """Move each centre and frame until the set is close to the frame's unit disc."""
    directions = _circle(_ROUNDING_RAYS)
    for _ in range(40):
        reach = _reach(nest, levels, centre, directions @ frame, np.full((len(levels), _ROUNDING_RAYS), 1.2))
        rim = reach[..., None] * directions
        middle = rim.mean(axis=1, keepdims=True)
        spread = np.linalg.qr((rim - middle) * math.sqrt(2 / _ROUNDING_RAYS), mode="r")
        centre, frame = centre + (middle @ frame)[:, 0], spread @ frame
        if (reach.max(axis=1) < 2.2 * reach.min(axis=1)).all():
            break
    return centre, frame  # a set that is still not round shows in the error estimate


def _reach(nest: Nest, levels: np.ndarray, centre: Floats, steps: Floats, guess: Floats) -> Floats:
    """The largest s for which centre + s * step is in the set, for each level and each of its steps."""
    problem = nest.problem
    origin = np.repeat(centre, steps.shape[1], axis=0)
    threshold = np.repeat(nest.floor + nest.slack[levels], steps.shape[1])
    flat, guesses = steps.reshape(origin.shape), guess.ravel()
    reach = np.empty(len(flat))
    size = 1 + BLOCK // len(nest.counts)
    for start in range(0, len(flat), size):
        part = slice(start, start + size)
        limit = _leave_outer_ellipsoid(problem, origin[part], flat[part])
        reach[part] = _leave_level(nest, origin[part], flat[part], threshold[part], guesses[part], limit)
    return _leave_class(problem, origin, flat, reach).reshape(guess.shape)


def _leave_outer_ellipsoid(problem: LogisticProblem, origin: Floats, step: Floats) -> Floats:
    """Where each ray leaves an ellipsoid that contains H_A, and in one dimension equals it."""
    weight = problem.r / (problem.r + problem.overhang.mean())
    rest = problem.overhang.mean() / (problem.r + problem.overhang.mean())
    scale = problem.eigenvectors / np.sqrt(problem.r**2 / weight + problem.overhang**2 / rest)
    origin, step = origin @ scale, step @ scale
    a, b, c = (np.einsum("jd,jd->j", *pair) for pair in ((step, step), (origin, step), (origin, origin)))
    return (np.sqrt(b * b + a * (1 - c)) - b) / a


def _leave_level(
    nest: Nest, origin: Floats, step: Floats, threshold: Floats, guess: Floats, limit: Floats
) -> Floats:
    """Where the risk along each ray reaches the threshold, or the limit if that comes first."""
    against = -nest.problem.signed
    base, rate = against @ origin.T, against @ step.T
    reach = np.minimum(guess, limit)
    active = np.arange(len(reach))
    # The risk is convex: a Newton step from where it rises lands outside, and the rest move inwards.
    for _ in range(200):
        here, speed = reach[active], rate[:, active]
        z = base[:, active] + here * speed
        loss = softplus(z)
        excess = nest.counts @ loss - threshold[active]
        slope = nest.counts @ (np.exp(z - loss) * speed)
        with np.errstate(over="ignore"):
            move = np.divide(excess, slope, out=np.full_like(slope, -np.inf), where=slope > 0)
        move[np.abs(excess) <= nest.rounding / 4] = 0
        reach[active] = np.minimum(here - move, limit[active])
        active = active[np.abs(reach[active] - here) > ROOT_TOLERANCE * here]
        if not len(active):
            return reach
    raise ConvergenceError("the boundary of a level set could not be located")


def _leave_class(problem: LogisticProblem, origin: Floats, step: Floats, reach: Floats) -> Floats:
    """Shorten the rays that end outside H_A, by Newton's method on the convex distance to H."""
    ends = origin + reach[:, None] * step
    active = np.flatnonzero(np.einsum("jd,jd->j", ends, ends) > (problem.r + problem.overhang[0]) ** 2)
    for _ in range(200):
        if not len(active):
            return reach
        distance, normal = problem.distance(origin[active] + reach[active, None] * step[active])
        excess = distance - math.sqrt(problem.r * problem.R)
        slope = np.einsum("jd,jd->j", normal, step[active])
        move = np.divide(excess, slope, out=np.zeros_like(excess), where=(excess > 0) & (slope > 0))
        reach[active] -= move
        active = active[move > ROOT_TOLERANCE * reach[active]]
    raise ConvergenceError("the boundary of H_A could not be located")


def _aliasing(values: Floats) -> Floats:
    """An error estimate for the mean over the angle: the size of the highest frequencies that the rays see.

    The true error is the Fourier coefficient at twice their frequency, which a corner makes 4 times smaller.
    """
    rays = values.shape[1]
    if rays == 2:
        return np.zeros(len(values))
    return np.abs(np.fft.rfft(values, axis=1)[:, 3 * rays // 8 :]).max(axis=1) / rays


def _mean_along_ray(start: Floats, change: Floats, d: int) -> Floats:
    """The integral of σ(start + change * u) d u^(d-1) over 0 ≤ u ≤ 1, for start ≤ 0."""
    short = np.abs(change) < 0.5  # where the closed forms cancel
    safe = np.where(short, 1.0, change)
    if d == 1:
        mean = (softplus(start + safe) - softplus(start)) / safe
    else:
        swept = _softplus_integral(start + safe) - _softplus_integral(start)
        mean = 2 * (softplus(start + safe) - swept / safe) / safe
    nodes, weights = (_GAUSS[0] + 1) / 2, _GAUSS[1] / 2
    margins = np.broadcast_to(start, change.shape)[short, None] + change[short, None] * nodes
    mean[short] = sigmoid(margins) @ (weights * d * nodes ** (d - 1))
    return np.maximum(mean, 0)


def _softplus_integral(z: Floats) -> Floats:
    """The integral of softplus up to z, which is -Li₂(-e^z)."""
    # With v = softplus(-|z|) ≤ log 2, the left tail is the integral of t/(1 - e^-t) from 0 to v.
    v = softplus(-np.abs(z))
    tail = v * v / 4 + v * np.polyval(_BERNOULLI_SERIES, v * v)
    return np.where(z > 0, z * z / 2 + np.pi**2 / 6 - tail, tail)


_GAUSS = np.polynomial.legendre.leggauss(6)
_BERNOULLI = (1, 1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6)
_BERNOULLI_SERIES = [number / math.factorial(2 * k + 1) for k, number in enumerate(_BERNOULLI)][::-1]
