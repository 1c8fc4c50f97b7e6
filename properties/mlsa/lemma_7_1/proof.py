"""The proof of Lemma 7.1, in Appendix G: the curvature of the risk, then the volume that the cut leaves."""

from fractions import Fraction
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from verify import (
    Conclusion,
    Relation,
    at_most,
    claim,
    control,
    equal,
    exp,
    finding,
    log,
    number,
    ratio,
    shrunk,
)
from verify.symbolic import assuming, matrices, reals, symbolic_claim

from ..support.arithmetic import POSITIVE
from ..support.logistic_cases import SMALL, LogisticSample, Vector, with_points
from ..support.logistic_setting import SETTING, in_unit_ball, setting_of, sigma
from . import POINTS, in_half_ellipsoid, in_level_set


def sigmoid(z: Any) -> Any:
    return 1 / (1 + exp(-z))


def log_loss(z: Any) -> Any:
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
    return {"1/4": at_most(weight, most_curvature()), "derivative": equal(log_loss(z).diff(z, 2), weight)}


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
    hessian = [[log_loss(z).diff(a).diff(b) for a in theta] for b in theta]
    return equal(hessian, sigmoid(z) * sigmoid(-z) * x * x.T)


@claim(
    "mlsa/lemma-7.1/hessian",
    role="step",
    given=with_points(SMALL, "u", "v"),
    effort=0.2,
    controls=[shrunk(0.99)],
    latex=r"\nabla^2 L_S(\theta) \preceq A/4",
)
def hessian(sample: LogisticSample, u: Vector, v: Vector) -> Conclusion:
    """The Hessian Σ σ(z_i) σ(-z_i) x_i x_i' of L_S is at most A/4."""
    S = setting_of(sample)
    z, direction = S.signed @ (2 * S.r * in_unit_ball(u, S.d)), in_unit_ball(v, S.d)
    curvature = (S.counts * sigma(z) * sigma(-z)) @ (S.X @ direction) ** 2
    return at_most(curvature, direction @ S.A @ direction / 4, informative=any(v))


@claim(
    "mlsa/lemma-7.1/taylor",
    role="step",
    given=with_points(SMALL, "u", "v"),
    effort=0.2,
    controls=[shrunk(0.99)],
    conditions=["The proof expands about θ*. The step holds about any point, and is attacked so."],
    uses=["mlsa/lemma-7.1/hessian"],
)
def taylor(sample: LogisticSample, u: Vector, v: Vector) -> Conclusion:
    """L_S(θ + δ) - L_S(θ) - ∇L_S(θ)'δ ≤ ‖δ‖²_A / 8."""
    S = setting_of(sample)
    theta, delta = S.r * in_unit_ball(u, S.d), 2 * S.r * in_unit_ball(v, S.d)
    remainder = S.risk(theta + delta) - S.risk(theta) - S.gradient(theta) @ delta
    return at_most(remainder, delta @ S.A @ delta / 8, informative=any(v), error=S.rounding * S.n / 1000)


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


@claim(
    "mlsa/lemma-7.1/eighth",
    role="step",
    given=POINTS,
    effort=0.2,
    controls=[shrunk(0.92, only="excess risk"), control("E_{1.1 rR}", size=Fraction(11, 10))],
    conditions=SETTING,
    uses=["mlsa/lemma-7.1/taylor"],
)
def eighth(sample: LogisticSample, u: Vector, *, size: Any = 1) -> Conclusion:
    """E_{rR}^< lies in H_A, and the excess risk on it is at most rR/8."""
    S = setting_of(sample)
    theta = in_half_ellipsoid(S, u, number(size) * S.rR)
    return in_level_set(S, theta, S.rR / 8, informative=any(u))


ON_A_LINE = {
    "positives": st.integers(1, 12),
    "negatives": st.integers(0, 4),
    "odds": st.builds(lambda a, b: 1 + Fraction(a, b), st.integers(1, 4), st.integers(1, 2)),
}
LOG_ODDS = "d = 1, every x_i is 1, and r is the logarithm of `odds`, which makes the gradient at r rational."


def slope_at_boundary(positives: int, negatives: int, odds: Any) -> Any:
    """Assumes that θ* = r, and gives ∇L_S there."""
    assume(positives == int(positives) > 0 and negatives == int(negatives) >= 0 and odds > 1)
    slope = (negatives * odds - positives) / (1 + odds)
    assume(slope <= 0)
    return slope


@claim(
    "mlsa/lemma-7.1/exactly-half",
    role="step",
    given=ON_A_LINE,
    expect="refuted",
    conditions=[LOG_ODDS],
    latex=r"\operatorname{vol}(\mathcal{E}_t^{<}) = \tfrac12 \operatorname{vol}(\mathcal{E}_t)",
)
def exactly_half(positives: int, negatives: int, odds: Any) -> Conclusion:
    """For t > 0, if θ* lies on the boundary of H, then E_t^<, the part of the ellipsoid E_t on which
    ∇L_S(θ*)'(θ - θ*) ≤ 0, has exactly half the volume of E_t.

    The proof of Lemma 7.1 in Appendix G ends with this equality. But the gradient can vanish on the boundary
    too, and then nothing is cut off. The lemma's "at least half" survives, and it is all that Lemma 7.2 uses.

    In a counterexample d = 1, every x_i is 1, `positives` and `negatives` count the labels, and r is the
    logarithm of `odds`. The unconstrained optimum is exactly r when `odds` is the ratio of the two counts.
    """
    slope = slope_at_boundary(positives, negatives, odds)
    return equal(ratio(sum(slope * half <= 0 for half in (-1, 1)), 2), ratio(1, 2))


@claim(
    "mlsa/lemma-7.1/exactly-half/repaired",
    repairs="mlsa/lemma-7.1/exactly-half",
    given=ON_A_LINE,
    controls=[control("the gradient may vanish", may_vanish=True)],
    conditions=[LOG_ODDS],
)
def exactly_half_if_cut(positives: int, negatives: int, odds: Any, *, may_vanish: bool = False) -> Conclusion:
    """If ∇L_S(θ*) ≠ 0, then E_t^< has exactly half the volume of E_t."""
    assume(may_vanish or slope_at_boundary(positives, negatives, odds) != 0)
    return exactly_half(positives, negatives, odds)


finding(
    'The proof of Lemma 7.1 says "exactly half" where the cut may remove nothing',
    severity="slip",
    shown_by=[exactly_half],
    repair='Write "at least half", as the lemma itself does.',
)
