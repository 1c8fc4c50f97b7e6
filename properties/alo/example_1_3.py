"""Example 1.3: the matrix Â for the group lasso."""

from hypothesis import assume

from verify import Relation, claim, control, statement

from .support.examples import EXAMPLE_CONDITIONS, IGNORES_SUPPORT, derivative_formula
from .support.literal_fit import LiteralFit, Regression
from .support.model_cases import models
from .support.penalty import Penalty

statement(
    "alo/example-1.3",
    name="Â for the group lasso",
    title="For the group lasso, Â lives on the active groups and includes their curvature",
)


@claim(
    "alo/example-1.3",
    given=models(penalties=["group lasso"]),
    effort=0.2,
    controls=[IGNORES_SUPPORT, control("no curvature from the groups", curved=False)],
    conditions=EXAMPLE_CONDITIONS,
    latex=r"\hat A_{\hat S,\hat S}=\Bigl(X_{\hat S}^TDX_{\hat S}+n\nu I+\sum_{k\in\hat T}"
    r"\frac{\lambda_k}{\|\hat b_{G_k}\|}\Bigl(I-\frac{\hat b_{G_k}\hat b_{G_k}^T}{\|\hat b_{G_k}\|^2}\Bigr)"
    r"\Bigr)^{-1}",
)
def group_lasso(model: Regression, *, everywhere: bool = False, curved: bool = True) -> Relation:
    """For R = Σ_k λ_k ‖b_G‖ + nν‖b‖²/2, the derivative formula of Proposition 1.1 holds with the Â that is
    zero outside the active groups S, and on them inverts X_S'DX_S + nνI plus, for each active group G, the
    block (λ_k / ‖b̂_G‖) (I - b̂_G b̂_G' / ‖b̂_G‖²).
    """
    R = model.penalty
    assume(R.groups)
    return derivative_formula(LiteralFit(model), R if curved else Penalty(R.l2), everywhere)
