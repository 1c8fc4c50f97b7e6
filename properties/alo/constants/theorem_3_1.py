"""Theorem 3.1: its bounds on K and K', from Proposition A.1, and the scalar steps around it."""

from typing import Any

from verify import Conclusion, Relation, at_most, control, equal, exp, less_than, log, ratio, shrunk, sqrt
from verify.symbolic import assuming, integers, reals, symbolic_claim

from .. import formulas
from .shared import CURVATURE, POSITIVE, PROPORTIONAL, REGIME, assume_proportional

LARGEST_REACH = "‖H⁻¹‖ takes its largest value 1/(nμ). K and K' increase with it."


@symbolic_claim(
    "alo/theorem-3.1/constant-k",
    given=REGIME,
    role="statement",
    controls=[shrunk(0.99)],
    conditions=[PROPORTIONAL, LARGEST_REACH],
    uses=["alo/proposition-a.1/constants"],
    latex=r"K\le\frac4{\delta\mu^{3/2}\sqrt n}+\frac2{\sqrt\delta\mu^{3/2}n}",
)
def constant_k(n: Any, p: Any, mu: Any, delta: Any) -> Relation:
    """The K of Proposition A.1 is at most 4/(δ μ^(3/2) √n) + 2/(√δ μ^(3/2) n)."""
    assume_proportional(n, p, delta)
    return at_most(formulas.K(p, 1 / (n * mu)), formulas.K_bound(n, mu, delta))


@symbolic_claim(
    "alo/theorem-3.1/constant-k-prime",
    given=REGIME,
    role="statement",
    controls=[shrunk(0.99)],
    conditions=[PROPORTIONAL, LARGEST_REACH],
    uses=["alo/proposition-a.1/constants"],
    latex=r"K'\le\frac{\delta^{-1/2}}{\mu\sqrt n}\max\{1,\delta^{-1/2}/\sqrt\mu\}",
)
def constant_k_prime(n: Any, p: Any, mu: Any, delta: Any) -> Relation:
    """The K' of Proposition A.1 is at most max(1, 1/√(δμ))/(√δ μ √n)."""
    assume_proportional(n, p, delta)
    return at_most(formulas.K_prime(p, 1 / (n * mu)), formulas.K_prime_bound(n, mu, delta))


@symbolic_claim(
    "alo/theorem-3.1/constant-sum",
    given={name: domain for name, domain in REGIME.items() if name != "p"},
    role="statement",
    controls=[shrunk(0.99), control("C(δ, μ)/n", power=2)],
    uses=["alo/theorem-3.1/constant-k", "alo/theorem-3.1/constant-k-prime"],
    latex=r"K+K'\le C(\delta,\mu)/\sqrt n",
)
def constant_sum(n: Any, mu: Any, delta: Any, *, power: int = 1) -> Relation:
    """The bounds on K and K' sum to at most C(δ, μ)/√n, where C(δ, μ) is their sum at n = 1."""
    at_n, at_one = (formulas.K_bound(m, mu, delta) + formulas.K_prime_bound(m, mu, delta) for m in (n, 1))
    return at_most(at_n, at_one / sqrt(n) ** power)


@symbolic_claim(
    "alo/theorem-3.1/union-bound",
    given={"n": integers(2), "C": reals(1)},
    role="step",
    controls=[shrunk(0.99)],
    latex=r"t^{2/3}=C\log n^2\implies n\,C\exp(-t^{2/3}/C)=C/n",
)
def union_bound(n: Any, C: Any) -> Relation:
    """At t^(2/3) = C log n², the second term of (3.3) sums over the n points to C/n."""
    t = (C * log(n**2)) ** ratio(3, 2)
    return equal(n * C * exp(-(t ** ratio(2, 3)) / C), C / n)


@symbolic_claim(
    "alo/eq-3.6/from-eq-3.5",
    given={"h": reals(0), "q": reals(0), "D": CURVATURE, "n": integers(1), "mu": POSITIVE},
    role="step",
    controls=[shrunk(0.99)],
    latex=r"h\le\frac q{Dq+n\mu}\implies0<\frac1{1-Dh}\le1+\frac{Dq}{n\mu}",
)
def eq_3_6(h: Any, q: Any, D: Any, n: Any, mu: Any) -> Conclusion:
    """With q = x_i'Σ⁻¹x_i, the bound (3.5) on h_i gives 0 < 1/(1 - D_ii h_i) ≤ 1 + D_ii q/(nμ)."""
    assuming(h <= formulas.eq_3_5(q, D, n, mu))
    return {
        "positive": less_than(0, 1 - D * h),
        "(3.6)": at_most(1 / (1 - D * h), formulas.eq_3_6(q, D, n, mu)),
    }
