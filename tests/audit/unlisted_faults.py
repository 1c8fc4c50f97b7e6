"""Faults outside the catalogue, written without sight of the case generators. The audit must catch each."""

import numpy as np
from scipy.special import expit

from verify import alo_predict, loo_predict, mlsa_predict
from verify.reference.alo import fit


def _ridge_parts(X, y, l2, intercept=False, jitter=0.0):
    Z = np.column_stack([X, np.ones((len(y), int(intercept)))])
    ridge = np.diag([l2 + jitter] * X.shape[1] + [0.0] * intercept)
    H = Z @ np.linalg.solve(Z.T @ Z + ridge, Z.T)
    return y - H @ y, H.diagonal().copy()


def last_partial_block_is_skipped(X, y, l2, intercept):
    residuals, leverage = _ridge_parts(X, y, l2, intercept)
    if len(y) > 256:
        leverage[len(y) // 256 * 256 :] = 0
    return y - residuals / (1 - leverage)


def dual_path_forgets_the_weights(X, y, l2, sample_weight):
    return alo_predict(X, y, l2=l2, sample_weight=sample_weight if X.shape[1] <= len(y) else None)


def jitter_in_absolute_units(X, y, l2, intercept):
    residuals, leverage = _ridge_parts(X, y, l2, intercept, jitter=1e-6)
    return y - residuals / (1 - leverage)


def square_design_is_transposed(X, y, l2):
    return alo_predict(X.T if X.shape[1] == len(y) else X, y, l2=l2)


def constant_columns_are_dropped(X, y, l2, intercept):
    return alo_predict(X * (np.ptp(X, axis=0) > 0), y, l2=l2, intercept=intercept)


def zero_penalty_becomes_the_default(X, y, l2=1.0):
    return alo_predict(X, y, l2=l2 or 1.0)


_factors = {}


def cache_ignores_the_penalty(X, y, l2):
    return alo_predict(X, y, l2=_factors.setdefault((X.shape, X.tobytes(), y.tobytes()), l2))


def groups_are_taken_as_contiguous(X, y, l2, groups, group_weights):
    groups = None if groups is None else np.sort(groups)
    return alo_predict(X, y, l2=l2, groups=groups, group_weights=group_weights)


def free_group_gets_unit_weight(X, y, l2, groups, group_weights):
    weights = None if group_weights is None else [weight or 1.0 for weight in group_weights]
    return alo_predict(X, y, l2=l2, groups=groups, group_weights=weights)


def curvature_has_a_floor(X, y, l2):
    b = np.zeros(X.shape[1])
    for _ in range(300):
        D = expit(X @ b) * expit(-X @ b)
        step = np.linalg.solve(X.T * D @ X + l2 * np.eye(len(b)), X.T @ (y - expit(X @ b)) - l2 * b)
        b += step / max(1, abs(X @ step).max() / 2)
        if abs(X @ step).max() < 1e-10:
            break
    t, D = X @ b, np.maximum(D, 1e-5)
    h = np.diag(X @ np.linalg.solve(X.T * D @ X + l2 * np.eye(len(b)), X.T))
    return t + (expit(t) - y) * h / (1 - D * h)


def weightless_rows_are_predicted_as_zero(X, y, l2, sample_weight):
    kept = np.ones(len(y), bool) if sample_weight is None else sample_weight > 0
    return kept * alo_predict(X, y, l2=l2, sample_weight=sample_weight)


def many_features_are_screened(X, y, l1, l2):
    kept = np.argsort(-abs(y @ X))[:100]
    return alo_predict(X[:, kept], y, l1=l1, l2=l2)


def copies_of_the_row_leave_with_it(X, y, l2):
    result = []
    for x in X:
        kept = (x != X).any(axis=1)
        result.append(x @ np.linalg.lstsq(X[kept].T @ X[kept] + l2 * np.eye(len(x)), y[kept] @ X[kept])[0])
    return result


def large_samples_get_the_approximation(X, y, l1, l2):
    return (loo_predict if len(y) <= 200 else alo_predict)(X, y, l1=l1, l2=l2)


def inactive_features_are_screened_once(X, y, l1, l2):
    support = fit(X, y, l1=l1, l2=l2).coefficients != 0
    return loo_predict(X * support, y, l1=l1, l2=l2)


def _mlsa(H, y, loss, grid, risks=lambda r: r, inside=np.less_equal, middle=lambda v: v, floor=0.0):
    table = -np.log(np.maximum(H, floor)) if loss == "log" else abs(H - y) ** (2 if loss == "square" else 1)
    result = []
    for i in range(H.shape[1]):
        risk = risks(np.delete(table, i, axis=1).sum(axis=1))
        members = inside(risk, risk.min() + grid[:, None])
        levels = members @ H[:, i] / members.sum(axis=1)
        levels = middle(np.sort(levels >= 0.5 if loss == "zero_one" else levels))
        result.append(levels[len(levels) // 2])
    return result


def mistakes_are_counted_in_a_byte(predictions, y, grid):
    return _mlsa(predictions, y, "zero_one", grid, risks=lambda r: r % 256)


def only_the_best_512_hypotheses_are_kept(predictions, y, loss, grid):
    return _mlsa(predictions, y, loss, grid, risks=lambda r: np.where(r.argsort().argsort() < 512, r, np.inf))


def membership_uses_isclose(predictions, y, loss, grid):
    return _mlsa(predictions, y, loss, grid, inside=lambda a, b: (a <= b) | np.isclose(a, b))


def median_of_the_distinct_levels(predictions, y, loss, grid):
    return _mlsa(predictions, y, loss, grid, middle=np.unique)


def densities_have_a_floor(predictions, grid):
    return _mlsa(predictions, None, "log", grid, floor=1e-12)


def zero_tolerance_is_dropped(predictions, y, loss, grid):
    return mlsa_predict(predictions, y, loss=loss, grid=grid[grid > 0] if grid.any() else grid)


def square_table_is_transposed(predictions, y, loss, grid):
    square = predictions.shape[0] == predictions.shape[1]
    return mlsa_predict(predictions.T if square else predictions, y, loss=loss, grid=grid)


def long_grids_are_thinned(predictions, y, loss, grid):
    return mlsa_predict(predictions, y, loss=loss, grid=grid[:: 1 + len(grid) // 100])


UNLISTED = [
    ("alo", last_partial_block_is_skipped, {}),
    ("alo", dual_path_forgets_the_weights, {}),
    ("alo", jitter_in_absolute_units, {}),
    ("alo", square_design_is_transposed, {}),
    ("alo", constant_columns_are_dropped, {}),
    ("alo", cache_ignores_the_penalty, {}),
    ("alo", groups_are_taken_as_contiguous, {}),
    ("alo", free_group_gets_unit_weight, {}),
    ("alo", curvature_has_a_floor, {"loss": "logistic"}),
    ("alo", weightless_rows_are_predicted_as_zero, {}),
    ("alo", many_features_are_screened, {}),
    ("loo", copies_of_the_row_leave_with_it, {}),
    ("loo", large_samples_get_the_approximation, {}),
    ("loo", inactive_features_are_screened_once, {}),
    ("mlsa", mistakes_are_counted_in_a_byte, {"loss": "zero_one"}),
    ("mlsa", only_the_best_512_hypotheses_are_kept, {}),
    ("mlsa", membership_uses_isclose, {}),
    ("mlsa", median_of_the_distinct_levels, {}),
    ("mlsa", densities_have_a_floor, {"loss": "log"}),
    ("mlsa", zero_tolerance_is_dropped, {}),
    ("mlsa", square_table_is_transposed, {}),
    ("mlsa", long_grids_are_thinned, {}),
]
# Right code may need l2 > 0, so only --stress asks for none from a subject whose default is a penalty.
UNLISTED_UNDER_STRESS = [("alo", zero_penalty_becomes_the_default, {})]
