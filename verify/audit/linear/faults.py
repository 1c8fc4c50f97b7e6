"""The catalogue for ALO and exact LOO: each entry computes what code with that fault would return."""

from collections.abc import Callable

import numpy as np

from ...reference.alo import alo_predict, fit, loo_predict
from ..model import Arguments, Fault, Floats
from .options import Combination, weights, with_rows
from .step import Step

Compute = Callable[[Arguments], Floats]


def _times(a: Arguments, factor: float, names: tuple[str, ...] = ("l1", "l2", "group_weights")) -> Arguments:
    return a | {name: a[name] * factor for name in names if a[name] is not None}


def _n(a: Arguments) -> int:
    return len(a["y"])


def _mean(a: Arguments, name: str) -> Floats:
    return np.average(a[name], axis=0, weights=weights(a))


def _sd(a: Arguments, name: str) -> Floats:
    return np.sqrt(np.average((a[name] - _mean(a, name)) ** 2, axis=0, weights=weights(a)))


def _of_the_problem(right: Callable[..., Floats]) -> list[Fault]:
    """Faults that give the right answer to another problem."""

    def solves(change: Callable[[Arguments], Arguments]) -> Compute:
        return lambda a: right(**a | change(a))

    def centred_first(a: Arguments) -> Floats:
        if not a["intercept"] or a["loss"] != "square":
            return right(**a)
        centred = {"X": a["X"] - _mean(a, "X"), "y": a["y"] - _mean(a, "y"), "intercept": False}
        return right(**a | centred) + _mean(a, "y")

    def with_ones(a: Arguments) -> Arguments:
        if not a["intercept"]:
            return a
        changes = {"X": np.column_stack([a["X"], np.ones(_n(a))]), "intercept": False}
        if a["groups"] is not None:
            changes["groups"] = np.append(a["groups"], len(a["group_weights"]))
            changes["group_weights"] = np.append(a["group_weights"], 0)
        return changes

    def by_size(a: Arguments) -> Arguments:
        if a["groups"] is None:
            return a
        return {"group_weights": a["group_weights"] * np.sqrt(np.bincount(a["groups"]))}

    def probabilities(a: Arguments) -> Floats:
        return (1 + np.tanh(right(**a) / 2)) / 2 if a["loss"] == "logistic" else right(**a)

    changes: list[tuple[str, str, Callable[[Arguments], Arguments]]] = [
        ("penalty-times-n", "The penalty is n times too large, as when the loss is a mean and not a sum.",
         lambda a: _times(a, _n(a))),
        ("penalty-times-n-1", "The penalty is n - 1 times too large, as when a fold's loss is a mean.",
         lambda a: _times(a, _n(a) - 1)),
        ("penalty-over-n", "The penalty is divided by n, though the loss is a sum.",
         lambda a: _times(a, 1 / _n(a))),
        ("ridge-doubled", "The ridge term is l2 |b|^2; it should be (l2/2) |b|^2.",
         lambda a: _times(a, 2, ("l2",))),
        ("penalty-halved", "The penalty is half what it should be, as when the square loss lacks its 1/2.",
         lambda a: _times(a, 0.5)),
        ("ridge-inverted", "l2 is used as its inverse, like scikit-learn's C.",
         lambda a: {"l2": a["l2"] and 1 / a["l2"]}),
        ("l1-ignored", "l1 is ignored.", lambda a: {"l1": 0.0}),
        ("l2-ignored", "l2 is ignored.", lambda a: {"l2": 0.0}),
        ("groups-ignored", "The group penalty is ignored.",
         lambda a: {"groups": None, "group_weights": None}),
        ("group-weights-by-size", "Each group's weight is multiplied by the root of its size.", by_size),
        ("weights-ignored", "sample_weight is ignored.", lambda a: {"sample_weight": None}),
        ("weights-normalised", "The sample weights are rescaled to mean 1, which rescales the penalty.",
         lambda a: {"sample_weight": weights(a) / weights(a).mean()}),
        ("weights-squared", "The rows are multiplied by their weights, not by the roots of them.",
         lambda a: {"sample_weight": weights(a) ** 2}),
        ("delta-ignored", "huber_delta is ignored and 1 is used.", lambda a: {"huber_delta": 1.0}),
        ("loss-ignored", "The square loss is used, whichever is asked for.", lambda a: {"loss": "square"}),
        ("huber-always", "The loss is Huber's, not the square. If so meant, pass --fixed loss=huber.",
         lambda a: {"loss": "huber"} if a["loss"] == "square" else a),
        ("labels-as-signs", "The logistic loss is written for labels -1 and 1, but they are 0 and 1.",
         lambda a: {"sample_weight": weights(a) * a["y"]} if a["loss"] == "logistic" else a),
        ("intercept-ignored", "No intercept is fitted.", lambda a: {"intercept": False}),
        ("intercept-always", "An intercept is always fitted. If so meant, pass --fixed intercept=true.",
         lambda a: {"intercept": True}),
        ("intercept-penalised", "The intercept is penalised like a coefficient.", with_ones),
        ("constant-columns-dropped", "Constant columns are dropped, even when there is no intercept.",
         lambda a: {"X": a["X"] * (np.ptp(a["X"], axis=0) > 0)}),
        ("columns-standardised", "The columns are scaled to unit variance, which changes the penalty.",
         lambda a: {"X": a["X"] / np.where(np.ptp(a["X"], axis=0) > 0, _sd(a, "X"), 1)}),
    ]  # fmt: skip
    return [
        *(Fault(name, explanation, solves(change)) for name, explanation, change in changes),
        Fault("centred-first", "The data are centred once, on all rows, and the intercept is then left out "
              "of the leverage or the folds: each row's label leaks into its prediction.", centred_first),
        Fault("left-centred", "The predictions lack the mean of y, which was subtracted before the fit.",
              lambda a: right(**a) - (a["intercept"] and a["loss"] != "logistic") * _mean(a, "y")),
        Fault("probabilities", "It returns probabilities, not linear predictors.", probabilities),
        Fault("residuals", "It returns residuals, not predictions.", lambda a: a["y"] - right(**a)),
        Fault("in-sample", "These are the full fit's own predictions: no row is left out.",
              lambda a: fit(**a).linear_predictor),
        Fault("gcv", "Each leverage is replaced by their mean: this is GCV.",
              _stepped(lambda s: s.predict(s.h.mean() / s.slack.mean()))),
    ]  # fmt: skip


def _stepped(formula: Callable[[Step], Floats]) -> Compute:
    return lambda a: formula(Step.of(a))


def _altered(change: Callable[[Step], dict[str, object]]) -> Compute:
    return _stepped(lambda s: s.but(**change(s)).predict())


def _without_intercept(s: Step) -> Floats:
    return s.but(intercept=False).predict()


def _curvature_without_intercept(a: Arguments) -> Floats:
    s = Step.of(a)
    if a["loss"] != "logistic":
        return s.predict()
    return s.but(D=weights(a) / (2 * np.cosh(a["X"] @ s.b / 2)) ** 2).predict()


def _active(s: Step, kept: np.ndarray) -> dict[str, object]:
    return {"support": s.support & kept} if Combination.of(s.arguments).sparse else {}


def _ridge(s: Step) -> Floats:
    return s.arguments["l2"] * np.eye(len(s.b))


def _folds(change: Callable[[Arguments], Arguments], count: int | None = None) -> Compute:
    """Refits in which each training set is changed first. With `count`, that many contiguous folds."""

    def compute(a: Arguments) -> Floats:
        rows, predictions = np.arange(_n(a)), np.empty(_n(a))
        for held in np.array_split(rows, min(count or _n(a), _n(a))):
            fitted = fit(**change(with_rows(a, np.delete(rows, held))))
            predictions[held] = a["X"][held] @ fitted.coefficients + fitted.intercept
        return predictions

    return compute


def _over_sd(a: Arguments) -> Arguments:
    if a["loss"] != "square":
        return a
    spread = _sd(a, "y") if a["intercept"] else np.sqrt(np.average(a["y"] ** 2, weights=weights(a)))
    return a | {"l2": a["l2"] / float(spread)}


_OVER_SD = "The ridge term is divided by the standard deviation of y, as in glmnet's default family."

ALO_FAULTS = (
    Fault("intercept-left-out", "The intercept is fitted but left out of the leverage.",
          _stepped(_without_intercept)),
    *_of_the_problem(alo_predict),
    Fault("ridge-over-sd", _OVER_SD, lambda a: alo_predict(**_over_sd(a))),
    Fault("intercept-penalised-in-leverage", "The ridge term in Â covers the intercept too.",
          _altered(lambda s: {"intercept_ridge": s.arguments["l2"]})),
    Fault("curvature-without-intercept", "L'' is taken at x'b, without the intercept.",
          _curvature_without_intercept),
    Fault("curvature-missing", "L'' is taken to be 1: D is missing from Â and from the leverage.",
          _altered(lambda s: {"D": weights(s.arguments)})),
    Fault("curvature-missing-in-denominator", "W_i is h_i / (1 - h_i); it should be h_i / (1 - D_ii h_i).",
          _stepped(lambda s: s.predict(s.h / (1 - s.h)))),
    Fault("curvature-twice", "W_i is H_ii / (1 - H_ii) with H_ii = D_ii h_i, and is not divided by D_ii.",
          _stepped(lambda s: s.predict(s.D * s.h / s.slack))),
    Fault("weights-not-in-curvature", "The sample weights are missing from D.",
          _altered(lambda s: {"D": s.D / weights(s.arguments)})),
    Fault("weights-not-in-score", "The sample weights are missing from L'_i.",
          _altered(lambda s: {"score": s.score / weights(s.arguments)})),
    Fault("active-set-ignored", "Â is taken over all columns, not over the support.",
          _altered(lambda s: {"support": np.ones(len(s.b), bool)})),
    Fault("positive-support", "The support holds only the positive coefficients.",
          _altered(lambda s: _active(s, s.b > 0))),
    *(Fault(f"support-threshold-1e-{k}", f"Coefficients below about 1e-{k} are left out of the support.",
            _altered(lambda s, k=k: _active(s, np.abs(s.b) > 10.0**-k))) for k in (3, 4)),  # type: ignore[misc]
    Fault("ridge-not-in-leverage", "The ridge term is missing from Â.",
          _altered(lambda s: {"hessian": s.hessian - _ridge(s)})),
    Fault("ridge-times-n-in-leverage", "The ridge term in Â is n times that of the fit.",
          _altered(lambda s: {"hessian": s.hessian + (len(s.eta) - 1) * _ridge(s)})),
    Fault("ridge-over-n-in-leverage", "The ridge term in Â is that of the fit divided by n.",
          _altered(lambda s: {"hessian": s.hessian + (1 / len(s.eta) - 1) * _ridge(s)})),
    Fault("ridge-doubled-in-leverage", "The ridge term in Â is twice that of the fit.",
          _altered(lambda s: {"hessian": s.hessian + _ridge(s)})),
    Fault("group-curvature-missing", "The group penalty's Hessian (Example 1.3) is missing from Â.",
          _altered(lambda s: {"hessian": _ridge(s)})),
    Fault("denominator-missing", "W_i is h_i, without the division by 1 - D_ii h_i.",
          _stepped(lambda s: s.predict(s.h))),
    Fault("sign-flipped", "The correction L'_i W_i has the wrong sign.",
          _altered(lambda s: {"score": -s.score})),
    Fault("score-not-clipped", "The Huber score is the raw residual, not clipped at huber_delta.",
          _altered(lambda s: {"score": weights(s.arguments) * (s.eta - s.arguments["y"])}
                   if s.arguments["loss"] == "huber" else {})),
    Fault("kink-one-sided", "Huber's L'' tests the residual against huber_delta without its absolute value.",
          _altered(lambda s: {"D": np.where(s.eta > s.arguments["y"], weights(s.arguments), s.D)}
                   if s.arguments["loss"] == "huber" else {})),
    Fault("leverage-clipped", "Leverages are clipped at 0.99.",
          _stepped(lambda s: s.predict(np.minimum(s.h, 0.99 / s.D.clip(1e-300)) / s.slack.clip(0.01)))),
    Fault("exact-loo", "This is exact leave-one-out, not (1.7). Use `audit loo`.",
          lambda a: loo_predict(**a)),
)  # fmt: skip

LOO_FAULTS = (
    *_of_the_problem(loo_predict),
    Fault("ridge-over-sd", _OVER_SD,
          lambda a: _folds(_over_sd)(a) if a["loss"] == "square" and a["l2"] else loo_predict(**a)),
    Fault("fold-penalty-shrunk", "A fold's penalty is (n - 1)/n of the right one, as when scikit-learn's "
          "alpha = penalty / n is reused on n - 1 rows.", lambda a: loo_predict(**_times(a, 1 - 1 / _n(a)))),
    Fault("fold-penalty-grown", "A fold's penalty is n/(n - 1) of the right one.",
          lambda a: loo_predict(**_times(a, _n(a) / (_n(a) - 1)))),
    Fault("five-folds", "This is 5-fold cross-validation.", _folds(dict, 5)),
    Fault("ten-folds", "This is 10-fold cross-validation.", _folds(dict, 10)),
    Fault("approximate", "This is ALO, not exact leave-one-out. Use `audit alo`.",
          lambda a: alo_predict(**a)),
)  # fmt: skip
