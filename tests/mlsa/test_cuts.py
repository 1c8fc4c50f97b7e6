"""Thresholds and stumps without a matrix equal the general path on their distinct patterns."""

from fractions import Fraction

import numpy as np
import pytest
from mlsa.cases import MEDIANS, exactly

from verify.errors import InputError
from verify.reference import mlsa
from verify.reference.mlsa import cut_class


def sample(rng):
    """Tied values, and features that repeat, mirror or nearly repeat one another."""
    n, p = rng.integers(1, 30), rng.integers(1, 6)
    X = rng.integers(0, rng.choice([2, 5, 1000]), (n, p)).astype(float)
    for j in range(1, p):
        if rng.random() < 0.6:
            X[:, j] = rng.choice([-1, 1]) * X[:, rng.integers(j)] + rng.integers(0, 2) * rng.random(n)
    y = (X[:, 0] > np.median(X[:, 0])) ^ (rng.random(n) < rng.choice([0, 0.2, 0.5]))
    grid = np.sort(rng.choice(24, rng.integers(1, 7), replace=False)) * rng.choice([0.25, 0.5, 1, 3])
    return X, y, grid


def assert_same(rng, cases):
    for case in range(cases):
        X, y, grid = sample(rng)
        options = {"grid": grid, "median": MEDIANS[case % 3]}
        for points, build, predict, summarise in [
            (X[:, 0], mlsa.thresholds, mlsa.mlsa_predict_thresholds, mlsa.threshold_risks),
            (X, mlsa.stumps, mlsa.mlsa_predict_stumps, mlsa.stump_risks),
        ]:
            H, summary, tolerances = build(points), summarise(points, y), [1e200, -0.5, *grid]
            assert np.array_equal(
                predict(points, y, **options), mlsa.mlsa_predict(H, y, loss="zero_one", **options)
            )
            assert summary.class_size == len(H)
            assert summary.least_risk == mlsa.risks(H, y, loss="zero_one").min()
            sets = mlsa.level_sets(H, y, loss="zero_one", grid=tolerances)
            assert np.array_equal(summary.level_set_sizes(tolerances), sets.sum(axis=1))


def test_equal_to_the_general_path():
    assert_same(np.random.default_rng(0), 400)


def test_hash_collisions_change_nothing(monkeypatch):
    monkeypatch.setattr(cut_class, "_hash_keys", lambda n: np.zeros(n, np.uint32))
    assert_same(np.random.default_rng(1), 60)


def test_many_features():
    rng = np.random.default_rng(2)
    X, y = rng.random((25, 80)), rng.integers(0, 2, 25)
    expected = mlsa.mlsa_predict(mlsa.stumps(X), y, loss="zero_one", grid=[1, 2, 9])
    assert np.array_equal(mlsa.mlsa_predict_stumps(X, y, grid=[1, 2, 9]), expected)


@pytest.mark.parametrize("grid", [range(31), range(1, 32), range(70), range(0, 200, 5)])
def test_grids_of_several_blocks_on_pure_noise(grid):
    rng = np.random.default_rng(4)
    X, y = rng.random((400, 3)), rng.integers(0, 2, 400)
    expected = mlsa.mlsa_predict(mlsa.stumps(X), y, loss="zero_one", grid=grid, median="midpoint")
    assert np.array_equal(mlsa.mlsa_predict_stumps(X, y, grid=grid, median="midpoint"), expected)


def test_exact_points_give_fractions():
    x, y = exactly([0, 1, 2, 3]) / 10**30 + 1, [0, 0, 1, 1]
    found = mlsa.mlsa_predict_thresholds(x, y, grid=[0, 1], median="midpoint")
    assert {type(value) for value in found} == {Fraction}
    assert (
        found.tolist() == mlsa.mlsa_predict_thresholds(range(4), y, grid=[0, 1], median="midpoint").tolist()
    )


def test_a_large_noisy_sample_is_predicted_by_its_true_threshold():
    rng = np.random.default_rng(3)
    x = rng.random(200_000)
    y = (x > 0.3) ^ (rng.random(len(x)) < 0.1)
    predicted = mlsa.mlsa_predict_thresholds(x, y, grid=range(1, 293))
    assert np.array_equal(predicted[abs(x - 0.3) > 0.001], x[abs(x - 0.3) > 0.001] > 0.3)


def test_a_hopelessly_long_grid_is_refused():
    x = np.arange(400_000)
    with pytest.raises(InputError, match="grid is too long"):
        mlsa.mlsa_predict_thresholds(x, x > 200_000, grid=np.arange(200_000))
