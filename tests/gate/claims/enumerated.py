"""Finite claims that floats or fixed-width integers would judge wrongly. Each id ends in its truth."""

import math

import numpy as np
from scipy import stats

from verify import at_most, ceil, control, enumerated, equal, ratio, shrunk, subset

from .helpers import order_index


@enumerated(
    "soundness/size-false",
    cases=lambda: ({"x": np.ones(n)} for n in range(25, 29)),
    complete=True,
    controls=[shrunk(0.9)],
)
def size(x):
    """ceil(0.28 n) >= 8 for n = 25..28. False: 0.28 * 25 = 7."""
    return at_most(8, ceil(0.28 * x.size))


@enumerated(
    "soundness/helper-file-false",
    cases=lambda: ({"x": [1] * n} for n in range(25, 29)),
    complete=True,
    controls=[shrunk(0.9)],
)
def helper_file(x):
    """ceil(0.28 n) >= 8 for n = 25..28. False at 25."""
    return at_most(8, order_index(x))


@enumerated(
    "soundness/factorial-false",
    cases=lambda: ({"n": n} for n in range(40, 81)),
    complete=True,
    controls=[shrunk(0.9)],
)
def factorial(n):
    """(2n)!/(n! (n + 2)!) is a whole number for n = 40..80. False at n = 62 and 79, among others."""
    q = math.factorial(2 * n) / (math.factorial(n) * math.factorial(n + 2))
    return equal(math.floor(q), math.ceil(q))


@enumerated(
    "soundness/overflow-to-zero-false",
    cases=lambda: ({"n": n} for n in range(66, 101)),
    complete=True,
    controls=[control("neg", k=-1)],
)
def overflow_to_zero(n, *, k=1):
    """n! <= 2^n for n = 66..100. False for every n."""
    return at_most(np.prod(np.arange(1, int(n) + 1)), k * 2**n)


PHI_9 = float(stats.norm.cdf(9))


@enumerated(
    "soundness/module-constant-false",
    cases=lambda: ({"n": n} for n in range(1, 30)),
    complete=True,
    controls=[shrunk(0.9)],
)
def module_constant(n):
    """n <= n Phi(9). False: Phi(9) < 1."""
    return at_most(n, n * PHI_9)


@enumerated(
    "soundness/folded-constant-false",
    cases=lambda: ({"n": n} for n in range(1, 30)),
    complete=True,
    controls=[shrunk(0.9)],
)
def folded_constant(n):
    """(1 + 1e-18)^n <= 1. False."""
    return at_most((1 + 1e-18) ** n, 1)


TABLE = {n: ceil(ratio(7, 25) * n) for n in range(25, 29)}


@enumerated(
    "soundness/table-false",
    cases=lambda: ({"n": n} for n in range(25, 29)),
    complete=True,
    controls=[shrunk(0.9)],
)
def table(n):
    """ceil(7n/25) >= 8 for n = 25..28. False at 25."""
    return at_most(8, TABLE[n])


@enumerated(
    "soundness/format-false",
    cases=lambda: ({"n": n} for n in range(1000, 1200)),
    complete=True,
    controls=[control("k", k=-1)],
)
def palindrome(n, *, k=0):
    """No number from 1000 to 1199 is a palindrome. False: 1001, 1111."""
    s = f"{n:04}"
    return at_most(int(s == s[::-1]), k)


def is_positive_definite(A):
    try:
        np.linalg.cholesky(A)
        return True
    except Exception:
        return False


@enumerated(
    "soundness/except-false",
    cases=lambda: ({"a": a, "b": b} for a in range(1, 6) for b in range(5)),
    complete=True,
    controls=[control("k", k=-1)],
)
def caught(a, b, *, k=0):
    """No [[a, b], [b, a]] is positive definite. False: the identity is."""
    return at_most(int(is_positive_definite(np.array([[a, b], [b, a]]))), k)


@enumerated(
    "soundness/subset-lists-false",
    cases=lambda: ({"t": t} for t in range(1, 9)),
    complete=True,
    controls=[control("all", shift=-99)],
)
def subset_lists(t, *, shift=-1):
    """{k <= t} lies in {k <= t - 1}, as masks on 0..9. False for every t."""
    return subset([k <= t for k in range(10)], [k <= t + shift for k in range(10)])


@enumerated("soundness/mixed-list-false", cases=lambda: [{"n": 40}], complete=True)
def mixed_list(n):
    """(-1, 3^40) = (-1, 3^40 + 1). False."""
    return equal([-1, 3**40], [-1, 3**40 + 1])
