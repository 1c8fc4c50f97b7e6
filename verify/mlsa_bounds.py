"""The MLSA paper's bounds and grid lengths, written once for its claims and for `data mlsa`.

Every bound is on n times the leave-one-out error. `best` is the least empirical risk, a sum. Logarithms
are natural, and a grid of "24 d log n" levels is rounded down.

Exact and symbolic runs do not rewrite this file (see gate/forms/own.py). So a formula holds only whole
literals, and never divides one by another.
"""

from fractions import Fraction
from typing import Any

from .exact.functions import log, maximum, minimum, sqrt

# What Lemmas 4.1, 5.1, 6.1 and 7.3 promise: C_g and ρ.
GROWTH = 2
GOOD_SHARE = Fraction(3, 4)


def proposition_3_1(best: Any, t: Any, gap: Any, growth: Any) -> Any:
    return growth * (best + t + gap)


def theorem_3_1(best: Any, t_max: Any, gap: Any, growth: Any, good_share: Any) -> Any:
    return 2 * growth / (2 * good_share - 1) * (best + t_max + gap)


def vc_levels(d: Any, n: Any) -> Any:
    """The length of Lemma 4.1's grid, before rounding."""
    return 24 * d * log(n)


def finite_levels(size: Any) -> Any:
    """The length of the grid of Lemmas 5.1 and 6.1, before rounding."""
    return 12 * log(size)


def corollary_4_1(best: Any, d: Any, n: Any) -> Any:
    return 8 * best + 200 * d * log(n)


def corollary_5_1(best: Any, M: Any, size: Any) -> Any:
    """Corollary 6.1 has the same bound."""
    return 8 * best + 104 * M * log(size)


def smoothed_gap(epsilon: Any, size: Any, symbols: Any) -> Any:
    """M_ε of Lemma 6.2."""
    return -log(epsilon) + minimum(log(size), log(symbols))


def lemma_6_2_first(best: Any, epsilon: Any, size: Any, symbols: Any, n: Any) -> Any:
    return 8 * (best + 13 * smoothed_gap(epsilon, size, symbols) * log(size)) + 16 * n * epsilon


def lemma_6_2_second(best: Any, size: Any, symbols: Any, n: Any) -> Any:
    return 8 * best + 112 * log(size) * minimum(log(size), log(symbols)) + 112 * log(size) * log(n)


def logistic_reach(r: Any, R: Any, least_eigenvalue: Any) -> Any:
    """The Δ printed in Lemma 7.3. Corollary 7.1 adds 1 to it."""
    return r * R + sqrt(r * R / least_eigenvalue) * R


def lemma_7_2(d: Any, n: Any, r: Any, R: Any) -> Any:
    return d * log(maximum(8, 2 * n * r * R))


def lemma_7_3_levels(d: Any, n: Any, r: Any, R: Any) -> Any:
    """The length of the grid printed in Lemma 7.3, before rounding."""
    return 16 * d * log(2 * n * r * R)


def corollary_7_1_levels(d: Any, n: Any, r: Any, R: Any) -> Any:
    return 16 * lemma_7_2(d, n, r, R)


def corollary_7_1(best: Any, d: Any, n: Any, r: Any, R: Any, least_eigenvalue: Any) -> Any:
    return 8 * best + 136 * (1 + logistic_reach(r, R, least_eigenvalue)) * lemma_7_2(d, n, r, R)
