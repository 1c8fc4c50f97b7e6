"""Every deterministic statement and display of the ALO paper, against the claims that check it."""

import json
from functools import cache

import pytest

from verify.checkers.judge import conclude, judge
from verify.claims.certificates import stored_path
from verify.claims.loading import load_claims
from verify.claims.results import Outcome
from verify.claims.settings import Settings
from verify.report.standing import statements

INVENTORY = {
    "(1.6), the Newton step": ["eq-1.6"],
    "the Sherman-Morrison display and (1.7)": ["eq-1.7", "eq-1.7/ridge"],
    "(1.9) and (1.10)": ["eq-1.10"],
    "Proposition 1.1, the derivative": ["proposition-1.1/invertible", "proposition-1.1/derivative"],
    "(1.11)": ["proposition-1.1/eq-1.11"],
    "the bound on the sum of squared derivatives": ["proposition-1.1/derivative-norms"],
    "(1.14) and its KKT chain": ["proposition-1.1/eq-1.14"],
    "(1.15) and (1.16)": [
        "proposition-1.1/kkt-product",
        "proposition-1.1/eq-1.15",
        "proposition-1.1/eq-1.16",
    ],
    "C_i - B_i": ["proposition-1.1/remainder", "proposition-1.1/triangle"],
    "the condition on g": [
        "proposition-1.1/test-function",
        "corollary-4.1/test-function",
        "corollary-5.1/test-function",
    ],
    "Example 1.1 and the differentiated KKT conditions": ["example-1.1", "example-1.1/nu-zero"],
    "Example 1.2": ["example-1.2"],
    "Example 1.3": ["example-1.3"],
    "the two forms of (1.18)": ["eq-1.18/defined"],
    "(2.1), H = XÂX' and W_i": ["eq-2.1", "eq-2.1/lipschitz"],
    "(2.6) and H = QH̄Q'": ["proposition-2.1/eq-2.6"],
    "the bound on ‖H‖ and the display after it": ["proposition-2.1/hat-matrix", "proposition-2.1/weights"],
    "the counting display": ["section-3/counting"],
    "(3.5), its linear system, and (3.6)": ["eq-3.5", "eq-3.6"],
    "(3.7), (3.8) and Corollary 3.2": ["eq-3.8", "corollary-3.2/monotone-limits", "corollary-3.2/eq-3.6"],
    "(4.1)-(4.4)": ["eq-4.4", "corollary-4.1/projections"],
    "ν‖Σ‖ >= μ": ["corollary-4.1/strong-convexity", "corollary-5.1/strong-convexity"],
    "the Cauchy-Schwarz display": ["corollary-4.1/cauchy-schwarz", "corollary-4.1/trace"],
    "(5.1) and (5.2)": ["eq-5.2"],
    "Proposition A.1 and (A.1)": ["proposition-a.1/eq-a.1", "proposition-a.1/ranges"],
    "(A.2) and its bound": ["proposition-a.1/eq-a.2", "proposition-a.1/slope-of-h"],
    "(A.3), dF and df": ["proposition-a.1/eq-a.3", "proposition-a.1/derivatives"],
    "(A.4)": ["theorem-3.1/eq-a.4"],
    "the derivative in Stein's formula": ["theorem-3.1/entrywise-derivative", "theorem-3.1/stein-sum"],
    "the four terms": ["theorem-3.1/four-terms"],
    "the bounds on S": ["theorem-3.1/frobenius", "theorem-3.1/eq-a.5", "theorem-3.1/last-bound-on-s"],
    "the rank and trace bounds": ["theorem-3.1/rank-and-trace"],
    "whitening": ["theorem-3.1/whitening"],
    "Appendix B, the divergence and Rem'_i": ["appendix-b/divergence"],
    "Appendix B, ∂(AX') and the chain": [
        "appendix-b/partial-derivative",
        "appendix-b/chain",
        "appendix-b/end-of-chain",
    ],
}
LISTED = [f"alo/{id}" for ids in INVENTORY.values() for id in ids]


@cache
def claims():
    return {claim.id: claim for claim in load_claims()}


def deterministic():
    return [claim for claim in claims().values() if claim.source.parent.name == "alo"]


def errata():
    return [claim for claim in deterministic() if claim.expect == "refuted"]


def test_the_inventory_and_its_repairs_are_exactly_the_claims():
    repairs = {claim.id for claim in deterministic() if claim.repairs in LISTED}
    assert set(LISTED) | repairs == {claim.id for claim in deterministic()}


def test_a_standing_claim_has_controls_and_rests_on_no_erratum():
    for claim in deterministic():
        assert claim.latex, claim.id
        used = [claims()[id] for id in claim.uses]
        if claim.expect is None:
            assert claim.controls, claim.id
            assert all(each.expect is None for each in used), claim.id


@pytest.mark.parametrize("id", ["alo/corollary-4.1", "alo/corollary-5.1"])
def test_a_corollary_rests_on_the_conditional_law_and_on_the_proof_of_theorem_3_1(id):
    expected = [conclude(claim, Outcome(verdict=claim.expected)) for claim in claims().values()]
    [corollary] = [statement for statement in statements(expected) if statement.id == id]
    gaps = {result.id for result in corollary.rests_on}
    assert {f"{id}/conditional-law", "alo/theorem-3.1/phi-convex"} <= gaps
    assert "alo/section-3/counting" not in gaps


@pytest.mark.parametrize("claim", errata(), ids=lambda claim: claim.id)
class TestErratum:
    def test_it_is_explained_and_repaired(self, claim):
        assert claim.explanation
        assert any(other.repairs == claim.id and other.expect is None for other in deterministic())

    def test_its_certificate_is_exact(self, claim):
        result = judge(claim, Settings())
        assert (result.verdict, result.evidence, result.found_by) == ("refuted", "exact", "stored")
        assert json.loads(stored_path(claim).read_text(encoding="utf-8"))["evidence"] == "exact"

    def test_search_finds_it_too(self, claim):
        result = judge(claim, Settings(seed=2024, fresh=True))
        assert (result.verdict, result.evidence, result.found_by) == ("refuted", "exact", "search")
