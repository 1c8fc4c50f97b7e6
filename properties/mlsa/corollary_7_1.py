"""Corollary 7.1: the leave-one-out oracle inequality for logistic regression."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Conclusion, Relation, at_most, claim, control, log, number, ratio, shrunk

from . import bounds
from .logistic_cases import SMALL, Sample, Vector, samples, with_points
from .logistic_model import GRID, SETTING, Model, in_unit_ball, loss, model, sigma

ANY_MEDIAN = "Any median is allowed. The lower one is taken, as it loses most."
USES = ["mlsa/lemma-7.3", "mlsa/corollary-7.1/single-level", "mlsa/theorem-3.1"]

LARGE = samples(digits=(3, 6), margins=(-1, 1.7))
NEARLY_REALISABLE = samples(digits=(4.5, 6), margins=(0.7, 1.7), separable=True)


def grid(S: Model) -> Any:
    return S.levels(1 + S.reach, bounds.corollary_7_1_levels(S.d, S.n, S.r, S.R))


def total_loss(S: Model, p: Any, error: Any) -> tuple[Any, Any]:
    """Σ_i -log p_i over the first axis, and how far the errors of p can move it."""
    if not error.any():
        return -S.counts @ np.log(p), 0
    # No θ in H_A gives a label less than σ(-Δ₀).
    worst = np.minimum(-np.log(np.maximum(p - error, 0)), loss(-S.reach))
    return -S.counts @ np.log(p), S.counts @ np.maximum(worst + np.log(p), np.log1p(error / p))


def lower_median(S: Model, levels: Any) -> Any:
    return S.ranked(levels, (levels.shape[1] - 1) // 2)


def oracle_inequality(S: Model, bound: Any, *, blind: bool = False, biting: bool = False) -> Relation:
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


def printed_bound(S: Model, first: Any = 8, second: Any = 136) -> Any:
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
def corollary_7_1(sample: Sample, *, first: Any = 8, blind: bool = False) -> Conclusion:
    """With Δ = 1 + rR + R √(rR/λ_min(A)) and D = d log(8 ∨ 2nrR), MLSA with the average (4) and the grid
    Δ, 2Δ, ..., 16ΔD has a total log loss of at most 8 L_S(θ*) + 136 ΔD.

    The printed proof cites Lemma 7.3, which is false on its own shorter grid. On this grid the lemma holds
    (mlsa/lemma-7.3/any-reading/repaired).
    """
    S = model(sample)
    return oracle_inequality(S, printed_bound(S, first=first), blind=blind)


@claim(
    "mlsa/corollary-7.1/beats-guessing",
    given={"sample": NEARLY_REALISABLE},
    effort=0.5,
    controls=[control("always predict 1/2", blind=True), control("136 becomes 0.7", second=Fraction(7, 10))],
    conditions=[*SETTING, GRID, ANY_MEDIAN, "Attacked for d = 1."],
    uses=USES,
)
def beats_guessing(sample: Sample, *, second: Any = 136, blind: bool = False) -> Conclusion:
    """Corollary 7.1 where it says something: a case is informative only if the bound is below n log 2.

    That takes thousands of points, labels that the model fits well, and rR above 2.4.
    """
    S = model(sample)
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
def higher_dimensions(sample: Sample, *, blind: bool = False) -> Conclusion:
    """Corollary 7.1 for d = 2 by quadrature, and for d = 3 by sampling."""
    return corollary_7_1(sample, blind=blind)


@claim(
    "mlsa/corollary-7.1/jensen",
    role="step",
    given=with_points(SMALL, "u", "v", share=st.fractions(0, 1, max_denominator=20)),
    effort=0.25,
    controls=[shrunk(0.99), control("the lesser probability", least=True)],
    conditions=["Attacked on measures with two atoms, from which induction and a limit give the rest."],
)
def jensen(sample: Sample, u: Vector, v: Vector, share: Any, *, least: bool = False) -> Conclusion:
    """Averaging probabilities, as (4) does, meets Assumption 3.1 for the log loss."""
    S = model(sample)
    assume(0 <= share <= 1)
    margins = S.r * np.array([in_unit_ball(u, S.d), in_unit_ball(v, S.d)]) @ S.signed[0]
    weights = number(np.array([share, 1 - share]))
    p = min(sigma(margins)) if least else weights @ sigma(margins)
    return at_most(-log(p), weights @ loss(margins), informative=u != v, error=S.rounding / 1000)


@claim(
    "mlsa/corollary-7.1/single-level",
    role="step",
    given={"sample": samples(digits=(1, 6)), "level": st.integers(2, 60)},
    effort=0.25,
    controls=[shrunk(0.9)],
    conditions=[*SETTING, "C_g is the level's own growth ratio, and Δ is that of the corollary."],
    uses=["mlsa/lemma-7.3/sandwich", "mlsa/corollary-7.1/jensen"],
)
def single_level(sample: Sample, level: int) -> Conclusion:
    """Proposition 3.1 carries over to the sets (3): at t = level · Δ, n LOO ≤ C_g (L_S(θ*) + t + Δ).

    The proposition, and so Theorem 3.1, is stated for level sets inside the class that gives the baseline.
    Section 7 applies it to level sets in H_A with the baseline of H.
    """
    S = model(sample)
    assume(level > 1)
    gap = 1 + S.reach
    t = level * gap
    (lower, upper), errors = S.volumes([t - gap, t + gap])
    (lhs,), doubt = total_loss(S, *S.averages([t]))
    bound = bounds.proposition_3_1(S.best, t, gap, upper / lower)
    error = doubt + bound * errors.sum() / lower if errors.any() else 0
    return at_most(lhs, bound, error=error, informative=upper > lower * (1 + ratio(1, 10**9)))


def labels_sum_to_one(sample: Sample, median: Any) -> Conclusion:
    """Row 0 is held out, once with each label. Balls cannot show equality, so the sum may be off by 1e-8."""
    assume(sample.counts[:1] == (1,))
    total, error = 0, 0
    for label in (-1, 1):
        S = model(sample._replace(y=(label, *sample.y[1:])))
        levels, errors = S.averages(grid(S))
        total, error = total + median(S, levels[:1])[0], error + np.median(errors[0])
    return at_most(abs(total - 1), ratio(1, 10**8), error=error)


def upper_median(S: Model, levels: Any) -> Any:
    return S.ranked(levels, levels.shape[1] // 2)


def with_a_new_point(sample: Sample) -> Sample:
    return sample._replace(X=((sample.R,), *sample.X), y=(1, *sample.y), counts=(1, *sample.counts))


HELD_OUT = {"sample": samples(digits=(3, 5), margins=(0, 1)).map(with_a_new_point)}


@claim(
    "mlsa/corollary-7.1/any-median",
    role="reading",
    given=HELD_OUT,
    expect="refuted",
    conditions=[*SETTING, GRID, "The sum may be off by 1e-8."],
)
def any_median(sample: Sample) -> Conclusion:
    """With the upper median of an even grid, the probabilities that the predictor of Corollary 7.1 gives the
    two labels at a held-out point sum to 1.

    The paper does not assert this, but the log loss suggests it. Section 2 allows any median, and Section 7
    takes it of the probability (4) of the observed label. The upper one favours whichever label is observed,
    so its output is not a distribution over the labels. The bound of Corollary 7.1 survives for every median.

    In a counterexample the first row is held out, once with each label, and the distance of the sum from 1 is
    shown.
    """
    return labels_sum_to_one(sample, upper_median)


@claim(
    "mlsa/corollary-7.1/any-median/repaired",
    repairs="mlsa/corollary-7.1/any-median",
    given=HELD_OUT,
    effort=0.2,
    controls=[control("the upper median", median=upper_median)],
    conditions=[*SETTING, GRID, "The sum may be off by 1e-8."],
)
def midpoint_median(sample: Sample, *, median: Any = Model.median) -> Conclusion:
    """With the midpoint of the two medians, the probabilities that MLSA gives the two labels sum to 1."""
    return labels_sum_to_one(sample, median)
