"""(1.10): strong convexity in the metric of Σ."""

from typing import Any

from hypothesis import assume

from verify import Conclusion, at_most, claim, shrunk, statement

from .support.model_cases import penalties
from .support.penalty import PENALTIES, Penalty
from .support.setting import LARGEST_MU, ROOT, SMALL, covariance

statement(
    "alo/eq-1.10",
    name="Strong convexity",
    title="The two definitions of (nμ, Σ)-strong convexity have the same constant",
)


@claim(
    "alo/eq-1.10",
    given=penalties("root", "b", "c"),
    effort=0.3,
    role="step",
    controls=[shrunk(0.99, only="convex"), shrunk(0.99, only="monotone")],
    conditions=["Convexity is checked at midpoints.", PENALTIES, LARGEST_MU, ROOT, SMALL],
    latex=r"\inf_{u\in\partial R(b),u'\in\partial R(b')}(b-b')^T(u-u')\ge n\mu\|\Sigma^{1/2}(b-b')\|_2^2",
)
def strong_convexity(R: Penalty, root: Any, b: Any, c: Any) -> Conclusion:
    """The two forms of strong convexity hold with the same constant: R - nμ‖Σ^{1/2}b‖²/2 is convex, and
    (b - c)'(u - v) >= nμ‖Σ^{1/2}(b - c)‖² for all u in ∂R(b) and v in ∂R(c).
    """
    R.assume_valid(len(b))
    assume(b.shape == c.shape and (b != c).any())
    least = (b - c) @ covariance(root, len(b)) @ (b - c) * R.n_mu(root)
    gap = (R.value(b) + R.value(c)) / 2 - R.value((b + c) / 2)
    return {"convex": at_most(least / 8, gap), "monotone": at_most(least, R.monotonicity(b, c))}
