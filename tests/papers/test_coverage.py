"""Every numbered statement of both papers has a claim that could fail, and the claims fit together."""

import runpy
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from verify.claims.certificates import read_certificate, stored_path
from verify.claims.loading import load_claims, load_outline
from verify.claims.results import group_of

NUMBERED = {
    "mlsa": {
        "algorithm": ["1"],
        "assumption": ["3.1", "3.2", "3.3"],
        "proposition": ["3.1"],
        "theorem": ["3.1", "b.1"],
        "lemma": ["4.1", "5.1", "6.1", "6.2", "7.1", "7.2", "7.3", "b.1", "b.2", "d.1", "f.1"],
        "corollary": ["4.1", "5.1", "6.1", "7.1"],
    },
    "alo": {
        "proposition": ["1.1", "2.1", "a.1"],
        "example": ["1.1", "1.2", "1.3"],
        "theorem": ["3.1"],
        "corollary": ["3.2", "4.1", "5.1"],
        "appendix": ["b"],
    },
}
STATEMENTS = [f"{p}/{kind}-{n}" for p, kinds in NUMBERED.items() for kind, ns in kinds.items() for n in ns]
OUTLINE, CLAIMS = load_outline(), load_claims()
BY_ID = {claim.id: claim for claim in CLAIMS}
ERRATA = [claim for claim in CLAIMS if claim.expect == "refuted"]


def uncovered(claims):
    """A step of a proof does not cover its statement."""
    covered = {
        group_of(claim.id) for claim in claims if claim.controls and claim.role not in ("step", "ours")
    }
    return [statement for statement in STATEMENTS if statement not in covered]


def test_every_numbered_statement_has_a_claim_with_a_control():
    assert uncovered(CLAIMS) == []


@pytest.mark.parametrize("statement", ["mlsa/lemma-f.1", "alo/example-1.3"])
def test_a_missing_claim_or_control_is_noticed(statement):
    others = [claim for claim in CLAIMS if group_of(claim.id) != statement]
    bare = [replace(claim, controls=()) for claim in CLAIMS if group_of(claim.id) == statement]
    assert uncovered(others) == uncovered(others + bare) == [statement]


def test_every_claim_that_should_stand_has_a_control():
    assert [claim.id for claim in CLAIMS if not claim.controls and not claim.expect] == []


def test_every_claim_is_stated_in_words():
    assert [claim.id for claim in CLAIMS if not claim.statement] == []


def test_claims_name_only_claims_that_exist():
    known = {*BY_ID, *map(group_of, BY_ID)}
    assert [(claim.id, id) for claim in CLAIMS for id in claim.uses if id not in known] == []
    assert {claim.repairs for claim in CLAIMS} - {claim.id for claim in ERRATA} == {None}


def test_every_erratum_is_explained_and_repaired():
    repaired = {claim.repairs for claim in CLAIMS if not claim.expect}
    assert [claim.id for claim in ERRATA if not claim.explanation] == []
    assert [claim.id for claim in ERRATA if claim.role != "reading" and claim.id not in repaired] == []


def test_every_erratum_belongs_to_one_finding():
    assert Counter(id for finding in OUTLINE.findings for id in finding.shown_by) == Counter(
        c.id for c in ERRATA
    )
    assert {id for finding in OUTLINE.findings for id in finding.affects} <= set(OUTLINE.parts)


def test_every_statement_is_named_and_filed_in_one_place():
    assert set(OUTLINE.headings) == set(OUTLINE.parts)
    for id, claims in OUTLINE.parts.items():
        files = {Path(sys.modules[claim.module].__file__).resolve() for claim in claims}
        assert files <= set(OUTLINE.headings[id].files), id


def test_every_planted_fault_still_has_its_place():
    root = Path(__file__).parents[2]
    for name, file, right, _ in runpy.run_path(str(root / "tests/benchmarks/planted_faults.py"))["FAULTS"]:
        assert (root / "verify/reference" / file).read_text(encoding="utf-8").count(right) == 1, name


def test_every_stored_certificate_belongs_to_an_erratum():
    stored = {path for claim in CLAIMS for path in stored_path(claim).parent.glob("*.json")}
    assert stored <= set(map(stored_path, ERRATA))
    assert all(stored_path(BY_ID[read_certificate(path).id]) == path for path in stored)
