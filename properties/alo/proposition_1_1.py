"""Proposition 1.1: the derivative of b̂, and the deterministic steps toward (1.12) and (1.13)."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, equal, linalg, shrunk, sqrt
from verify.linalg import norm, operator_norm, squared_norm

from .fitted import LIPSCHITZ, LOSSES, REGULAR, Fit, Model
from .model_cases import LIPSCHITZ_LOSSES, models
from .near_misses import Shrink, all_of, each_shrunk
from .penalty import PENALTIES
from .scoring import CONDITION, FAMILY, Scoring, scored
from .setting import LARGEST_MU, ROOT, SMALL, covariance, row

CONDITIONS = [LOSSES, PENALTIES, SMALL]
GENERAL = [*CONDITIONS, LARGEST_MU, ROOT]
DERIVATIVE = r"\frac{\partial\hat b}{\partial x_{ij}}=\hat A(-e_jL_i'-X^TDe_i\hat b_j)"
KKT_PRODUCT = r"\hat b^T(\partial R(\hat b)-\partial R(0))=%s\hat b^T\sum_ix_iL_i'"


@claim(
    "alo/proposition-1.1/invertible",
    given=models(losses=LIPSCHITZ_LOSSES),
    expect="refuted",
    conditions=[
        "An invertible Â keeps the rank of a family of vectors: the two ranks are compared.",
        REGULAR,
    ],
    latex=DERIVATIVE + r",\quad\hat A\text{ invertible}",
)
def invertible(model: Model) -> Relation:
    """Almost everywhere, ∂b̂/∂x_ij = Â(-e_j L'_i - X'De_i b̂_j) for some invertible matrix Â.

    This is in the statement of Proposition 1.1, just before (1.11). With an ℓ1 or group-lasso term, a
    coefficient stays at zero on an open set of designs. The derivatives then span fewer dimensions than the
    vectors to which Â is applied, so no invertible Â fits; the matrices of Examples 1.2 and 1.3 are
    themselves singular. It is enough to drop the word: Â is never inverted, so (1.11)-(1.13) survive.
    """
    assume(model.loss in LIPSCHITZ_LOSSES)
    fit, p = Fit(model), model.X.shape[1]
    return equal(linalg.rank(fit.slopes("X").reshape(p, -1)), linalg.rank(fit.forcing().reshape(p, -1)))


@claim(
    "alo/proposition-1.1/derivative",
    given=models(),
    effort=0.25,
    repairs="alo/proposition-1.1/invertible",
    controls=[control("a plus sign on the second term", sign=-1)],
    conditions=[REGULAR, *CONDITIONS],
    latex=DERIVATIVE + r",\quad\hat A\succeq0",
)
def derivative(model: Model, *, sign: int = 1) -> Conclusion:
    """Almost everywhere, ∂b̂/∂x_ij = Â(-e_j L'_i - X'De_i b̂_j) for some matrix Â, which may be singular.
    For the penalties of Examples 1.1-1.3 it is positive semi-definite.
    """
    fit = Fit(model)
    formula = equal(fit.slopes("X"), -np.tensordot(fit.A, fit.forcing(sign), 1), informative=fit.b.any())
    block = fit.A[np.ix_(fit.support, fit.support)]
    return [formula, at_most(0, linalg.eigenvalues(block), informative=False)]


@claim(
    "alo/proposition-1.1/eq-1.11",
    given=models("root"),
    effort=0.3,
    controls=[shrunk(0.99)],
    conditions=["Â is that of Examples 1.1-1.3.", *GENERAL],
    uses=["alo/eq-1.10"],
    latex=r"\|\Sigma^{1/2}\hat A\Sigma^{1/2}\|_{op}\le(n\mu)^{-1}",
)
def eq_1_11(model: Model, root: Any) -> Relation:
    """If R is (nμ, Σ)-strongly convex, the operator norm of Σ^{1/2} Â Σ^{1/2} is at most 1/(nμ)."""
    covariance(root, model.X.shape[1])
    A = Fit(model).A
    return at_most(operator_norm(root @ A @ root), 1 / model.penalty.n_mu(root), informative=A.any())


@claim(
    "alo/proposition-1.1/derivative-norms",
    given=models(),
    effort=0.3,
    role="step",
    controls=[shrunk(0.45)],
    conditions=[REGULAR, *CONDITIONS],
    uses=["alo/proposition-1.1/derivative"],
    latex=r"\sum_{i,j}\Bigl\|\frac{\partial\hat b}{\partial x_{ij}}\Bigr\|_2^2"
    r"\le2\|\hat A\|_F^2\sum_iL_i'^2+2\|\hat AX^TD\|_F^2\|\hat b\|_2^2",
)
def derivative_norms(model: Model) -> Relation:
    """Σ_ij ‖∂b̂/∂x_ij‖² <= 2 ‖Â‖_F² Σ_i L'_i² + 2 ‖ÂX'D‖_F² ‖b̂‖²."""
    fit = Fit(model)
    first = squared_norm(fit.A) * squared_norm(fit.score)
    second = squared_norm(fit.A @ model.X.T * fit.D) * squared_norm(fit.b)
    return at_most(squared_norm(fit.slopes("X")), 2 * (first + second), informative=first > 0)


def both_fits(model: Model, i: Any) -> tuple[Fit, Fit, int]:
    """b̂ and b^i. A row of zeros is left out of the search: the two are then the same."""
    i = row(i, model.X)
    assume(model.X[i].any())
    return Fit(model), Fit(model.without(i)), i


@claim(
    "alo/proposition-1.1/eq-1.14",
    given=models("root", "i"),
    effort=0.3,
    role="step",
    controls=each_shrunk({"(1.14)": 0.95, "strong convexity": 0.99}),
    conditions=["The paper has Σ = I here; this is its form after the change of variable.", *GENERAL],
    uses=["alo/eq-1.10"],
    latex=r"n\mu\|\Sigma^{1/2}(\hat b-b^i)\|_2\le\|\Sigma^{-1/2}x_i\|_2|L_i'|",
)
def eq_1_14(model: Model, root: Any, i: Any, *, shrink: Shrink = None) -> Conclusion:
    """nμ ‖Σ^{1/2}(b̂ - b^i)‖ <= ‖Σ^{-1/2}x_i‖ |L'_i|. On the way, the KKT conditions bound nμ ‖Σ^{1/2}(b̂ -
    b^i)‖² by -(b̂ - b^i)'x_i L'_i minus a sum over the other rows, none of whose terms is negative.
    """
    covariance(root, model.X.shape[1])
    fit, left_out, i = both_fits(model, i)
    n_mu, change, x = model.penalty.n_mu(root), fit.b - left_out.b, model.X[i]
    terms = (left_out.X @ change) * (fit.score - left_out.score)
    distance, own = norm(root @ change), -(change @ x) * fit.score[i]
    moved = distance > 2.0**-20
    relations = {
        "(1.14)": at_most(
            n_mu * distance, norm(linalg.solve(root, x)) * abs(fit.score[i]), informative=moved
        ),
        "strong convexity": at_most(n_mu * distance**2, own - terms.sum(), informative=moved),
        "convexity": at_most(own - terms, own, informative=False),
    }
    return all_of(relations, shrink)


@claim(
    "alo/proposition-1.1/kkt-product",
    given=models(),
    role="step",
    expect="refuted",
    conditions=["The subgradient at 0 is 0, as R is minimised there.", *CONDITIONS],
    latex=KKT_PRODUCT % "",
)
def kkt_product(model: Model, *, sign: int = 1) -> Relation:
    """For the subgradient u of R at b̂ that the KKT conditions give, b̂'u = b̂' Σ_i x_i L'_i.

    In the proof of Proposition 1.1, in the line before (1.15), the right side needs a minus sign, as in the
    KKT conditions above it. The next step is the Cauchy-Schwarz inequality, so (1.15) and (1.16) hold as
    printed.
    """
    fit = Fit(model)
    product = fit.b @ model.penalty.gradient(fit.b)
    return equal(product, sign * (fit.predictions @ fit.score), informative=fit.b.any())


@claim(
    "alo/proposition-1.1/kkt-product/repaired",
    given=models(),
    effort=0.2,
    repairs="alo/proposition-1.1/kkt-product",
    controls=[control("a plus sign", sign=1)],
    conditions=CONDITIONS,
    latex=KKT_PRODUCT % "-",
)
def kkt_product_repaired(model: Model, *, sign: int = -1) -> Relation:
    """For the subgradient u of R at b̂ that the KKT conditions give, b̂'u = -b̂' Σ_i x_i L'_i."""
    return kkt_product(model, sign=sign)


def _norm_bound(fit: Fit, X: Any, root: Any, score: Any) -> Relation:
    covariance(root, X.shape[1])
    bound = operator_norm(X @ linalg.inverse(root)) * sqrt(len(X)) * abs(score).max()
    return at_most(fit.model.penalty.n_mu(root) * norm(root @ fit.b), bound, informative=fit.b.any())


@claim(
    "alo/proposition-1.1/eq-1.15",
    given=models("root"),
    effort=0.3,
    role="step",
    controls=[shrunk(0.95)],
    conditions=GENERAL,
    uses=["alo/proposition-1.1/kkt-product/repaired", "alo/eq-1.10"],
    latex=r"n\mu\|\Sigma^{1/2}\hat b\|_2\le\|X\Sigma^{-1/2}\|_{op}\sqrt n\max_l|L_l'|",
)
def eq_1_15(model: Model, root: Any) -> Relation:
    """If R is minimised at 0, then nμ ‖Σ^{1/2}b̂‖ <= ‖XΣ^{-1/2}‖_op √n max_l |L'_l|."""
    fit = Fit(model)
    return _norm_bound(fit, model.X, root, fit.score)


@claim(
    "alo/proposition-1.1/eq-1.16",
    given=models("root", "i"),
    effort=0.6,
    role="step",
    controls=[shrunk(0.55)],
    conditions=["n >= 2, so that a row is left.", *GENERAL],
    uses=["alo/proposition-1.1/eq-1.15"],
    latex=r"n\mu\|\Sigma^{1/2}b^i\|_2\le\|X\Sigma^{-1/2}\|_{op}\sqrt n\max_{l\ne i}|L_{y_l}'(x_l^Tb^i)|",
)
def eq_1_16(model: Model, root: Any, i: Any) -> Relation:
    """If R is minimised at 0, then nμ ‖Σ^{1/2}b^i‖ <= ‖XΣ^{-1/2}‖_op √n max_{l≠i} |L'(x_l'b^i)|."""
    i = row(i, model.X)
    assume(len(model.X) >= 2)
    left_out = Fit(model.without(i))
    return _norm_bound(left_out, model.X, root, np.delete(left_out.score, i))


@claim(
    "alo/proposition-1.1/test-function",
    given=scored(models("root", "i", losses=LIPSCHITZ_LOSSES), regular=False),
    role="reading",
    expect="refuted",
    conditions=[FAMILY, LIPSCHITZ, PENALTIES, ROOT],
    latex=r"|g(x_i^Tb^i+C_i,y_i)-g(x_i^Tb^i,y_i)|\le|C_i|(1+|x_i^Tb^i|+|C_i+x_i^Tb^i|)",
)
def increment(model: Model, root: Any, i: Any, g: Scoring) -> Relation:
    """If sup_y |g(x, y) - g(x, y)| <= |x - x'| (1 + |x| + |x'|), the term of row i in (1.13) is at most
    |C_i| (1 + |x_i'b^i| + |C_i + x_i'b^i|), where C_i = x_i'(b̂ - b^i) + tr[ΣÂ] L'_i.

    This is the last step in the proof of Proposition 1.1. Read literally, the condition before (1.13)
    subtracts g(x, y) from itself, so every g meets it, however steep. The second term should be g(x', y).
    With that, the step holds and (1.13) survives.
    """
    assume(model.loss in LIPSCHITZ_LOSSES)
    Sigma = covariance(root, model.X.shape[1])
    fit, left_out, i = both_fits(model, i)
    corrected = fit.predictions + fit.score * np.trace(Sigma @ fit.A)
    return g.increments(corrected[[i]], (model.X @ left_out.b)[[i]], model.y[[i]])


@claim(
    "alo/proposition-1.1/test-function/repaired",
    given=scored(models("root", "i", losses=LIPSCHITZ_LOSSES), regular=True),
    effort=0.25,
    repairs="alo/proposition-1.1/test-function",
    controls=[shrunk(0.8)],
    conditions=[FAMILY, LIPSCHITZ, PENALTIES, ROOT, SMALL],
    latex=CONDITION,
)
def increment_repaired(model: Model, root: Any, i: Any, g: Scoring) -> Relation:
    """The bound on the term of row i holds if sup_y |g(x, y) - g(x', y)| <= |x - x'| (1 + |x| + |x'|)."""
    assume(g.is_regular)
    return increment(model, root, i, g)
