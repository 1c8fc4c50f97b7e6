"""Right implementations, each written in its own way. The audit must accuse none of them."""

import math

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import ElasticNet


def ridge_by_inverse(X, y, l2, intercept, sample_weight):
    Z = np.column_stack([X, np.ones(len(y))]) if intercept else X
    ridge = np.diag([l2] * X.shape[1] + [0] * intercept)
    H = Z @ np.linalg.inv(Z.T * sample_weight @ Z + ridge) @ Z.T * sample_weight
    return y - (y - H @ y) / (1 - H.diagonal())


def ridge_in_the_dual(features, target, l2, /):
    G = np.linalg.inv(features @ features.T + l2 * np.eye(len(target)))
    return list(target - G @ target / G.diagonal())


def ridge_that_overwrites_its_input(y, X, l2=1.0, intercept=True, verbose=False):
    mean = y.mean() * intercept
    y -= mean
    X -= X.mean(axis=0) * intercept
    U, s, _ = np.linalg.svd(X, full_matrices=False)
    shrunk = s**2 / (s**2 + l2)
    leverage = U**2 @ shrunk + intercept / len(y)
    return (mean + y - (y - U @ (shrunk * (U.T @ y))) / (1 - leverage))[:, None]


def ridge_risk(X, y, l2, intercept):
    return np.mean((y - ridge_by_inverse(X, y, l2, intercept, np.ones(len(y)))) ** 2)


def _elastic_net(X, y, l1, l2, intercept):
    alpha, ratio = (l1 + l2) / len(y), l1 / (l1 + l2)
    return ElasticNet(alpha, l1_ratio=ratio, fit_intercept=intercept, tol=1e-10, max_iter=10**5).fit(X, y)


def elastic_net_on_scikit_learn(X, y, l1, l2, intercept):
    model = _elastic_net(X, y, l1, l2, intercept)
    active = np.abs(model.coef_) > 1e-8
    Z = np.column_stack([X[:, active], np.ones((len(y), int(intercept)))])
    ridge = np.diag([l2] * active.sum() + [0] * intercept)
    leverage = np.diag(Z @ np.linalg.pinv(Z.T @ Z + ridge) @ Z.T)
    return y - (y - model.predict(X)) / (1 - leverage)


def logistic_by_lbfgs(X, y, l2, intercept):
    Z = np.column_stack([X, np.ones(len(y))]) if intercept else X
    ridge = np.array([l2] * X.shape[1] + [0] * intercept)

    def objective(b):
        t = Z @ b
        return np.sum(np.logaddexp(0, t) - y * t) + ridge @ b**2 / 2, Z.T @ (expit(t) - y) + ridge * b

    options = {"ftol": 1e-16, "gtol": 1e-10}
    t = Z @ minimize(objective, np.zeros(len(ridge)), jac=True, method="L-BFGS-B", options=options).x
    D = expit(t) * (1 - expit(t))
    H = np.diag(Z @ np.linalg.solve(Z.T * D @ Z + np.diag(ridge), Z.T * D))
    return t + (expit(t) - y) / D * H / (1 - H)


def everything_by_fista(X, y, loss, l1, l2, groups, group_weights, huber_delta, intercept, sample_weight):
    """Its Huber kink belongs to the linear zone, unlike the reference's."""
    (n, p), w = X.shape, sample_weight
    Z = np.column_stack([X, np.ones((n, int(intercept)))])
    ridge = np.array([l2] * p + [0.0] * intercept)
    first, second = {
        "square": (lambda t: t - y, np.ones_like),
        "huber": (lambda t: (t - y).clip(-huber_delta, huber_delta), lambda t: abs(t - y) < huber_delta),
        "logistic": (lambda t: expit(t) - y, lambda t: expit(t) * expit(-t)),
    }[loss]
    step = 1 / (np.linalg.norm(Z * w[:, None] ** 0.5, 2) ** 2 / (4 if loss == "logistic" else 1) + l2)
    b = ahead = np.zeros(len(ridge))
    age = 0
    for _ in range(10**5):
        new = ahead - step * (w * first(Z @ ahead) @ Z + ridge * ahead)
        soft = np.sign(new[:p]) * np.maximum(abs(new[:p]) - step * l1, 0)
        norms = np.sqrt(np.bincount(groups, soft**2))
        new[:p] = soft * np.maximum(1 - step * group_weights / np.where(norms, norms, 1), 0)[groups]
        if abs(new - ahead).max() <= 1e-12 * abs(new).max():
            break
        age = 0 if (ahead - new) @ (new - b) > 0 else age + 1
        b, ahead = new, new + age / (age + 3) * (new - b)
    b, t = new, Z @ new
    hessian, norms = np.diag(ridge), np.sqrt(np.bincount(groups, b[:p] ** 2))
    active = np.append(
        b[:p] != 0 if l1 else (norms[groups] > 0) | (group_weights[groups] == 0), [1] * intercept
    )
    for k in np.flatnonzero(norms * group_weights):
        G = np.flatnonzero(groups == k)
        if size := np.linalg.norm(b[G]):
            hessian[np.ix_(G, G)] += (
                group_weights[k] / size * (np.eye(len(G)) - np.outer(b[G], b[G]) / size**2)
            )
    S, D = np.flatnonzero(active), w * second(t)
    h = np.diag(Z[:, S] @ np.linalg.solve(Z[:, S].T * D @ Z[:, S] + hessian[np.ix_(S, S)], Z[:, S].T))
    return t + w * first(t) * h / (1 - D * h)


def refit_by_least_squares(X, y, l2=0.0, intercept=False, sample_weight=None):
    n, p = X.shape
    roots = np.ones(n) if sample_weight is None else np.sqrt(sample_weight)
    Z = np.column_stack([X, np.ones((n, int(intercept)))])
    A = np.vstack([Z * roots[:, None], math.sqrt(l2) * np.eye(p, Z.shape[1])])
    target = np.append(y * roots, np.zeros(p))
    return [Z[i] @ np.linalg.lstsq(np.delete(A, i, 0), np.delete(target, i))[0] for i in range(n)]


def refit_elastic_net(X, y, l1, l2, intercept):
    folds = (_elastic_net(np.delete(X, i, 0), np.delete(y, i), l1, l2, intercept) for i in range(len(y)))
    return [model.intercept_ + model.coef_ @ x for model, x in zip(folds, X, strict=True)]


def refit_logistic_by_newton(X, y, l2, intercept):
    Z = np.column_stack([X, np.ones(len(y))]) if intercept else X
    ridge, predictions = np.array([l2] * X.shape[1] + [0] * intercept), []
    for i in range(len(y)):
        A, signs, b = np.delete(Z, i, 0), 2 * np.delete(y, i) - 1, np.zeros(len(ridge))
        for _ in range(200):
            wrong = expit(-signs * (A @ b))
            step = np.linalg.solve(
                A.T * wrong * (1 - wrong) @ A + np.diag(ridge), signs * wrong @ A - ridge * b
            )
            size = abs(A @ step).max()
            b += step / max(1, size / 2)
            if size < 1e-6:
                break
        predictions.append(Z[i] @ b)
    return predictions


def _losses(H, y, loss):
    return -np.log(H) if loss == "log" else abs(H - y) ** (2 if loss == "square" else 1)


def mlsa_in_loops_with_the_lower_median(predictions, y, loss, grid):
    table, result = _losses(predictions, y, loss).tolist(), []
    for i, column in enumerate(predictions.T.tolist()):
        risks = [math.fsum(row[:i] + row[i + 1 :]) for row in table]
        best = min(risks)
        sets = ([v for v, risk in zip(column, risks, strict=True) if risk - best <= t] for t in grid.tolist())
        levels = sorted(sum(values) / len(values) for values in sets)
        middle = levels[(len(levels) - 1) // 2]
        result.append(middle >= 0.5 if loss == "zero_one" else middle)
    return result


def mlsa_by_subtraction_with_the_midpoint(H, labels, *, loss, grid):
    table = _losses(H, labels, loss)
    risks = table.sum(axis=1, keepdims=True) - table
    inside = risks <= risks.min(axis=0) + grid[:, None, None] + 1e-9
    levels = (inside * H).sum(axis=1) / inside.sum(axis=1)
    return np.median(1.0 * (levels >= 0.5) if loss == "zero_one" else levels, axis=0)


def mlsa_by_sorting(predictions, y, loss, grid):
    table, result = _losses(predictions, y, loss), []
    for i in range(table.shape[1]):
        risks = np.delete(table, i, axis=1).sum(axis=1)
        order = np.argsort(risks)
        sizes = np.searchsorted(risks[order], risks.min() + grid, side="right")
        levels = predictions[order, i].cumsum()[sizes - 1] / sizes
        result.append(np.sort(levels >= 0.5 if loss == "zero_one" else levels)[len(grid) // 2])
    return np.array(result)


def mlsa_for_densities_by_likelihood_ratios(densities, grid):
    ratios = densities / densities.max(axis=0)
    likelihoods = ratios.prod(axis=1, keepdims=True) / ratios
    inside = likelihoods >= likelihoods.max(axis=0) * np.exp(-grid)[:, None, None]
    return np.median((inside * densities).sum(axis=1) / inside.sum(axis=1), axis=0)


def mlsa_error_rate(predictions, y, grid):
    return np.mean(mlsa_by_sorting(predictions, y, "zero_one", grid) != y)


LOGISTIC = {"loss": "logistic"}
RIGHT = [
    ("alo", ridge_by_inverse, {}),
    ("alo", ridge_in_the_dual, {}),
    ("alo", ridge_that_overwrites_its_input, {}),
    ("alo", ridge_risk, {}),
    ("alo", elastic_net_on_scikit_learn, {}),
    ("alo", logistic_by_lbfgs, LOGISTIC),
    ("alo", everything_by_fista, {}),
    ("loo", ridge_by_inverse, {}),
    ("loo", ridge_in_the_dual, {}),
    ("loo", refit_by_least_squares, {}),
    ("loo", refit_elastic_net, {}),
    ("loo", refit_logistic_by_newton, LOGISTIC),
    ("mlsa", mlsa_in_loops_with_the_lower_median, {}),
    ("mlsa", mlsa_by_subtraction_with_the_midpoint, {}),
    ("mlsa", mlsa_by_sorting, {}),
    ("mlsa", mlsa_for_densities_by_likelihood_ratios, {"loss": "log"}),
    ("mlsa", mlsa_error_rate, {"loss": "zero_one"}),
]
