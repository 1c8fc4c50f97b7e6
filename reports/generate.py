"""Write verdicts.md and errata.md from the report of a full `loo-verify check --profile ci`."""

import argparse
import difflib
import json
import math
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from verify.claims.loading import claims_of, load_outline
from verify.claims.outline import Paper, label_of
from verify.claims.plain import describe_all
from verify.claims.results import FAILS, Result, Role, result_from
from verify.report import words
from verify.report.markdown import escaped, render_block
from verify.report.model import Code, Table
from verify.report.papers import findings_of, main_results
from verify.report.standing import Standing

HERE = Path(__file__).parent
KINDS: dict[Role, str] = {
    "statement": "false as printed",
    "step": "a step in a proof",
    "reading": "false under one reading",
}
OPENING = """\
We restated the results of two papers as programs and checked them. Most hold as printed, and many of their
bounds are tight. Below are the places where a statement, a proof step or one reading of a passage fails, most
important first. Each quotes, in our words, the claim that fails. We offer the smallest repairs that we found,
and would be glad to learn where we have misread the text.

Evidence `exact` is a counterexample confirmed in rational or rigorous ball arithmetic; `statistical` is a
rejection within a false-alarm budget of 1e-3 for the whole run. A repair that `survived` was attacked without
a violation, which is not a proof. The commands need [loo-verify](../README.md), and
`loo-verify show ID` adds a claim's side conditions and source file.

In a counterexample about a finite class, `H` has a row for each hypothesis and a column for each point.
`counts` says how often each point occurs and `copies` how often each row does. Tolerances are multiples of
the bound on the loss, which `span` sets."""
GENERATED = "<!-- Written by reports/generate.py. Edit the claims, not this file. -->"
_SAMPLED = re.compile(r"≈(-?[\d.]+(?:e[-+]\d+)?)")


def sampled(figure: float | None) -> str:
    """A figure that another seed or machine may change, marked so that `is_stale` can tell."""
    return "-" if figure is None or not math.isfinite(figure) else f"≈{figure:.3g}"


def citation(paper: Paper) -> str:
    return f"## {escaped(paper.authors)}, [*{escaped(paper.title)}*]({paper.link})"


def verdicts(standing: Standing) -> Iterator[str]:
    yield from (GENERATED, "# Verdicts", escaped(words.headline(standing)))
    meaning = "See [what the verdicts mean](../docs/verdicts.md)."
    yield f"From `loo-verify check --profile ci`. {words.STANDS} {words.LEGEND} {meaning}"
    for paper in standing.papers:
        yield citation(paper)
        for statement in standing.statements:
            if statement.paper == paper.id and (heading := statement.heading):
                yield f"### {statement.label}, {escaped(heading.name)}: {words.STATUS[statement.status]}"
                yield escaped(heading.title)
                if statement.findings:
                    yield "\n".join(f"- {escaped(words.finding_line(shown))}" for shown in statement.findings)
                header = ["claim", "role", "verdict", "evidence", "tightness", "controls refuted"]
                yield render_block(Table(header, [_row(result) for result in statement.results]))


def _row(result: Result) -> list[str]:
    controls = str(sum(control.verdict in FAILS for control in result.controls) or "-")
    tightness = sampled(None if result.verdict == "refuted" else result.tightness)
    return [result.id, result.role, result.verdict, result.evidence or "-", tightness, controls]


def errata(standing: Standing) -> Iterator[str]:
    yield from (GENERATED, "# Errata", OPENING)
    for paper in standing.papers:
        findings = list(enumerate(findings_of(paper, standing), 1))
        yield from (citation(paper), *map(escaped, main_results(paper, standing)))
        yield "\n".join(f"{number}. {escaped(words.finding_line(shown))}" for number, shown in findings)
        for number, shown in findings:
            yield f"### {number}. {escaped(shown.finding.title)}"
            yield f"**{words.kind_of(shown).capitalize()}.** Affects: {escaped(words.affected(shown))}."
            yield f"**Repair:** {escaped(shown.finding.repair)}"
            said: set[str] = set()
            for result in shown.errata:
                yield f"#### {label_of(result.group)}: {KINDS[result.role]}"
                yield from ["The same remarks apply."] if result.explanation in said else _words(result)
                said.add(result.explanation)
                yield from _evidence(result, shown.repairs)
        typos = (HERE.parent / "properties" / paper.id / "typos.txt").read_text(encoding="utf-8").splitlines()
        yield from ("### Typos", "These were found by reading, and no program checks them.")
        yield "\n".join(f"- {escaped(typo)}" for typo in typos)


def _words(result: Result) -> Iterator[str]:
    yield f"> {escaped(result.statement)}"
    yield from (escaped(paragraph) for paragraph in result.explanation.split("\n\n") if paragraph)


def _evidence(result: Result, results: Sequence[Result]) -> Iterator[str]:
    if region := result.details.get("region"):
        yield f"**Region:** {escaped(region)}."
    if (witness := result.counterexample) and result.found_by == "stored":
        yield f"**Counterexample** (evidence `{result.evidence}`):"
        yield render_block(Code("\n".join([*describe_all(witness.inputs), f"gives {witness}"])))
    elif rate := result.details.get("rate"):
        measured = f"the measured exponent is {sampled(rate['slope'])}, where {rate['claimed']:g} is claimed"
        yield f"**Evidence** (`{result.evidence}`): on {escaped(rate['family'])}, {measured}."
    else:
        yield f"**Evidence:** `{result.evidence}`."
    for repair in results:
        if repair.repairs == result.id:
            yield f"**Repair** (`{repair.id}`, {repair.verdict}): {escaped(repair.statement)}"
    yield f"**Reproduce:** `loo-verify check {result.id}`"


def is_stale(stored: str, current: str) -> bool:
    if _SAMPLED.sub("≈", stored) != _SAMPLED.sub("≈", current):
        return True
    figures = zip(_SAMPLED.findall(stored), _SAMPLED.findall(current), strict=True)
    return any(not math.isclose(float(old), float(new), rel_tol=0.25, abs_tol=0.25) for old, new in figures)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", nargs="?", type=Path, default=HERE / "latest/report.json")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if a file is stale")
    options = parser.parse_args()
    results = [result_from(fields) for fields in json.loads(options.report.read_bytes())["results"]]
    outline = load_outline()
    if [r.id for r in results if r.as_expected] != [claim.id for claim in claims_of(outline)]:
        parser.error(f"{options.report} is not a passing run of every bundled claim")
    standing, status = Standing.of(results, outline), 0
    for name, parts in {"verdicts.md": verdicts(standing), "errata.md": errata(standing)}.items():
        current = "\n\n".join(parts) + "\n"
        if not options.check:
            (HERE / name).write_text(current, encoding="utf-8")
        elif is_stale(stored := (HERE / name).read_text(encoding="utf-8"), current):
            sys.stdout.writelines(
                difflib.unified_diff(stored.splitlines(True), current.splitlines(True), n=0)
            )
            print(f"reports/{name} is stale: run `python reports/generate.py`")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
