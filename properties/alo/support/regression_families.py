"""Linear, robust and single-index models in the proportional regime, each drawn with its fit (1.1)."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from verify import alo_predict, loo_predict
from verify.reference import alo

from .designs import Covariance, autoregressive, columns, describe, random_design, read_only

GROUP_SIZE = 4
INDEX_SCALE = 2.0
"""A label is 1 with probability link(INDEX_SCALE · x'w)."""

_RESPONSES = {
    "gaussian": "Gaussian noise",
    "heavy": "t₃ noise",
    "logistic": "logistic labels",
    "probit": "probit labels",
}


@dataclass(frozen=True)
class RegressionFamily:
    """A sampler for `given=`. R(b) = √n (l1 ‖b‖₁ + group Σ_k ‖b_{G_k}‖₂) + nν‖b‖²/2, in groups of four."""

    response: Literal["gaussian", "heavy", "logistic", "probit"]
    loss: Literal["square", "huber", "logistic"]
    ratio: float = 0.5
    nu: float = 0.0
    l1: float = 0.0
    group: float = 0.0
    correlation: float = 0.3
    gaussian: bool = True

    @property
    def family(self) -> str:
        parts = {"lasso": self.l1, "group lasso": self.group, "ridge": self.nu}
        penalty = " + ".join(name for name, weight in parts.items() if weight)
        rows = describe(self.ratio, self.correlation, self.gaussian)
        return f"{self.loss} loss, {penalty}, {_RESPONSES[self.response]}, {rows}"

    def with_scaled_rows(self) -> "RegressionFamily":
        return replace(self, gaussian=False)

    def chance_of_one(self, index: np.ndarray) -> np.ndarray:
        from scipy.special import expit, ndtr

        return (expit if self.response == "logistic" else ndtr)(INDEX_SCALE * index)

    def test_function(self, t: np.ndarray, y: Any) -> np.ndarray:
        """g: the logistic loss for labels, and otherwise the absolute error. Both are 1-Lipschitz in t."""
        return np.logaddexp(0, t) - y * t if self.loss == "logistic" else np.abs(t - y)

    def __call__(self, rng: np.random.Generator, n: int) -> "FittedData":
        p = columns(n, self.ratio)
        Sigma = autoregressive(p, self.correlation)
        X = random_design(rng, n, Sigma, gaussian=self.gaussian)
        w = (np.arange(p) < max(1, p // 4)).astype(float)
        w /= np.linalg.norm(Sigma.root @ w)
        if self.response in ("gaussian", "heavy"):
            y = X @ w + (rng.standard_normal(n) if self.response == "gaussian" else rng.standard_t(3, n))
        else:
            y = (rng.random(n) < self.chance_of_one(X @ w)).astype(float)
        options: dict[str, Any] = {"loss": self.loss, "l1": self.l1 * np.sqrt(n), "l2": self.nu * n}
        if self.group:
            groups = np.arange(p) // GROUP_SIZE
            options |= {"groups": groups, "group_weights": np.full(groups[-1] + 1, self.group * np.sqrt(n))}
        return FittedData(self, read_only(X), read_only(y), Sigma, read_only(w), options)


@dataclass(frozen=True, eq=False)
class FittedData:
    """One data set. `w` is β* or the index, with w'Σw = 1. Each fit is solved when it is first asked for."""

    family: RegressionFamily
    X: np.ndarray
    y: np.ndarray
    Sigma: Covariance
    w: np.ndarray
    options: dict[str, Any]

    def __deepcopy__(self, memo: object) -> "FittedData":
        """No claim changes it, so all the claims that read it share the fits."""
        return self

    @cached_property
    def fit(self) -> alo.Fit:
        return alo.fit(self.X, self.y, **self.options)

    @cached_property
    def alo_predictions(self) -> np.ndarray:
        return read_only(alo_predict(self.X, self.y, **self.options))

    @cached_property
    def loo_predictions(self) -> np.ndarray:
        return read_only(loo_predict(self.X, self.y, **self.options))

    @cached_property
    def gamma(self) -> float:
        """tr[ΣÂ]."""
        return self.fit.mean_field_weight(self.Sigma.matrix)

    def corrected(self, weight: Any) -> np.ndarray:
        """x_i'b̂ + weight · L'_i."""
        return self.fit.linear_predictor + weight * self.fit.first_derivatives

    def risk(self, predictions: np.ndarray) -> float:
        """The mean of g."""
        return float(self.family.test_function(predictions, self.y).mean())

    @property
    def loo_risk(self) -> float:
        """(1.5), from true refits."""
        return self.risk(self.loo_predictions)

    def alo_risk(self, share: float = 1) -> float:
        """(1.7). For controls, `share` scales every weight."""
        return self.risk(share * self.alo_predictions + (1 - share) * self.fit.linear_predictor)


ROBUST = RegressionFamily("heavy", "huber", nu=0.3, l1=0.2)
LOGISTIC = RegressionFamily("logistic", "logistic", nu=0.05, group=0.7)
PROBIT = RegressionFamily("probit", "logistic", ratio=1.5, nu=0.2)

LEAST_SQUARES = {
    "ridge": RegressionFamily("gaussian", "square", ratio=1.5, nu=0.5),
    "lasso": RegressionFamily("gaussian", "square", l1=0.3),
    "elastic-net": RegressionFamily("gaussian", "square", nu=0.5, l1=0.2),
    "group-lasso": RegressionFamily("gaussian", "square", nu=0.5, group=1.8),
}
