"""Inputs outside a true claim's hypotheses never confirm a violation of it."""

import numpy as np
import pytest

from verify.checkers.judge import replay
from verify.claims.plain import encode
from verify.properties.alo import eq_1_10, eq_3_5, eq_3_8, proposition_a_1
from verify.properties.alo.appendix_b import chain
from verify.properties.alo.support.penalty import Penalty

TRUTHS = np.ones((2, 2), bool)
PLAIN = {"X": np.ones((2, 2)), "D": np.ones(2), "H": np.eye(2)}
RESTRICTED = {**PLAIN, "root": np.eye(2), "t": 64.0}
PAIR = {"root": np.eye(2), "b": np.ones(2), "c": np.zeros(2)}

OUTSIDE = {
    "a design of truth values": (chain.partial_derivative, {**PLAIN, "X": TRUTHS, "D": TRUTHS[0]}),
    "coefficients that are truth values": (
        eq_1_10.strong_convexity,
        {**PAIR, "R": Penalty(1.0), "b": TRUTHS[0]},
    ),
    "a penalty of truth values": (eq_1_10.strong_convexity, {**PAIR, "R": Penalty(1.0, B=TRUTHS)}),
    "a support with two axes": (eq_3_8.eq_3_8, {**RESTRICTED, "kept": np.array([[True, False]])}),
    "a negative curvature": (proposition_a_1.ranges, {**PLAIN, "D": np.array([1, -1.25])}),
    "an indefinite H": (proposition_a_1.ranges, {**PLAIN, "H": np.diag([1.0, -0.25])}),
    "an unsymmetric root": (eq_3_5.eq_3_5, {**PLAIN, "root": np.array([[1.0, 3], [0, 1]])}),
}


@pytest.mark.parametrize("name", OUTSIDE)
def test_inputs_outside_the_hypotheses_are_set_aside(name):
    claim, inputs = OUTSIDE[name]
    outcome = replay(claim, {key: encode(value) for key, value in inputs.items()})
    assert "do not meet the claim's hypotheses" in outcome.reason
