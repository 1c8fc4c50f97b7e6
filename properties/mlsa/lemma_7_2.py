"""Lemma 7.2: the level set H_{rR} is not too small a part of the ellipsoid B = {‖θ‖_A ≤ R_B}."""

from typing import Any

from hypothesis import strategies as st

from verify import Conclusion, Relation, at_most, claim, control, equal, log, maximum, shrunk, sqrt, statement
from verify import mlsa_bounds as bounds
from verify.symbolic import integers, reals, symbolic_claim

from .support.arithmetic import POSITIVE
from .support.logistic_cases import SMALL, LogisticSample, Vector, on_the_axes, samples, with_points
from .support.logistic_setting import SETTING, setting_of

statement(
    "mlsa/lemma-7.2",
    name="Volume of a level set",
    title="For logistic regression, log(1/μ_B(H_{rR})) ≤ d log(8 ∨ 2nrR)",
)


TEXT_RADIUS = "R_B = √n rR + √(rR), as Section 7 defines it."

U = reals(0, name="nrR")


def of_all_sizes(dimensions: tuple[int, ...], digits: float) -> st.SearchStrategy[LogisticSample]:
    """The bound is tightest where it bends, at nrR = 4, for a risk that falls all the way across H."""
    bend = samples(dimensions, (1, digits), (0.3, 0.9), over_n=True, separable=True)
    return samples(dimensions, (0, digits)) | samples(dimensions, (0, digits), over_n=True) | bend


ON_A_LINE = {"sample": of_all_sizes((1,), 6)}


def without_the_twos(d: Any, n: Any, r: Any, R: Any) -> Any:
    return d * log(maximum(4, n * r * R))


def small_volume(sample: LogisticSample, roots: int = 1, bound: Any = bounds.lemma_7_2) -> Conclusion:
    """The lemma for R_B = √n rR + roots · √(rR). Either ellipsoid contains H_A, so μ_B only changes scale."""
    S = setting_of(sample)
    (volume,), (error,) = S.volumes([S.rR])
    if error >= volume:
        return at_most(0, 1, informative=False)
    widening = S.d * log(1 + (roots - 1) * sqrt(S.rR) / S.R_B)
    return at_most(
        widening - log(volume), bound(S.d, S.n, S.r, S.R), error=error and error / (volume - error)
    )


@claim(
    "mlsa/lemma-7.2",
    given=ON_A_LINE,
    effort=0.4,
    controls=[control("log(4 ∨ nrR)", bound=without_the_twos), shrunk(0.78)],
    conditions=[*SETTING, TEXT_RADIUS, "Attacked for d = 1."],
    uses=["mlsa/lemma-7.2/volume-ratio", "mlsa/lemma-7.2/ellipsoid-in-b"],
    latex=r"\log \frac{1}{\mu_B(\mathcal{H}_{rR})} \le d \log(8 \vee 2nrR)",
)
def lemma_7_2(sample: LogisticSample, *, bound: Any = bounds.lemma_7_2) -> Conclusion:
    """log(1/μ_B(H_{rR})) ≤ d log(8 ∨ 2nrR)."""
    return small_volume(sample, bound=bound)


@claim(
    "mlsa/lemma-7.2/proof-radius",
    role="reading",
    given=ON_A_LINE,
    effort=0.35,
    controls=[shrunk(0.91)],
    conditions=[*SETTING, "R_B = √n rR + 2√(rR), as the proof has it.", "Attacked for d = 1."],
)
def proof_radius(sample: LogisticSample) -> Conclusion:
    """Lemma 7.2 holds for the larger R_B of its proof too."""
    return small_volume(sample, roots=2)


@claim(
    "mlsa/lemma-7.2/higher-dimensions",
    given={"sample": of_all_sizes((2, 2, 3, 5), 4) | on_the_axes((1000, 10000), (1, 2))},
    effort=0.3,
    controls=[shrunk(0.76)],
    conditions=[*SETTING, "R_B = √n rR + 2√(rR), the larger of the paper's two, which implies the other."],
)
def higher_dimensions(sample: LogisticSample) -> Conclusion:
    """Lemma 7.2 for d = 2 by quadrature, and for d = 3 and 5 by sampling."""
    return small_volume(sample, roots=2)


@claim(
    "mlsa/lemma-7.2/ellipsoid-in-b",
    role="step",
    given=with_points(SMALL | on_the_axes((1, 40)), "u", "v"),
    effort=0.4,
    controls=[shrunk(0.91, only="norm"), control("R_B = √n rR", radius=lambda S: sqrt(S.n) * S.rR)],
    conditions=[*SETTING, TEXT_RADIUS, "The proof takes θ = θ*. The step holds for every θ in H."],
)
def ellipsoid_in_b(
    sample: LogisticSample, u: Vector, v: Vector, *, radius: Any = lambda S: S.R_B
) -> Conclusion:
    """For θ in H and ‖δ‖²_A ≤ rR: θ'Aθ ≤ nr²R², δ'Aθ ≤ √(rR) ‖θ‖_A and ‖θ + δ‖_A ≤ R_B.

    So B contains E_{rR}, and indeed all of H_A: on a level set, μ_B is a multiple of volume.
    """
    S = setting_of(sample)
    point, theta = S.in_enlarged_class(u, v), S.in_enlarged_class(u, (0,) * S.d)
    return {
        "θ'Aθ": at_most(theta @ S.A @ theta, S.n * S.rR**2, informative=False),
        "cross term": at_most(
            ((point - theta) @ S.A @ theta) ** 2, S.rR * theta @ S.A @ theta, informative=False
        ),
        "norm": at_most(point @ S.A @ point, radius(S) ** 2),
    }


@claim(
    "mlsa/lemma-7.2/volume-ratio",
    role="step",
    given={"sample": samples((1, 1, 1, 2))},
    effort=0.2,
    controls=[shrunk(0.91)],
    conditions=[*SETTING, TEXT_RADIUS],
    uses=["mlsa/lemma-7.1", "mlsa/lemma-7.1/half-volume"],
)
def volume_ratio(sample: LogisticSample) -> Conclusion:
    """μ_B(H_{rR}) ≥ (√(rR)/R_B)^d / 2, which is half of μ_B(E_{rR})."""
    S = setting_of(sample)
    (volume,), (error,) = S.volumes([S.rR])
    return at_most((sqrt(S.rR) / S.R_B) ** S.d / 2, volume, error=error)


@symbolic_claim(
    "mlsa/lemma-7.2/radius",
    given={"n": integers(1), "rR": POSITIVE},
    role="step",
    controls=[shrunk(0.99)],
    conditions=["R_B = √n rR + 2√(rR), as in the proof. The text of Section 7 has a smaller one."],
    latex=r"\frac{\sqrt{rR}}{\sqrt n\,rR+2\sqrt{rR}}=\frac1{\sqrt{nrR}+2}",
)
def radius(n: Any, rR: Any) -> Conclusion:
    """The three bounds on the terms of ‖θ‖²_A sum to (√n rR + √(rR))², and √(rR)/R_B = 1/(√(nrR) + 2)."""
    centre = n * rR**2
    return {
        "square": equal(rR + 2 * sqrt(rR) * sqrt(centre) + centre, (sqrt(n) * rR + sqrt(rR)) ** 2),
        "ratio": equal(sqrt(rR) / (sqrt(n) * rR + 2 * sqrt(rR)), 1 / (sqrt(n * rR) + 2)),
    }


@symbolic_claim(
    "mlsa/lemma-7.2/root-step",
    given={"u": U},
    role="step",
    controls=[shrunk(0.999), control("3 ∨ u", least=3)],
    latex=r"\sqrt u+2\le4\vee u",
)
def root_step(u: Any, *, least: int = 4) -> Relation:
    """√u + 2 ≤ 4 ∨ u for u = nrR ≥ 0, with equality at u = 4."""
    return at_most(sqrt(u) + 2, maximum(least, u))


@symbolic_claim(
    "mlsa/lemma-7.2/half",
    given={"u": U, "d": integers(1)},
    role="step",
    controls=[shrunk(0.99), control("d = 0 is allowed", given={"d": integers(0)})],
    latex=r"(8\vee2u)^{-d}\le\tfrac12(4\vee u)^{-d}",
)
def half(u: Any, d: Any) -> Relation:
    """(8 ∨ 2u)^(-d) ≤ (4 ∨ u)^(-d)/2 for d ≥ 1."""
    return at_most(maximum(8, 2 * u) ** -d, maximum(4, u) ** -d / 2)


@symbolic_claim(
    "mlsa/lemma-7.2/constant",
    given={"u": U, "d": integers(1)},
    role="step",
    controls=[shrunk(0.99)],
    uses=["mlsa/lemma-7.2/radius", "mlsa/lemma-7.2/root-step", "mlsa/lemma-7.2/half"],
    latex=r"\log2+d\log(\sqrt{nrR}+2)\le d\log(8\vee2nrR)",
)
def constant(u: Any, d: Any) -> Relation:
    """If μ_B(H_{rR}) is at least (√(nrR) + 2)^(-d)/2, then log(1/μ_B(H_{rR})) ≤ d log(8 ∨ 2nrR)."""
    return at_most(log(2) + d * log(sqrt(u) + 2), bounds.lemma_7_2(d, u, 1, 1))
