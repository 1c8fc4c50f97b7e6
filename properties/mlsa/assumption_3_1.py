"""Assumption 3.1: the loss of an aggregate is at most the mean loss of its members."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import assume

from verify import Relation, at_most, claim, control, enumerated, number, ratio, shrunk, statement

from .support.density_cases import small_densities
from .support.finite_cases import CONVEX, small
from .support.finite_sample import FiniteSample

statement(
    "mlsa/assumption-3.1",
    name="Stable aggregation",
    title="The loss of an aggregate is at most the mean loss of its members",
)


LATEX = (
    r"\ell(\mathrm{Agg}(\mathcal G,x),y)\le\frac{%s}{\mu(\mathcal G)}\int_{\mathcal G}\ell(h(x),y)\,\mu(dh)"
)


def _stability(sample: FiniteSample, aggregate: np.ndarray) -> Relation:
    mean_loss = number(sample.copies @ sample.loss_table) / sample.size
    # Where the members agree, both sides are the same number whatever the rule.
    disputed = (sample.H[0] != sample.H)[:, sample.seen].any(axis=0)
    assume(disputed.any())
    return at_most(sample.losses(aggregate)[disputed], mean_loss[disputed])


@claim(
    "mlsa/assumption-3.1/mean",
    given={"sample": small(*CONVEX) | small_densities()},
    effort=0.2,
    controls=[shrunk(0.99), control("equal predictions count once", as_set=True)],
    conditions=["Reading: the aggregated values are a multiset.", "Square, absolute and log loss are tried."],
    latex=LATEX % "1",
)
def mean(sample: FiniteSample, *, as_set: bool = False) -> Relation:
    """For a convex loss, averaging satisfies Assumption 3.1."""
    assume(sample.loss != "zero_one")
    sample.assume_bounded()
    if as_set:
        return _stability(
            sample, np.array([np.mean(list(set(values))) for values in sample.H.T[sample.seen]])
        )
    return _stability(sample, sample.whole_class)


votes = small("zero_one")


@claim(
    "mlsa/assumption-3.1/majority-vote",
    given={"sample": votes},
    role="step",
    expect="refuted",
    latex=LATEX % "1",
)
def majority_vote(sample: FiniteSample) -> Relation:
    """Majority vote satisfies Assumption 3.1 for the 0-1 loss under the counting measure: the loss of the
    vote is at most the mean loss of the voters.

    This is asserted just after Assumption 3.1, and again in Section 4 before Lemma 4.1. When the vote is
    wrong it loses 1, while the mean loss is only the share of wrong voters, which may be as low as 1/2: take
    the votes 0 and 1, and the label 0. Ties are not the cause: two wrong voters out of three give 1 > 2/3.
    The assumption holds with a factor 2.

    Proposition 3.1 and Theorem 3.1 remain true, but they do not apply to the vote, so the proof of Corollary
    4.1 in Appendix D has a gap. Carrying the factor 2 through that proof turns its 8 and 200 into 16 and 400.
    The corollary survives with its printed constants by another argument, in which the growth ratios of the
    levels telescope (mlsa/telescoping-bound).
    """
    assume(sample.loss == "zero_one")
    sample.assume_bounded()
    return _stability(sample, sample.whole_class)


@claim(
    "mlsa/assumption-3.1/majority-vote/repaired",
    given={"sample": votes},
    repairs="mlsa/assumption-3.1/majority-vote",
    effort=0.2,
    controls=[shrunk(0.99)],
    latex=LATEX % "2",
)
def majority_vote_repaired(sample: FiniteSample) -> Relation:
    """The 0-1 loss of the majority vote is at most twice the mean loss of the voters."""
    printed = majority_vote(sample)
    return replace(printed, rhs=2 * printed.rhs)


def _every_ballot() -> Iterator[dict[str, Any]]:
    for voters in range(1, 13):
        for ones in range(voters + 1):
            yield from ({"zeros": voters - ones, "ones": ones, "label": label} for label in (0, 1))


@enumerated(
    "mlsa/assumption-3.1/majority-vote/repaired/twelve-voters",
    cases=_every_ballot,
    complete=True,
    role="repair",
    controls=[shrunk(0.99)],
)
def twelve_voters(zeros: int, ones: int, label: int) -> Relation:
    """With at most 12 voters, the 0-1 loss of the majority vote is at most twice their mean loss."""
    assume(min(zeros, ones) >= 0 and 1 <= zeros + ones <= 12)
    H = np.arange(int(zeros + ones))[:, None] >= int(zeros)
    sample = FiniteSample("zero_one", H, np.array([label == 1]), np.ones(1, int), np.ones(len(H), int))
    return at_most(sample.error(sample.whole_class), 2 * ratio(sample.risks.sum(), sample.size))
