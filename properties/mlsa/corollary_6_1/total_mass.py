"""Whether the predictor of Corollary 6.1 is itself a density."""

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify import Relation, claim, control, equal, finding

from ..support.density_cases import unstructured, with_ratio
from ..support.finite_cases import medians
from ..support.finite_sample import FiniteSample
from ..support.growth import finite_grid

TRAINING = unstructured(count_bits=4, copy_bits=0).map(with_ratio)


def _total_mass(training: FiniteSample, grid: Any, median: str, occurrences: int = 1) -> Relation:
    """Each symbol in turn is the held-out point."""
    training.assume_mass_functions()
    training.assume_bounded()
    masses, matter = [], False
    for symbol, held_out in enumerate(np.eye(len(training.counts), dtype=int)):
        sample = replace(training, counts=training.counts + occurrences * held_out)
        predictions = sample.predict(grid, median)
        masses.append(predictions[sample.seen[:symbol].sum()])
        matter |= sample.level_sets_matter(predictions)
    return equal(sum(masses), 1, informative=matter)


@claim(
    "mlsa/corollary-6.1/total-mass",
    given={"sample": TRAINING, "median": medians},
    role="reading",
    expect="refuted",
    latex=r"\sum_{x\in\mathcal X}\hat p(x)=1",
)
def total_mass(sample: FiniteSample, median: str) -> Relation:
    """The predictor of Section 6 is a probability distribution: given the training points, its masses sum to
    1.

    The paper does not claim this, but Section 6 calls the task density estimation and relates the log loss to
    coding. A pointwise median of densities need not be a density. For example, take the three rotations of
    (1/2, 1/8, 3/8), and 8 training points at the first symbol: the predicted masses sum to 13/12. The
    inequality of Corollary 6.1 is not affected, but it bounds the score of an unnormalised predictor, which
    need not be a code length.
    """
    return _total_mass(sample, finite_grid(sample), median)


@claim(
    "mlsa/corollary-6.1/total-mass/repaired",
    given={"sample": TRAINING, "t": st.integers(0, 20)},
    repairs="mlsa/corollary-6.1/total-mass",
    controls=[control("the held-out point stays in the sample", occurrences=2)],
    latex=r"\sum_{x\in\mathcal X}\hat p_t(x)=1",
)
def total_mass_at_one_level(sample: FiniteSample, t: Any, *, occurrences: int = 1) -> Relation:
    """At a single tolerance, before the median, the predicted masses sum to 1."""
    return _total_mass(sample, [t], "upper", occurrences)


finding(
    "The predictor of Section 6 need not have total mass 1",
    severity="remark",
    shown_by=[total_mass],
    affects=["mlsa/corollary-6.1", "mlsa/lemma-6.2"],
    repair="Say that Section 6 bounds the log loss of an unnormalised predictor. The paper claims no more "
    "than that.",
)
