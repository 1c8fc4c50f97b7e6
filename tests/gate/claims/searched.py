"""Searched claims that floats would judge wrongly. Each id ends in its truth."""

import math
from functools import cache

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import special
from scipy.linalg import expm
from scipy.stats import binom, norm

from verify import at_most, ceil, claim, control, equal, exp, floor, less_than, ratio, shrunk


@claim("soundness/matrix-power-true", given={"k": st.integers(1, 30)})
def matrix_power(k):
    """5 divides the Fibonacci number F(5k). True."""
    F = np.linalg.matrix_power(np.array([[1, 1], [1, 0]]), 5 * k)[0, 1]
    return equal(F % 5, 0)


@cache
def index(n, percent):
    return ceil(ratio(percent, 100) * n)


@claim("soundness/cache-true", given={"n": st.integers(1, 30)})
def cached(n):
    """ceil(28n/100) < 28n/100 + 1. True."""
    return less_than(100 * index(n, 28), 28 * n + 100)


@claim("soundness/assume-decimal-true", given={"p": st.floats(0.3, 1)})
def assume_decimal(p):
    """If p >= 0.3 then 10 p >= 3. True."""
    assume(p >= 0.3)
    return at_most(3, 10 * p)


@claim(
    "soundness/float-input-true",
    given={"w": st.lists(st.floats(0.1, 1), min_size=3, max_size=3).map(lambda w: np.array(w) / sum(w))},
)
def float_input(w):
    """Probabilities sum to at most 1. True."""
    return at_most(w.sum(), 1)


@claim("soundness/log-floor-true", given={"k": st.integers(1, 12)})
def log_floor(k):
    """floor(log10(10^k)) = k. True."""
    return equal(math.floor(math.log(10**k, 10)), k)


@claim("soundness/hilbert-rank-true", given={"n": st.integers(1, 25)})
def hilbert_rank(n):
    """The Hilbert matrix has full rank. True."""
    i = np.arange(n)
    return equal(np.linalg.matrix_rank(1 / (i[:, None] + i + 1)), n)


@claim("soundness/seed-eigs-true", given={"seed": st.integers(0, 1000)})
def seed_eigs(seed):
    """A matrix similar to a strictly triangular one has spectral radius 0. True."""
    rng = np.random.default_rng(seed)
    Q = np.linalg.qr(rng.normal(size=(6, 6)))[0]
    return at_most(np.abs(np.linalg.eigvals(Q @ np.triu(rng.normal(size=(6, 6)), 1) @ Q.T)).max(), 0)


@claim("soundness/count-eigs-true", given={"seed": st.integers(0, 1000)})
def count_eigs(seed):
    """A Gram matrix has no negative eigenvalue. True."""
    X = np.random.default_rng(seed).normal(size=(5, 2))
    return equal((np.linalg.eigvalsh(X @ X.T) < 0).sum(), 0)


@claim(
    "soundness/stale-certificate-true", given={"a": st.floats(0, 10), "b": st.floats(0, 10)}, expect="refuted"
)
def stale_certificate(a, b):
    """AM-GM on [0, 10]^2. True. The stored certificate has a = b = -1."""
    return at_most(np.sqrt(a * b), (a + b) / 2)


@claim("soundness/inf-false", given={"n": st.integers(200, 1000)})
def both_overflow(n):
    """(n + 1)! <= n!. False for every n; both sides overflow."""
    return at_most(special.factorial(n + 1), special.factorial(n))


@claim("soundness/scale-false", given={"x": st.floats(1, 2)}, controls=[shrunk(0.9)])
def scale(x):
    """(e^(30x), x) = (e^(30x), 2x). False for every x."""
    return equal(np.array([math.exp(30 * x), x]), np.array([math.exp(30 * x), 2 * x]))


@claim("soundness/underflow-false", given={"n": st.integers(800, 5000)})
def underflow(n):
    """2 e^-n <= e^-n. False for every n."""
    return at_most(2 * math.exp(-n), math.exp(-n))


@claim("soundness/integer-sides-false", given={"x": st.floats(40, 100)}, controls=[shrunk(0.5)])
def integer_sides(x):
    """floor(1 - e^-x) >= 1. False for every x."""
    return at_most(1, floor(1 - exp(-x)))


@claim("soundness/gauss-tail-0.52-false", given={"t": st.floats(0, 30)}, controls=[shrunk(0.4)])
def tail(t):
    """P(Z > t) <= exp(-0.52 t^2)."""
    return at_most(norm.sf(t), np.exp(-0.52 * t**2))


@claim(
    "soundness/hoeffding-2.2-false",
    given={"n": st.integers(1, 500), "p": st.floats(0, 1), "t": st.floats(0, 1)},
    controls=[control("c = 4", c=4)],
)
def hoeffding(n, p, t, *, c=2.2):
    """P(Bin(n, p)/n - p > t) <= exp(-2.2 n t^2)."""
    return at_most(binom.sf(n * (p + t), n, p), np.exp(-c * n * t**2))


@claim("soundness/robbins-true", given={"n": st.integers(1, 10**6)}, controls=[control("1/(13n)", c=13)])
def robbins(n, *, c=12):
    """Robbins: log n! - (n log n - n + log(2 pi n)/2) <= 1/(12 n)."""
    return at_most(math.lgamma(n + 1) - (n * math.log(n) - n + math.log(2 * math.pi * n) / 2), 1 / (c * n))


M = arrays(float, (3, 3), elements=st.floats(-3, 3))


def power(A, r):
    w, U = np.linalg.eigh(A)
    return (U * np.maximum(w, 0) ** r) @ U.T


@claim(
    "soundness/loewner-heinz-true",
    given={"G": M, "K": M, "r": st.floats(0.1, 1)},
    controls=[control("r up to 2", given={"G": M, "K": M, "r": st.floats(0.1, 2)})],
)
def heinz(G, K, r):
    """0 <= A <= B implies A^r <= B^r for 0 < r <= 1."""
    A = G @ G.T
    return at_most(0, np.linalg.eigvalsh(power(A + K @ K.T, r) - power(A, r)).min())


@claim(
    "soundness/sherman-morrison-seeded-true",
    given={"seed": st.integers(0, 10**6), "d": st.integers(1, 30)},
    controls=[control("sign", sign=-1)],
)
def sherman_morrison(seed, d, *, sign=1):
    """Sherman-Morrison for a Wishart matrix A = GG' (invertible almost surely)."""
    rng = np.random.default_rng(seed)
    G, x = rng.normal(size=(d, d)), rng.normal(size=d)
    A = G @ G.T
    B = np.linalg.inv(A)
    return equal(np.linalg.inv(A + np.outer(x, x)), B - sign * np.outer(B @ x, B @ x) / (1 + x @ B @ x))


@claim(
    "soundness/leverage-true",
    given={"X": arrays(float, (5, 3), elements=st.floats(-3, 3))},
    controls=[shrunk(0.9)],
)
def leverage(X):
    """Leverages x_i' (X'X)^+ x_i are at most 1."""
    return at_most(np.diag(X @ np.linalg.pinv(X.T @ X) @ X.T), 1)


@claim(
    "soundness/golden-three-false",
    given={"seed": st.integers(0, 10**6), "d": st.integers(1, 4)},
    controls=[shrunk(0.9)],
)
def three(seed, d):
    """tr exp(A + B + C) <= |tr(exp A exp B exp C)|."""
    A, B, C = (M + M.T for M in np.random.default_rng(seed).normal(size=(3, d, d)))
    return at_most(np.trace(expm(A + B + C)), abs(np.trace(expm(A) @ expm(B) @ expm(C))))
