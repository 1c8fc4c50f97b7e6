"""(2.5), which the paper cites, and the displays after it, which conclude that ALO is consistent."""

import numpy as np

from verify import control, statement
from verify.statistical import rate_claim

from .support.readings import HALF_SQUARE, IN_MEAN, OBSERVABLE, ROOT_N
from .support.regression_families import LEAST_SQUARES, FittedData

statement(
    "alo/eq-2.5",
    name="Consistency for the lasso",
    title="Rescaled lasso residuals are nearly normal, so ALO estimates the lasso's risk",
)


def _absolute_error(sample: FittedData) -> float:
    """E|τZ|, with τ² = σ² + ‖Σ^½(b̂ - β*)‖². It is also the risk (1.2) for the absolute error."""
    error = sample.fit.coefficients - sample.w
    return np.sqrt(2 / np.pi * (1 + error @ sample.Sigma.matrix @ error))


@rate_claim(
    "alo/eq-2.5",
    exponent=-1 / 2,
    given=LEAST_SQUARES["lasso"],
    replicates=96,
    controls=[control("the residuals are not rescaled", share=0)],
    conditions=[HALF_SQUARE, OBSERVABLE, "Z is read as N(0, I/n), and φ(u) = ‖u‖₁/√n.", ROOT_N, IN_MEAN],
    latex=r"\phi\Bigl(\frac{y-X\hat b}{(1-\operatorname{tr}[H]/n)\sqrt n}\Bigr)"
    r"-\mathbb E[\phi(\tau_*Z)]\to^P0",
)
def lasso_residuals(sample: FittedData, *, share: float = 1) -> float:
    """The lasso's residuals, divided by 1 - tr H/n, behave like normal variables of variance
    τ² = σ² + ‖Σ^½(b̂ - β*)‖².
    """
    residuals = sample.fit.first_derivatives / (1 - share * sample.fit.quadratic_forms.mean())
    return abs(np.abs(residuals).mean() - _absolute_error(sample))


@rate_claim(
    "alo/eq-2.5/alo-is-consistent",
    exponent=-1 / 2,
    given=LEAST_SQUARES["lasso"],
    replicates=96,
    controls=[control("no correction", share=0)],
    conditions=[HALF_SQUARE, OBSERVABLE, "The last display is read as tending to 0.", ROOT_N, IN_MEAN],
    uses=["alo/eq-2.5", "alo/proposition-2.1/eq-2.3/lasso"],
    latex=r"\bigl|\operatorname{ALO}-\mathbb E[\varphi(\tau_*Z)]\bigr|\to^P0",
)
def alo_is_consistent(sample: FittedData, *, share: float = 1) -> float:
    """For the lasso with a sparse β*, ALO consistently estimates the expected absolute error on a new row."""
    return abs(sample.alo_risk(share) - _absolute_error(sample))
