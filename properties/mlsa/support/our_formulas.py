"""This project's bounds, written once for the numeric and the symbolic claims."""

from typing import Any

from verify import log
from verify import mlsa_bounds as bounds

# κ: the loss of the majority vote is at most this many times the mean loss of the voters.
VOTE_FACTOR = 2

NOT_IN_THE_PAPER = "This result is the project's own. It is not in the paper."


def with_factor_rho(best: Any, t_max: Any, gap: Any, growth: Any, good_share: Any) -> Any:
    return good_share * bounds.theorem_3_1(best, t_max, gap, growth, good_share)


def doublings(size: Any) -> Any:
    """b = 2 log₂|H|, which the binary logarithms of all the growth ratios share."""
    return 2 * log(size) / log(2)


def telescoping(best: Any, levels: Any, gap: Any, b: Any, kappa: Any) -> Any:
    return 2 * kappa * (1 + b / (levels - 2 * b)) * (best + (levels + 1) * gap)


def vote_bound(best: Any, d: Any, n: Any) -> Any:
    return 6 * best + 162 * d * log(n)
