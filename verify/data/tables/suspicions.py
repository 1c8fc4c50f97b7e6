"""What is used as it stands, though it may not be meant as data."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from ...report.phrases import counted
from ..dataset import Floats
from ..wording import names, quoted
from .columns import Columns
from .extremes import far_value_notes

_FEWEST_ROWS = 5
# As many as pandas' describe() gives.
_MOST_SUMMARIES = 8
_IDENTIFIER = re.compile(r"(?i:^(index|idx|level_0|uid|rowid)$|^id[\W_]|(^|[\W_])id$)|[a-z]I[Dd]$")


def suspicions(table: Columns) -> list[str]:
    notes = []
    if repeated := [name for name, count in Counter(table.names).items() if count > 1]:
        notes.append(f"Several columns are named {names(repeated)}; all are used.")
    if len(table.rows) < _FEWEST_ROWS:
        return notes
    if summary := _summary(table.values):
        end, i, kind = summary
        below = len(table.rows) - 1 - i
        notes.append(
            f"Row {table.rows[i]} is the {kind} of the rows above and is used"
            + f", with {counted(below, 'row')} below it" * (below > 0)
            + "; delete any row that is a summary."
        )
        # A total would pass for a far value, and would hide an identifier.
        table = replace(table, values=table.values[:end], rows=table.rows[:end])
    return [*notes, *_identifier_notes(table), *far_value_notes(table)]


def _summary(values: Floats) -> tuple[int, int, str] | None:
    """(end, i, kind), where row i is the sum or the mean of values[:end] in most columns that vary."""
    first = len(values) - min(len(values) // 4, _MOST_SUMMARIES)
    head, tail = values[:first], values[first:]
    high, span = head.max(axis=0), np.ptp(head, axis=0)
    sums = np.vstack([head.sum(axis=0), tail]).cumsum(axis=0)
    needed = max(2, int(np.count_nonzero(span)) // 2 + 1)
    for i, row in enumerate(tail):
        # Zeros and small counts meet the sum or the mean by chance.
        small_count = (row == row.round()) & (span < 20) & (high - span <= row) & (row <= high)
        telling = (span > 0) & (row != 0) & ~small_count
        for k in range(i, -1, -1):
            mean = sums[k] / (first + k)
            # A mean may be rounded, but every row is near it where the column lies far from 0.
            rounding = np.clip(1e-2 * np.abs(mean), 1e-9 * span, 1e-3 * span)
            for kind, value, slack in (("sum", sums[k], 1e-4 * np.abs(row)), ("mean", mean, rounding)):
                if np.count_nonzero(telling & (np.abs(row - value) <= slack)) >= needed:
                    return first + k, first + i, kind
    return None


def _identifier_notes(table: Columns) -> list[str]:
    """Whole numbers that are named as an identifier, or that number the rows in some order."""
    n, span = len(table.rows), np.ptp(table.values, axis=0)
    named = np.array([bool(_IDENTIFIER.search(name)) for name in table.names]) & (span > 1)
    js = np.setdiff1d(np.flatnonzero(named | (span == n - 1)), table.target, assume_unique=True)
    block = table.values[:, js]
    seen = np.zeros(block.shape, dtype=bool)
    np.put_along_axis(seen, np.minimum(block - block.min(axis=0), n - 1).astype(np.intp), True, axis=0)
    # A few rows are a shuffled count by chance.
    shuffled = seen.all(axis=0) & (n >= 2 * _FEWEST_ROWS)
    counts = (np.diff(block, axis=0) == 1).all(axis=0)
    found = np.flatnonzero(counts | (named[js] | shuffled) & (block == block.round()).all(axis=0))
    if len(found) > 3:
        shown = names([table.names[j] for j in js[found]])
        return [f"Columns {shown} look like identifiers and are used; --drop leaves them out."]
    signs = {js[k]: "counts the rows" if counts[k] else "looks like an identifier" for k in found}
    return [
        f"Column {quoted(table.names[j])} {sign} and is used; --drop leaves it out."
        for j, sign in signs.items()
    ]
