"""Corollary 7.1: the leave-one-out oracle inequality for logistic regression."""

from fractions import Fraction
from typing import Any

import numpy as np

from verify import Conclusion, Relation, at_most, claim, control, log, ratio, shrunk, statement
from verify import mlsa_bounds as bounds

from ..support.logistic_cases import LogisticSample, samples
from ..support.logistic_setting import GRID, SETTING, LogisticSetting, loss, setting_of

statement(
    "mlsa/corollary-7.1",
    name="Bound for logistic regression",
    title="For logistic regression on a ball, n LOO ≤ 8 L* + 136 Δ d log(8 ∨ 2nrR)",
    main=True,
    files=["proof.py", "predictor.py"],
)


ANY_MEDIAN = "Any median is allowed. The lower one is taken, as it loses most."
USES = ["mlsa/lemma-7.3/any-reading/repaired", "mlsa/corollary-7.1/single-level", "mlsa/theorem-3.1/log-loss"]

LARGE = samples(digits=(3, 6), margins=(-1, 1.7))
NEARLY_REALISABLE = samples(digits=(4.5, 6), margins=(0.7, 1.7), separable=True)


def grid(S: LogisticSetting) -> Any:
    return S.levels(1 + S.reach, bounds.corollary_7_1_levels(S.d, S.n, S.r, S.R))


def total_loss(S: LogisticSetting, p: Any, error: Any) -> tuple[Any, Any]:
    """Σ_i -log p_i over the first axis, and how far the errors of p can move it."""
    if not error.any():
        return -S.counts @ np.log(p), 0
    # No θ in H_A gives a label less than σ(-Δ₀).
    worst = np.minimum(-np.log(np.maximum(p - error, 0)), loss(-S.reach))
    return -S.counts @ np.log(p), S.counts @ np.maximum(worst + np.log(p), np.log1p(error / p))


def lower_median(S: LogisticSetting, levels: Any) -> Any:
    return S.ranked(levels, (levels.shape[1] - 1) // 2)


def oracle_inequality(
    S: LogisticSetting, bound: Any, *, blind: bool = False, biting: bool = False
) -> Relation:
    if blind:
        return at_most(S.n * log(2), bound)
    levels, errors = S.averages(grid(S))
    p, error = lower_median(S, levels), np.zeros(len(levels), int)
    if errors.any():
        error = np.maximum(p - lower_median(S, levels - errors), lower_median(S, levels + errors) - p)
    lhs, doubt = total_loss(S, p, error)
    # A level set that fills H_A predicts 1/2 without reading a label.
    informative = bound < S.n * log(2) if biting else (abs(2 * p - 1) > 2 * error + ratio(1, 10**9)).any()
    return at_most(lhs, bound, error=doubt, informative=informative)


def printed_bound(S: LogisticSetting, first: Any = 8, second: Any = 136) -> Any:
    """The bound, with other constants in place of its 8 and its 136."""
    additive = bounds.corollary_7_1(0, S.d, S.n, S.r, S.R, S.least_eigenvalue)
    whole = bounds.corollary_7_1(S.best, S.d, S.n, S.r, S.R, S.least_eigenvalue)
    return ratio(first, 8) * (whole - additive) + ratio(second, 136) * additive


@claim(
    "mlsa/corollary-7.1",
    given={"sample": LARGE | NEARLY_REALISABLE},
    effort=0.35,
    controls=[control("8 becomes 0.8", first=Fraction(4, 5)), control("always predict 1/2", blind=True)],
    conditions=[*SETTING, GRID, ANY_MEDIAN, "Attacked for d = 1."],
    uses=USES,
    latex=r"n\,\mathrm{LOO}_S \le 8 \min_{\theta \in \mathcal{H}} L_S(\theta)"
    r" + 136 \left(1 + rR + R\sqrt{rR/\lambda_{\min}(A)}\right) d \log(8 \vee 2nrR)",
)
def corollary_7_1(sample: LogisticSample, *, first: Any = 8, blind: bool = False) -> Conclusion:
    """With Δ = 1 + rR + R √(rR/λ_min(A)) and D = d log(8 ∨ 2nrR), MLSA with the average (4) and the grid
    Δ, 2Δ, ..., 16ΔD has a total log loss of at most 8 L_S(θ*) + 136 ΔD.

    The printed proof cites Lemma 7.3, which is false on its own shorter grid. On this grid the lemma holds
    (mlsa/lemma-7.3/any-reading/repaired).
    """
    S = setting_of(sample)
    return oracle_inequality(S, printed_bound(S, first=first), blind=blind)


@claim(
    "mlsa/corollary-7.1/beats-guessing",
    given={"sample": NEARLY_REALISABLE},
    effort=0.5,
    controls=[control("always predict 1/2", blind=True), control("136 becomes 0.7", second=Fraction(7, 10))],
    conditions=[*SETTING, GRID, ANY_MEDIAN, "Attacked for d = 1."],
    uses=USES,
)
def beats_guessing(sample: LogisticSample, *, second: Any = 136, blind: bool = False) -> Conclusion:
    """Corollary 7.1 where it says something: a case is informative only if the bound is below n log 2.

    That takes thousands of points, labels that the model fits well, and rR above 2.4.
    """
    S = setting_of(sample)
    return oracle_inequality(S, printed_bound(S, second=second), blind=blind, biting=True)


@claim(
    "mlsa/corollary-7.1/higher-dimensions",
    given={
        "sample": samples((2, 2, 3), (3, 5), (0, 1.5)) | samples((2, 3), (5, 6), (1, 1.5), separable=True)
    },
    effort=0.2,
    controls=[shrunk(0.1), control("always predict 1/2", blind=True)],
    conditions=[*SETTING, GRID, ANY_MEDIAN],
    uses=USES,
)
def higher_dimensions(sample: LogisticSample, *, blind: bool = False) -> Conclusion:
    """Corollary 7.1 for d = 2 by quadrature, and for d = 3 by sampling."""
    return corollary_7_1(sample, blind=blind)
