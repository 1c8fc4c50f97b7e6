"""Corollary 4.1: the use of Markov's inequality on the way from (1.13) to (4.6)."""

from typing import Any

from verify import Relation, at_most, control, log, sqrt
from verify.symbolic import assuming, integers, reals, symbolic_claim

from .shared import POSITIVE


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
