"""The objects that Section 7 builds from a sample: A, H_A, B, Δ and the grid of tolerances."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...errors import InputError, UndefinedError
from .ball import minimise_on_ball

Floats = NDArray[np.float64]

EPSILON = float(np.finfo(float).eps)
MAX_POINTS = 10**12  # beyond this the rounding of L_S nears the loss of one point
MAX_MARGIN = 1e6  # on rR, and 1/MAX_MARGIN**2 from below
BLOCK = 2**16  # entries of a temporary matrix that stays in cache


class Estimate(NamedTuple):
    """Numerical values, and how far from the truth each is estimated to be at most."""

    value: Floats
    error: Floats


def softplus(z: Floats) -> Floats:
    """log(1 + e^z). Several times faster than np.logaddexp, which has no vector instructions."""
    # Above 40 the loss is z to the last digit; below -700 the exponential is subnormal, and slow.
    return np.maximum(z, np.log1p(np.exp(np.minimum(np.maximum(z, -700), 40))))


def sigmoid(z: Floats) -> Floats:
    return 1 / (1 + np.exp(np.minimum(-z, 700)))


@dataclass(frozen=True, eq=False)
class LogisticProblem:
    """A checked sample and the class H = {‖θ‖ ≤ r}. Row j stands for `counts[j]` identical points."""

    X: Floats
    y: Floats  # ±1
    counts: Floats
    r: float
    R: float
    eigenvalues: Floats  # of A, largest first
    eigenvectors: Floats  # in columns

    @property
    def n(self) -> int:
        return int(self.counts.sum())

    @property
    def d(self) -> int:
        return self.X.shape[1]

    @property
    def signed(self) -> Floats:
        """The rows y_j x_j, through which alone the labels enter L_S."""
        return self.y[:, None] * self.X

    @property
    def overhang(self) -> Floats:
        """How far H_A reaches beyond H along each eigenvector of A."""
        return np.sqrt(self.r * self.R / self.eigenvalues)

    @property
    def largest_margin(self) -> float:
        """rR + R √(rR/λ_min): a bound on |x'θ| over H_A, and the Δ in the statement of Lemma 7.3."""
        return float(self.R * (self.r + self.overhang[-1]))

    @property
    def grid(self) -> Floats:
        """The tolerances Δ, 2Δ, ..., ⌊16 d log(8 ∨ 2nrR)⌋ Δ of Corollary 7.1."""
        size = math.floor(16 * self.d * math.log(max(8, 2 * self.n * self.r * self.R)))
        return (1 + self.largest_margin) * np.arange(1.0, size + 1)

    @property
    def ellipsoid_radius(self) -> float:
        """R_B as Section 7 defines it. B contains H_A, so μ_B is uniform on every level set."""
        return math.sqrt(self.n) * self.r * self.R + math.sqrt(self.r * self.R)

    @property
    def whitening(self) -> Floats:
        """The matrix W for which u @ W has A-norm ‖u‖."""
        return self.eigenvectors.T / np.sqrt(self.eigenvalues)[:, None]

    @property
    def outline(self) -> Floats:
        """The map u @ outline takes the unit ball to the ellipsoid that touches H_A along every axis."""
        return self.eigenvectors.T * (self.r + self.overhang)[:, None]

    def measure(self, frame: Floats) -> Floats:
        """The volume of the unit ball's image under u @ frame, over the volume of B."""
        whitened = frame @ self.eigenvectors * np.sqrt(self.eigenvalues) / self.ellipsoid_radius
        return np.abs(np.linalg.det(whitened))

    def risk(self, theta: Floats, counts: Floats | None = None) -> Floats:
        """L_S at each θ along the last axis, or the same sum under other multiplicities."""
        counts = self.counts if counts is None else counts
        against, counts = -self.signed[counts > 0].T, counts[counts > 0]
        points = theta.reshape(-1, self.d)
        risks = np.empty(len(points))
        size = 1 + BLOCK // max(1, len(counts))
        for start in range(0, len(points), size):
            risks[start : start + size] = softplus(points[start : start + size] @ against) @ counts
        return risks.reshape(theta.shape[:-1])

    def gradient(self, theta: Floats, counts: Floats | None = None) -> Floats:
        counts = self.counts if counts is None else counts
        return -(sigmoid(-theta @ self.signed.T) * counts) @ self.signed

    def distance(self, theta: Floats) -> tuple[Floats, Floats]:
        """The distance from θ to H in the A-norm, and its gradient. H_A is where it is at most √(rR)."""
        turned = theta @ self.eigenvectors
        offset = turned - minimise_on_ball(self.eigenvalues, self.eigenvalues * turned, self.r)
        distance = np.sqrt(offset**2 @ self.eigenvalues)
        slope = offset * self.eigenvalues / np.where(distance > 0, distance, 1)[..., None]
        return distance, slope @ self.eigenvectors.T

    def contains(self, theta: Floats) -> NDArray[np.bool_]:
        """Whether θ lies in H_A."""
        return self.distance(theta)[0] <= math.sqrt(self.r * self.R)

    def without(self, row: int) -> Floats:
        """The multiplicities of S_{-i}: one copy of the row fewer."""
        counts = self.counts.copy()
        counts[row] -= 1
        return counts


def logistic_problem(
    X: ArrayLike,
    y: ArrayLike,
    *,
    radius: float,
    counts: ArrayLike | None = None,
    covariate_bound: float | None = None,
) -> LogisticProblem:
    """Check a sample. `radius` is r, and `covariate_bound` is R: by default the largest ‖x_i‖."""
    X, y = finite_array("X", X, 2), finite_array("y", y, 1)
    counts = np.ones(len(X)) if counts is None else finite_array("counts", counts, 1)
    for name, column in ("y", y), ("counts", counts):
        if len(column) != len(X):
            raise InputError(f"X has {len(X)} rows but {name} has {len(column)} entries")
    if not (np.isin(y, (0, 1)).all() or np.isin(y, (-1, 1)).all()):
        raise InputError("the labels must all be 0 or 1, or all be -1 or 1")
    if (counts < 1).any() or (counts != np.round(counts)).any() or counts.sum() > MAX_POINTS:
        raise InputError(f"counts must be positive whole numbers that sum to at most {MAX_POINTS:.0e}")
    if not 1e-100 < np.abs(X).max() < 1e100:
        raise InputError("the largest entry of X must lie between 1e-100 and 1e100 in size")

    longest = float(np.linalg.norm(X, axis=1).max())
    r = _positive("radius", radius)
    R = longest if covariate_bound is None else _positive("covariate_bound", covariate_bound)
    if longest > R * (1 + 8 * EPSILON):
        raise InputError(f"a row of X has norm {longest:g}, above covariate_bound = {R:g}")
    if not MAX_MARGIN**-2 <= r * R <= MAX_MARGIN:
        raise InputError(
            f"radius times the bound on ‖x‖ is {r * R:g}; it must lie in [{MAX_MARGIN**-2:g}, {MAX_MARGIN:g}]"
        )

    # Forming A would square the condition number.
    _, singular, axes = np.linalg.svd(np.sqrt(counts)[:, None] * X, full_matrices=False)
    if len(singular) < X.shape[1] or singular[-1] <= 1e-10 * singular[0]:
        raise UndefinedError(
            "the columns of X are linearly dependent, or within 1e-10 of it; Section 7 needs λ_min(X'X) > 0"
        )
    return LogisticProblem(X, np.where(y > 0, 1.0, -1.0), counts, r, R, singular**2, axes.T)


def finite_array(name: str, values: ArrayLike, ndim: int) -> Floats:
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO" or np.ma.is_masked(values):
            raise TypeError
        array = array.astype(float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be an array of real numbers") from None
    if array.ndim != ndim or array.size == 0:
        raise InputError(f"{name} must be a non-empty {ndim}-dimensional array; its shape is {array.shape}")
    if not np.isfinite(array).all():
        raise InputError(f"{name} holds NaN or infinity")
    return array


def _positive(name: str, value: float) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise InputError(f"{name} must be a positive finite number, not {value!r}")
    return float(value)
