"""Corollary 4.1: majority votes of classifiers, given as columns or built as stumps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ... import mlsa_bounds as bounds
from ...errors import InputError
from ...reference import mlsa
from ...report.phrases import counted
from ..dataset import Dataset, Floats
from ..tables.labels import number_label
from ..wording import quoted
from .aggregation import Aggregation, mostly_whole, tolerances


def predicts_classes(data: Dataset) -> bool:
    return bool(((data.X.min() == data.X) | (data.X.max() == data.X)).all())


def vote_of_columns(data: Dataset) -> Aggregation:
    """The target and the predictions are 0 and 1; see `in_two_classes`."""
    given, n = data.X.T, len(data.y)
    patterns = mlsa.distinct(given)
    if len(patterns) < 2:
        raise InputError(
            "MLSA needs at least two models whose predictions differ; for features, pass --stumps"
        )
    try:
        d, qualifier = mlsa.vc_dimension(patterns), ""
    except InputError:
        d, qualifier = len(patterns).bit_length() - 1, "at most "
    t, errors = tolerances(bounds.vc_levels(d, n), 1), mlsa.risks(given, data.y, loss="zero_one")
    predictions = mlsa.mlsa_predict(patterns, data.y, loss="zero_one", grid=t[1:-1])
    copies = counted(len(given) - len(patterns), "column")
    return Aggregation(
        loss="zero_one",
        corollary="4.1",
        remarks=(f"Equal models count once, which merges {copies}.",) * (len(given) > len(patterns)),
        description=f"{len(patterns):,} distinct classifiers, of VC dimension {qualifier}{d} on these rows",
        predictions=predictions,
        loo=float((predictions != data.y).mean()),
        best=float(errors.min() / n),
        best_name=quoted(data.columns[errors.argmin()]),
        bound=float(bounds.corollary_4_1(errors.min(), d, n) / n),
        trivial=float((patterns != data.y).any(axis=0).mean()),
        gap=1.0,
        class_size=len(patterns),
        level_sizes=mlsa.level_sets(patterns, data.y, loss="zero_one", grid=t).sum(axis=1),
    )


def vote_of_stumps(data: Dataset) -> Aggregation:
    n, p = data.X.shape
    d, risks = mlsa.stumps_vc_bound(p), mlsa.stump_risks(data.X, data.y)
    t = tolerances(bounds.vc_levels(d, n), 1)
    sizes = risks.level_set_sizes(t)
    if mostly_whole(sizes, risks.class_size):
        # The whole class holds each stump's opposite, so its vote is a tie, which goes to 1.
        predictions = np.ones(n)
    else:
        predictions = mlsa.mlsa_predict_stumps(data.X, data.y, grid=t[1:-1])
    return Aggregation(
        loss="zero_one",
        corollary="4.1",
        description=f"{risks.class_size:,} distinct decision stumps, of VC dimension at most {d}",
        predictions=predictions,
        loo=float((predictions != data.y).mean()),
        best=risks.least_risk / n,
        best_name=_best_stump(data),
        bound=float(bounds.corollary_4_1(risks.least_risk, d, n) / n),
        trivial=1.0,
        gap=1.0,
        class_size=risks.class_size,
        level_sizes=sizes,
    )


def in_two_classes(data: Dataset) -> Dataset:
    """Code the target and the predictions alike, where the file has other numbers than 0 and 1."""
    if data.numeric_classes:
        zero, one = data.numeric_classes
    else:
        zero, one = 0.0, 1.0
        if not data.classes and predicts_classes(data) and np.ptp(data.X):
            zero, one = float(data.X.min()), float(data.X.max())
        _require_classes(data, data.y[:, None], [data.target], zero, one)
        if (zero, one) != (0, 1):
            classes = number_label(zero), number_label(one)
            note = f"Read the class {classes[0]} as 0 and the class {classes[1]} as 1."
            data = replace(data, y=(data.y == one) * 1.0, classes=classes, notes=(*data.notes, note))
    _require_classes(data, data.X, data.columns, zero, one)
    return replace(data, X=np.equal(data.X, one).astype(float))


def _require_classes(data: Dataset, values: Floats, names: Sequence[str], zero: float, one: float) -> None:
    if len(others := np.argwhere((values != zero) & (values != one))):
        i, j = others[0]
        raise InputError(
            f"{data.where(i)}, column {quoted(names[j])}: {values[i, j]:g} is neither of the classes "
            f"{zero:g} and {one:g}; pass --loss square for scores, or --stumps for features"
        )


def _best_stump(data: Dataset) -> str:
    n, best, label = len(data.y), (np.inf, ""), quoted(data.classes[1]) if data.classes else "1"
    for name, column in zip(data.columns, data.X.T, strict=True):
        cuts, rank = np.unique(column, return_inverse=True)
        # Moving the cut past a point turns its prediction from 1 to 0.
        steps = np.bincount(rank, 2 * data.y - 1)
        above = n - data.y.sum() + steps.cumsum() - steps
        for errors, relation in ((above, ">="), (n - above, "<")):
            if errors.min() < best[0]:
                cut = number_label(float(cuts[errors.argmin()]))
                best = errors.min(), f"the stump that predicts {label} where {quoted(name)} {relation} {cut}"
    return best[1]
