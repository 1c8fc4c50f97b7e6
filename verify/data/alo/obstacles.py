"""Why there is no answer, in terms of the user's file, and what to try."""

import re

import numpy as np

from ...errors import ConvergenceError, UndefinedError
from ..dataset import Dataset
from ..wording import quoted
from .model import ModelOptions

_ROW = re.compile(r"row (\d+) \(counting from 0\)")


def evident_obstacle(data: Dataset, model: ModelOptions) -> str | None:
    """The causes that show without a fit."""
    n, p = data.X.shape
    if model.loss == "logistic" and model.intercept:
        for label in (0, 1):
            if len(members := np.flatnonzero(data.y == label)) < 2:
                name = quoted(data.classes[label] if data.classes else str(label))
                count = f"only {data.where(members[0])}" if len(members) else "no row"
                return f"{count} has the class {name}; each class needs two rows, so that one can be left out"
    if not (model.l1 or model.l2) and p >= n:
        return (
            f"with {p:,} columns, {n:,} rows and no penalty, the other rows do not determine a left-out "
            "row's prediction; add a penalty, such as --l2 1 or the path --l2 0.001:1000:7"
        )
    return None


def explain(error: UndefinedError | ConvergenceError, data: Dataset, model: ModelOptions) -> str:
    message = _ROW.sub(lambda match: data.where(int(match[1])), str(error))
    if match := _ROW.search(str(error)):
        message += _lone_column(data, int(match[1]))
    if isinstance(error, ConvergenceError):
        return f"{message}; try --standardize or a larger --l2"
    if model.loss == "huber":
        now = f"now {model.huber_delta:g}, in the target's units"
        return f"{message}; try a larger --huber-delta ({now}) or --l2"
    if model.l1 and not model.l2:
        return f"{message}; try a larger --l1, or add a ridge penalty, such as --l2 1"
    return f"{message}; " + ("try a larger --l2" if model.l2 else "add a ridge penalty, such as --l2 1")


def _lone_column(data: Dataset, row: int) -> str:
    others = np.delete(data.X, row, axis=0)
    lone = np.flatnonzero((np.ptp(others, axis=0) == 0) & (others[0] != data.X[row]))
    return (
        f" (only this row differs from the rest in column {quoted(data.columns[lone[0]])})"
        if len(lone)
        else ""
    )
