"""The penalties of Examples 1.1-1.3, as plain data."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis import assume

from verify import linalg
from verify.reference.alo import literal

from .setting import assume_numbers

PENALTIES = (
    "R is a ridge term nν‖b‖²/2 with ν > 0, alone or plus one of: λ‖b‖₁, a group-lasso term, "
    "or the smooth Σ_k (u_k²/2 + κu_k⁴/4) with u = Bb."
)


@dataclass(frozen=True)
class Penalty:
    """`l2` is nν, `l1` is λ and `quartic` is κ. `groups` has a letter for each coordinate: "aab" puts the
    first two in one group, whose λ_k is the first of `group_weights`.
    """

    l2: Any
    l1: Any = 0
    groups: str = ""
    group_weights: Any = ()
    B: Any = None
    quartic: Any = 0

    def assume_valid(self, p: int) -> None:
        assume(self.l2 > 0 and min(self.l1, self.quartic, *self.group_weights) >= 0)
        assume(int(self.l1 > 0) + bool(self.groups) + (self.B is not None) <= 1)
        assume(len(self.groups) in (0, p) and len(set(self.groups)) == len(self.group_weights))
        assume(self.B is None or self.B.shape[1] == p)
        assume_numbers(self.B)

    @property
    def is_smooth(self) -> bool:
        return self.l1 == 0 and not self.groups

    @property
    def sparsity(self) -> dict[str, Any]:
        """The terms with a kink, as the reference takes them."""
        if not self.groups:
            return {"l1": self.l1}
        labels = [sorted(set(self.groups)).index(letter) for letter in self.groups]
        return {"groups": labels, "group_weights": self.group_weights}

    def _blocks(self, p: int) -> list[tuple[Any, Any]]:
        """Each term λ_k ‖b_G‖, as λ_k and G."""
        if self.groups:
            labels = np.array(self.sparsity["groups"])
            return [(weight, labels == k) for k, weight in enumerate(self.group_weights) if weight > 0]
        return [(self.l1, [j]) for j in range(p)] if self.l1 > 0 else []

    def _kinks(self, b: Any) -> list[tuple[Any, Any]]:
        return [(weight, G) for weight, G in self._blocks(len(b)) if not b[G].any()]

    def support(self, b: Any) -> Any:
        return literal.support(b, **self.sparsity)

    def value(self, b: Any) -> Any:
        assume_numbers(b)
        total = self.l2 * (b @ b) / 2 + sum(weight * linalg.norm(b[G]) for weight, G in self._blocks(len(b)))
        if self.B is None:
            return total
        squares = (self.B @ b) ** 2
        return total + (squares / 2 + squares**2 * self.quartic / 4).sum()

    def gradient(self, b: Any) -> Any:
        """On the support; zero elsewhere."""
        gradient = literal.penalty_gradient(b, l2=self.l2, **self.sparsity)
        if self.B is None:
            return gradient
        u = self.B @ b
        return gradient + self.B.T @ (u + u * u * u * self.quartic)

    def hessian(self, b: Any) -> Any:
        """On the support."""
        hessian = literal.penalty_hessian(b, l2=self.l2, **self.sparsity)
        if self.B is None:
            return hessian
        return hessian + (self.B.T * (1 + 3 * (self.B @ b) ** 2 * self.quartic)) @ self.B

    def room(self, b: Any, u: Any) -> Any:
        """How far u is, off the support, from leaving ∂R(b): a share of λ, negative if it is outside."""
        return min((1 - linalg.norm(u[G]) / weight for weight, G in self._kinks(b)), default=1)

    def has_subgradient(self, b: Any, u: Any) -> bool:
        S = self.support(b)
        return bool((u[S] == self.gradient(b)[S]).all() and self.room(b, u) >= 0)

    def monotonicity(self, b: Any, c: Any) -> Any:
        """The left side of (1.10): the least (b - c)'(u - v) over u in ∂R(b) and v in ∂R(c)."""
        kinks = sum(weight * linalg.norm((b - c)[G]) for weight, G in self._kinks(b) + self._kinks(c))
        return (b - c) @ (self.gradient(b) - self.gradient(c)) - kinks

    def n_mu(self, root: Any) -> Any:
        """The largest nμ for which the quadratic part of R is (nμ, Σ)-strongly convex, where Σ = root²."""
        quadratic = linalg.identity(len(root)) * self.l2 + (0 if self.B is None else self.B.T @ self.B)
        inverse_root = linalg.inverse(root)
        return linalg.eigenvalues(inverse_root @ quadratic @ inverse_root)[0]
