"""Floats and fixed-width integers that a body makes for itself never pass for exact."""

import math
from dataclasses import dataclass

import numpy as np
import pytest
import sympy
from hypothesis import assume
from hypothesis import strategies as st

from verify import at_most, claim, enumerated, equal, less_than, log, ratio, subset
from verify.checkers.judge import judge, replay
from verify.claims.settings import Settings

HALF = 0.5
TABLE = {n: 1 - 0.5**n for n in range(70)}


def searched(body, **given):
    return judge(claim("test/claim", given=given, effort=0.3)(body), Settings())


def listed(body, sizes):
    return enumerated("test/claim", cases=lambda: ({"n": n} for n in sizes), complete=True)(body)


def halves(n):
    """It rounds to 1.0 from n = 54. `int` keeps the terms plain in an exact run too."""
    return sum(1 / 2 ** int(k) for k in range(1, n + 1))


@pytest.mark.parametrize(
    "body",
    [
        lambda n: at_most(1, halves(n)),
        lambda n: at_most(1.0 * n, n * halves(n)),
        lambda n: at_most(1, TABLE[n]),
        # The sides are whole, but floats decided them: 2^-n is lost beside 1.
        lambda n: equal(int(1 + ratio(1, 2**n) > 1), 0),
    ],
)
def test_rounding_proves_nothing(body):
    result = judge(listed(body, range(60, 64)), Settings())
    assert result.verdict == "refuted", result.reason


@pytest.mark.parametrize(
    "body",
    [
        lambda n: equal(halves(n), 1 - 1 / 2**n),
        lambda n: less_than(halves(n), 1),
        lambda n: at_most(1 / 2**n, 1.0 - halves(n)),
        lambda n: equal(sum(float(int(k)) ** 9 for k in range(n + 1)), sum(k**9 for k in range(n + 1))),
    ],
)
def test_a_sum_that_rounds_to_a_whole_number_refutes_nothing(body):
    assert judge(listed(body, range(50, 130, 3)), Settings()).verdict != "refuted"


@pytest.mark.parametrize(
    "body",
    [
        lambda n: at_most(1 / n, 0.5),
        lambda n: equal(HALF * n, n / 2),
        lambda n, share=0.25: equal(share * n, n / 4),
        lambda n: equal(np.array([n, 2 * n]) * 0.5, [n / 2, n]),
    ],
)
def test_a_written_float_is_exact(body):
    assert judge(listed(body, range(2, 6)), Settings()).verdict == "proved"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        (lambda n: at_most(np.prod(np.arange(1, n + 1)), 10**19), "refuted"),
        (lambda n: at_most(np.prod(list(map(int, range(1, n + 1)))), 10**19), "refuted"),
        (lambda n: at_most(np.prod(list(range(1, n + 1))) * ratio(1, 10**19), 1), "refuted"),
        (lambda n: at_most(2 ** (n - 1), np.prod(np.arange(1, n + 1))), "proved"),
    ],
)
def test_integers_do_not_overflow(body, verdict):
    assert judge(listed(body, range(1, 31)), Settings()).verdict == verdict


def test_a_product_that_wraps_to_zero_is_no_counterexample():
    factorial = listed(lambda n: at_most(2 ** (n - 1), np.prod(np.arange(1, n + 1))), [70])
    assert "the claim holds" in replay(factorial, {"n": 70}).reason


def seven_percent(n):
    points = [0] * n
    assume(0.07 * len(points) <= 7)
    return at_most(n, 99)


@pytest.mark.parametrize(
    ("body", "size"),
    [
        (seven_percent, 100),
        (lambda n: at_most(sum(k * 0.1 <= 0.3 for k in range(n)), 3), 9),
        (lambda n: at_most(sum(k * 0.1 <= 0.3 for k, _ in enumerate("a" * n)), 3), 9),
        (lambda n: at_most(1, sum(1 / 2**k for k in range(1, n + 1))), 60),
        (lambda n: at_most(np.prod(list(range(1, n + 1))), 10**19), 21),
    ],
)
def test_arithmetic_on_lengths_and_counters_is_exact(body, size):
    result = judge(listed(body, [size]), Settings())
    assert (result.verdict, result.evidence) == ("refuted", "exact")


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        (lambda n: equal(math.ceil(0.28 * len("a" * n)), 7), "proved"),
        (lambda n: subset({n / 250}, {0.1, 0.2}), "proved"),
        (lambda n: equal(np.ones(n, int)[list(range(n))].sum(), n), "proved"),
        (lambda n: equal(divmod(n, 7), [3, 4]), "proved"),
        (lambda n: equal(n.bit_length(), 5), "proved"),
        (lambda n: equal(sympy.binomial(int(n), 2), n * (n - 1) / 2), "proved"),
    ],
)
def test_ordinary_code_about_25_stands(body, verdict):
    assert judge(listed(body, [25]), Settings()).verdict == verdict


def test_the_log_of_an_integer_beyond_the_floats():
    assert log(10**400) == pytest.approx(400 * math.log(10))


@dataclass
class Holder:
    x: np.ndarray


@pytest.mark.parametrize(("wrap", "unwrap"), [(lambda x: (x,), lambda c: c[0]), (Holder, lambda c: c.x)])
def test_a_body_that_works_in_place_does_not_alter_its_case(wrap, unwrap):
    def doubled(case):
        x = unwrap(case)
        x *= 2
        return at_most(x, 2)

    assert searched(doubled, case=st.floats(0, 1).map(lambda x: wrap(np.array([x])))).verdict == "survived"


def least_eigenvalue(seed):
    X = np.random.default_rng(seed).normal(size=(20, 50))
    return at_most(0, np.linalg.eigvalsh(X.T @ X))


def variance_in_single_precision(seed):
    x = np.random.default_rng(seed).standard_normal(100, dtype=np.float32) + 10
    return equal(x.var(), (x**2).mean() - x.mean() ** 2)


@pytest.mark.parametrize("body", [least_eigenvalue, variance_in_single_precision])
def test_noise_refutes_nothing_when_the_only_input_is_a_seed(body):
    assert searched(body, seed=st.integers(0, 20)).verdict in ("survived", "inconclusive", "suspect")


def test_large_entries_of_a_drawn_array_are_no_overflow():
    arrays = st.lists(st.integers(2**50, 2**62), min_size=1, max_size=3).map(np.array)
    assert searched(lambda x: at_most(x.min(), x.max()), x=arrays).verdict == "survived"


def test_equal_sides_do_not_bear_out_a_strict_inequality():
    result = searched(lambda x: less_than(np.log(x * x), 2 * np.log(x)), x=st.floats(2, 10))
    assert result.verdict == "inconclusive"
    assert "counted as equal" in result.reason


def test_sides_that_both_underflow_are_compared_exactly():
    result = searched(lambda x: at_most(np.exp(-x), np.exp(-2 * x)), x=st.floats(800, 900))
    assert (result.verdict, result.evidence) == ("refuted", "exact")


def test_a_tie_refutes_a_strict_inequality_once_it_is_exact():
    result = searched(lambda x: less_than(math.sqrt(x), (1 + x) / 2), x=st.floats(1, 9))
    assert (result.verdict, result.counterexample.inputs) == ("refuted", {"x": 1.0})
