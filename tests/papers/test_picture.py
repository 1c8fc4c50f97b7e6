"""What a reader is told of the two papers, if every claim has its expected verdict."""

from dataclasses import replace
from pathlib import Path

import pytest
from engine.commands import call

from verify.checkers.judge import conclude
from verify.claims.loading import claims_of, load_outline
from verify.claims.results import Outcome
from verify.claims.settings import Settings
from verify.cli.main import main
from verify.report.standing import Standing
from verify.report.summary import check_report, screen
from verify.report.terminal import render_report

OUTLINE = load_outline()
EXPECTED = [conclude(claim, Outcome(verdict=claim.expected)) for claim in claims_of(OUTLINE)]


def last_screen(results):
    standing, out = Standing.of(results, OUTLINE), Path("reports/latest")
    report = check_report(standing, Settings(), out, None)
    return render_report(replace(report, sections=screen(standing, out, None)))


def test_one_result_is_false_two_proofs_have_serious_gaps_and_the_main_results_stand():
    standing = Standing.of(EXPECTED, OUTLINE)
    with_status = {
        status: {s.id for s in standing.statements if s.status == status} for status in ("false", "gap")
    }
    assert with_status == {
        "false": {"mlsa/corollary-6.1"},
        "gap": {"mlsa/corollary-4.1", "alo/corollary-4.1", "alo/corollary-5.1", "alo/appendix-b"},
    }
    assert sum(shown.is_serious for shown in standing.findings) == 3
    assert last_screen(EXPECTED).count("The main results stand") == 2


@pytest.mark.parametrize("columns", ["80", "110"])
@pytest.mark.parametrize("every", [1, 2, 40])
@pytest.mark.parametrize("broken", [0, 1, 3, 200])
def test_the_summary_fits_one_screen_and_the_unexpected_comes_first(monkeypatch, columns, every, broken):
    monkeypatch.setenv("COLUMNS", columns)
    results = EXPECTED[::every]
    results[:broken] = [
        replace(result, verdict="error", reason="crashed " * 60) for result in results[:broken]
    ]
    printed = last_screen(results)
    assert len(printed.splitlines()) <= 45
    assert printed.startswith("Not as expected") == bool(broken)


def test_a_step_alone_gives_its_corollary_no_standing(capsys, tmp_path):
    printed = call(capsys, "check", "mlsa/corollary-6.1/constant-104", "--out", tmp_path).out
    assert "mlsa/corollary-6.1 gets no standing" in printed
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert ("<h2>Stands" in page, '<span class="chip partial">not run in full</span></h2>' in page) == (
        False,
        True,
    )


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("sandwich", "mlsa/lemma-d.1"),
        ("Sauer", "mlsa/sauer"),
        ("grid growth", "mlsa/lemma-4.1"),
        ("concentration", "alo/proposition-2.1"),
        ("remainder", "alo/theorem-3.1"),
    ],
)
def test_the_five_results_are_found_by_name(capsys, name, id):
    assert id in call(capsys, "list", name).out
    assert id in call(capsys, "show", *name.upper().split()).out


def test_the_longest_statement_fits_two_screens(capsys):
    main(["show", "alo/theorem-3.1"])
    assert len(capsys.readouterr().out.splitlines()) <= 90
