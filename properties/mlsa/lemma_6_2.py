"""Lemma 6.2: smoothing removes the bound on the likelihood ratio."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, log, number, ratio, shrunk
from verify.reference import mlsa

from . import bounds
from .cases import medians
from .density_cases import epsilons, point_masses, smoothed_by_any_epsilon, unbounded, unstructured
from .oracle import FAMILY_READING, GRID_READING, IGNORES_LABELS, MEDIAN_READING, oracle_inequality
from .sample import Sample

CONDITIONS = [
    "Reading: the lemma names no grid; it is that of Corollary 6.1, with M_ε for M.",
    "Reading: the densities are mass functions.",
    "Some member has a finite risk; otherwise the bound is infinite.",
    GRID_READING,
    MEDIAN_READING,
    FAMILY_READING,
]
STEPS = {"sample": unstructured(count_bits=8, copy_bits=1, least=0) | point_masses(), "epsilon": epsilons}


def _smoothed(sample: Sample, epsilon: Any) -> Sample:
    """The class P', with e^{M_ε} as its bound on the likelihood ratio."""
    sample.assume_mass_functions()
    assume(0 < 2 * epsilon < 1)
    assume((sample.H[:, sample.seen].max(axis=0) > 0).all())
    symbols = sample.H.shape[1]
    # More than |X| copies of a row already make ν uniform.
    copies = np.minimum(sample.copies.astype(np.int64), symbols + 1)
    P = mlsa.smooth(np.repeat(sample.H, copies, axis=0), epsilon)[np.cumsum(copies) - 1]
    return replace(sample, H=P, span=min(sample.size, symbols) / Fraction(epsilon))


def _least_risk(sample: Sample) -> Any:
    """L* of the unsmoothed class. Infinite risks are left out first, because balls cannot order them."""
    sample.assume_mass_functions()
    finite = (sample.H[:, sample.seen] > 0).all(axis=1)
    assume(finite.any())
    return replace(sample, H=sample.H[finite], copies=sample.copies[finite]).best


def _inequality(sample: Sample, epsilon: Any, median: str, bound: Any, blind: bool) -> Relation:
    return oracle_inequality(
        _smoothed(sample, epsilon), bounds.finite_levels(sample.size), median, bound, blind
    )


@claim(
    "mlsa/lemma-6.2",
    given=smoothed_by_any_epsilon(),
    effort=3.5,
    controls=[shrunk(0.14), IGNORES_LABELS],
    conditions=CONDITIONS,
    uses=[
        "mlsa/assumption-3.1/mean",
        "mlsa/lemma-6.1",
        "mlsa/theorem-3.1",
        "mlsa/lemma-6.2/ratio",
        "mlsa/lemma-6.2/smoothed-risk",
    ],
    latex=r"\mathrm{LOO}_S(\{\hat p'_i\})\le\frac8n\bigl(\min_p L_S(p)+13M_\varepsilon\log|\mathcal P|\bigr)"
    r"+16\varepsilon",
)
def lemma(sample: Sample, epsilon: Any, median: str, *, blind: bool = False) -> Relation:
    """For 0 < ε < 1/2, MLSA on the smoothed class loses at most 8 (L* + 13 M_ε log|P|) + 16 n ε in all, where
    M_ε = log(1/ε) + min(log|P|, log|X|) and L* is the least risk in the unsmoothed class.
    """
    assume(epsilon > 0)
    bound = bounds.lemma_6_2_first(_least_risk(sample), epsilon, sample.size, sample.H.shape[1], sample.n)
    return _inequality(sample, epsilon, median, bound, blind)


@claim(
    "mlsa/lemma-6.2/one-over-n",
    given={"sample": unbounded(lambda n: 1 / n), "median": medians},
    effort=3,
    controls=[shrunk(0.14), IGNORES_LABELS],
    conditions=["n >= 3, so that ε = 1/n is below 1/2.", *CONDITIONS],
    uses=["mlsa/lemma-6.2"],
    latex=r"\mathrm{LOO}_S(\{\hat p'_i\})\le\frac8n\min_p L_S(p)"
    r"+\frac{112}n\log|\mathcal P|\bigl(\min(\log|\mathcal P|,\log|\mathcal X|)+\log n\bigr)",
)
def one_over_n(sample: Sample, median: str, *, blind: bool = False) -> Relation:
    """With ε = 1/n, the loss is at most 8 L* + 112 log|P| (min(log|P|, log|X|) + log n) in all."""
    bound = bounds.lemma_6_2_second(_least_risk(sample), sample.size, sample.H.shape[1], sample.n)
    return _inequality(sample, ratio(1, sample.n), median, bound, blind)


@claim(
    "mlsa/lemma-6.2/ratio",
    given=STEPS,
    role="step",
    controls=[shrunk(0.99)],
    conditions=["Symbols to which every smoothed density gives no mass are left out."],
    latex=r"\bigl|\log\frac{p'(x)}{q'(x)}\bigr|\le M_\varepsilon",
)
def likelihood_ratio(sample: Sample, epsilon: Any) -> Relation:
    """In the smoothed class, every log-likelihood ratio is at most M_ε."""
    P = _smoothed(sample, epsilon).H
    P = number(P[:, P.max(axis=0) > 0])
    widest = log((P.max(axis=0) / P.min(axis=0)).max())
    return at_most(
        widest, bounds.smoothed_gap(epsilon, sample.size, sample.H.shape[1]), informative=widest > 0
    )


@claim(
    "mlsa/lemma-6.2/smoothed-risk",
    given=STEPS,
    role="step",
    effort=1.2,
    controls=[control("nε in place of 2nε", cost=1)],
    latex=r"\min_{p'}L_S(p')\le\min_p L_S(p)+2n\varepsilon",
)
def smoothed_risk(sample: Sample, epsilon: Any, *, cost: Any = 2) -> Conclusion:
    """Smoothing raises the least risk by at most 2nε."""
    smoothed, best = _smoothed(sample, epsilon), _least_risk(sample)
    # Below this, the difference of the two risks is lost to rounding and could guide no search.
    visible = sample.n * epsilon * 10**6 > best
    return at_most(smoothed.best - best, cost * sample.n * epsilon, informative=visible)
