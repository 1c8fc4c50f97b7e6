"""Strategies of models: forwards from the data, or backwards from a b̂ that meets the KKT conditions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from .literal_fit import Regression
from .matrix_cases import DESIGNS, Case, Rng, covariance_root, design, dyadic, halves, seeds, shapes, sizes
from .penalty import Penalty

ALL_LOSSES = ("square", "huber", "logistic")
LIPSCHITZ_LOSSES = ("huber", "logistic")
ALL_PENALTIES = ("ridge", "elastic net", "group lasso", "smooth")
SCALES = st.integers(-8, 10).map(dyadic)


def _penalty(rng: Rng, kind: str, p: int, level: float) -> Penalty:
    """`level` is the scale of λ. Its factor 5 makes a group along (3, 4) have a dyadic gradient."""
    l2 = 2.0 ** int(rng.integers(-2, 2))
    match kind:
        case "elastic net":
            return Penalty(l2, l1=level * 5 / 4 * 2.0 ** int(rng.integers(-3, 1)))
        case "group lasso":
            groups = "".join(rng.permutation(list("aabb"[:p])))
            weights = level * 5 / 4 * 2.0 ** rng.integers(-3, 1, len(set(groups)))
            return Penalty(l2, groups=groups, group_weights=weights)
        case "quadratic" | "smooth":
            B = halves(rng, int(rng.integers(1, p + 1)), p)
            return Penalty(l2, B=B, quartic=0.0 if kind == "quadratic" else 4.0 ** int(rng.integers(0, 3)))
    return Penalty(l2)


def _any_design(rng: Rng, n: int, p: int) -> np.ndarray:
    return design(rng, DESIGNS[rng.integers(len(DESIGNS))], n, p)


def _sparse(rng: Rng, p: int) -> np.ndarray:
    return halves(rng, p) * (rng.random(p) < 0.7) + 0.0


def _extras(rng: Rng, n: int, p: int, names: Sequence[str]) -> Case:
    parts = {
        "root": lambda: covariance_root(rng, p),
        "i": lambda: int(rng.integers(n)),
        "y": lambda: halves(rng, n),
        "mirror": lambda: halves(rng, n),
    }
    return {name: parts[name]() if name in parts else _sparse(rng, p) for name in names}


def _kinds(losses: Sequence[str], penalties: Sequence[str]) -> st.SearchStrategy[tuple[str, str]]:
    return st.sampled_from([(loss, penalty) for penalty in penalties for loss in losses])


def models(
    *names: str,
    losses: Sequence[str] = ALL_LOSSES,
    penalties: Sequence[str] = ALL_PENALTIES,
    scales: st.SearchStrategy[float] = SCALES,
) -> st.SearchStrategy[Case]:
    """A model, and the named extras: `root` is Σ^{1/2}, `i` is a row, `y` and `mirror` have n entries, and
    any other name is a sparse vector of p entries.
    """

    def build(drawn: tuple[Any, ...]) -> Case:
        (n, p), scale, (loss, kind), rng = drawn
        X = scale * _any_design(rng, n, p)
        y = (
            rng.integers(0, 2, n) * 1.0
            if loss == "logistic"
            else halves(rng, n) * dyadic(int(rng.integers(-4, 8)))
        )
        # The prime 67 keeps λ clear of the ties that round numbers make.
        penalty = _penalty(rng, kind, p, scale * 67 / 64)
        return {"model": Regression(X, y, loss, penalty), **_extras(rng, n, p, names)}

    return st.tuples(shapes, scales, _kinds(losses, penalties), seeds).map(build)


def weakly_penalised(*names: str) -> st.SearchStrategy[Case]:
    """`models` with short rows and a small ridge term, where tr[Â] can exceed the weights W_i."""

    def build(drawn: tuple[Case, float]) -> Case:
        case, share = drawn
        model = case["model"]
        return case | {"model": replace(model, penalty=replace(model.penalty, l2=model.penalty.l2 * share))}

    short = models(*names, scales=st.integers(-12, -3).map(dyadic))
    return st.tuples(short, st.integers(-20, -6).map(dyadic)).map(build)


def penalties(*names: str) -> st.SearchStrategy[Case]:
    def build(drawn: tuple[Any, ...]) -> Case:
        p, kind, rng = drawn
        return {"R": _penalty(rng, kind, p, 1), **_extras(rng, 1, p, names)}

    return st.tuples(sizes, st.sampled_from([*ALL_PENALTIES, "quadratic"]), seeds).map(build)


def _coefficients(rng: Rng, R: Penalty, p: int) -> np.ndarray:
    b = _sparse(rng, p)
    for letter in sorted(set(R.groups)):
        G = [j for j in range(p) if R.groups[j] == letter]
        b[G] = b[G[0]] * np.array([1, 0.75])[: len(G)]
    return b


def solutions(*names: str, sign: int = -1) -> st.SearchStrategy[Case]:
    """A model and a b for which sign · X'L' is exactly a subgradient of R: with -1, b is the minimiser.

    The residuals and the subgradient are drawn first. The first row of X is then solved for, and y follows.
    """

    def build(drawn: tuple[Any, ...]) -> Case:
        (n, p), (loss, kind), rng = drawn
        R = _penalty(rng, kind, p, 1)
        b, X, residuals = _coefficients(rng, R, p), _any_design(rng, n, p), halves(rng, n)
        residuals[0] = np.sign(residuals[0]) * 2.0 ** int(rng.integers(-1, 2))
        score = residuals if loss == "square" else np.clip(residuals, -1, 1)
        subgradient = halves(rng, p) * min(R.group_weights, default=R.l1) / 4
        subgradient[R.support(b)] = R.gradient(b)[R.support(b)]
        X[0] = (sign * subgradient - score[1:] @ X[1:]) / score[0]
        return {"model": Regression(X, X @ b - residuals, loss, R), "b": b, **_extras(rng, n, p, names)}

    kinds = _kinds(("square", "huber"), ("ridge", "elastic net", "group lasso", "quadratic"))
    return st.tuples(shapes, kinds, seeds).map(build)
