"""The report of `data alo`."""

from typing import Any

from ...claims.results import Result
from ...report.model import Report
from ..dataset import Dataset, Floats
from ..findings import as_answer, data_record, data_section
from ..wording import figure, percent
from . import sections
from .assumptions import assumptions
from .comparison import Comparison
from .model import ModelOptions, penalties
from .path import PenaltyPath


def alo_report(
    data: Dataset, X: Floats, path: PenaltyPath, *, standardized: bool, tolerance: float, strict: bool
) -> Report:
    at, found = path.chosen, assumptions(data, X, path.chosen)
    results = [_agreement(at, tolerance)]
    warnings = [] if results[0].verdict == "survived" else [results[0].reason]
    if len(path) > 1:
        results.append(_whole_path(path, tolerance))
        warnings += [] if results[1].verdict == "survived" else [results[1].reason]
    body = [
        data_section(data, _described(at.model, standardized)),
        *([sections.path_section(path, tolerance)] if len(path) > 1 else []),
        sections.estimates_section(at),
        sections.rows_section(data, at),
        sections.weights_section(at),
        sections.assumptions_section(found),
    ]
    extra = {
        "data": data_record(data),
        "model": at.model.arguments | {"standardize": standardized},
        "measure": at.model.measure,
        "estimates": _estimates(at),
        "tolerance": tolerance,
        "trusted": not warnings,
        "warnings": warnings,
        "furthest_rows": sections.furthest_rows(data, at),
        "weights": sections.weight_spread(at) | {"mean_field": at.mean_field_weight},
        "assumptions": [assumption._asdict() for assumption in found],
        "path": [
            {"l1": each.model.l1, "l2": each.model.l2, "verdict": each.verdict(tolerance), **_estimates(each)}
            for each in path.comparisons
        ],
        "undefined": [
            {"l1": model.l1, "l2": model.l2, "cause": why} for model, why in path.undefined.items()
        ],
    }
    headline = " ".join(result.reason for result in results)
    return Report("data", headline, [as_answer(result, strict) for result in results], body, extra)


def _estimates(at: Comparison) -> dict[str, Any]:
    return {
        "alo": at.alo,
        "loo": at.loo,
        "mean_field": at.mean_field,
        "training": at.training,
        "gap": at.gap,
        "gap_error": at.gap_error,
        "refits": len(at.sample.rows),
    }


def _agreement(at: Comparison, tolerance: float) -> Result:
    verdict, gap = at.verdict(tolerance), percent(abs(at.relative(at.gap))) + sections.margin(at)
    refitting = "refitting" if at.sample.complete else f"refitting {len(at.sample.rows):,} rows"
    measured = (
        f"With {at.model.penalty}, the {at.model.measure} is {figure(at.alo)} by ALO and {figure(at.loo)} by "
        f"{refitting}: the gap is {gap}, and the tolerance {100 * tolerance:g}%."
    )
    reason = {
        "survived": f"ALO can be trusted here. {measured}",
        "refuted": f"Warning: ALO cannot be trusted here. {measured} Use the refitted figure.",
        "inconclusive": f"Warning: too few refits to tell if ALO can be trusted. {measured} Raise --refits.",
    }[verdict]
    return Result(
        id="data/alo/agreement",
        role="ours",
        statement=f"On this data, ALO is within {100 * tolerance:g}% of exact leave-one-out.",
        verdict=verdict,
        evidence="float" if at.sample.complete else "statistical",
        reason=reason,
        tightness=abs(at.relative(at.gap)) / tolerance,
        cases=len(at.sample.rows),
        informative=len(at.sample.rows),
    )


def _whole_path(path: PenaltyPath, tolerance: float) -> Result:
    verdicts = {at.model: at.verdict(tolerance) for at in path.comparisons}
    doubtful = [model for model, verdict in verdicts.items() if verdict != "survived"] + list(path.undefined)
    reason = f"It is within the tolerance at each of the {len(path)} penalties."
    if len(doubtful) == len(path):
        reason = f"Warning: do not rely on ALO at any of the {len(path)} penalties."
    elif doubtful:
        reason = (
            f"Warning: do not rely on ALO at {len(doubtful)} of the {len(path)} penalties: "
            f"{penalties(doubtful)}."
        )
    return Result(
        id="data/alo/path",
        role="ours",
        statement=f"At every penalty on the path, ALO is within {100 * tolerance:g}% of exact leave-one-out.",
        verdict="refuted" if "refuted" in verdicts.values() else "inconclusive" if doubtful else "survived",
        evidence="float" if all(at.sample.complete for at in path.comparisons) else "statistical",
        reason=reason,
        cases=len(path),
        informative=len(verdicts),
    )


def _described(model: ModelOptions, standardized: bool) -> str:
    loss = f"Huber loss (δ = {model.huber_delta:g})" if model.loss == "huber" else f"{model.loss} loss"
    scaled = "standardized" if model.intercept else "scaled to unit variance, not centred,"
    columns = f"the columns {scaled} once, on all rows" if standardized else "the columns as they are"
    return f"Model: {loss}, {'with an' if model.intercept else 'no'} intercept, on {columns}."
