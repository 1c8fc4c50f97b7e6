"""(2.2), which the paper cites: under square loss, the mean-field weight from the degrees of freedom."""

from verify import control, statement
from verify.statistical import rate_claim

from .support.readings import HALF_SQUARE, ONE_FAMILY
from .support.regression_families import LEAST_SQUARES, FittedData

statement(
    "alo/eq-2.2",
    name="Degrees of freedom",
    title="For least squares, tr[ΣÂ] is within O(1/√n) of tr H/(n - tr H)",
)


@rate_claim(
    "alo/eq-2.2",
    exponent=-1 / 2,
    given=LEAST_SQUARES["elastic-net"],
    replicates=56,
    controls=[control("the denominator is n", share=0)],
    conditions=[HALF_SQUARE, ONE_FAMILY],
    latex=r"\mathbb E\Bigl|\operatorname{tr}[\Sigma\hat A]"
    r"-\frac{\operatorname{tr}H}{n-\operatorname{tr}H}\Bigr|"
    r"\le\frac{C(\mu,\delta)}{\sqrt n}",
)
def degrees_of_freedom(sample: FittedData, *, share: float = 1) -> float:
    """For Gaussian rows in the proportional regime, square loss and a strongly convex penalty,
    E|tr[ΣÂ] - tr H/(n - tr H)| is O(n^(-1/2)).
    """
    freedom = sample.fit.quadratic_forms.sum()
    return abs(sample.gamma - freedom / (len(sample.y) - share * freedom))
