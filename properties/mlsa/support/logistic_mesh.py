"""Section 7 by brute force, for d ≤ 2: sums over a fine mesh, sharing no code with the reference."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

# By dimension: the points on each ray from 0, and the most that they leave a probability or a volume off by.
_STEPS = {1: 4096, 2: 160}
_MESH_ERROR = {1: 1e-3, 2: 8e-3}
_RAYS = 192
ON_A_MESH = "The definition is summed over a mesh, to within 0.001 for d = 1 and 0.008 for d = 2."


class LogisticCall(NamedTuple):
    """A call of `logistic_mlsa_predict`. The covariates, the radius and the grid are given in eighths."""

    X: np.ndarray
    y: np.ndarray
    counts: np.ndarray
    radius: int
    covariate_bound: int | None
    grid: np.ndarray
    method: str
    seed: int

    def sample(self) -> dict[str, Any]:
        """The arguments of `logistic_problem`, without those that have their default values."""
        arguments = {"X": self.X / 8, "y": self.y, "radius": self.radius / 8}
        if self.counts.max() > 1:
            arguments["counts"] = self.counts
        if self.covariate_bound:
            arguments["covariate_bound"] = self.covariate_bound / 8
        return arguments

    def options(self) -> dict[str, Any]:
        return {"method": self.method, "seed": self.seed, "effort": 0.25 if self.method == "sampling" else 1}


def _call(seed: int) -> LogisticCall:
    """Few points and a well-conditioned A, so that every level set is wide against the mesh."""
    random = np.random.default_rng(seed)
    d = random.choice([1, 2])
    X = np.vstack([random.integers(5, 9) * np.eye(d, dtype=int), random.integers(-7, 8, (3, d))])
    if d == 2 and random.random() < 0.4:
        # The longer H_A is, the less it resembles an ellipse.
        X[:, 1] = np.sign(X[:, 1])
    y = random.choice([random.choice([0, -1]), 1], len(X))
    counts = random.integers(1, random.choice([1, 5]), len(X), endpoint=True)
    size = random.integers(1, 6)
    grid = 4 * (np.arange(size) + 1 if random.random() < 0.5 else np.sort(random.choice(16, size, False)) + 1)
    radius, bound = int(random.integers(4, 25)), 12 if random.random() < 0.5 else None
    method = str(random.choice(["auto", "quadrature", "sampling"]))
    return LogisticCall(X, y, counts, radius, bound, grid, method, int(random.integers(100)))


CALLS = st.integers(0, 2**32).map(_call)


def allowance(call: LogisticCall, error: np.ndarray) -> np.ndarray:
    """How far an estimate with this error bar may be from the mesh's value."""
    # A sampled bar is a 99.9% interval, which some of a run's many comparisons would miss.
    # The cap keeps a wrong answer from excusing itself with a wide bar.
    return _MESH_ERROR[call.X.shape[1]] + np.minimum(3 * error, 0.05)


class Mesh:
    def __init__(self, call: LogisticCall) -> None:
        self.X, self.counts, self.grid = call.X / 8, call.counts, call.grid / 8
        self.signed = np.where(call.y > 0, 1, -1)[:, None] * self.X
        self.n, self.d = self.counts.sum(), self.X.shape[1]
        self.A = self.X.T * self.counts @ self.X
        self.r = call.radius / 8
        self.R = call.covariate_bound / 8 if call.covariate_bound else np.linalg.norm(self.X, axis=1).max()
        self.points, self.weights = self._enlarged_class()

    def _directions(self) -> np.ndarray:
        angles = np.linspace(0, 2 * np.pi, _RAYS, endpoint=False)
        return np.array([[1], [-1]]) if self.d == 1 else np.c_[np.cos(angles), np.sin(angles)]

    def _enlarged_class(self) -> tuple[np.ndarray, np.ndarray]:
        """Points that fill H_A, and the μ_B of the cell about each."""
        # H_A is the sum of a ball and an ellipsoid, so its boundary point with normal u is the sum of theirs.
        u = self._directions()
        tilted = u @ np.linalg.inv(self.A)
        edge = self.r * u + tilted * np.sqrt(self.r * self.R / (tilted * u).sum(axis=1, keepdims=True))
        if self.d == 1:
            cones = abs(edge[:, 0])
        else:
            following = np.roll(edge, -1, axis=0)
            edge, cones = (edge + following) / 2, np.linalg.det(np.stack([edge, following], axis=1)) / 2
        shells = np.linspace(0, 1, _STEPS[self.d] + 1)
        points = np.multiply.outer((shells[1:] + shells[:-1]) / 2, edge).reshape(-1, self.d)
        R_B = np.sqrt(self.n) * self.r * self.R + np.sqrt(self.r * self.R)
        volume_of_B = (2 if self.d == 1 else np.pi) * R_B**self.d / np.sqrt(np.linalg.det(self.A))
        return points, np.outer(np.diff(shells**self.d), cones).ravel() / volume_of_B

    def _risks(self, points: np.ndarray) -> np.ndarray:
        """L_{S_{-i}} at each point, in a row for each i. The last row is L_S."""
        losses = np.log1p(np.exp(-self.signed @ points.T))
        return (self.counts - np.eye(len(self.X) + 1, len(self.X))) @ losses

    @cached_property
    def least_risks(self) -> np.ndarray:
        """Over H, in the order of `_risks`."""
        radii = np.linspace(0, self.r, _STEPS[self.d])
        return self._risks(np.multiply.outer(radii, self._directions()).reshape(-1, self.d)).min(axis=1)

    @cached_property
    def _level_sets(self) -> np.ndarray:
        """The sets (3), by row of `_risks` and by tolerance."""
        excess = self._risks(self.points) - self.least_risks[:, None]
        return excess[:, None] <= self.grid[:, None]

    def volumes(self) -> np.ndarray:
        return self._level_sets @ self.weights

    def averages(self) -> np.ndarray:
        """Equation (4), by row, tolerance and label."""
        positive = 1 / (1 + np.exp(-self.X @ self.points.T))
        sums = [sets @ (p * self.weights) for sets, p in zip(self._level_sets[:-1], positive, strict=True)]
        means = sums / self.volumes()[:-1]
        return np.stack([1 - means, means], axis=-1)
