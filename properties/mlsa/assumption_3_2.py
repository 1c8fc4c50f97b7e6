"""Assumption 3.2 is a definition. What can be checked is when it can be met."""

from typing import Any

from hypothesis import assume

from verify import Relation, at_most, claim, control, statement

from .support.finite_cases import small, tolerances
from .support.finite_sample import FiniteSample
from .support.growth import neighbours

statement(
    "mlsa/assumption-3.2",
    name="Local level-set growth",
    title="H_{t,i} lies between H_{t-Δ} and H_{t+Δ}, whose measures are within a factor C_g",
)


@claim(
    "mlsa/assumption-3.2",
    given={"sample": small("zero_one", "absolute", "square"), "t": tolerances},
    role="reading",
    effort=0.2,
    controls=[control("t may be below Δ", least=0)],
    conditions=[
        "Reading: a level whose H_{t-Δ} is empty, as it is for t < Δ, meets the condition for no C_g.",
        "The other half of Assumption 3.2, the sandwich, is Lemma D.1.",
    ],
    uses=["mlsa/lemma-d.1"],
    latex=r"\mu(\mathcal H_{t+\Delta})\le|\mathcal H|\,\mu(\mathcal H_{t-\Delta})\quad(t\ge\Delta)",
)
def can_be_met(sample: FiniteSample, t: Any, *, least: int = 1) -> Relation:
    """For a finite class, a loss in [0, Δ] and t >= Δ, the ratio in Assumption 3.2 is at most |H|."""
    sample.assume_bounded()
    assume(t >= least)
    (inner,), (outer,) = map(sample.measure, neighbours(sample, [t]))
    return at_most(int(outer), sample.size * int(inner), informative=outer > inner)
