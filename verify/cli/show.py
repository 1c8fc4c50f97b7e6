import argparse
import shlex
from collections.abc import Sequence
from pathlib import Path

from ..checkers.judge import conclude, decoded_inputs
from ..claims.certificates import read_certificate, stored_path
from ..claims.loading import claims_of, load_outline
from ..claims.model import Claim
from ..claims.names import matching
from ..claims.plain import describe_all
from ..claims.results import Outcome, group_of
from ..report import words
from ..report.model import Code, Section, Table
from ..report.phrases import cut
from ..report.standing import Standing, Statement
from ..report.terminal import render
from .options import add_claims

_MOST_STATEMENTS = 2


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORDS", help="an id, or a statement's name")
    add_claims(parser)


def run(options: argparse.Namespace) -> int:
    outline = load_outline(options.claims)
    claims, found = claims_of(outline), matching(outline, options.words)
    asked = " ".join(options.words).casefold()
    if asked in outline.parts:
        found = list(outline.parts[asked])
    else:
        found = [claim for claim in found if claim.id == asked] or found
    # Nothing is run here, so this is the standing that `check` is expected to confirm.
    standing = Standing.of([conclude(claim, Outcome(verdict=claim.expected)) for claim in claims], outline)
    statements = [s for s in standing.statements if any(group_of(claim.id) == s.id for claim in found)]
    if len(statements) > _MOST_STATEMENTS:
        sections = [_choice(statements)]
    elif len(found) == 1 and found[0].id != statements[0].id:
        sections = _claim(found[0], claims, standing, options.claims)
    else:
        sections = []
        for statement in statements:
            own = [claim for claim in found if claim.id == statement.id and len(statements) == 1]
            details = [section for claim in own for section in _details(claim, claims, options.claims)]
            sections += _statement(statement, found, details)
    print(render(section for section in sections if section.blocks))
    return 0


def _choice(statements: Sequence[Statement]) -> Section:
    rows = [[s.id, s.heading.name if s.heading else "-", words.STATUS[s.status]] for s in statements]
    table = Table(["statement", "name", "expected standing"], rows)
    return Section("Several statements match", [table, "Give one of these ids to see it whole."])


def _statement(statement: Statement, chosen: Sequence[Claim], details: list[Section]) -> list[Section]:
    heading, ids = statement.heading, {claim.id for claim in chosen}
    title = f"{statement.id}: {heading.name if heading else statement.label}"
    opening = [heading.title] if heading else []
    opening.append(f"Expected standing: {words.STATUS[statement.status]}.")
    findings = []
    for shown in statement.findings:
        findings.append(words.finding_line(shown))
        if shown.is_serious and shown.finding.repair:
            findings[-1] += f" Repair: {shown.finding.repair}"

    def short(id: str) -> str:
        return id.removeprefix(f"{statement.id}/")

    sayers: dict[str, list[str]] = {}
    for result in statement.printed:
        sayers.setdefault(result.statement or "No docstring.", []).append(
            f"{short(result.id)} ({result.expected})"
        )
    said = [f"{', '.join(claims)}: {text}" for text, claims in sayers.items()]
    parts = [r for r in statement.results if r.id in ids and r not in statement.printed]
    rows = [[short(r.id), r.role, r.expected, cut(r.statement, 50)] for r in parts]
    table: list[str | Table] = [
        Table(["part", "role", "expected", ""], rows),
        f"`loo-verify show {statement.id}/PART` explains one.",
    ]
    return [
        Section(title, opening),
        Section("Statement", said),
        Section("Findings", findings),
        *details,
        Section("Parts, in the order of the proof", table if rows else []),
    ]


def _claim(claim: Claim, claims: Sequence[Claim], standing: Standing, source: Path | None) -> list[Section]:
    findings = [shown for shown in standing.findings if claim.id in shown.finding.shown_by]
    return [
        Section(
            f"{claim.id} ({claim.role}, expected to be {claim.expected})",
            [claim.statement or "No docstring."],
        ),
        Section("Finding", list(map(words.finding_line, findings))),
        *_details(claim, claims, source),
        Section("Parts", [other.id for other in claims if other.id.startswith(f"{claim.id}/")]),
    ]


def _details(claim: Claim, claims: Sequence[Claim], source: Path | None) -> list[Section]:
    parts: dict[str, Sequence[str | Code]] = {
        "Remarks": claim.explanation.split("\n\n") if claim.explanation else [],
        "Side conditions": [f"- {condition}" for condition in claim.conditions],
        "Counterexample": _counterexample(claim, source),
        "Repair": [f"{other.id}: {other.statement}" for other in claims if other.repairs == claim.id],
        "Repairs": [claim.repairs] if claim.repairs else [],
        "Controls (false neighbours that must be caught)": [f"- {c.name}" for c in claim.controls],
        "Uses": claim.uses,
        "Source": [str(claim.source)],
    }
    return [Section(title, blocks) for title, blocks in parts.items()]


def _counterexample(claim: Claim, source: Path | None) -> list[str | Code]:
    if not claim.expect:
        return []
    where = ["--claims", str(source)] if source else []
    if not (path := stored_path(claim)).exists():
        return [
            "None is stored. To attack the claim:",
            Code(shlex.join(["loo-verify", "check", claim.id, *where])),
        ]
    certificate = read_certificate(path)
    decoded_inputs(claim, certificate.inputs)
    # Left to `replay`, since recomputing can load SymPy or Numba.
    replay = ["loo-verify", "replay", str(path), *where]
    return [
        Code("\n".join(describe_all(certificate.inputs))),
        f"gives {certificate.sides}, as its certificate records. To recompute both sides:",
        Code(shlex.join(replay)),
    ]
