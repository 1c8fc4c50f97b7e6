"""The law of X given the fit, which the proofs of Corollaries 4.1 and 5.1 take to be Gaussian."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from verify import Relation, equal
from verify.linalg import squared_norm

from .conditioned_families import projection_off

PENALTY = 0.25
"""nν, the Hessian of the ridge penalty."""
GAUSSIAN_MOMENT = r"\mathbb E\|QXP\|_F^2=\operatorname{rank}(Q)\operatorname{rank}(P)"
WEIGHTED_LAW = r"p(X\mid\text{fit})\propto\det(X^TDX+\nabla^2R)\,p_{\text{Gaussian}}(X\mid E)"
ONE_MOMENT = "One consequence of the law is tested, at n = 3: a second moment, as an upper bound."
ONE_SWAP = "One consequence of the law is tested, at n = 3."


class SplitDesign(NamedTuple):
    X: np.ndarray
    free: np.ndarray
    """QXP, where P and Q remove the directions that the event (4.4) or (5.2) fixes."""
    redrawn: np.ndarray
    """QGP for a fresh standard normal G. Putting it in place of QXP leaves the fit as it is."""
    dimension: int
    """rank Q · rank P."""


@dataclass(frozen=True)
class RidgeFamily:
    """Square loss and Σ = I, with two free columns. In the linear model β* = 0, so that b̂ - β* = b̂."""

    single_index: bool

    @property
    def family(self) -> str:
        return (
            f"square loss, ridge, Σ = I, {'probit labels, p = 4' if self.single_index else 'β* = 0, p = 3'}"
        )

    def __call__(self, rng: np.random.Generator, n: int) -> SplitDesign:
        p = 3 + self.single_index
        X, G = rng.standard_normal((2, n, p))
        w, noise = np.eye(p)[0], rng.standard_normal(n)
        y = np.sign(X @ w + noise) if self.single_index else noise
        b = np.linalg.solve(ridge_hessian(X), X.T @ y)
        P = projection_off(np.column_stack([b, w] if self.single_index else [b]))
        Q = projection_off((y - X @ b)[:, None])
        return SplitDesign(X, Q @ X @ P, Q @ G @ P, (n - 1) * 2)


def ridge_hessian(X: np.ndarray) -> np.ndarray:
    return X.T @ X + PENALTY * np.eye(X.shape[1])


def balanced_swaps(split: SplitDesign, power: float) -> Relation:
    """Let X̃ be X with QXP redrawn as a Gaussian, and J(X) = det(X'DX + ∇²R)^power. If the law of X given the
    fit is the Gaussian one weighted by J, then a swap of X and X̃ with probability J(X̃)/(J(X) + J(X̃)) keeps
    their joint law, so it makes QXP larger exactly as often as smaller.
    """
    X, free, redrawn, _ = split
    own, other = (np.linalg.det(ridge_hessian(each)) ** power for each in (X, X - free + redrawn))
    swap, larger = other / (own + other), squared_norm(redrawn) > squared_norm(free)
    return equal(swap * larger, swap * (not larger))
