"""The right answer to a case, and whether it is fair to ask for it."""

from fractions import Fraction

import numpy as np

from ...errors import ConvergenceError, InputError
from ...reference.alo import alo_predict, literal, loo_predict
from ..model import Arguments, Band, Case, Expected, Floats, Unsuitable
from .options import Combination, in_units, weights
from .step import Step

# The limits of a default case: where a linear solve gives the fit, and where it takes an iterative solver.
MOST_CONDITION = {True: 1e7, False: 3e3}
LEAST_SLACK = {True: 1e-4, False: 3e-3}
# Beyond it a probability rounds to 1.
MOST_MARGIN = 35.0
# Smaller coefficients may be taken for zeros, except under stress.
LEAST_COEFFICIENT = 1e-7
MOST_EXACT_SIZE = 120
MOST_OFFSET = 1e3


def expect_alo(case: Case, rtol: float) -> Expected:
    return _expect(case, rtol, refit=False)


def expect_loo(case: Case, rtol: float) -> Expected:
    return _expect(case, rtol, refit=True)


def _expect(case: Case, rtol: float, refit: bool) -> Expected:
    a, unit = case.arguments, 1.0
    if case.mode != "data":
        _require_variety(a)
    try:
        if case.mode == "stress" and Combination.of(a).quadratic and a["X"].size <= MOST_EXACT_SIZE:
            return _exactly(a)
        if case.mode == "stress":
            # Powers of two change no digit, so the answer in ordinary units is as good as ever.
            unit = 1.0 if a["loss"] == "logistic" else _power_of_two(a["y"])
            a = in_units(a, 1 / _power_of_two(a["X"]), 1 / unit)
        narrow, wide = _extremes(Step.of(a), min(30 * rtol, 0.03), case.mode != "stress")
        is_in_doubt = narrow is not wide
        if case.mode == "data":
            wide = wide.independent()
            narrow = narrow.independent() if is_in_doubt else wide
        floor = max(case.floor, _fair_tolerance(case, narrow, wide))
        values = [(loo_predict if refit else alo_predict)(**a)]
    except (InputError, ConvergenceError, np.linalg.LinAlgError) as error:
        raise Unsuitable(str(error)) from None
    if not refit and is_in_doubt:
        values += [narrow.predict(), wide.predict()]
    if a["loss"] == "logistic" and case.mode == "default" and np.abs(values).max() > MOST_MARGIN:
        raise Unsuitable("a probability rounds to 1")
    # An error in the fit reaches a row's prediction divided by 1 - leverage.
    scale = _scale(a, values[0]) / np.clip(wide.slack, 0.01, 1)
    if case.mode == "data" and a["intercept"] and a["loss"] != "logistic":
        # A target far from 0, such as a date, would otherwise excuse errors as large as its whole spread.
        share = np.clip(MOST_OFFSET * a["y"].std() / _scale(a, values[0]).min(), 1 / MOST_OFFSET, 1)
        scale, floor = scale * share, floor / share
    return Expected(Band.around(*(unit * v for v in values)), unit * scale, floor, 1 - wide.slack.min())


def _scale(a: Arguments, predictions: Floats) -> Floats:
    typical = 1.0 if a["loss"] == "logistic" else np.sqrt(np.mean(a["y"] ** 2)) or 1.0
    return np.maximum(np.abs(predictions), typical)


def _power_of_two(values: Floats) -> float:
    return float(2.0 ** np.frexp(np.median(np.abs(values)))[1])


def _require_variety(a: Arguments) -> None:
    """Many solvers refuse a fold with a constant response, or a constant column and no ridge term."""
    columns = np.sort(a["y"][:, None] if a["l2"] > 0 else np.column_stack([a["X"], a["y"]]), axis=0)
    if ((columns[0] == columns[-2]) | (columns[1] == columns[-1])).any() or not a["X"].any():
        raise Unsuitable("a column is constant in some fold")


def _extremes(step: Step, margin: float, forgive_tiny: bool) -> tuple[Step, Step]:
    """The least and the greatest W_i over both sides of each kink and support boundary within the margin.

    W_i = x_i'(curvature without row i)^-1 x_i grows with the support and falls with each D_jj.
    """
    a, X, b = step.arguments, step.arguments["X"], step.b
    kinks = np.zeros(len(X), bool)
    if a["loss"] == "huber":
        kinks = np.abs(np.abs(step.eta - a["y"]) - a["huber_delta"]) <= margin * a["huber_delta"]
    # The pull on a coefficient set to zero passes the penalty's threshold by as much as it is active.
    columns = X - X.mean(axis=0) if a["intercept"] else X
    pull = np.abs((step.D @ columns**2 + a["l2"]) * b - step.score @ X)
    doubtful = np.zeros(len(b), bool)
    tiny = LEAST_COEFFICIENT if forgive_tiny else 0.0
    if a["groups"] is not None:

        def norms(v: Floats) -> Floats:
            return np.sqrt(np.bincount(a["groups"], v * v))[a["groups"]]

        limit = a["group_weights"][a["groups"]]
        near = np.abs(norms(np.maximum(pull - a["l1"], 0)) - limit) <= margin * limit
        doubtful |= (limit > 0) & (near | ((norms(b) > 0) & (norms(b) < tiny)))
    if a["l1"] > 0:
        doubtful |= (np.abs(pull - a["l1"]) <= margin * a["l1"]) | ((b != 0) & (np.abs(b) < tiny))
    if not (kinks.any() or doubtful.any()):
        return step, step
    narrow = step.but(support=step.support & ~doubtful, D=np.where(kinks, weights(a), step.D))
    return narrow, step.but(support=step.support | doubtful, D=np.where(kinks, 0, step.D))


def _fair_tolerance(case: Case, narrow: Step, wide: Step) -> float:
    a = wide.arguments
    quadratic, matrix = Combination.of(a).quadratic, wide.curvature
    if case.mode == "data":
        # Users' columns come in any units, which costs a direct solver nothing.
        roots = np.sqrt(np.maximum(matrix.diagonal(), 1e-300))
        matrix = matrix / roots / roots[:, None]
    values = np.linalg.eigvalsh(matrix) if len(matrix) else np.ones(1)
    if not values[0] > values[-1] * (1e-12 if case.mode == "data" else 1 / MOST_CONDITION[quadratic]):
        raise Unsuitable("the curvature is ill-conditioned")
    if wide.slack.min() < (1e-8 if case.mode == "data" else LEAST_SLACK[quadratic]):
        raise Unsuitable("a leverage is too close to 1")
    if case.mode == "data":
        return float(1e-15 * values[-1] / values[0] / min(100 * wide.slack.min(), 1))
    if a["loss"] == "huber" and np.count_nonzero(wide.D) < max(3, len(wide.D) / 3):
        raise Unsuitable("too few rows have curvature")
    if a["loss"] == "logistic" and case.mode == "default" and np.abs(narrow.eta).max() > MOST_MARGIN:
        raise Unsuitable("a probability rounds to 1")
    return 0.0


def _exactly(a: Arguments) -> Expected:
    """Ridge in rational arithmetic, where ALO is LOO. The answer must not hang on the input's last digits."""
    answer = _rational_ridge(a)
    rng, scale = np.random.default_rng(0), _scale(a, answer)
    nudged = {name: a[name] * (1 + 2.0**-50 * rng.integers(-2, 3, a[name].shape)) for name in ("X", "y")}
    if (np.abs(_rational_ridge(a | nudged) - answer) > 1e-8 * scale).any():
        raise Unsuitable("the answer depends on the last digits of the input")
    return Expected(Band.around(answer), scale)


def _rational_ridge(a: Arguments) -> Floats:
    exact = np.frompyfunc(Fraction, 1, 1)
    (n, p), ones = a["X"].shape, int(a["intercept"])
    Z, y, w = exact(np.column_stack([a["X"], np.ones((n, ones))])), exact(a["y"]), exact(weights(a))
    ridge = exact(np.diag([a["l2"]] * p + [0.0] * ones))
    hat = Z @ literal.solve(Z.T @ (w[:, None] * Z) + ridge, Z.T * w)
    if (hat.diagonal() == 1).any():
        raise Unsuitable("a leverage is 1")
    return (y - (y - hat @ y) / (1 - hat.diagonal())).astype(float)
