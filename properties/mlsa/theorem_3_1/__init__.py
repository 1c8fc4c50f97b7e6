"""Theorem 3.1: the median over a grid on which most levels are good."""

from collections.abc import Callable
from typing import Any

from hypothesis import assume

from verify import Relation, at_most, claim, ratio, shrunk, statement
from verify import mlsa_bounds as bounds

from ..proposition_3_1 import CONDITIONS, NOT_NEGATIVE
from ..support.density_cases import contested_densities
from ..support.finite_cases import CONVEX, ZERO_ONE, contested, fixed_middle, on_any_grid
from ..support.finite_sample import FiniteSample
from ..support.growth import least_growth
from ..support.oracle import IGNORES_LABELS, MEDIAN_READING

statement(
    "mlsa/theorem-3.1",
    name="Oracle inequality for MLSA",
    title="Under Assumptions 3.1 and 3.3, n LOO ≤ 2 C_g (L* + t_max + Δ)/(2ρ - 1)",
    main=True,
    files=["proof.py", "majority_vote.py", "factor_rho.py"],
)


LATEX = r"\mathrm{LOO}_S(\{\hat y_i\})\le\frac{%sC_g}{(2\rho-1)n}\bigl(\min_h L_S(h)+t_{\max}+\Delta\bigr)"
MEANS = on_any_grid(*contested(CONVEX, fixed_middle))
VOTES = on_any_grid(*contested(ZERO_ONE, fixed_middle))
DENSITIES = on_any_grid(*contested_densities(fixed_middle), median="lower")


def growth_parameters(sample: FiniteSample, grid: list[Any], gap: Any) -> list[tuple[Any, Any]]:
    """Every least pair (C_g, ρ) with which Assumption 3.3 holds. There must be one."""
    sample.assume_bounded()
    assume(grid and list(grid) == sorted(set(grid)))
    growths = sorted(ratio(*sizes) for sizes in least_growth(sample, grid, gap) if sizes)
    pairs = [(C, ratio(good, len(grid))) for good, C in enumerate(growths, 1) if 2 * good > len(grid)]
    assume(pairs)
    return pairs


def conclusion(
    sample: FiniteSample,
    grid: list[Any],
    gap: Any,
    median: str,
    bound: Callable[..., Any],
    blind: bool = False,
) -> Relation:
    """`bound` takes the arguments of `bounds.theorem_3_1`, and is tried at its best C_g and ρ."""
    pairs = growth_parameters(sample, grid, gap)
    least = min(bound(sample.best, max(grid) * sample.M, gap * sample.M, *pair) for pair in pairs)
    predictions = sample.whole_class if blind else sample.predict(grid, median)
    informative = least < sample.trivial and (blind or sample.level_sets_matter(predictions))
    return at_most(sample.error(predictions), least, informative=informative)


@claim(
    "mlsa/theorem-3.1",
    given=MEANS,
    controls=[shrunk(0.99), IGNORES_LABELS],
    conditions=[*CONDITIONS, MEDIAN_READING],
    uses=["mlsa/proposition-3.1", "mlsa/theorem-3.1/half-the-levels", "mlsa/theorem-3.1/good-levels"],
    latex=LATEX % "2",
)
def theorem(sample: FiniteSample, grid: list[Any], gap: Any, median: str, *, blind: bool = False) -> Relation:
    """Under Assumptions 3.1 and 3.3 and for a loss that is monotone in distance, MLSA loses at most
    2 C_g/(2ρ - 1) times (L* + t_max + Δ) in all, where L* is the least empirical risk.
    """
    assume(sample.loss in ("absolute", "square"))
    return conclusion(sample, grid, gap, median, bounds.theorem_3_1, blind)


@claim(
    "mlsa/theorem-3.1/log-loss",
    given=DENSITIES,
    controls=[shrunk(0.79), IGNORES_LABELS],
    conditions=[
        NOT_NEGATIVE,
        "Tried with the counting measure, and the mean of mass functions.",
        MEDIAN_READING,
    ],
    uses=["mlsa/proposition-3.1", "mlsa/theorem-3.1/half-the-levels"],
    latex=LATEX % "2",
)
def for_log_loss(
    sample: FiniteSample, grid: list[Any], gap: Any, median: str, *, blind: bool = False
) -> Relation:
    """Theorem 3.1 holds in its other case, a loss that is monotone in the prediction: here, the log loss."""
    sample.assume_mass_functions()
    return conclusion(sample, grid, gap, median, bounds.theorem_3_1, blind)
