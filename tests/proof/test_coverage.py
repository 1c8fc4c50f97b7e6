"""Every scalar step of the two papers has a symbolic claim, and every false one a region and a repair."""

import pytest

from verify.checkers.judge import replay_stored
from verify.checkers.proof.method import Proof
from verify.claims.loading import load_claims

CLAIMS = {claim.id: claim for claim in load_claims()}
SYMBOLIC = {id: claim for id, claim in CLAIMS.items() if isinstance(claim.method, Proof)}

MLSA = {
    "Theorem 3.1: |T|/2 - |B| ≥ (ρ - 1/2)|T|": "theorem-3.1/levels-left",
    "Theorem 3.1: the sum over the good levels": "theorem-3.1/sum-over-levels",
    "Theorem 3.1: 2 C_g/(2ρ - 1)": "theorem-3.1/constant",
    "Lemma 4.1: log(en/d) ≤ 2 log n": "lemma-4.1/log-step",
    "Lemma 4.1: from 2^(s/2) to 6 d log n": "lemma-4.1/count",
    "Lemma 4.1: 3/4 of the grid, under each rounding": "lemma-4.1/good-share",
    "Corollary 4.1: 8": "corollary-4.1/constant-8",
    "Corollary 4.1: 200": "corollary-4.1/constant-200",
    "Corollary 4.1: from 24 to 25": "corollary-4.1/plus-one",
    "Corollary 4.1: the grid rounded up": "corollary-4.1/rounded-up",
    "Lemma 5.1: from 2^(s/2) to 3 log|H|": "lemma-5.1/count",
    "Lemma 5.1: 3/4 of the grid, under each rounding": "lemma-5.1/good-share",
    "Corollary 5.1: 8 and 104": "corollary-5.1/constant-104",
    "Corollary 5.1: from 12 to 13": "corollary-5.1/plus-one",
    "Corollary 5.1: the grid rounded up": "corollary-5.1/rounded-up",
    "Lemma 6.1: 3 log|P|, and 3/4 of the grid": "lemma-6.1/count",
    "Corollary 6.1: 8 and 104": "corollary-6.1/constant-104",
    "Corollary 6.1: from 12 to 13": "corollary-6.1/plus-one",
    "Lemma 6.2: M_ε": "lemma-6.2/gap",
    "Lemma 6.2: -log(1 - ε) ≤ 2ε": "lemma-6.2/log-step",
    "Lemma 6.2: the smoothed risk is at most L* + 2nε": "lemma-6.2/point-cost",
    "Lemma 6.2: 13": "lemma-6.2/constant-13",
    "Lemma 6.2: 16": "lemma-6.2/constant-16",
    "Lemma 6.2: from 104 and 16 to 112": "lemma-6.2/constant-112",
    "Lemma 7.1: the Hessian's formula": "lemma-7.1/hessian-formula",
    "Lemma 7.1: σ(z) σ(-z) ≤ 1/4": "lemma-7.1/quarter",
    "Lemma 7.1: the remainder is at most rR/8": "lemma-7.1/remainder",
    "Lemma 7.2: the ratio of the radii": "lemma-7.2/radius",
    "Lemma 7.2: √u + 2 ≤ 4 ∨ u": "lemma-7.2/root-step",
    "Lemma 7.2: the half is absorbed": "lemma-7.2/half",
    "Lemma 7.2: d log(8 ∨ 2nrR)": "lemma-7.2/constant",
    "Lemma 7.3: the loss is at most 1 + Δ": "lemma-7.3/loss-range",
    "Lemma 7.3: ⌈s/2⌉ - 1 ≤ d log(8 ∨ 2nrR)": "lemma-7.3/count",
    "Lemma 7.3: 2 D + 2 < 4 D": "lemma-7.3/plus-two",
    "Lemma 7.3: 3/4 of the printed grid": "lemma-7.3/good-share",
    "Corollary 7.1: 8 and 136": "corollary-7.1/constant-136",
    "Corollary 7.1: from 16 to 17, under each rounding": "corollary-7.1/plus-one",
    "Theorem B.1: the residual identity, and Σ h_i = rank A": "theorem-b.1/identities",
    "Theorem B.1: (a + b)² ≤ 2a² + 2b², and h² ≤ h": "theorem-b.1/squares",
    "Theorem B.1: the bound at one point": "theorem-b.1/constant-2",
    "Lemma B.2: (6) at full rank": "lemma-b.2/eq-6/full-rank",
    "Lemma B.2: (6) at rank one": "lemma-b.2/eq-6/rank-one",
    "Lemma B.2: 0 ≤ H_ii ≤ 1": "lemma-b.2/unit-interval",
}
ALO = {
    "The Sherman-Morrison display before (1.7)": "eq-1.7/two-by-two",
    "Section 2: 1 + W_i = 1/(1 - H_ii)": "proposition-2.1/one-plus-weight",
    "Proposition 2.1: √(n/log n)": "proposition-2.1/inverted-rate",
    "Proposition 2.1: the display with the maximum": "proposition-2.1/amplification",
    "Proposition 2.1: the last line of the proof": "proposition-2.1/two-odds",
    "Theorem 3.1: K": "theorem-3.1/constant-k",
    "Theorem 3.1: K'": "theorem-3.1/constant-k-prime",
    "Theorem 3.1: K + K' is O(1/√n)": "theorem-3.1/constant-sum",
    "Theorem 3.1: the union bound after it": "theorem-3.1/union-bound",
    "From (3.5) to (3.6)": "eq-3.6/from-eq-3.5",
    "Corollary 4.1: Markov's inequality at n^(-1/4)": "corollary-4.1/markov-threshold",
    "Proposition A.1: K from the Lipschitz constants": "proposition-a.1/constants",
    "Proposition A.1: (A.2)": "proposition-a.1/eq-a.2/one-by-one",
    "Proposition A.1: the bound after (A.2)": "proposition-a.1/slope-constant",
    "Proof of (3.3): Young's exponents": "theorem-3.1/young-exponents",
    "Proof of (3.3): Young's inequality": "theorem-3.1/young",
    "Proof of (3.3): the average of three terms": "theorem-3.1/three-terms",
    "Proof of (3.3): φ is convex": "theorem-3.1/phi-convex",
    "Proof of (3.3): the maximum leaves the exponent": "theorem-3.1/max-step",
    "Proof of (3.3): E exp(3Z²/8) = 2": "theorem-3.1/gaussian-moment",
    "Proof of (3.3): the Jensen step": "theorem-3.1/jensen",
    "Appendix B: the derivative of AX'": "appendix-b/two-by-two",
    "Appendix B: 1/(δμ²) + 2/(δ²μ³)": "appendix-b/constant",
}
STEPS = {row: f"{paper}/{id}" for paper, rows in (("mlsa", MLSA), ("alo", ALO)) for row, id in rows.items()}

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


@pytest.mark.parametrize("step", STEPS)
def test_each_step_has_a_symbolic_claim(step):
    assert SYMBOLIC[STEPS[step]].expected == ("refuted" if STEPS[step] in REGIONS else "proved")


@pytest.mark.parametrize("id", [id for id, claim in SYMBOLIC.items() if claim.expect])
def test_a_false_step_has_a_certificate_a_region_and_a_repair(id):
    outcome = replay_stored(SYMBOLIC[id])
    assert (outcome.verdict, outcome.evidence) == ("refuted", "exact")
    region = f"holds for {REGIONS[id]}, and fails elsewhere" if REGIONS[id] else "holds nowhere"
    assert outcome.details["region"] == region
    assert "survive" in SYMBOLIC[id].explanation
    assert any(claim.repairs == id and claim.expected == "proved" for claim in SYMBOLIC.values())


def test_every_true_claim_has_a_false_neighbour_and_rests_on_claims_that_exist():
    assert [id for id, claim in SYMBOLIC.items() if not (claim.expect or claim.controls)] == []
    assert {used for claim in SYMBOLIC.values() for used in claim.uses} <= set(CLAIMS)


def test_the_projects_own_results_are_marked():
    ours = [
        c for id, c in CLAIMS.items() if id.startswith(("mlsa/telescoping", "mlsa/theorem-3.1/factor-rho"))
    ]
    assert {claim.role for claim in ours} == {"ours"}
    assert {claim.expected for claim in ours} == {"proved", "survived"}
