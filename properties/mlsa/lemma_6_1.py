"""Lemma 6.1: three quarters of the levels grow by at most a factor 2, for a bounded likelihood ratio."""

from hypothesis import assume

from verify import Relation, claim, shrunk

from .density_cases import densities
from .growth import doubling, few_bad_levels, finite_grid
from .oracle import FAMILY_READING, GRID_READING
from .patterns import ladders
from .sample import Sample

CLASSES = {"sample": densities(ladders(), count_bits=1)}


@claim(
    "mlsa/lemma-6.1",
    given=CLASSES,
    controls=[shrunk(0.75)],
    conditions=[GRID_READING, FAMILY_READING, "The other half of Assumption 3.2 is Lemma F.1."],
    uses=["mlsa/lemma-f.1", "mlsa/lemma-6.1/doubling"],
    latex=r"|\{t\in\mathcal T:\mu(\mathcal P_{t+M})>2\mu(\mathcal P_{t-M})\}|\le|\mathcal T|/4",
)
def lemma(sample: Sample) -> Relation:
    """If every log-likelihood ratio is at most M, then at least 3/4 of the levels M, ..., 12 M log|P|
    have μ(P_{t+M}) <= 2 μ(P_{t-M}).
    """
    assume(sample.loss == "log")
    return few_bad_levels(sample, finite_grid(sample))


@claim(
    "mlsa/lemma-6.1/doubling",
    given=CLASSES,
    role="step",
    controls=[shrunk(0.55)],
    latex=r"2^{\lceil s/2\rceil}\le\mu(\mathcal P_{t_s+M})",
)
def iterated_doubling(sample: Sample) -> Relation:
    """With s bad levels, the level set just above the last of them has at least 2^ceil(s/2) members."""
    return doubling(sample, finite_grid(sample))
