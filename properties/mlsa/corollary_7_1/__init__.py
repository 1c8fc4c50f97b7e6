"""Corollary 7.1: the leave-one-out oracle inequality for logistic regression."""

from collections.abc import Callable
from typing import Any

import numpy as np

from verify import (
    Conclusion,
    Relation,
    at_most,
    claim,
    control,
    equal,
    guess,
    log,
    logistic_mlsa_predict,
    ratio,
    shrunk,
    statement,
)
from verify import mlsa_bounds as bounds
from verify.reference.logistic import LogisticPrediction

from ..support.logistic_cases import LogisticSample, samples
from ..support.logistic_setting import GRID, SETTING, LogisticSetting, loss, setting_of

statement(
    "mlsa/corollary-7.1",
    name="Bound for logistic regression",
    title="For logistic regression on a ball, n LOO ≤ 8 L* + 136 Δ d log(8 ∨ 2nrR)",
    main=True,
    files=["proof.py", "predictor.py"],
)


ANY_MEDIAN = "Any median is allowed."
LABEL_ROUNDING = 1e-8
"""How far rounding, and where the solvers stop, may let a label move its own prediction."""
USES = ["mlsa/lemma-7.3/any-reading/repaired", "mlsa/corollary-7.1/single-level", "mlsa/theorem-3.1/log-loss"]

Predictor = Callable[..., LogisticPrediction]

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


def probabilities(predict: Predictor, sample: LogisticSample) -> tuple[np.ndarray, np.ndarray]:
    """Those of the negative and the positive label at each row, and their errors."""
    X, y, counts, r, R = sample
    found = predict(X, y, radius=r, counts=counts, covariate_bound=R)
    return found.probabilities, found.error


def with_one_label_flipped(sample: LogisticSample) -> LogisticSample:
    """One occurrence of the first point comes first, with the other label."""
    X, y, counts, r, R = sample
    rest = slice(1 if counts[0] == 1 else 0, None)
    others = (counts[0] - 1, *counts[1:])
    return LogisticSample((X[0], *X[rest]), (-y[0], *y[rest]), (1, *others[rest]), r, R)


def oracle_inequality(
    S: LogisticSetting, p: Any, error: Any, bound: Any, informative: Any = None
) -> Relation:
    lhs, doubt = total_loss(S, p, error)
    if informative is None:
        # A level set that fills H_A predicts 1/2 without reading a label.
        informative = (abs(2 * p - 1) > 2 * error + ratio(1, 10**9)).any()
    return at_most(lhs, bound, error=doubt, informative=informative)


def at_lower_median(
    S: LogisticSetting, levels: Any, errors: Any, bound: Any, informative: Any = None
) -> Relation:
    p, error = lower_median(S, levels), np.zeros(len(levels), int)
    if errors.any():
        error = np.maximum(p - lower_median(S, levels - errors), lower_median(S, levels + errors) - p)
    return oracle_inequality(S, p, error, bound, informative)


def _guessing(X: Any, y: Any, **options: Any) -> LogisticPrediction:
    return LogisticPrediction(np.full((len(y), 2), 0.5), np.zeros(len(y)), "auto")


def keeping_the_point(X: Any, y: Any, **options: Any) -> LogisticPrediction:
    counts = np.add(options.pop("counts", np.ones(len(y), int)), 1)
    return logistic_mlsa_predict(X, y, counts=counts, **options)


def _with_8_reduced(best: Any, *sizes: Any) -> Any:
    return bounds.corollary_7_1(best / 10, *sizes)


def _with_136_reduced(best: Any, *sizes: Any) -> Any:
    return 8 * best + ratio(7, 1360) * bounds.corollary_7_1(0, *sizes)


@claim(
    "mlsa/corollary-7.1",
    given={"sample": LARGE | NEARLY_REALISABLE},
    effort=0.35,
    controls=[
        control("8 becomes 0.8", formula=_with_8_reduced),
        control("always predict 1/2", blind=True),
        control("the point stays in the sample", predict=keeping_the_point),
    ],
    conditions=[*SETTING, GRID, ANY_MEDIAN, "Attacked for d = 1."],
    uses=USES,
    latex=r"n\,\mathrm{LOO}_S \le 8 \min_{\theta \in \mathcal{H}} L_S(\theta)"
    r" + 136 \left(1 + rR + R\sqrt{rR/\lambda_{\min}(A)}\right) d \log(8 \vee 2nrR)",
)
def corollary_7_1(
    sample: LogisticSample,
    *,
    formula: Any = bounds.corollary_7_1,
    predict: Predictor = logistic_mlsa_predict,
    blind: bool = False,
) -> Conclusion:
    """With Δ = 1 + rR + R √(rR/λ_min(A)) and D = d log(8 ∨ 2nrR), MLSA with the average (4) and the grid
    Δ, 2Δ, ..., 16ΔD has a total log loss of at most 8 L_S(θ*) + 136 ΔD.

    The bound is tried on `logistic_mlsa_predict`, which takes the midpoint of the two medians, and on the
    lower median, which loses most. It bounds a leave-one-out error only if a prediction does not depend on
    its own label, so that is tried too.

    The printed proof cites Lemma 7.3, which is false on its own shorter grid. On this grid the lemma holds
    (mlsa/lemma-7.3/any-reading/repaired).
    """
    S = setting_of(sample)
    bound = formula(S.best, S.d, S.n, S.r, S.R, S.least_eigenvalue)
    if blind:
        # Guessing must break the bound itself. As `predict`, it would be caught for missing the midpoint.
        return at_most(S.n * log(2), bound)
    levels, errors = S.averages(grid(S))
    both, error = guess(probabilities, predict, sample)
    flipped, _ = guess(probabilities, predict, with_one_label_flipped(sample))
    p = np.where(S.y > 0, both[:, 1], both[:, 0])
    return {
        "logistic_mlsa_predict": oracle_inequality(S, p, error, bound),
        "lower median": at_lower_median(S, levels, errors, bound),
        "midpoint": equal(p, S.median(levels), error=error + errors.max(axis=1), informative=False),
        "held-out label": equal(flipped[0], both[0], error=LABEL_ROUNDING, informative=False),
    }


@claim(
    "mlsa/corollary-7.1/beats-guessing",
    given={"sample": NEARLY_REALISABLE},
    effort=0.5,
    controls=[
        control("always predict 1/2", predict=_guessing),
        control("136 becomes 0.7", formula=_with_136_reduced),
    ],
    conditions=[*SETTING, GRID, ANY_MEDIAN, "Attacked for d = 1."],
    uses=USES,
)
def beats_guessing(
    sample: LogisticSample, *, formula: Any = bounds.corollary_7_1, predict: Predictor = logistic_mlsa_predict
) -> Conclusion:
    """`logistic_mlsa_predict` and the lower median obey Corollary 7.1 where that says something: a case is
    informative only if the bound is below n log 2.

    That takes thousands of points, labels that the model fits well, and rR above 2.4.

    This is little evidence for the constant 136 itself. No case that is known comes near the bound, so the
    control has to lower 136 to 0.7 before it fails. The constant rests on the steps of the proof:
    mlsa/corollary-7.1/single-level is tight to within a tenth, and mlsa/corollary-7.1/constant-136 is proved.
    """
    S = setting_of(sample)
    bound = formula(S.best, S.d, S.n, S.r, S.R, S.least_eigenvalue)
    both, error = guess(probabilities, predict, sample)
    p, bites = np.where(S.y > 0, both[:, 1], both[:, 0]), bound < S.n * log(2)
    levels, errors = S.averages(grid(S))
    return {
        "logistic_mlsa_predict": oracle_inequality(S, p, error, bound, informative=bites),
        "lower median": at_lower_median(S, levels, errors, bound, informative=bites),
    }


@claim(
    "mlsa/corollary-7.1/higher-dimensions",
    given={
        "sample": samples((2, 2, 3), (3, 5), (0, 1.5)) | samples((2, 3), (5, 6), (1, 1.5), separable=True)
    },
    effort=0.3,
    controls=[shrunk(0.113), control("always predict 1/2", blind=True)],
    conditions=[*SETTING, GRID, ANY_MEDIAN, "The lower one is taken, as it loses most."],
    uses=USES,
)
def higher_dimensions(sample: LogisticSample, *, blind: bool = False) -> Relation:
    """Corollary 7.1 for d = 2 by quadrature, and for d = 3 by sampling."""
    S = setting_of(sample)
    bound = bounds.corollary_7_1(S.best, S.d, S.n, S.r, S.R, S.least_eigenvalue)
    if blind:
        return at_most(S.n * log(2), bound)
    levels, errors = S.averages(grid(S))
    return at_lower_median(S, levels, errors, bound)
