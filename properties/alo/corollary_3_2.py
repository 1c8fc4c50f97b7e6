"""Corollary 3.2: the conclusions of Theorem 3.1 hold for A restricted to a subspace, as in (3.7)."""

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, at_most, claim, control, linalg, shrunk, statement
from verify.statistical import faster, rate_claim

from .support.conditioned_families import ConditionedDraw, ConditionedFamily
from .support.leverage import EQ_3_6, THEOREM_SETTING, distance_to_limit, general_curvature, leverage_bounds
from .support.matrix_cases import settings
from .support.readings import AVERAGED_EVENT, ONE_FAMILY
from .support.remainder_rates import (
    EQ_3_3,
    LEFT_OF_3_4,
    LIMIT,
    SCALE_ONLY,
    STEIN_FORM,
    UNCONDITIONED,
    estimated_left_side,
)
from .support.setting import LARGEST_MU, complement, quadratic_forms, restricted

statement(
    "alo/corollary-3.2",
    name="Theorem 3.1 on a subspace",
    title="(3.3), (3.4) and (3.6) still hold when A is restricted to a fixed subspace",
)

RESTRICTED = ConditionedFamily(d_P=2, d_Q=1, ratio=1.5, kept=0.5)
# Half of n columns: the same A as above, padded with zeros.
UNCONDITIONED_RESTRICTED = replace(UNCONDITIONED, ratio=1, kept=0.5)
BLOCKED = "W is p x p, and projects onto the span of the columns of `blocked`."


# The finding on (3.4) is with Theorem 3.1.
@rate_claim(
    "alo/corollary-3.2",
    exponent=-2,
    analytic=LIMIT,
    expect="refuted",
    given=UNCONDITIONED_RESTRICTED,
    replicates=16,
    conditions=[AVERAGED_EVENT, STEIN_FORM],
    uses=["alo/theorem-3.1/eq-3.3", "alo/theorem-3.1/eq-3.4"],
    latex=LEFT_OF_3_4 + r"\frac c{\delta\mu^4n^2}",
)
def restricted_as_printed(draws: list[ConditionedDraw]) -> float:
    """The conclusions of Theorem 3.1 hold for A restricted to a fixed subspace, as in (3.7). Among them is
    (3.4), whose right side for d_P = d_Q = 0 is c/(δμ⁴n²).

    Corollary 3.2 inherits the slip in (3.4) at d_P = d_Q = 0; we found nothing else in it that fails. With
    p = n, Σ = I, D = I, H = nI and half of the columns kept, the left side is asymptotic to 0.011308/n. With
    1/(nμ) in place of 1/(n²μ²) the bound has the right order, and the cases that Sections 4 and 5 use survive
    as printed.
    """
    return estimated_left_side(draws)


@rate_claim(
    "alo/corollary-3.2/repaired",
    repairs="alo/corollary-3.2",
    exponent=-1,
    given=UNCONDITIONED_RESTRICTED,
    replicates=16,
    controls=[faster(1 / 2)],
    conditions=[AVERAGED_EVENT, STEIN_FORM, ONE_FAMILY],
    uses=["alo/theorem-3.1/eq-3.4/repaired", "alo/corollary-3.2/monotone-limits"],
    latex=LEFT_OF_3_4 + r"\frac c{\delta\mu^3n}",
)
def restricted_repaired(draws: list[ConditionedDraw]) -> float:
    """For A restricted to a support and d_P = d_Q = 0, Σ_i E[Rem_i]² is O(1/n), as (3.4) says with 1/(nμ) in
    place of 1/(n²μ²).
    """
    return estimated_left_side(draws)


@rate_claim(
    "alo/corollary-3.2/eq-3.3",
    exponent=-1 / 2,
    given=RESTRICTED,
    replicates=32,
    controls=[faster(1 / 2)],
    conditions=[AVERAGED_EVENT, SCALE_ONLY, ONE_FAMILY],
    uses=["alo/theorem-3.1/eq-3.3", "alo/corollary-3.2/monotone-limits"],
    latex=EQ_3_3,
)
def fluctuation(draws: list[ConditionedDraw]) -> float:
    """For A restricted to a support, Rem_i is on average within O(n^(-1/2)) of its mean given the event
    (3.1), as the tail bound (3.3) implies.

    As for Theorem 3.1, two draws given one event are compared.
    """
    return np.abs(draws[0].remainder - draws[1].remainder).mean()


@rate_claim(
    "alo/corollary-3.2/eq-3.4/conditioned",
    exponent=0,
    given=RESTRICTED,
    replicates=32,
    controls=[control("Rem_i without the factor 1 - D_ii x_i'Ax_i", share=0)],
    conditions=[AVERAGED_EVENT, "d_P + d_Q ≥ 1, as in Sections 4 and 5.", STEIN_FORM, ONE_FAMILY],
    uses=["alo/theorem-3.1/eq-3.4/conditioned", "alo/corollary-3.2/monotone-limits"],
    latex=LEFT_OF_3_4 + r"C(\delta,\mu,d_P,d_Q)",
)
def conditional_means_are_bounded(draws: list[ConditionedDraw], *, share: float = 1) -> float:
    """For A restricted to a support, and an event that fixes at least one direction, E Σ_i E[Rem_i | E]² is
    bounded in n, as (3.4) implies.
    """
    return estimated_left_side(draws, share)


def _projection(blocked: Any, p: int) -> Any:
    assume(blocked.any())
    return linalg.identity(p) - complement(blocked, p)


@claim(
    "alo/corollary-3.2/eq-3.6",
    given=settings("X", "D", "H", "root", "blocked"),
    controls=[shrunk(0.9, only="excess over 1")],
    conditions=[BLOCKED, *THEOREM_SETTING, LARGEST_MU],
    uses=["alo/eq-3.6", "alo/corollary-3.2/monotone-limits"],
    latex=EQ_3_6,
)
def corollary(X: Any, D: Any, H: Any, root: Any, blocked: Any) -> Conclusion:
    """(3.6) holds for the limit A of (X'DX + Σ^{1/2} H Σ^{1/2} + tW)⁻¹, for any orthogonal projection W."""
    A = restricted(general_curvature(X, D, H, root), _projection(blocked, len(H)))
    return leverage_bounds(X, D, H, root, A)


@claim(
    "alo/corollary-3.2/monotone-limits",
    given=settings("X", "D", "H", "root", "blocked", "t"),
    effort=0.2,
    role="step",
    controls=[shrunk(0.9, only="rate"), control("increasing in t", growth=0.5)],
    conditions=[BLOCKED, *THEOREM_SETTING],
    latex=r"\operatorname{tr}[\Sigma A_t]\downarrow\operatorname{tr}[\Sigma A],\quad "
    r"x_i^TA_tx_i\downarrow x_i^TAx_i",
)
def monotone_limits(
    X: Any, D: Any, H: Any, root: Any, blocked: Any, t: Any, *, growth: Any = 2
) -> Conclusion:
    """For an orthogonal projection W, the matrix A_t = (X'DX + Σ^{1/2} H Σ^{1/2} + tW)⁻¹ has a limit A as t
    grows, and tr[ΣA_t] and each x_i'A_t x_i decrease to their values at A.
    """
    M, W = general_curvature(X, D, H, root), _projection(blocked, len(H))
    A = restricted(M, W)
    rate = distance_to_limit(M, W, t, A)
    now, later, limit = (
        np.append(quadratic_forms(X, B), np.trace(root @ B @ root))
        for B in (linalg.inverse(M + W * t), linalg.inverse(M + W * (growth * t)), A)
    )
    return {"rate": rate, "decreasing": at_most([limit, later], [later, now])}
