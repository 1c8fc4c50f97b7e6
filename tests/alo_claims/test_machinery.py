"""What the claims take on trust: the exact fit, the derivatives and the generators."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings

from verify.checkers.confirm import Case, decide
from verify.checkers.drawing.context import inside_hypothesis
from verify.exact.functions import EXACTLY
from verify.exact.precision import Ledger
from verify.gate.running import NotExact, run
from verify.gate.uncertain import binary
from verify.properties.alo import eq_5_2, example_1_1, proposition_1_1, proposition_a_1
from verify.properties.alo.corollary_4_1 import risk
from verify.properties.alo.proposition_1_1.proof import eq_1_14
from verify.properties.alo.support import literal_fit
from verify.properties.alo.support.derivatives import jacobian, slope
from verify.properties.alo.support.literal_fit import LiteralFit, Regression
from verify.properties.alo.support.model_cases import models, solutions
from verify.properties.alo.support.penalty import Penalty
from verify.properties.alo.support.scoring import Scoring
from verify.properties.alo.theorem_3_1 import bounds_on_s
from verify.reference.alo import literal

few = settings(max_examples=40)
ONE, NONE = np.ones((1, 1)), np.zeros((1, 0))


def exact_fit(model):
    return inside_hypothesis(
        lambda: run(EXACTLY, LiteralFit, lambda w: w.twin(LiteralFit)(w.twin(model, binary)).b, Ledger())
    )


def decided(claim, **inputs):
    return inside_hypothesis(lambda: decide(claim.body, Case(inputs, is_unrounded=lambda _: True)))


def test_dual_numbers_differentiate():
    def function(x):
        return [np.exp(x[0]) / np.sqrt(x[1]), 3 - abs(x[0] - x[1]) * x[1], 7]

    x = np.array([0.0, 4.0])
    assert np.allclose(jacobian(function, x), [[1 / 2, -1 / 16], [4, -8], [0, 0]])
    assert np.allclose(slope(function, x, np.array([1.0, 2.0])), [3 / 8, -12, 0])


@few
@given(solutions())
def test_the_exact_fit_recovers_a_planted_minimiser(case):
    assert (exact_fit(case["model"]) == case["b"]).all()


@few
@given(models())
def test_the_exact_fit_is_narrow_and_agrees_with_floats(case):
    b = exact_fit(case["model"])
    assert all(float(x.value.rad()) < 1e-25 for x in b if hasattr(x.value, "rad"))
    assert np.allclose([x.approximate() for x in b], LiteralFit(case["model"]).b, rtol=1e-8, atol=1e-10)


def test_the_exact_fit_refuses_a_wrong_support(monkeypatch):
    monkeypatch.setattr(literal_fit, "_float_minimiser", lambda model, weight: np.zeros(1))
    with pytest.raises(NotExact, match="support"):
        exact_fit(Regression(ONE, np.array([3.0]), "square", Penalty(1.0, l1=1.0)))


@few
@given(models())
def test_implicit_derivatives_match_refitting(case):
    model, step = case["model"], 1e-6
    direction = np.random.default_rng(0).normal(size=model.X.shape)
    slopes = LiteralFit(model).slopes("X")
    ahead, behind = (LiteralFit(replace(model, X=model.X + t * direction)) for t in (step, -step))
    assume(np.array_equal(ahead.support, behind.support))
    assert np.allclose((ahead.b - behind.b) / (2 * step), np.tensordot(slopes, direction), atol=1e-5)


def test_a_huber_kink_has_no_derivative_and_is_outside_the_claims():
    """The second residual is exactly 1, so L'' does not exist there."""
    model = Regression(np.ones((2, 1)), np.array([1.0, 2.0]), "huber", Penalty(1.0))
    step = Fraction(1, 100)
    left, middle, right = (exact_fit(replace(model, y=np.array([1, 2 + t])))[0] for t in (-step, 0, step))
    assert ((middle - left) / step, (right - middle) / step) == (Fraction(1, 3), 0)
    assert literal.second_derivatives([middle], [2], "huber")[0] == 1
    assert decided(example_1_1.smooth, model=model).state == "outside"


def test_the_sides_of_a_5_are_those_found_by_hand():
    """X = 2I and A = I/5, so only B_i = 4/25 is left: S = 32/625, against ‖XA‖² ‖A‖ = 4/125."""
    inputs = {"X": 2 * np.eye(2), "D": np.ones(2), "H": np.eye(2), "right": np.zeros((2, 0))}
    reading = decided(bounds_on_s.eq_a_5, **inputs, left=np.zeros((2, 0))).reading
    assert (reading.lhs, reading.rhs) == (Fraction(32, 625), Fraction(4, 125))


RIDGE = Regression(ONE, np.array([1.0]), "huber", Penalty(1.0))


@pytest.mark.parametrize(
    ("claim", "inputs"),
    [
        (proposition_a_1.ranges, {"X": ONE, "D": np.array([-0.5]), "H": ONE}),
        (proposition_a_1.ranges, {"X": ONE, "D": np.ones(1), "H": -ONE / 2}),
        (proposition_1_1.eq_1_11, {"model": replace(RIDGE, penalty=Penalty(-0.5)), "root": ONE}),
        (proposition_1_1.eq_1_11, {"model": RIDGE, "root": 0 * ONE}),
        (eq_1_14, {"model": RIDGE, "root": ONE, "i": -1}),
        (eq_5_2.event_repaired, {"model": RIDGE, "b": np.array([5.0])}),
        (risk.increments_repaired, {"model": RIDGE, "root": 2 * ONE, "g": Scoring(9, 0, 0)}),
        (
            bounds_on_s.eq_a_5_repaired,
            {"X": ONE, "D": np.array([50.0]), "H": ONE, "right": ONE, "left": NONE},
        ),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_inputs_that_break_a_hypothesis_refute_nothing(claim, inputs):
    assert decided(claim, **inputs).state == "outside"
