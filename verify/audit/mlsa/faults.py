"""The catalogue for MLSA: Algorithm 1 in floats, with one step replaced in each entry."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..model import Arguments, Band, Fault, Floats
from .expected import any_median, held_out_risks, loss_table


def _mean(table: Floats, inside: np.ndarray) -> Floats:
    return (table * inside).sum(axis=0) / inside.sum(axis=0)


def _best(risks: Floats) -> Floats:
    return risks.min(axis=0)


@dataclass(frozen=True)
class Recipe:
    read: Callable[[Arguments], Arguments] = dict
    losses: Callable[[Arguments], Floats] = loss_table
    risks: Callable[[Floats], Floats] = held_out_risks
    inside: Callable[[Floats, float], np.ndarray] = lambda risks, t: risks <= _best(risks) + t
    mean: Callable[[Floats, np.ndarray], Floats] = _mean
    vote: Callable[[Floats], np.ndarray] = lambda share: share >= 0.5
    median: Callable[[Floats], Band | Floats] = any_median

    def __call__(self, a: Arguments) -> Band | Floats:
        a = a | self.read(a)
        table, risks = a["predictions"], self.risks(self.losses(a))
        sets = (self.inside(risks, t) for t in a["grid"])
        if a["loss"] == "zero_one":
            return self.median(np.array([self.vote(_mean(table, inside)) for inside in sets], dtype=float))
        return self.median(np.array([self.mean(table, inside) for inside in sets]))


def _full(table: Floats) -> Floats:
    return np.broadcast_to(table.sum(axis=1, keepdims=True), table.shape)


def _loss_of(changes: dict[str, Callable[[Arguments], Floats]]) -> Callable[[Arguments], Floats]:
    return lambda a: changes.get(a["loss"], loss_table)(a)


def _inner_median(table: Floats, inside: np.ndarray) -> Floats:
    return np.ma.median(np.ma.array(table, mask=~inside), axis=0).filled(np.nan)


def _or_best(risks: Floats, inside: np.ndarray) -> np.ndarray:
    return inside | (risks == _best(risks))


FAULTS = (
    Fault("strict-level-set", "A level set is taken with < where the paper has <=, so exact ties drop out.",
          Recipe(inside=lambda r, t: _or_best(r, r < _best(r) + t))),
    Fault("full-sample-level-sets", "The level sets use all n points, so each label leaks into its own "
          "prediction.", Recipe(risks=_full)),
    Fault("full-sample-minimum", "Leave-one-out risks are compared with the least full-sample risk.",
          lambda a: Recipe(inside=lambda r, t: r <= _full(loss_table(a)).min() + t)(a)),
    Fault("full-sample-minimiser", "The level is measured from the full-sample minimiser, not from the "
          "minimiser without point i.",
          lambda a: Recipe(inside=lambda r, t: r <= r[loss_table(a).sum(axis=1).argmin()] + t)(a)),
    Fault("wrong-point-left-out", "The point left out is the one before i.",
          Recipe(risks=lambda table: np.roll(held_out_risks(table), 1, axis=1))),
    Fault("mean-risks", "Risks are means over n - 1 points, but the tolerances are for sums.",
          Recipe(read=lambda a: {"grid": a["grid"] * (a["predictions"].shape[1] - 1)})),
    Fault("risks-over-n", "Risks are divided by n, but the tolerances are for sums.",
          Recipe(read=lambda a: {"grid": a["grid"] * a["predictions"].shape[1]})),
    Fault("absolute-level", "A level set is risk <= t; it should be risk <= least risk + t.",
          Recipe(inside=lambda r, t: _or_best(r, r <= t))),
    Fault("relative-level", "A level set is risk <= (1 + t) least risk; it should be least risk + t.",
          Recipe(inside=lambda r, t: _or_best(r, r <= _best(r) * (1 + t)))),
    Fault("loose-ties", "Risks within about 1e-5 of a level's edge count as ties, as with np.isclose.",
          Recipe(inside=lambda r, t: (r <= _best(r) + t) | np.isclose(r, _best(r) + t))),
    Fault("minimiser-only", "Only a minimiser of the risk is used: the grid has no effect.",
          Recipe(inside=lambda r, t: np.arange(len(r))[:, None] == r.argmin(axis=0))),
    Fault("whole-class", "The whole class is aggregated: the level sets have no effect.",
          Recipe(inside=lambda r, t: np.ones(r.shape, bool))),
    Fault("mean-for-median", "The levels are combined by their mean, not their median.",
          Recipe(median=lambda levels: levels.mean(axis=0))),
    Fault("middle-tolerance", "The middle tolerance's prediction is taken, not the median prediction.",
          Recipe(median=lambda rows: Band.around(rows[(len(rows) - 1) // 2], rows[len(rows) // 2]))),
    Fault("median-within-level", "A level set is aggregated by its median, not its mean.",
          Recipe(mean=_inner_median)),
    Fault("geometric-mean", "Densities are averaged on the log scale.",
          lambda a: Recipe(mean=(lambda p, s: np.exp(_mean(np.log(p), s))) if a["y"] is None else _mean)(a)),
    Fault("vote-ties-to-zero", "A tied vote gives 0; the paper's gives 1.",
          Recipe(vote=lambda share: share > 0.5)),
    Fault("vote-not-taken", "The share of votes is returned, not the majority.", Recipe(vote=np.asarray)),
    Fault("duplicates-dropped", "Repeated hypotheses are counted once.",
          Recipe(read=lambda a: {"predictions": np.unique(a["predictions"], axis=0)})),
    Fault("last-tolerance-dropped", "The last tolerance of the grid is not used.",
          Recipe(read=lambda a: {"grid": a["grid"][: max(1, len(a["grid"]) - 1)]})),
    Fault("first-tolerance-dropped", "The first tolerance of the grid is not used.",
          Recipe(read=lambda a: {"grid": a["grid"][min(1, len(a["grid"]) - 1) :]})),
    Fault("grid-assumed-even", "The grid is taken to be 1, 2, ..., K times its first tolerance.",
          Recipe(read=lambda a: {"grid": a["grid"][0] * np.arange(1, len(a["grid"]) + 1)})),
    Fault("grid-truncated", "The tolerances are cast to integers.",
          Recipe(read=lambda a: {"grid": np.floor(a["grid"])})),
    Fault("square-halved", "The square loss has a factor 1/2, which MLSA's has not.",
          Recipe(losses=_loss_of({"square": lambda a: loss_table(a) / 2}))),
    Fault("absolute-as-square", "The square loss stands in for the absolute loss.",
          Recipe(losses=_loss_of({"absolute": lambda a: loss_table(a) ** 2}))),
    Fault("log-base-two", "The log loss is in bits; it should be in nats.",
          Recipe(losses=_loss_of({"log": lambda a: loss_table(a) / np.log(2)}))),
    Fault("densities-clipped", "Densities below about 1e-12 are raised to that in the log loss.",
          Recipe(losses=_loss_of({"log": lambda a: -np.log(a["predictions"].clip(1e-12))}))),
)  # fmt: skip
