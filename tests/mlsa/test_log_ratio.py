"""LogRatio against products of Fractions, and where such products are out of reach."""

import math
import pickle
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from verify.reference.mlsa import LogRatio


def test_signs_equal_those_of_the_product():
    rng = np.random.default_rng(0)
    ties = 0
    for _ in range(2000):
        ratios = [
            Fraction(*rng.choice([1, 2, 3, 4, 6, 9, 12], 2).tolist()) for _ in range(rng.integers(1, 5))
        ]
        powers = rng.integers(-3, 4, len(ratios)).tolist()
        product = math.prod(q**k for q, k in zip(ratios, powers, strict=True))
        total = sum(k * LogRatio(q) for q, k in zip(ratios, powers, strict=True))
        assert (total < 0, total == 0, total > 0) == (product < 1, product == 1, product > 1)
        assert total == LogRatio(product)
        assert total - Fraction(1, 10**50) < LogRatio(product) <= total
        assert abs(total.estimate - math.log(product)) <= total.error + 1e-15
        ties += product == 1
    assert ties > 100


def test_huge_multiples_cancel():
    k = 10**30
    assert k * LogRatio(6) - k * LogRatio(2) == 2 * k * LogRatio(3) / 2
    assert float(k * LogRatio(12) - 2 * k * LogRatio(2) - (k - 1) * LogRatio(3)) == pytest.approx(math.log(3))


def test_convergents_of_log2_3_fall_on_alternate_sides():
    with mpmath.workdps(200):
        rest, (a, b), (c, d) = mpmath.log(3) / mpmath.log(2), (0, 1), (1, 0)
        for step in range(60):
            whole = int(rest)
            (a, b), (c, d), rest = (c, d), (whole * c + a, whole * d + b), 1 / (rest - whole)
            assert (c * LogRatio(2) < d * LogRatio(3)) == (step % 2 == 0)


def test_a_logarithm_never_equals_its_float():
    assert math.log(2) < LogRatio(2) < math.nextafter(math.log(2), 1)
    assert -math.inf < LogRatio(2) < math.inf
    assert LogRatio(2) != math.nan
    assert (LogRatio(2) - math.inf, math.inf - LogRatio(2)) == (-math.inf, math.inf)


@pytest.mark.parametrize(
    ("ratio", "expected"),
    [
        (1 + Fraction(1, 10**40), 1e-40),
        (10**500, 500 * math.log(10)),
        (Fraction(1, 2**5000), -5000 * math.log(2)),
    ],
    ids=["near 1", "huge", "tiny"],
)
def test_floats_are_accurate_at_the_extremes(ratio, expected):
    assert float(LogRatio(ratio)) == pytest.approx(expected, rel=1e-14, abs=0)


def test_numpy_integers_pickling_and_repr():
    grid = np.arange(1, 4) * LogRatio(Fraction(3, 2))
    assert np.int64(2) * grid[0] == grid[1] == pickle.loads(pickle.dumps(grid[1]))
    assert repr(grid[2] + 1) == "3 * LogRatio(3/2) + 1"
