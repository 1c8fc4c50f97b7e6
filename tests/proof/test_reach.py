"""Each rule of the prover is needed by a claim here, so that one which is lost or wrong shows."""

import math
from fractions import Fraction

import pytest
import sympy
from proof.attacking import attack, verdict

from verify import InputError, at_most, equal, exp, log
from verify.checkers.proof.balls import Values
from verify.checkers.proof.facts import LogPair, additive, log_pairs, near
from verify.checkers.proof.prover import _objections
from verify.checkers.proof.terms import log_of, variable
from verify.symbolic import assuming, integers, matrices, reals

POSITIVE = reals(above=0)


def test_a_proved_equality_has_no_tightness():
    outcome = attack(lambda x: equal((x + 1) ** 2, x**2 + 2 * x + 1), x=reals())
    assert (outcome.verdict, outcome.tightness, outcome.margin, outcome.tightest) == ("proved", *[None] * 3)


def test_a_sum_of_logarithms_compares_as_the_product_does():
    def body(x, y, z):
        assuming(x * y <= z)
        return at_most(log(x) + log(y), log(z))

    assert verdict(body, x=POSITIVE, y=POSITIVE, z=POSITIVE) == "proved"


def test_the_lower_bound_on_a_logarithm_below_one():
    assert verdict(lambda x: at_most(x**2 - 1, 2 * x * log(x)), x=reals(above=0, high=1)) == "proved"


@pytest.mark.parametrize(("bound", "expected"), [(32, "proved"), (31, "refuted")])
def test_a_power_is_exact_at_a_whole_exponent(bound, expected):
    assert verdict(lambda k: at_most(2**k, bound), k=integers(0, 5)) == expected


def test_a_multiple_of_a_product_is_taken_out_of_an_exponential():
    assert verdict(lambda x, y: at_most(2 * exp(x * y), exp(2 * x * y) + 1), x=reals(), y=reals()) == "proved"


def test_a_hypothesis_that_always_holds_is_harmless():
    def body(x):
        assuming(sympy.true)
        return at_most(2 * x, x**2 + 1)

    assert verdict(body, x=reals()) == "proved"


def test_a_division_that_a_replacement_cancels_must_still_be_defined():
    outcome = attack(lambda x, y: equal((x / y).xreplace({y: x}), 1), x=reals(), y=reals(1))
    assert outcome.verdict == "inconclusive"
    assert "undefined at x = 0" in outcome.reason


@pytest.mark.parametrize(("x", "y"), [(3, "1.11"), (4, "1.40"), (Fraction(7, 2), "1.23"), (9, "1.37")])
def test_two_tangents_and_a_chord_each_rule_out_a_point_off_the_logarithm(x, y):
    values = Values({"x": Fraction(x), "y": Fraction(y)}, 64)
    assert False in map(values.truth, near(LogPair(variable("x"), variable("y")), Fraction(3), 0))


def test_a_constant_is_bracketed_as_finely_as_the_claim_needs():
    assert verdict(lambda x: at_most(x * log(2), x * Fraction(693147181, 10**9)), x=reals(1)) == "proved"


@pytest.mark.parametrize(("pick", "expected"), [(sympy.Min, "proved"), (sympy.Max, "refuted")])
def test_the_second_opinion_agrees_on_minima_and_maxima(pick, expected):
    assert verdict(lambda x, y: at_most(pick(x, y), (x + y) / 2), x=reals(), y=reals()) == expected


def test_a_margin_beyond_the_floats_is_not_reported():
    outcome = attack(lambda x: at_most(-(10**400), x), x=reals(0, 1))
    assert (outcome.verdict, outcome.margin) == ("proved", None)


@pytest.mark.parametrize(("bound", "label"), [(1, "cap"), ([2, 1], "cap entry (1,)")])
def test_a_counterexample_names_its_relation_and_entry(bound, label):
    assert attack(lambda x: {"cap": at_most(x, bound)}, x=reals(0, 2)).counterexample.label == label


def test_an_infinite_end_is_no_end():
    assert reals(-math.inf, math.inf) == reals()


def test_a_matrix_needs_a_domain_for_its_entries():
    with pytest.raises(InputError, match="entries with reals"):
        matrices(2, 2, (0, 1))


@pytest.mark.parametrize(("attempt", "offered"), [(3, False), (4, True)])
def test_facts_about_products_join_the_tangents_in_later_rounds(attempt, offered):
    points = list(map(variable, "xyz"))
    terms = [*points, *map(log_of, points)]
    model = dict(zip(terms, map(Fraction, (2, 3, 6, 5, 5, 1)), strict=True))
    assert bool(set(_objections(model, terms, [], attempt)) & set(additive(log_pairs(terms)))) == offered
