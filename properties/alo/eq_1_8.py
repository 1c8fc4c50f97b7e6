"""(1.8): the mean-field limit, which the paper cites."""

import numpy as np

from verify import control, statement
from verify.statistical import rate_claim

from .support.readings import IN_MEAN, OBSERVABLE, ONE_FAMILY, ROOT_N
from .support.regression_families import LOGISTIC, FittedData

statement(
    "alo/eq-1.8",
    name="Mean-field limit",
    title="Fitted values corrected by one scalar weight have a Gaussian limit",
)

# The trapezoidal rule, which converges geometrically on these analytic integrands.
_NODES = np.linspace(-7, 7, 57)
_WEIGHTS = np.exp(-(_NODES**2) / 2) / np.exp(-(_NODES**2) / 2).sum()


@rate_claim(
    "alo/eq-1.8",
    exponent=-1 / 2,
    given=LOGISTIC,
    replicates=56,
    controls=[control("no correction", share=0)],
    conditions=[
        OBSERVABLE,
        "γ = tr[ΣÂ], a = w'Σb̂ and σ² = b̂'Σb̂ - a². Whitening turns the design into the paper's Σ = I.",
        ROOT_N,
        IN_MEAN,
        ONE_FAMILY,
    ],
    latex=r"\frac1n\sum_{i=1}^n g\bigl(x_i^T\hat b+\gamma_* L'_{y_i}(x_i^T\hat b),y_i\bigr)"
    r"\to^P \mathbb E[g(a_*U+\sigma_*G,y)]",
)
def mean_field_limit(sample: FittedData, *, share: float = 1) -> float:
    """In a single-index model, the mean of g(x_i'b̂ + γL'_i, y_i) approaches E g(aU + σG, y), where (U, y) is
    distributed as (x_i'w, y_i) and G is an independent standard normal.
    """
    b, Sigma, g = sample.fit.coefficients, sample.Sigma.matrix, sample.family.test_function
    a = sample.w @ Sigma @ b
    sigma = np.sqrt(max(b @ Sigma @ b - a**2, 0))
    U, G = _NODES[:, None], _NODES
    one = sample.family.chance_of_one(U)
    limit = _WEIGHTS @ (one * g(a * U + sigma * G, 1) + (1 - one) * g(a * U + sigma * G, 0)) @ _WEIGHTS
    return abs(sample.risk(sample.corrected(share * sample.gamma)) - limit)
