"""(3.7) and (3.8): an infinite penalty restricts A to a support."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Relation, claim, control, linalg, shrunk, statement
from verify.reference.alo import literal

from .support.leverage import THEOREM_SETTING, distance_to_limit, general_curvature
from .support.matrix_cases import settings

statement(
    "alo/eq-3.8",
    name="Restriction to a support",
    title="An infinite penalty off a support leaves the inverse of the block on it",
)


@claim(
    "alo/eq-3.8",
    given=settings("X", "D", "H", "root", "kept", "t"),
    effort=0.3,
    role="step",
    controls=[shrunk(0.9), control("the block of the inverse", block_first=False)],
    conditions=["The limit is checked through an explicit rate, at t from 1/4 to 2048.", *THEOREM_SETTING],
    latex=r"\lim_{t\to\infty}(M+tW)^{-1}=\begin{pmatrix}(M_{S,S})^{-1}&0\\0&0\end{pmatrix}",
)
def eq_3_8(X: Any, D: Any, H: Any, root: Any, kept: Any, t: Any, *, block_first: bool = True) -> Relation:
    """Let M = X'DX + Σ^{1/2} H Σ^{1/2}, and let W project onto the coordinates outside S. Then (M + tW)⁻¹
    tends to the matrix A that is the inverse of M_SS on S and zero elsewhere: it is within ‖I - AM‖²/t.
    """
    M, S = general_curvature(X, D, H, root), np.flatnonzero(kept)
    assume(kept.dtype == bool and kept.shape == (len(M),) and not kept.all())
    A = literal.a_hat(X, D, (root @ H @ root)[np.ix_(S, S)], S)
    if not block_first:
        A = linalg.inverse(M) * np.outer(kept, kept)
    return distance_to_limit(M, np.diag(~kept * 1), t, A)
