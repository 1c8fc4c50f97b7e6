"""Floats and fixed-width integers that a body makes for itself never pass for exact."""

import math

import numpy as np
import pytest
from hypothesis import strategies as st

from verify import at_most, claim, enumerated, equal, less_than, ratio
from verify.checkers.judge import judge, replay
from verify.claims.settings import Settings

HALF = 0.5


def searched(body, **given):
    return judge(claim("test/claim", given=given, effort=0.3)(body), Settings())


def listed(body, sizes):
    return enumerated("test/claim", cases=lambda: ({"n": n} for n in sizes), complete=True)(body)


def halves(n):
    """It rounds to 1.0 from n = 54."""
    return sum(1 / 2**k for k in range(1, n + 1))


@pytest.mark.parametrize(
    "body",
    [
        lambda n: at_most(1, halves(n)),
        lambda n: at_most(1.0 * n, n * halves(n)),
        # The sides are whole, but floats decided them: 2^-n is lost beside 1.
        lambda n: equal(int(1 + ratio(1, 2**n) > 1), 0),
    ],
)
def test_rounding_proves_nothing(body):
    assert judge(listed(body, range(60, 64)), Settings()).verdict != "proved"


@pytest.mark.parametrize(
    "body",
    [
        lambda n: equal(halves(n), 1 - 1 / 2**n),
        lambda n: less_than(halves(n), 1),
        lambda n: at_most(1 / 2**n, 1.0 - halves(n)),
        lambda n: equal(sum(float(k) ** 9 for k in range(n + 1)), sum(k**9 for k in range(n + 1))),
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
    "body",
    [
        lambda n: at_most(np.prod(np.arange(1, n + 1)), 10**19),
        lambda n: at_most(np.prod(list(range(1, n + 1))), 10**19),
        lambda n: at_most(ratio(1, 10**19) * np.prod(list(range(1, n + 1))), 1),
        lambda n: at_most(2 ** (n - 1), np.prod(np.arange(1, n + 1))),
    ],
)
def test_an_overflow_neither_proves_nor_refutes(body):
    result = judge(listed(body, range(1, 31)), Settings())
    assert result.verdict == "inconclusive"
    assert "overflowed" in result.reason


def test_a_product_that_wraps_to_zero_is_no_counterexample():
    factorial = listed(lambda n: at_most(2 ** (n - 1), np.prod(np.arange(1, n + 1))), [])
    assert "overflowed" in replay(factorial, {"n": 70}).reason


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


def test_violations_put_down_to_rounding_are_mentioned():
    result = searched(lambda x: less_than(math.sqrt(x), (1 + x) / 2), x=st.just(1.0) | st.floats(2, 9))
    assert result.verdict == "survived"
    assert "set aside" in result.reason
