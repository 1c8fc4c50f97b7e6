"""Each class against its definition, and VC dimensions against enumeration."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

from verify.errors import InputError
from verify.reference import mlsa


def as_set(matrix):
    return {tuple(row) for row in np.asarray(matrix).astype(int).tolist()}


def assert_class(matrix, expected):
    assert as_set(matrix) == as_set(list(expected))
    assert len(matrix) == len(as_set(matrix))


@pytest.mark.parametrize("seed", range(25))
def test_classes_on_a_lattice_with_repeated_and_collinear_points(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 4, (rng.integers(1, 11), 2))
    x, cuts = X[:, 0], range(-1, 5)
    assert_class(mlsa.thresholds(x), (x >= c for c in cuts))
    assert_class(mlsa.intervals(x), ((a <= x) & (x <= b) for a, b in product(cuts, cuts)))
    assert_class(mlsa.stumps(X), ((v >= c) ^ flip for v, c, flip in product(X.T, cuts, (False, True))))
    boxes = product(product(cuts, cuts), repeat=2)
    assert_class(mlsa.rectangles(X), (((low <= X) & (high >= X)).all(axis=1) for low, high in boxes))
    # Normals up to 6 fall between every two directions that the lattice has.
    scores = [X @ normal for normal in product(range(-6, 7), repeat=2)]
    assert_class(mlsa.halfplanes(X), (s >= c for s in scores for c in [*s, 99]))


def test_points_in_general_position_give_the_known_counts():
    X = np.random.default_rng(0).normal(size=(40, 2))
    assert len(mlsa.halfplanes(X)) == 40 * 39 + 2
    assert len(mlsa.intervals(X[:, 0])) == 40 * 41 // 2 + 1


def test_orientation_is_exact():
    for nudge, patterns in ((0, 6), (Fraction(1, 10**400), 8)):
        assert len(mlsa.halfplanes([[0, 0], [Fraction(1, 3), 1 + nudge], [1, 3]])) == patterns
    assert len(mlsa.halfplanes([[2.0**-60, 0.0], [12.0, 12.0], [24.0, 24.0]])) == 8


def test_distinct():
    assert mlsa.distinct([[1, 0], [0, 1], [1, 0]]).tolist() == [[0, 1], [1, 0]]


def test_vc_dimension_equals_enumeration():
    rng = np.random.default_rng(1)
    for _ in range(200):
        n = rng.integers(1, 8)
        matrix = rng.random((rng.integers(1, 70), n)) < rng.random()
        shattered = (
            d for d in range(n + 1) for S in combinations(range(n), d) if len(as_set(matrix[:, S])) == 2**d
        )
        assert mlsa.vc_dimension(matrix) == max(shattered)


def test_known_vc_dimensions():
    X = np.random.default_rng(2).normal(size=(14, 2))
    classes = mlsa.thresholds(X[:, 0]), mlsa.intervals(X[:, 0]), mlsa.halfplanes(X), mlsa.rectangles(X)
    assert [mlsa.vc_dimension(H) for H in classes] == [1, 2, 3, 4]
    assert mlsa.vc_dimension(list(product((0, 1), repeat=12))) == 12
    assert mlsa.vc_dimension(mlsa.thresholds(np.arange(1000))) == 1


def test_an_infeasible_vc_dimension_is_refused():
    with pytest.raises(InputError, match="too costly"):
        mlsa.vc_dimension(np.random.default_rng(3).integers(0, 2, (2000, 300)))


@pytest.mark.parametrize(("features", "bound"), [(1, 2), (2, 3), (3, 4), (5, 5)])
def test_the_stump_bound_holds(features, bound):
    rng = np.random.default_rng(4)
    assert mlsa.stumps_vc_bound(features) == bound
    found = max(mlsa.vc_dimension(mlsa.stumps(rng.random((12, features)))) for _ in range(30))
    assert bound - 1 <= found <= bound
