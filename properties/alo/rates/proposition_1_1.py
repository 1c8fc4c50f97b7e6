"""Proposition 1.1: one weight for every row already reproduces leave-one-out."""

from dataclasses import replace

import numpy as np

from verify import Relation, at_most, control, shrunk
from verify.statistical import Asymptote, mean_claim, rate_claim

from .designs import squared_norm, squared_operator_norm
from .models import LOGISTIC, PROBIT, ROBUST, Sample
from .readings import TEST_FUNCTION

ANY_TEST_FUNCTION = "alo/proposition-1.1/eq-1.13/any-test-function"
_STEPS = [
    *("second-order-stein", "derivative-norms", "triangle", "eq-1.11", "eq-1.14", "eq-1.15"),
    *("operator-norm-moment", "index-moment"),
]

for part, model in {"": ROBUST, "/logistic": LOGISTIC, "/probit": PROBIT}.items():

    @rate_claim(
        f"alo/proposition-1.1/eq-1.12{part}",
        exponent=0,
        given=model,
        replicates=24 if model is PROBIT else 56,
        controls=[control("half the weight", share=0.5)],
        uses=[f"alo/proposition-1.1/{step}" for step in _STEPS],
        latex=r"\sum_{i=1}^n\mathbb E\bigl[(x_i^T\hat b+\operatorname{tr}[\Sigma\hat A]L'_{y_i}(x_i^T\hat b)"
        r"-x_i^Tb^i)^2\bigr]\le C(\mu,\delta)",
    )
    def corrected_predictions(sample: Sample, *, share: float = 1) -> float:
        """For Gaussian rows in the proportional regime, a 1-Lipschitz loss with a 1-Lipschitz derivative and
        a strongly convex penalty minimised at 0, Σ_i E (x_i'b̂ + tr[ΣÂ]L'_i - x_i'b^i)² is bounded in n.
        """
        return squared_norm(sample.corrected(share * sample.gamma) - sample.fit.loo_predictions)


for part, model in {"": ROBUST, "/logistic": LOGISTIC}.items():

    @rate_claim(
        f"alo/proposition-1.1/eq-1.13{part}",
        repairs=ANY_TEST_FUNCTION,
        role="statement",
        exponent=-1 / 2,
        given=model,
        replicates=56,
        controls=[control("no correction", share=0)],
        conditions=[TEST_FUNCTION],
        uses=[f"alo/proposition-1.1/{step}" for step in ("eq-1.12", "eq-1.16", "test-function/repaired")],
        latex=r"\mathbb E\Bigl|\operatorname{LOO}-\frac1n\sum_{i=1}^n g\bigl(x_i^T\hat b+\operatorname{tr}"
        r"[\Sigma\hat A]L'_{y_i}(x_i^T\hat b),y_i\bigr)\Bigr|\le\frac{C(\mu,\delta)}{\sqrt n}",
    )
    def mean_field_risk(sample: Sample, *, share: float = 1) -> float:
        """Under the hypotheses of (1.12), and if sup_y |g(x, y) - g(x', y)| ≤ |x - x'|(1 + |x| + |x'|), the
        mean of g(x_i'b̂ + tr[ΣÂ]L'_i, y_i) is within O(n^(-1/2)) of the leave-one-out estimate, in
        expectation.
        """
        return abs(sample.loo - sample.risk(share * sample.gamma))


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
    from verify.reference.alo import fit

    fitted = fit(rng.standard_normal((n, n // 2)), rng.choice([-1000, 1000], n), loss="huber", l2=n)
    return n**2 * abs(np.mean(fitted.mean_field_predictions() - fitted.loo_predictions))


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
def second_order_stein(sample: Sample, *, divergence: float = 1) -> Relation:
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


@mean_claim(
    "alo/proposition-1.1/operator-norm-moment",
    n=64,
    replicates=300,
    family="standard normal matrices with p = n/2",
    role="step",
    controls=[shrunk(0.8)],
    latex=r"\mathbb E\|X\|_{op}^2\le(\sqrt n+\sqrt p)^2+1",
)
def operator_norm_moment(rng: np.random.Generator, n: int) -> Relation:
    """For an n × p standard normal matrix, E‖X‖²_op ≤ (√n + √p)² + 1."""
    p = n // 2
    return at_most(squared_operator_norm(rng.standard_normal((n, p))), (np.sqrt(n) + np.sqrt(p)) ** 2 + 1)


@mean_claim(
    "alo/proposition-1.1/index-moment",
    n=50,
    replicates=400,
    family="standard normal rows with p = 3",
    role="step",
    controls=[control("E U⁴ is taken to be 2", fourth_moment=2)],
    latex=r"\mathbb E\sum_{i=1}^nU_i^2\|x_i\|^2\le n(p-1)+3n",
)
def index_moment(rng: np.random.Generator, n: int, *, fourth_moment: float = 3) -> Relation:
    """For standard normal x_i, a unit vector w and U_i = x_i'w, E Σ_i U_i²‖x_i‖² ≤ n(p - 1) + 3n."""
    p = 3
    X, w = rng.standard_normal((n, p)), np.full(p, 1 / np.sqrt(p))
    return at_most((X @ w) ** 2 @ (X**2).sum(1), n * (p - 1) + fourth_moment * n)
