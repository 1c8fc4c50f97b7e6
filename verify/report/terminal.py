"""Sections as plain text."""

import shutil
import textwrap
from collections.abc import Iterable

from ..system.files import encoded
from .model import Code, Report, Section, Table

# Users' text must not drive the terminal, and XML has no way to hold these.
_CONTROL_CHARACTERS = {
    code: f"\\x{code:02x}" for code in (*range(10), *range(11, 32), *range(127, 160), 0xFFFE, 0xFFFF)
}


def printable(text: str) -> str:
    return encoded(text.translate(_CONTROL_CHARACTERS)).decode()


def render_report(report: Report) -> str:
    """The answer comes last, where a terminal leaves the reader."""
    return render([*report.sections, Section("", [report.headline])])


def render(sections: Iterable[Section]) -> str:
    width = min(shutil.get_terminal_size((110, 24)).columns, 120)
    parts = []
    for section in sections:
        indent = "  " if section.title else ""
        body = "\n".join(textwrap.indent(_block(block, width - 2), indent) for block in section.blocks)
        parts.append(f"{section.title}\n{body}".strip("\n"))
    return printable("\n\n".join(parts))


def _block(block: str | Table | Code, width: int) -> str:
    if isinstance(block, str):
        return textwrap.fill(block, width, break_on_hyphens=False, break_long_words=False)
    if isinstance(block, Code):
        return textwrap.indent(block.text, "  ")
    rows = [block.header, *block.rows]
    widths = [max(len(row[k]) for row in rows) for k in range(len(block.header))]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
