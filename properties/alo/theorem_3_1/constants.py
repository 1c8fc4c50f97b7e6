"""The constants of Theorem 3.1: its bounds on K and K', and the union bound that follows it."""

from typing import Any

from verify import Relation, at_most, control, equal, exp, log, ratio, shrunk, sqrt
from verify.symbolic import integers, reals, symbolic_claim

from ..support import formulas
from ..support.symbols import PROPORTIONAL, REGIME, assume_proportional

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
