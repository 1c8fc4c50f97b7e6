"""The generators and estimators behind the ALO paper's statistical claims, against other routes."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, stats

from verify.properties.alo import appendix_b, eq_1_8
from verify.properties.alo.appendix_b.stein import derivative_energy
from verify.properties.alo.support import regression_families
from verify.properties.alo.support.conditional_law import PENALTY, RidgeFamily
from verify.properties.alo.support.conditioned_families import (
    ConditionedDraw,
    ConditionedFamily,
    squared_conditional_means,
)
from verify.properties.alo.support.designs import autoregressive, random_design
from verify.properties.alo.support.remainder_rates import marchenko_pastur_limit
from verify.properties.alo.theorem_3_1.tail import interpolation


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("gaussian", [True, False])
def test_rows_have_the_stated_covariance(rng, gaussian):
    Sigma = autoregressive(3, 0.6)
    X = random_design(rng, 200_000, Sigma, gaussian=gaussian)
    np.testing.assert_allclose(X.T @ X / len(X), Sigma.matrix, atol=0.03)
    assert (abs(stats.kurtosis(X[:, 0])) < 0.1) == gaussian


@pytest.mark.parametrize("name", ["lasso", "elastic-net", "group-lasso", "ROBUST", "LOGISTIC"])
def test_sparse_penalties_select_some_columns_but_not_all(rng, name):
    sample = (regression_families.LEAST_SQUARES.get(name) or getattr(regression_families, name))(rng, 200)
    assert 20 < len(sample.fit.support) < 95
    assert sample.w @ sample.Sigma.matrix @ sample.w == pytest.approx(1)


def test_conditioned_draws_lie_in_one_event_with_the_theorems_projections(rng):
    first, second = ConditionedFamily(d_P=2, d_Q=1, ratio=1.5, correlation=0.6)(rng, 6)
    P, Q, root = first.setting.P, first.setting.Q, autoregressive(9, 0.6).root
    for projection, rank in [(root @ P @ np.linalg.inv(root), 7), (Q, 5)]:
        np.testing.assert_allclose(projection @ projection.T, projection, atol=1e-12)
        assert np.trace(projection) == pytest.approx(rank)
    change = first.X - second.X
    np.testing.assert_allclose(change @ P, change, atol=1e-12)
    np.testing.assert_allclose(Q @ change, change, atol=1e-12)
    assert np.linalg.matrix_rank(change, tol=1e-9) == 5


def test_the_public_fit_gives_the_theorems_matrix_and_remainder(rng):
    [draw] = ConditionedFamily(d_P=1, d_Q=1, ratio=1.5, correlation=0.6, kept=0.5, draws=1)(rng, 8)
    X, D, A = draw.X, draw.setting.D, np.zeros((12, 12))
    A[:6, :6] = np.linalg.inv(((X.T * D) @ X + draw.setting.penalty)[:6, :6])
    h = np.diag(X @ A @ X.T)
    np.testing.assert_allclose(draw.A, A, atol=1e-12)
    np.testing.assert_allclose(draw.remainder, h - np.trace(A @ draw.setting.Sigma) * (1 - D * h))


def test_the_interpolation_step_uses_the_true_derivative(rng):
    first, second = ConditionedFamily(d_P=1, d_Q=1, mu=0.2, correlation=0)(rng, 6)
    ahead, behind = (replace(first, X=first.X + t * second.free).h for t in (1e-6, -1e-6))
    slopes = (ahead - behind) / 2e-6
    assert interpolation([first, second]).rhs == pytest.approx(np.pi / 2 * np.abs(slopes).mean())


def test_a_redrawn_design_is_again_gaussian(rng):
    sampler = ConditionedFamily(d_P=1, d_Q=1, ratio=1, correlation=0.8)
    flat = np.array([sampler(rng, 2)[1].X.ravel() for _ in range(4000)])
    expected = np.kron(np.eye(2), autoregressive(2, 0.8).matrix)
    np.testing.assert_allclose(flat.T @ flat / len(flat), expected, atol=0.1)


def test_the_stein_remainder_has_mean_zero_given_one_event(rng):
    sampler = ConditionedFamily(d_P=1, d_Q=1, ratio=1, mu=0.2, correlation=0.7, kept=0.75, draws=8000)
    draws = sampler(rng, 4)
    stein, plain = (np.array([getattr(d, name) for d in draws]) for name in ("stein_remainder", "remainder"))
    assert np.abs(stats.ttest_1samp(stein, 0).statistic).max() < 4
    assert np.abs(stats.ttest_1samp(plain, 0).statistic).max() > 10


def test_squared_conditional_means_are_estimated_without_bias(rng):
    means = np.array([0.3, -0.4, 0])
    estimates = [squared_conditional_means(list(means + rng.normal(size=(3, 3)))) for _ in range(10_000)]
    assert np.mean(estimates) == pytest.approx(0.25, abs=0.05)


@pytest.mark.parametrize("c", [0.25, 0.5])
def test_the_marchenko_pastur_limit_matches_quadrature(c):
    low, high = (1 - c**0.5) ** 2, (1 + c**0.5) ** 2
    integral, _ = integrate.quad(lambda x: np.sqrt((high - x) * (x - low)) / (1 + x) ** 2, low, high)
    assert marchenko_pastur_limit(c) == pytest.approx((integral / (2 * np.pi)) ** 2)


def test_the_derivative_energy_matches_finite_differences(rng):
    [draw] = replace(appendix_b.ISOTROPIC, ratio=0.75, mu=0.3)(rng, 4)
    steps = 1e-6 * np.eye(12).reshape(12, 4, 3)
    moved = np.array(
        [[ConditionedDraw(draw.setting, draw.X + s * step, draw.free).XA for s in (1, -1)] for step in steps]
    )
    assert derivative_energy(draw) == pytest.approx(np.sum(np.diff(moved, axis=1) ** 2) / 4e-12)


def test_the_mean_field_limit_is_the_risk_on_new_rows(rng):
    sample = regression_families.LOGISTIC(rng, 16)
    X = random_design(rng, 400_000, sample.Sigma)
    chance, t, g = (
        sample.family.chance_of_one(X @ sample.w),
        X @ sample.fit.coefficients,
        sample.family.test_function,
    )
    risk = np.mean(chance * g(t, 1) + (1 - chance) * g(t, 0))
    assert eq_1_8.mean_field_limit(sample, share=0) == pytest.approx(
        abs(sample.risk(sample.fit.linear_predictor) - risk), abs=0.003
    )


def test_redrawing_the_free_part_leaves_the_fit_alone():
    X, free, redrawn, _ = RidgeFamily(single_index=False)(np.random.default_rng(1), 3)
    again = np.random.default_rng(1)
    again.standard_normal((2, *X.shape))
    y = again.standard_normal(3)
    before, after = (np.linalg.solve(Z.T @ Z + PENALTY * np.eye(3), Z.T @ y) for Z in (X, X - free + redrawn))
    assert np.abs(free - redrawn).max() > 0.1
    np.testing.assert_allclose(before, after)
