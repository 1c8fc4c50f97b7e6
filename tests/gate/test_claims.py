"""Claims in ordinary Python get the verdict that their truth calls for, or none."""

from pathlib import Path

import pytest

from verify.checkers.judge import judge
from verify.checkers.statistical.sampling import measure
from verify.checkers.statistical.study import judge_study, readers_of
from verify.claims.loading import load_claims, select
from verify.claims.settings import Settings

CLAIMS = load_claims(Path(__file__).parent / "claims")
DECLINED = {
    "seed-eigs-true": ("suspect", "the eigenvalues are not separated (searched.py, line"),
    "gcd-false": ("inconclusive", "sp.gcd (symbolic.py, line"),
    "sum-half-false": ("inconclusive", "undefined at n = 3"),
    "dict-false": ("inconclusive", "no one value to branch on"),
    "is-even-diff-false": ("inconclusive", "SymPy's is_positive"),
    "integrate-false": ("inconclusive", "only for a polynomial"),
    "solve-linear-false": ("inconclusive", "sp.solve (symbolic.py, line"),
    "matrix-power-false": ("inconclusive", "undefined at a = 0"),
    "rate-true": ("suspect", "on this ladder only"),
    "mean-martingale-true": ("suspect", "declare `within`"),
    "subset-lists-false": ("error", "two boolean arrays, or two sets"),
}


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
def test_a_claim_is_decided_rightly_or_says_why_not(claim):
    result = judge(claim, Settings())
    if declined := DECLINED.get(claim.id.removeprefix("soundness/")):
        assert result.verdict == declined[0]
        assert declined[1] in result.reason
    elif claim.id.endswith("-false"):
        assert (result.verdict, result.evidence, result.reason) == ("refuted", "exact", "")
    else:
        assert result.verdict == claim.method.success


def test_a_body_cannot_change_the_draws_of_another():
    study = select(CLAIMS, ["soundness/a-neighbour", "soundness/shared-draws"])
    results = judge_study(study, Settings(), measure(readers_of(study, Settings())))
    assert [result.verdict for result in results] == ["survived", "survived"]
