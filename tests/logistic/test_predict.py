import numpy as np
import pytest
from logistic.samples import few_rows, noisy
from sklearn.datasets import load_breast_cancer

from verify import InputError, UndefinedError, logistic_mlsa_predict
from verify.reference.logistic import level_predictions, level_volumes, logistic_problem

SHORT = [0.5, 1, 2, 4]


@pytest.mark.parametrize(
    ("n", "d", "method", "grid"),
    [
        (7, 1, "quadrature", SHORT),
        (7, 2, "quadrature", SHORT),
        (7, 2, "sampling", SHORT),
        (30, 10, "sampling", SHORT),
        (500, 2, "sampling", None),
    ],
)
def test_a_prediction_and_its_error_ignore_their_own_label(n, d, method, grid):
    X, y = noisy(0, n, d)
    options = {"radius": 6, "method": method, "grid": grid, "effort": 0.1}
    before = logistic_mlsa_predict(X, y, **options)
    for i in range(3):
        after = logistic_mlsa_predict(X, np.where(np.arange(n) == i, -y, y), **options)
        assert after.probabilities[i] == pytest.approx(before.probabilities[i], abs=1e-8)
        assert after.error[i] == pytest.approx(before.error[i], abs=1e-8)
        assert np.abs(after.probabilities - before.probabilities).max() > 1e-4
    assert before.probabilities.sum(axis=1) == pytest.approx(1, abs=1e-15)


@pytest.mark.parametrize(
    ("X", "others"),
    [
        pytest.param([[8, 0], [0, 8], [0, -4], [0, 2], [0, 5]], [0, 1, 0, 1], id="the rest span a line"),
        pytest.param([[6, 0], [0, 6], [4, -5], [-3, 1], [-3, 5]], [0, 1, 0, 1], id="an interior optimum"),
    ],
)
def test_the_rays_of_quadrature_are_placed_without_the_label(X, others):
    X, options = (
        np.array(X) / 8,
        {"radius": 2.0, "covariate_bound": 1.5, "grid": [1.5, 2.0, 3.0, 4.5], "effort": 0.25},
    )
    for i in range(len(X)):
        first, second = (logistic_mlsa_predict(X, np.insert(others, i, y), **options) for y in (0, 1))
        assert first.probabilities[i] == pytest.approx(second.probabilities[i], abs=1e-12)


@pytest.mark.parametrize("d", [1, 2])
def test_the_prediction_is_the_median_of_the_levels_by_either_method(d):
    for seed in range(8):
        X, y, options = few_rows(seed, d)
        found = logistic_mlsa_predict(X, y, **options, effort=0.5)
        levels = level_predictions(logistic_problem(X, y, **options), effort=0.5)
        assert found.probabilities == pytest.approx(np.median(levels.value, axis=1), abs=1e-12)
        sampled = logistic_mlsa_predict(X, y, **options, method="sampling")
        assert (
            np.abs(sampled.probabilities - found.probabilities)[:, 1] <= sampled.error + found.error
        ).all()


@pytest.mark.parametrize("d", [1, 2])
def test_counts_stand_for_repeated_rows(d):
    (X, y), counts = noisy(2, 3, d), [4, 1, 2]
    grouped = logistic_mlsa_predict(X, y, radius=2, counts=counts, grid=SHORT)
    repeated = logistic_mlsa_predict(X.repeat(counts, axis=0), y.repeat(counts), radius=2, grid=SHORT)
    gap = np.abs(grouped.probabilities.repeat(counts, axis=0) - repeated.probabilities)[:, 1]
    assert (gap <= repeated.error).all()


@pytest.mark.parametrize("scale", [1e-60, 1e60])
@pytest.mark.parametrize("d", [1, 2, 3])
def test_the_units_of_the_covariates_do_not_matter(d, scale):
    X, y = noisy(4, 6, d)
    plain = logistic_mlsa_predict(X, y, radius=3, grid=SHORT, effort=0.25)
    scaled = logistic_mlsa_predict(X * scale, y, radius=3 / scale, grid=SHORT, effort=0.25)
    assert (np.abs(plain.probabilities - scaled.probabilities)[:, 1] <= plain.error + scaled.error).all()


def test_real_data():
    X, y = load_breast_cancer(return_X_y=True)
    X = (X[:, :10] - X[:, :10].mean(axis=0)) / X[:, :10].std(axis=0)
    given = X.copy(), y.copy()
    # With 569 points, most level sets of the paper's grid are the whole of H_A.
    assert (logistic_mlsa_predict(X, y, radius=5).probabilities == 0.5).all()
    short = logistic_mlsa_predict(X, y, radius=5, grid=np.arange(1, 21))
    assert np.mean(short.probabilities.argmax(axis=1) == y) > 0.92
    assert np.median(short.error) < 0.02
    assert np.array_equal(X, given[0])
    assert np.array_equal(y, given[1])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [1, 2, 3]}, "2-dimensional"),
        ({"X": [[1], [2, 3], [4]]}, "real numbers"),
        ({"X": [["1"], ["2"], ["3"]]}, "real numbers"),
        ({"X": [[1], [np.nan], [3]]}, "NaN"),
        ({"X": [[0], [0], [0]]}, "largest entry"),
        ({"y": [0, 1]}, "3 rows"),
        ({"y": [-1, 0, 1]}, "labels"),
        ({"counts": [1, 0, 1]}, "counts"),
        ({"counts": [1, 1.5, 1]}, "counts"),
        ({"radius": 0}, "radius"),
        ({"radius": 1e9}, "radius"),
        ({"covariate_bound": 2}, "norm 3"),
        ({"grid": [2, 1]}, "increasing"),
        ({"grid": [0, 1]}, "positive"),
        ({"method": "exact"}, "method"),
        ({"effort": 0}, "effort"),
        ({"seed": -1}, "seed"),
        ({"X": np.eye(3), "method": "quadrature"}, "one or two columns"),
        ({"X": np.eye(13), "y": np.ones(13)}, "at most 12"),
        ({"X": np.ones((50_001, 1)), "y": np.ones(50_001)}, "with counts"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        logistic_mlsa_predict(**{"X": [[1], [2], [3]], "y": [0, 1, 1], "radius": 1, **change})


def test_dependent_columns_are_undefined():
    with pytest.raises(UndefinedError, match="dependent"):
        logistic_mlsa_predict([[1, 2], [2, 4], [3, 6]], [0, 1, 1], radius=1)


def test_the_row_to_leave_out_must_exist():
    with pytest.raises(InputError, match="leave_out"):
        level_volumes(logistic_problem([[1]], [1], radius=1), leave_out=1)
