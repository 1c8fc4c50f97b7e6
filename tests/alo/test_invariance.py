"""Changes to the data that must change nothing else."""

import numpy as np
import pytest
from alo.designs import LOSSES, PENALTIES, problem, scale_penalties
from numpy.testing import assert_allclose

from verify import alo_predict, loo_predict
from verify.reference.alo import fit


@pytest.fixture(params=[(loss, penalty) for loss in LOSSES for penalty in PENALTIES], ids=" ".join)
def case(request):
    return problem(2, 30, 9, *request.param, weighted=True)


def predictions(X, y, options):
    return np.array([alo_predict(X, y, **options), loo_predict(X, y, **options)])


def assert_same(actual, expected):
    assert_allclose(actual, expected, rtol=1e-7, atol=1e-8)


@pytest.mark.parametrize("unit", [1e-8, 1e8])
def test_units(case, unit):
    X, y, options = case
    expected = predictions(*case)
    assert_same(predictions(X * unit, y, scale_penalties(options, unit, unit**2)), expected)
    heavier = scale_penalties(options, unit, unit) | {"sample_weight": options["sample_weight"] * unit}
    assert_same(predictions(X, y, heavier), expected)
    if options["loss"] != "logistic":
        rescaled = scale_penalties(options, unit, 1) | {"huber_delta": options["huber_delta"] * unit}
        assert_same(predictions(X, y * unit, rescaled) / unit, expected)


def test_an_intercept_absorbs_offsets(case):
    X, y, options = case
    X = (X + 1e9) - 1e9
    assert_same(predictions(X + 1e9, y, options), predictions(X, y, options))


def test_order_and_layout(case):
    X, y, options = case
    mirrored = options | {key: options[key][::-1] for key in ("groups", "sample_weight") if key in options}
    assert_same(predictions(X[::-1, ::-1], y[::-1], mirrored)[:, ::-1], predictions(*case))


def test_a_row_without_weight_is_predicted_but_not_fitted(case):
    X, y, options = case
    kept = options["sample_weight"] > 0
    rest = X[kept], y[kept], options | {"sample_weight": options["sample_weight"][kept]}
    fitted, actual = fit(*rest[:2], **rest[2]), predictions(*case)
    assert_same(actual[:, kept], predictions(*rest))
    assert_same(actual[:, 1], X[1] @ fitted.coefficients + fitted.intercept)


def test_a_refit_ignores_its_own_response(case):
    X, y, options = case
    changed = np.append(1 - y[0], y[1:])
    assert_same(loo_predict(X, changed, **options)[0], loo_predict(X, y, **options)[0])


@pytest.mark.parametrize("penalty", ["none", "lasso"])
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("factor", [1, -1])
def test_a_duplicated_column_adds_nothing_without_a_ridge_term(loss, penalty, factor):
    X, y, options = problem(2, 60, 4, loss, penalty)
    assert_same(predictions(np.hstack([X, factor * X[:, :2]]), y, options), predictions(X, y, options))


def test_a_full_set_of_dummies_beside_an_intercept():
    X, y, options = problem(2, 30, 2, "square", "none")
    dummies = np.eye(3)[np.arange(30) % 3]
    full, reduced = np.hstack([X, dummies]), np.hstack([X, dummies[:, 1:]])
    assert_same(predictions(full, y, options), predictions(reduced, y, options))


@pytest.mark.parametrize("p", [12, 300])
@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("loss", LOSSES)
def test_batched_refits_equal_fits_without_the_row(loss, penalty, p):
    X, y, options = problem(3, 24, p, loss, penalty, correlation=0.8)
    rows = [23, 0, 7, 11, 7]
    fits = {row: fit(np.delete(X, row, axis=0), np.delete(y, row), **options) for row in set(rows)}
    expected = [X[row] @ fits[row].coefficients + fits[row].intercept for row in rows]
    assert_same(loo_predict(X, y, **options)[rows], expected)
    assert_same(loo_predict(X, y, **options, rows=rows), expected)
