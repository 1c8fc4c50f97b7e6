"""Write verdicts.md and errata.md from the report of a full `loo-verify check --profile ci`."""

import argparse
import difflib
import json
import math
import re
import sys
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

from verify.claims.loading import load_claims
from verify.claims.plain import describe_all
from verify.claims.results import FAILS, Result, Role, result_from
from verify.report.markdown import escaped, render_block
from verify.report.model import Code, Table
from verify.report.standing import statements
from verify.report.summary import LEGEND, headline

HERE = Path(__file__).parent
PAPERS = {
    "mlsa": "Qian and Xu, *Leave-One-Out Prediction for General Hypothesis Classes* (arXiv:2603.02043)",
    "alo": "Bellec, *Simultaneous analysis of approximate leave-one-out cross-validation and mean-field "
    "inference* (arXiv:2501.02624)",
}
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


def verdicts(results: Sequence[Result]) -> Iterator[str]:
    yield from (GENERATED, "# Verdicts", escaped(headline(results)))
    yield f"From `loo-verify check --profile ci`. {LEGEND} See [what the verdicts mean](../docs/verdicts.md)."
    for paper, citation in PAPERS.items():
        yield f"## {citation}"
        for statement in statements(results):
            if statement.paper == paper:
                yield f"### {statement.title}: {statement.verdict}"
                if statement.rests_on:
                    yield f"Rests on what is refuted in {', '.join(f'`{r.id}`' for r in statement.rests_on)}."
                header = ["claim", "role", "verdict", "evidence", "tightness", "controls refuted"]
                yield render_block(Table(header, [_row(result) for result in statement.results]))


def _row(result: Result) -> list[str]:
    controls = str(sum(control.verdict in FAILS for control in result.controls) or "-")
    tightness = sampled(None if result.verdict == "refuted" else result.tightness)
    return [result.id, result.role, result.verdict, result.evidence or "-", tightness, controls]


def errata(results: Sequence[Result]) -> Iterator[str]:
    yield from (GENERATED, "# Errata", OPENING)
    titles = {statement.id: statement.title for statement in statements(results)}
    false = {r.id: r for kind in KINDS for r in results if r.role == kind and r.verdict == "refuted"}
    for paper, citation in PAPERS.items():
        edited = tomllib.loads((HERE / "errata.toml").read_text(encoding="utf-8"))[paper]
        items = {title: [false.pop(f"{paper}/{id}") for id in ids] for title, ids in edited.items()}
        items["Smaller points"] = [r for r in false.values() if r.id.startswith(f"{paper}/")]
        yield f"## {citation}"
        yield "\n".join(f"{number}. {escaped(title)}" for number, title in enumerate(items, 1))
        for number, (title, members) in enumerate(items.items(), 1):
            yield f"### {number}. {escaped(title)}"
            said: set[str] = set()
            for result in members:
                yield f"#### {titles[result.group]}: {KINDS[result.role]}"
                yield from ["The same remarks apply."] if result.explanation in said else _words(result)
                said.add(result.explanation)
                yield from _evidence(result, results)
        typos = (HERE.parent / "properties" / paper / "typos.txt").read_text(encoding="utf-8").splitlines()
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
    if [r.id for r in results if r.as_expected] != [claim.id for claim in load_claims()]:
        parser.error(f"{options.report} is not a passing run of every bundled claim")
    status = 0
    for name, parts in {"verdicts.md": verdicts(results), "errata.md": errata(results)}.items():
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
