"""Values far outside the rest of their column, as codes for a missing value are."""

import numpy as np

from ...report.phrases import listed
from ..dataset import Floats
from ..wording import names, quoted
from .columns import Columns

# How many distinct values to set aside at the end under test and at the other end, so that two codes in
# one column do not hide each other.
_SET_ASIDE = ((1, 0), (1, 1), (2, 0))
_SPANS = 5
_FEWEST = 8
_NAMED = 3


def far_value_notes(table: Columns) -> list[str]:
    far = _far(table.values)
    # The target comes first, so that it is never cut from the list.
    found = sorted(np.flatnonzero(far.any(axis=0)).tolist(), key=lambda j: j != table.target)
    notes = []
    for j in found[:_NAMED]:
        column, rows = table.values[:, j], table.rows[far[:, j]].tolist()
        codes, rest = np.unique(column[far[:, j]]), column[~far[:, j]]
        notes.append(
            f"Column {quoted(table.names[j])} holds {' and '.join(f'{code:.12g}' for code in codes)} in "
            f"row{'s' * (len(rows) > 1)} {listed(rows)}, far outside its other values ({rest.min():g} to "
            f"{rest.max():g}). That is used as data; if it stands for a missing value, correct or delete it."
        )
    if others := [table.names[j] for j in found[_NAMED:]]:
        notes.append(f"Values far outside the rest of their column are also used in {names(others)}.")
    return notes


def _far(values: Floats) -> np.ndarray:
    """A mask of the cells that a gap of many spans separates from the rest of their column."""
    n, p = values.shape
    # Among many columns, some have a wide gap by chance.
    spans = _SPANS * max(1, p / 10) ** 0.25
    far = np.zeros((n, p), dtype=bool)
    greatest = {sign: _greatest(sign * values) for sign in (1, -1)}
    for sign, top in greatest.items():
        for here, there in _SET_ASIDE:
            high, low = top[here], -greatest[-sign][there]
            js = np.flatnonzero(high > low)
            js = js[top[here - 1, js] - high[js] > spans * (high[js] - low[js])]
            block, high, low = sign * values[:, js], high[js], low[js]
            rest, beyond = (low <= block) & (block <= high), block > high
            gap, span = top[here - 1, js] - high, high - low
            # A column with a long tail towards the gap, or a sparse one, needs a wider gap: 2 if symmetric.
            skew = (span / (block - low).mean(axis=0, where=rest)) ** 2 / 2
            # A few values say little of the span.
            support = np.minimum((rest & (block > low)).sum(axis=0), _FEWEST)
            wide = gap > spans * skew * span * 100 ** (_FEWEST / support - 1)
            # Many zeros are sparsity.
            sparse = 10 * (beyond & (block == 0)).sum(axis=0) > n
            far[:, js] |= beyond & wide & ~sparse
    return far


def _greatest(values: Floats) -> Floats:
    """Each column's three greatest distinct values, or -inf where it has no more."""
    levels = [values.max(axis=0)]
    for _ in range(2):
        levels.append(values.max(axis=0, where=values < levels[-1], initial=-np.inf))
    return np.array(levels)
