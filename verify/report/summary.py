"""The summary of `check`: one screen, and the same with every finding and the full tables."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from ..claims.results import FAILS, Result, Role, Verdict
from ..claims.settings import Settings
from . import words
from .model import Code, Report, Section, Table
from .papers import paper_section, papers_in
from .phrases import counted, cut
from .standing import Shown, Standing
from .terminal import render

SCREEN_LINES = 45
_HEADLINE_LINES = 4
_MOST_UNEXPECTED = 4
_MET = 0.9999
_LONGEST_CASE = 600


def check_report(standing: Standing, settings: Settings, out: Path, source: Path | None) -> Report:
    results = standing.results
    sections = [
        *_unexpected(results),
        *_overview(standing),
        *(Section(words.finding_line(shown), _evidence(shown)) for shown in standing.findings),
        Section("Statements", [_by_statement(standing), words.STANDS]),
        *_claims(results),
        *_best_constants(results, with_cases=False),
        Section("By role", [_by_role(results)]),
        *_left_out(standing),
        Section("Next", [_next_steps(standing, out, source)]),
    ]
    extra = {"profile": settings.profile, "seed": settings.seed, "false_alarm": settings.false_alarm}
    return Report(
        "check", words.headline(standing), results, sections, extra | _record(standing), {}, standing
    )


def screen(standing: Standing, out: Path, source: Path | None) -> list[Section]:
    """A user's own run shows each claim. A run of the bundled ones shows as much as fits on a screen."""
    results, overview = standing.results, _overview(standing)
    if papers_in(standing):
        errata = counted(sum(len(shown.errata) for shown in standing.findings), "failing claim")
        causes = f" The points above come from {errata}, each expected to fail." * bool(standing.findings)
        overview.append(Section("", [words.STANDS + causes]))
    more = f"--verbose and {out / 'report.html'} have every finding, with its repair."
    ending = Section("Next", [more, _next_steps(standing, out, source)])
    missing = _left_out(standing)
    brief = [Section("Left out", ["--verbose says which claims, and which statements."])] * bool(missing)
    constants = _best_constants(results, with_cases=len(results) <= _MOST_UNEXPECTED)
    choices = [
        [*_unexpected(results), *overview, *_claims(results), *constants, *missing, ending],
        [*_unexpected(results), *overview, *_claims(results), *missing, ending],
        [*_unexpected(results), *overview, *missing, ending],
        [*_unexpected_briefly(results), *overview, *missing, ending],
    ]
    fitting = (c for c in choices if source or render(c).count("\n") < SCREEN_LINES - _HEADLINE_LINES)
    return next(fitting, [*_unexpected_briefly(results), *overview, *brief, ending])


def _overview(standing: Standing) -> list[Section]:
    papers = papers_in(standing)
    sections = [paper_section(paper, standing) for paper in papers]
    loose = [s for s in standing.findings if s.finding.paper not in {paper.id for paper in papers}]
    sections += [Section("Findings", list(map(words.finding_line, loose)))] * bool(loose)
    return [section for section in sections if section.blocks]


def _unexpected(results: Sequence[Result]) -> list[Section]:
    blocks = [block for r in results if not r.as_expected for block in words.surprise(r)]
    return [Section("Not as expected", blocks)] * bool(blocks)


def _unexpected_briefly(results: Sequence[Result]) -> list[Section]:
    # A violation says more than an error does.
    surprises = sorted((r for r in results if not r.as_expected), key=lambda r: r.verdict not in FAILS)
    lines = [cut(str(words.surprise(r)[0]), 105) for r in surprises[:_MOST_UNEXPECTED]]
    lines += [f"And {len(surprises) - len(lines)} more."] * (len(surprises) > len(lines))
    return [Section("Not as expected", lines)] * bool(lines)


def _left_out(standing: Standing) -> list[Section]:
    lines = words.left_out(standing)
    return [Section("Left out", lines)] * bool(lines)


def _evidence(shown: Shown) -> list[str | Code]:
    lines: list[str | Code] = [f"Affects: {words.affected(shown)}."]
    lines += [f"Repair: {shown.finding.repair}"] * bool(shown.finding.repair)
    return [*lines, Code("\n".join(f"{r.id}: {r.verdict}" for r in (*shown.errata, *shown.repairs)))]


def _claims(results: Sequence[Result]) -> list[Section]:
    def controls(result: Result) -> str:
        caught = sum(control.verdict in FAILS for control in result.controls)
        if not result.controls:
            return "-" if result.verdict in FAILS else "none"
        return f"{caught}/{len(result.controls)} caught"

    rows = [[r.id, r.role, r.verdict, r.evidence or "-", words.closeness(r), controls(r)] for r in results]
    table = Table(["claim", "role", "verdict", "evidence", "tightness", "controls"], rows)
    sections = [Section("Verdicts", [table, words.LEGEND])]
    if unguarded := [r.id for r in results if r.verdict in ("survived", "proved") and not r.controls]:
        text = f"Nothing shows that the attack on these could have failed: {', '.join(unguarded)}."
        sections.append(Section("No controls", [text]))
    return sections


def _best_constants(results: Sequence[Result], *, with_cases: bool) -> list[Section]:
    """A bound that is met has the best constant already. A long case is left to the report's page."""
    blocks: list[str | Code] = []
    for result in filter(words.has_best_ratio, results):
        if not _MET < (result.tightness or 0) <= 1:
            ratio, *sizes, case = words.best_constant(result)
            is_shown = with_cases and isinstance(case, Code) and len(case.text) <= _LONGEST_CASE
            blocks += [f"{result.id}: {ratio}", *sizes, *[case] * is_shown]
    return [Section("Best constants", blocks)] * bool(blocks)


def _by_statement(standing: Standing) -> Table:
    rows = [
        [s.id, s.heading.name if s.heading else "-", words.STATUS[s.status], str(len(s.results))]
        for s in standing.touched
    ]
    return Table(["statement", "name", "standing", "claims"], rows)


def _by_role(results: Sequence[Result]) -> Table:
    counts = Counter((result.role, result.verdict) for result in results)
    roles = [role for role in get_args(Role) if any(result.role == role for result in results)]
    rows = [[role, *(str(counts[role, verdict]) for verdict in get_args(Verdict))] for role in roles]
    return Table(["role", *get_args(Verdict)], rows)


def _next_steps(standing: Standing, out: Path, source: Path | None) -> Code:
    surprises = [result for result in standing.results if not result.as_expected]
    errata = [result for shown in standing.findings for result in shown.errata]
    first = min(surprises or errata or standing.results, key=lambda result: result.certificate is None)
    claims = ["--claims", str(source)] if source else []
    commands = [["loo-verify", "show", first.id, *claims]]
    if first.certificate:
        commands.append(["loo-verify", "replay", str(out / first.certificate), *claims])
    return Code("\n".join(map(shlex.join, commands)))


def _record(standing: Standing) -> dict[str, Any]:
    return {
        "left_out": standing.left_out,
        "statements": {statement.id: statement.status for statement in standing.touched},
        "findings": [
            asdict(shown.finding) | {"affects": shown.affects, "certain": shown.is_certain}
            for shown in standing.findings
        ],
    }
