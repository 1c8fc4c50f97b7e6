"""Examples 1.1-1.3: the matrix Â of the derivative formula, for three kinds of penalty."""

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, equal, linalg, shrunk
from verify.reference.alo import literal

from .fitted import LOSSES, REGULAR, Fit, Model
from .matrix_cases import settings
from .model_cases import models
from .penalty import PENALTIES, Penalty
from .setting import SMALL

CONDITIONS = ["ν > 0.", LOSSES, REGULAR, SMALL]
IGNORES_SUPPORT = control("every coordinate in the support", everywhere=True)


def _derivative(fit: Fit, curved: Penalty, everywhere: bool = False) -> Relation:
    """The formula of Proposition 1.1, with the Â that has the Hessian of `curved` on the support."""
    S = np.arange(len(fit.b)) if everywhere else fit.support
    hessian = linalg.identity(len(fit.b)) * curved.l2
    hessian[np.ix_(*[curved.support(fit.b)] * 2)] = curved.hessian(fit.b)
    A = literal.a_hat(fit.X, fit.D, hessian[np.ix_(S, S)], S)
    return equal(fit.slopes("X"), -np.tensordot(A, fit.forcing(), 1), informative=fit.b.any())


@claim(
    "alo/example-1.1",
    given=models(penalties=["smooth", "smooth", "quadratic", "ridge"]),
    effort=0.2,
    controls=[control("the Hessian at 0", at_zero=True)],
    conditions=["R(b) = nν‖b‖²/2 + Σ_k (u_k²/2 + κu_k⁴/4), with u = Bb.", *CONDITIONS],
    latex=r"\hat A=(X^TDX+\nabla^2R(\hat b))^{-1}",
)
def smooth(model: Model, *, at_zero: bool = False) -> Conclusion:
    """If R is twice differentiable, the derivative formula of Proposition 1.1 holds with
    Â = (X'DX + ∇²R(b̂))⁻¹: it solves the differentiated KKT conditions.
    """
    assume(model.penalty.is_smooth)
    return _derivative(Fit(model), replace(model.penalty, quartic=0) if at_zero else model.penalty)


@claim(
    "alo/example-1.2",
    given=models(penalties=["elastic net"]),
    effort=0.25,
    controls=[IGNORES_SUPPORT, control("2nν in place of nν", ridge=2)],
    conditions=CONDITIONS,
    latex=r"\hat A_{\hat S,\hat S}=(X_{\hat S}^TDX_{\hat S}+n\nu I)^{-1}",
)
def elastic_net(model: Model, *, everywhere: bool = False, ridge: int = 1) -> Relation:
    """For R = λ‖b‖₁ + nν‖b‖²/2, the derivative formula of Proposition 1.1 holds with the Â that is
    (X_S'DX_S + nνI)⁻¹ on the support S of b̂, and zero elsewhere.
    """
    R = model.penalty
    assume(R.B is None and not R.groups)
    return _derivative(Fit(model), replace(R, l2=ridge * R.l2), everywhere)


@claim(
    "alo/example-1.3",
    given=models(penalties=["group lasso"]),
    effort=0.25,
    controls=[IGNORES_SUPPORT, control("no curvature from the groups", curved=False)],
    conditions=CONDITIONS,
    latex=r"\hat A_{\hat S,\hat S}=\Bigl(X_{\hat S}^TDX_{\hat S}+n\nu I+\sum_{k\in\hat T}"
    r"\frac{\lambda_k}{\|\hat b_{G_k}\|}\Bigl(I-\frac{\hat b_{G_k}\hat b_{G_k}^T}{\|\hat b_{G_k}\|^2}\Bigr)"
    r"\Bigr)^{-1}",
)
def group_lasso(model: Model, *, everywhere: bool = False, curved: bool = True) -> Relation:
    """For R = Σ_k λ_k ‖b_G‖ + nν‖b‖²/2, the derivative formula of Proposition 1.1 holds with the Â that is
    zero outside the active groups S, and on them inverts X_S'DX_S + nνI plus, for each active group G, the
    block (λ_k / ‖b̂_G‖) (I - b̂_G b̂_G' / ‖b̂_G‖²).
    """
    R = model.penalty
    assume(R.groups)
    return _derivative(Fit(model), R if curved else Penalty(R.l2), everywhere)


@claim(
    "alo/example-1.1/nu-zero",
    given=settings("X"),
    role="reading",
    expect="refuted",
    conditions=["R = 0 and the loss is the square, so D = I.", "X has full rank, as it has almost surely."],
    latex=r"\operatorname{rank}(X^TDX+\nabla^2R(\hat b))=p",
)
def nu_zero(X: Any) -> Relation:
    """With ν = 0, which Examples 1.1 and 1.2 allow, the matrix X'DX + ∇²R(b̂) that they invert is invertible.

    Take R = 0, which is Example 1.1 with ν = 0 and Example 1.2 with λ = ν = 0. For p > n the matrix is
    singular at every design, and b̂ is not unique. It is enough to ask for ν > 0. Proposition 1.1 and the
    corollaries assume strong convexity in any case, so no result is affected.
    """
    assume(linalg.rank(X) == min(X.shape))
    return equal(linalg.rank(X.T @ X), X.shape[1])


@claim(
    "alo/example-1.1/nu-zero/repaired",
    given=models(),
    effort=0.2,
    repairs="alo/example-1.1/nu-zero",
    controls=[shrunk(0.99)],
    conditions=[LOSSES, PENALTIES, SMALL],
    latex=r"X_{\hat S}^TDX_{\hat S}+\nabla^2R(\hat b)_{\hat S,\hat S}\succeq n\nu I",
)
def nu_positive(model: Model) -> Relation:
    """In Examples 1.1-1.3, no eigenvalue of the matrix to be inverted is below nν."""
    fit, R = Fit(model), model.penalty
    Z = model.X[:, fit.support]
    return at_most(R.l2, linalg.eigenvalues((Z.T * fit.D) @ Z + R.hessian(fit.b)))
