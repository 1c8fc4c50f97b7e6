"""Where the table starts, what separates its cells, and its rows."""

import csv
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...errors import InputError
from ...report.phrases import counted, listed
from ..wording import quoted
from .columns import matches, no_such_column
from .limits import check_shape
from .numbers import is_number
from .text import JOINT

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " "}
_HEADER_WITHIN = 100


class Header(NamedTuple):
    names: list[str]
    separator: str
    start: int
    end: int
    """The header takes up lines[start:end]."""


def find_header(lines: list[str], target: str, separator: str | None, notes: list[str]) -> Header:
    """The first line that names the target and has a table below it. Failing that, the best attempt."""
    best: tuple[tuple[bool, bool], Header] | None = None
    for header in _candidates(lines, separator):
        score = (bool(matches(target, header.names)), _has_table_below(header, lines))
        if best is None or score > best[0]:
            best = score, header
        if all(score):
            break
    if best is None:
        if not any(map(str.strip, lines)):
            raise InputError("the file is empty")
        raise InputError(
            f"none of the first {_HEADER_WITHIN} rows has two column names separated by "
            f"{separator or listed(list(SEPARATORS))}"
        )
    (named, _), header = best
    if not named and all(map(is_number, filter(None, header.names))):
        raise InputError(
            f"row {header.start + 1} holds numbers; add a header row that names {quoted(target)}"
        )
    if not named:
        raise no_such_column(target, header.names, "--target")
    _account_for_title(header, lines, notes)
    return header


def read_rows(lines: list[str], header: Header, notes: list[str]) -> tuple[list[str], list[int]]:
    """Each row below the header with its cells joined by JOINT, and its line number."""
    check_shape(len(lines) - header.end, 1)
    body, separator = lines[header.end :], header.separator
    check_shape(sum(map(bool, body)), len(header.names))
    if separator == " " or any('"' in line for line in body):
        numbered = _unquoted(body, header, notes)
    else:
        numbered = enumerate((line.replace(separator, JOINT) for line in body), header.end + 1)
    rows, numbers, empty = [], [], []
    for number, row in numbered:
        # JOINT counts as white space.
        if row and not row.isspace():
            rows.append(row)
            numbers.append(number)
        else:
            empty.append(number)
    if empty:
        notes.append(f"Skipped {counted(len(empty), 'empty row')}: {listed(empty)}.")
    if not rows:
        raise InputError(f"there are no rows of data below the header in row {header.start + 1}")
    return rows, numbers


def _unquoted(body: list[str], header: Header, notes: list[str]) -> Iterator[tuple[int, str]]:
    reader, number, wrapped = _reader(body, header.separator), header.end + 1, []
    try:
        for cells in reader:
            yield number, JOINT.join(cells).replace("\n", " ")
            if header.end + reader.line_num > number:
                wrapped.append(number)
            number = header.end + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"row {number}: a quotation mark is unmatched or misplaced ({error})") from None
    if wrapped:
        notes.append(f"A quoted cell runs over several lines, read as one row, from row {listed(wrapped)}.")


def _reader(lines: list[str], separator: str) -> Any:
    ended = ((line.strip() if separator == " " else line) + "\n" for line in lines)
    return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)


def _record(lines: list[str], separator: str) -> tuple[list[str], int]:
    """The cells of the first row, and how many lines it takes."""
    check_shape(1, lines[0].count(separator))
    reader = _reader(lines, separator)
    try:
        return [" ".join(cell.split()) for cell in next(reader)], reader.line_num
    except csv.Error:
        return [], 1


def _candidates(lines: list[str], chosen: str | None) -> Iterator[Header]:
    for start, line in enumerate(lines[:_HEADER_WITHIN]):
        # numpy.savetxt writes its header as a comment.
        window = [line.removeprefix("# "), *lines[start + 1 : start + 20]]
        for separator in [SEPARATORS[chosen]] if chosen else SEPARATORS.values():
            if separator == " " and not chosen and any(other in line for other in "\t;,|"):
                continue
            cells, length = _record(window, separator)
            if sum(map(bool, cells)) >= 2:
                yield Header(cells, separator, start, start + length)


def _has_table_below(header: Header, lines: list[str]) -> bool:
    for start in range(header.end, min(header.end + _HEADER_WITHIN, len(lines))):
        cells, _ = _record(lines[start : start + 20], header.separator)
        if any(cells):
            return abs(len(cells) - len(header.names)) <= 1 and any(map(is_number, cells))
    return False


def _account_for_title(header: Header, lines: list[str], notes: list[str]) -> None:
    above = [k for k in range(header.start) if lines[k].strip()]
    for k in above:
        cells, _ = _record([lines[k]], header.separator)
        if len(cells) == len(header.names) and all(map(is_number, cells)):
            raise InputError(
                f"row {k + 1} looks like data, but lies above the header in row {header.start + 1}"
            )
    if header.start:
        title = f", starting {quoted(lines[above[0]].strip())}" if above else ""
        notes.append(f"Skipped {counted(header.start, 'row')} above the header{title}.")
