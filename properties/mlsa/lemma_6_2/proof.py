"""The proof of Lemma 6.2: smoothing bounds the likelihood ratio, and costs little risk."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify import Conclusion, Relation, at_most, claim, control, guess, log, number, shrunk
from verify import mlsa_bounds as bounds
from verify.reference import mlsa
from verify.strategies import matrices
from verify.symbolic import assuming, integers, reals, symbolic_claim

from ..support.agreement import IN_FLOATS, Pair, agree, side_by_side
from ..support.arithmetic import POSITIVE
from ..support.density_cases import epsilons, point_masses, unstructured
from ..support.finite_sample import FiniteSample
from . import least_risk, smoothed_class

STEPS = {"sample": unstructured(count_bits=8, copy_bits=1, least=0) | point_masses(), "epsilon": epsilons}

EPSILON = reals(above=0, below=Fraction(1, 2), name="ε")
_SIZES = st.integers(2, 4)


def _beside_definition(weights: np.ndarray, percent: int) -> Pair:
    whole = weights.astype(int)
    P, epsilon = (
        np.frompyfunc(Fraction, 2, 1)(whole, whole.sum(axis=1, keepdims=True)),
        Fraction(percent, 100),
    )
    size, symbols = P.shape
    nu = P.sum(axis=0) / size if symbols >= size else Fraction(1, symbols)
    found = mlsa.smooth(P, epsilon), mlsa.smooth(P.astype(float), float(epsilon))
    return side_by_side(found, (1 - epsilon) * P + epsilon * nu)


@claim(
    "mlsa/lemma-6.2/smoothing",
    given={
        "weights": matrices(_SIZES, _SIZES, entries=st.integers(0, 12)).filter(lambda W: W.any(axis=1).all()),
        "percent": st.integers(1, 49),
    },
    role="ours",
    effort=0.2,
    controls=[shrunk(0.9999)],
    conditions=[IN_FLOATS, "Each p is a row of `weights` over its sum, and ε is `percent`/100."],
)
def smoothing(weights: np.ndarray, percent: int) -> Relation:
    """`smooth` gives the class of all (1 - ε) p + ε ν, where ν is the mean of P if |X| ≥ |P| and is uniform
    otherwise.
    """
    return agree(guess(_beside_definition, weights, percent))


@symbolic_claim(
    "mlsa/lemma-6.2/gap",
    given={"p": reals(0), "q": reals(0), "nu": POSITIVE, "k": integers(1), "epsilon": EPSILON},
    role="step",
    controls=[shrunk(0.99)],
    latex=r"p\le k\nu\implies\frac{(1-\varepsilon)p+\varepsilon\nu}{(1-\varepsilon)q+\varepsilon\nu}"
    r"\le\frac k\varepsilon",
)
def gap(p: Any, q: Any, nu: Any, k: Any, epsilon: Any) -> Relation:
    """If p ≤ kν at a point, then the smoothed ratio p'/q' there is at most e^(M_ε) = k/ε. The proof takes
    k = |P| for the mean density, and k = |X| for the uniform one.
    """
    assuming(p <= k * nu)
    smoothed_p, smoothed_q = ((1 - epsilon) * mass + epsilon * nu for mass in (p, q))
    return at_most(smoothed_p / smoothed_q, k / epsilon)


@claim(
    "mlsa/lemma-6.2/ratio",
    given=STEPS,
    role="step",
    controls=[shrunk(0.99)],
    conditions=["Symbols to which every smoothed density gives no mass are left out."],
    latex=r"\bigl|\log\frac{p'(x)}{q'(x)}\bigr|\le M_\varepsilon",
)
def likelihood_ratio(sample: FiniteSample, epsilon: Any) -> Relation:
    """In the smoothed class, every log-likelihood ratio is at most M_ε."""
    P = smoothed_class(sample, epsilon).H
    P = number(P[:, P.max(axis=0) > 0])
    widest = log((P.max(axis=0) / P.min(axis=0)).max())
    return at_most(
        widest, bounds.smoothed_gap(epsilon, sample.size, sample.H.shape[1]), informative=widest > 0
    )


def point_cost(epsilon: Any) -> Any:
    """What smoothing may add to the loss at one point."""
    return 2 * epsilon


@symbolic_claim(
    "mlsa/lemma-6.2/log-step",
    given={"epsilon": EPSILON},
    role="step",
    controls=[shrunk(0.69), control("ε up to 0.7969", given={"epsilon": reals(above=0, high=0.7969)})],
    latex=r"-\log(1-\varepsilon)\le2\varepsilon",
)
def log_step(epsilon: Any) -> Relation:
    """-log(1 - ε) ≤ 2ε for 0 < ε < 1/2."""
    return at_most(-log(1 - epsilon), point_cost(epsilon))


@symbolic_claim(
    "mlsa/lemma-6.2/point-cost",
    given={"p": POSITIVE, "nu": reals(0), "epsilon": EPSILON},
    role="step",
    controls=[shrunk(0.69)],
    uses=["mlsa/lemma-6.2/log-step"],
    latex=r"\log p-\log((1-\varepsilon)p+\varepsilon\nu)\le2\varepsilon",
)
def smoothed_point(p: Any, nu: Any, epsilon: Any) -> Relation:
    """Smoothing raises the loss at a point by at most 2ε, and so the risk by at most 2nε."""
    return at_most(log(p) - log((1 - epsilon) * p + epsilon * nu), point_cost(epsilon))


@claim(
    "mlsa/lemma-6.2/smoothed-risk",
    given=STEPS,
    role="step",
    controls=[control("nε in place of 2nε", cost=1)],
    latex=r"\min_{p'}L_S(p')\le\min_p L_S(p)+2n\varepsilon",
)
def smoothed_risk(sample: FiniteSample, epsilon: Any, *, cost: Any = 2) -> Conclusion:
    """Smoothing raises the least risk by at most 2nε."""
    smoothed, best = smoothed_class(sample, epsilon), least_risk(sample)
    # Below this, the difference of the two risks is lost to rounding and could guide no search.
    visible = sample.n * epsilon * 10**6 > best
    return at_most(smoothed.best - best, cost * sample.n * epsilon, informative=visible)
