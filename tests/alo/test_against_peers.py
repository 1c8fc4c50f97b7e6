"""Fits and refits against scikit-learn's and skglm's, and real data in its own units."""

import importlib

import numba
import numpy as np
import pytest
from alo.designs import problem
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.linear_model import ElasticNet, LinearRegression, LogisticRegression, Ridge

from verify import alo_predict, loo_predict
from verify.reference.alo import fit


def scikit_learn(X, y, w, loss, intercept, l1=0, l2=0, **_):
    if loss == "logistic":
        model = LogisticRegression(C=1 / l2, solver="newton-cholesky", tol=1e-13)
    elif l1:
        model = ElasticNet((l1 + l2) / w.sum(), l1_ratio=l1 / (l1 + l2), tol=1e-13, max_iter=10**6)
    else:
        model = Ridge(l2) if l2 else LinearRegression()
    model.set_params(fit_intercept=intercept).fit(X, y, sample_weight=w)
    return model.coef_.ravel(), np.ravel(model.intercept_)[0]


def skglm(X, y, w, loss, intercept, l1=0, l2=0, huber_delta=1, groups=None, group_weights=None):
    from skglm import datafits, penalties, solvers

    if groups is None:
        solver = solvers.AndersonCD
        parts = datafits.Huber(huber_delta), penalties.L1_plus_L2((l1 + l2) / len(y), l1 / (l1 + l2))
    else:
        starts = np.append(0, np.bincount(groups).cumsum()).astype(np.int32)
        layout = starts, np.argsort(groups).astype(np.int32)
        weights = group_weights[: len(starts) - 1]
        solver = solvers.GroupBCD
        parts = datafits.QuadraticGroup(*layout), penalties.WeightedGroupL2(1 / len(y), weights, *layout)
    b = solver(tol=1e-12, fit_intercept=intercept, max_iter=1000).solve(np.asfortranarray(X), y, *parts)[0]
    return b[: X.shape[1]], b[X.shape[1] :].sum()


@pytest.fixture
def uncompiled_skglm(monkeypatch):
    """skglm has no compile cache, and on these sizes is done sooner without Numba."""
    importlib.import_module("verify.reference.alo.fold_kernels")  # our own kernels stay compiled
    monkeypatch.setattr(numba.config, "DISABLE_JIT", True)
    for module in "separable", "block_separable":
        monkeypatch.setattr(f"skglm.penalties.{module}.bool_", np.bool_, raising=False)


def assert_agrees(peer, X, y, options, rows):
    fitted, w = fit(X, y, **options), options.get("sample_weight", np.ones(len(y)))
    b, b0 = peer(X, y, w, **options)
    size = np.abs(y).max()
    assert_allclose(X @ fitted.coefficients + fitted.intercept, X @ b + b0, atol=1e-7 * size)
    assert fitted.support.tolist() == b.nonzero()[0].tolist()
    for row in rows:
        b, b0 = peer(*(np.delete(array, row, axis=0) for array in (X, y, w)), **options)
        assert_allclose(fitted.loo_predictions[row], X[row] @ b + b0, atol=1e-7 * size)


@pytest.mark.parametrize(("n", "p"), [(60, 20), (25, 200)])
@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("model", ["square ridge", "square lasso", "square elastic net", "logistic ridge"])
def test_scikit_learn(model, intercept, n, p):
    X, y, options = problem(1, n, p, *model.split(" ", 1), intercept=intercept, weighted=True)
    assert_agrees(scikit_learn, X, y, options, rows=range(1, n, 8))


@pytest.mark.usefixtures("uncompiled_skglm")
@pytest.mark.parametrize(("n", "p"), [(60, 21), (25, 42)])
@pytest.mark.parametrize(("loss", "penalty"), [("huber", "elastic net"), ("square", "group")])
def test_skglm(loss, penalty, n, p):
    assert_agrees(skglm, *problem(1, n, p, loss, penalty), rows=range(0, n, 8))


@pytest.mark.parametrize("penalty", [{}, {"l2": 10}, {"l1": 2000}, {"l1": 500, "l2": 10}])
def test_diabetes_in_its_own_units(penalty):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    options = {"loss": "square", "intercept": True, **penalty}
    assert_agrees(scikit_learn, X, y, options, rows=[0, 322])
    if "l1" not in penalty:
        assert_allclose(alo_predict(X, y, **options), loo_predict(X, y, **options), rtol=1e-9)


def test_breast_cancer_in_its_own_units():
    X, y = load_breast_cancer(return_X_y=True)
    assert_agrees(scikit_learn, X, y, {"loss": "logistic", "intercept": True, "l2": 1}, rows=[0, 152, 297])
