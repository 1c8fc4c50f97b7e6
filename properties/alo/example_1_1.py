"""Example 1.1: the matrix Â for a twice differentiable penalty."""

from dataclasses import replace
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from verify import Conclusion, Relation, at_most, claim, control, equal, finding, linalg, shrunk, statement
from verify.strategies import matrices

from .support.examples import EXAMPLE_CONDITIONS, derivative_formula
from .support.literal_fit import LOSSES, LiteralFit, Regression
from .support.matrix_cases import sizes
from .support.model_cases import models
from .support.penalty import PENALTIES
from .support.setting import SMALL

statement(
    "alo/example-1.1",
    name="Â for a smooth penalty",
    title="For a twice differentiable penalty, Â inverts the Hessian of the objective",
)


@claim(
    "alo/example-1.1",
    given=models(penalties=["smooth", "smooth", "quadratic", "ridge"]),
    effort=0.2,
    controls=[control("the Hessian at 0", at_zero=True)],
    conditions=["R(b) = nν‖b‖²/2 + Σ_k (u_k²/2 + κu_k⁴/4), with u = Bb.", *EXAMPLE_CONDITIONS],
    latex=r"\hat A=(X^TDX+\nabla^2R(\hat b))^{-1}",
)
def smooth(model: Regression, *, at_zero: bool = False) -> Conclusion:
    """If R is twice differentiable, the derivative formula of Proposition 1.1 holds with
    Â = (X'DX + ∇²R(b̂))⁻¹: it solves the differentiated KKT conditions.
    """
    assume(model.penalty.is_smooth)
    return derivative_formula(
        LiteralFit(model), replace(model.penalty, quartic=0) if at_zero else model.penalty
    )


@claim(
    "alo/example-1.1/nu-zero",
    given={"X": matrices(sizes, sizes, entries=st.integers(-3, 3))},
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
def nu_positive(model: Regression) -> Relation:
    """In Examples 1.1-1.3, no eigenvalue of the matrix to be inverted is below nν."""
    fit, R = LiteralFit(model), model.penalty
    Z = model.X[:, fit.support]
    return at_most(R.l2, linalg.eigenvalues((Z.T * fit.D) @ Z + R.hessian(fit.b)))


finding(
    "Examples 1.1 and 1.2 allow ν = 0, where the matrix that they invert can be singular",
    severity="remark",
    shown_by=[nu_zero],
    affects=["alo/example-1.1", "alo/example-1.2"],
    repair="Ask for ν > 0, as every result that uses these examples already does.",
)
