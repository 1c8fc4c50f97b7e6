"""What quadrature and sampling both need to know about a family of level sets."""

import math
from dataclasses import dataclass

import numpy as np

from .problem import EPSILON, Floats, LogisticProblem


@dataclass(frozen=True, eq=False)
class Nest:
    """The nested convex sets {θ in H_A: risk(θ) ≤ floor + slack[k]}, and a point inside all of them."""

    problem: LogisticProblem
    counts: Floats
    centre: Floats
    floor: float  # the risk at the centre
    slack: Floats
    rounding: float  # of a computed risk

    @property
    def blur(self) -> Floats:
        """The relative error of each volume that rounding alone can cause, by convexity."""
        return self.problem.d * self.rounding / self.slack


def nest(problem: LogisticProblem, counts: Floats, theta: Floats, tolerances: Floats) -> Nest:
    """The level sets (3) of the risk with these multiplicities, whose minimiser over H is `theta`."""
    # An optimum on the boundary of H is on the boundary of H_0 too. The Hessian is at most A/4, so this step
    # lowers the risk, and it uses at most half of the room between H and the boundary of H_A.
    gradient = problem.gradient(theta, counts)
    downhill = -problem.whitening @ gradient
    length = 4 * float(np.linalg.norm(downhill))
    room = math.sqrt(problem.r * problem.R) / 2
    centre = theta + 4 * room / max(length, room) * downhill @ problem.whitening
    least, floor = problem.risk(np.array([theta, centre]), counts)
    rounding = 512 * EPSILON * float(least + np.linalg.norm(gradient) * problem.r) + 1e-29
    return Nest(problem, counts, centre, floor, np.maximum(least - floor + tolerances, rounding), rounding)


def risk_ceiling(problem: LogisticProblem, pull: Floats, points: float) -> Floats:
    """A bound on a risk over H_A, from Σ y_j x_j (`pull`) and the number of points in the sum.

    A level set whose threshold is above it is all of H_A.
    """
    # The loss at margin m is log(2 cosh(m/2)) - m/2. The first term is concave in m², and Σ m² ≤ ‖θ‖_A².
    overhang = math.sqrt(problem.r * problem.R)
    typical = (problem.r * math.sqrt(problem.eigenvalues[0]) + overhang) / math.sqrt(max(points, 1))
    reach = problem.r * np.linalg.norm(pull, axis=-1)
    reach += overhang * np.linalg.norm(pull @ problem.whitening.T, axis=-1)
    return points * np.logaddexp(typical / 2, -typical / 2) + reach / 2
