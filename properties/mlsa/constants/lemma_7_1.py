"""Lemma 7.1: the curvature of the logistic loss."""

from typing import Any

from verify import Conclusion, Relation, at_most, equal, exp, log, ratio, shrunk
from verify.symbolic import assuming, matrices, reals, symbolic_claim

from .shared import POSITIVE


def sigmoid(z: Any) -> Any:
    return 1 / (1 + exp(-z))


def loss(z: Any) -> Any:
    return -log(sigmoid(z))


def most_curvature() -> Any:
    return ratio(1, 4)


@symbolic_claim(
    "mlsa/lemma-7.1/quarter",
    given={"z": reals()},
    role="step",
    controls=[shrunk(0.999)],
    latex=r"\ell''(z)=\sigma(z)\sigma(-z)\le\tfrac14",
)
def quarter(z: Any) -> Conclusion:
    """The second derivative of -log σ(z) is σ(z) σ(-z), which is at most 1/4."""
    weight = sigmoid(z) * sigmoid(-z)
    return {"1/4": at_most(weight, most_curvature()), "derivative": equal(loss(z).diff(z, 2), weight)}


@symbolic_claim(
    "mlsa/lemma-7.1/hessian-formula",
    given={"x": matrices(2, 1), "theta": matrices(2, 1)},
    role="step",
    controls=[shrunk(0.99)],
    conditions=["d = 2. The label is absorbed into x, and the risk is a sum of such terms."],
    latex=r"\nabla^2\ell(x^\top\theta)=\sigma(z)\sigma(-z)\,xx^\top",
)
def hessian_formula(x: Any, theta: Any) -> Relation:
    """In two dimensions, the Hessian of one point's loss is σ(z) σ(-z) x x', where z = x'θ."""
    z = x.dot(theta)
    hessian = [[loss(z).diff(a).diff(b) for a in theta] for b in theta]
    return equal(hessian, sigmoid(z) * sigmoid(-z) * x * x.T)


@symbolic_claim(
    "mlsa/lemma-7.1/remainder",
    given={"s": reals(0, 1), "slope": reals(high=0), "squared_norm": reals(0), "rR": POSITIVE},
    role="step",
    controls=[shrunk(0.99)],
    uses=["mlsa/lemma-7.1/quarter"],
    latex=r"\nabla L_S^\top\delta+\int_0^1(1-s)\tfrac14\|\delta\|_A^2\,ds\le\tfrac18rR",
)
def remainder(s: Any, slope: Any, squared_norm: Any, rR: Any) -> Relation:
    """With a Hessian of at most A/4, a first-order term of at most 0 and ‖δ‖²_A ≤ rR, Taylor's formula bounds
    the excess risk by rR/8.
    """
    assuming(squared_norm <= rR)
    integral = ((1 - s) * most_curvature()).integrate((s, 0, 1))
    return at_most(slope + integral * squared_norm, rR / 8)
