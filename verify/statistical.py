"""Claims about random quantities: rates, tails and expectations. See docs/statistical-claims.md."""

from .checkers.statistical.declarations import mean_claim, rate_claim, tail_claim
from .checkers.statistical.rate import Asymptote, faster

__all__ = ["Asymptote", "faster", "mean_claim", "rate_claim", "tail_claim"]
