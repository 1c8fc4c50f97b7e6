"""The options of `alo_predict`, and the combinations of them that a subject supports."""

import itertools
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...reference.alo import fit
from ..model import Arguments, Scope

DEFAULTS: Arguments = {
    "loss": "square",
    "l1": 0.0,
    "l2": 0.0,
    "groups": None,
    "group_weights": None,
    "huber_delta": 1.0,
    "intercept": False,
    "sample_weight": None,
}
LOSSES = ("square", "huber", "logistic")
PENALTIES = ("l1", "l2", "group_weights")


class Combination(NamedTuple):
    loss: str
    l1: bool
    l2: bool
    grouped: bool
    intercept: bool
    weighted: bool

    @property
    def sparse(self) -> bool:
        return self.l1 or self.grouped

    @property
    def quadratic(self) -> bool:
        """A linear solve fits it; the other combinations need an iterative solver."""
        return self.loss == "square" and not self.sparse

    def __str__(self) -> str:
        names = ("l1", "l2", "groups", "an intercept", "sample weights")
        present = [name for name, is_on in zip(names, self[1:], strict=True) if is_on]
        return f"the {self.loss} loss with {', '.join(present) or 'no other option'}"

    @classmethod
    def of(cls, a: Arguments) -> "Combination":
        grouped = a["groups"] is not None and bool(a["group_weights"].any())
        weighted = a["sample_weight"] is not None and bool((a["sample_weight"] != 1).any())
        return cls(a["loss"], a["l1"] > 0, a["l2"] > 0, grouped, a["intercept"], weighted)


def settle(scope: Scope) -> Scope:
    fixed = dict(scope.fixed)
    for name in ("groups", "group_weights", "sample_weight"):
        if fixed.get(name) is not None:
            raise InputError(f"{name} depends on the size of the data, so it can be fixed only at null")
    if ("groups" in scope.varied) != ("group_weights" in scope.varied):
        raise InputError("a subject must take both groups and group_weights, or neither")
    fit([[1.0], [1.0]], [0.0, 1.0], **fixed)  # The reference names whichever value is wrong.
    for name, kind in (("l1", float), ("l2", float), ("huber_delta", float), ("intercept", bool)):
        if name in fixed:
            fixed[name] = kind(fixed[name])
    return replace(scope, fixed=fixed)


def combinations(scope: Scope, unpenalised: bool = False) -> list[Combination]:
    """The paper needs a penalty, so doing without is asked only of a subject that offers to."""

    def states(name: str) -> tuple[bool, ...]:
        return (False, True) if name in scope.varied else (bool(scope.fixed[name]),)

    losses = LOSSES if "loss" in scope.varied else (scope.fixed["loss"],)
    axes = map(states, (*PENALTIES, "intercept", "sample_weight"))
    every = [Combination(*values) for values in itertools.product(losses, *axes)]
    unpenalised = unpenalised or scope.varied & set(PENALTIES) <= scope.omissible
    return [c for c in every if unpenalised or c.l2 or c.sparse]


def neutral(scope: Scope, n: int, p: int) -> Arguments:
    """Every option switched off. None goes only to a subject whose own default is None."""
    arguments = DEFAULTS | dict(scope.fixed)
    if "sample_weight" in scope.varied - scope.omissible:
        arguments["sample_weight"] = np.ones(n)
    if {"groups", "group_weights"} & (scope.varied - scope.omissible):
        arguments |= {"groups": np.arange(p), "group_weights": np.zeros(p)}
    return arguments


def traits(a: Arguments) -> set[str]:
    c = Combination.of(a)
    return {
        f"loss={c.loss}",
        "l1 > 0" if c.l1 else "l1 = 0",
        "l2 > 0" if c.l2 else "l2 = 0",
        "a group penalty" if c.grouped else "no group penalty",
        "an intercept" if c.intercept else "no intercept",
        "sample weights" if c.weighted else "no sample weights",
        "p > n" if a["X"].shape[1] > len(a["y"]) else "p <= n",
    }


def in_units(a: Arguments, x: float, y: float) -> Arguments:
    """The same problem with X times x and y times y. Its predictions are y times the old ones."""
    changes = {"X": a["X"] * x, "y": a["y"] * y, "l1": a["l1"] * x * y, "l2": a["l2"] * x * x}
    if a["groups"] is not None:
        changes["group_weights"] = a["group_weights"] * x * y
    if a["loss"] == "huber":
        changes["huber_delta"] = a["huber_delta"] * y
    return a | changes


def with_rows(a: Arguments, rows: np.ndarray) -> Arguments:
    return a | {name: a[name][rows] for name in ("X", "y", "sample_weight") if a[name] is not None}


def with_columns(a: Arguments, columns: np.ndarray) -> Arguments:
    if a["groups"] is None:
        return a | {"X": a["X"][:, columns]}
    labels, groups = np.unique(a["groups"][columns], return_inverse=True)
    return a | {"X": a["X"][:, columns], "groups": groups, "group_weights": a["group_weights"][labels]}


def weights(a: Arguments) -> np.ndarray:
    return np.ones(len(a["y"])) if a["sample_weight"] is None else a["sample_weight"]
