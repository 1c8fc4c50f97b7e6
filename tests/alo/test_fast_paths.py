"""A broken fast path falls back to the general solver unseen, so these tests look at each directly."""

import numpy as np
import pytest
from alo.designs import LOSSES, PENALTIES, problem, scale_penalties
from numpy.testing import assert_allclose

from verify.reference.alo import fit, refits
from verify.reference.alo.inputs import read_problem
from verify.reference.alo.ridge import ridge_alo
from verify.reference.alo.warm_start import approach


def ridge_problem(X, y, loss, l2, huber_delta, intercept):
    w = np.linspace(0.5, 2, len(y))
    return read_problem(X, y, loss, 0, l2, None, None, huber_delta, intercept, w, None)


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("p", [5, 30, 90])
def test_direct_ridge(p, intercept):
    X, y, options = problem(5, 30, p, "square", "ridge", intercept=intercept)
    stated = ridge_problem(X, y, **options)
    assert_allclose(ridge_alo(stated), fit(X, y, **options, sample_weight=stated.w).loo_predictions)


@pytest.mark.parametrize("p", [5, 90])
def test_direct_ridge_declines_an_ill_conditioned_problem(p):
    X, y, options = problem(5, 30, p, "square", "ridge", correlation=1 - 1e-12)
    assert ridge_alo(ridge_problem(X, y, **options | {"l2": 1e-9})) is None


@pytest.mark.parametrize(("p", "correlation"), [(10, 0.3), (100, 0), (100, 0.95)])
@pytest.mark.parametrize("loss", ["huber", "logistic"])
def test_the_warm_start_reaches_the_minimiser(loss, p, correlation):
    X, y, options = problem(5, 200, p, loss, "ridge", correlation=correlation)
    assert approach(ridge_problem(X, y, **options).at(np.zeros(p), 0.0)).kkt_residual < 1e-13


@pytest.mark.parametrize("p", [12, 300])
@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("loss", LOSSES)
def test_the_batch_certifies_most_folds(loss, penalty, p, monkeypatch):
    X, y, options = problem(5, 60, p, loss, penalty)
    if p > 60 and penalty != "ridge":
        options = scale_penalties(options, 3, 1)
    alone, refit_alone = [], refits.refit_alone
    monkeypatch.setattr(refits, "refit_alone", lambda full, row: alone.append(row) or refit_alone(full, row))
    fitted = fit(X, y, **options)
    assert fitted.loo_kkt_residuals.max() <= 1e-10
    assert len(alone) <= 15
    assert_allclose(fitted.loo_predictions_at([9, 4]), fitted.loo_predictions[[9, 4]], atol=1e-8)
