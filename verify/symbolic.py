"""Claims that are proved for every value of their variables. See docs/symbolic-claims.md."""

from .checkers.proof.domains import integers, matrices, reals
from .checkers.proof.hypotheses import all_of, any_of, assuming, unequal
from .checkers.proof.method import symbolic_claim

__all__ = ["all_of", "any_of", "assuming", "integers", "matrices", "reals", "symbolic_claim", "unequal"]
