"""The setting of Theorem 3.1, and exact draws of X given the event (3.1)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verify.reference import alo

from .designs import autoregressive, columns, describe, random_design, read_only


@dataclass(frozen=True, eq=False)
class FixedParts:
    """What the theorem holds fixed. `penalty` is Σ^½HΣ^½, and A is restricted to the first `kept` columns."""

    Sigma: np.ndarray
    P: np.ndarray
    Q: np.ndarray
    D: np.ndarray
    penalty: np.ndarray
    kept: int


@dataclass(frozen=True, eq=False)
class ConditionedDraw:
    setting: FixedParts
    X: np.ndarray
    free: np.ndarray
    """QXP, the part of X that the event leaves random."""

    def __post_init__(self) -> None:
        for array in (self.X, self.free, *vars(self.setting).values()):
            read_only(np.asarray(array))

    def __deepcopy__(self, memo: object) -> "ConditionedDraw":
        """Nothing in it can change, so all the claims that read it share what is computed from it."""
        return self

    @cached_property
    def fit(self) -> alo.Fit:
        """Least squares on the kept columns, with the weights D and this penalty. Its Â is the theorem's A,
        whatever the responses.
        """
        s, kept = self.setting, slice(self.setting.kept)
        hessian = s.penalty[kept, kept]
        R = alo.SmoothPenalty(lambda b: hessian @ b, lambda _: hessian)
        return alo.fit(self.X[:, kept], np.zeros(len(self.X)), sample_weight=s.D, penalty=R)

    @cached_property
    def A(self) -> np.ndarray:
        """(3.8), which is the theorem's A when every column is kept."""
        return read_only(np.pad(self.fit.A, (0, self.X.shape[1] - self.setting.kept)))

    @cached_property
    def XA(self) -> np.ndarray:
        return read_only(self.X @ self.A)

    @property
    def h(self) -> np.ndarray:
        """x_i'Ax_i."""
        return self.fit.quadratic_forms

    @cached_property
    def trace(self) -> float:
        """tr[AΣ]."""
        kept = slice(self.setting.kept)
        return self.fit.mean_field_weight(self.setting.Sigma[kept, kept])

    @property
    def remainder(self) -> np.ndarray:
        """Rem_i of (3.2), which is (W_i - tr[AΣ])(1 - D_ii x_i'Ax_i)."""
        return (self.fit.alo_weights - self.trace) * (1 - self.setting.D * self.h)

    @cached_property
    def stein_terms(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For Σ = I: e_i'QXPAx_i, then tr[AP](Q_ii - e_i'QDXAx_i), then x_i'APAX'DQe_i."""
        s = self.setting
        metric = s.Sigma @ s.P
        QDXA = s.Q @ (s.D[:, None] * self.XA)
        return (
            read_only(_diagonal(self.free, self.XA)),
            read_only(np.vdot(self.A, metric) * (s.Q.diagonal() - _diagonal(QDXA, self.X))),
            read_only(_diagonal(self.XA @ metric, QDXA)),
        )

    @property
    def stein_remainder(self) -> np.ndarray:
        """Rem'_i of Appendix B, carried over to a general Σ. Its mean given the event is zero."""
        form, traces, cross = self.stein_terms
        return form - traces + cross


def _diagonal(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The diagonal of left · right'."""
    return np.einsum("ij,ij->i", left, right)


@dataclass(frozen=True)
class ConditionedFamily:
    """A sampler for `given=`: an event (3.1) drawn from its own law, then independent draws of X given it.

    P and Q remove `d_P` and `d_Q` directions that are independent of X. With `flat`, D = I and H = nμI;
    otherwise D is spread over [0, 1] and H over [nμ, 2nμ]. `kept` is the share of columns in (3.8).
    """

    d_P: int
    d_Q: int
    ratio: float = 0.5
    mu: float = 1.0
    correlation: float = 0.3
    flat: bool = False
    kept: float = 1.0
    gaussian: bool = True
    draws: int = 2

    @property
    def family(self) -> str:
        weights = "D = I, H = nμI" if self.flat else "uneven D and H"
        support = f", A on {self.kept:.0%} of the columns" if self.kept < 1 else ""
        rows = describe(self.ratio, self.correlation, self.gaussian)
        return f"d_P = {self.d_P}, d_Q = {self.d_Q}, μ = {self.mu:g}, {weights}{support}, {rows}"

    def __call__(self, rng: np.random.Generator, n: int) -> list[ConditionedDraw]:
        p = columns(n, self.ratio)
        Sigma = autoregressive(p, self.correlation)
        P = projection_off(rng.standard_normal((p, self.d_P)), Sigma.matrix)
        Q = projection_off(rng.standard_normal((n, self.d_Q)))
        D = np.ones(n) if self.flat else np.linspace(0, 1, n)
        H = n * self.mu * (np.ones(p) if self.flat else np.linspace(1, 2, p))
        setting = FixedParts(Sigma.matrix, P, Q, D, (Sigma.root * H) @ Sigma.root, columns(p, self.kept))
        designs = [random_design(rng, n, Sigma, gaussian=self.gaussian) for _ in range(self.draws)]
        # QXP is independent of the rest of X, so replacing it by a fresh copy samples X given the event.
        free = [Q @ (X @ P) for X in designs]
        fixed = designs[0] - free[0]
        return [ConditionedDraw(setting, fixed + part, part) for part in free]


def projection_off(V: np.ndarray, Sigma: np.ndarray | None = None) -> np.ndarray:
    """The P whose kernel is spanned by V's columns and for which Σ^½PΣ^-½ is an orthogonal projection."""
    dual = V.T if Sigma is None else V.T @ Sigma
    return np.eye(len(V)) - V @ np.linalg.solve(dual @ V, dual)


def squared_conditional_means(vectors: list[np.ndarray]) -> float:
    """An unbiased estimate of Σ_i E[r_i | E]² from draws r that are independent given E. It can be negative.

    The squared sample mean would add the variance of r, which for Rem is thousands of times the target.
    """
    r = np.array(vectors)
    return float((r.sum(0) @ r.sum(0) - np.vdot(r, r)) / (len(r) * (len(r) - 1)))
