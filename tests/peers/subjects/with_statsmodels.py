"""Deletion diagnostics from statsmodels, unpenalised: `loo-verify audit loo with_statsmodels.py:press`."""

import numpy as np
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.regression.linear_model import OLS


def press(X, y, intercept):
    return y - OLS(y, _design(X, intercept)).fit().get_influence().resid_press


def logistic_one_step(X, y, intercept):
    """Audit it as `alo`, with `--fixed loss=logistic`."""
    Z = _design(X, intercept)
    influence = GLM(y, Z, family=Binomial()).fit(tol=1e-12).get_influence()
    return (Z * influence.params_one).sum(axis=1)


def _design(X, intercept):
    return np.column_stack([X, np.ones(len(X))]) if intercept else X
