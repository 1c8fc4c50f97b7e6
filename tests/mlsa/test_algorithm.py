"""Worked cases, large multiplicities, foreign number types, losses and smoothing."""

import math
import subprocess
import sys
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from mlsa.cases import LOSSES, exactly, problem

from verify.reference import mlsa
from verify.reference.mlsa import LogRatio, literal


class Opaque:
    """An exact number that refuses to be rounded, and offers no arithmetic."""

    def __init__(self, value):
        self.value = Fraction(value)

    def as_integer_ratio(self):
        return self.value.as_integer_ratio()


def opaque(array):
    return None if array is None else np.frompyfunc(Opaque, 1, 1)(np.asarray(array).astype(object))


@pytest.mark.parametrize(("median", "expected"), [("lower", 0), ("upper", 1), ("midpoint", 0.5)])
def test_the_three_medians_differ_on_an_even_grid(median, expected):
    found = mlsa.mlsa_predict([[0, 0, 0], [1, 1, 1]], [0, 0, 0], loss="zero_one", grid=[1, 2], median=median)
    assert found.tolist() == [expected] * 3


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int8, np.int64, np.float16, np.float32])
def test_the_vote_breaks_ties_toward_one_in_every_dtype(dtype):
    table = np.array([[0, 0], [0, 0], [1, 0], [1, 1]], dtype)
    assert mlsa.mlsa_predict(table, np.zeros(2, dtype), loss="zero_one", grid=[5]).tolist() == [1, 0]


def test_a_float_is_its_binary_value():
    # In floats 0.1 + 0.2 is 0.30000000000000004, but the exact sum is less than that and more than 0.3.
    sets = mlsa.level_sets([[0, 0], [0.1, 0.2]], [0, 0], loss="absolute", grid=[0.3, 0.1 + 0.2])
    assert sets[:, 1].tolist() == [False, True]


def test_one_copy_in_four_million_billion_decides_a_vote():
    for extra, vote in ((0, 1), (1, 0)):
        copies = [2**51, 2**51 - extra]
        assert mlsa.mlsa_predict([[0], [1]], [0], loss="zero_one", grid=[0], copies=copies)[0] == vote


@pytest.mark.parametrize("count", [5, 10**8, 10**12 - 3])
@pytest.mark.parametrize("third", [1 / 3, Fraction(1, 3)])
def test_structural_log_ties_at_any_count(count, third):
    mirror, grid = [[2 * third, third], [third, 2 * third]], [k * LogRatio(2) for k in range(1, 6)]
    sets = mlsa.leave_one_out_level_sets(mirror, None, loss="log", grid=grid, counts=[count + 3, count])
    assert sets[:, :, 1].argmax(axis=0).tolist() == [1, 3]


def test_zero_densities():
    table = [[0.0, 0.5], [0.25, 0.25], [0.0, 0.0]]
    assert mlsa.risks(table, None, loss="log").tolist() == [math.inf, pytest.approx(math.log(16)), math.inf]
    assert mlsa.mlsa_predict(table, None, loss="log", grid=[0]).tolist() == [0, 0.25]
    assert mlsa.mlsa_predict(table, None, loss="log", grid=[0], counts=[2, 1]).tolist() == [0.25, 0.25]
    assert mlsa.level_sets([[0.0, 1], [1, 0]], None, loss="log", grid=[-1, 0]).sum(axis=1).tolist() == [0, 2]


@pytest.mark.parametrize("loss", LOSSES)
def test_any_number_with_an_integer_ratio_is_exact(loss):
    table, y = problem(np.random.default_rng(0), loss, "thirds", size=4, n=3)
    options = {"grid": [0, Fraction(1, 3), 2], "counts": [1, 2, 3], "copies": [3, 1, 1, 2]}
    found = mlsa.mlsa_predict(
        opaque(table), opaque(y), loss=loss, **{k: opaque(v) for k, v in options.items()}
    )
    assert found.tolist() == mlsa.mlsa_predict(exactly(table), y, loss=loss, **options).tolist()


@pytest.mark.parametrize("loss", LOSSES)
def test_losses_and_risks(loss):
    rng = np.random.default_rng(1)
    for _ in range(20):
        table, y = problem(rng, loss, "decimal")
        counts = rng.integers(1, 4, table.shape[1])
        expected = [literal.risk(h, y, np.arange(len(h)).repeat(counts), loss) for h in table]
        assert mlsa.risks(opaque(table), y, loss=loss, counts=counts).tolist() == expected
        assert (mlsa.losses(opaque(table), y, loss=loss) * counts).sum(axis=1).tolist() == expected
        rounded = pytest.approx([float(risk) for risk in expected])
        assert mlsa.risks(table, y, loss=loss, counts=counts).tolist() == rounded
        assert (mlsa.losses(table, y, loss=loss) @ counts).tolist() == rounded


def test_losses_of_scalars_and_of_the_midpoint():
    assert mlsa.losses(Fraction(1, 3), 1, loss="square") == Fraction(4, 9)
    assert mlsa.losses(0.5, [0, 1], loss="zero_one").tolist() == [1, 1]
    assert mlsa.losses(np.uint8([0]), np.uint8([3]), loss="absolute").tolist() == [3]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ([[1, 0, 0], [1, 0, 0]], [[12, 0, 0], [12, 0, 0]]),
        ([[1, 0], [1, 0]], [[12, 0], [12, 0]]),
        ([[1, 0, 0], [0, 1, 0]], [[11, 1, 0], [1, 11, 0]]),
        ([[1, 0], [1, 0], [0, 1]], [[11, 1], [11, 1], [1, 11]]),
    ],
)
def test_smoothing_mixes_with_the_mean_or_the_uniform(table, expected):
    assert (12 * mlsa.smooth(opaque(table), Opaque(Fraction(1, 6)))).tolist() == expected
    assert np.allclose(12 * mlsa.smooth(table, 1 / 6), expected)


@pytest.mark.parametrize("shape", [(1500, 1000), (10, 100_000), (100_000, 10)])
@pytest.mark.parametrize("order", ["C", "F"])
def test_extra_memory_is_less_than_the_input(shape, order):
    rng = np.random.default_rng(2)
    table, y = np.asarray(rng.integers(0, 10, shape) * 0.1, order=order), rng.integers(0, 10, shape[1]) * 0.1
    mlsa.mlsa_predict(table[:9, :9], y[:9], loss="absolute", grid=[0, 0.1])
    tracemalloc.start()
    mlsa.mlsa_predict(table, y, loss="absolute", grid=np.arange(100) * 0.1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < table.nbytes


def test_importing_loads_no_heavy_library():
    code = "import sys, verify.reference.mlsa; sys.exit(bool({'numba', 'scipy', 'flint'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
