import contextlib
import math
import operator
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from verify.checkers.confirm import Case, decide
from verify.exact import exact
from verify.exact.precision import Forfeit, Undecided, until_decided

fractions = st.fractions(-100, 100, max_denominator=1000)
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv, operator.mod]
ORDER = [operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt]


@given(fractions, fractions.filter(bool))
def test_rationals_behave_as_fractions(a, b):
    for op in ARITHMETIC + ORDER:
        assert op(exact(a), exact(b)) == op(exact(a), b) == op(a, exact(b)) == op(a, b)
    for op in (math.floor, math.ceil, int, round, abs, operator.neg, bool, hash, Fraction):
        assert op(exact(a)) == op(a)
    assert exact(b) ** -3 == b**-3


@pytest.mark.parametrize(
    "name",
    ["sqrt", "cbrt", "exp", "expm1", "log", "log1p", "log10", "sin", "cos", "tan", "sinh", "cosh", "tanh"],
)
def test_numpy_functions_enclose_the_true_value(name):
    def compute():
        (value,) = getattr(np, name)(np.array([exact(Fraction(3, 7))]))
        with mpmath.workdps(80):
            truth = Fraction(str(getattr(mpmath, name)(mpmath.mpf(3) / 7)))
        return abs(value - truth) < Fraction(1, 10**60)

    assert until_decided(compute)[0]


def test_a_float_input_means_its_binary_value():
    assert exact(0.1) == Fraction(0.1) != Fraction(1, 10)


@pytest.mark.parametrize("round_it", [float, math.sqrt, math.log, lambda x: np.array([x], dtype=float)])
def test_refuses_to_become_a_float(round_it):
    with pytest.raises((TypeError, ValueError)):
        round_it(exact(2))


def test_whole_numbers_serve_as_sizes_and_others_do_not():
    assert np.zeros(exact(3)).shape == (3,)
    assert [0, 1, 2][exact(4) / 2] == 2
    with pytest.raises(TypeError):
        range(exact(Fraction(1, 2)))


def test_precision_rises_until_the_order_is_known():
    tiny = exact(5e-324)
    is_larger, ledger = until_decided(lambda: np.exp(tiny) > 1 + tiny)
    assert is_larger
    assert not ledger.tied


def test_equal_balls_tie_at_the_cap():
    is_equal, ledger = until_decided(lambda: np.sqrt(exact(2)) ** 2 == 2)
    assert is_equal
    assert ledger.tied


def test_floor_of_a_ball_beside_a_whole_number():
    assert until_decided(lambda: math.floor(np.sqrt(exact(4) - Fraction(1, 10**100))))[0] == 1


@pytest.mark.parametrize("undefined", [lambda: np.log(exact(-1)) < 0, lambda: np.sqrt(exact(-1)) < 0])
def test_what_is_not_real_is_never_ordered(undefined):
    with pytest.raises(Undecided):
        until_decided(undefined)


@pytest.mark.parametrize("constant", [0.5, 0.1, np.pi, np.float32(2)])
def test_no_float_enters_an_exact_run(constant):
    with pytest.raises(Forfeit, match="may have been rounded"):
        until_decided(lambda: exact(3) * constant)


def test_a_failure_that_is_swallowed_still_ends_the_run():
    def swallowing():
        with contextlib.suppress(BaseException):
            exact(3) * 0.5

    with pytest.raises(Forfeit):
        until_decided(swallowing)


def test_a_fraction_that_doubles_at_each_step_becomes_a_ball():
    def logistic_map():
        x = exact(Fraction(1, 3))
        for _ in range(100):
            x = Fraction(39, 10) * x * (1 - x)
        return 0 < x < 1

    assert until_decided(logistic_map)[0]


def test_huge_power_is_a_ball():
    assert until_decided(lambda: exact(3) ** 10**15 > exact(2) ** 10**15)[0]


def test_generic_functions_follow_the_arithmetic():
    def body():
        return [
            verify.equal(verify.ratio(1, 3), Fraction(1, 3)),
            verify.equal([verify.floor(12 * verify.log(2)), verify.ceil(verify.exp(2))], 8),
            verify.equal(verify.maximum(verify.sqrt(4), verify.minimum(1, 5)), 2),
            verify.equal(isinstance(verify.log(np.array([2, 3]))[0], verify.Exact), verify.is_exact()),
        ]

    assert (verify.ratio(1, 3), verify.is_exact()) == (1 / 3, False)
    decision = decide(body, Case({}))
    assert (decision.state, decision.doubt) == ("holds", "")


def test_power_of_a_ball_around_zero_is_a_number():
    def squared_zero(a):
        return verify.at_most(1 + (np.sqrt(a) ** 2 - a) ** 2, 2)

    assert decide(squared_zero, Case({"a": 2})).state == "holds"
