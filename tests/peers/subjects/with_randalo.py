"""ALO from randalo, which works in float32: `loo-verify audit alo with_randalo.py:ridge --rtol 1e-3`."""

from randalo import RandALO
from sklearn.linear_model import Ridge


def ridge(X, y, l2, intercept):
    model = Ridge(l2, fit_intercept=intercept).fit(X, y)
    # evaluate_alo hands the predictions to a risk function, and returns whatever that returns.
    return RandALO.from_sklearn(model, X, y).evaluate_alo(lambda _, predictions: predictions)
