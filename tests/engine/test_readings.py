"""The numbers and words that a result gives about its closest case."""

import math
from fractions import Fraction

import numpy as np
import pytest
from engine.listed import judged
from hypothesis import strategies as st

from verify import at_most, claim, enumerated, equal, less_than, subset
from verify.checkers.judge import judge, replay
from verify.checkers.measure import in_floats as measure
from verify.claims.settings import Settings

# The checkers silence NumPy around `measure`, which is called directly here.
pytestmark = pytest.mark.filterwarnings("ignore:invalid value encountered")


@pytest.mark.parametrize(
    ("relation", "violated", "excess", "gap", "ratio"),
    [
        (at_most(1, 3), False, -2, -0.5, 1 / 3),
        (at_most(3.0, 1.0), True, 2, 0.5, 3),
        (at_most(0, 2), False, -2, -1, 0),
        (at_most(-3, -1), False, -2, -0.5, None),
        (at_most(3.0, 1.0, error=2), False, 2, 0.5, 3),
        (at_most([1, 3], [4, 5]), False, -2, -0.25, 0.6),
        (less_than(2, 2), True, 0, 0, 1),
        (equal(1, 3), True, 2, 0.5, None),
        (subset({1}, {1, 2, 3}), False, -2, -0.5, None),
        (subset({1, 2, 3}, {1, 4}), True, 2, 0.4, None),
        (subset(set(), set()), False, 0, -1, None),
        (subset(np.array([True, False, False]), np.ones(3, bool)), False, -2, -0.5, None),
        (subset(np.ones(3, bool), np.array([True, False, False])), True, 2, 0.5, None),
    ],
)
def test_a_reading(relation, violated, excess, gap, ratio):
    found = measure(relation)
    assert (found.violated, found.excess, found.gap) == (violated, excess, gap)
    assert found.ratio == ratio


def test_a_long_set_is_cut_short():
    shown = measure(subset(np.ones(21, bool), np.arange(21) < 20)).witness({})
    first = ", ".join(map(str, range(20)))
    assert str(shown) == f"{{{first}, ...}} ⊄ {{{first}}}"


def test_without_a_ratio_the_closest_case_is_the_one_with_the_least_gap():
    result = judged(lambda x: at_most(x, -1), -9, -3, -5)
    assert (result.tightness, result.margin, result.tightest.inputs) == (None, 2, {"x": -3})


@pytest.mark.parametrize(("rhs", "tightness", "margin"), [(2, 3, None), (-1, None, -7)])
def test_a_refutation_gives_a_ratio_or_else_a_margin(rhs, tightness, margin):
    result = judged(lambda x: at_most(x, rhs), 6)
    assert (result.verdict, result.tightness, result.margin) == ("refuted", tightness, margin)


def test_only_an_erratum_that_stands_is_given_a_reason():
    assert judged(lambda x: at_most(x, 1), 0).reason == ""
    assert "no counterexample was found" in judged(lambda x: at_most(x, 1), 0, expect="refuted").reason


def test_a_replay_that_holds_shows_both_sides():
    outcome = replay(enumerated("test/claim", cases=lambda: [{"x": 2}])(lambda x: at_most(x, 5)), {"x": 2})
    assert (outcome.verdict, outcome.reason) == ("inconclusive", "the claim holds on these inputs: 2 <= 5")


def test_the_tightest_case_of_a_true_claim_is_not_shown_as_a_violation():
    result = judged(lambda x: at_most(x * 0.1 * 3, x * 0.3), 1)
    assert (result.verdict, result.tightest.relation) == ("survived", "<=")


def test_one_informative_case_in_a_large_domain_is_vacuous():
    rare = claim("test/claim", given={"x": st.integers(0, 10**6)}, effort=0.01)
    result = judge(rare(lambda x: at_most(x, x + 1, informative=x == 0)), Settings())
    assert (result.verdict, result.informative) == ("inconclusive", 1)


@pytest.mark.parametrize(
    "relation", [at_most(math.nan, 1), at_most(1, math.nan), at_most(1, 2, error=math.nan)]
)
def test_nan_anywhere_is_refused(relation):
    with pytest.raises(FloatingPointError, match=r"^a side is NaN$"):
        measure(relation)
    with pytest.raises(FloatingPointError, match=r"^a side is NaN in part$"):
        measure({"part": relation})


def test_sides_of_different_shapes_are_named():
    with pytest.raises(ValueError, match=r"shapes \(3,\) and \(3, 1\)"):
        measure(at_most(np.zeros(3), np.ones((3, 1))))


@pytest.mark.parametrize("side", ["1", 1j])
def test_a_side_must_be_real(side):
    with pytest.raises(TypeError, match="must be real numbers"):
        measure(at_most(side, 1))


@pytest.mark.parametrize(
    ("relation", "violated", "gap", "ratio", "informative", "is_open"),
    [
        (at_most(10**30 + 1, 10**30), True, 0, 1, True, False),
        (less_than(10**30, 10**30 + 1), False, 0, 1, True, False),
        (at_most(1, math.inf), False, -1, None, False, True),
        (at_most(math.inf, 1), False, 1, math.inf, False, True),
        (at_most(math.inf, math.inf), False, 0, None, False, True),
        (at_most(0, 0), False, -1, None, False, True),
        (less_than(0, 0), True, 0, None, True, True),
        (equal(0, 0), False, 0, None, True, True),
        (equal([0, 3], [1, 4]), True, 1, None, True, False),
        (equal(1, 3, error=2), False, 0.5, None, True, False),
        (at_most(1, 3, error=2), False, -0.5, 1 / 3, False, False),
        (at_most(1, 3, error=1), False, -0.5, 1 / 3, True, False),
        (at_most([9, 3], [1, 2], error=[9, 0]), True, 0.2, 1.5, True, False),
        (at_most(np.array([1.0], object), 1), False, 0, 1, False, True),
        (at_most([], 1), False, -1, None, False, False),
        (subset({1}, {1, 2.5}, informative=False), False, -1 / 3, None, False, False),
        (subset({1}, {1}), False, 0, None, True, False),
        (subset(np.ones(1, bool), np.ones(1, bool)), False, 0, None, True, False),
        (
            [at_most(1, 4), at_most(1.0, 2), at_most(9, 10, informative=False)],
            False,
            -1 / 3,
            0.5,
            True,
            False,
        ),
        ([at_most(3, 1, informative=False), at_most(1, 2)], True, 0.5, 0.5, True, False),
        ([equal(1, 1), at_most(1, 3)], False, -0.5, 1 / 3, True, True),
        ([at_most(1, 3, informative=False)] * 2, False, -0.5, None, False, False),
        ([at_most(1 + 1e-12, 1), equal(1, 3)], True, 0.5, 1, True, True),
        ([at_most(1, 1), equal(1, 1 + 1e-12)], False, 0, 1, True, True),
    ],
)
def test_edges_and_several_relations(relation, violated, gap, ratio, informative, is_open):
    found = measure(relation)
    assert (found.violated, found.informative, found.open) == (violated, informative, is_open)
    assert (found.gap, found.ratio) == pytest.approx((gap, ratio), abs=1e-11)


@pytest.mark.parametrize(
    ("relation", "shown"),
    [
        (at_most(Fraction(1, 3), 2), "1/3 (≈ 0.333333) <= 2"),
        (at_most(Fraction(2**50 + 1, 2**50), 2), "1 <= 2"),
        (less_than(1 / 3, 0.25), "0.333333 >= 0.25"),
        (equal(1 + 2**-29, 1.0), "1.0000000018626451 ≠ 1"),
        (at_most([], 1), "nothing <= nothing"),
        ({"rows": at_most([1, 3], 2)}, "3 > 2 (rows entry 1)"),
        ({"sets": subset({"b", "a"}, {"a"})}, "{a, b} ⊄ {a} (sets)"),
        (subset(np.eye(2, dtype=bool), np.tri(2, dtype=bool)), "{(0, 0), (1, 1)} ⊆ {(0, 0), (1, 0), (1, 1)}"),
    ],
)
def test_how_a_reading_is_shown(relation, shown):
    assert str(measure(relation).witness({})) == shown


@pytest.mark.parametrize(
    ("relation", "violated"),
    [
        (at_most(1 + 1e-10, 1.0), False),
        (at_most(1 + 1e-8, 1.0), True),
        (at_most(2e-200, 1e-200), True),
        (at_most(2e-320, 1e-320), False),
        (at_most(1e-10, 0), False),
        (at_most(1e-8, 0), True),
        (at_most(1e-10, 0, error=1e-12), True),
        (at_most(0, np.array([-1e-7, 1e6])), False),
        (equal(np.array([1e26, 1]), np.array([1e26, 2])), True),
        (equal(np.array([1, 1e-17]), np.array([1, 3e-17])), False),
        (at_most(np.float32(1 + 1e-6), 1), False),
        (equal([-1, 3**40], [-1, 3**40 + 1]), True),
    ],
)
def test_a_tie_is_no_violation_and_each_entry_has_its_own_scale(relation, violated):
    assert measure(relation).violated == violated


@pytest.mark.parametrize("mask", [[True, False], np.array([True, False])])
def test_a_list_of_booleans_is_neither_a_mask_nor_a_collection(mask):
    with pytest.raises(TypeError, match="two boolean arrays, or two sets"):
        subset([True, True], mask)
