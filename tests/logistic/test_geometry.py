import numpy as np
import pytest
from logistic.samples import few_rows, noisy
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from verify.reference.logistic import constrained_optimum, leave_one_out_optima, logistic_problem
from verify.reference.logistic.levels import risk_ceiling


def duality_gap(problem, theta, counts):
    """By convexity, the risk at θ exceeds its minimum over the ball by at most this."""
    gradient = problem.gradient(theta, counts)
    return gradient @ theta + problem.r * np.linalg.norm(gradient)


@pytest.mark.parametrize("d", [1, 2, 5, 10])
def test_optima_meet_the_optimality_condition(d):
    for seed in range(25):
        X, y, options = few_rows(seed, d)
        problem = logistic_problem(X, y, **options)
        theta, risk = constrained_optimum(problem)
        assert np.linalg.norm(theta) <= problem.r * (1 + 1e-12)
        assert risk == pytest.approx(problem.counts @ np.logaddexp(0, -y * (X @ theta)), rel=1e-10)
        assert duality_gap(problem, theta, problem.counts) <= 1e-8 * (1 + risk)


@pytest.mark.parametrize(("n", "d", "radius"), [(1, 1, 2), (3, 3, 50), (40, 4, 1), (40, 4, 1e4), (9, 6, 300)])
def test_leave_one_out_optima_equal_separate_fits(n, d, radius):
    problem = logistic_problem(*noisy(n, n, d), radius=radius)
    separate = [constrained_optimum(problem, problem.without(i)).risk for i in range(n)]
    assert leave_one_out_optima(problem).risk == pytest.approx(separate, abs=1e-9)


def test_an_interior_optimum_is_the_maximum_likelihood_fit():
    X, y = noisy(0, 300, 4)
    fit = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-12, solver="newton-cholesky").fit(X, y)
    assert constrained_optimum(logistic_problem(X, y, radius=100)).theta == pytest.approx(fit.coef_[0])


def test_distance_to_the_class_matches_a_general_solver():
    X, y = noisy(1, 6, 3)
    problem, A = logistic_problem(X, y, radius=1.5), X.T @ X
    for point in np.random.default_rng(0).normal(size=(10, 3)) * 1.5:
        nearest = minimize(
            lambda theta, point=point: (theta - point) @ A @ (theta - point),
            np.zeros(3),
            constraints={"type": "ineq", "fun": lambda theta: 1.5**2 - theta @ theta},
            tol=1e-12,
        )
        assert problem.distance(point)[0] ** 2 == pytest.approx(nearest.fun, abs=1e-7)
        assert problem.contains(point) == (nearest.fun <= 1.5)


@pytest.mark.parametrize("d", [1, 2, 4])
def test_the_ceiling_bounds_the_risk_on_the_boundary_of_the_enlarged_class(d):
    ratios = []
    for seed in range(30):
        X, y, options = few_rows(seed, d)
        problem = logistic_problem(X, y, **options)
        normals = np.random.default_rng(seed).normal(size=(2000, d))
        turned = normals @ problem.whitening.T
        boundary = problem.r * normals / np.linalg.norm(normals, axis=1, keepdims=True)
        outward = turned / np.linalg.norm(turned, axis=1, keepdims=True) @ problem.whitening
        boundary += np.sqrt(problem.r * problem.R) * outward
        ceiling = risk_ceiling(problem, problem.counts @ problem.signed, problem.n)
        ratios.append(problem.risk(boundary).max() / ceiling)
    assert 0.95 < max(ratios) <= 1 + 1e-12
