"""Corollaries 5.1 and 6.1: averages of models' predictions, on a grid whose step M never reads the labels."""

import numpy as np

from ... import mlsa_bounds as bounds
from ...errors import InputError
from ...reference import mlsa
from ...report.phrases import counted
from ..dataset import Dataset, Floats
from ..wording import quoted
from .aggregation import Aggregation, tolerances

# A loss that meets M in decimals may exceed it by rounding.
_ROUNDING = 1e-12


def average_of_columns(data: Dataset, loss: str, loss_bound: float | None) -> Aggregation:
    n, size = data.X.shape
    if not np.ptp(data.X, axis=1).any():
        raise InputError(
            "MLSA needs at least two models whose predictions differ; for features, pass --stumps"
        )
    table, y = (_likelihoods(data), None) if loss == "log" else (data.X.T, data.y)
    M, origin = (loss_bound, "from --loss-bound") if loss_bound else default_bound(data.X, loss)
    errors = mlsa.losses(table, y, loss=loss)
    # Lemma 6.1 bounds the differences between log losses, and Lemma 5.1 the losses themselves.
    breach = _breach(data, errors - errors.min(axis=0) if loss == "log" else errors, M, loss)
    if breach and loss_bound:
        raise InputError(f"{breach}; raise --loss-bound to a value that holds whatever the labels are")
    t, risks = tolerances(bounds.finite_levels(size), M), errors.sum(axis=1)
    # Only the midpoint treats the two classes alike, so that the label does not pick the median.
    median = "midpoint" if loss == "log" else "upper"
    predictions = mlsa.mlsa_predict(table, y, loss=loss, grid=t[1:-1], median=median)
    return Aggregation(
        loss=loss,
        corollary="6.1" if loss == "log" else "5.1",
        description=f"{size:,} models; M = {M:.5g}, {origin}",
        predictions=np.where(data.y == 1, predictions, 1 - predictions) if loss == "log" else predictions,
        loo=float(mlsa.losses(predictions, y, loss=loss).mean()),
        best=float(risks.min() / n),
        best_name=quoted(data.columns[risks.argmin()]),
        bound=float(bounds.corollary_5_1(risks.min(), M, size) / n),
        trivial=float(errors.max(axis=0).mean()),
        ceiling=np.inf if loss == "log" else _ceiling(data.y, loss),
        gap=M,
        class_size=size,
        level_sizes=mlsa.level_sets(table, y, loss=loss, grid=t).sum(axis=1),
        breach=breach,
        remarks=() if loss == "log" else _features_suspected(data, loss, risks.min() / n),
    )


def _ceiling(y: Floats, loss: str) -> float:
    return float(mlsa.losses(np.array([[y.min()], [y.max()]]), y, loss=loss).max(axis=0).mean())


def _features_suspected(data: Dataset, loss: str, best: float) -> tuple[str, ...]:
    constant = np.full(len(data.y), data.y.mean())
    if best <= mlsa.losses(constant, data.y, loss=loss).mean():
        return ()
    return (
        "No column predicts the target as well as its mean does. If the columns are features and not models' "
        "predictions, use data alo, or --stumps for two classes.",
    )


def default_bound(predictions: Floats, loss: str) -> tuple[float, str]:
    """M and where it comes from. It is a function of the n x |H| predictions alone."""
    if loss == "log":
        ratios = (np.ptp(logs, axis=1).max() for logs in (np.log(predictions), np.log1p(-predictions)))
        return float(max(ratios)), "the largest log-ratio of two models' probabilities for either class"
    low, high = float(predictions.min()), float(predictions.max())
    if low >= 0 and high <= 1 and high - low > 0.1:
        return 1.0, "since all predictions lie between 0 and 1"
    M = (high - low) ** (2 if loss == "square" else 1)
    return M, f"the loss between the extreme predictions, {low:.5g} and {high:.5g}"


def _likelihoods(data: Dataset) -> Floats:
    """|H| x n: the probability that each model gave to the class that was seen."""
    if len(outside := np.argwhere((data.X <= 0) | (data.X >= 1))):
        i, j = outside[0]
        raise InputError(
            f"{data.where(i)}, column {quoted(data.columns[j])}: the log loss needs probabilities strictly "
            f"between 0 and 1, not {data.X[i, j]:g}; clip them, or use --loss square"
        )
    return np.where(data.y == 1, data.X.T, 1 - data.X.T)


def _breach(data: Dataset, errors: Floats, M: float, loss: str) -> str:
    rows = int((errors > M * (1 + _ROUNDING)).any(axis=0).sum())
    if not rows:
        return ""
    j, i = np.unravel_index(errors.argmax(), errors.shape)
    what = "log-ratio to the row's best model" if loss == "log" else f"{loss} loss"
    return (
        f"the {what} exceeds M = {M:.5g} in {counted(rows, 'row')}, most in {data.where(int(i))}, "
        f"column {quoted(data.columns[j])}, where it is {errors[j, i]:.5g}"
    )
