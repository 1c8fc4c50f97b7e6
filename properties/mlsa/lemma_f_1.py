"""Lemma F.1: the sandwich for the log loss."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Conclusion, at_most, claim, control, shrunk, statement

from .support.density_cases import small_densities
from .support.finite_sample import FiniteSample
from .support.growth import sandwich

statement(
    "mlsa/lemma-f.1",
    name="Sandwich for the log loss",
    title="For log-ratios of at most M, P_{t-M} ⊆ P_{t,i} ⊆ P_{t+M}",
)


samples = small_densities()


@claim(
    "mlsa/lemma-f.1",
    given={"sample": samples, "t": st.integers(0, 6) | st.integers(0, 24).map(lambda k: k / 4)},
    effort=0.4,
    controls=[control("a gap of 3M/4", gap=Fraction(3, 4))],
    conditions=["Reading: P_t is empty for t < 0.", "Every density is positive, so that the ratios exist."],
    uses=["mlsa/lemma-f.1/least-risks"],
    latex=r"\mathcal P_{t-M}\subseteq\mathcal P_{t,i}\subseteq\mathcal P_{t+M}",
)
def lemma(sample: FiniteSample, t: Any, *, gap: Any = 1) -> Conclusion:
    """If |log(p(x)/q(x))| <= M throughout, then P_{t-M} ⊆ P_{t,i} ⊆ P_{t+M} for every i and every t >= 0."""
    assume(sample.loss == "log" and t >= 0)
    sample.assume_bounded()
    return sandwich(sample, t, gap)


@claim(
    "mlsa/lemma-f.1/least-risks",
    given={"sample": samples},
    role="step",
    effort=0.2,
    controls=[shrunk(0.99)],
    latex=r"L_S(p^\star)\le L_S(p^\star_{-i}),\quad "
    r"L_{S_{-i}}(p^\star_{-i})\le L_S(p^\star)+\log p^\star(x_i)",
)
def least_risks(sample: FiniteSample) -> Conclusion:
    """Each of the two minimisers, with and without x_i, is no better than the other on the other's sample."""
    assume(sample.loss == "log")
    sample.assume_bounded()
    left_out = sample.risks[:, None] - sample.loss_table
    star, stars = np.argmin(sample.risks), np.argmin(left_out, axis=0)
    differ = (stars != star).any()
    return {
        "with x_i": at_most(sample.best, sample.risks[stars], informative=differ),
        "without x_i": at_most(left_out.min(axis=0), left_out[star], informative=differ),
    }
