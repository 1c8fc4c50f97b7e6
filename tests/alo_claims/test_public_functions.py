"""The claims on the public functions hold on other data too, and a wrong function breaks them."""

from dataclasses import replace

import numpy as np
import pytest

from verify import ConvergenceError
from verify.checkers.judge import judge
from verify.checkers.measure import in_floats
from verify.claims.settings import Settings
from verify.properties.alo import eq_1_1, eq_1_4, eq_1_7, eq_1_18
from verify.properties.alo.support.public_cases import predictor_calls
from verify.reference.alo import fitting

CLAIMS = [
    eq_1_1.minimiser,
    eq_1_4.refits,
    eq_1_7.public_predictor,
    eq_1_7.parts_of_a_fit,
    eq_1_7.predictors_agree,
    eq_1_7.refusal,
    eq_1_18.weights_of_a_fit,
]


def does_not_converge(predictions):
    raise ConvergenceError("the fit did not converge")


FAULTS = {
    "5% too large": lambda predictions: 1.05 * predictions,
    "a flipped sign": np.negative,
    "a NaN": lambda predictions: np.append(predictions[:-1], np.nan),
    "a missing row": lambda predictions: predictions[:-1],
    "a refusal": does_not_converge,
}


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
def test_a_claim_does_not_depend_on_its_seeds(claim):
    for case in claim.method.cases():
        recipe = replace(case["recipe"], seed=case["recipe"].seed + 10**6)
        with np.errstate(invalid="ignore"):  # Two sides of 0 have no relative gap.
            assert not in_floats(claim(recipe=recipe)).violated, recipe


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize(
    ("module", "name", "claim"),
    [(eq_1_7, "alo_predict", eq_1_7.public_predictor), (eq_1_4, "loo_predict", eq_1_4.refits)],
    ids=["alo_predict", "loo_predict"],
)
def test_a_wrong_predictor_is_a_violation_and_no_error(monkeypatch, module, name, claim, fault):
    right = getattr(fitting, name)
    monkeypatch.setattr(module, name, lambda *data, **options: FAULTS[fault](right(*data, **options)))
    assert judge(claim, Settings()).verdict == "refuted"


def test_most_sparse_fits_select_some_columns_but_not_all():
    recipes = [case["recipe"] for case in predictor_calls()]
    sparse = [recipe for recipe in recipes if recipe.penalty not in ("none", "ridge")]
    partial = [0 < len(recipe.call().fit().support) < recipe.shape[1] for recipe in sparse]
    assert np.mean(partial) > 0.75
