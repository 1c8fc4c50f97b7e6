"""Changes to a case: those whose effect on the answer is known, and those that make it simpler."""

from collections.abc import Iterator

import numpy as np

from ..model import Case, Property, Twin, rounded, row_of, shuffled, subsets


def _with_points(case: Case, points: np.ndarray) -> Case:
    table, y = case.arguments["predictions"], case.arguments["y"]
    return case.changed(predictions=table[:, points], y=None if y is None else y[points])


def _row_order(case: Case, trial: int) -> Twin:
    order = shuffled(case.arguments["predictions"].shape[1], trial)
    return Twin(_with_points(case, order), source=order)


def _hypothesis_order(case: Case, trial: int) -> Twin:
    table = case.arguments["predictions"]
    return Twin(case.changed(predictions=table[shuffled(len(table), trial)]))


def _units(case: Case, trial: int) -> Twin | None:
    a = case.arguments
    if a["loss"] == "zero_one":
        return None
    if a["loss"] == "log":
        return Twin(case.changed(predictions=a["predictions"] / 4), factor=0.25)
    grid = a["grid"] * (16 if a["loss"] == "square" else 4)
    return Twin(case.changed(predictions=4 * a["predictions"], y=4 * a["y"], grid=grid), factor=4.0)


def _held_out_label(case: Case, trial: int) -> Twin | None:
    a = case.arguments
    if a["y"] is None:
        return None
    y, row = a["y"].copy(), row_of(len(a["y"]), trial)
    low, high = (0, 1) if a["loss"] == "zero_one" else (a["predictions"].min(), a["predictions"].max())
    y[row] = low if y[row] > (low + high) / 2 else high
    return Twin(case.changed(y=y), source=[row], rows=[row], same_choice=True)


PROPERTIES = (
    Property("row-order", "Reordering the points reorders the predictions.", _row_order),
    Property("hypothesis-order", "Reordering the hypotheses changes nothing.", _hypothesis_order),
    Property("units", "The same problem in other units has the same predictions, in those units.", _units),
    Property("held-out-label", "A point's prediction does not depend on its own label.", _held_out_label),
)


def simpler(case: Case) -> Iterator[Case]:
    a = case.arguments
    size, n = a["predictions"].shape
    yield from (case.changed(grid=a["grid"][kept]) for kept in subsets(len(a["grid"]), 1))
    yield from (case.changed(predictions=a["predictions"][kept]) for kept in subsets(size, 2))
    yield from (_with_points(case, kept) for kept in subsets(n, 3))
    for name in ("predictions", "y", "grid"):
        for digits in () if a[name] is None else (1, 2, 4):
            short = rounded(a[name], digits)
            if np.array_equal(short, a[name]):
                break
            yield case.changed(**{name: short})
