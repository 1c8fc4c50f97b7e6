"""Each format says what the results say, and users' text stays text in it."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from report.browser import evaluate
from report.examples import AWKWARD, awkward, checked, ladder, paper, write_report

from verify.claims.loading import load_claims
from verify.claims.results import ControlResult, Result
from verify.report.html.mathml import typeset
from verify.report.html.rates import rate_plot
from verify.report.junit import render_junit
from verify.report.markdown import escaped, render_markdown

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def test_junit_fails_exactly_what_is_not_as_expected():
    surprises = [
        Result(id="p/crash", verdict="error", reason="KeyError"),
        Result(id="p/mended", verdict="survived", expected="refuted"),
    ]
    [suite] = ElementTree.fromstring(render_junit(checked(paper() + surprises)).encode())
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["8", "1", "1"]
    assert [case.get("name") for case in suite if case.find("failure") is not None] == ["p/mended"]
    assert "KeyError" in suite.find("testcase/error").get("message")


@pytest.mark.parametrize("command", ["check", "audit"])
def test_characters_that_no_file_can_hold_break_no_format(command, tmp_path):
    write_report(awkward(command, AWKWARD + "\x00\x1b[2J\udc80\uffff"), tmp_path)
    assert AWKWARD in ElementTree.parse(tmp_path / "junit.xml").find(".//failure").get("message")
    [result] = json.loads((tmp_path / "report.json").read_bytes())["results"]
    assert result["statement"].endswith("\x00\x1b[2J\udc80\uffff")
    for name in ("report.md", "report.html"):
        assert "\x1b" not in (tmp_path / name).read_text(encoding="utf-8")


@given(st.text("ab1 .)_*`[]()<>!#|~&;\\-+=:/\n", min_size=1).filter(str.strip))
def test_markdown_shows_any_text_as_it_is(text):
    _, inline, _ = MARKDOWN.parse(escaped(text))
    assert [(token.type, token.content) for token in inline.children] == [("text", " ".join(text.split()))]


def test_markdown_keeps_awkward_text_in_its_cell_and_its_fence():
    page = ElementTree.fromstring(f"<p>{MARKDOWN.render(render_markdown(awkward('data')))}</p>")
    for tag in ("strong", "h2", "code", "th", "td"):
        assert [element.text.strip() for element in page.iter(tag)] == [AWKWARD]


def test_control_on_the_same_draws_is_drawn_as_its_steeper_line():
    steeper = ControlResult(name="faster", verdict="refuted", details=ladder(-1.02, claimed=-2))
    _, own, control = rate_plot(replace(paper()[-1], controls=(steeper,))).series
    assert (own.measured, control.measured) == (True, False)
    assert control.points[-1][1] > own.points[-1][1]


def test_every_bundled_formula_is_typeset():
    pages = {claim.id: typeset(claim.latex) for claim in load_claims() if claim.latex}
    assert len(pages) > 100
    assert [id for id, page in pages.items() if "\\" in page or not page.startswith("<math")] == []


def test_latex_that_does_not_parse_is_shown_as_written():
    assert typeset(r"\left( <b>") == r"<code>\left( &lt;b&gt;</code>"


def test_claimed_line_starts_at_the_first_rung_and_the_control_is_drawn():
    plot = rate_plot(paper()[-1])
    (start, *_, end), own, control = ([y for _, y, _, _ in series.points] for series in plot.series)
    assert start == own[0]
    assert (own[-1] - start) / (end - start) == pytest.approx(1.02, abs=0.005)
    assert len(set(control)) == 1


@pytest.mark.parametrize("width", [360, 1280])
def test_page_opens_with_the_answer_and_fits_the_window(width, tmp_path):
    write_report(checked(paper()), tmp_path)
    questions = """(target => ({
        cards: [...page.querySelectorAll(".card")].map(card => card.innerText),
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        fraction: [...page.querySelector("mfrac").children].map(part => part.getBoundingClientRect().top),
        broken: [...page.querySelectorAll("a")].filter(a => !page.getElementById(target(a))),
        nodes: [...page.querySelectorAll(".graph a")].map(node => node.getAttribute("class")),
        lines: [...page.querySelectorAll(".rate polyline")].map(line => line.getBBox().width),
        loaded: frames[0].performance.getEntriesByType("resource"),
    }))(link => link.getAttribute("href").slice(1))"""
    seen = evaluate(tmp_path / "report.html", questions, width=width)
    false, gap, stands = seen["cards"]
    assert ("Corollary 3" in false, "Theorem 2" in gap, "Equation (1.8)" in stands) == (True, True, True)
    assert (seen["overflow"], seen["broken"], seen["loaded"]) == (0, [], [])
    assert seen["fraction"][0] < seen["fraction"][1]
    assert seen["nodes"] == ["gap", "gap", "false"]
    assert [width > 200 for width in seen["lines"]] == [True] * 3


@pytest.mark.parametrize("command", ["check", "data"])
def test_page_shows_awkward_text_as_text(command, tmp_path):
    write_report(awkward(command), tmp_path)
    questions = """{
        live: page.body.querySelectorAll("script, img, math [href], math [style]").length,
        text: page.body.textContent,
    }"""
    seen = evaluate(tmp_path / "report.html", questions, width=800)
    assert seen["live"] == 0
    assert seen["text"].count(AWKWARD) >= 6
