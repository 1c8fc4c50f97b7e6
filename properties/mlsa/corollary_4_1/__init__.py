"""Corollary 4.1: the oracle inequality for VC classes."""

from collections.abc import Callable

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Relation, at_most, claim, finding, maximum, shrunk, statement
from verify import mlsa_bounds as bounds
from verify.reference import mlsa

from .. import assumption_3_1, proposition_3_1
from ..support.finite_cases import (
    ZERO_ONE,
    either,
    labelled,
    medians,
    projected,
    vc_classes,
    vc_middle,
    with_dimension,
    with_median,
)
from ..support.finite_sample import FiniteSample
from ..support.growth import whole_grid
from ..support.oracle import GRID_READING, IGNORES_LABELS, MEDIAN_READING, oracle_inequality
from ..support.patterns import Pattern, entering_at, tiers, worst_tiers
from ..theorem_3_1 import majority_vote

statement(
    "mlsa/corollary-4.1",
    name="Bound for VC classes",
    title="With the majority vote and VC dimension d, n LOO ≤ 8 L* + 200 d log n",
    main=True,
    files=["constants.py"],
)


_WORST = labelled(ZERO_ONE, entering_at(vc_middle, worst_tiers(copy_bits=0, voters=22)), labels=st.just(0))
CASES = with_median(
    either(_WORST.map(with_dimension), vc_classes(entering_at(vc_middle, tiers(0, widest=10))))
)
LATEX = r"\mathrm{LOO}_S(\{\hat y_i\})\le\frac8n\min_h L_S(h)+\frac{200}n d\log n"


@claim(
    "mlsa/corollary-4.1",
    given=CASES,
    controls=[shrunk(0.44), IGNORES_LABELS],
    conditions=[
        "Reading: the vote is among the distinct patterns on the sample.",
        GRID_READING,
        MEDIAN_READING,
        "The bound is below the trivial one only from n = 1457 on, even for d = 1 and no noise.",
    ],
    uses=["mlsa/assumption-3.1/majority-vote", "mlsa/lemma-4.1", "mlsa/theorem-3.1/majority-vote"],
    role="statement",
    repairs="mlsa/corollary-4.1/one-point",
    latex=LATEX,
)
def corollary(sample: FiniteSample, d: int, median: str, *, blind: bool = False) -> Relation:
    """For VC dimension d and n >= 2, MLSA with the majority vote and the grid 1, ..., 24 d log n makes at
    most 8 L* + 200 d log n errors.

    The printed proof applies Theorem 3.1 to the vote, which does not meet Assumption 3.1. The bound follows
    from another argument (mlsa/telescoping-bound/corollary-4.1).
    """
    sample.assume_vc_dimension(d)
    sample.assume_bounded()
    assume((sample.copies == 1).all())
    bound = bounds.corollary_4_1(sample.best, d, sample.n)
    return oracle_inequality(sample, bounds.vc_levels(d, sample.n), median, bound, blind)


finding(
    "The proof of Corollary 4.1 needs Assumption 3.1, which the majority vote does not meet",
    severity="gap",
    shown_by=[assumption_3_1.majority_vote, proposition_3_1.for_the_vote, majority_vote.for_the_vote],
    affects=["mlsa/corollary-4.1"],
    repair="The vote meets it with a factor 2, which turns 8 and 200 into 16 and 400. A telescoping "
    "argument of ours, written out and tested but not machine-proved, keeps the printed constants "
    "(mlsa/telescoping-bound).",
)


def for_stumps(X: np.ndarray, y: np.ndarray, blind: bool = False) -> Relation:
    """The corollary on any data: for thresholds if X is a vector, and for decision stumps if it is
    a matrix.
    """
    predict: Callable[..., np.ndarray]
    if X.ndim == 1:
        d, risks, predict = 1, mlsa.threshold_risks(X, y), mlsa.mlsa_predict_thresholds
    else:
        d, risks, predict = mlsa.stumps_vc_bound(X.shape[1]), mlsa.stump_risks(X, y), mlsa.mlsa_predict_stumps
    n = len(y)
    grid = [n] if blind else whole_grid(bounds.vc_levels(d, n))
    bound = bounds.corollary_4_1(risks.least_risk, d, n)
    matter = blind or risks.level_set_sizes([grid[-1] + 1])[0] < risks.class_size
    return at_most(int((predict(X, y, grid=grid) != y).sum()), bound, informative=bound < n and matter)


_NOISY_SAMPLES = [
    {"seed": seed, "features": features, "cut_percent": cut, "noise_percent": noise}
    for seed, (features, cut, noise) in enumerate([(0, 20, 1), (0, 65, 10), (2, 30, 0)])
]


@claim(
    "mlsa/corollary-4.1/million-points",
    given=st.sampled_from(_NOISY_SAMPLES),
    controls=[IGNORES_LABELS, shrunk(0.12)],
    conditions=["Each sample has uniform features, one true cut, and labels flipped at random."],
    latex=LATEX,
)
def million_points(
    seed: int, features: int, cut_percent: int, noise_percent: int, *, blind: bool = False
) -> Relation:
    """Corollary 4.1 holds for thresholds and stumps on three chosen samples of a million distinct points.

    These are examples at a size where the bound says something, and not a search.
    """
    n, random = 10**6, np.random.default_rng(int(seed))
    X = random.random((n, int(features)) if features else n)
    y = (100 * X.reshape(n, -1)[:, 0] >= int(cut_percent)) ^ (100 * random.random(n) < int(noise_percent))
    return for_stumps(X, y, blind)


def _thresholds(n: int) -> Pattern:
    return projected(Pattern(mlsa.thresholds(range(n)), np.ones(n, int), np.ones(n + 1)))


@claim(
    "mlsa/corollary-4.1/one-point",
    given={"sample": labelled(ZERO_ONE, st.integers(1, 6).map(_thresholds)), "median": medians},
    role="reading",
    expect="refuted",
    latex=LATEX,
)
def one_point(sample: FiniteSample, median: str) -> Relation:
    """Corollary 4.1 holds for every n >= 1, if the grid always has its first level: for d = 1, MLSA makes at
    most 8 L* + 200 log n errors, where L* is the least empirical risk.

    The corollary, in Section 4, sets no lower limit on n. At n = 1 its grid {1, ..., 24 d log n} is either
    empty, so that there is no prediction, or is read as {1}, and the additive term is 0. With no training
    point the vote can be wrong although a hypothesis is right. It is enough to add n >= 2 to the statement.
    """
    sample.assume_bounded()
    assume(sample.loss == "zero_one" and (sample.copies == 1).all() and mlsa.vc_dimension(sample.H) <= 1)
    assume(len(mlsa.distinct(sample.H)) == len(sample.H))
    levels = maximum(1, bounds.vc_levels(1, sample.n))
    return oracle_inequality(sample, levels, median, bounds.corollary_4_1(sample.best, 1, sample.n))


finding(
    "Corollary 4.1 does not exclude n = 1, where its grid is empty",
    severity="slip",
    shown_by=[one_point],
    repair="Add n ≥ 2 to the statement.",
)
