"""The proof of (4.5): Theorem 3.1 is applied given the event (4.4), and the event is then integrated out."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, equal, finding, linalg
from verify.linalg import squared_norm
from verify.statistical import mean_claim

from ..support.conditional_law import (
    GAUSSIAN_MOMENT,
    ONE_MOMENT,
    ONE_SWAP,
    WEIGHTED_LAW,
    RidgeFamily,
    SplitDesign,
    balanced_swaps,
)
from ..support.corollaries import RESIDUAL_LOSSES
from ..support.literal_fit import Regression
from ..support.matrix_cases import settings
from ..support.model_cases import solutions
from ..support.setting import ROOT, SMALL, complement, covariance, oblique_complement


def _constraints(right: Any, left: Any) -> int:
    """The number of independent linear conditions on X in fixing X·right and X'·left."""
    on_rows, on_columns = linalg.identity(len(left)), linalg.identity(len(right))
    return linalg.rank(np.vstack([np.kron(on_rows, right.T), np.kron(left.T, on_columns)]))


@claim(
    "alo/corollary-4.1/projections",
    given=solutions(),
    role="step",
    expect="refuted",
    conditions=["β* = 0. The two events are compared by the number of conditions on X.", RESIDUAL_LOSSES],
    latex=r"\operatorname{rank}P=p-1,\quad\operatorname{rank}Q=n-1",
)
def projections(model: Regression, b: Any) -> Relation:
    """The event (4.4) is the event (3.1) for projections P and Q of ranks p - 1 and n - 1.

    In the proof of Corollary 4.1 these ranks need h̄ and v̄ to be nonzero. But with an ℓ1 term and β* = 0,
    h̄ = b̂ - β* is zero on an open set of designs. The same goes for the rank p - 2 in Corollary 5.1. It is
    enough to say "at least": larger ranks only lower the bound (3.4), so the corollaries are not affected.
    """
    model.assume_valid()
    (n, p), score = model.X.shape, model.score(b)
    R, u = model.penalty, -model.X.T @ score
    assume(not R.is_smooth and R.has_subgradient(b, u) and R.room(b, u) > 0 and score.any())
    return equal(_constraints(b[:, None], score[:, None]), n * p - (n - 1) * (p - 1))


@claim(
    "alo/corollary-4.1/projections/repaired",
    given=settings("X", "root", "right", "left"),
    repairs="alo/corollary-4.1/projections",
    controls=[control("P orthogonal whatever Σ", oblique=False)],
    conditions=["The vectors on each side are the columns of `right` and `left`.", ROOT, SMALL],
    latex=r"P=I-h(h^T\Sigma h)^{+}h^T\Sigma,\quad Q=I-v(v^Tv)^{+}v^T",
)
def projections_repaired(X: Any, root: Any, right: Any, left: Any, *, oblique: bool = True) -> Conclusion:
    """Fixing Xh for some vectors h and X'v for some vectors v is an event (3.1) that Theorem 3.1 allows,
    where d_P and d_Q are the dimensions that those vectors span.
    """
    (n, p), Sigma = X.shape, covariance(root, X.shape[1])
    P, Q = oblique_complement(right, root) if oblique else complement(right, p), complement(left, n)
    # Twice X is added, so that neither side vanishes.
    moved, free = 2 * X + Q @ X @ P, (n - linalg.rank(left)) * (p - linalg.rank(right))
    some = right.any() or left.any()
    sides = {
        "Σ^{1/2} P Σ^{-1/2} is symmetric": (Sigma + Sigma @ P, Sigma + P.T @ Sigma),
        "QXP is free on the right": (moved @ right, 2 * X @ right),
        "QXP is free on the left": (left.T @ moved, 2 * left.T @ X),
        "nothing else is free": (_constraints(right, left), n * p - free),
    }
    return {name: equal(lhs, rhs, informative=some) for name, (lhs, rhs) in sides.items()}


finding(
    "The ranks of P and Q in the proofs of Corollaries 4.1 and 5.1 are wrong if a fixed vector is 0",
    severity="slip",
    shown_by=[projections],
    affects=["alo/corollary-4.1", "alo/corollary-5.1"],
    repair='Say "of rank at least". A larger rank only lowers the bound (3.4).',
)


@mean_claim(
    "alo/corollary-4.1/conditional-law",
    n=3,
    within=4,  # rank Q · rank P at n = 3, and a squared norm is not negative.
    given=RidgeFamily(single_index=False),
    replicates=1000,
    role="step",
    expect="refuted",
    conditions=[ONE_MOMENT],
    latex=GAUSSIAN_MOMENT,
)
def gaussian_given_the_fit(split: SplitDesign) -> Relation:
    """Given the fitted vectors, X has the Gaussian law that it has given the linear event (4.4) with those
    vectors held fixed. In particular, for Σ = I the part QXP that the event leaves free has
    E‖QXP‖²_F = rank Q · rank P.

    This is a gap in a proof, not a false result: with ν ≥ μ‖Σ‖_op, (4.5) survives every check here. It is at
    the end of the first paragraph of the proof of Corollary 4.1. For fixed vectors the event is linear, and X
    given it is Gaussian. But the proof then integrates over the law of the fitted vectors, which depend on X,
    and conditioning on them is not the same. The change of variables adds a Jacobian, det(X'DX + ∇²R) on the
    support. For ridge regression with n = 3, the mean of ‖QXP‖²_F is then measurably above its Gaussian
    value.

    The Gaussian law weighted by that determinant passes our test. Its logarithm is Lipschitz in X, which
    suggests that statements of high probability carry over to it; we have not proved that.
    """
    return at_most(squared_norm(split.free), split.dimension)


@mean_claim(
    "alo/corollary-4.1/conditional-law/repaired",
    repairs="alo/corollary-4.1/conditional-law",
    n=3,
    within=1,
    given=RidgeFamily(single_index=False),
    replicates=1500,
    controls=[control("no determinant", power=0)],
    conditions=[ONE_SWAP],
    latex=WEIGHTED_LAW,
)
def weighted_by_the_jacobian(split: SplitDesign, *, power: float = 1) -> Relation:
    """Given the fitted vectors, X has the Gaussian law on the event (4.4), weighted by det(X'DX + ∇²R).

    Under this law, a random swap of QXP with a Gaussian copy, at odds set by the determinant, makes it larger
    exactly as often as smaller.
    """
    return balanced_swaps(split, power)
