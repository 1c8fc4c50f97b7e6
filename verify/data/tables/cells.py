"""Rows of text to a matrix."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ...errors import InputError
from ..dataset import Floats
from ..wording import quoted
from .columns import REMEDY
from .numbers import MARKS, finite_value, is_missing, is_number, marks_that_fit
from .text import JOINT

_CELLS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Cells:
    """Rows of equal width, their cells joined by JOINT."""

    names: list[str]
    rows: list[str]
    numbers: list[int]

    def column(self, j: int) -> list[str]:
        if 2 * j < len(self.names):
            return [row.split(JOINT, j + 1)[j].strip() for row in self.rows]
        return [row.rsplit(JOINT, len(self.names) - j)[1].strip() for row in self.rows]

    def columns(self, chosen: list[int]) -> list[list[str]]:
        """As `column`, without a pass over the rows for each of many."""
        if len(chosen) <= 3:
            return [self.column(j) for j in chosen]
        split = (row.split(JOINT) for row in self.rows)
        return list(map(list, zip(*([cells[j].strip() for j in chosen] for cells in split), strict=True)))

    def where(self, i: int, j: int) -> str:
        return f"row {self.numbers[i]}, column {quoted(self.names[j])}"


def read_numbers(
    cells: Cells, used: list[int], decimal: str | None, separator: str, notes: list[str]
) -> Floats:
    reason = "--decimal"
    if decimal is None:
        decimal, reason = _decimal_mark(cells, used, separator, notes)
    values, grouped = np.empty((len(cells.rows), len(used))), ""
    step = max(1, _CELLS_AT_ONCE // len(cells.names))
    for start in range(0, len(cells.rows) if used else 0, step):
        rows = cells.rows[start : start + step]
        if (plain := _plain_numbers(rows, used, decimal)) is not None:
            values[start : start + step] = plain
            continue
        for i, row in enumerate(rows, start):
            texts = row.split(JOINT)
            for k, j in enumerate(used):
                if not (parsed := finite_value(texts[j], decimal)):
                    raise InputError(f"{cells.where(i, j)}: {_fault(texts[j].strip(), decimal, reason)}")
                values[i, k] = parsed[0]
                if parsed[1] and not grouped:
                    grouped = f"{quoted(texts[j].strip())} in {cells.where(i, j)} is {parsed[0]:.15g}"
    if grouped:
        notes.append(f"Read thousands separators: {grouped}. The decimal {decimal} follows from {reason}.")
    return values


def _plain_numbers(rows: list[str], used: list[int], decimal: str) -> Floats | None:
    """The usual case, at the speed of C. None leaves these rows to the reading cell by cell."""
    if decimal == "comma":
        rows = [row.replace(".", "?").replace(",", ".") for row in rows]
    with suppress(ValueError):
        values = np.loadtxt(rows, delimiter=JOINT, usecols=used, comments=None, ndmin=2)
        if len(values) == len(rows) and np.isfinite(values).all():
            return values
    return None


def _decimal_mark(cells: Cells, used: list[int], separator: str, notes: list[str]) -> tuple[str, str]:
    """The mark of the first number that can be read in only one way, and where that number is."""
    doubtful: dict[str, str] = {}
    for i, row in enumerate(cells.rows):
        if "." not in row and "," not in row:
            continue
        texts = row.split(JOINT)
        for j in used:
            if "." not in texts[j] and "," not in texts[j]:
                continue
            fitting, mark = marks_that_fit(texts[j]), "," if "," in texts[j] else "."
            if len(fitting) == 2 and mark in doubtful:
                continue
            place = f"{quoted(texts[j].strip())} in {cells.where(i, j)}"
            if fitting == ["comma"]:
                notes.append(f"Read the comma as the decimal mark, because of {place}.")
            if len(fitting) == 1:
                return fitting[0], place
            if fitting:
                doubtful[mark] = place
    # Semicolons come from the places where 1.234 is a whole number.
    if "," in doubtful or (doubtful and separator == ";"):
        raise InputError(
            f"{doubtful.get(',') or doubtful['.']} is ambiguous: its mark may be decimal or may separate "
            "thousands, and no other number settles it; pass --decimal point or --decimal comma"
        )
    if doubtful:
        notes.append(
            f"Read the point as the decimal mark in {doubtful['.']}; --decimal comma says otherwise."
        )
    return "point", "the default"


def _fault(cell: str, decimal: str, reason: str) -> str:
    if is_missing(cell):
        shown = f" ({quoted(cell)})" if cell else ""
        return f"the value is missing{shown}; {REMEDY}"
    if decimal in marks_that_fit(cell) or cell.lower().lstrip("+-") in ("inf", "infinity"):
        return f"{quoted(cell)} is not finite"
    if is_number(cell):
        return (
            f"{quoted(cell)} is not a number with the decimal mark {quoted(MARKS[decimal])}, which follows "
            f"from {reason}; write all numbers one way"
        )
    return f"{quoted(cell)} is not a plain number; {REMEDY}"
