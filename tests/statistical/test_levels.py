"""Each test keeps its level and has power, measured over many simulated experiments."""

from fractions import Fraction
from math import comb

import numpy as np
import pytest

from verify.checkers.statistical.bounds import Mean, Tail
from verify.checkers.statistical.rate import ALLOWANCE, Rate

LADDER = (16, 32, 64, 128, 256)


@pytest.mark.parametrize(("count", "probability", "level"), [(40, "1/20", 1e-5), (200, "3/10", 1e-3)])
def test_a_tail_is_rejected_from_the_exact_binomial_quantile(count, probability, level):
    q = Fraction(probability)
    masses = [comb(count, k) * q**k * (1 - q) ** (count - k) for k in range(count + 1)]
    every_count = np.tril(np.ones((count + 1, count)), -1)[..., None]
    rejected = Tail(float(q)).score({1: every_count}, level) > 0
    assert rejected.tolist() == [sum(masses[k:]) <= level for k in range(count + 1)]


def rejections(lhs, rhs, *, within=None, both_ways=False, level=0.05):
    rows = np.stack(np.broadcast_arrays(lhs, rhs, both_ways), -1)
    return np.mean(Mean(within).score({1: rows}, level) > 0)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, shape: rng.exponential(size=shape),
        lambda rng, shape: rng.pareto(2, shape),
        lambda rng, shape: (rng.random(shape) < 0.97) / 0.97,
    ],
    ids=["exponential", "infinite variance", "nearly always above its mean"],
)
def test_a_true_mean_is_seldom_rejected_and_a_halved_one_nearly_always(draw):
    values = draw(np.random.default_rng(0), (2000, 200))
    assert rejections(values[:, :30], 1.0) <= 0.05
    assert rejections(values, 1.0) <= 0.05
    assert rejections(values, 0.5) > 0.9


def test_an_equality_is_rejected_on_either_side():
    values = np.random.default_rng(0).uniform(-1, 1, (1000, 300))
    chances = [rejections(values, shift, within=1.3, both_ways=True) for shift in (-0.3, 0.0, 0.3)]
    assert chances[1] <= 0.05
    assert min(chances[0], chances[2]) > 0.99
    assert rejections(values, 0.3, within=1.3) == 0


def ladders(exponent, count=4000):
    rng = np.random.default_rng(0)
    return {n: np.abs(rng.normal(size=(count, 50, 1))) * n**exponent for n in LADDER}


def test_a_slope_at_the_allowance_is_rejected_at_about_the_level():
    assert 0.005 < np.mean(Rate(-0.5, 0, None).score(ladders(-0.5 + ALLOWANCE), 0.02) > 0) < 0.03


def test_the_detectable_excess_is_detected_nine_times_in_ten():
    rate = Rate(0, 0, None)
    excess = rate.line(ladders(0), 1e-5).detectable.mean()
    assert np.mean(rate.score(ladders(excess), 1e-5) > 0) == pytest.approx(0.9, abs=0.03)
