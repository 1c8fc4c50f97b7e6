"""The report of `data mlsa`."""

import numpy as np

from ... import mlsa_bounds as bounds
from ...claims.results import Result, Verdict
from ...report.model import PREDICTIONS, Report, Section, Table
from ..dataset import Dataset
from ..findings import as_answer, data_record, data_section
from ..wording import figure
from .aggregation import Aggregation

MEASURES = {
    "zero_one": "error rate",
    "square": "mean squared error",
    "absolute": "mean absolute error",
    "log": "log loss",
}
_SHOWN = 5


def mlsa_report(data: Dataset, run: Aggregation, *, strict: bool) -> Report:
    result = _bound(run, len(data.y))
    sections = [
        data_section(data, f"Class: {run.description}."),
        _errors(run),
        _growth(run),
        _predictions(data, run),
    ]
    extra = {
        "data": data_record(data),
        "loss": run.loss,
        "measure": MEASURES[run.loss],
        "estimates": {
            "loo": run.loo,
            "best": run.best,
            "bound": None if run.breach else run.bound,
            "trivial": run.trivial,
        },
        "best_model": run.best_name,
        "informative": run.informative,
        "ignores_labels": run.ignores_labels,
        "warnings": [] if result.verdict == "survived" else [result.reason],
        "grid": {"step": run.gap, "levels": run.levels},
        "level_sets": {
            "class_size": run.class_size,
            "sizes": run.level_sizes.tolist(),
            "good_levels": run.good_levels,
        },
        "classes": data.classes,
        "rows": data.rows.tolist(),
        "predictions": run.predictions.tolist(),
    }
    errors = (
        f"MLSA's leave-one-out {MEASURES[run.loss]} is {figure(run.loo)}, against {figure(run.best)} for the "
        "best single model."
    )
    headline = " ".join([errors, result.reason, *run.remarks])
    # A broken bound contradicts the corollary, so it fails the run with or without --strict.
    answer = as_answer(result, strict or result.verdict == "refuted")
    return Report("data", headline, [answer], sections, extra, {PREDICTIONS: _predictions_csv(data, run)})


def _bound(run: Aggregation, n: int) -> Result:
    name, verdict = f"Corollary {run.corollary}", _verdict(run)
    holds = f"The bound of {name}, {figure(run.bound)}, holds"
    worst = f"following the worst model on every row gives {figure(run.trivial)}"
    if run.breach:
        reason = (
            f"Warning: {name} gives no bound, because {run.breach}. Pass a --loss-bound that holds whatever "
            "the labels are."
        )
    elif verdict == "refuted":
        reason = f"Warning: that is above the bound of {name}, {figure(run.bound)}."
    elif run.ignores_labels:
        reason = (
            f"{holds} but is not informative: most level sets hold the whole class, so MLSA is the plain "
            f"{'vote' if run.loss == 'zero_one' else 'average'} of all models and learns nothing from the "
            "labels."
        )
    elif run.informative:
        reason = f"{holds} and is informative: {worst}."
    elif run.bound < run.trivial:
        reason = (
            f"{holds} but is not informative: even the worst predictions within the target's range give "
            f"{figure(run.ceiling)}."
        )
    else:
        reason = f"{holds} but is not informative: even {worst}."
    return Result(
        id="data/mlsa/bound",
        role="ours",
        statement=f"On this data, the bound of {name} applies, holds and is informative.",
        verdict=verdict,
        evidence="float",
        reason=reason,
        tightness=None if run.breach else run.loo / run.bound,
        cases=n,
        informative=n * run.informative,
    )


def _verdict(run: Aggregation) -> Verdict:
    if not run.breach and run.loo > run.bound:
        return "refuted"
    return "survived" if run.informative else "inconclusive"


def _errors(run: Aggregation) -> Section:
    rows = [
        ["MLSA, leave-one-out", figure(run.loo)],
        ["Best single model, in hindsight", figure(run.best)],
        [f"Bound of Corollary {run.corollary}", "does not apply" if run.breach else figure(run.bound)],
        ["Worst model on every row", figure(run.trivial)],
    ]
    table = Table(["Predictor", MEASURES[run.loss].capitalize()], rows)
    return Section("Errors", [table, f"The best single model is {run.best_name}."])


def _growth(run: Aggregation) -> Section:
    shown = {*np.linspace(1, run.levels, _SHOWN).astype(int).tolist(), int(run.growth.argmax()) + 1}
    rows = [
        [str(k), figure(k * run.gap), f"{run.level_sizes[k]:,}", f"{run.growth[k - 1]:.3g}"]
        for k in sorted(shown)
    ]
    table = Table(["Level", "Tolerance t", "Models within t", "Growth from t - Δ to t + Δ"], rows)
    text = (
        f"The grid has {run.levels:,} levels, Δ = {figure(run.gap)} apart. The growth is at most "
        f"{bounds.GROWTH} at {run.good_levels:,} of them; the corollary needs {bounds.GOOD_SHARE}."
    )
    return Section("Level-set growth", [table, text])


def _predictions(data: Dataset, run: Aggregation) -> Section:
    first = zip(data.rows[:_SHOWN].tolist(), data.y, run.predictions, strict=False)
    table = Table(
        ["Row", "Target", "MLSA"], [[str(row), figure(y), figure(value)] for row, y, value in first]
    )
    return Section("Predictions", [table, f"All {len(data.y):,} are in predictions.csv and report.json."])


def _predictions_csv(data: Dataset, run: Aggregation) -> str:
    rows = zip(data.rows.tolist(), data.y.tolist(), run.predictions.tolist(), strict=True)
    return "row,target,mlsa\n" + "".join(f"{row},{y!r},{value!r}\n" for row, y, value in rows)
