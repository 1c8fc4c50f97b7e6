"""The count that follows Theorem 3.1. It is no part of the theorem's proof, and nothing later rests on it."""

from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from verify import Relation, at_most, claim, finding, shrunk, sqrt, statement
from verify.strategies import vectors

statement(
    "alo/section-3",
    name="Count of large means",
    title="All but √n of the squared conditional means of Rem_i are O(1/√n)",
)

MEANS = {"means": vectors(st.integers(1, 40), entries=st.integers(-16, 16).map(lambda k: k / 16))}
COUNT = r"\bigl|\{i:\mathbb E[\operatorname{Rem}_i\mid E]^2%s S/\sqrt n\}\bigr|\ge n-\sqrt n"


@claim("alo/section-3/counting", given=MEANS, role="step", expect="refuted", latex=COUNT % "<")
def counting(means: Any) -> Relation:
    """If S is the sum of the n numbers E[Rem_i | E]², at least n - √n of them are below S/√n.

    This display after Theorem 3.1 needs S > 0, or a weak inequality. S does vanish: with D = 0, P = I and
    Q = I, each Rem_i has mean zero. Also, it is the squared means that it makes of order n^{-1/2}; for the
    means themselves, of which the next line speaks, it gives n^{-1/4}. No later result rests on it.
    """
    n, squares = len(means), means * means
    return at_most(n - sqrt(n), (squares * sqrt(n) < squares.sum()).sum())


@claim(
    "alo/section-3/counting/repaired",
    given=MEANS,
    effort=0.2,
    repairs="alo/section-3/counting",
    controls=[shrunk(0.89)],
    latex=COUNT % r"\le",
)
def counting_repaired(means: Any) -> Relation:
    """At most √n of the n squared conditional means exceed S/√n."""
    n, squares = len(means), means * means
    assume(n >= 1)
    large = (squares * sqrt(n) > squares.sum()).sum()
    return at_most(large, sqrt(n), informative=large > 0)


finding(
    "The count after Theorem 3.1 has a strict inequality, which fails when every mean is 0",
    severity="slip",
    shown_by=[counting],
    repair="Write ≤ for <. The order n^(-1/2) in the next line is that of the squared means. No later result "
    "rests on the count.",
)
