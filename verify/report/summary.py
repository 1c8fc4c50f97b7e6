"""The summary of `check`: per statement the verdict and its tightness, then what is false and what to run."""

import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from ..claims.plain import describe_all
from ..claims.results import FAILS, Result, Role, Verdict
from .model import Code, Section, Table
from .standing import statements

ERRATA: dict[Role, str] = {
    "statement": "False as printed",
    "step": "False steps inside proofs (the statement itself may still stand)",
    "reading": "False under one reading of an ambiguous passage",
    "ours": "False neighbours that are not in the papers",
}
LEGEND = (
    "survived: attacked without a violation, which is not a proof. Tightness is the largest lhs/rhs "
    "that the attack reached; 1 means that the bound is met."
)
_EVERY_CLAIM_UP_TO = 30


def headline(results: Sequence[Result]) -> str:
    verdicts = Counter(result.verdict for result in results)
    counts = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in get_args(Verdict) if verdicts[verdict])
    surprises = sum(not result.as_expected for result in results)
    ending = f"FAILED: {surprises} not as expected." if surprises else "All as expected."
    return f"{counted(len(results), 'claim')}: {counts}. {ending}"


def summary(results: Sequence[Result], out: Path, source: Path | None) -> list[Section]:
    table = _by_claim(results) if len(results) <= _EVERY_CLAIM_UP_TO else _by_statement(results)
    sections = [Section("Verdicts", [table, LEGEND]), Section("By role", [_by_role(results)])]
    for role, title in ERRATA.items():
        if errata := [r for r in results if r.role == role and r.verdict == "refuted" and r.as_expected]:
            rows = [[r.id, r.evidence or "", _repairs(r, results)] for r in errata]
            sections.append(Section(title, [Table(["claim", "evidence", "repair"], rows)]))
    if unguarded := [r.id for r in results if r.verdict in ("survived", "proved") and not r.controls]:
        text = f"Nothing shows that the attack on these could have failed: {', '.join(unguarded)}."
        sections.append(Section("No controls", [text]))
    if surprises := [result for result in results if not result.as_expected]:
        sections.append(Section("Not as expected", [block for r in surprises for block in surprise(r)]))
    return [*sections, Section("Next", [_next_steps(surprises or results, out, source)])]


def surprise(result: Result) -> list[str | Code]:
    text = f"{result.id}: {result.verdict}, expected {result.expected}"
    blocks: list[str | Code] = [f"{text}: {result.reason}" if result.reason else text]
    if witness := result.counterexample:
        blocks.append(Code("\n".join([*describe_all(witness.inputs), f"gives {witness}"])))
    return blocks


def closeness(result: Result) -> str:
    if rate := result.details.get("rate"):
        return f"slope {rate['slope']:.2f} for {rate['claimed']:g}"
    if result.verdict in FAILS:
        return "-"
    if result.tightness is not None:
        # Rounded down, so that 0.9996 does not read as a bound that is met.
        return (
            f"{int(result.tightness * 1e3) / 1e3:.3f}"
            if result.tightness < 1e3
            else f"{result.tightness:.3g}"
        )
    return "-" if result.margin is None else f"margin {result.margin + 0.0:.3g}"


def _by_claim(results: Sequence[Result]) -> Table:
    def controls(result: Result) -> str:
        caught = sum(control.verdict in FAILS for control in result.controls)
        if not result.controls:
            return "-" if result.verdict in FAILS else "none"
        return f"{caught}/{len(result.controls)} caught"

    rows = [[r.id, r.role, r.verdict, r.evidence or "-", closeness(r), controls(r)] for r in results]
    return Table(["claim", "role", "verdict", "evidence", "tightness", "controls"], rows)


def _by_statement(results: Sequence[Result]) -> Table:
    rows = []
    for statement in statements(results):
        head, members = statement.head, statement.results
        others = Counter(r.role for r in members if r.verdict == "refuted" and r is not head)
        remarks = [f"{counted(count, role)} false" for role, count in others.items()]
        remarks += ["NOT AS EXPECTED"] * (not all(result.as_expected for result in members))
        rows.append([statement.id, statement.verdict, closeness(head), str(len(members)), ", ".join(remarks)])
    return Table(["statement", "verdict", "tightness", "claims", "also"], rows)


def _by_role(results: Sequence[Result]) -> Table:
    counts = Counter((result.role, result.verdict) for result in results)
    roles = [role for role in get_args(Role) if any(result.role == role for result in results)]
    rows = [[role, *(str(counts[role, verdict]) for verdict in get_args(Verdict))] for role in roles]
    return Table(["role", *get_args(Verdict)], rows)


def _repairs(erratum: Result, results: Sequence[Result]) -> str:
    repairs = [r for r in results if r.repairs == erratum.id]
    return ", ".join(f"{r.id.replace(erratum.id + '/', '.../')} {r.verdict}" for r in repairs) or "-"


def _next_steps(results: Sequence[Result], out: Path, source: Path | None) -> Code:
    first = min(results, key=lambda result: (result.certificate is None, result.role != "statement"))
    claims = ["--claims", str(source)] if source else []
    commands = [["loo-verify", "show", first.id, *claims]]
    if first.certificate:
        commands.append(["loo-verify", "replay", str(out / first.certificate), *claims])
    return Code("\n".join(map(shlex.join, commands)))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
