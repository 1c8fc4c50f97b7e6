"""The minimum of a convex quadratic over a Euclidean ball, for many quadratics at once."""

import numpy as np
from numpy.typing import NDArray

from ...errors import ConvergenceError


def minimise_on_ball(
    curvature: NDArray[np.float64], pull: NDArray[np.float64], radius: float
) -> NDArray[np.float64]:
    """The p with ‖p‖ ≤ radius that minimises Σ curvature p²/2 - pull·p. Coordinates are the last axis."""
    # The answer is pull/(curvature + ν) for a multiplier ν ≥ 0. As 1/‖p‖ is concave in ν, Newton's method
    # climbs to it from below. Coordinates go first because NumPy sums a short last axis slowly.
    shape = pull.shape
    pull = np.ascontiguousarray(pull.reshape(-1, shape[-1]).T) / radius
    curvature = np.ascontiguousarray(curvature.reshape(-1, shape[-1]).T)
    multiplier = np.maximum((np.abs(pull) - curvature).max(axis=0), 0)
    for _ in range(100):
        total = curvature + multiplier
        point = pull / total
        squares = point * point
        length = np.sqrt(squares.sum(axis=0))
        if not (length > 1 + 1e-14).any():
            return (radius * point / np.maximum(length, 1)).T.reshape(shape)
        slope = (squares / total).sum(axis=0)
        multiplier += np.maximum(length - 1, 0) * length**2 / np.where(slope > 0, slope, 1)
    raise ConvergenceError("the projection onto the ball did not converge")
