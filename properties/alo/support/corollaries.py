"""What Corollaries 4.1 and 5.1 share: their hypotheses, their conclusions and one proof."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Relation, at_most, linalg
from verify.reference import alo
from verify.statistical import Asymptote

from . import formulas
from .literal_fit import LIPSCHITZ, LiteralFit, Regression
from .model_cases import LIPSCHITZ_LOSSES, penalties
from .penalty import PENALTIES, Penalty
from .regression_families import FittedData
from .scoring import FAMILY
from .setting import LARGEST_MU, ROOT, SMALL, covariance

RESIDUAL_LOSSES = "The loss is the square or the Huber loss."
PAIRS = penalties("root", "b", "c")
PAIR_CONDITIONS = [PENALTIES, LARGEST_MU, ROOT, SMALL]
STRONG_CONVEXITY = r"%s\implies(b-b')^T(u-u')\ge n\mu\|\Sigma^{1/2}(b-b')\|_2^2"
AS_PRINTED, AS_REPAIRED = r"\nu\|\Sigma\|_{op}\ge\mu", r"\nu\ge\mu\|\Sigma\|_{op}"
SCORED_CONDITIONS = [FAMILY, LIPSCHITZ, PENALTIES, ROOT, SMALL]
INCREMENTS = r"|g(a_i,y_i)-g(m_i,y_i)|\le|a_i-m_i|(1+|a_i|+|m_i|)"
WEIGHTS = (
    r"\frac1n\sum_{i=1}^n\bigl|W_i-\operatorname{tr}[\hat A\Sigma]\bigr|^2"
    r"\le\frac{\operatorname{polylog}_{\mu,\delta}(n)}n"
)
ALO_AND_LOO = (
    r"|\operatorname{LOO}-\operatorname{ALO}|\le\frac{\operatorname{polylog}_{\mu,\delta}(n)}{\sqrt n}"
)

STEPS_TO_WEIGHTS = [
    "alo/corollary-3.2/eq-3.3",
    "alo/corollary-3.2/eq-3.4/conditioned",
    "alo/eq-3.6",
    "alo/eq-3.8",
    "alo/corollary-4.1/projections/repaired",
    "alo/corollary-4.1/chi-square-tail/repaired",
]
STEPS_TO_RISK = [
    "alo/proposition-1.1/eq-1.13",
    "alo/proposition-1.1/eq-1.15",
    # These identify the Â of (1.13) with the explicit one.
    "alo/example-1.1",
    "alo/example-1.2",
    "alo/example-1.3",
    "alo/corollary-4.1/markov-threshold/repaired",
    "alo/corollary-4.1/cauchy-schwarz/repaired",
    "alo/corollary-4.1/trace",
]

LARGE_COVARIANCE = "square loss, ridge, p = 2n, Σ = nI, ν = 1/n, μ = 1"
GROWTH = Asymptote(2, 3, "the variance of n times a χ² with n + 1 degrees of freedom")
LOG_CUBED = "The polylog is given log power 3, as in the proof. No log power would do."


def large_covariance(rng: np.random.Generator, n: int) -> alo.Fit:
    """Ridge with Σ = nI and ν = 1/n. Under square loss the weights do not depend on y, so on its model."""
    return alo.fit(np.sqrt(n) * rng.standard_normal((n, 2 * n)), rng.standard_normal(n), l2=1)


def weight_error(sample: FittedData, share: float = 1) -> float:
    """The left side of (4.5) and (5.3). `share` scales the D_ii in W_i."""
    W = formulas.alo_weight(sample.fit.quadratic_forms, share * sample.fit.second_derivatives)
    return float(np.mean((W - sample.gamma) ** 2))


def weight_error_at_large_covariance(fit: alo.Fit) -> float:
    """The same for Σ = nI, where tr[ÂΣ] = n tr Â."""
    n = len(fit.y)
    return float(np.mean((fit.alo_weights - n * fit.mean_field_weight()) ** 2))


def covariance_spectrum(root: Any, b: Any) -> Any:
    """The eigenvalues of Σ, in increasing order."""
    return linalg.eigenvalues(covariance(root, len(b)))


def strongly_convex(R: Penalty, root: Any, b: Any, c: Any, n_mu: Any) -> Relation:
    """(1.10) at the points b and c."""
    R.assume_valid(len(b))
    assume(b.shape == c.shape and (b != c).any())
    return at_most((b - c) @ covariance(root, len(b)) @ (b - c) * n_mu, R.monotonicity(b, c))


def two_predictions(model: Regression, root: Any) -> tuple[Any, Any, Any]:
    """The ALO and the mean-field predictions, and the differences of their weights."""
    assume(model.loss in LIPSCHITZ_LOSSES)
    Sigma, fit = covariance(root, model.X.shape[1]), LiteralFit(model)
    weight = np.trace(Sigma @ fit.A)
    return fit.predictions + fit.score * fit.W, fit.predictions + fit.score * weight, fit.W - weight
