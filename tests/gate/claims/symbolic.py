"""Claims on which SymPy's generic answer is wrong. Each id ends in its truth."""

import sympy as sp

from verify import at_most, control, equal, shrunk
from verify.symbolic import assuming, integers, reals, symbolic_claim, unequal


@symbolic_claim("soundness/symbolic-rational-true", given={"x": reals(0)})
def symbolic_rational(x):
    """3 (x/3) = x. True."""
    return equal(3 * sp.Rational(1 / 3) * x, x)


@symbolic_claim("soundness/gcd-false", given={"n": integers(1)}, controls=[shrunk(0.9)])
def gcd(n):
    """gcd(n, n + 37) = 1. False at 37."""
    return equal(sp.gcd(n, n + 37), 1)


@symbolic_claim("soundness/sum-half-false", given={"n": integers(2)}, controls=[shrunk(0.9)])
def sum_half(n):
    """The sum of k over 1 <= k <= n/2 is n(n + 2)/8. False for odd n (n = 3: 1, not 15/8)."""
    k = sp.Symbol("k", integer=True)
    return equal(sp.summation(k, (k, 1, n / 2)), n * (n + 2) / 8)


@symbolic_claim("soundness/dict-false", given={"n": integers(1)}, controls=[shrunk(0.9)])
def dictionary(n):
    """c(n) <= 1, where c(24) = 2 and c = 1 elsewhere. False."""
    return at_most({24: 2}.get(n, 1), 1)


@symbolic_claim("soundness/is-even-diff-false", given={"x": reals(-5, 5)}, controls=[control("k", k=-1)])
def is_even_diff(x, *, k=0):
    """The positive part of d/dx x^2 is 0 on [-5, 5]. False for x > 0."""
    g = sp.diff(x**2, x)
    return at_most(g if g.is_positive else 0, k)


@symbolic_claim(
    "soundness/integrate-false", given={"x": reals(1, 2), "a": reals(-1, 2)}, controls=[shrunk(0.1)]
)
def integrate(x, a):
    """For a != 0, the integral of x^-2 from a to 3 is at most 1/a. False for a < 0: it is +infinity."""
    assuming(unequal(a, 0))
    return at_most(sp.integrate(x**-2, (x, a, 3)), 1 / a)


@symbolic_claim("soundness/solve-linear-false", given={"a": reals(), "x": reals()}, controls=[shrunk(0.5)])
def solve_linear(a, x):
    """For every real a, ax = 1 has a solution. False at a = 0."""
    [root] = sp.solve(a * x - 1, x)
    return equal(a * root, 1)


@symbolic_claim("soundness/matrix-power-false", given={"a": reals()}, controls=[shrunk(0.5)])
def matrix_power(a):
    """diag(1, a) is invertible for every a. False at a = 0."""
    A = sp.diag(1, a)
    return equal(A * A**-1, sp.eye(2))
