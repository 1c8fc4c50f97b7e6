"""(2.5), which the paper cites, and the displays after it, which conclude that ALO is consistent."""

import numpy as np
from hypothesis import assume

from verify import Conclusion, at_most, claim, control, shrunk, statement
from verify.statistical import rate_claim

from .support.hat_matrix import HAT_CONDITIONS, SQUARE, TWO_ROWS, hat, least_squares
from .support.literal_fit import Regression
from .support.readings import HALF_SQUARE, IN_MEAN, OBSERVABLE, ONE_FAMILY, ROOT_N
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
    conditions=[
        HALF_SQUARE,
        OBSERVABLE,
        "Z is read as N(0, I/n), and φ(u) = ‖u‖₁/√n.",
        ROOT_N,
        IN_MEAN,
        ONE_FAMILY,
    ],
    latex=r"\phi\Bigl(\frac{y-X\hat b}{(1-\operatorname{tr}[H]/n)\sqrt n}\Bigr)"
    r"-\mathbb E[\phi(\tau_*Z)]\to^P0",
)
def lasso_residuals(sample: FittedData, *, share: float = 1) -> float:
    """The lasso's residuals, divided by 1 - tr H/n, behave like normal variables of variance
    τ² = σ² + ‖Σ^½(b̂ - β*)‖².
    """
    residuals = sample.fit.first_derivatives / (1 - share * sample.fit.quadratic_forms.mean())
    return abs(np.abs(residuals).mean() - _absolute_error(sample))


@claim(
    "alo/eq-2.5/single-weight",
    given=SQUARE | TWO_ROWS,
    effort=0.5,
    role="step",
    controls=[shrunk(0.9, only="each row"), shrunk(0.9, only="ALO")],
    conditions=[
        "Stated for each data set, with the constant that the paper's ≲ leaves out.",
        "In the bound on ALO, φ is the absolute value. The bound on each row gives it for any 1-Lipschitz φ.",
        *HAT_CONDITIONS,
    ],
    uses=["alo/proposition-2.1/one-plus-weight"],
    latex=r"\Bigl|\operatorname{ALO}-\frac1n\sum_i\varphi\Bigl(\frac{r_i}{1-\operatorname{tr}[H]/n}\Bigr)\Bigr|"
    r"\le\frac{\max_i|H_{ii}-\operatorname{tr}[H]/n|}{(1-\max_iH_{ii})(1-\operatorname{tr}[H]/n)}"
    r"\cdot\frac1n\sum_i|r_i|",
)
def single_weight(model: Regression) -> Conclusion:
    """Let r_i = x_i'b̂ - y_i, m = tr H / n and c = max_i |H_ii - m| / ((1 - max_i H_ii)(1 - m)). Each ALO
    residual is within c |r_i| of r_i/(1 - m). So ALO is within c times the mean of |r_i| of the mean of
    φ(r_i/(1 - m)), and (2.3) makes c of order √(log n / n) where the leverages stay away from 1.
    """
    fit = least_squares(model)
    leverages, r = np.diag(hat(fit)), fit.predictions - model.y
    m = leverages.mean()
    c = abs(leverages - m).max() / ((1 - leverages.max()) * (1 - m))
    # Equal leverages make both sides rounding noise.
    assume(c > 2.0**-20 and r.any())
    by_row, by_mean = r + fit.W * fit.score, r / (1 - m)
    return {
        "each row": at_most(abs(by_row - by_mean), c * abs(r)),
        "ALO": at_most(abs(abs(by_row).mean() - abs(by_mean).mean()), c * abs(r).mean()),
    }


@rate_claim(
    "alo/eq-2.5/alo-is-consistent",
    exponent=-1 / 2,
    given=LEAST_SQUARES["lasso"],
    replicates=96,
    controls=[control("no correction", share=0)],
    conditions=[
        HALF_SQUARE,
        OBSERVABLE,
        "The last display is read as tending to 0.",
        ROOT_N,
        IN_MEAN,
        ONE_FAMILY,
    ],
    uses=["alo/eq-2.5", "alo/eq-2.5/single-weight", "alo/proposition-2.1/eq-2.3/lasso"],
    latex=r"\bigl|\operatorname{ALO}-\mathbb E[\varphi(\tau_*Z)]\bigr|\to^P0",
)
def alo_is_consistent(sample: FittedData, *, share: float = 1) -> float:
    """For the lasso with a sparse β*, ALO consistently estimates the expected absolute error on a new row."""
    return abs(sample.alo_risk(share) - _absolute_error(sample))
