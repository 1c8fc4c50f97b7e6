"""Changes to a case: those whose effect on the answer is known, and those that make it simpler."""

from collections.abc import Iterator

import numpy as np

from ..model import Case, Property, Twin, rounded, row_of, shuffled, subsets
from .options import Combination, in_units, with_columns, with_rows


def _row_order(case: Case, trial: int) -> Twin:
    order = shuffled(len(case.arguments["y"]), trial)
    return Twin(case.changed(**with_rows(case.arguments, order)), source=order)


def _column_order(case: Case, trial: int) -> Twin | None:
    p = case.arguments["X"].shape[1]
    return Twin(case.changed(**with_columns(case.arguments, shuffled(p, trial)))) if p > 1 else None


def _units(case: Case, trial: int) -> Twin:
    x, y = (4.0, 1.0) if trial % 2 or case.arguments["loss"] == "logistic" else (1.0, 8.0)
    return Twin(case.changed(**in_units(case.arguments, x, y)), factor=y)


def _shift(case: Case, trial: int) -> Twin | None:
    a = case.arguments
    if not a["intercept"] or a["loss"] == "logistic":
        return None
    shift = rounded(3 * a["y"].std(), 1) * (-1) ** trial
    return Twin(case.changed(y=a["y"] + shift), shift=shift)


def _held_out_label(case: Case, trial: int) -> Twin:
    y = case.arguments["y"].copy()
    row = row_of(len(y), trial)
    y[row] = 1 - y[row] if case.arguments["loss"] == "logistic" else y[row] + rounded(3 * y.std(), 1)
    return Twin(case.changed(y=y), source=[row], rows=[row])


ALO_PROPERTIES = (
    Property("row-order", "Reordering the rows reorders the predictions.", _row_order),
    Property("column-order", "Reordering the columns changes nothing.", _column_order),
    Property("units", "The same problem in other units has the same predictions, in those units.", _units),
    Property("shift", "With an intercept, adding a constant to y adds it to every prediction.", _shift),
)
LOO_PROPERTIES = (
    *ALO_PROPERTIES,
    Property("held-out-label", "A row's prediction does not depend on its own label.", _held_out_label),
)


def simpler(case: Case) -> Iterator[Case]:
    a = case.arguments
    c, (n, p) = Combination.of(a), a["X"].shape
    if c.weighted:
        yield case.changed(sample_weight=np.ones(n))
    if c.l1 + c.l2 + c.grouped > 1:
        if c.grouped:
            yield case.changed(group_weights=0 * a["group_weights"])
        yield from (case.changed(**{name: 0.0}) for name in ("l1", "l2") if a[name])
    if c.loss != "square":
        yield case.changed(loss="square")
        yield case.changed(loss="square", huber_delta=1.0)
    if c.loss != "huber" and a["huber_delta"] != 1:
        yield case.changed(huber_delta=1.0)
    if c.intercept:
        yield case.changed(intercept=False)
    yield from (case.changed(**with_columns(a, kept)) for kept in subsets(p, 1))
    yield from (case.changed(**with_rows(a, kept)) for kept in subsets(n, 3))
    for name in ("X", "y", "sample_weight", "group_weights", "l1", "l2", "huber_delta"):
        for digits in () if a[name] is None else (1, 2, 4):
            short = rounded(a[name], digits)
            if np.array_equal(short, a[name]):
                break
            if name in ("X", "y") or np.count_nonzero(short) == np.count_nonzero(a[name]):
                yield case.changed(**{name: short})
