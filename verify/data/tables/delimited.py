"""CSV and its relatives: which columns hold data."""

import re
from collections.abc import Sequence

import numpy as np

from ...errors import InputError
from ...report.phrases import counted, listed
from ..wording import quoted
from .cells import Cells, read_numbers
from .columns import Columns, choose
from .layout import SEPARATORS, Header, find_header, read_rows
from .numbers import is_missing, is_number
from .text import JOINT, read_lines

# What pandas and readr call an index that they have read back and saved again.
_SAVED_INDEX = re.compile(r"Unnamed: 0(\.\d+)?|\.\.\.1")
_SUMMARY = re.compile(r"(grand |sub)?totals?:?|sum|summe|gesamt|mean|average", re.IGNORECASE)


def read_delimited(
    content: bytes,
    target: str,
    drop: Sequence[str],
    separator: str | None,
    decimal: str | None,
    notes: list[str],
) -> Columns:
    lines = read_lines(content, notes)
    header = find_header(lines, target, separator, notes)
    rows, numbers = read_rows(lines, header, notes)
    # An unquoted decimal comma adds a cell just as a row name does, but R puts its names in quotes.
    may_name_rows = header.separator != "," or lines[numbers[0] - 1].startswith('"')
    del lines
    cells = _rectangle(header, rows, numbers, may_name_rows)
    position, unused = choose(cells.names, target, drop, notes)
    unused |= _without_data(cells, unused | {position}, notes)
    _refuse_summary_row(cells, unused)
    used = [j for j in range(len(cells.names)) if j not in unused]
    first = cells.rows[0].split(JOINT)
    if not any(map(is_number, first)) and any(map(is_number, cells.rows[-1].split(JOINT))):
        shown = quoted(header.separator.join(first))
        raise InputError(f"row {cells.numbers[0]} holds no number: {shown}; if it gives units, delete it")
    worded = [j for j in used if not is_number(first[j]) and not is_missing(first[j])]
    texts = dict(zip(worded, cells.columns(worded), strict=True))
    numeric = [j for j in used if j not in texts]
    values = read_numbers(cells, numeric, decimal, header.separator, notes)
    if texts:
        parsed, values = values, np.zeros((len(cells.rows), len(used)))
        values[:, np.searchsorted(used, numeric)] = parsed
    return Columns(
        names=[cells.names[j] for j in used],
        target=used.index(position),
        values=values,
        texts={k: texts[j] for k, j in enumerate(used) if j in texts},
        rows=np.array(cells.numbers),
    )


def _rectangle(header: Header, rows: list[str], numbers: list[int], may_name_rows: bool) -> Cells:
    """Empty cells at the end of a row carry nothing, so their number may vary."""
    names = list(header.names)
    if not names[-1]:
        filled = max(row.rstrip().count(JOINT) + 1 for row in rows)
        while not names[-1] and len(names) > filled:
            names.pop()
    if may_name_rows and _has_row_names(rows, len(names)):
        names.insert(0, "")
    for i, row in enumerate(rows):
        if (width := row.count(JOINT) + 1) == len(names):
            continue
        rows[i], *surplus = row.rsplit(JOINT, max(width - len(names), 0))
        if width < len(names) or "".join(surplus).strip():
            kind = next(name for name, mark in SEPARATORS.items() if mark == header.separator)
            hint = f"; a cell that holds a {kind} needs quotation marks" if width > len(names) else ""
            raise InputError(
                f"row {numbers[i]} has {counted(width, 'cell')} where the header in row {header.start + 1} "
                f"has {len(names)}: {quoted(row.replace(JOINT, header.separator))}{hint}"
            )
    return Cells(names, rows, numbers)


def _has_row_names(rows: list[str], named: int) -> bool:
    """R's write.table gives its row names no cell in the header."""
    if not all(row.count(JOINT) == named for row in rows) or not rows[0].rpartition(JOINT)[2].strip():
        return False
    labels = [row.partition(JOINT)[0].strip() for row in rows]
    return len(set(labels)) == len(labels) and (
        all(label.isdecimal() for label in labels) or not any(map(is_number, labels))
    )


def _without_data(cells: Cells, settled: set[int], notes: list[str]) -> set[int]:
    """The index and unnamed empty columns. Other unnamed columns get a name."""
    unnamed = [j for j, name in enumerate(cells.names) if not name and j not in settled]
    contents = dict(zip(unnamed, cells.columns(unnamed), strict=True))
    empty = {j for j, column in contents.items() if not any(column)}
    first = next(j for j in range(len(cells.names)) if j not in empty)
    index = {j for j, name in enumerate(cells.names) if _SAVED_INDEX.fullmatch(name)} | {first} & set(unnamed)
    index = index - settled | {j for j, column in contents.items() if _counts_rows(column)}
    kept = sorted(set(unnamed) - empty - index)
    for j in kept:
        cells.names[j] = f"column {j + 1}"
    for positions, sentence in (
        (empty, "Skipped column {}: no name and no values."),
        (index, "Skipped column {} as the row index, since it has no name of its own."),
        (kept, "Used column {}, which has no name."),
    ):
        if positions:
            notes.append(sentence.format(listed([j + 1 for j in sorted(positions)])))
    return empty | index


def _counts_rows(column: list[str]) -> bool:
    return any(all(cell == str(k) for k, cell in enumerate(column, start)) for start in (0, 1))


def _refuse_summary_row(cells: Cells, unused: set[int]) -> None:
    """A label in a column that is not read would let a row of totals pass as data."""
    first, last = cells.rows[0].split(JOINT), cells.rows[-1].split(JOINT)
    for j in unused:
        if _SUMMARY.fullmatch(label := last[j].strip()) and not _SUMMARY.fullmatch(first[j].strip()):
            raise InputError(
                f"row {cells.numbers[-1]} is labelled {quoted(label)}, so it is no observation; delete it"
            )
