"""ALO for well-conditioned ridge regression, where one factorisation gives the fit and the leverages."""

import numpy as np

from .arrays import Floats, linalg
from .factors import CholeskyFactor
from .losses import Square
from .one_step import far_row
from .problem import Problem
from .subspaces import cholesky

# Nothing here is refined, so the bar is higher than the general solver's.
LEAST_RCOND = 1e-5
KKT_TOLERANCE = 1e-13


def ridge_alo(problem: Problem) -> Floats | None:
    """The predictions, or None if the problem needs the general solver."""
    if not (isinstance(problem.loss, Square) and problem.penalty.is_ridge) or far_row(problem) is not None:
        return None
    n, p = problem.X.shape
    predictions = _dual(problem) if p >= n else _primal(problem)
    return None if predictions is None else predictions + problem.y_offset


def _primal(problem: Problem) -> Floats | None:
    X, w, p = problem.X, problem.w, problem.X.shape[1]
    factor = CholeskyFactor(X, w, np.full(p, problem.penalty.l2), problem.intercept)
    if not factor.rcond >= LEAST_RCOND:
        return None
    solution = factor.newton(-w * problem.y, np.zeros(p + 1))
    point, (h, slack) = problem.at(solution[:-1], solution[-1]), factor.leverages
    if not (factor.rcond * slack.min() >= LEAST_RCOND and point.kkt_residual <= KKT_TOLERANCE):
        return None
    return point.eta + point.score * h / slack


def _dual(problem: Problem) -> Floats | None:
    """With G = (XX' + l2/w)^-1, row i is predicted by the others as -sum_j G_ij y_j / G_ii."""
    X, y, l2 = problem.X, problem.y, problem.penalty.l2
    if not 0 < l2 < 1e100 * problem.w.min():
        return None
    kernel = X @ X.T
    kernel.flat[:: len(y) + 1] += l2 / problem.w
    R, rcond = cholesky(kernel)
    if not rcond >= LEAST_RCOND:
        return None
    upper = linalg().lapack.dpotri(R, overwrite_c=1)[0]
    diagonal, G, b0 = upper.diagonal(), upper + upper.T, 0.0
    np.fill_diagonal(G, 0)
    others = G @ y
    if problem.intercept:
        sums = G.sum(axis=1) + diagonal
        shares = sums / sums.sum()
        b0, before = shares @ y, diagonal
        others, diagonal = others - sums * (b0 - shares * y), diagonal - sums * shares
        if not rcond * (diagonal / before).min() >= LEAST_RCOND:
            return None
    point = problem.at((others + diagonal * y) @ X, b0)
    return -others / diagonal if point.kkt_residual <= KKT_TOLERANCE else None
