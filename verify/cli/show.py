import argparse
import shlex
from collections.abc import Sequence
from pathlib import Path

from ..checkers.judge import decoded_inputs
from ..claims.certificates import read_certificate, stored_path
from ..claims.loading import load_claims, select
from ..claims.model import Claim
from ..claims.plain import describe_all
from ..report.model import Code, Section
from ..report.terminal import render
from .options import add_claims


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a claim, or a statement that has several")
    add_claims(parser)


def run(options: argparse.Namespace) -> int:
    claims = load_claims(options.claims)
    matching = select(claims, [options.id])
    shown = [claim for claim in matching if claim.id == options.id] or matching
    print(render(section for claim in shown for section in _sections(claim, claims, options.claims)))
    return 0


def _sections(claim: Claim, claims: Sequence[Claim], source: Path | None) -> list[Section]:
    parts: dict[str, Sequence[str | Code]] = {
        f"{claim.id} ({claim.role}, expected to be {claim.expected})": [claim.statement or "No docstring."],
        "Remarks": claim.explanation.split("\n\n") if claim.explanation else [],
        "Side conditions": [f"- {condition}" for condition in claim.conditions],
        "Counterexample": _counterexample(claim, source),
        "Repair": [f"{other.id}: {other.statement}" for other in claims if other.repairs == claim.id],
        "Repairs": [claim.repairs] if claim.repairs else [],
        "Controls (false neighbours that must be caught)": [f"- {c.name}" for c in claim.controls],
        "Uses": claim.uses,
        "Parts": [other.id for other in claims if other.id.startswith(f"{claim.id}/")],
        "Source": [str(claim.source)],
    }
    return [Section(title, blocks) for title, blocks in parts.items() if blocks]


def _counterexample(claim: Claim, source: Path | None) -> list[str | Code]:
    if not claim.expect:
        return []
    if not (path := stored_path(claim)).exists():
        return [f"None is stored. `loo-verify check {claim.id}` attacks the claim."]
    certificate = read_certificate(path)
    decoded_inputs(claim, certificate.inputs)
    # Left to `replay`, since recomputing can load SymPy or Numba.
    replay = ["loo-verify", "replay", str(path), *(["--claims", str(source)] if source else [])]
    return [
        Code("\n".join(describe_all(certificate.inputs))),
        f"gives {certificate.sides}, as its certificate records. To recompute both sides:",
        Code(shlex.join(replay)),
    ]
