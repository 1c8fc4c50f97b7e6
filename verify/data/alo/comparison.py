"""ALO against true refits, at one penalty."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...claims.results import Verdict
from ...errors import UndefinedError
from ...reference.alo import Fit, fit
from ..dataset import Floats
from .model import ModelOptions
from .sampling import RefittedRows, affordable_refits, choose_rows


@dataclass(frozen=True, eq=False)
class Comparison:
    model: ModelOptions
    y: Floats
    alo_predictions: Floats
    residuals: Floats
    weights: Floats
    leverages: Floats
    support: int
    training: float
    mean_field: float | None
    mean_field_weight: float | None
    sample: RefittedRows
    loo_predictions: Floats
    """For the sample's rows."""

    @cached_property
    def alo_errors(self) -> Floats:
        return self.model.errors(self.alo_predictions, self.y)

    @cached_property
    def loo_errors(self) -> Floats:
        return self.model.errors(self.loo_predictions, self.y[self.sample.rows])

    @cached_property
    def row_gaps(self) -> Floats:
        return self.alo_errors[self.sample.rows] - self.loo_errors

    @property
    def alo(self) -> float:
        return float(self.alo_errors.mean())

    @cached_property
    def gap(self) -> float:
        """ALO - LOO."""
        return self.sample.mean(self.row_gaps)[0]

    @cached_property
    def gap_error(self) -> float:
        return self.sample.mean(self.row_gaps)[1]

    @property
    def loo(self) -> float:
        return float(self.loo_errors.mean()) if self.sample.complete else max(self.alo - self.gap, 0.0)

    def relative(self, difference: float) -> float:
        return difference / (max(self.loo, self.model.rounding(self.y)) or 1.0)

    def verdict(self, tolerance: float) -> Verdict:
        """Whether |ALO - LOO| <= tolerance * LOO, throughout the gap's interval or nowhere in it."""
        if self.relative(abs(self.gap) + self.gap_error) <= tolerance:
            return "survived"
        return "refuted" if self.relative(abs(self.gap) - self.gap_error) > tolerance else "inconclusive"


def compare(X: Floats, y: Floats, model: ModelOptions, refits: int | None, seed: int) -> Comparison:
    fitted = fit(X, y, **model.arguments)
    alo, training = fitted.alo_predictions, model.errors(fitted.linear_predictor, y)
    if refits is None:
        refits = len(y) if model.is_ridge else affordable_refits(*X.shape)
    sample = choose_rows(np.abs(model.errors(alo, y) - training), refits, seed)
    weight = _mean_field_weight(fitted)
    return Comparison(
        model=model,
        y=y,
        alo_predictions=alo,
        residuals=y - fitted.linear_predictor,
        weights=fitted.alo_weights,
        leverages=fitted.quadratic_forms * fitted.second_derivatives,
        support=len(fitted.support),
        training=float(training.mean()),
        mean_field=None if weight is None else float(model.errors(_shifted(fitted, weight), y).mean()),
        mean_field_weight=weight,
        sample=sample,
        loo_predictions=fitted.loo_predictions_at(sample.rows),
    )


def _mean_field_weight(fitted: Fit) -> float | None:
    """Σ is unknown, so (1.18) stands in for tr[ΣÂ]."""
    try:
        return fitted.estimated_mean_field_weight
    except UndefinedError:
        return None


def _shifted(fitted: Fit, weight: float) -> Floats:
    """The predictions of (1.17). Near interpolation the residual loses L' to rounding; ALO keeps it."""
    W, eta = fitted.alo_weights, fitted.linear_predictor
    score = np.where(W > 1, (fitted.alo_predictions - eta) / np.maximum(W, 1), fitted.first_derivatives)
    return eta + weight * score
