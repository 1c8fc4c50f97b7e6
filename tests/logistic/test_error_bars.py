"""The arithmetic of the error bars, and of the integrals under them."""

import mpmath
import numpy as np
import pytest

from verify.reference.logistic.predict import _median
from verify.reference.logistic.problem import Estimate
from verify.reference.logistic.quadrature import _softplus_integral
from verify.reference.logistic.sampler import FEWEST_POINTS, REPLICATES, Cloud


@pytest.mark.parametrize("z", [-30, -2, -1e-3, 0, 0.5, 40])
def test_the_integral_of_softplus_is_a_dilogarithm(z):
    expected = float(-mpmath.polylog(2, -mpmath.exp(z)).real)
    assert _softplus_integral(np.array([float(z)]))[0] == pytest.approx(expected, rel=2e-15, abs=0)


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize(("errors", "bar"), [([0.5, 0, 0], 0.2), ([0, 0, 0.5], 0.1), ([0, 0.05, 0], 0.05)])
def test_the_medians_bar_covers_the_levels_bars_on_both_sides(errors, bar, flipped):
    levels = np.array([[0.9, 0.1], [0.8, 0.2], [0.6, 0.4]])[:, :: -1 if flipped else 1]
    value, error = _median(Estimate(levels, np.array(errors)))
    assert (*value, error) == pytest.approx((*levels[1], bar))


def test_a_set_with_too_few_points_is_bounded_by_the_next_known_one():
    count = REPLICATES * FEWEST_POINTS * 2
    risk = np.r_[0, np.resize([1.0], count // 2 - 1), np.full(count // 2, 2.0)]
    cloud = Cloud(np.zeros((count, 1)), np.full(count, 0.5 / count), np.arange(count) % REPLICATES, risk)
    volume, error = cloud.volumes(np.array([0.5, 1.5, 2.5]))
    assert volume == pytest.approx([0.5 / count, 0.25, 0.5])
    assert error == pytest.approx([0.25 + 0.5 / count, 0.5 / count, 0.5 / count])
