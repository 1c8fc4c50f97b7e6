"""Lemma D.1: a bounded loss sandwiches each leave-one-out level set between two full-sample ones."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Conclusion, at_most, claim, control, enumerated, shrunk, statement, subset

from .support.finite_cases import classes_on_four_points, small, unlabelled
from .support.finite_sample import FiniteSample
from .support.growth import neighbours, sandwich

statement(
    "mlsa/lemma-d.1", name="Level-set sandwich", title="For a loss in [0, Δ], H_{t-Δ} ⊆ H_{t,i} ⊆ H_{t+Δ}"
)


samples = small("zero_one", "absolute", "square")


@claim(
    "mlsa/lemma-d.1",
    given={"sample": samples, "t": st.integers(0, 8) | st.integers(0, 512).map(lambda k: k / 64)},
    effort=0.4,
    controls=[control("a gap of 3/4 of the bound on the loss", gap=Fraction(3, 4))],
    conditions=["Reading: H_t is empty for t < 0."],
    uses=["mlsa/lemma-d.1/eq-7"],
    latex=r"\mathcal H_{t-\Delta}\subseteq\mathcal H_{t,i}\subseteq\mathcal H_{t+\Delta}",
)
def lemma(sample: FiniteSample, t: Any, *, gap: Any = 1) -> Conclusion:
    """If 0 <= loss <= Δ, then H_{t-Δ} ⊆ H_{t,i} ⊆ H_{t+Δ} for every i and every t >= 0."""
    assume(sample.loss != "log" and t >= 0)
    sample.assume_bounded()
    return sandwich(sample, t, gap)


@enumerated(
    "mlsa/lemma-d.1/four-points",
    cases=classes_on_four_points,
    complete=True,
    controls=[control("a gap of 63/64", gap=Fraction(63, 64))],
)
def four_points(wrong: np.ndarray, *, gap: Any = 1) -> Conclusion:
    """Lemma D.1 holds for the 0-1 loss and every class on at most 4 points.

    Risks are whole numbers up to 4, so the tolerances 0 to 5 stand for all others.
    """
    sample, grid = unlabelled(wrong), range(6)
    inner, outer = neighbours(sample, grid, gap)
    left_out = sample.leave_one_out_level_sets(grid)
    moved = not left_out.all()
    return [
        subset(inner[:, None], left_out, informative=moved),
        subset(left_out, outer[:, None], informative=moved),
    ]


@claim(
    "mlsa/lemma-d.1/eq-7",
    given={"sample": samples},
    role="step",
    effort=0.2,
    controls=[shrunk(0.99), control("a gap of 3/4 of the bound on the loss", gap=0.75)],
    latex=r"L_S(h^\star)-\Delta\le L_{S_{-i}}(h^\star_{-i})\le L_S(h^\star)",
)
def least_risks(sample: FiniteSample, *, gap: Any = 1) -> Conclusion:
    """Leaving one point out lowers the least risk by between 0 and Δ."""
    assume(sample.loss != "log")
    sample.assume_bounded()
    left_out = (sample.risks[:, None] - sample.loss_table).min(axis=0)
    return {
        "lower": at_most(sample.best, left_out + gap * sample.M, informative=sample.best > 0),
        "upper": at_most(left_out, sample.best, informative=sample.best > 0),
    }
