"""A fold is refused exactly when its minimisers disagree on the left-out row. An LP says when."""

import numpy as np
import pytest
from scipy.optimize import linprog

from verify import UndefinedError
from verify.reference.alo import fit, loo_predict


def prediction_range(X, y, x, l1, delta, intercept):
    """The least and the greatest x'b over the minimisers, which share the loss's slope at every row."""
    options = {"loss": "huber", "huber_delta": delta} if delta else {}
    fitted = fit(X, y, l1=l1, intercept=intercept, **options)
    eta = fitted.linear_predictor
    residual = y - eta
    slope = np.clip(residual, -delta, delta) if delta else residual
    pull = X.T @ slope
    bounds = [(None if abs(g + l1) < 1e-8 else 0, None if abs(g - l1) < 1e-8 else 0) for g in pull]
    Z, z = np.c_[X, np.ones(len(X))], np.r_[x, 1]
    linear = abs(slope) > delta - 1e-8 if delta else np.zeros(len(y), bool)
    side = np.sign(slope[linear])
    rules = {
        "A_eq": Z[~linear],
        "b_eq": eta[~linear],
        "A_ub": side[:, None] * Z[linear],
        "b_ub": side * y[linear] - delta,
        "bounds": [*bounds, (None, None) if intercept else (0, 0)],
    }
    ends = [linprog(way * z, **rules, options={"presolve": False}) for way in (1, -1)]
    assert {end.status for end in ends} <= {0, 3}
    return [way * (end.fun if end.status == 0 else -np.inf) for way, end in zip((1, -1), ends, strict=True)]


def penalties(l1, p):
    """Three ways to write one lasso penalty."""
    alone = {"groups": np.arange(p)}
    yield {"l1": l1}
    if l1:
        yield alone | {"group_weights": np.full(p, l1)}
        yield alone | {"group_weights": np.full(p, l1 / 2), "l1": l1 / 2}


@pytest.mark.parametrize("delta", [0, 1])
@pytest.mark.parametrize("l1", [0, 1])
def test_small_whole_designs_full_of_ties(l1, delta):
    rng, refused = np.random.default_rng(0), []
    for case in range(60):
        n, p, intercept = rng.integers(3, 7), rng.integers(1, 4), case % 3 == 0
        X, y = rng.integers(-1, 2, (n, p)).astype(float), rng.integers(-3, 4, n).astype(float)
        if case % 2:
            X[1:, -1] = rng.choice([-1, 1]) * X[1:, 0]
        # Three rows are enough to be refitted as a batch.
        rows = [0, 1, 2] if case % 4 < 2 else [0]
        folds = [(np.delete(X, i, axis=0), np.delete(y, i), X[i]) for i in rows]
        low, high = np.transpose([prediction_range(*fold, l1, delta, intercept) for fold in folds])
        refused.append((high - low > 1e-6).any())
        for options in penalties(l1, p):
            options |= {"intercept": intercept} | ({"loss": "huber", "huber_delta": delta} if delta else {})
            if refused[-1]:
                with pytest.raises(UndefinedError, match=rf"row {np.argmax(high - low > 1e-6)} .*not unique"):
                    loo_predict(X, y, rows=rows, **options)
            else:
                assert loo_predict(X, y, rows=rows, **options) == pytest.approx(low, abs=1e-6)
    assert 5 <= sum(refused) <= 55


@pytest.mark.parametrize(("weights", "unique"), [([1, 1], False), ([1, 1.5], True)])
def test_two_groups_that_only_the_left_out_row_tells_apart(weights, unique):
    rng = np.random.default_rng(0)
    X, y = np.tile(rng.normal(size=(12, 2)), 2), 5 * rng.normal(size=12)
    X[0, 2:] += 1
    options = {"groups": [0, 0, 1, 1], "group_weights": weights}
    if unique:
        first_group = loo_predict(X[:, :2], y, groups=[0, 0], group_weights=[1])
        assert loo_predict(X, y, **options)[0] == pytest.approx(first_group[0])
    else:
        with pytest.raises(UndefinedError, match=r"row 0 .*not unique"):
            loo_predict(X, y, **options)


def test_a_logistic_fit_is_refused_exactly_when_the_classes_are_separable():
    rng, refused = np.random.default_rng(0), []
    for _ in range(60):
        X, y = rng.integers(-2, 3, (6, 2)) * [1.0, 100], rng.integers(0, 2, 6)
        margins = X * (2 * y - 1)[:, None]
        refused.append(linprog(-margins.sum(axis=0), -margins, np.zeros(6), bounds=(-1, 1)).fun < -1e-9)
        if refused[-1]:
            with pytest.raises(UndefinedError, match="separable"):
                fit(X, y, loss="logistic")
        else:
            assert fit(X, y, loss="logistic").kkt_residual < 1e-10
    assert 5 <= sum(refused) <= 55


def test_rows_that_are_certain_on_opposite_sides_do_not_separate():
    # The second column moves only two far rows, one to its label and one away from it.
    X = [[1, 0], [1, 0], [1, 0], [100, 1], [100, -1]]
    assert fit(X, [1, 1, 0, 1, 1], loss="logistic").coefficients[0] == pytest.approx(np.log(2))


def test_a_group_exactly_on_the_verge_of_entering_does_not_stall_the_solver():
    X, y = [[1, -1], [-1, -1], [0, 0], [1, 1], [1, 1], [-1, -1]], [2, -3, -3, -3, 0, 3]
    with pytest.raises(UndefinedError, match=r"row 0 .*not unique"):
        loo_predict(X, y, groups=[0, 1], group_weights=[1, 1], intercept=True, rows=[0])
