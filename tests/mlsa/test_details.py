"""Operations and types that the comparisons with the literal algorithm do not depend on."""

from fractions import Fraction

import numpy as np
import pytest

from verify import InputError
from verify.reference import mlsa
from verify.reference.mlsa import LogRatio, mlsa_predict, threshold_risks
from verify.reference.mlsa.kernels import modular


def test_negating_a_logarithm_inverts_its_ratio():
    third = LogRatio(Fraction(1, 3))
    assert -third == abs(third) == 0 - third == abs(LogRatio(3)) == LogRatio(3)


def test_a_grid_must_rise_at_every_step():
    with pytest.raises(InputError, match="entry 2 is not above entry 1"):
        mlsa_predict([[0, 1]], [0, 1], loss="zero_one", grid=[0, 2, 1])


def test_level_set_sizes_are_integers():
    sizes = threshold_risks([1, 2, 3], [0, 1, 1]).level_set_sizes([0, 1, 2])
    assert (sizes.tolist(), sizes.dtype.kind) == ([1, 3, 4], "i")


def test_every_public_name_exists():
    assert all(hasattr(mlsa, name) for name in mlsa.__all__)


@pytest.mark.parametrize("bits", [0, 3, 60, 70, 130, 1074])
def test_a_scaled_float_is_its_residue_modulo_2_to_the_128(bits):
    values = np.array([0.0, 0.1, -0.1, 3, -3, -(2.0**63), 1e17, -1e25, 1e60, 5e-324, -1e-300])
    residues = np.empty((len(values), 2), np.int64)
    modular.scale(values, bits, residues)
    found = [low + (high << 64) for low, high in residues.view(np.uint64).tolist()]
    assert found == [int(Fraction(value) * 2**bits) % 2**128 for value in values]


def test_the_largest_number_allowed_is_accepted():
    assert mlsa_predict([[1e100, -1e100]], [0, 0], loss="absolute", grid=[1]).tolist() == [1e100, -1e100]


def test_tolerances_beyond_the_floats():
    sets = mlsa.level_sets([[0.1], [0.7]], [0], loss="square", grid=[-(10**400), 10**400])
    assert sets.tolist() == [[False, False], [True, True]]


def test_stumps_on_so_many_features_that_their_segments_overflow_one_key():
    rng = np.random.default_rng(0)
    X, y, grid = rng.random((40, 30)), rng.integers(0, 2, 40), np.arange(0, 41)
    # Pairs of rows differ in the first feature alone, which an overflow would forget.
    X[20:, 1:], y[20:] = X[:20, 1:], 1 - y[:20]
    for levels in (grid, [0, 1, 40]):
        expected = mlsa_predict(mlsa.stumps(X), y, loss="zero_one", grid=levels)
        assert mlsa.mlsa_predict_stumps(X, y, grid=levels).tolist() == expected.tolist()
