"""Tails and expectations with explicit constants. Both tests hold their level exactly, at any sample size."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...claims.model import Control
from ...claims.relations import Relation, relations_in
from ...claims.results import Outcome
from ..measure import ties
from .method import Rungs

STAKES = np.array([0.99, 0.5, 0.25, 0.12, 0.06, 0.03, 0.01])
_ROUNDING = 1e-12
GLARING = 8
"""An average this many standard errors against the claim is not "consistent", even if no bet wins."""


@dataclass(frozen=True)
class Tail:
    """The body's inequalities fail together with at most this probability: an exact binomial test."""

    probability: float

    def read(self, returned: Any) -> tuple[float]:
        holds = True
        for relation in relations_in(returned):
            lhs, rhs = _sides(relation, ("<=", "<"))
            # On a lattice the sides can be equal, and rounding must not count that as a failure.
            is_tie = np.logical_or(*ties(lhs, rhs)) & np.isfinite(lhs - rhs)
            holds &= bool(np.all(lhs < rhs if relation.kind == "<" else (lhs <= rhs) | is_tie))
        return (float(not holds),)

    def most_against(self, rows: np.ndarray) -> list[int]:
        return np.flatnonzero(rows[:, 0]).tolist()

    def against(self, control: Control) -> "Tail":
        return self

    def _rejecting(self, count: int, level: float) -> int:
        """The fewest failures that reject, or count + 1 if none would."""
        from scipy.special import bdtrc

        return int(np.sum(bdtrc(np.arange(count + 1) - 1, count, self.probability) > level))

    def score(self, rungs: Rungs, level: float) -> np.ndarray:
        [rows] = rungs.values()
        count = rows.shape[-2]
        rejecting = self._rejecting(count, level)
        return rows[..., 0].sum(-1) - (rejecting - 0.5 if rejecting <= count else np.nan)

    def outcome(self, rungs: Rungs, level: float, family: str) -> Outcome:
        [(n, rows)] = rungs.items()
        failures, count = int(rows.sum()), len(rows)
        rejecting = self._rejecting(count, level)
        tail = {"n": n, "failures": failures, "replicates": count, "claimed": self.probability}
        return _outcome(
            float(self.score(rungs, level)),
            f"a probability of at most {self.probability:.3g} on {family}",
            f"{failures} of {count} replicates failed, and {rejecting} would reject",
            failures / count / self.probability,
            {"tail": {**tail, "rejecting": rejecting, "family": family}},
            remedy="Raise `replicates`",
        )


@dataclass(frozen=True)
class Mean:
    """E lhs ≤ E rhs, or E lhs = E rhs, tested by betting against it.

    If gain = (lhs - rhs)/B is at least -1 and has mean at most 0, then the product of 1 + stake · gain over
    the replicates is non-negative with mean at most 1. By Markov's inequality it reaches 1/level with
    probability at most `level`, and so does its average over several stakes.
    """

    within: float | None
    """B. Without it, lhs is non-negative and B is the constant right side."""

    def read(self, returned: Any) -> tuple[float, float, float]:
        relation, *others = relations_in(returned)
        if others or np.ndim(relation.lhs) or np.ndim(relation.rhs):
            raise TypeError("a mean claim must return one relation between two numbers")
        lhs, rhs = map(float, _sides(relation, ("<=", "=")))
        both_ways = relation.kind == "="
        if not math.isfinite(lhs - rhs):
            raise ValueError(f"the sides are {lhs:g} and {rhs:g}")
        if self.within is None and (both_ways or lhs < 0 or rhs <= 0):
            raise ValueError(
                "a mean claim needs `within`, unless it is at_most(non-negative, positive constant)"
            )
        if self.within is not None and (abs(rhs - lhs) if both_ways else rhs - lhs) > self.within:
            raise ValueError(f"the sides {lhs:g} and {rhs:g} are not within {self.within:g} of each other")
        return lhs, rhs, both_ways

    def most_against(self, rows: np.ndarray) -> list[int]:
        lhs, rhs, both_ways = rows.T
        excess = np.where(both_ways, np.abs(lhs - rhs), lhs - rhs) * ~np.logical_or(*ties(lhs, rhs))
        return [k for k in np.argsort(-excess, kind="stable").tolist() if excess[k] > 0]

    def against(self, control: Control) -> "Mean":
        return self

    def score(self, rungs: Rungs, level: float) -> np.ndarray:
        [rows] = rungs.values()
        gains = (rows[..., 0] - rows[..., 1]) / (self.within or rows[..., 1])
        stakes = np.append(STAKES, -STAKES) if rows[..., 2].all() else STAKES
        wealth = np.logaddexp.reduce([np.log1p(stake * gains).sum(-1) for stake in stakes])
        score = wealth + math.log(level / len(stakes))
        excess, sizes = rows[..., 0] - rows[..., 1], np.abs(rows[..., :2]).max((-2, -1))
        average = np.abs(excess.mean(-1)) if rows[..., 2].all() else excess.mean(-1)
        noise = excess.std(-1) / math.sqrt(excess.shape[-1]) + _ROUNDING * sizes
        return np.where((score <= 0) & (average > GLARING * noise), np.nan, score)

    def outcome(self, rungs: Rungs, level: float, family: str) -> Outcome:
        [(n, rows)] = rungs.items()
        if self.within is None and np.ptp(rows[:, 1]) > 0:
            return Outcome(verdict="error", reason="the right side is random, so the claim needs `within`")
        lhs, rhs, both_ways = rows.mean(0).tolist()
        error = float((rows[:, 0] - rows[:, 1]).std(ddof=1) / math.sqrt(len(rows)))
        outcome = _outcome(
            float(self.score(rungs, level)),
            f"E lhs {'=' if both_ways else '≤'} E rhs on {family}",
            f"{len(rows)} replicates average {lhs:.4g} against {rhs:.4g}, with standard error {error:.2g}",
            lhs / rhs if rhs > 0 and lhs >= 0 and not both_ways else None,
            {"mean": {"n": n, "lhs": lhs, "rhs": rhs, "standard_error": error, "family": family}},
            remedy="Raise `replicates`, or lower `within`",
        )
        if outcome.verdict != "refuted" or self.within is not None:
            return outcome
        # The sample showed no left side below 0, but a rare one could make up the whole difference.
        guessed = "The test took the left side never to be negative: declare `within` to make that certain"
        return replace(outcome, verdict="suspect", reason=f"{outcome.reason}. {guessed}")


def _sides(relation: Relation, kinds: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    if relation.kind not in kinds:
        raise TypeError(f"this claim takes the relations {' and '.join(kinds)}, not {relation.kind}")
    if not relation.informative or np.any(relation.error):
        raise TypeError("a statistical claim takes neither `informative` nor `error`: every replicate counts")
    lhs, rhs = np.asarray(relation.lhs, dtype=float), np.asarray(relation.rhs, dtype=float)
    if not (lhs.size and rhs.size) or np.isnan(lhs).any() or np.isnan(rhs).any():
        raise ValueError("a side is NaN or empty")
    return lhs, rhs


def _outcome(
    score: float, claimed: str, seen: str, ratio: float | None, details: dict[str, Any], *, remedy: str
) -> Outcome:
    if score > 0:
        reason = f"not consistent with {claimed}: {seen}"
        return Outcome(verdict="refuted", reason=reason, tightness=ratio, details=details)
    if math.isnan(score):
        return Outcome(verdict="inconclusive", reason=f"underpowered: {seen}. {remedy}", details=details)
    # An estimate above 1 that does not reject is noise.
    reason = f"consistent with {claimed}: {seen}"
    return Outcome(verdict="survived", reason=reason, tightness=ratio and min(ratio, 1.0), details=details)
