import argparse
from collections.abc import Sequence

from ..claims.loading import load_outline
from ..claims.model import Claim
from ..claims.names import matching
from ..claims.outline import Heading
from ..report.model import Section, Table
from ..report.phrases import cut
from ..report.terminal import render
from .options import add_claims


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORDS", help="the start of an id, or a statement's name")
    add_claims(parser)


def run(options: argparse.Namespace) -> int:
    outline = load_outline(options.claims)
    ids = {claim.id for claim in matching(outline, options.words)}
    chosen = {id: [claim for claim in claims if claim.id in ids] for id, claims in outline.parts.items()}
    named = [_section(outline.headings[id], cs) for id, cs in chosen.items() if cs and id in outline.headings]
    others = [claim for id, claims in chosen.items() if id not in outline.headings for claim in claims]
    print(render(named + [_section(None, others)] * bool(others)))
    return 0


def _section(heading: Heading | None, claims: Sequence[Claim]) -> Section:
    rows = [[c.id, c.role, c.expected, cut(c.statement, 70)] for c in claims]
    title = f"{heading.name}: {heading.title}" if heading else ""
    return Section(title, [Table(["claim", "role", "expected", "statement"], rows)])
