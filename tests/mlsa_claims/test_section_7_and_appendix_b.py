"""The claims of Section 7 and Appendix B keep to their hypotheses, and their worked examples are right."""

from fractions import Fraction

import pytest

from verify.checkers.judge import replay
from verify.claims.plain import encode
from verify.properties.mlsa import lemma_7_1, lemma_7_2, lemma_7_3, lemma_b_1, theorem_b_1
from verify.properties.mlsa.lemma_7_3.proof import first_ratio_at_boundary
from verify.properties.mlsa.support.logistic_cases import LogisticSample

HALF = Fraction(1, 2)
ONE_POINT = LogisticSample(((1,),), (1,), (1,), Fraction(3, 5), 1)


def replayed(claim, **inputs):
    return replay(claim, {name: encode(value) for name, value in inputs.items()})


OUTSIDE = {
    "a covariate beyond R": (lemma_7_2.lemma_7_2, {"sample": ONE_POINT._replace(R=HALF)}),
    "a label of 0": (lemma_7_2.lemma_7_2, {"sample": ONE_POINT._replace(y=(0,))}),
    "a singular A": (lemma_7_2.lemma_7_2, {"sample": ONE_POINT._replace(X=((HALF, HALF),))}),
    "a point outside the ellipsoid": (lemma_7_1.lemma_7_1, {"sample": ONE_POINT, "u": (2,)}),
    "a level above rR": (lemma_7_1.low_levels, {"sample": ONE_POINT, "u": (1,), "multiple": 2}),
    "a volume inside its error bar": (
        first_ratio_at_boundary,
        {"sample": LogisticSample(((HALF, HALF), (HALF, 0)), (1, -1), (1, 2), 200, 1)},
    ),
    "a response beyond m": (theorem_b_1.theorem_b_1, {"X": [[1]], "y": [2], "m": 1}),
}


@pytest.mark.parametrize("name", OUTSIDE)
def test_inputs_outside_the_hypotheses_are_set_aside(name):
    claim, inputs = OUTSIDE[name]
    assert "do not meet the claim's hypotheses" in replayed(claim, **inputs).reason


def test_the_example_for_lemma_7_3_refutes_it_and_not_its_repair():
    outcome = replayed(lemma_7_3.lemma_7_3, sample=ONE_POINT)
    assert (outcome.verdict, outcome.evidence) == ("refuted", "exact")
    assert "the claim holds" in replayed(lemma_7_3.repaired, sample=ONE_POINT).reason


@pytest.mark.parametrize("errs_at", [0, 1])
def test_the_rule_that_breaks_lemma_b_1_uses_only_what_it_is_shown(errs_at):
    found, predictions = lemma_b_1.losses("zero", 4, errs_at), {}
    for sequence, lost in zip(found.sequences.tolist(), found.held_out, strict=True):
        x, y = lemma_b_1.ATOMS[sequence].T
        for i in range(4):
            shown = (*sequence[:i], *sequence[i + 1 :]), tuple(x), x[i]
            predictions.setdefault(shown, set()).add(abs(lost[i] - y[i]))
    assert {frozenset(made) for made in predictions.values()} == {frozenset({0}), frozenset({1})}
