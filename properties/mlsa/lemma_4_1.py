"""Lemma 4.1: for a VC class, three quarters of the levels grow by at most a factor 2."""

from hypothesis import assume
from hypothesis import strategies as st

from verify import Relation, claim, shrunk

from .bounds import vc_levels
from .cases import labelled, vc_classes
from .growth import doubling, few_bad_levels, whole_grid
from .oracle import GRID_READING
from .patterns import ladders, trees
from .sample import Sample

CLASSES = vc_classes(trees(), count_bits=1)
LATEX = r"|\{t\le 24d\log n:\mu(\mathcal H_{t+1})>2\mu(\mathcal H_{t-1})\}|\le|\mathcal T|/4"


def _grid(sample: Sample, d: int) -> range:
    sample.assume_vc_dimension(d)
    sample.assume_bounded()
    return whole_grid(vc_levels(d, sample.n))


@claim(
    "mlsa/lemma-4.1",
    given=CLASSES,
    controls=[shrunk(0.3)],
    conditions=[
        "Reading: the measure counts the distinct patterns on the sample.",
        GRID_READING,
        "The other half of Assumption 3.2, the sandwich, is Lemma D.1.",
    ],
    uses=["mlsa/lemma-d.1", "mlsa/sauer", "mlsa/lemma-4.1/doubling", "mlsa/lemma-4.1/sauer-for-any-d"],
    role="statement",
    repairs="mlsa/lemma-4.1/unprojected",
    latex=LATEX,
)
def lemma(sample: Sample, d: int) -> Relation:
    """For VC dimension d and n >= 2, with μ counting the distinct patterns on the sample, at least 3/4 of the
    levels 1, ..., 24 d log n have μ(H_{t+1}) <= 2 μ(H_{t-1}).
    """
    assume((sample.copies == 1).all())
    return few_bad_levels(sample, _grid(sample, d))


@claim(
    "mlsa/lemma-4.1/unprojected",
    given={"sample": ladders().flatmap(lambda pattern: labelled(pattern, "zero_one")), "d": st.just(1)},
    role="reading",
    expect="refuted",
    latex=LATEX,
)
def unprojected(sample: Sample, d: int) -> Relation:
    """Lemma 4.1 holds when μ counts the members of H itself, and not their patterns on the sample: at most a
    quarter of the levels 1, ..., 24 d log n have μ(H_{t+1}) > 2 μ(H_{t-1}).

    The lemma says "the counting measure on H". Sauer's lemma limits the number of patterns, but not how many
    hypotheses share one: any number of thresholds fit between two neighbouring points. For example, with
    n = 18 and 2^k thresholds of risk 2k for k = 0, ..., 9, the ratio exceeds 2 at 18 of the 69 levels. The
    opening of Section 4 allows H to be replaced by its restriction to the sample, and the proof in Appendix D
    does so. We only suggest that the lemma say so too, since the replacement changes the measure.
    """
    return few_bad_levels(sample, _grid(sample, d))


@claim(
    "mlsa/lemma-4.1/doubling",
    given=CLASSES,
    role="step",
    controls=[shrunk(0.55)],
    latex=r"2^{\lceil s/2\rceil}\le\mu(\mathcal H_{t_s+1})",
)
def iterated_doubling(sample: Sample, d: int) -> Relation:
    """With s bad levels, the level set just above the last of them has at least 2^ceil(s/2) members."""
    return doubling(sample, _grid(sample, d))
