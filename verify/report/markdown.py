"""report.md, in the Markdown that GitHub and GitLab show as a job summary."""

import re
from collections.abc import Iterable, Sequence

from .model import Code, Report, Section, Table
from .terminal import printable

_MARKUP = re.compile(
    r"""[\\`*\[\]<>|~&$@#]
    | (?<![^\W_])_ | _(?![^\W_])     # an underscore inside a word is no emphasis
    | :(?=\S) | (?<=\bwww)\.         # bare links and emoji names
    | ^[-+=]""",
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def escaped(text: str) -> str:
    """One line that shows `text` as it is."""
    line = _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))
    return _LIST_NUMBER.sub(r"\1\\\2", line)


def render_markdown(report: Report) -> str:
    opening = f"# loo-verify {report.command}\n\n**{escaped(report.headline)}**"
    return "\n\n".join([opening, *section_parts(report.sections)]) + "\n"


def section_parts(sections: Iterable[Section], level: int = 2) -> Iterable[str]:
    for section in sections:
        if section.title:
            yield f"{'#' * level} {escaped(section.title)}"
        yield from map(render_block, section.blocks)


def render_block(block: str | Table | Code) -> str:
    if isinstance(block, str):
        return escaped(block)
    if isinstance(block, Code):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
        return f"{fence}text\n{printable(block.text)}\n{fence}"
    return "\n".join([_row(block.header), "|---" * len(block.header) + "|", *map(_row, block.rows)])


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cell if cell == '-' else escaped(cell) for cell in cells)} |"
