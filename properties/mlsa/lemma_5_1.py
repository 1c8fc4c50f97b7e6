"""Lemma 5.1: three quarters of the levels grow by at most a factor 2, for a bounded loss."""

from hypothesis import assume

from verify import Relation, claim, shrunk

from .cases import bounded, convex_losses
from .growth import doubling, few_bad_levels, finite_grid
from .oracle import FAMILY_READING, GRID_READING
from .patterns import ladders
from .sample import Sample

CLASSES = {"sample": bounded(convex_losses, ladders(), count_bits=1)}


@claim(
    "mlsa/lemma-5.1",
    given=CLASSES,
    controls=[shrunk(0.75)],
    conditions=[GRID_READING, FAMILY_READING, "The other half of Assumption 3.2 is Lemma D.1."],
    uses=["mlsa/lemma-d.1", "mlsa/lemma-5.1/doubling"],
    latex=r"|\{t\in\mathcal T:\mu(\mathcal H_{t+M})>2\mu(\mathcal H_{t-M})\}|\le|\mathcal T|/4",
)
def lemma(sample: Sample) -> Relation:
    """For a finite class and a convex loss that is monotone in distance and at most M, at least 3/4 of the
    levels M, ..., 12 M log|H| have μ(H_{t+M}) <= 2 μ(H_{t-M}).

    The proof uses only the bound on the loss.
    """
    assume(sample.loss in ("absolute", "square"))
    return few_bad_levels(sample, finite_grid(sample))


@claim(
    "mlsa/lemma-5.1/doubling",
    given=CLASSES,
    role="step",
    controls=[shrunk(0.55)],
    latex=r"2^{\lceil s/2\rceil}\le\mu(\mathcal H_{t_s+M})",
)
def iterated_doubling(sample: Sample) -> Relation:
    """With s bad levels, the level set just above the last of them has at least 2^ceil(s/2) members."""
    return doubling(sample, finite_grid(sample))
