"""Proposition 3.1: the bound at a single tolerance."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, enumerated, number, ratio, shrunk, statement
from verify import mlsa_bounds as bounds

from .support.finite_cases import CONVEX, ZERO_ONE, at_one_level, classes_on_four_points, unlabelled
from .support.finite_sample import FiniteSample
from .support.growth import least_growth, neighbours

statement(
    "mlsa/proposition-3.1",
    name="Bound at one tolerance",
    title="Under Assumptions 3.1 and 3.2 at level t, n LOO ≤ C_g (L* + t + Δ)",
)


LATEX = r"\mathrm{LOO}_S(\{\hat y_{t,i}\})\le\frac{%sC_g}{n}\bigl(\min_h L_S(h)+t+\Delta\bigr)"
VOTES = at_one_level(ZERO_ONE)
NOT_NEGATIVE = "The loss is not negative, as in Section 2.1."
CONDITIONS = [NOT_NEGATIVE, "Tried with the counting measure, and the mean under square or absolute loss."]


def _conclusion(
    sample: FiniteSample, t: Any, gap: Any, formula: Any = bounds.proposition_3_1, largest: bool = False
) -> Relation:
    sample.assume_bounded()
    (sizes,) = least_growth(sample, [t], gap)
    assume(sizes is not None)
    assert sizes is not None
    (predictions,) = sample.level_predictions([t])
    if largest:
        (members,) = sample.leave_one_out_level_sets([t])
        predictions = np.where(members.T, sample.H[:, sample.seen], 0).max(axis=0)
    bound = formula(sample.best, t * sample.M, gap * sample.M, ratio(*sizes))
    informative = bound < sample.trivial and sample.level_sets_matter(predictions)
    return at_most(sample.error(predictions), bound, informative=informative)


@claim(
    "mlsa/proposition-3.1",
    given=at_one_level(CONVEX),
    controls=[shrunk(0.99), control("the largest prediction in place of the mean", largest=True)],
    conditions=CONDITIONS,
    uses=["mlsa/assumption-3.1/mean", "mlsa/assumption-3.2", "mlsa/proposition-3.1/chain"],
    latex=LATEX % "",
)
def proposition(sample: FiniteSample, t: Any, gap: Any, *, largest: bool = False) -> Relation:
    """Under Assumptions 3.1 and 3.2, the predictions at tolerance t lose at most C_g (L* + t + Δ) in all,
    where L* is the least empirical risk.
    """
    assume(sample.loss in ("absolute", "square"))
    return _conclusion(sample, t, gap, largest=largest)


@claim(
    "mlsa/proposition-3.1/chain",
    given=at_one_level(CONVEX),
    role="step",
    controls=[shrunk(0.99)],
    latex=r"\mu(\mathcal H_{t-\Delta})\sum_i\ell(\hat y_{t,i},y_i)\le\dots"
    r"\le\mu(\mathcal H_{t+\Delta})(\min_h L_S(h)+t+\Delta)",
)
def chain(sample: FiniteSample, t: Any, gap: Any) -> Conclusion:
    """Each inequality in the first two displays of the proof of Proposition 3.1 holds."""
    assume(sample.loss in ("absolute", "square"))
    sample.assume_bounded()
    assume(least_growth(sample, [t], gap) != [None])
    (inner,), (outer,) = neighbours(sample, [t], gap)
    (members,) = sample.leave_one_out_level_sets([t])
    losses = sample.losses(sample.level_predictions([t])[0])
    links = {
        "start": number(sample.measure(inner)) * sample.total(losses),
        "H_{t-Δ} in H_{t,i}": sample.total(number(sample.measure(members)) * losses),
        "Assumption 3.1": sample.total((members * sample.loss_table.T) @ sample.copies),
        "H_{t,i} in H_{t+Δ}": (outer * sample.risks) @ sample.copies,
        "definition of H_{t+Δ}": number(sample.measure(outer)) * (sample.best + (t + gap) * sample.M),
    }
    sides = zip(links.values(), list(links.items())[1:], strict=False)
    return {why: at_most(lhs, rhs, informative=not members.all()) for lhs, (why, rhs) in sides}


@claim(
    "mlsa/proposition-3.1/majority-vote",
    given=VOTES,
    role="reading",
    expect="refuted",
    uses=["mlsa/assumption-3.1/majority-vote"],
    latex=LATEX % "",
)
def for_the_vote(sample: FiniteSample, t: Any, gap: Any) -> Relation:
    """The conclusion of Proposition 3.1 holds for the majority vote under the 0-1 loss: given Assumption 3.2,
    the vote at tolerance t makes at most C_g (L* + t + Δ) errors, where L* is the least empirical risk.

    The proof of Corollary 4.1 in Appendix D relies on this, through Theorem 3.1. The proposition itself
    stands: the vote does not meet its Assumption 3.1. Two equally good hypotheses that err on different
    points tie on all of them, so the vote can make twice as many errors as either. For example, let six
    labels be 0, and let each of two hypotheses be wrong on its own three points. With t = Δ = C_g = 1, the
    vote makes 6 errors and the bound is 5.
    """
    assume(sample.loss == "zero_one")
    return _conclusion(sample, t, gap)


@claim(
    "mlsa/proposition-3.1/majority-vote/repaired",
    given=VOTES,
    repairs="mlsa/proposition-3.1/majority-vote",
    controls=[shrunk(0.99)],
    uses=["mlsa/assumption-3.1/majority-vote/repaired"],
    latex=LATEX % "2",
)
def for_the_vote_repaired(sample: FiniteSample, t: Any, gap: Any) -> Relation:
    """Under Assumption 3.2, the majority vote at tolerance t makes at most 2 C_g (L* + t + Δ) errors."""
    assume(sample.loss == "zero_one")
    return _conclusion(sample, t, gap, lambda *terms: 2 * bounds.proposition_3_1(*terms))


@enumerated(
    "mlsa/proposition-3.1/majority-vote/four-points",
    cases=classes_on_four_points,
    complete=True,
    role="ours",
    controls=[shrunk(0.99)],
)
def four_points(wrong: np.ndarray) -> Relation:
    """For distinct patterns on at most 4 points, with Δ = 1, the vote does obey the printed conclusion of
    Proposition 3.1.

    So no test on tiny classes finds the erratum. Labels of 0 are the worst case, as the vote breaks ties
    toward 1, and whole tolerances are the worst, as the bound grows with t while the level sets stay the
    same.
    """
    sample, grid = unlabelled(wrong), np.arange(1, 6)
    inner, outer = map(sample.measure, neighbours(sample, grid.tolist()))
    errors = sample.error(sample.level_predictions(grid))
    return at_most(errors * inner, bounds.proposition_3_1(sample.best, grid, 1, outer))
