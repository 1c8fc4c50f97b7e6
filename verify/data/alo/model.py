"""The model that the user asked for, and its design matrix."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ...reference.alo.losses import Logistic
from ...report.phrases import listed
from ..dataset import Floats


@dataclass(frozen=True)
class ModelOptions:
    loss: str = "square"
    l1: float = 0.0
    l2: float = 0.0
    intercept: bool = True
    huber_delta: float = 1.0

    @property
    def arguments(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def penalty(self) -> str:
        parts = [f"{name} = {value:g}" for name, value in (("l1", self.l1), ("l2", self.l2)) if value]
        return ", ".join(parts) or "no penalty"

    @property
    def measure(self) -> str:
        return "log loss" if self.loss == "logistic" else "mean squared error"

    @property
    def is_ridge(self) -> bool:
        """Then ALO equals LOO in exact arithmetic, and a refit costs next to nothing."""
        return self.loss == "square" and not self.l1

    def errors(self, predictions: Floats, y: Floats) -> Floats:
        """The test function g of (1.5)."""
        return Logistic().value(predictions, y) if self.loss == "logistic" else (predictions - y) ** 2

    def rounding(self, y: Floats) -> float:
        """Errors below this are those of a perfect fit, where a relative gap means nothing."""
        if self.loss == "logistic":
            return 1e-12
        return float(1e-8 * np.ptp(y) + 1e-14 * np.abs(y).max()) ** 2


def penalties(models: Sequence[ModelOptions]) -> str:
    return listed([f"({model.penalty})" if model.l1 and model.l2 else model.penalty for model in models], 4)


def standardized(X: Floats, centre: bool) -> Floats:
    """Unit variance. Without an intercept to absorb it, centring would change the model and leak each row."""
    constant = np.ptp(X, axis=0) == 0
    scale = np.where(constant, 1, X.std(axis=0))
    return (X - np.where(constant, X[0], X.mean(axis=0)) * centre) / scale
