"""The ALO paper's errata: their certificates, their repairs, and what rests on them."""

import json

import pytest

from verify.checkers.judge import judge
from verify.checkers.search.method import Search
from verify.claims.certificates import stored_path
from verify.claims.loading import claims_of, load_outline
from verify.claims.results import group_of
from verify.claims.settings import Settings

OUTLINE = load_outline()
CLAIMS = {claim.id: claim for claim in claims_of(OUTLINE) if claim.id.startswith("alo/")}
ERRATA = [claim for claim in CLAIMS.values() if claim.expect]
STANDING = [claim for claim in CLAIMS.values() if not claim.expect]
SEARCHED = [claim for claim in ERRATA if isinstance(claim.method, Search)]


def test_every_claim_has_a_formula():
    assert [claim.id for claim in CLAIMS.values() if not claim.latex] == []


def test_the_only_erratum_that_a_standing_claim_rests_on_is_the_conditional_law():
    """Every other faulty step has a repair that the proof can use in its place."""
    used = {id for claim in STANDING for id in claim.uses if CLAIMS[id].expect}
    assert used == {"alo/corollary-4.1/conditional-law", "alo/corollary-5.1/conditional-law"}


@pytest.mark.parametrize("claim", ERRATA, ids=lambda claim: claim.id)
def test_an_erratum_is_explained_and_repaired(claim):
    assert claim.explanation
    assert any(other.repairs == claim.id for other in STANDING)


@pytest.mark.parametrize("claim", SEARCHED, ids=lambda claim: claim.id)
class TestSearchedErratum:
    def test_its_certificate_is_exact(self, claim):
        result = judge(claim, Settings())
        assert (result.verdict, result.evidence, result.found_by) == ("refuted", "exact", "stored")
        assert json.loads(stored_path(claim).read_text(encoding="utf-8"))["evidence"] == "exact"

    def test_search_finds_it_too(self, claim):
        result = judge(claim, Settings(seed=2024, fresh=True))
        assert (result.verdict, result.evidence, result.found_by) == ("refuted", "exact", "search")


def test_every_erratum_belongs_to_exactly_one_finding():
    shown = [id for finding in OUTLINE.findings if finding.paper == "alo" for id in finding.shown_by]
    assert sorted(shown) == sorted(claim.id for claim in ERRATA)


def test_every_statement_is_named_and_every_main_result_has_a_standing_statement():
    headings = [heading for id, heading in OUTLINE.headings.items() if id.startswith("alo/")]
    assert {heading.id for heading in headings} == set(map(group_of, CLAIMS))
    stated = {group_of(claim.id) for claim in STANDING if claim.role == "statement"}
    assert {heading.id for heading in headings if heading.main} <= stated
