"""Quadrature against brute force, and the sampler against quadrature and closed forms."""

import numpy as np
import pytest
from logistic.samples import few_rows, noisy
from scipy.integrate import quad
from scipy.special import expit

from verify.reference.logistic import constrained_optimum, level_predictions, level_volumes, logistic_problem


def within_errors(a, b):
    return np.abs(a.value - b.value).reshape(*a.error.shape, -1).max(axis=-1) <= a.error + b.error


def test_one_point_has_level_sets_in_closed_form():
    problem = logistic_problem([[1]], [1], radius=0.6)
    edge = 0.6 + np.sqrt(0.6)
    left = -np.log(np.exp(0.5) * (1 + np.exp(-0.6)) - 1)
    volumes = level_volumes(problem, [0, 0.5, 9])
    assert volumes.value == pytest.approx(
        np.array([edge - 0.6, edge - left, 2 * edge]) / (2 * edge), rel=1e-12
    )


@pytest.mark.parametrize("d", [1, 2])
def test_a_one_point_level_set_has_zero_inside_its_error_bar(d):
    problem = logistic_problem(np.vstack([np.eye(d)] * 2), [1] * d + [-1] * d, radius=1)
    value, error = level_volumes(problem, [0, 1])
    assert value[0] <= error[0] < 1e-5


@pytest.mark.parametrize(("d", "cells", "tolerance"), [(1, 200_001, 1e-4), (2, 601, 3e-3)])
def test_quadrature_matches_the_definition_on_a_lattice(d, cells, tolerance):
    X, y = noisy(3, 5, d)
    X[1] *= 0.4
    counts, grid = np.array([3, 1, 2, 4, 1]), np.array([0.5, 2, 7, 200])
    problem = logistic_problem(X, y, radius=2, counts=counts)
    axis = np.linspace(-1, 1, cells) * problem.largest_margin
    points = np.stack(np.meshgrid(*[axis] * d), axis=-1).reshape(-1, d)
    points = points[problem.contains(points)]
    losses = np.logaddexp(0, -y * (points @ X.T))
    ball = (2, np.pi)[d - 1] * problem.ellipsoid_radius**d / np.sqrt(np.linalg.det(X.T * counts @ X))
    found = level_predictions(problem, grid, method="quadrature").value
    for i in range(5):
        rest = counts - np.eye(5)[i]
        inside = losses @ rest <= constrained_optimum(problem, rest).risk + grid[:, None]
        volumes = inside.sum(axis=1) * (axis[1] - axis[0]) ** d / ball
        assert level_volumes(problem, grid, leave_out=i).value == pytest.approx(volumes, rel=2 * tolerance)
        assert found[i, :, 1] == pytest.approx(
            inside @ expit(points @ X[i]) / inside.sum(axis=1), abs=tolerance
        )


def test_the_error_of_quadrature_covers_a_finer_one():
    for seed in range(12):
        X, y, options = few_rows(seed, 2)
        problem = logistic_problem(X, y, **options)
        grid = problem.grid[::40]
        for integrate in level_volumes, level_predictions:
            coarse, fine = integrate(problem, grid, effort=0.5), integrate(problem, grid, effort=8)
            assert within_errors(coarse, fine).all()
        assert coarse.error.max() < 0.02


@pytest.mark.parametrize("d", [1, 2])
def test_sampling_agrees_with_quadrature_within_errors_that_are_small(d):
    covered, errors = [], []
    for seed in range(20):
        X, y, options = few_rows(seed, d)
        problem = logistic_problem(X, y, **options)
        grid = problem.grid[::25]
        for integrate in level_volumes, level_predictions:
            sampled = integrate(problem, grid, method="sampling", seed=seed)
            covered += within_errors(sampled, integrate(problem, grid, method="quadrature")).ravel().tolist()
        errors.append(np.median(sampled.error))
    assert np.mean(covered) > 0.99
    assert max(errors) < 0.03


@pytest.mark.parametrize("d", [3, 10])
def test_sampling_finds_level_sets_that_are_a_speck_of_the_ellipsoid(d):
    # Balanced labels on each axis: the excess risk is n‖θ‖²/(8d) to a relative 1e-4, so the sets are balls.
    problem = logistic_problem(
        np.vstack([np.eye(d)] * 2), [1] * d + [0] * d, radius=3, counts=[10**7] * 2 * d
    )
    grid = np.array([1, 10, 100])
    value, error = level_volumes(problem, grid)
    truth = (np.sqrt(8 * grid) / problem.ellipsoid_radius) ** d
    assert truth[0] < 1e-11
    assert (np.abs(value - truth) <= error).all()
    assert (error < 0.25 * truth).all()


def test_sampling_in_ten_dimensions_matches_plain_rejection():
    X, y = noisy(0, 40, 10)
    problem, grid = logistic_problem(X, y, radius=3), np.array([12, 18])
    rng = np.random.default_rng(1)
    points = rng.normal(size=(150_000, 12))
    # Ten coordinates of a uniform point on the sphere in twelve dimensions are uniform in the ball.
    points = points[:, :10] / np.linalg.norm(points, axis=1, keepdims=True) * problem.largest_margin
    points = points[problem.contains(points)]
    found = level_predictions(problem, grid)
    for i in range(4):
        rest = problem.without(i)
        excess = problem.risk(points, rest) - constrained_optimum(problem, rest).risk
        for k, tolerance in enumerate(grid):
            values = expit(points[excess <= tolerance] @ X[i])
            allowed = found.error[i, k] + 4 * values.std() / np.sqrt(len(values))
            assert abs(found.value[i, k, 1] - values.mean()) <= allowed < 0.04


def test_a_tiny_probability_keeps_its_relative_accuracy():
    problem = logistic_problem([[0.01], [1]], [1, 1], radius=100, counts=[10**6, 1])
    length = level_volumes(problem, [1e4], leave_out=1).value[0] * 2 * problem.ellipsoid_radius
    length /= np.sqrt(problem.eigenvalues[0])
    edge = problem.largest_margin
    truth = quad(lambda theta: expit(-theta), edge - length, edge, epsabs=0)[0] / length
    assert truth < 1e-40
    assert level_predictions(problem, [1e4]).value[1, 0, 0] / truth == pytest.approx(1)
