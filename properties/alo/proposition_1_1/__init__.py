"""Proposition 1.1: one weight for every row, tr[ΣÂ], already reproduces leave-one-out."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, equal, finding, linalg, shrunk, statement
from verify.linalg import operator_norm, squared_norm
from verify.reference import alo
from verify.statistical import Asymptote, rate_claim

from ..support.literal_fit import REGRESSIONS, REGULAR, WITH_COVARIANCE, LiteralFit, Regression
from ..support.model_cases import LIPSCHITZ_LOSSES, models
from ..support.readings import ONE_FAMILY, TEST_FUNCTION
from ..support.regression_families import LOGISTIC, PROBIT, ROBUST, FittedData
from ..support.setting import covariance

statement(
    "alo/proposition-1.1",
    name="Mean-field correction",
    title="The single weight tr[ΣÂ] brings fitted values close to leave-one-out predictions",
    files=["proof.py", "last_steps.py"],
)

DERIVATIVE = r"\frac{\partial\hat b}{\partial x_{ij}}=\hat A(-e_jL_i'-X^TDe_i\hat b_j)"
ANY_TEST_FUNCTION = "alo/proposition-1.1/eq-1.13/any-test-function"
_STEPS = [
    *(
        "change-of-variable",
        "second-order-stein",
        "derivative-norms",
        "triangle",
        "eq-1.11",
        "eq-1.14",
        "eq-1.15",
    ),
    *("operator-norm-moment", "index-moment"),
]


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
def invertible(model: Regression) -> Relation:
    """Almost everywhere, ∂b̂/∂x_ij = Â(-e_j L'_i - X'De_i b̂_j) for some invertible matrix Â.

    This is in the statement of Proposition 1.1, just before (1.11). With an ℓ1 or group-lasso term, a
    coefficient stays at zero on an open set of designs. The derivatives then span fewer dimensions than the
    vectors to which Â is applied, so no invertible Â fits; the matrices of Examples 1.2 and 1.3 are
    themselves singular. It is enough to drop the word: Â is never inverted, so (1.11)-(1.13) survive.
    """
    assume(model.loss in LIPSCHITZ_LOSSES)
    fit, p = LiteralFit(model), model.X.shape[1]
    return equal(linalg.rank(fit.slopes("X").reshape(p, -1)), linalg.rank(fit.forcing().reshape(p, -1)))


@claim(
    "alo/proposition-1.1/derivative",
    given=models(),
    effort=0.2,
    repairs="alo/proposition-1.1/invertible",
    controls=[control("a plus sign on the second term", sign=-1)],
    conditions=[REGULAR, *REGRESSIONS],
    latex=DERIVATIVE + r",\quad\hat A\succeq0",
)
def derivative(model: Regression, *, sign: int = 1) -> Conclusion:
    """Almost everywhere, ∂b̂/∂x_ij = Â(-e_j L'_i - X'De_i b̂_j) for some matrix Â, which may be singular.
    For the penalties of Examples 1.1-1.3 it is positive semi-definite.
    """
    fit = LiteralFit(model)
    formula = equal(fit.slopes("X"), -np.tensordot(fit.A, fit.forcing(sign), 1), informative=fit.b.any())
    block = fit.A[np.ix_(fit.support, fit.support)]
    return [formula, at_most(0, linalg.eigenvalues(block), informative=False)]


@claim(
    "alo/proposition-1.1/eq-1.11",
    given=models("root"),
    effort=0.25,
    controls=[shrunk(0.99)],
    conditions=["Â is that of Examples 1.1-1.3.", *WITH_COVARIANCE],
    uses=["alo/eq-1.10"],
    latex=r"\|\Sigma^{1/2}\hat A\Sigma^{1/2}\|_{op}\le(n\mu)^{-1}",
)
def eq_1_11(model: Regression, root: Any) -> Relation:
    """If R is (nμ, Σ)-strongly convex, the operator norm of Σ^{1/2} Â Σ^{1/2} is at most 1/(nμ)."""
    covariance(root, model.X.shape[1])
    A = LiteralFit(model).A
    return at_most(operator_norm(root @ A @ root), 1 / model.penalty.n_mu(root), informative=A.any())


for part, model in {"": ROBUST, "/logistic": LOGISTIC, "/probit": PROBIT}.items():

    @rate_claim(
        f"alo/proposition-1.1/eq-1.12{part}",
        exponent=0,
        given=model,
        replicates=24 if model is PROBIT else 56,
        controls=[control("half the weight", share=0.5)],
        conditions=[ONE_FAMILY],
        uses=[f"alo/proposition-1.1/{step}" for step in _STEPS],
        latex=r"\sum_{i=1}^n\mathbb E\bigl[(x_i^T\hat b+\operatorname{tr}[\Sigma\hat A]L'_{y_i}(x_i^T\hat b)"
        r"-x_i^Tb^i)^2\bigr]\le C(\mu,\delta)",
    )
    def corrected_predictions(sample: FittedData, *, share: float = 1) -> float:
        """For Gaussian rows in the proportional regime, a 1-Lipschitz loss with a 1-Lipschitz derivative and
        a strongly convex penalty minimised at 0, Σ_i E (x_i'b̂ + tr[ΣÂ]L'_i - x_i'b^i)² is bounded in n.
        """
        return squared_norm(sample.corrected(share * sample.gamma) - sample.loo_predictions)


for part, model in {"": ROBUST, "/logistic": LOGISTIC}.items():

    @rate_claim(
        f"alo/proposition-1.1/eq-1.13{part}",
        repairs=ANY_TEST_FUNCTION,
        role="statement",
        exponent=-1 / 2,
        given=model,
        replicates=56,
        controls=[control("no correction", share=0)],
        conditions=[TEST_FUNCTION, ONE_FAMILY],
        uses=[f"alo/proposition-1.1/{step}" for step in ("eq-1.12", "eq-1.16", "cauchy-schwarz")],
        latex=r"\mathbb E\Bigl|\operatorname{LOO}-\frac1n\sum_{i=1}^n g\bigl(x_i^T\hat b+\operatorname{tr}"
        r"[\Sigma\hat A]L'_{y_i}(x_i^T\hat b),y_i\bigr)\Bigr|\le\frac{C(\mu,\delta)}{\sqrt n}",
    )
    def mean_field_risk(sample: FittedData, *, share: float = 1) -> float:
        """Under the hypotheses of (1.12), and if sup_y |g(x, y) - g(x', y)| ≤ |x - x'|(1 + |x| + |x'|), the
        mean of g(x_i'b̂ + tr[ΣÂ]L'_i, y_i) is within O(n^(-1/2)) of the leave-one-out estimate, in
        expectation.
        """
        return abs(sample.loo_risk - sample.risk(sample.corrected(share * sample.gamma)))


@rate_claim(
    ANY_TEST_FUNCTION,
    exponent=-1 / 2,
    analytic=Asymptote(np.sqrt(2 / np.pi), 1, "the central limit theorem"),
    expect="refuted",
    role="reading",
    replicates=32,
    family="Huber loss, ridge, y = ±1000, p = n/2, Σ = I, μ = 1, g(x, y) = n²x",
    latex=r"\sup_y|g(x,y)-g(x,y)|\le|x-x'|(1+|x|+|x'|)",
)
def any_test_function(rng: np.random.Generator, n: int) -> float:
    """(1.13) holds, with a constant free of g, whenever sup_y |g(x, y) - g(x, y)| ≤ |x - x'|(1 + |x| + |x'|).

    The condition before (1.13) subtracts g(x, y) from itself, so read literally it admits every g, and the
    left side can be scaled at will. Take ridge with ν = 1, p = n/2, and responses ±1000 that keep every row
    in the linear part of the Huber loss. Each corrected prediction then misses by ±(‖x_i‖² - p)/n, and with
    g(x, y) = n²x the left side is asymptotic to n√(2/π).

    This is a typo: the second term is meant to be g(x', y), and with it (1.13) survives. The condition in
    Corollaries 4.1 and 5.1, which has g(x, y') there, needs the same change.
    """
    fitted = alo.fit(rng.standard_normal((n, n // 2)), rng.choice([-1000, 1000], n), loss="huber", l2=n)
    return n**2 * abs((fitted.mean_field_predictions() - fitted.loo_predictions).mean())


finding(
    "Proposition 1.1 calls Â invertible, but it is singular for a sparse fit",
    severity="slip",
    shown_by=[invertible],
    repair="Drop the word. The proof never inverts Â, and Examples 1.2 and 1.3 give singular matrices.",
)

# The finding on the test function is declared under Corollary 5.1, with the last of its claims.
