"""Lemma 6.1: three quarters of the levels grow by at most a factor 2, for a bounded likelihood ratio."""

from typing import Any

from hypothesis import assume

from verify import Conclusion, Relation, claim, shrunk, statement
from verify import mlsa_bounds as bounds
from verify.symbolic import symbolic_claim

from . import lemma_5_1
from .support.arithmetic import COUNT, DENSITIES, enough_good
from .support.density_cases import densities
from .support.finite_sample import FiniteSample
from .support.growth import doubling, few_bad_levels, finite_grid
from .support.oracle import FAMILY_READING, GRID_READING
from .support.patterns import ladders

statement(
    "mlsa/lemma-6.1",
    name="Grid growth for densities",
    title="For log-ratios up to M, 3/4 of the levels M, ..., 12 M log|P| at most double",
)


@claim(
    "mlsa/lemma-6.1",
    given={"sample": densities(ladders(), count_bits=1)},
    controls=[shrunk(0.86)],
    conditions=[GRID_READING, FAMILY_READING, "The other half of Assumption 3.2 is Lemma F.1."],
    uses=["mlsa/lemma-f.1", "mlsa/lemma-6.1/doubling"],
    latex=r"|\{t\in\mathcal T:\mu(\mathcal P_{t+M})>2\mu(\mathcal P_{t-M})\}|\le|\mathcal T|/4",
)
def lemma(sample: FiniteSample) -> Relation:
    """If every log-likelihood ratio is at most M, then at least 3/4 of the levels M, ..., 12 M log|P|
    have μ(P_{t+M}) <= 2 μ(P_{t-M}).
    """
    assume(sample.loss == "log")
    return few_bad_levels(sample, finite_grid(sample))


@claim(
    "mlsa/lemma-6.1/doubling",
    given={"sample": densities(ladders() | ladders(tallest=1), count_bits=1)},
    role="step",
    controls=[shrunk(0.62)],
    latex=r"2^{\lceil s/2\rceil}\le\mu(\mathcal P_{t_s+M})",
)
def iterated_doubling(sample: FiniteSample) -> Relation:
    """With s bad levels, the level set just above the last of them has at least 2^ceil(s/2) members."""
    return doubling(sample, finite_grid(sample))


@symbolic_claim(
    "mlsa/lemma-6.1/count",
    given={"s": COUNT, "size": DENSITIES},
    role="step",
    controls=[shrunk(0.99)],
    uses=["mlsa/lemma-5.1/count", "mlsa/lemma-5.1/good-share"],
    latex=r"2^{\lceil s/2\rceil}\le|\mathcal P|\implies s\le3\log|\mathcal P|",
)
def count(s: Any, size: Any) -> Conclusion:
    """2^⌈s/2⌉ ≤ |P| gives s ≤ 3 log|P|, so 3/4 of 12 log|P| levels are good under either rounding."""
    return {**lemma_5_1.count(s, size), **enough_good(s, bounds.finite_levels(size))}
