"""Section 2: least squares, and its hat matrix H = ∂(Xb̂)/∂y."""

from typing import Any

import numpy as np
from hypothesis import assume

from .literal_fit import REGULAR, LiteralFit, Regression
from .model_cases import models
from .penalty import PENALTIES
from .setting import SMALL
from .small_cases import between, small_models

HALF = "Reading: the squared norm in (2.1) has a factor 1/2."
HAT_CONDITIONS = [HALF, PENALTIES, REGULAR, SMALL]
SQUARE = models(losses=["square"])
TWO_ROWS = small_models("square", rows=2, X=between(0, 0.5), y=between(0, 1))


def least_squares(model: Regression, weight: int = 1) -> LiteralFit:
    """With weight 2, the loss is ‖y - Xb‖², as (2.1) prints it."""
    assume(model.loss == "square")
    return LiteralFit(model, weight)


def hat(fit: LiteralFit) -> Any:
    return fit.X @ fit.slopes("y")


def spread(leverages: np.ndarray) -> np.ndarray:
    """max_i |H_ii - tr H/n|, along the last axis."""
    return np.abs(leverages - leverages.mean(-1, keepdims=True)).max(-1)
