"""Appendix B: the second moment of the remainder, without logarithms."""

from dataclasses import replace

import numpy as np

from verify import Relation, at_most, control, shrunk
from verify.statistical import faster, mean_claim, rate_claim

from .. import formulas
from .conditioned import Conditioned, Draw
from .designs import squared_norm
from .models import ROBUST, Sample
from .readings import AVERAGED_EVENT, STRONGLY_CONVEX

ISOTROPIC = Conditioned(d_P=1, d_Q=1, correlation=0, draws=1)
WIDE = replace(ISOTROPIC, ratio=2, mu=16, flat=True)


@rate_claim(
    "alo/appendix-b",
    exponent=0,
    given=ISOTROPIC,
    replicates=32,
    controls=[control("rows are randomly scaled", given=replace(ISOTROPIC, gaussian=False))],
    conditions=[AVERAGED_EVENT],
    uses=["alo/appendix-b/stein-inequality", "alo/appendix-b/mean-of-bound", "alo/theorem-3.1/eq-a.5"],
    latex=r"\mathbb E\sum_{i=1}^n\operatorname{Rem}_i^2\le C(\delta,\mu)",
)
def second_moment(draws: list[Draw]) -> float:
    """In the setting of Theorem 3.1, with Σ = I and d_P and d_Q fixed, E Σ_i Rem_i² is bounded in n."""
    return squared_norm(draws[0].remainder)


@rate_claim(
    "alo/appendix-b/no-logarithm",
    exponent=-1,
    given=ROBUST,
    replicates=80,
    controls=[faster(3 / 4)],
    conditions=[STRONGLY_CONVEX],
    uses=["alo/appendix-b", "alo/eq-3.6", "alo/corollary-4.1/conditional-law"],
    latex=r"\mathbb E\frac1n\sum_{i=1}^n\bigl|W_i-\operatorname{tr}[\hat A\Sigma]\bigr|^2\le C(\delta,\mu)/n",
)
def no_logarithm(sample: Sample) -> float:
    """In the robust regression of Corollary 4.1, the expectation of (1/n) Σ_i (W_i - tr[ÂΣ])² is O(1/n), with
    no logarithm.

    The argument in Appendix B multiplies Rem_i² by the square of the unbounded factor in (3.6), so it also
    needs a truncation or a higher moment.
    """
    return float(np.mean((sample.fit.alo_weights - sample.gamma) ** 2))


def derivative_energy(draw: Draw) -> float:
    """Σ_lj ‖∂(AX')/∂x_lj‖²_F. Each derivative is Ae_j e_l'M - AX'De_l e_j'AX', with M = I - DXAX'."""
    A, XA = draw.A, draw.XA
    DXA = draw.setting.D[:, None] * XA
    M = np.eye(len(XA)) - DXA @ draw.X.T
    squares = squared_norm(A) * squared_norm(M) + squared_norm(DXA) * squared_norm(XA)
    return squares - 2 * float(np.vdot(DXA @ A, M @ XA))


@mean_claim(
    "alo/appendix-b/stein-inequality",
    n=16,
    within=0.03,
    given=WIDE,
    replicates=300,
    role="step",
    controls=[shrunk(0.6)],
    conditions=[AVERAGED_EVENT, "The right side stays below 0.03 on every draw, which is checked."],
    latex=r"\sum_i\mathbb E(\operatorname{Rem}'_i)^2\le\mathbb E\Bigl[\|AX^T\|_F^2"
    r"+\sum_{l,j}\Bigl\|\frac{\partial(AX^T)}{\partial x_{lj}}\Bigr\|_F^2\Bigr]",
)
def stein_inequality(draws: list[Draw]) -> Relation:
    """For Σ = I, E Σ_i (Rem'_i)² is at most the mean of ‖AX'‖²_F + Σ_lj ‖∂(AX')/∂x_lj‖²_F."""
    [draw] = draws
    return at_most(squared_norm(draw.stein_remainder), squared_norm(draw.XA) + derivative_energy(draw))


@mean_claim(
    "alo/appendix-b/mean-of-bound",
    n=16,
    given=WIDE,
    replicates=300,
    role="step",
    controls=[shrunk(0.8)],
    latex=r"\mathbb E\bigl[n\|A\|_F^2+(\|A\|_F^2\|A\|_{op}+\operatorname{tr}[A]\|A\|_{op}^2)\|X\|_F^2\bigr]"
    r"\le\frac1{\delta\mu^2}+\frac2{\delta^2\mu^3}",
)
def mean_of_bound(draws: list[Draw]) -> Relation:
    """For Σ = I, the mean of n‖A‖²_F + ‖A‖²_F‖A‖_op‖X‖²_F + tr[A]‖A‖²_op‖X‖²_F is at most
    1/(δμ²) + 2/(δ²μ³).
    """
    [draw] = draws
    frobenius, largest = squared_norm(draw.A), np.linalg.eigvalsh(draw.A)[-1]
    bound = len(draw.X) * frobenius + (frobenius * largest + draw.trace * largest**2) * squared_norm(draw.X)
    return at_most(bound, formulas.appendix_b(WIDE.mu, 1 / WIDE.ratio))
