"""The proof of (4.6): from the weights (4.5) and the mean-field estimate (1.13) to the ALO estimate."""

from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Relation, at_most, claim, control, finding, log, shrunk, sqrt
from verify.strategies import matrices
from verify.symbolic import assuming, integers, reals, symbolic_claim

from ..support.corollaries import INCREMENTS, PAIR_CONDITIONS, SCORED_CONDITIONS, two_predictions
from ..support.literal_fit import LOSSES, LiteralFit, Regression
from ..support.model_cases import models
from ..support.scoring import CONDITION, Scoring, scored
from ..support.setting import covariance
from ..support.small_cases import between, small_models
from ..support.symbols import POSITIVE

HUBER = models("root", losses=["huber"])
# The factor √3 is needed where |a_i| = |m_i| = |L'_i| = 1.
PREDICTIONS_NEAR_ONE = small_models(
    "huber",
    rows=2,
    X=between(0.75, 1),
    y=between(-6, -4),
    root=matrices(1, 1, entries=between(0.25, 0.75)),
    g=st.just(Scoring(1, 1, 0)),
)
CAUCHY_SCHWARZ = (
    r"\frac1n\sum_i\bigl(g(a_i,y_i)-g(m_i,y_i)\bigr)\le%s"
    r"\Bigl(\frac1n\sum_i(W_i-\operatorname{tr}[\Sigma\hat A])^2\Bigr)^{1/2}"
    r"\Bigl(\frac1n\sum_i1+a_i^2+m_i^2\Bigr)^{1/2}"
)


@symbolic_claim(
    "alo/corollary-4.1/markov-threshold",
    given={"n": integers(1), "polylog": reals(1, name="polylog(n)")},
    role="step",
    expect="refuted",
    region=lambda n, polylog: n <= polylog**4,
    conditions=["The polylog is unspecified, so its value at n is a free variable."],
    uses=["alo/proposition-1.1/eq-1.13"],
    latex=r"n^{-1/4}\le\operatorname{polylog}(n)/\sqrt n",
)
def markov_threshold(n: Any, polylog: Any) -> Relation:
    """An error of n^(-1/4) between LOO and the mean-field estimate is within the polylog(n)/√n of (4.6).

    The second paragraph of the proof of Corollary 4.1, which Corollary 5.1 shares, applies Markov's
    inequality to (1.13) at the threshold n^(-1/4). That exceeds any polylog(n)/√n once n is large, so as
    written the proof gives (4.6) only at the rate n^(-1/4). The conclusion survives: the threshold
    log(n)/√n is also met with probability approaching one.
    """
    return at_most(1 / sqrt(sqrt(n)), polylog / sqrt(n))


@symbolic_claim(
    "alo/corollary-4.1/markov-threshold/repaired",
    given={"n": integers(2), "C": POSITIVE, "epsilon": POSITIVE},
    repairs="alo/corollary-4.1/markov-threshold",
    controls=[control("the threshold 1/√n", power=0)],
    latex=r"n\ge e^{C/\epsilon}\implies\frac{C/\sqrt n}{\log(n)/\sqrt n}\le\epsilon",
)
def markov_threshold_repaired(n: Any, C: Any, epsilon: Any, *, power: int = 1) -> Relation:
    """For an error with the mean C/√n of (1.13), Markov's bound on the chance that it exceeds log(n)/√n is
    at most any ε > 0 once log n ≥ C/ε.
    """
    assuming(epsilon * log(n) >= C)
    return at_most((C / sqrt(n)) / (log(n) ** power / sqrt(n)), epsilon)


finding(
    "Markov's inequality is applied at n^(-1/4), too large a threshold for (4.6) and (5.4)",
    severity="gap",
    minor=True,
    shown_by=[markov_threshold],
    affects=["alo/corollary-4.1", "alo/corollary-5.1"],
    repair="Apply it at log(n)/√n. The chance of exceeding that is proved to tend to 0 as well.",
)


@claim(
    "alo/corollary-4.1/test-function",
    given=scored(HUBER, regular=False),
    role="reading",
    expect="refuted",
    conditions=["At x = x' the printed condition says that g ignores y, so κ = 0.", *SCORED_CONDITIONS],
    latex=INCREMENTS,
)
def increments(model: Regression, root: Any, g: Scoring) -> Relation:
    """If sup_y |g(x, y) - g(x, y')| <= |x - x'| (1 + |x| + |x'|), then between the ALO prediction a and the
    mean-field prediction m of a row, g changes by at most |a - m| (1 + |a| + |m|).

    The condition before (4.6) in Corollary 4.1 varies y where it should vary x. Read literally, it admits
    every g that ignores y, however steep, and no g that depends on y. Its left side should be
    |g(x, y) - g(x', y)|. With that, this step of the proof holds and (4.6) survives.
    """
    assume(g.kappa == 0)
    return g.increments(*two_predictions(model, root)[:2], model.y)


@claim(
    "alo/corollary-4.1/test-function/repaired",
    given=scored(HUBER, regular=True),
    effort=0.3,
    repairs="alo/corollary-4.1/test-function",
    controls=[shrunk(0.9)],
    conditions=SCORED_CONDITIONS,
    latex=CONDITION,
)
def increments_repaired(model: Regression, root: Any, g: Scoring) -> Relation:
    """The bound on the change in g holds if sup_y |g(x, y) - g(x', y)| <= |x - x'| (1 + |x| + |x'|)."""
    assume(g.is_regular)
    return g.increments(*two_predictions(model, root)[:2], model.y)


def _change_and_product(model: Regression, root: Any, g: Scoring) -> tuple[Any, Any]:
    """The left side of the display, and the product of the two means under its roots."""
    assume(g.is_regular)
    a, m, gaps = two_predictions(model, root)
    change = abs((g(a, model.y) - g(m, model.y)).mean())
    return change, (gaps * gaps).mean() * (1 + a * a + m * m).mean()


@claim(
    "alo/corollary-4.1/cauchy-schwarz",
    given=scored(HUBER, regular=True),
    role="step",
    expect="refuted",
    conditions=[
        "Reading: the unresolved reference is the left side of (4.5), and L in the display is L'.",
        "g meets the corrected condition. So does -g, so the left side is taken in absolute value.",
        *SCORED_CONDITIONS,
    ],
    uses=["alo/corollary-4.1/test-function/repaired"],
    latex=CAUCHY_SCHWARZ % "",
)
def cauchy_schwarz(model: Regression, root: Any, g: Scoring) -> Relation:
    """Let |L'| <= 1 and |g(x, y) - g(x', y)| <= |x - x'| (1 + |x| + |x'|). With a_i and m_i the ALO and the
    mean-field predictions, the mean of g(a_i, y_i) - g(m_i, y_i) is at most the root mean square of
    W_i - tr[ΣÂ] times the root of the mean of 1 + a_i² + m_i².

    The last display in the proof of Corollary 4.1 needs a factor √3, since (1 + |a| + |m|)² can reach
    3 (1 + a² + m²). The polylogarithm absorbs it, so (4.6) survives.
    """
    change, means = _change_and_product(model, root, g)
    return at_most(change, sqrt(means), informative=means > 2.0**-40)


@claim(
    "alo/corollary-4.1/cauchy-schwarz/repaired",
    given=scored(HUBER, regular=True) | PREDICTIONS_NEAR_ONE,
    effort=0.2,
    repairs="alo/corollary-4.1/cauchy-schwarz",
    controls=[shrunk(0.9)],
    conditions=SCORED_CONDITIONS,
    uses=["alo/corollary-4.1/test-function/repaired"],
    latex=CAUCHY_SCHWARZ % r"\sqrt3",
)
def cauchy_schwarz_repaired(model: Regression, root: Any, g: Scoring) -> Relation:
    """The last display in the proof of Corollary 4.1 holds with a factor √3 on its right side."""
    change, means = _change_and_product(model, root, g)
    return at_most(change, sqrt(3 * means), informative=means > 2.0**-40)


finding(
    "The Cauchy-Schwarz step in the proof of Corollary 4.1 lacks a factor √3",
    severity="slip",
    shown_by=[cauchy_schwarz],
    affects=["alo/corollary-4.1", "alo/corollary-5.1"],
    repair="Insert the factor, which the polylogarithm absorbs.",
)


@claim(
    "alo/corollary-4.1/trace",
    given=models("root"),
    effort=0.6,
    role="step",
    controls=[shrunk(0.9)],
    conditions=[LOSSES, *PAIR_CONDITIONS],
    uses=["alo/proposition-1.1/eq-1.11"],
    latex=r"\operatorname{tr}[\Sigma\hat A]\le\frac p{n\mu}",
)
def trace(model: Regression, root: Any) -> Relation:
    """If R is (nμ, Σ)-strongly convex, then tr[ΣÂ] <= p/(nμ)."""
    Sigma, A = covariance(root, model.X.shape[1]), LiteralFit(model).A
    return at_most(np.trace(Sigma @ A), len(A) / model.penalty.n_mu(root), informative=A.any())
