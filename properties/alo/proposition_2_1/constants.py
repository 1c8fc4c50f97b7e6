"""Proposition 2.1: the scalar steps of its proof."""

from typing import Any

from verify import Conclusion, Relation, at_most, equal, finding, log, shrunk, sqrt
from verify.symbolic import assuming, integers, reals, symbolic_claim

from ..support import formulas
from ..support.symbols import POSITIVE

LEVERAGE = reals(0, below=1)


def rate(n: Any) -> Any:
    """The right side of (2.3), without its constant."""
    return sqrt(log(n) / n)


@symbolic_claim(
    "alo/proposition-2.1/one-plus-weight",
    given={"h": LEVERAGE},
    role="step",
    controls=[shrunk(0.99)],
    latex=r"1+W_i=\frac1{1-H_{ii}}",
)
def one_plus_weight(h: Any) -> Relation:
    """For the square loss, 1 + W_i = 1/(1 - H_ii)."""
    return equal(1 + formulas.alo_weight(h, 1), 1 / (1 - h))


@symbolic_claim(
    "alo/proposition-2.1/inverted-rate",
    given={"C": reals(1), "n": integers(2)},
    role="step",
    expect="refuted",
    region=lambda: False,
    conditions=["C stands for any ratio of the two absolute constants, and n ≥ C²."],
    latex=r"\sqrt{n/\log n}\le C\sqrt{\log n/n}",
)
def inverted_rate(C: Any, n: Any) -> Relation:
    """The radius √(n/log n) of the Hanson-Wright display is at most C √(log n/n), as (2.3) needs it to be.

    The display in the proof of Proposition 2.1 has the fraction upside down. Whatever the constant C, the
    inequality fails for every n ≥ C², so the union bound cannot give (2.3) from it. This is a misprint, and
    the conclusion survives: the Hanson-Wright inequality with t = log n² gives √(log n/n).
    """
    assuming(n >= C**2)
    return at_most(sqrt(n / log(n)), C * rate(n))


@symbolic_claim(
    "alo/proposition-2.1/inverted-rate/repaired",
    given={"n": integers(2)},
    repairs="alo/proposition-2.1/inverted-rate",
    controls=[shrunk(0.8)],
    latex=r"\sqrt{\log n/n}+\log n/n\le2\sqrt{\log n/n}",
)
def inverted_rate_repaired(n: Any) -> Relation:
    """With √(log n/n), the display's radius √(log n/n) + log n/n is at most twice the rate in (2.3)."""
    return at_most(rate(n) + log(n) / n, 2 * rate(n))


@symbolic_claim(
    "alo/proposition-2.1/amplification",
    given={"h": LEVERAGE, "size": reals(0), "n": integers(1), "mu": POSITIVE},
    role="step",
    controls=[shrunk(0.99)],
    latex=r"h\le\frac1{n\mu/\|X\|^2+1}\implies\frac1{1-h}\le1+\frac{\|X\|^2}{n\mu}",
)
def amplification(h: Any, size: Any, n: Any, mu: Any) -> Relation:
    """If h ≤ 1/(nμ/‖X‖² + 1), as H_ii and tr[H]/n are, then 1/(1 - h) ≤ 1 + ‖X‖²/(nμ)."""
    assuming(h <= formulas.hat_norm(size, n, mu))
    return at_most(1 / (1 - h), formulas.hat_amplification(size, n, mu))


@symbolic_claim(
    "alo/proposition-2.1/two-odds",
    given={"h": LEVERAGE, "mean": LEVERAGE, "factor": reals(1)},
    role="step",
    controls=[shrunk(0.99)],
    uses=["alo/proposition-2.1/amplification"],
    latex=r"\Bigl|\frac h{1-h}-\frac m{1-m}\Bigr|=\frac{|h-m|}{1-h}+\frac{m|h-m|}{(1-h)(1-m)}",
)
def two_odds(h: Any, mean: Any, factor: Any) -> Conclusion:
    """For h = H_ii and m = tr[H]/n in [0, 1), the last inequality of the proof is an equality. If 1/(1 - h)
    and 1/(1 - m) are at most a factor, its sides are at most |h - m| times that factor squared, as in (2.4).
    """
    assuming(1 / (1 - h) <= factor, 1 / (1 - mean) <= factor)
    difference, apart = abs(formulas.alo_weight(h, 1) - formulas.alo_weight(mean, 1)), abs(h - mean)
    split = apart / (1 - h) + mean * apart / ((1 - h) * (1 - mean))
    return {"split": equal(difference, split), "(2.4)": at_most(split, apart * factor**2)}


finding(
    "The radius √(n/log n) in the proof of Proposition 2.1 is upside down",
    severity="slip",
    shown_by=[inverted_rate],
    repair="Write √(log n / n), which is what the Hanson-Wright inequality gives and what (2.3) states.",
)
