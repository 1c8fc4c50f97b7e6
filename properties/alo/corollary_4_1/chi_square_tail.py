"""The χ² tail in the proof of Corollary 4.1, from the incomplete gamma function."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from hypothesis import assume

from verify import Relation, at_most, control, enumerated, exp, finding

ID = "alo/corollary-4.1/chi-square-tail"
LAST = 2000


def dimensions(last: int = LAST) -> Iterator[dict[str, int]]:
    return ({"p": p} for p in range(1, last + 1))


def tail_bound(p: Any, threshold: Fraction | int, rate: Fraction | int) -> Relation:
    """P(χ²_p > threshold · p) ≤ exp(-rate · p). For large p both sides underflow in floats."""
    from scipy.special import chdtrc

    assume(1 <= p <= LAST and p == int(p))
    return at_most(chdtrc(p, float(threshold * p)), exp(-rate * p))


@enumerated(ID, cases=dimensions, role="step", expect="refuted", latex=r"\mathbb P(\chi^2_p>4p)\le e^{-p}")
def as_printed(p: int) -> Relation:
    """For x ~ N(0, Σ) in dimension p, P(x'Σ⁻¹x > 4p) ≤ exp(-p).

    This bound, in the proof of Corollary 4.1, holds up to p = 16 and fails from p = 17, where the probability
    is 4.752e-8 and exp(-17) is 4.140e-8. The true exponent is (3 - log 4)/2 = 0.807. The bound holds with
    5p in place of 4p. The proof needs only some exponential decay, so its conclusion is not affected.
    """
    return tail_bound(p, 4, 1)


@enumerated(
    f"{ID}/small-p",
    cases=lambda: dimensions(16),
    complete=True,
    repairs=ID,
    controls=[control("p = 17 as well", given=lambda: dimensions(17), last=17)],
    latex=r"\mathbb P(\chi^2_p>4p)\le e^{-p}",
)
def small_p(p: int, *, last: int = 16) -> Relation:
    """For p from 1 to 16, P(χ²_p > 4p) ≤ exp(-p)."""
    assume(p <= last)
    return tail_bound(p, 4, 1)


@enumerated(
    f"{ID}/repaired",
    cases=dimensions,
    complete=True,
    repairs=ID,
    controls=[control("threshold 4.49p", threshold=Fraction("4.49"))],
    latex=r"\mathbb P(\chi^2_p>5p)\le e^{-p}",
)
def higher_threshold(p: int, *, threshold: Fraction | int = 5) -> Relation:
    """For p from 1 to 2000, P(χ²_p > 5p) ≤ exp(-p).

    Chernoff's bound, exp(-p(4 - log 5)/2), extends this to every p.
    """
    return tail_bound(p, threshold, 1)


@enumerated(
    f"{ID}/slower-decay",
    cases=dimensions,
    complete=True,
    repairs=ID,
    controls=[control("decay 0.81", rate=Fraction("0.81"))],
    latex=r"\mathbb P(\chi^2_p>4p)\le e^{-0.8p}",
)
def slower_decay(p: int, *, rate: Fraction = Fraction(4, 5)) -> Relation:
    """For p from 1 to 2000, P(χ²_p > 4p) ≤ exp(-0.8p).

    Chernoff's bound, exp(-p(3 - log 4)/2), extends this to every p.
    """
    return tail_bound(p, 4, rate)


finding(
    "The χ² tail bound in the proof of Corollary 4.1 fails from p = 17",
    severity="slip",
    shown_by=[as_printed],
    affects=["alo/corollary-4.1", "alo/corollary-5.1"],
    repair="Write 5p for 4p, or exp(-0.8p) for exp(-p). Both are proved here for p up to 2000, and any "
    "exponential decay serves the proof.",
)
