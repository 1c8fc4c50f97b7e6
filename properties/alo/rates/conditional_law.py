"""The last step in the proofs of Corollaries 4.1 and 5.1: the law of X given the fit."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from verify import Relation, at_most, control, equal
from verify.statistical import mean_claim

from .conditioned import projection_off
from .designs import squared_norm

PENALTY = 0.25
"""nν, the Hessian of the ridge penalty."""


class Fitted(NamedTuple):
    X: np.ndarray
    free: np.ndarray
    """QXP, where P and Q remove the directions that the event (4.4) or (5.2) fixes."""
    redrawn: np.ndarray
    """QGP for a fresh standard normal G. Putting it in place of QXP leaves the fit as it is."""
    dimension: int
    """rank Q · rank P."""


@dataclass(frozen=True)
class RidgeFit:
    """Square loss and Σ = I, with two free columns. In the linear model β* = 0, so that b̂ - β* = b̂."""

    single_index: bool

    @property
    def family(self) -> str:
        return (
            f"square loss, ridge, Σ = I, {'probit labels, p = 4' if self.single_index else 'β* = 0, p = 3'}"
        )

    def __call__(self, rng: np.random.Generator, n: int) -> Fitted:
        p = 3 + self.single_index
        X, G = rng.standard_normal((2, n, p))
        w, noise = np.eye(p)[0], rng.standard_normal(n)
        y = np.sign(X @ w + noise) if self.single_index else noise
        b = np.linalg.solve(_hessian(X), X.T @ y)
        P = projection_off(np.column_stack([b, w] if self.single_index else [b]))
        Q = projection_off((y - X @ b)[:, None])
        return Fitted(X, Q @ X @ P, Q @ G @ P, (n - 1) * 2)


def _hessian(X: np.ndarray) -> np.ndarray:
    return X.T @ X + PENALTY * np.eye(X.shape[1])


for corollary, family in {"alo/corollary-4.1": RidgeFit(False), "alo/corollary-5.1": RidgeFit(True)}.items():

    @mean_claim(
        f"{corollary}/conditional-law",
        n=3,
        within=4,  # rank Q · rank P at n = 3, and a squared norm is not negative.
        given=family,
        replicates=1000,
        role="step",
        expect="refuted",
        conditions=["One consequence of the law is tested: a second moment, as an upper bound."],
        latex=r"\mathbb E\|QXP\|_F^2=\operatorname{rank}(Q)\operatorname{rank}(P)",
    )
    def gaussian_given_the_fit(fitted: Fitted) -> Relation:
        """Given the fitted vectors, X has the Gaussian law that it has given the linear event (4.4) or (5.2)
        with those vectors held fixed. In particular, for Σ = I the part QXP that the event leaves free has
        E‖QXP‖²_F = rank Q · rank P.

        This is a gap in a proof, not a false result: with ν ≥ μ‖Σ‖_op, (4.5) and (5.3) survive every
        check here. It is at the end of the first paragraph of the proof of Corollary 4.1, which Corollary 5.1
        shares. For fixed vectors the event is linear, and X given it is Gaussian. But the proof then
        integrates over the law of the fitted vectors, which depend on X, and conditioning on them is not the
        same. The change of variables adds a Jacobian, det(X'DX + ∇²R) on the support. For ridge regression
        with n = 3, the mean of ‖QXP‖²_F is then measurably above its Gaussian value.

        The Gaussian law weighted by that determinant passes our test. Its logarithm is Lipschitz in X, which
        suggests that statements of high probability carry over to it; we have not proved that.
        """
        return at_most(squared_norm(fitted.free), fitted.dimension)

    @mean_claim(
        f"{corollary}/conditional-law/repaired",
        repairs=f"{corollary}/conditional-law",
        n=3,
        within=1,
        given=family,
        replicates=1500,
        controls=[control("no determinant", power=0)],
        conditions=["One consequence of the law is tested."],
        latex=r"p(X\mid\text{fit})\propto\det(X^TDX+\nabla^2R)\,p_{\text{Gaussian}}(X\mid E)",
    )
    def weighted_by_the_jacobian(fitted: Fitted, *, power: float = 1) -> Relation:
        """Given the fitted vectors, X has the Gaussian law on the event, weighted by J(X) = det(X'DX + ∇²R).

        Let X̃ be X with QXP redrawn as a Gaussian. Under this law, a swap of X and X̃ with probability
        J(X̃)/(J(X) + J(X̃)) keeps their joint law, so it makes QXP larger exactly as often as smaller.
        """
        X, free, redrawn, _ = fitted
        own, other = (np.linalg.det(_hessian(each)) ** power for each in (X, X - free + redrawn))
        swap, larger = other / (own + other), squared_norm(redrawn) > squared_norm(free)
        return equal(swap * larger, swap * (not larger))
