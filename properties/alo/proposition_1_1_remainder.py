"""Proposition 1.1: from the Stein remainder B_i to the term C_i of (1.12)."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Relation, at_most, claim, control, equal, linalg, shrunk
from verify.linalg import norm, operator_norm

from .fitted import REGULAR, Fit, Model
from .model_cases import models, weakly_penalised
from .proposition_1_1 import CONDITIONS, both_fits
from .setting import WHITE

UNIT = "w is scaled to length 1, unless it is 0."


def _split(fit: Fit, slopes: Any, left_out: Any, i: int, w: Any) -> list[Any]:
    """C_i, B_i and the three terms of their difference, the last without its sign."""
    x, change, A, ww = fit.model.X[i], fit.b - left_out, fit.A, linalg.projection(w[:, None])
    P = linalg.identity(len(w)) - ww
    C = x @ change + np.trace(A) * fit.score[i]
    B = x @ P @ change - np.trace(P @ slopes[:, i])
    return [C, B, x @ ww @ change, np.trace(ww @ A) * fit.score[i], (fit.b @ P @ A @ x) * fit.D[i]]


@claim(
    "alo/proposition-1.1/remainder",
    given=models("i", "w"),
    effort=0.2,
    role="step",
    controls=[control("a plus sign on the last term", sign=1)],
    conditions=[UNIT, WHITE, REGULAR, *CONDITIONS],
    uses=["alo/proposition-1.1/derivative"],
    latex=r"C_i-B_i=U_iw^T(\hat b-b^i)+\operatorname{tr}[ww^T\hat A]L_i'-\hat b^TP\hat Ax_iL_i''",
)
def remainder(model: Model, i: Any, w: Any, *, sign: int = -1) -> Relation:
    """Let P = I - ww', C_i = x_i'(b̂ - b^i) + tr[Â] L'_i and B_i = x_i'P(b̂ - b^i) - Σ_j e_j'P ∂b̂/∂x_ij.
    Then C_i - B_i = x_i'ww'(b̂ - b^i) + tr[ww'Â] L'_i - b̂'PÂx_i L''_i.
    """
    assume(w.shape == model.X.shape[1:])
    fit, left_out, i = both_fits(model, i)
    C, B, index, trace, curvature = _split(fit, fit.slopes("X"), left_out.b, i, w)
    # C_i can vanish, so one of its two terms is added to both sides.
    moved = model.X[i] @ (fit.b - left_out.b)
    return equal(C + moved, B + index + trace + sign * curvature + moved, informative=fit.A.any())


@claim(
    "alo/proposition-1.1/triangle",
    given=models("w") | weakly_penalised("w"),
    effort=1.3,
    role="step",
    controls=[
        shrunk(0.9),
        control("no term in U_i", index_term=0),
        control("no last term", last_term=0),
    ],
    conditions=[
        "Stated for each data set. The printed display, with a mean under each root, follows by Minkowski.",
        UNIT,
        WHITE,
        REGULAR,
        *CONDITIONS,
    ],
    uses=["alo/proposition-1.1/remainder"],
    latex=r"\|C\|_2\le\|B\|_2+\Bigl(\sum_i(U_iw^T(\hat b-b^i))^2\Bigr)^{1/2}"
    r"+\|\hat A\|_{op}\Bigl(\sum_iL_i'^2\Bigr)^{1/2}+\|\hat b^TP\hat AX^TD\|_F",
)
def triangle(model: Model, w: Any, *, index_term: int = 1, last_term: int = 1) -> Relation:
    """As vectors over the rows, ‖C‖ <= ‖B‖ + ‖(x_i'ww'(b̂ - b^i))_i‖ + ‖Â‖_op ‖L'‖ + ‖b̂'PÂX'D‖."""
    assume(w.shape == model.X.shape[1:])
    fit = Fit(model)
    slopes = fit.slopes("X")
    rows = [_split(fit, slopes, Fit(model.without(i)).b, i, w) for i in range(len(model.X))]
    C, B, index, _, curvature = map(norm, np.array(rows).T)
    bound = B + index_term * index + operator_norm(fit.A) * norm(fit.score) + last_term * curvature
    return at_most(C, bound, informative=fit.A.any() and C > 2.0**-20)
