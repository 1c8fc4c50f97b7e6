"""True claims that a careless test would refute. Each id ends in its truth."""

import numpy as np

from verify import at_most
from verify.statistical import mean_claim, rate_claim, tail_claim

from .helpers import normal_sample


@tail_claim("soundness/a-neighbour-true", probability=0.05, n=50, given=normal_sample)
def a_neighbour(x):
    """A middle order statistic of 50 normals is at most 1 with probability 0.95. True."""
    x.sort()
    return at_most(x[25], 1)


@tail_claim("soundness/shared-draws-victim-true", probability=0.05, n=50, given=normal_sample)
def shared_draws_victim(x):
    """P(|X_1| > 2) <= 0.05. True (0.0455). It shares the draws that its neighbour sorts."""
    return at_most(abs(x[0]), 2)


@rate_claim("soundness/rate-true", exponent=-1)
def slow_start(rng, n):
    """1/(n + 200) is O(1/n). True."""
    return rng.exponential() / (n + 200)


@mean_claim("soundness/mean-martingale-true", n=20)
def mean_martingale(rng, n):
    """Doubling the stake on a fair coin for up to 20 rounds: E wealth <= the initial 1. True (equality)."""
    won = (rng.random(n) < 0.5).any()
    return at_most(2 if won else 2 - 2**n, 1)


@tail_claim("soundness/tail-rounding-true", probability=0.01, n=20)
def tail_rounding(rng, n):
    """A Gram matrix has a negative eigenvalue with probability at most 0.01. True (0)."""
    X = 100 * rng.normal(size=(n, 5))
    return at_most(0, np.linalg.eigvalsh(X @ X.T))
