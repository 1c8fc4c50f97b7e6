"""Lemma 7.2: the level set H_{rR} is not too small a part of the ellipsoid B = {‖θ‖_A ≤ R_B}."""

from fractions import Fraction
from typing import Any

from verify import Conclusion, at_most, claim, control, log, maximum, number, shrunk, sqrt

from . import bounds
from .logistic_cases import SMALL, Sample, Vector, on_the_axes, samples, with_points
from .logistic_model import SETTING, model

TEXT_RADIUS = "R_B = √n rR + √(rR), as Section 7 defines it."


def of_all_sizes(dimensions: tuple[int, ...], digits: float) -> dict[str, Any]:
    """The bound is tightest where it bends, at nrR = 4, for a risk that falls all the way across H."""
    bend = samples(dimensions, (1, digits), (0.3, 0.9), over_n=True, separable=True)
    return {"sample": samples(dimensions, (0, digits)) | samples(dimensions, (0, digits), over_n=True) | bend}


ON_A_LINE = of_all_sizes((1,), 6)


def without_the_twos(d: Any, n: Any, r: Any, R: Any) -> Any:
    return d * log(maximum(4, n * r * R))


def small_volume(sample: Sample, roots: int = 1, bound: Any = bounds.lemma_7_2) -> Conclusion:
    """The lemma for R_B = √n rR + roots · √(rR). Either ellipsoid contains H_A, so μ_B only changes scale."""
    S = model(sample)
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
    controls=[control("log(4 ∨ nrR)", bound=without_the_twos), shrunk(0.75)],
    conditions=[*SETTING, TEXT_RADIUS, "Attacked for d = 1."],
    uses=["mlsa/lemma-7.2/volume-ratio", "mlsa/lemma-7.2/ellipsoid-in-b"],
    latex=r"\log \frac{1}{\mu_B(\mathcal{H}_{rR})} \le d \log(8 \vee 2nrR)",
)
def lemma_7_2(sample: Sample, *, bound: Any = bounds.lemma_7_2) -> Conclusion:
    """log(1/μ_B(H_{rR})) ≤ d log(8 ∨ 2nrR)."""
    return small_volume(sample, bound=bound)


@claim(
    "mlsa/lemma-7.2/proof-radius",
    role="reading",
    given=ON_A_LINE,
    effort=0.35,
    controls=[shrunk(0.9)],
    conditions=[*SETTING, "R_B = √n rR + 2√(rR), as the proof has it.", "Attacked for d = 1."],
)
def proof_radius(sample: Sample) -> Conclusion:
    """Lemma 7.2 holds for the larger R_B of its proof too."""
    return small_volume(sample, roots=2)


@claim(
    "mlsa/lemma-7.2/higher-dimensions",
    given=of_all_sizes((2, 2, 3, 5), 4),
    effort=0.2,
    controls=[shrunk(0.6)],
    conditions=[*SETTING, "R_B = √n rR + 2√(rR), the larger of the paper's two, which implies the other."],
)
def higher_dimensions(sample: Sample) -> Conclusion:
    """Lemma 7.2 for d = 2 by quadrature, and for d = 3 and 5 by sampling."""
    return small_volume(sample, roots=2)


@claim(
    "mlsa/lemma-7.2/volume-ratio",
    role="step",
    given={"sample": samples((1, 1, 1, 2))},
    effort=0.2,
    controls=[shrunk(0.9)],
    conditions=[*SETTING, TEXT_RADIUS],
    uses=["mlsa/lemma-7.1", "mlsa/lemma-7.1/half-volume"],
)
def volume_ratio(sample: Sample) -> Conclusion:
    """μ_B(H_{rR}) ≥ (√(rR)/R_B)^d / 2, which is half of μ_B(E_{rR})."""
    S = model(sample)
    (volume,), (error,) = S.volumes([S.rR])
    return at_most((sqrt(S.rR) / S.R_B) ** S.d / 2, volume, error=error)


@claim(
    "mlsa/lemma-7.2/ellipsoid-in-b",
    role="step",
    given=with_points(SMALL | on_the_axes(1, 1, 40), "u", "v"),
    effort=0.6,
    controls=[control("0.9 R_B", scale=Fraction(9, 10)), control("R_B = √n rR", roots=0)],
    conditions=[*SETTING, TEXT_RADIUS, "The proof takes θ = θ*. The step holds for every θ in H."],
)
def ellipsoid_in_b(sample: Sample, u: Vector, v: Vector, *, scale: Any = 1, roots: int = 1) -> Conclusion:
    """For θ in H and ‖δ‖²_A ≤ rR: θ'Aθ ≤ nr²R², δ'Aθ ≤ √(rR) ‖θ‖_A and ‖θ + δ‖_A ≤ R_B.

    So B contains E_{rR}, and indeed all of H_A: on a level set, μ_B is a multiple of volume.
    """
    S = model(sample)
    point, theta = S.in_enlarged_class(u, v), S.in_enlarged_class(u, (0,) * S.d)
    radius = number(scale) * (S.R_B + (roots - 1) * sqrt(S.rR))
    return {
        "θ'Aθ": at_most(theta @ S.A @ theta, S.n * S.rR**2, informative=False),
        "cross term": at_most(
            ((point - theta) @ S.A @ theta) ** 2, S.rR * theta @ S.A @ theta, informative=False
        ),
        "norm": at_most(point @ S.A @ point, radius**2),
    }
