import argparse
import textwrap

from ..claims.loading import load_claims, select
from ..report.model import Section, Table
from ..report.terminal import render
from .options import add_claims, add_prefixes


def configure(parser: argparse.ArgumentParser) -> None:
    add_prefixes(parser)
    add_claims(parser)


def run(options: argparse.Namespace) -> int:
    claims = select(load_claims(options.claims), options.prefixes)
    rows = [[c.id, c.role, c.expected, textwrap.shorten(c.statement, 70, placeholder="...")] for c in claims]
    print(render([Section("", [Table(["claim", "role", "expected", "statement"], rows)])]))
    return 0
