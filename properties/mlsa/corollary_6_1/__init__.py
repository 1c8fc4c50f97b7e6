"""Corollary 6.1: the oracle inequality for density estimation."""

from dataclasses import replace
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from verify import Relation, at_most, claim, finding, log, shrunk, statement
from verify import mlsa_bounds as bounds

from ..support.density_cases import contested_densities, on_cells
from ..support.finite_cases import finite_middle, medians
from ..support.finite_sample import FiniteSample
from ..support.growth import finite_grid
from ..support.oracle import FAMILY_READING, GRID_READING, IGNORES_LABELS, MEDIAN_READING, oracle_inequality

statement(
    "mlsa/corollary-6.1",
    name="Bound for density estimation",
    title="For densities with log-ratios of at most M, n LOO ≤ 8 L* + 104 M log|P|",
    main=True,
    files=["constants.py", "total_mass.py"],
)


LATEX = r"\mathrm{LOO}_S(\{\hat p_i\})\le\frac8n\min_p L_S(p)+\frac{104}n M\log|\mathcal P|"
CELLS = "Each density is constant on cells of Lebesgue measure `cell`; H lists its values."
ANY_DENSITIES = st.one_of(
    on_cells(),
    *(
        st.fixed_dictionaries({"sample": sample, "cell": st.just(1), "median": medians})
        for sample in contested_densities(finite_middle)
    ),
)


@claim(
    "mlsa/corollary-6.1",
    given=on_cells(),
    expect="refuted",
    conditions=[CELLS, GRID_READING, MEDIAN_READING],
    uses=["mlsa/assumption-3.1/mean", "mlsa/lemma-6.1", "mlsa/theorem-3.1"],
    latex=LATEX,
)
def corollary(sample: FiniteSample, cell: Any, median: str, *, blind: bool = False) -> Relation:
    """For a finite class of probability densities whose log-ratios are at most M, MLSA with the grid
    M, ..., 12 M log|P| has a total log loss of at most 8 L* + 104 M log|P|, where L* is the least empirical
    risk.

    The proof in Appendix F applies Theorem 3.1, which needs a loss that is not negative, as in Section 2.1.
    But a density may exceed 1. Then L* can be negative, and 8 L* far below the loss of every member of the
    class. Indeed, changing the unit of length shifts the left side by a constant and the right side by 8
    times that constant.

    For example, on [0, 1/2] let p = 2, and let q be 17/8 on the left half and 15/8 on the right, so that
    M = log(16/15). One point in the left half gives a loss of -0.72 and a bound of -1.38. The corollary holds
    when no density exceeds 1 on the sample, as with mass functions, so Lemma 6.2 is not affected.
    """
    sample.assume_mass_functions(cell)
    sample.assume_bounded()
    bound = bounds.corollary_5_1(sample.best, sample.M, sample.size)
    relation = oracle_inequality(sample, bounds.finite_levels(sample.size), median, bound, blind)
    # On short cells the uniform density is larger, and loses less, than the uniform mass function.
    beats_uniform = bound < sample.trivial + sample.n * log(cell)
    return replace(relation, informative=relation.informative and bool(beats_uniform))


finding(
    "Corollary 6.1 fails for densities above 1",
    severity="false",
    shown_by=[corollary],
    repair="Require p(x_i) ≤ 1, as holds for mass functions, so that the loss is not negative. Or measure "
    "the loss from the class's largest density at each point, which leaves the algorithm unchanged.",
)


@claim(
    "mlsa/corollary-6.1/repaired",
    given=ANY_DENSITIES,
    repairs="mlsa/corollary-6.1",
    controls=[shrunk(0.19), IGNORES_LABELS],
    conditions=[CELLS, GRID_READING, MEDIAN_READING, FAMILY_READING],
    uses=["mlsa/assumption-3.1/mean", "mlsa/lemma-6.1", "mlsa/theorem-3.1/log-loss"],
    latex=LATEX + r"\quad\text{if every }p(x_i)\le1",
)
def repaired(sample: FiniteSample, cell: Any, median: str, *, blind: bool = False) -> Relation:
    """Corollary 6.1 holds when p(x_i) <= 1 for every density p and every point of the sample."""
    assume((sample.H[:, sample.seen] <= 1).all())
    return corollary(sample, cell, median, blind=blind)


@claim(
    "mlsa/corollary-6.1/relative-loss",
    given=ANY_DENSITIES,
    repairs="mlsa/corollary-6.1",
    controls=[shrunk(0.23), IGNORES_LABELS],
    conditions=[CELLS, GRID_READING, MEDIAN_READING, FAMILY_READING],
    latex=LATEX + r"\quad\text{for }\ell(p;x)=\log\frac{\max_q q(x)}{p(x)}",
)
def relative_loss(sample: FiniteSample, cell: Any, median: str, *, blind: bool = False) -> Relation:
    """Corollary 6.1 holds for any densities with the loss log(max_q q(x) / p(x)), which lies in [0, M].

    That loss differs from the log loss by a term common to the whole class, so the algorithm is unchanged.
    """
    sample.assume_mass_functions(cell)
    sample.assume_bounded()
    shared = sample.total(sample.loss_table.min(axis=0))
    predictions = sample.whole_class if blind else sample.predict(finite_grid(sample), median)
    bound = bounds.corollary_5_1(sample.best - shared, sample.M, sample.size)
    informative = bound < sample.n * sample.M and (blind or sample.level_sets_matter(predictions))
    return at_most(sample.error(predictions) - shared, bound, informative=informative)
