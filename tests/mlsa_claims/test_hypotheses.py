"""Inputs outside a true claim's hypotheses never confirm a violation of it."""

import numpy as np
import pytest

from verify.checkers.confirm import Case, decide
from verify.checkers.drawing.context import inside_hypothesis
from verify.checkers.judge import replay
from verify.claims.plain import encode
from verify.properties.mlsa import assumption_3_1, lemma_d_1, proposition_3_1
from verify.properties.mlsa.lemma_6_2.proof import smoothed_risk
from verify.properties.mlsa.support.finite_sample import FiniteSample
from verify.properties.mlsa.theorem_3_1.proof import half_the_levels

ONES = np.ones(2, int)
LEVELS = {"levels": [0, 1, 2], "loss": "absolute", "median": "upper"}


def replayed(claim, **inputs):
    return replay(claim, {name: encode(value) for name, value in inputs.items()})


def point_masses(counts, copies=ONES):
    return {
        "sample": FiniteSample("log", np.eye(2), None, np.array(counts), np.array(copies)),
        "epsilon": 0.25,
    }


OUTSIDE = {
    "six points": (proposition_3_1.four_points, {"wrong": np.repeat(np.eye(2, dtype=bool), 3, axis=1)}),
    "no labels": (
        lemma_d_1.least_risks,
        {"sample": FiniteSample("square", np.array([[2, 2], [3, 1]]), None, ONES, ONES, 2)},
    ),
    "a label for each level": (half_the_levels, {**LEVELS, "label": [0, 1, 2, 9]}),
    "a fractional count": (smoothed_risk, point_masses([1.9, 0])),
    "a negative count": (smoothed_risk, point_masses([2, -1])),
    "fractional copies": (smoothed_risk, point_masses([1, 0], [1.5, 1])),
}


@pytest.mark.parametrize("name", OUTSIDE)
def test_inputs_outside_the_hypotheses_are_set_aside(name):
    claim, inputs = OUTSIDE[name]
    assert inside_hypothesis(lambda: decide(claim.body, Case(inputs))).state == "outside"


def test_a_member_of_infinite_risk_does_not_stop_the_exact_run():
    assert "the claim holds" in replayed(smoothed_risk, **point_masses([1, 0])).reason


def test_the_whole_class_includes_members_of_huge_risk():
    first = np.arange(1003) == 0
    sample = FiniteSample(
        "absolute", 1.0 * np.array([first, ~first]), np.zeros(1003), np.full(1003, 10**12), ONES
    )
    assert "the claim holds" in replayed(assumption_3_1.mean, sample=sample).reason
