"""Calls of the public functions: every combination of their options, and the data that take other routes.

A case is a recipe, and its data come from a seed, so that a report need not hold a large matrix.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from verify.reference import alo

from .matrix_cases import Rng
from .penalty import Penalty
from .public_calls import ILL_CONDITIONED, Call

LOSS_NAMES = ("square", "huber", "logistic")
RIDGED = ("ridge", "elastic net", "groups and ridge")
PENALTY_NAMES = ("none", "lasso", "groups", "sparse groups", *RIDGED)
TALL_SHAPE, WIDE_SHAPE = (36, 6), (20, 27)

EVERY_OPTION = (
    "Each loss is tried with each penalty, with and without an intercept and sample weights, on tall and on "
    "wide data. Further cases have up to 700 rows or 1400 columns, or one awkward feature. Each case is one "
    "data set, from a fixed seed."
)
IN_FLOATS = (
    "The comparison is in floats, to 1e-8 of the largest entry, or 1e-5 where the data are ill-conditioned. "
    "Every case has an answer, so a refusal or a NaN is a violation."
)
KKT_IN_FLOATS = "The KKT conditions are instead met to 1e-9 of the size of the terms that cancel in them."


@dataclass(frozen=True)
class Recipe:
    loss: str
    penalty: str
    shape: tuple[int, int]
    intercept: bool = False
    weighted: bool = False
    feature: str = ""
    seed: int = 0

    def call(self) -> Call:
        rng, (n, p) = np.random.default_rng(self.seed), self.shape
        X = rng.standard_normal((n, p)) + rng.standard_normal((n, 1)) / 2 + rng.uniform(-0.5, 0.5, p)
        y = X[:, :3] @ [1, -1, 0.5] + rng.standard_normal(n) + 0.5 * self.intercept
        # An argument is left out wherever it has its default, so that the defaults are tested too.
        options: dict[str, Any] = {} if self.loss == "square" else {"loss": self.loss}
        if self.loss == "logistic":
            y = np.where(y + 2 * rng.standard_normal(n) > 0, 1.0, 0.0)
        if self.loss == "huber" and self.intercept != self.weighted:
            options["huber_delta"] = rng.uniform(1.2, 2)
        if self.intercept:
            options["intercept"] = True
        if self.weighted:
            options["sample_weight"] = rng.uniform(0.3, 2.5, n)
        entry = np.abs(Call(X, y, options).pull(np.zeros(p), y.mean() * (self.loss != "logistic"))).max()
        call = Call(X, y, options | _penalty(rng, self.penalty, p, entry))
        return _with_feature(rng, call, self.feature)


def _penalty(rng: Rng, name: str, p: int, entry: float) -> dict[str, Any]:
    """`entry` is about the λ at which the first column enters the support."""
    # Without a ridge term the support must stay well short of the rows, or a leverage reaches 1.
    level = entry * (rng.uniform(0.1, 0.3) if name in RIDGED else rng.uniform(0.4, 0.6))
    options: dict[str, Any] = {"l2": rng.uniform(0.5, 4)} if name in RIDGED else {}
    if name in ("lasso", "elastic net"):
        options["l1"] = level
    if "groups" in name:
        # Groups are scattered over the columns, and their labels have gaps.
        options["groups"] = groups = 2 * rng.permutation(np.arange(p) % (p // 3 + 1))
        weights = level * rng.uniform(0.8, 1.4, groups.max() + 1)
        options["group_weights"] = weights
        if name == "groups and ridge":
            options["group_weights"] = dict(enumerate(weights)) | {0: 0.0}
        if name == "sparse groups":
            options |= {"l1": level / 2, "group_weights": weights / 2}
    if name == "smooth":
        B = rng.standard_normal((p // 2, p)) / 2
        smooth = Penalty(0.0, B=B, quartic=1.0)
        options = {"l2": 0.5, "penalty": alo.SmoothPenalty(smooth.gradient, smooth.hessian)}
    return options


def _with_feature(rng: Rng, call: Call, feature: str) -> Call:
    X, y, options = call.X.copy(), call.y.copy(), dict(call.options)
    accuracy = ILL_CONDITIONED if feature in _ILL_CONDITIONING else call.accuracy
    match feature:
        case "rows of weight 0":
            options["sample_weight"] = call.w * (np.arange(len(y)) % 9 != 1)
        case "a residual on the kink":
            X[1], y[1] = 0, 1
        case "an empty support":
            options["l1"] *= 100
        case "a repeated row":
            X[1] = X[0]
        case "a constant column":
            X[:, -1] = 2
        case "large offsets":
            X, y = X + 30, y if call.loss == "logistic" else y + 100
        case "small units":
            X, options["l2"] = X * 1e-5, options["l2"] * 1e-10
        case "large margins":
            y, options["l2"] = 1.0 * (X[:, 0] > X[:, 1]), 1e-3
        case "separable labels":
            y = 1.0 * (X[:, 0] > X[:, 1])
        case "a column for one row":
            X[:, -1] = np.arange(len(y)) == 2
        case "a far response":
            y[2] = 1e5
        case "a leverage near 1":
            X[:, -1], options["l2"] = np.arange(len(y)) == 2, 1e-7
        case "nearly equal columns":
            X[:, -1], options["l2"] = X[:, 0] + 3e-4 * rng.standard_normal(len(y)), 1e-6
        case "equal columns":
            X[:, -1], options["l2"] = X[:, 0], 1e-6
    return Call(X, y, options, accuracy)


_ILL_CONDITIONING = ("a leverage near 1", "nearly equal columns", "equal columns")
_FLAGS = (False, True)


def _combinations(penalties: Sequence[str]) -> Iterator[Recipe]:
    for loss, penalty, shape, intercept, weighted in product(
        LOSS_NAMES, penalties, (TALL_SHAPE, WIDE_SHAPE), _FLAGS, _FLAGS
    ):
        if penalty != "none":
            yield Recipe(loss, penalty, shape, intercept, weighted)
        elif shape == TALL_SHAPE:
            # With no penalty, a minimiser needs enough rows that no hyperplane separates the labels.
            yield Recipe(loss, penalty, (70, 4), intercept, weighted)


def _awkward() -> Iterator[Recipe]:
    for both in _FLAGS:
        for loss, shape in product(LOSS_NAMES, (TALL_SHAPE, WIDE_SHAPE)):
            yield Recipe(loss, "ridge", shape, both, True, "rows of weight 0")
        for loss, penalty in product(("square", "huber"), RIDGED):
            yield Recipe(loss, penalty, TALL_SHAPE, both, both, "a far response")
        for feature in ("a constant column", "small units", *_ILL_CONDITIONING):
            yield Recipe("square", "ridge", TALL_SHAPE, both, both, feature)
        for loss in LOSS_NAMES:
            yield Recipe(loss, "ridge", WIDE_SHAPE, both, both, "a repeated row")
            yield Recipe(loss, "ridge", TALL_SHAPE, True, both, "large offsets")
        yield Recipe("logistic", "elastic net", TALL_SHAPE, both, True, "rows of weight 0")
        yield Recipe("logistic", "ridge", TALL_SHAPE, both, both, "nearly equal columns")
        yield Recipe("logistic", "ridge", TALL_SHAPE, both, both, "small units")
        yield Recipe("logistic", "ridge", TALL_SHAPE, both, both, "large margins")
        yield Recipe("square", "ridge", (12, 12), both, both)
        yield Recipe("square", "lasso", TALL_SHAPE, both, both, "an empty support")
    yield Recipe("huber", "ridge", TALL_SHAPE, feature="a residual on the kink")


_LARGE = [
    Recipe("square", "ridge", (700, 100), True, True),  # Leverages in blocks of rows.
    Recipe("logistic", "ridge", (270, 90), True, True),  # Conjugate gradients, and refits in two batches.
    Recipe("square", "ridge", (280, 260)),  # The trace in blocks.
    Recipe("square", "lasso", (150, 60), True),  # Refits that follow the lasso's path.
    Recipe("square", "elastic net", (50, 1400), True, True),  # Refits on a working set of columns.
    Recipe("huber", "groups", (30, 400), True),
    Recipe("logistic", "elastic net", (30, 400)),
]


def _seeded(recipes: Sequence[Recipe]) -> list[dict[str, Recipe]]:
    return [{"recipe": replace(recipe, seed=seed)} for seed, recipe in enumerate(recipes)]


def predictor_calls() -> list[dict[str, Recipe]]:
    """What `alo_predict` and `loo_predict` accept."""
    return _seeded([*_combinations(PENALTY_NAMES), *_awkward(), *_LARGE])


def fit_calls() -> list[dict[str, Recipe]]:
    """`fit` also takes the smooth penalties of Example 1.1."""
    return predictor_calls() + _seeded(list(_combinations(["smooth"])))


def ridge_calls() -> list[dict[str, Recipe]]:
    cases = predictor_calls()
    return [case for case in cases if (case["recipe"].loss, case["recipe"].penalty) == ("square", "ridge")]


def undetermined_calls(penalty: str = "none") -> list[dict[str, Recipe]]:
    """With no penalty, the other rows leave some row's prediction open, or no minimiser exists."""
    kinds = [
        ("square", WIDE_SHAPE, ""),
        ("square", TALL_SHAPE, "a column for one row"),
        ("huber", TALL_SHAPE, "a column for one row"),
        ("logistic", TALL_SHAPE, "separable labels"),
    ]
    return _seeded(
        [
            Recipe(loss, penalty, shape, both, both, feature)
            for loss, shape, feature in kinds
            for both in _FLAGS
        ]
    )
