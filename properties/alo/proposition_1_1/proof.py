"""The proof of Proposition 1.1, as far as (1.16): Stein's formula, and the bounds from strong convexity."""

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Conclusion, Relation, at_most, claim, control, equal, finding, linalg, shrunk, sqrt
from verify.linalg import norm, operator_norm, squared_norm
from verify.statistical import mean_claim

from ..support.literal_fit import REGRESSIONS, REGULAR, WITH_COVARIANCE, LiteralFit, Regression, both_fits
from ..support.model_cases import models
from ..support.regression_families import ROBUST, FittedData
from ..support.setting import ROOT, covariance, row
from ..support.small_cases import ONE, between, small_models

KKT_PRODUCT = r"\hat b^T(\partial R(\hat b)-\partial R(0))=%s\hat b^T\sum_ix_iL_i'"
# The two terms of a derivative add up where one residual is beyond the kink and the other is not.
AROUND_THE_KINK = small_models("huber", rows=2, X=between(1.5, 2), y=between(0, 5), l2=1 / 16)
# (1.16) nears √(1 - 1/n) as row i shrinks, if the others are equal and every |L'_l| is 1.
FAR_RESPONSES = small_models("huber", rows=4, X=between(0.25, 1), y=between(4, 8), root=ONE, i=st.just(0))


@claim(
    "alo/proposition-1.1/change-of-variable",
    given=models("root", "w"),
    effort=0.25,
    role="step",
    controls=[shrunk(0.99, only="derivative"), control("Â is not transformed", transformed=False)],
    conditions=["The derivative in X̃ comes from that in X by the chain rule.", REGULAR, *REGRESSIONS, ROOT],
    uses=["alo/proposition-1.1/derivative"],
    latex=r"\tilde X=X\Sigma^{-1/2},\quad\tilde b=\Sigma^{1/2}\hat b\implies"
    r"\tilde A=\Sigma^{1/2}\hat A\Sigma^{1/2},\quad\operatorname{tr}\tilde A=\operatorname{tr}[\Sigma\hat A]",
)
def change_of_variable(model: Regression, root: Any, w: Any, *, transformed: bool = True) -> Conclusion:
    """Let X̃ = XΣ^{-1/2}, b̃ = Σ^{1/2}b̂ and w̃ = Σ^{1/2}w. The derivative formula holds for b̃ and X̃ with the
    matrix Σ^{1/2}ÂΣ^{1/2}, whose trace is tr[ΣÂ], and (I - Σww')x_i is Σ^{1/2}(I - w̃w̃')x̃_i.

    The fitted values do not change, so this carries (1.12) and (1.13) from Σ = I to any invertible Σ.
    """
    X, Sigma = model.X, covariance(root, model.X.shape[1])
    assume(w.shape == X.shape[1:])
    fit, identity = LiteralFit(model), linalg.identity(len(root))
    white_X, white_b, white_w = X @ linalg.inverse(root), root @ fit.b, root @ w
    white_A = root @ fit.A @ root if transformed else fit.A
    # In both, the axes are those of b̃, i and j.
    slopes = np.tensordot(root, fit.slopes("X"), 1) @ root
    forcing = identity[:, None, :] * fit.score[:, None] + (white_X.T * fit.D)[:, :, None] * white_b
    sides = {
        "derivative": (slopes, -np.tensordot(white_A, forcing, 1)),
        "trace": (np.trace(white_A), np.trace(Sigma @ fit.A)),
        "index": (X - np.outer(X @ w, Sigma @ w), (white_X - np.outer(white_X @ white_w, white_w)) @ root),
    }
    informative = fit.b.any() and (Sigma != identity).any()
    return {name: equal(lhs, rhs, informative=informative) for name, (lhs, rhs) in sides.items()}


@mean_claim(
    "alo/proposition-1.1/second-order-stein",
    n=32,
    within=4,
    given=replace(ROBUST, correlation=0, l1=0, nu=1),
    replicates=200,
    role="step",
    controls=[control("B_i without the divergence", divergence=0)],
    conditions=[
        "Σ = I, summed over i.",
        "The sum on the right stays below 4 on every draw, which is checked.",
    ],
    latex=r"\mathbb E[B_i^2]\le\mathbb E\Bigl[\|P(\hat b-b^i)\|^2"
    r"+\sum_{j=1}^p\Bigl\|\frac{\partial\hat b}{\partial x_{ij}}\Bigr\|^2\Bigr]",
)
def second_order_stein(sample: FittedData, *, divergence: float = 1) -> Relation:
    """With P = I - ww' and B_i = x_i'P(b̂ - b^i) - Σ_j e_j'P ∂b̂/∂x_ij, the mean of B_i² is at most that of
    ‖P(b̂ - b^i)‖² + Σ_j ‖∂b̂/∂x_ij‖².
    """
    fit, X = sample.fit, sample.X
    b, A, score, D = fit.coefficients, fit.A, fit.first_derivatives, fit.second_derivatives
    P = np.eye(len(b)) - np.outer(sample.w, sample.w)
    moves = (b - fit.loo_coefficients) @ P
    jacobians = -A @ (score[:, None, None] * np.eye(len(b)) + (D[:, None] * X)[:, :, None] * b)
    B = (X * moves).sum(1) - divergence * np.einsum("jk,ikj->i", P, jacobians)
    return at_most(squared_norm(B), squared_norm(moves) + squared_norm(jacobians))


@claim(
    "alo/proposition-1.1/derivative-norms",
    given=models() | AROUND_THE_KINK,
    effort=0.6,
    role="step",
    controls=[shrunk(0.78)],
    conditions=[REGULAR, *REGRESSIONS],
    uses=["alo/proposition-1.1/derivative"],
    latex=r"\sum_{i,j}\Bigl\|\frac{\partial\hat b}{\partial x_{ij}}\Bigr\|_2^2"
    r"\le2\|\hat A\|_F^2\sum_iL_i'^2+2\|\hat AX^TD\|_F^2\|\hat b\|_2^2",
)
def derivative_norms(model: Regression) -> Relation:
    """Σ_ij ‖∂b̂/∂x_ij‖² <= 2 ‖Â‖_F² Σ_i L'_i² + 2 ‖ÂX'D‖_F² ‖b̂‖²."""
    fit = LiteralFit(model)
    first = squared_norm(fit.A) * squared_norm(fit.score)
    second = squared_norm(fit.A @ model.X.T * fit.D) * squared_norm(fit.b)
    return at_most(squared_norm(fit.slopes("X")), 2 * (first + second), informative=first > 0)


@claim(
    "alo/proposition-1.1/eq-1.14",
    given=models("root", "i"),
    role="step",
    controls=[shrunk(0.95, only="(1.14)"), shrunk(0.99, only="strong convexity")],
    conditions=["The paper has Σ = I here; this is its form after the change of variable.", *WITH_COVARIANCE],
    uses=["alo/eq-1.10"],
    latex=r"n\mu\|\Sigma^{1/2}(\hat b-b^i)\|_2\le\|\Sigma^{-1/2}x_i\|_2|L_i'|",
)
def eq_1_14(model: Regression, root: Any, i: Any) -> Conclusion:
    """nμ ‖Σ^{1/2}(b̂ - b^i)‖ <= ‖Σ^{-1/2}x_i‖ |L'_i|. On the way, the KKT conditions bound nμ ‖Σ^{1/2}(b̂ -
    b^i)‖² by -(b̂ - b^i)'x_i L'_i minus a sum over the other rows, none of whose terms is negative.
    """
    covariance(root, model.X.shape[1])
    fit, left_out, i = both_fits(model, i)
    n_mu, change, x = model.penalty.n_mu(root), fit.b - left_out.b, model.X[i]
    terms = (left_out.X @ change) * (fit.score - left_out.score)
    distance, own = norm(root @ change), -(change @ x) * fit.score[i]
    moved = distance > 2.0**-20
    return {
        "(1.14)": at_most(
            n_mu * distance, norm(linalg.solve(root, x)) * abs(fit.score[i]), informative=moved
        ),
        "strong convexity": at_most(n_mu * distance**2, own - terms.sum(), informative=moved),
        "convexity": at_most(own - terms, own, informative=False),
    }


@claim(
    "alo/proposition-1.1/kkt-product",
    given=models(),
    role="step",
    expect="refuted",
    conditions=["The subgradient at 0 is 0, as R is minimised there.", *REGRESSIONS],
    latex=KKT_PRODUCT % "",
)
def kkt_product(model: Regression) -> Relation:
    """For the subgradient u of R at b̂ that the KKT conditions give, b̂'u = b̂' Σ_i x_i L'_i.

    In the proof of Proposition 1.1, in the line before (1.15), the right side needs a minus sign, as in the
    KKT conditions above it. The next step is the Cauchy-Schwarz inequality, so (1.15) and (1.16) hold as
    printed.
    """
    fit = LiteralFit(model)
    u = model.penalty.gradient(fit.b)
    return equal(fit.b @ u, fit.predictions @ fit.score, informative=fit.b.any())


@claim(
    "alo/proposition-1.1/kkt-product/repaired",
    given=models(),
    effort=0.2,
    repairs="alo/proposition-1.1/kkt-product",
    controls=[control("no minus sign", sign=1), shrunk(0.99)],
    conditions=REGRESSIONS,
    latex=KKT_PRODUCT % "-",
)
def kkt_product_repaired(model: Regression, *, sign: int = -1) -> Relation:
    """For the subgradient u of R at b̂ that the KKT conditions give, b̂'u = -b̂' Σ_i x_i L'_i."""
    fit = LiteralFit(model)
    u = model.penalty.gradient(fit.b)
    return equal(fit.b @ u, sign * (fit.predictions @ fit.score), informative=fit.b.any())


finding(
    "A sign is missing in the KKT product before (1.15)",
    severity="slip",
    shown_by=[kkt_product],
    repair="Insert a minus sign. The next step takes absolute values, so (1.15) and (1.16) are unchanged.",
)


def _norm_bound(fit: LiteralFit, X: Any, root: Any, score: Any) -> Relation:
    covariance(root, X.shape[1])
    bound = operator_norm(X @ linalg.inverse(root)) * sqrt(len(X)) * abs(score).max()
    return at_most(fit.model.penalty.n_mu(root) * norm(root @ fit.b), bound, informative=fit.b.any())


@claim(
    "alo/proposition-1.1/eq-1.15",
    given=models("root"),
    role="step",
    controls=[shrunk(0.95)],
    conditions=WITH_COVARIANCE,
    uses=["alo/proposition-1.1/kkt-product/repaired", "alo/eq-1.10"],
    latex=r"n\mu\|\Sigma^{1/2}\hat b\|_2\le\|X\Sigma^{-1/2}\|_{op}\sqrt n\max_l|L_l'|",
)
def eq_1_15(model: Regression, root: Any) -> Relation:
    """If R is minimised at 0, then nμ ‖Σ^{1/2}b̂‖ <= ‖XΣ^{-1/2}‖_op √n max_l |L'_l|."""
    fit = LiteralFit(model)
    return _norm_bound(fit, model.X, root, fit.score)


@claim(
    "alo/proposition-1.1/eq-1.16",
    given=models("root", "i") | FAR_RESPONSES,
    effort=0.4,
    role="step",
    controls=[shrunk(0.78)],
    conditions=["n >= 2, so that a row is left.", *WITH_COVARIANCE],
    uses=["alo/proposition-1.1/eq-1.15"],
    latex=r"n\mu\|\Sigma^{1/2}b^i\|_2\le\|X\Sigma^{-1/2}\|_{op}\sqrt n\max_{l\ne i}|L_{y_l}'(x_l^Tb^i)|",
)
def eq_1_16(model: Regression, root: Any, i: Any) -> Relation:
    """If R is minimised at 0, then nμ ‖Σ^{1/2}b^i‖ <= ‖XΣ^{-1/2}‖_op √n max_{l≠i} |L'(x_l'b^i)|."""
    i = row(i, model.X)
    assume(len(model.X) >= 2)
    left_out = LiteralFit(model.without(i))
    return _norm_bound(left_out, model.X, root, np.delete(left_out.score, i))
