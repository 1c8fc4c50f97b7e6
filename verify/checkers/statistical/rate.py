"""A rate with an unspecified constant: the slope of log(mean) against log(n) on a ladder of sizes."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ...claims.model import Control
from ...claims.results import Outcome, Verdict
from .method import Rungs

ALLOWANCE = 0.15
"""How far lower-order terms may lift the slope of a true rate on a finite ladder."""
POWER_QUANTILE = 1.2816
"""An excess counts as detectable when nine ladders in ten would reject it."""
WEAKEST = 1.0
"""A ladder that could miss a whole factor of n supports nothing."""
AGREEMENT = 0.25
"""How far, in logarithms and beyond its noise, the last rung may lie from an analytic asymptote."""


@dataclass(frozen=True)
class Asymptote:
    """The mean is asymptotic to constant · n^exponent, for the reason that `source` names."""

    constant: float
    exponent: float
    source: str


@dataclass(frozen=True)
class Faster(Control):
    by: float = 0.0


def faster(by: float) -> Control:
    """The same rate claim with its exponent lowered by `by`."""
    return Faster(f"exponent lower by {by:g}", by=by)


class Line(NamedTuple):
    """The ladder's summary. In `means` and `errors` the last axis runs over the rungs."""

    means: np.ndarray
    errors: np.ndarray
    slope: np.ndarray
    slope_error: np.ndarray
    quantile: float

    @property
    def reach(self) -> np.ndarray:
        return self.quantile * self.slope_error

    @property
    def detectable(self) -> np.ndarray:
        return ALLOWANCE + self.reach + POWER_QUANTILE * self.slope_error


@dataclass(frozen=True)
class Rate:
    exponent: float
    log_power: float
    analytic: Asymptote | None

    def read(self, returned: Any) -> tuple[float]:
        if isinstance(returned, bool | np.bool_) or not hasattr(returned, "__float__") or np.ndim(returned):
            raise TypeError(f"a rate claim must return one number, not {returned!r}")
        if not math.isfinite(value := float(returned)):
            raise ValueError(f"the statistic is {value}")
        return (value,)

    def most_against(self, rows: np.ndarray) -> list[int]:
        return []

    def against(self, control: Control) -> "Rate":
        return replace(self, exponent=self.exponent - getattr(control, "by", 0), analytic=None)

    def line(self, rungs: Rungs, level: float) -> Line:
        from scipy.special import stdtrit

        means = np.stack([rows[..., 0].mean(-1) for rows in rungs.values()], -1)
        deviations = np.stack([rows[..., 0].std(-1, ddof=1) for rows in rungs.values()], -1)
        counts = np.array([rows.shape[-2] for rows in rungs.values()])
        errors = deviations / np.sqrt(counts)
        log_n = np.log(list(rungs))
        weights = (log_n - log_n.mean()) / (len(log_n) * log_n.var())
        positive = np.where(means > 0, means, np.nan)
        slope = (np.log(positive) - self.log_power * np.log(log_n)) @ weights
        slope_error = np.sqrt((errors / positive) ** 2 @ weights**2)
        # The fewest degrees of freedom of any rung: conservative whatever the rungs' variances are.
        return Line(means, errors, slope, slope_error, float(-stdtrit(counts.min() - 1, level)))

    def score(self, rungs: Rungs, level: float) -> np.ndarray:
        line = self.line(rungs, level)
        excess = line.slope - line.reach - self.exponent - ALLOWANCE
        decided = np.where(excess > 0, self._agrees(line, max(rungs)), line.detectable <= WEAKEST)
        return np.where(decided, excess, np.nan)

    def _agrees(self, line: Line, n: int) -> np.ndarray | bool:
        if self.analytic is None:
            return True
        mean, error = np.abs(line.means[..., -1]), line.errors[..., -1]
        miss = np.abs(np.log(mean / (self.analytic.constant * n**self.analytic.exponent)))
        return miss <= AGREEMENT + line.quantile * error / mean

    def outcome(self, rungs: Rungs, level: float, family: str) -> Outcome:
        line, sizes = self.line(rungs, level), np.array(list(rungs), dtype=float)
        if not (line.means > 0).all():
            n = sizes[np.argmin(line.means > 0)]
            return Outcome(verdict="inconclusive", reason=f"the mean at n = {n:g} is not positive: no slope")
        rate = {
            "n": list(rungs),
            "mean": line.means.tolist(),
            "standard_error": line.errors.tolist(),
            "slope": float(line.slope),
            "interval": [float(line.slope - line.reach), float(line.slope + line.reach)],
            "claimed": self.exponent,
            "log_power": self.log_power,
            "constant": float((line.means / (sizes**self.exponent * np.log(sizes) ** self.log_power)).max()),
            "detectable_excess": float(line.detectable),
            "family": family,
        }
        verdict, reason = self._verdict(rate, float(self.score(rungs, level)))
        return Outcome(verdict=verdict, reason=reason, details={"rate": rate})

    def _verdict(self, rate: dict[str, Any], score: float) -> tuple[Verdict, str]:
        (low, high), sizes = rate["interval"], rate["n"]
        claimed = f"O(n^{self.exponent:g}) with log power {self.log_power:g} on {rate['family']}"
        fitted = f"slope {rate['slope']:.2f} in [{low:.2f}, {high:.2f}] for n = {sizes[0]} to {sizes[-1]}"
        power = f"an excess exponent of {rate['detectable_excess']:.2f} would be detected"
        if score <= 0:
            return (
                "survived",
                f"consistent with {claimed}: {fitted}, constant {rate['constant']:.3g}; {power}",
            )
        if low <= self.exponent + ALLOWANCE:
            return "inconclusive", f"underpowered: {fitted}, and only {power}. Raise `replicates`"
        if self.analytic is None:
            scope = "This rejects the exponent on this ladder only; it may hold for larger n"
            return "suspect", f"not consistent with {claimed}: {fitted}. {scope}"
        limit = f"{self.analytic.constant:.4g} n^{self.analytic.exponent:g} ({self.analytic.source})"
        measured = (
            f"{rate['mean'][-1] / sizes[-1] ** self.analytic.exponent:.4g} n^{self.analytic.exponent:g}"
        )
        if score > 0:
            return "refuted", f"not {claimed}: {fitted}. The last rung is {measured}, and the limit {limit}"
        return "inconclusive", f"{fitted}, but the last rung is {measured}, far from the stated limit {limit}"
