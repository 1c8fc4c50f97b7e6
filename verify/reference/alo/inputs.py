"""Turns a caller's arguments into a Problem, or says which of them is wrong."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...errors import InputError
from .arrays import Floats, Indices
from .losses import Huber, Logistic, Loss, Square
from .penalties import Penalty, SmoothPenalty
from .problem import Problem

# Fourth powers of the data must neither overflow nor vanish.
LIMIT = 1e60


def read_problem(
    X: ArrayLike,
    y: ArrayLike,
    loss: str,
    l1: float,
    l2: float,
    groups: ArrayLike | None,
    group_weights: Any,
    huber_delta: float,
    intercept: bool,
    sample_weight: ArrayLike | None,
    penalty: SmoothPenalty | None,
) -> Problem:
    design = read_design(X)
    n, p = design.shape
    response = read_array("y", y, (n,))
    weights = np.ones(n) if sample_weight is None else read_array("sample_weight", sample_weight, (n,))
    if sample_weight is not None and (weights.min() < 0 or not weights.any()):
        raise InputError("sample_weight must be non-negative and not all zero")
    if not isinstance(intercept, bool | np.bool_ | int) or intercept not in (0, 1):
        raise InputError(f"intercept must be True or False, not {intercept!r}")
    R = Penalty(_number("l1", l1), _number("l2", l2), *_groups(groups, group_weights, p), smooth=penalty)
    if penalty is not None and (not isinstance(penalty, SmoothPenalty) or R.is_sparse):
        raise InputError("penalty must be a SmoothPenalty, and combines with l2 but not with l1 or groups")
    with np.errstate(over="ignore", invalid="ignore"):
        problem = Problem.anchored(
            design, response, weights, _loss(loss, huber_delta, response), R, bool(intercept)
        )
        # The solver needs these norms anyway, and any NaN or infinity shows in them.
        norms = problem.column_norms
        if not (norms.max(initial=0) < LIMIT and norms.min(initial=1) > 1 / LIMIT):
            read_array("X", design, design.shape)
            _check_not_tiny("X", np.abs(problem.X[:, norms <= 1 / LIMIT]).max(axis=0))
    _check_not_tiny("y", np.abs(response).max())
    return problem


def read_design(X: ArrayLike) -> Floats:
    """Checks the shape only, and makes no copy."""
    design = _floats("X", X)
    if design.ndim != 2 or not len(design):
        raise InputError(f"X must be a matrix with a row for each sample, not of shape {design.shape}")
    return design


def read_array(name: str, value: ArrayLike, shape: tuple[int, ...]) -> Floats:
    array = _floats(name, value)
    if array.shape != shape:
        raise InputError(f"{name} must have shape {shape}, not {array.shape}")
    if not np.abs(array).max(initial=0) <= LIMIT:
        where = np.argwhere(~(np.abs(array) <= LIMIT))[0]
        raise InputError(
            f"{name}{where.tolist()} is {array[tuple(where)]}: "
            f"entries must be finite, not NaN, and at most {LIMIT:g} in size"
        )
    return array.copy()


def read_rows(rows: ArrayLike | None, n: int) -> Indices:
    if rows is None:
        return np.arange(n)
    chosen = _floats("rows", rows)
    if chosen.ndim != 1 or (
        chosen.size and (np.asarray(rows).dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= n)
    ):
        raise InputError(f"rows must be a list of integers from 0 to {n - 1}")
    return chosen.astype(np.intp)


def _check_not_tiny(name: str, sizes: Floats) -> None:
    if ((sizes > 0) & (sizes < 1 / LIMIT)).any():
        raise InputError(f"{name} has a non-zero column that is below {1 / LIMIT:g} throughout: rescale it")


def _floats(name: str, value: Any) -> Floats:
    try:
        if np.ma.is_masked(value):
            raise TypeError("it has masked entries")
        if hasattr(value, "toarray"):
            raise TypeError("it is a sparse matrix; call .toarray()")
        array = np.asarray(value)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its type is {array.dtype}")
        return array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must hold real numbers in a regular shape: {error}") from None


def _number(name: str, value: Any) -> float:
    if isinstance(value, float) and 0 <= value < np.inf:
        return float(value)
    number = _floats(name, value)
    if number.ndim or not 0 <= number < np.inf:
        raise InputError(f"{name} must be one finite, non-negative number, not {value!r}")
    return float(number)


def _loss(name: str, huber_delta: float, y: Floats) -> Loss:
    delta = _number("huber_delta", huber_delta)
    if delta == 0:
        raise InputError("huber_delta must be positive")
    if not isinstance(name, str) or name not in ("square", "huber", "logistic"):
        raise InputError(f"loss must be 'square', 'huber' or 'logistic', not {name!r}")
    if name != "logistic":
        return Square() if name == "square" else Huber(delta)
    wrong = ((y != 0) & (y != 1)).nonzero()[0]
    if len(wrong):
        raise InputError(f"y[{wrong[0]}] is {y[wrong[0]]:g}: the logistic loss needs labels 0 and 1")
    return Logistic()


def _groups(groups: ArrayLike | None, group_weights: Any, p: int) -> tuple[Indices | None, Floats | None]:
    if groups is None and group_weights is None:
        return None, None
    if groups is None or group_weights is None:
        raise InputError("groups and group_weights must be given together")
    given = read_array("groups", groups, (p,))
    if (given != given.round()).any():
        raise InputError("groups must hold an integer label for each column of X")
    labels, group = np.unique(np.asarray(groups), return_inverse=True)
    if not hasattr(group_weights, "keys"):
        listed = _floats("group_weights", group_weights)
        if listed.ndim != 1 or not (np.isfinite(listed) & (listed >= 0)).all():
            raise InputError("group_weights must be a list or mapping of finite, non-negative numbers")
        group_weights = dict(enumerate(listed.tolist()))
    weights = np.empty(len(labels))
    for k, label in enumerate(map(int, labels.tolist())):
        if label not in group_weights:
            raise InputError(f"group_weights is indexed by the labels in groups, and has no entry {label}")
        weights[k] = _number("group_weights", group_weights[label])
    return (group, weights) if weights.any() else (None, None)
