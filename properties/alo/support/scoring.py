"""Test functions g, and the regularity that the proofs need of them."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from hypothesis import strategies as st

from verify import Relation, at_most

from .matrix_cases import Case

FAMILY = "g(x, y) = αx + βx|x| + κ|x - y|."
CONDITION = r"\sup_y|g(x,y)-g(x',y)|\le|x-x'|(1+|x|+|x'|)"


@dataclass(frozen=True)
class Scoring:
    alpha: Any
    beta: Any
    kappa: Any

    def __call__(self, x: Any, y: Any) -> Any:
        return x * self.alpha + x * abs(x) * self.beta + abs(x - y) * self.kappa

    @property
    def is_regular(self) -> bool:
        """Enough for sup_y |g(x, y) - g(x', y)| <= |x - x'| (1 + |x| + |x'|)."""
        return abs(self.alpha) + abs(self.kappa) <= 1 and abs(self.beta) <= 1

    def increments(self, x: Any, other: Any, y: Any) -> Relation:
        change, bound = abs(self(x, y) - self(other, y)), abs(x - other) * (1 + abs(x) + abs(other))
        # Where the two predictions are the same but for rounding, the ratio of the sides is noise.
        return at_most(change, bound, informative=bound.min() > 2.0**-20)


# β = 1 is repeated because the steepest regular functions have it.
_ALL = [
    Scoring(*values) for values in product([1, 0.5, 0, 2], [1, 1, 1, 0, -1, 2], [0, 0.5, 1]) if any(values)
]


def scored(cases: st.SearchStrategy[Case], *, regular: bool) -> st.SearchStrategy[Case]:
    scorings = st.sampled_from([g for g in _ALL if g.is_regular or not regular])
    return st.tuples(cases, scorings).map(lambda drawn: {**drawn[0], "g": drawn[1]})
