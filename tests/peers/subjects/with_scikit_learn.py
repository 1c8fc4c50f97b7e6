"""Exact leave-one-out from scikit-learn: `loo-verify audit loo with_scikit_learn.py:ridge_cv`."""

from sklearn.linear_model import ElasticNet, RidgeCV
from sklearn.model_selection import LeaveOneOut


def ridge_cv(X, y, l2, intercept):
    if l2 == 0:
        raise NotImplementedError("RidgeCV needs a positive alpha")
    # Without `scoring`, cv_results_ holds squared errors and not predictions.
    model = RidgeCV([l2], fit_intercept=intercept, scoring="neg_mean_squared_error", store_cv_results=True)
    return model.fit(X, y).cv_results_[:, 0]


def elastic_net_refits(X, y, l1, l2, intercept):
    if len(y) > 12:
        raise NotImplementedError("the example keeps to small problems, to be quick")
    # ElasticNet averages its loss over the n - 1 rows of a fold.
    alpha = (l1 + l2) / (len(y) - 1)
    model = ElasticNet(alpha, l1_ratio=l1 / (l1 + l2), fit_intercept=intercept, tol=1e-10, max_iter=10**5)
    return [model.fit(X[kept], y[kept]).predict(X[held]) for kept, held in LeaveOneOut().split(X)]
