"""The displays of Section 1 that stand outside any numbered statement."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, equal, less_than, linalg

from .derivatives import jacobian
from .fitted import LOSSES, Fit, Model
from .model_cases import models, penalties
from .near_misses import Shrink, all_of, each_shrunk
from .penalty import PENALTIES, Penalty
from .setting import LARGEST_MU, ROOT, SMALL, covariance, row

CONDITIONS = [LOSSES, PENALTIES, SMALL]


@claim(
    "alo/eq-1.6",
    given=models("i", penalties=["ridge", "smooth"]),
    effort=0.2,
    role="step",
    controls=[control("row i stays in the Hessian", kept=1)],
    conditions=["R is twice differentiable, and no residual is at a kink of L'.", *CONDITIONS],
    latex=r"\tilde b^i=\hat b+\Bigl(\sum_{k\ne i}x_kL_k''x_k^T+\nabla^2R(\hat b)\Bigr)^{-1}x_iL_i'",
)
def newton_step(model: Model, i: Any, *, kept: int = 0) -> Relation:
    """One Newton step from b̂ on the objective without row i leads to
    b̂ + (Σ_{k≠i} x_k L''_k x_k' + ∇²R(b̂))⁻¹ x_i L'_i.
    """
    assume(model.penalty.is_smooth)
    fit, X, i = Fit(model), model.X, row(i, model.X)
    fit.assume_regular()
    gradient = model.without(i).gradient
    step = linalg.solve(jacobian(gradient, fit.b), gradient(fit.b))
    D = fit.D * np.where(np.arange(len(X)) == i, kept, 1)
    printed = linalg.solve((X.T * D) @ X + model.penalty.hessian(fit.b), X[i] * fit.score[i])
    # The step can end at 0, so b̂ is moved across.
    return equal(-step, printed, informative=X[i].any())


@claim(
    "alo/eq-1.7",
    given=models("i"),
    effort=0.25,
    role="step",
    controls=[control("1 + L''x'Âx in the denominator", sign=1)],
    conditions=[
        "Reading: the sum in the display before (1.7) is of x_k L''_k x_k', as in (1.6).",
        "For Examples 1.2 and 1.3, the matrices are those on the support.",
        *CONDITIONS,
    ],
    uses=["alo/eq-1.6"],
    latex=r"x_i^T\Bigl(\sum_{k\ne i}x_kL_k''x_k^T+\nabla^2R(\hat b)\Bigr)^{-1}x_i"
    r"=\frac{x_i^T\hat Ax_i}{1-L_i''x_i^T\hat Ax_i}",
)
def sherman_morrison(model: Model, i: Any, *, sign: int = -1) -> Relation:
    """x_i'(Σ_{k≠i} x_k L''_k x_k' + ∇²R(b̂))⁻¹ x_i equals W_i = x_i'Âx_i / (1 - L''_i x_i'Âx_i). So the
    Newton step predicts x_i'b̂ + L'_i W_i, as in (1.7).
    """
    fit, i = Fit(model), row(i, model.X)
    x, others = model.X[i, fit.support], model.without(i).X[:, fit.support]
    form = x @ linalg.solve((others.T * fit.D) @ others + model.penalty.hessian(fit.b), x)
    return equal(form, fit.h[i] / (1 + sign * fit.D[i] * fit.h[i]), informative=fit.D[i] * fit.h[i] > 0)


@claim(
    "alo/eq-1.7/ridge",
    given=models("i", losses=["square"], penalties=["ridge", "quadratic"]),
    effort=0.2,
    role="ours",
    controls=[
        control(
            "the logistic loss", given=models("i", losses=["logistic"], penalties=["ridge"]), loss="logistic"
        )
    ],
    conditions=[SMALL],
    uses=["alo/eq-1.7"],
    latex=r"x_i^Tb^i=x_i^T\hat b+L_i'W_i",
)
def ridge(model: Model, i: Any, *, loss: str = "square") -> Relation:
    """With the square loss and a positive definite quadratic penalty, ALO is exactly leave-one-out."""
    assume(model.loss == loss and model.penalty.is_smooth and model.penalty.quartic == 0)
    fit, i = Fit(model), row(i, model.X)
    change = model.X[i] @ Fit(model.without(i)).b - fit.predictions[i]
    return equal(change, fit.score[i] * fit.W[i], informative=model.X[i].any())


@claim(
    "alo/eq-1.10",
    given=penalties("root", "b", "c"),
    effort=0.3,
    role="step",
    controls=each_shrunk({"convex": 0.99, "monotone": 0.99}),
    conditions=["Convexity is checked at midpoints.", PENALTIES, LARGEST_MU, ROOT, SMALL],
    latex=r"\inf_{u\in\partial R(b),u'\in\partial R(b')}(b-b')^T(u-u')\ge n\mu\|\Sigma^{1/2}(b-b')\|_2^2",
)
def strong_convexity(R: Penalty, root: Any, b: Any, c: Any, *, shrink: Shrink = None) -> Conclusion:
    """The two forms of strong convexity hold with the same constant: R - nμ‖Σ^{1/2}b‖²/2 is convex, and
    (b - c)'(u - v) >= nμ‖Σ^{1/2}(b - c)‖² for all u in ∂R(b) and v in ∂R(c).
    """
    R.assume_valid(len(b))
    assume(b.shape == c.shape and (b != c).any())
    least = (b - c) @ covariance(root, len(b)) @ (b - c) * R.n_mu(root)
    gap = (R.value(b) + R.value(c)) / 2 - R.value((b + c) / 2)
    return all_of(
        {"convex": at_most(least / 8, gap), "monotone": at_most(least, R.monotonicity(b, c))}, shrink
    )


@claim(
    "alo/eq-1.18/defined",
    given=models(),
    role="reading",
    expect="refuted",
    conditions=CONDITIONS,
    latex=r"\operatorname{tr}[D-DX\hat AX^TD]>0",
)
def defined(model: Model) -> Relation:
    """The denominator tr[D - DXÂX'D] of (1.18) is positive.

    With the Huber loss, every residual can be beyond the threshold. Then D = 0, and the right side of (1.18)
    in Section 1.5 is 0/0. It needs tr D > 0. The display is quoted for comparison, and no result rests on it.
    """
    fit = Fit(model)
    fit.assume_regular()
    return less_than(0, fit.D @ (1 - fit.D * fit.h))


@claim(
    "alo/eq-1.18/defined/repaired",
    given=models(),
    effort=0.2,
    repairs="alo/eq-1.18/defined",
    controls=[control("no D on the right", power=0)],
    conditions=CONDITIONS,
    uses=["alo/eq-3.6"],
    latex=r"\operatorname{tr}[D-DX\hat AX^TD]=\sum_i(1-L_i''x_i^T\hat Ax_i)L_i''>0",
)
def defined_repaired(model: Model, *, power: int = 1) -> Conclusion:
    """If tr D > 0, the denominator of (1.18) is positive, and its two fractions agree term by term."""
    fit = Fit(model)
    assume(fit.D.any())
    D, hat = np.diag(fit.D), model.X @ fit.A @ model.X.T
    sums = [fit.h @ fit.D, (1 - fit.h * fit.D) @ fit.D**power]
    traces = [np.trace(hat @ D), np.trace(D - D @ hat @ D)]
    return [equal(traces, sums), less_than(0, sums[1], informative=False)]
