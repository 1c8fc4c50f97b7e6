"""Theorem 3.1 as Corollary 4.1 applies it: to the majority vote, which does not meet its hypotheses."""

from typing import Any

from hypothesis import assume

from verify import Relation, claim, shrunk
from verify import mlsa_bounds as bounds

from ..support.finite_sample import FiniteSample
from . import LATEX, VOTES, conclusion


@claim(
    "mlsa/theorem-3.1/majority-vote",
    given=VOTES,
    role="reading",
    expect="refuted",
    uses=["mlsa/proposition-3.1/majority-vote"],
    latex=LATEX % "2",
)
def for_the_vote(sample: FiniteSample, grid: list[Any], gap: Any, median: str) -> Relation:
    """The conclusion of Theorem 3.1 holds for the majority vote under the 0-1 loss: given Assumption 3.3,
    MLSA makes at most 2 C_g/(2ρ - 1) times (L* + t_max + Δ) errors, where L* is the least empirical risk.

    The proof of Corollary 4.1 in Appendix D applies the theorem in this form. The theorem itself stands: the
    vote does not meet its Assumption 3.1. The vote can lose a factor 2 at each level, and the median another,
    so with C_g = ρ = 1 the error approaches 4 L* where the bound approaches 2 L*.

    For example, let 37 labels be 0. One hypothesis is wrong on 13 points. The other 24 points form three
    blocks of 8, and three more hypotheses are each wrong on a different pair of blocks. On the grid {1, 4},
    with Δ = C_g = ρ = 1 and the upper of the two medians that Section 2 allows, all 37 predictions are wrong
    and the bound is 36.
    """
    assume(sample.loss == "zero_one")
    return conclusion(sample, grid, gap, median, bounds.theorem_3_1)


@claim(
    "mlsa/theorem-3.1/majority-vote/repaired",
    given=VOTES,
    repairs="mlsa/theorem-3.1/majority-vote",
    controls=[shrunk(0.9), shrunk(0.5)],  # Half of it is the printed bound.
    uses=["mlsa/proposition-3.1/majority-vote/repaired"],
    latex=LATEX % "4",
)
def for_the_vote_repaired(sample: FiniteSample, grid: list[Any], gap: Any, median: str) -> Relation:
    """Under Assumption 3.3, MLSA with the majority vote makes at most 4 C_g/(2ρ - 1) times (L* + t_max + Δ)
    errors, which is twice the printed bound.
    """
    assume(sample.loss == "zero_one")
    return conclusion(sample, grid, gap, median, lambda *terms: 2 * bounds.theorem_3_1(*terms))
