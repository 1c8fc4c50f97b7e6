"""The fast functions against the literal formulas at a minimiser computed in high precision."""

from itertools import product

import numpy as np
import pytest
from alo.designs import AWKWARD, LOSSES, PENALTIES, problem
from alo.oracle import NotOptimalError, Oracle, assert_right, precise
from numpy.testing import assert_allclose

from verify.reference.alo import fit

COMBINATIONS = [
    combination
    for combination in product(LOSSES, ["none", *PENALTIES], [False, True], [False, True], ["tall", "wide"])
    if (combination[1], combination[4]) != ("none", "wide")
]


@pytest.mark.parametrize(("loss", "penalty", "intercept", "weighted", "shape"), COMBINATIONS)
def test_every_combination(loss, penalty, intercept, weighted, shape):
    n, p = (40, 3) if penalty == "none" else {"tall": (14, 5), "wide": (10, 12)}[shape]
    X, y, options = problem(0, n, p, loss, penalty, intercept=intercept, weighted=weighted)
    assert_right(X, y, options, rows=[0], tolerance=1e-8)


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_data(kind, loss, penalty):
    intercept = (LOSSES.index(loss) + PENALTIES.index(penalty)) % 2 == 0
    X, y, options = AWKWARD[kind](*problem(0, 24, 4, loss, penalty, intercept=intercept))
    assert_right(X, y, options, rows=[2])


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("fill", [1e10, -1e20, 1e37])
def test_a_fill_value_does_not_blur_its_own_prediction(fill, intercept, penalty):
    X, y, options = problem(1, 14, 5, "square", penalty, intercept=intercept, weighted=True)
    y[2] = fill
    assert_right(X, y, options, rows=[2])


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("fill", [1e10, -1e20, 1e37])
def test_a_fill_value_in_wide_ridge(fill, intercept):
    X, y, options = problem(1, 8, 14, "square", "ridge", intercept=intercept)
    y[2] = fill
    assert_right(X, y, options, rows=[2])


def test_a_far_response_that_a_huber_fit_follows():
    X, y, options = problem(541078, 9, 13, "huber", "ridge", intercept=False)
    assert_right(*AWKWARD["far response"](*AWKWARD["lonely column"](X, y, options)), rows=[2])


@pytest.mark.filterwarnings("error")
def test_saturated_rows_beside_a_high_leverage_raise_no_warning():
    X, y, options = problem(643204, 24, 4, "logistic", "lasso", weighted=True)
    assert_right(X * 1e8, y, options, rows=[2])


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("l2", [1e-7, 1e-14, 1e-30])
def test_leverages_near_one(l2, intercept):
    X, y, options = problem(0, 6, 14, "square", "none", intercept=intercept)
    fitted = assert_right(X, y, options | {"l2": l2}, rows=[0], tolerance=1e-10)
    assert fitted.alo_weights.min() > 1 / l2
    assert_allclose(fitted.alo_predictions, fitted.loo_predictions, atol=1e-10)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("l1", [0, 0.1])
@pytest.mark.parametrize("l2", [1, 1e-9])
def test_duplicated_columns_and_rows(loss, l1, l2):
    X, y, options = problem(0, 20, 3, loss, "none")
    rows = [*range(20), 0, 1]
    assert_right(X[rows][:, [0, 1, 2, 0]], y[rows], options | {"l1": l1, "l2": l2}, rows=[0])


@pytest.mark.parametrize("penalty", [{"l2": 1e-8}, {"l1": 1e-5}, {"l1": 1e-6, "l2": 1e-6}])
@pytest.mark.parametrize("intercept", [False, True])
def test_logistic_margins_in_the_hundreds(penalty, intercept):
    X = np.random.default_rng(0).normal(size=(16, 2)) * np.geomspace(1, 200, 16)[:, None]
    options = {"loss": "logistic", "intercept": intercept, **penalty}
    fitted = assert_right(X, (X[:, 0] > 0).astype(float), options, rows=range(0, 16, 3))
    assert np.abs(fitted.linear_predictor).max() > 300


def test_a_huge_newton_step_is_cut_back():
    """Saturated rows leave almost no curvature, and the slope far past the minimum is gentle."""
    X = np.array(
        [
            [-0.59667822, -0.59484977, -0.59696902],
            [-1.36213502, -1.3493444, -1.361558],
            [-0.23588182, -0.26022022, -0.27239906],
        ]
    )
    options = {"loss": "logistic", "l1": 4.3645e-4, "sample_weight": [1e-5, 1, 1e5]}
    fitted = fit(X, [0, 1, 0], **options)
    with precise():
        b, _ = (oracle := Oracle(X, [0, 1, 0], **options)).minimiser(fitted.coefficients, None, oracle.w)
    assert_allclose(fitted.coefficients, b.astype(float), rtol=1e-7)


@pytest.mark.parametrize("penalty", ["lasso", "group"])
def test_the_oracle_rejects_a_wrong_support(penalty):
    X, y, options = problem(0, 14, 5, "square", penalty)
    with precise(), pytest.raises(NotOptimalError):
        Oracle(X, y, **options).alo(fit(X, np.zeros(14), **options))
