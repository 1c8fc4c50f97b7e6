"""Lemma 4.1: for a VC class, three quarters of the levels grow by at most a factor 2."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, exp, finding, log, shrunk, statement
from verify import mlsa_bounds as bounds
from verify.mlsa_bounds import vc_levels
from verify.symbolic import assuming, integers, symbolic_claim

from .sauer import ANY_PATTERNS, exponential_bound, few_patterns
from .support.arithmetic import COUNT, VC, mostly_good
from .support.finite_cases import ZERO_ONE, bounded, vc_classes, with_dimension
from .support.finite_sample import FiniteSample
from .support.growth import doubling, few_bad_levels, whole_grid
from .support.oracle import GRID_READING
from .support.patterns import ladders, trees

statement(
    "mlsa/lemma-4.1",
    name="Grid growth for VC classes",
    title="For VC dimension d, 3/4 of the levels 1, ..., 24 d log n at most double",
)


CLASSES = vc_classes(trees(), count_bits=1)
LATEX = r"|\{t\le 24d\log n:\mu(\mathcal H_{t+1})>2\mu(\mathcal H_{t-1})\}|\le|\mathcal T|/4"

FROM_THREE = {"d": integers(1), "n": integers(3)}


def _grid(sample: FiniteSample, d: int) -> range:
    sample.assume_vc_dimension(d)
    sample.assume_bounded()
    return whole_grid(vc_levels(d, sample.n))


@claim(
    "mlsa/lemma-4.1",
    given=CLASSES,
    controls=[shrunk(0.36)],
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
def lemma(sample: FiniteSample, d: int) -> Relation:
    """For VC dimension d and n >= 2, with μ counting the distinct patterns on the sample, at least 3/4 of the
    levels 1, ..., 24 d log n have μ(H_{t+1}) <= 2 μ(H_{t-1}).
    """
    assume((sample.copies == 1).all())
    return few_bad_levels(sample, _grid(sample, d))


@claim(
    "mlsa/lemma-4.1/unprojected",
    given=bounded(ZERO_ONE, ladders(), count_bits=2).map(with_dimension),
    role="reading",
    expect="refuted",
    latex=LATEX,
)
def unprojected(sample: FiniteSample, d: int) -> Relation:
    """Lemma 4.1 holds when μ counts the members of H itself, and not their patterns on the sample: at most a
    quarter of the levels 1, ..., 24 d log n have μ(H_{t+1}) > 2 μ(H_{t-1}).

    The lemma says "the counting measure on H". Sauer's lemma limits the number of patterns, but not how many
    hypotheses share one: any number of thresholds fit between two neighbouring points. For example, with
    n = 18 and 2^k thresholds of risk 2k for k = 0, ..., 9, the ratio exceeds 2 at 18 of the 69 levels. The
    opening of Section 4 allows H to be replaced by its restriction to the sample, and the proof in Appendix D
    does so. We only suggest that the lemma say so too, since the replacement changes the measure.
    """
    return few_bad_levels(sample, _grid(sample, d))


finding(
    "Lemma 4.1 must count patterns on the sample, not members of the class",
    severity="remark",
    shown_by=[unprojected],
    repair="Say in the lemma that H is restricted to the sample, as Section 4 and the proof already do.",
)


@claim(
    "mlsa/lemma-4.1/doubling",
    given=CLASSES,
    role="step",
    controls=[shrunk(0.62)],
    latex=r"2^{\lceil s/2\rceil}\le\mu(\mathcal H_{t_s+1})",
)
def iterated_doubling(sample: FiniteSample, d: int) -> Relation:
    """With s bad levels, the level set just above the last of them has at least 2^ceil(s/2) members."""
    return doubling(sample, _grid(sample, d))


@claim(
    "mlsa/lemma-4.1/sauer-for-any-d",
    given=ANY_PATTERNS,
    role="step",
    expect="refuted",
    latex=r"|\mathcal H|_S|\le(en/d)^d",
)
def for_any_d(H: np.ndarray, d: int) -> Relation:
    """For n >= 3, a class of VC dimension d has at most (en/d)^d patterns on n points.

    The proof of Lemma 4.1 uses this, in Appendix D and in the sketch in Section 4. But d is the dimension on
    the whole space and may exceed n, while (en/d)^d bounds the count only for d <= n. For example, a class of
    dimension 6 can show all 8 patterns on 3 points, where the bound is 6.3. The lemma survives: (n + 1)^d
    holds for every d, and it also covers n = 2, which the proof skips.
    """
    assume(H.shape[1] >= 3)
    return few_patterns(H, d, exponential_bound)


@claim(
    "mlsa/lemma-4.1/sauer-for-any-d/repaired",
    given=ANY_PATTERNS,
    repairs="mlsa/lemma-4.1/sauer-for-any-d",
    effort=0.2,
    controls=[shrunk(0.99)],
    latex=r"|\mathcal H|_S|\le(n+1)^d",
)
def for_any_d_repaired(H: np.ndarray, d: int) -> Relation:
    """A class of VC dimension d has at most (n + 1)^d patterns on n points."""
    return few_patterns(H, d, lambda n, d: (n + 1) ** d)


finding(
    "The proof of Lemma 4.1 uses Sauer's (en/d)^d, which needs d ≤ n",
    severity="slip",
    shown_by=[for_any_d],
    repair="Use (n + 1)^d. It gives the same 6 d log n bad levels for every d, and for n = 2 too.",
)


def most_bad(d: Any, n: Any) -> Any:
    return 6 * d * log(n)


@symbolic_claim(
    "mlsa/lemma-4.1/log-step",
    given=FROM_THREE,
    role="step",
    controls=[shrunk(0.95), control("n = 2 is allowed", given=VC)],
    latex=r"\log(en/d)\le2\log n",
)
def log_step(d: Any, n: Any) -> Relation:
    """log(en/d) ≤ 2 log n for n ≥ 3 and d ≥ 1."""
    return at_most(log(exp(1) * n / d), 2 * log(n))


@symbolic_claim(
    "mlsa/lemma-4.1/count",
    given={"s": COUNT, **FROM_THREE},
    role="step",
    controls=[shrunk(0.9), control("n = 2 is allowed", given=VC)],
    uses=["mlsa/lemma-4.1/log-step"],
    latex=r"2^{s/2}\le(en/d)^d\implies s\le\frac{2d\log(en/d)}{\log2}\le6d\log n",
)
def count(s: Any, d: Any, n: Any) -> Conclusion:
    """For n ≥ 3, 2^(s/2) ≤ (en/d)^d gives s ≤ 2 d log(en/d)/log 2 ≤ 6 d log n."""
    assuming(2 ** (s / 2) <= (exp(1) * n / d) ** d)
    solved = 2 * d * log(exp(1) * n / d) / log(2)
    return {"taking logarithms": at_most(s, solved), "6 d log n": at_most(solved, most_bad(d, n))}


@symbolic_claim(
    "mlsa/lemma-4.1/count-for-any-d",
    given={"s": COUNT, **VC},
    repairs="mlsa/lemma-4.1/sauer-for-any-d",
    controls=[shrunk(0.7)],
    uses=["mlsa/lemma-4.1/sauer-for-any-d/repaired"],
    latex=r"2^{s/2}\le(n+1)^d\implies s\le6d\log n",
)
def count_for_any_d(s: Any, d: Any, n: Any) -> Relation:
    """For n ≥ 2, 2^(s/2) ≤ (n + 1)^d gives s ≤ 6 d log n. This covers n = 2 and d > n too."""
    assuming(2 ** (s / 2) <= (n + 1) ** d)
    return at_most(s, most_bad(d, n))


@symbolic_claim(
    "mlsa/lemma-4.1/good-share",
    given={"s": COUNT, **VC},
    role="step",
    controls=[control("a grid of 23 d log n levels", levels=lambda d, n: 23 * d * log(n))],
    latex=r"s\le6d\log n\implies\tfrac34|\mathcal T|\le|\mathcal T|-s",
)
def good_share(s: Any, d: Any, n: Any, *, levels: Any = bounds.vc_levels) -> Conclusion:
    """With at most 6 d log n bad levels, 3/4 of 24 d log n levels are good: as printed, and with the grid's
    length rounded down or up.
    """
    return mostly_good(s, most_bad(d, n), levels(d, n))
