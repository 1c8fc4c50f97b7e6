"""Corollary 5.1: the oracle inequality for a finite class and a bounded convex loss."""

from hypothesis import assume

from verify import Relation, claim, shrunk

from . import bounds
from .cases import bounded, convex_losses, finite_middle, medians
from .oracle import FAMILY_READING, GRID_READING, IGNORES_LABELS, MEDIAN_READING, oracle_inequality
from .patterns import tiers
from .sample import Sample

CASES = {"sample": bounded(convex_losses, tiers(finite_middle, copy_bits=12, widest=2)), "median": medians}


@claim(
    "mlsa/corollary-5.1",
    given=CASES,
    effort=2,
    controls=[shrunk(0.2), IGNORES_LABELS],
    conditions=[
        "Reading: Y is a bounded interval, since a bounded convex loss on the whole line is constant.",
        GRID_READING,
        MEDIAN_READING,
        FAMILY_READING,
        "Square and absolute loss are tried.",
    ],
    uses=["mlsa/assumption-3.1/mean", "mlsa/lemma-5.1", "mlsa/theorem-3.1"],
    latex=r"\mathrm{LOO}_S(\{\hat y_i\})\le\frac8n\min_h L_S(h)+\frac{104}n M\log|\mathcal H|",
)
def corollary(sample: Sample, median: str, *, blind: bool = False) -> Relation:
    """For a finite class and a convex loss that is monotone in distance and at most M, MLSA with the mean and
    the grid M, ..., 12 M log|H| loses at most 8 L* + 104 M log|H| in all.
    """
    assume(sample.loss in ("absolute", "square"))
    sample.assume_bounded()
    bound = bounds.corollary_5_1(sample.best, sample.M, sample.size)
    return oracle_inequality(sample, bounds.finite_levels(sample.size), median, bound, blind)
