"""Lemma 6.2: smoothing removes the bound on the likelihood ratio."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume

from verify import Relation, claim, ratio, shrunk, statement
from verify import mlsa_bounds as bounds
from verify.reference import mlsa

from ..support.density_cases import SMOOTHED_BY_ANY_EPSILON, SMOOTHED_BY_ONE_OVER_N
from ..support.finite_cases import medians, with_median
from ..support.finite_sample import FiniteSample
from ..support.oracle import FAMILY_READING, GRID_READING, IGNORES_LABELS, MEDIAN_READING, oracle_inequality

statement(
    "mlsa/lemma-6.2",
    name="Smoothed densities",
    title="For finite P and X, smoothing by ε gives n LOO ≤ 8 (L* + 13 M_ε log|P|) + 16 n ε",
    files=["proof.py", "constants.py"],
)


CONDITIONS = [
    "Reading: the lemma names no grid; it is that of Corollary 6.1, with M_ε for M.",
    "Reading: the densities are mass functions.",
    "Some member has a finite risk; otherwise the bound is infinite.",
    GRID_READING,
    MEDIAN_READING,
    FAMILY_READING,
]


def smoothed_class(sample: FiniteSample, epsilon: Any) -> FiniteSample:
    """The class P', with e^{M_ε} as its bound on the likelihood ratio."""
    sample.assume_mass_functions()
    assume(0 < 2 * epsilon < 1)
    assume((sample.H[:, sample.seen].max(axis=0) > 0).all())
    symbols = sample.H.shape[1]
    # More than |X| copies of a row already make ν uniform.
    copies = np.minimum(sample.copies.astype(np.int64), symbols + 1)
    P = mlsa.smooth(np.repeat(sample.H, copies, axis=0), epsilon)[np.cumsum(copies) - 1]
    return replace(sample, H=P, span=min(sample.size, symbols) / Fraction(epsilon))


def least_risk(sample: FiniteSample) -> Any:
    """L* of the unsmoothed class. Infinite risks are left out first, because balls cannot order them."""
    sample.assume_mass_functions()
    finite = (sample.H[:, sample.seen] > 0).all(axis=1)
    assume(finite.any())
    return replace(sample, H=sample.H[finite], copies=sample.copies[finite]).best


def _inequality(sample: FiniteSample, epsilon: Any, median: str, bound: Any, blind: bool) -> Relation:
    return oracle_inequality(
        smoothed_class(sample, epsilon), bounds.finite_levels(sample.size), median, bound, blind
    )


@claim(
    "mlsa/lemma-6.2",
    given=with_median(SMOOTHED_BY_ANY_EPSILON),
    controls=[shrunk(0.19), IGNORES_LABELS],
    conditions=CONDITIONS,
    uses=[
        "mlsa/assumption-3.1/mean",
        "mlsa/lemma-6.1",
        "mlsa/theorem-3.1/log-loss",
        "mlsa/lemma-6.2/ratio",
        "mlsa/lemma-6.2/smoothed-risk",
    ],
    latex=r"\mathrm{LOO}_S(\{\hat p'_i\})\le\frac8n\bigl(\min_p L_S(p)+13M_\varepsilon\log|\mathcal P|\bigr)"
    r"+16\varepsilon",
)
def lemma(sample: FiniteSample, epsilon: Any, median: str, *, blind: bool = False) -> Relation:
    """For 0 < ε < 1/2, MLSA on the smoothed class loses at most 8 (L* + 13 M_ε log|P|) + 16 n ε in all, where
    M_ε = log(1/ε) + min(log|P|, log|X|) and L* is the least risk in the unsmoothed class.
    """
    assume(epsilon > 0)
    bound = bounds.lemma_6_2_first(least_risk(sample), epsilon, sample.size, sample.H.shape[1], sample.n)
    return _inequality(sample, epsilon, median, bound, blind)


@claim(
    "mlsa/lemma-6.2/one-over-n",
    given={"sample": SMOOTHED_BY_ONE_OVER_N, "median": medians},
    controls=[shrunk(0.18), IGNORES_LABELS],
    conditions=["n >= 3, so that ε = 1/n is below 1/2.", *CONDITIONS],
    uses=["mlsa/lemma-6.2"],
    latex=r"\mathrm{LOO}_S(\{\hat p'_i\})\le\frac8n\min_p L_S(p)"
    r"+\frac{112}n\log|\mathcal P|\bigl(\min(\log|\mathcal P|,\log|\mathcal X|)+\log n\bigr)",
)
def one_over_n(sample: FiniteSample, median: str, *, blind: bool = False) -> Relation:
    """With ε = 1/n, the loss is at most 8 L* + 112 log|P| (min(log|P|, log|X|) + log n) in all."""
    bound = bounds.lemma_6_2_second(least_risk(sample), sample.size, sample.H.shape[1], sample.n)
    return _inequality(sample, ratio(1, sample.n), median, bound, blind)
