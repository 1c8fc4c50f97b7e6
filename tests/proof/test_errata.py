"""Every false scalar step of the two papers has a region and a repair."""

import pytest

from verify.checkers.judge import replay_stored
from verify.checkers.proof.method import Proof
from verify.claims.loading import load_claims

CLAIMS = {claim.id: claim for claim in load_claims()}
SYMBOLIC = {id: claim for id, claim in CLAIMS.items() if isinstance(claim.method, Proof)}

REGIONS = {
    "mlsa/corollary-4.1/plus-one": "n ≥ 3 or d ≥ 2",
    "mlsa/corollary-4.1/rounded-up": "d ≥ 3 or (d ≥ 2 and n ≥ 3) or (n ≥ 5 and n ≠ 6)",
    "mlsa/corollary-5.1/plus-one": "|H| ≥ 3",
    "mlsa/corollary-5.1/rounded-up": "|H| = 4 or |H| ≥ 6",
    "mlsa/corollary-6.1/plus-one": "|P| ≥ 3",
    "mlsa/lemma-6.2/constant-112": "n ≥ 9 or |P| ≥ 4 or (|P| ≥ 3 and (|X| ≥ 3 or n ≥ 4))",
    "mlsa/lemma-7.3/count": "d = 1 and nrR ≤ 4",
    "mlsa/lemma-7.3/good-share": "nrR ≥ 4",
    "alo/corollary-4.1/markov-threshold": "n ≤ polylog(n)^4",
    "alo/proposition-2.1/inverted-rate": None,
    "alo/proposition-a.1/eq-a.2/one-by-one": "x = 0 or ẋ = 0 or D = 0",
    "alo/theorem-3.1/jensen": "p = 1",
    "alo/theorem-3.1/phi-convex": "(u/c)^(2/3) ≥ 4/3",
}


@pytest.mark.parametrize("id", [id for id, claim in SYMBOLIC.items() if claim.expect])
def test_a_false_step_has_a_certificate_a_region_and_a_repair(id):
    outcome = replay_stored(SYMBOLIC[id])
    assert (outcome.verdict, outcome.evidence) == ("refuted", "exact")
    region = f"holds for {REGIONS[id]}, and fails elsewhere" if REGIONS[id] else "holds nowhere"
    assert outcome.details["region"] == region
    assert "survive" in SYMBOLIC[id].explanation
    assert any(claim.repairs == id and claim.expected == "proved" for claim in SYMBOLIC.values())


def test_the_projects_own_results_are_marked():
    ours = [
        c for id, c in CLAIMS.items() if id.startswith(("mlsa/telescoping", "mlsa/theorem-3.1/factor-rho"))
    ]
    assert {claim.role for claim in ours} == {"ours"}
    assert {claim.expected for claim in ours} == {"proved", "survived"}
