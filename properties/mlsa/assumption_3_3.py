"""Assumption 3.3 is a definition. What can be checked is the remark that a long grid is mostly good."""

from fractions import Fraction
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from verify import Relation, claim, finding, shrunk, statement
from verify.mlsa_bounds import finite_levels

from .support.finite_cases import bounded
from .support.finite_sample import FiniteSample
from .support.growth import few_bad_levels
from .support.patterns import ladders

statement(
    "mlsa/assumption-3.3",
    name="Grid growth condition",
    title="A share ρ > 1/2 of the grid's levels meets Assumption 3.2",
)


GRIDS = {
    "sample": bounded(("zero_one", "absolute"), ladders(), count_bits=1),
    "start": st.integers(1, 3),
    "extra": st.just(0) | st.integers(0, 20),
}


@claim(
    "mlsa/assumption-3.3/any-grid",
    given={**GRIDS, "spacing": st.integers(1, 1024).map(lambda k: Fraction(1, k))},
    role="reading",
    expect="refuted",
    conditions=['Reading: "C sufficiently large" and "a small fraction" are the 12 and 1/4 of Lemma 5.1.'],
    latex=r"|\{t\in\mathcal T:\mu(\mathcal H_{t+\Delta})>2\mu(\mathcal H_{t-\Delta})\}|\le|\mathcal T|/4",
)
def any_grid(sample: FiniteSample, start: Any, spacing: Any, extra: int) -> Relation:
    """On any grid of C log|H| levels, with C large enough, Assumption 3.2 fails at only a small fraction of
    them.

    This is the informal remark that follows Assumption 3.3 in Section 3.2, read as allowing levels less than
    Δ apart. One jump in the size of the level sets spoils every tolerance within Δ of it, and a fine grid can
    put all its levels there, however large C is. For example, with Δ = 1 and three hypotheses of risks 0, 1
    and 1, the ratio is 3 at every t in [1, 2). The grids that the paper goes on to use have spacing Δ, so no
    numbered result is affected.
    """
    sample.assume_bounded()
    assume(sample.size >= 2 and start >= 1 and spacing > 0 and extra >= 0 and extra % 1 == 0)
    length = int(finite_levels(sample.size)) + extra
    return few_bad_levels(sample, [start + k * spacing for k in range(length)])


@claim(
    "mlsa/assumption-3.3/any-grid/repaired",
    given={**GRIDS, "spacing": st.sampled_from([1, 1, 1.25, 2])},
    repairs="mlsa/assumption-3.3/any-grid",
    controls=[shrunk(0.86)],
)
def spaced_grid(sample: FiniteSample, start: Any, spacing: Any, extra: int) -> Relation:
    """For a loss in [0, Δ], on a grid of 12 log|H| or more levels that starts at Δ or later and has spacing
    at least Δ, at most a quarter of the levels have μ(H_{t+Δ}) > 2 μ(H_{t-Δ}).
    """
    assume(spacing >= 1)
    return any_grid(sample, start, spacing, extra)


finding(
    "The remark after Assumption 3.3 fails for grids that are finer than Δ",
    severity="remark",
    shown_by=[any_grid],
    repair="Ask that the levels start at Δ and lie at least Δ apart, as they do in every grid that the "
    "paper uses.",
)
