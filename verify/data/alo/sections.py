"""The figures behind the answer, as tables."""

from typing import Any

import numpy as np

from ...report.model import Section, Table
from ..dataset import Dataset
from ..wording import figure, percent, rough
from .assumptions import Assumption
from .comparison import Comparison
from .model import ModelOptions, penalties
from .path import PenaltyPath
from .sampling import CONFIDENCE

ANSWERS = {"survived": "yes", "refuted": "NO", "inconclusive": "undecided"}
_ROUNDING = 1e-7
_QUANTILES = {"min": 0, "25%": 0.25, "median": 0.5, "75%": 0.75, "max": 1}


def margin(at: Comparison) -> str:
    share = at.relative(at.gap_error)
    return f" ± {percent(share)}" if share >= 1e-4 else ""


def estimates_section(at: Comparison) -> Section:
    def row(name: str, value: float | None) -> list[str]:
        return [name, figure(value), "" if value is None else _signed(at.relative(value - at.loo))]

    sample, n = at.sample, len(at.y)
    loo = figure(at.loo) if sample.complete else f"{figure(at.loo)} ± {rough(at.gap_error)}"
    table = Table(
        ["Estimate", at.model.measure.capitalize(), "Gap to LOO"],
        [
            ["LOO, by refitting (1.5)", loo, ""],
            row("ALO (1.7)", at.alo),
            row("Mean-field (1.17), (1.18)", at.mean_field),
            row("Training error", at.training),
        ],
    )
    refits = f"All {n:,} rows were refitted."
    if not sample.complete:
        refits = (
            f"{len(sample.rows):,} of {n:,} rows were refitted: the {sample.certain:,} that ALO moves "
            f"furthest and a random sample of the rest. The ± is an approximate {CONFIDENCE:.0%} interval; "
            "--refits all removes it."
        )
    noise = np.hypot.reduce(at.alo_errors - at.alo) / np.sqrt(n * (n - 1))
    scale = f"For scale, the standard error of ALO, as a mean over the rows, is {rough(noise)}."
    return Section(f"Estimates with {at.model.penalty}", [table, f"{refits} {scale}"])


def furthest_rows(data: Dataset, at: Comparison) -> list[dict[str, Any]]:
    order = np.argsort(-np.abs(at.row_gaps), kind="stable")[:5]
    order = order[np.abs(at.row_gaps[order]) * at.relative(1) > _ROUNDING]
    return [
        {
            "row": int(data.rows[i]),
            "y": float(at.y[i]),
            "alo": float(at.alo_predictions[i]),
            "loo": float(at.loo_predictions[k]),
            "gap": float(at.row_gaps[k]),
            "leverage": float(at.leverages[i]),
            "weight": float(at.weights[i]),
        }
        for k, i in zip(order, at.sample.rows[order], strict=True)
    ]


def rows_section(data: Dataset, at: Comparison) -> Section:
    title = "Rows where ALO is furthest off"
    if not (rows := furthest_rows(data, at)):
        exact = " For the square loss with no l1 penalty the two are equal." if at.model.is_ridge else ""
        return Section(title, [f"None: ALO matches every refit up to rounding.{exact}"])
    unit = "log-odds" if at.model.loss == "logistic" else "prediction"
    table = Table(
        ["Row", "Target", f"ALO {unit}", f"LOO {unit}", "Gap in error", "Leverage", "W_i"],
        [[str(row.pop("row")), *map(figure, row.values())] for row in rows],
    )
    unsigned = at.relative(at.sample.mean(np.abs(at.row_gaps))[0])
    return Section(
        title, [table, f"Taken without their signs, the rows' gaps average {percent(unsigned)} of LOO."]
    )


def weight_spread(at: Comparison) -> dict[str, float]:
    return dict(zip(_QUANTILES, np.quantile(at.weights, list(_QUANTILES.values())).tolist(), strict=True))


def weights_section(at: Comparison) -> Section:
    spread = weight_spread(at)
    table = Table(
        [*spread, "mean-field weight"], [[*map(figure, spread.values()), figure(at.mean_field_weight)]]
    )
    text = "Under the paper's assumptions every W_i is close to the one mean-field weight."
    if spread["median"] > 0:
        text += f" Here the largest is {spread['max'] / spread['median']:,.1f} times the median."
    return Section("Spread of the weights W_i", [table, text])


def assumptions_section(found: list[Assumption]) -> Section:
    rows = [[name, "FAILS" if fails else "plausible", seen] for name, fails, seen in found]
    text = "A failure means that the paper's proof does not cover this data. ALO may still be accurate."
    return Section("The paper's assumptions", [Table(["Assumption", "Here", "Evidence"], rows), text])


def path_section(path: PenaltyPath, tolerance: float) -> Section:
    chosen, best = path.chosen, min(path.comparisons, key=lambda at: at.loo)
    rows = [
        [
            *map(figure, (at.model.l1, at.model.l2)),
            str(at.support),
            *map(figure, (at.alo, at.loo, at.mean_field)),
            _signed(at.relative(at.gap)) + margin(at),
            ANSWERS[at.verdict(tolerance)],
        ]
        for at in path.comparisons
    ]
    choice = f"ALO and LOO both pick {chosen.model.penalty}."
    if best.loo < chosen.loo:
        choice = (
            f"ALO picks {chosen.model.penalty}, and LOO picks {best.model.penalty}. Following ALO raises the "
            f"LOO error by {percent(best.relative(chosen.loo - best.loo))}."
        )
    header = ["l1", "l2", "Columns used", "ALO", "LOO", "Mean-field", "ALO's gap", "Trust ALO"]
    causes: dict[str, list[ModelOptions]] = {}
    for model, cause in path.undefined.items():
        causes.setdefault(cause, []).append(model)
    missing = [f"No answer with {penalties(models)}: {cause}." for cause, models in causes.items()]
    if missing:
        choice = f"Among the others, {choice}"
    return Section("Path of penalties", [Table(header, rows), *missing, *[choice] * (len(rows) > 1)])


def _signed(share: float) -> str:
    return ("+" if share >= 1e-4 else "") + percent(share)
