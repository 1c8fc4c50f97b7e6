"""Lemma 5.1: three quarters of the levels grow by at most a factor 2, for a bounded loss."""

from typing import Any

from hypothesis import assume

from verify import Conclusion, Relation, at_most, ceil, claim, control, log, shrunk, statement
from verify import mlsa_bounds as bounds
from verify.symbolic import assuming, symbolic_claim

from .support.arithmetic import CLASS_SIZE, COUNT, mostly_good
from .support.finite_cases import CONVEX, bounded
from .support.finite_sample import FiniteSample
from .support.growth import doubling, few_bad_levels, finite_grid
from .support.oracle import FAMILY_READING, GRID_READING
from .support.patterns import ladders

statement(
    "mlsa/lemma-5.1",
    name="Grid growth for bounded losses",
    title="For a loss of at most M, 3/4 of the levels M, ..., 12 M log|H| at most double",
)


GIVEN = {"s": COUNT, "size": CLASS_SIZE}


@claim(
    "mlsa/lemma-5.1",
    given={"sample": bounded(CONVEX, ladders(), count_bits=1)},
    controls=[shrunk(0.86)],
    conditions=[GRID_READING, FAMILY_READING, "The other half of Assumption 3.2 is Lemma D.1."],
    uses=["mlsa/lemma-d.1", "mlsa/lemma-5.1/doubling"],
    latex=r"|\{t\in\mathcal T:\mu(\mathcal H_{t+M})>2\mu(\mathcal H_{t-M})\}|\le|\mathcal T|/4",
)
def lemma(sample: FiniteSample) -> Relation:
    """For a finite class and a convex loss that is monotone in distance and at most M, at least 3/4 of the
    levels M, ..., 12 M log|H| have μ(H_{t+M}) <= 2 μ(H_{t-M}).

    The proof uses only the bound on the loss.
    """
    assume(sample.loss in ("absolute", "square"))
    return few_bad_levels(sample, finite_grid(sample))


@claim(
    "mlsa/lemma-5.1/doubling",
    given={"sample": bounded(CONVEX, ladders() | ladders(tallest=1), count_bits=1)},
    role="step",
    controls=[shrunk(0.62)],
    latex=r"2^{\lceil s/2\rceil}\le\mu(\mathcal H_{t_s+M})",
)
def iterated_doubling(sample: FiniteSample) -> Relation:
    """With s bad levels, the level set just above the last of them has at least 2^ceil(s/2) members."""
    return doubling(sample, finite_grid(sample))


def most_bad(size: Any) -> Any:
    return 3 * log(size)


@symbolic_claim(
    "mlsa/lemma-5.1/count",
    given=GIVEN,
    role="step",
    controls=[shrunk(0.99)],
    conditions=["Logarithms are natural."],
    latex=r"2^{\lceil s/2\rceil}\le|\mathcal H|"
    r"\implies s\le\frac{2\log|\mathcal H|}{\log2}\le3\log|\mathcal H|",
)
def count(s: Any, size: Any) -> Conclusion:
    """2^⌈s/2⌉ ≤ |H| gives s ≤ 2 log|H|/log 2 ≤ 3 log|H|."""
    assuming(2 ** ceil(s / 2) <= size)
    solved = 2 * log(size) / log(2)
    return {"taking logarithms": at_most(s, solved), "3 log|H|": at_most(solved, most_bad(size))}


@symbolic_claim(
    "mlsa/lemma-5.1/good-share",
    given=GIVEN,
    role="step",
    controls=[control("a grid of 11 log|H| levels", levels=lambda size: 11 * log(size))],
    latex=r"s\le3\log|\mathcal H|\implies\tfrac34|\mathcal T|\le|\mathcal T|-s",
)
def good_share(s: Any, size: Any, *, levels: Any = bounds.finite_levels) -> Conclusion:
    """With at most 3 log|H| bad levels, 3/4 of 12 log|H| levels are good: as printed, and with the grid's
    length rounded down or up.
    """
    return mostly_good(s, most_bad(size), levels(size))
