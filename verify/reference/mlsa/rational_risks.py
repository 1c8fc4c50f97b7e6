"""Entry levels for the 0-1, absolute and square losses, in integers of any size."""

import math

import numpy as np

from .grid import Grid
from .problem import Problem
from .rationals import Array, objects, over_one_denominator


def whole_losses(predictions: Array, y: Array, loss: str) -> tuple[Array, int]:
    """The losses as Python integers, and their common denominator."""
    table, table_scale = over_one_denominator(predictions, "predictions")
    labels, label_scale = over_one_denominator(y, "y")
    scale = math.lcm(table_scale, label_scale)
    residuals = table * (scale // table_scale) - labels * (scale // label_scale)
    return (residuals * residuals, scale * scale) if loss == "square" else (abs(residuals), scale)


def entry_levels(problem: Problem, grid: Grid, *, leave_out: bool) -> Array:
    table, scale = whole_losses(problem.predictions, problem.y, problem.loss)
    full = (table @ problem.counts.astype(np.int64).astype(object))[:, None]
    risks = full - table if leave_out else full
    return np.searchsorted(objects(grid.floors(scale)), risks - risks.min(axis=0))
