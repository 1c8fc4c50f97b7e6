"""How far an answer is from what is expected, for predictions and for a subject that returns a risk."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..reference.alo import literal
from .model import Arguments, Band, Case, Expected, Floats

Score = Callable[[Floats, Arguments], Floats]

_ERRORS: dict[str, Score] = {
    "squared error": lambda t, a: (t - a["y"]) ** 2,
    "absolute error": lambda t, a: np.abs(t - a["y"]),
}
_SCORES: dict[str, dict[str, Score]] = {
    "square": _ERRORS | {"half squared error": lambda t, a: (t - a["y"]) ** 2 / 2},
    "huber": _ERRORS | {"Huber loss": lambda t, a: literal.loss_value(t, a["y"], "huber", a["huber_delta"])},
    "logistic": {
        "log loss": lambda t, a: np.logaddexp(0, (1 - 2 * a["y"]) * t),
        "deviance": lambda t, a: 2 * np.logaddexp(0, (1 - 2 * a["y"]) * t),
        "Brier score": lambda t, a: ((1 + np.tanh(t / 2)) / 2 - a["y"]) ** 2,
        "0-1 error": lambda t, a: 1.0 * ((t > 0) != a["y"]),
    },
    "zero_one": {"0-1 error": lambda t, a: np.abs(t - a["y"]), "strict 0-1 error": lambda t, a: t != a["y"]},
    "absolute": {"absolute error": _ERRORS["absolute error"]},
    "log": {"log loss": lambda t, a: -np.log(np.maximum(t, 5e-324))},
}
_TOTALS: dict[str, Callable[[Floats, Floats | None], Any]] = {
    "mean": lambda scores, w: scores.mean(),
    "weighted mean": lambda scores, w: np.average(scores, weights=w),
    "mean weighted": lambda scores, w: np.mean(scores * (1 if w is None else w)),
    "root mean": lambda scores, w: np.sqrt(scores.mean()),
    "total": lambda scores, w: scores.sum(),
}


@dataclass(frozen=True)
class Risk:
    """One way to turn n predictions into a number. The papers leave the test function to the user."""

    total: str
    score: str

    def __str__(self) -> str:
        return f"{self.total} {self.score}"

    def of(self, band: Band, a: Arguments) -> Band:
        score, total = _SCORES[a["loss"]][self.score], _TOTALS[self.total]
        points = [band.low, band.high, band.high if a["y"] is None else a["y"].clip(band.low, band.high)]
        scores = Band.around(*(1.0 * score(t, a) for t in points))
        return Band.around(*(total(s, a.get("sample_weight")) for s in (scores.low, scores.high)))


def risks(loss: str) -> list[Risk]:
    """The usual one comes first."""
    return [Risk(total, score) for total in _TOTALS for score in _SCORES[loss]]


@dataclass(frozen=True)
class Comparison:
    expected: Band
    actual: Band
    tolerance: Floats
    miss: float
    """The largest relative error."""

    @property
    def wrong(self) -> np.ndarray:
        return self.expected.distance(self.actual) > self.tolerance

    @property
    def agrees(self) -> bool:
        return not self.wrong.any()


def compare(actual: Band, expected: Expected, case: Case, rtol: float, risk: Risk | None) -> Comparison:
    band, scale, rtol = expected.band, expected.scale, max(rtol, expected.floor)
    if actual.is_risk and not band.is_risk:
        risk = risk or risks(case.arguments["loss"])[0]
        loose = risk.of(Band(band.low - rtol * scale, band.high + rtol * scale), case.arguments)
        band = risk.of(band, case.arguments)
        reach = min(max(band.low - loose.low, loose.high - band.high) / rtol, 1000 * band.high + 1)
        scale = np.asarray(max(reach, band.high) or 1.0)
    with np.errstate(over="ignore"):
        return Comparison(band, actual, rtol * scale, float(np.max(band.distance(actual) / scale)))
