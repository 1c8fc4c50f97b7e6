"""Section 4: the conditioning event of robust regression, and the deterministic parts of Corollary 4.1."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, equal, linalg, shrunk, sqrt
from verify.reference.alo import literal

from .fitted import LIPSCHITZ, LOSSES, Fit, Model
from .matrix_cases import settings
from .model_cases import LIPSCHITZ_LOSSES, models, penalties, solutions
from .penalty import PENALTIES, Penalty
from .scoring import CONDITION, FAMILY, Scoring, scored
from .setting import LARGEST_MU, ROOT, SMALL, complement, covariance, oblique_complement

RESIDUAL_LOSSES = "The loss is the square or the Huber loss."
PAIRS = penalties("root", "b", "c")
PAIR_CONDITIONS = [PENALTIES, LARGEST_MU, ROOT, SMALL]
STRONG_CONVEXITY = r"%s\implies(b-b')^T(u-u')\ge n\mu\|\Sigma^{1/2}(b-b')\|_2^2"
AS_PRINTED, AS_REPAIRED = r"\nu\|\Sigma\|_{op}\ge\mu", r"\nu\ge\mu\|\Sigma\|_{op}"
LEAST_EIGENVALUE = control("the least eigenvalue of Σ in place of its norm", end=0)
ROBUST = models("root", losses=["huber"])
SCORED_CONDITIONS = [FAMILY, LIPSCHITZ, PENALTIES, ROOT, SMALL]
INCREMENTS = r"|g(a_i,y_i)-g(m_i,y_i)|\le|a_i-m_i|(1+|a_i|+|m_i|)"
CAUCHY_SCHWARZ = (
    r"\frac1n\sum_i\bigl(g(a_i,y_i)-g(m_i,y_i)\bigr)\le%s"
    r"\Bigl(\frac1n\sum_i(W_i-\operatorname{tr}[\Sigma\hat A])^2\Bigr)^{1/2}"
    r"\Bigl(\frac1n\sum_i1+a_i^2+m_i^2\Bigr)^{1/2}"
)


@claim(
    "alo/eq-4.4",
    given=solutions("beta"),
    effort=0.2,
    role="step",
    controls=[control("X'v̄ = -w̄", given=solutions("beta", sign=1), sign=-1)],
    conditions=["h̄ is b - β*, and ε is y - Xβ*.", RESIDUAL_LOSSES, PENALTIES, SMALL],
    latex=r"X\bar h=\bar u,\ X^T\bar v=\bar w\in\partial R(\bar h+\beta^*)\implies\hat b=\bar h+\beta^*",
)
def event(model: Model, b: Any, beta: Any, *, sign: int = 1) -> Relation:
    """Let v̄_i = ρ'(ε_i - ū_i) and let w̄ be in ∂R(h̄ + β*). If Xh̄ = ū and X'v̄ = w̄, then b̂ = h̄ + β*."""
    X, fit = model.X, Fit(model)
    assume(model.loss != "logistic" and b.shape == beta.shape == fit.b.shape)
    h, noise = b - beta, model.y - X @ beta
    v = literal.first_derivatives(noise - X @ h, 0 * noise, model.loss)
    assume(model.penalty.has_subgradient(h + beta, sign * X.T @ v))
    return equal(fit.b, h + beta, informative=b.any())


def monotone(R: Penalty, root: Any, b: Any, c: Any, power: int, end: int = -1) -> Relation:
    """(1.10) with μ = ν‖Σ‖^power."""
    R.assume_valid(len(b))
    assume(b.shape == c.shape and (b != c).any())
    Sigma = covariance(root, len(b))
    n_mu = R.l2 * linalg.eigenvalues(Sigma)[end] ** power
    return at_most((b - c) @ Sigma @ (b - c) * n_mu, R.monotonicity(b, c))


@claim(
    "alo/corollary-4.1/strong-convexity",
    given=PAIRS,
    expect="refuted",
    conditions=PAIR_CONDITIONS,
    latex=STRONG_CONVEXITY % AS_PRINTED,
)
def strong_convexity(R: Penalty, root: Any, b: Any, c: Any) -> Relation:
    """For the penalties of Examples 1.1-1.3, ν‖Σ‖_op >= μ implies the strong convexity (1.10).

    In the statement of Corollary 4.1 the norm is on the wrong side. The ridge term gives nν‖b‖², and this is
    at least nμ‖Σ^{1/2}b‖² when ν >= μ‖Σ‖_op. The two conditions agree when ‖Σ‖_op = 1. Under the printed one
    (4.5) can fail too. Under the corrected one, (4.5) and (4.6) survive.
    """
    return monotone(R, root, b, c, power=1)


@claim(
    "alo/corollary-4.1/strong-convexity/repaired",
    given=PAIRS,
    effort=0.3,
    repairs="alo/corollary-4.1/strong-convexity",
    controls=[shrunk(0.99), LEAST_EIGENVALUE],
    conditions=PAIR_CONDITIONS,
    uses=["alo/eq-1.10"],
    latex=STRONG_CONVEXITY % AS_REPAIRED,
)
def strong_convexity_repaired(R: Penalty, root: Any, b: Any, c: Any, *, end: int = -1) -> Relation:
    """For the penalties of Examples 1.1-1.3, ν >= μ‖Σ‖_op implies the strong convexity (1.10)."""
    return monotone(R, root, b, c, power=-1, end=end)


def _constraints(right: Any, left: Any) -> int:
    """The number of independent linear conditions on X in fixing X·right and X'·left."""
    on_rows, on_columns = linalg.identity(len(left)), linalg.identity(len(right))
    return linalg.rank(np.vstack([np.kron(on_rows, right.T), np.kron(left.T, on_columns)]))


@claim(
    "alo/corollary-4.1/projections",
    given=solutions(),
    role="step",
    expect="refuted",
    conditions=["β* = 0. The two events are compared by the number of conditions on X.", RESIDUAL_LOSSES],
    latex=r"\operatorname{rank}P=p-1,\quad\operatorname{rank}Q=n-1",
)
def projections(model: Model, b: Any) -> Relation:
    """The event (4.4) is the event (3.1) for projections P and Q of ranks p - 1 and n - 1.

    In the proof of Corollary 4.1 these ranks need h̄ and v̄ to be nonzero. But with an ℓ1 term and β* = 0,
    h̄ = b̂ - β* is zero on an open set of designs. The same goes for the rank p - 2 in Corollary 5.1. It is
    enough to say "at least": larger ranks only lower the bound (3.4), so the corollaries are not affected.
    """
    model.assume_valid()
    (n, p), score = model.X.shape, model.score(b)
    R, u = model.penalty, -model.X.T @ score
    assume(not R.is_smooth and R.has_subgradient(b, u) and R.room(b, u) > 0 and score.any())
    return equal(_constraints(b[:, None], score[:, None]), n * p - (n - 1) * (p - 1))


@claim(
    "alo/corollary-4.1/projections/repaired",
    given=settings("X", "root", "right", "left"),
    effort=0.9,
    repairs="alo/corollary-4.1/projections",
    controls=[control("P orthogonal whatever Σ", oblique=False)],
    conditions=["The vectors on each side are the columns of `right` and `left`.", ROOT, SMALL],
    latex=r"P=I-h(h^T\Sigma h)^{+}h^T\Sigma,\quad Q=I-v(v^Tv)^{+}v^T",
)
def projections_repaired(X: Any, root: Any, right: Any, left: Any, *, oblique: bool = True) -> Conclusion:
    """Fixing Xh for some vectors h and X'v for some vectors v is an event (3.1) that Theorem 3.1 allows,
    where d_P and d_Q are the dimensions that those vectors span.
    """
    (n, p), Sigma = X.shape, covariance(root, X.shape[1])
    P, Q = oblique_complement(right, root) if oblique else complement(right, p), complement(left, n)
    # Twice X is added, so that neither side vanishes.
    moved, free = 2 * X + Q @ X @ P, (n - linalg.rank(left)) * (p - linalg.rank(right))
    some = right.any() or left.any()
    sides = {
        "Σ^{1/2} P Σ^{-1/2} is symmetric": (Sigma + Sigma @ P, Sigma + P.T @ Sigma),
        "QXP is free on the right": (moved @ right, 2 * X @ right),
        "QXP is free on the left": (left.T @ moved, 2 * left.T @ X),
        "nothing else is free": (_constraints(right, left), n * p - free),
    }
    return {name: equal(lhs, rhs, informative=some) for name, (lhs, rhs) in sides.items()}


@claim(
    "alo/corollary-4.1/trace",
    given=models("root"),
    effort=0.3,
    role="step",
    controls=[shrunk(0.65)],
    conditions=[LOSSES, *PAIR_CONDITIONS],
    uses=["alo/proposition-1.1/eq-1.11"],
    latex=r"\operatorname{tr}[\Sigma\hat A]\le\frac p{n\mu}",
)
def trace(model: Model, root: Any) -> Relation:
    """If R is (nμ, Σ)-strongly convex, then tr[ΣÂ] <= p/(nμ)."""
    Sigma, A = covariance(root, model.X.shape[1]), Fit(model).A
    return at_most(np.trace(Sigma @ A), len(A) / model.penalty.n_mu(root), informative=A.any())


def two_predictions(model: Model, root: Any) -> tuple[Any, Any, Any]:
    """The ALO and the mean-field predictions, and the differences of their weights."""
    assume(model.loss in LIPSCHITZ_LOSSES)
    Sigma, fit = covariance(root, model.X.shape[1]), Fit(model)
    weight = np.trace(Sigma @ fit.A)
    return fit.predictions + fit.score * fit.W, fit.predictions + fit.score * weight, fit.W - weight


@claim(
    "alo/corollary-4.1/test-function",
    given=scored(ROBUST, regular=False),
    role="reading",
    expect="refuted",
    conditions=["At x = x' the printed condition says that g ignores y, so κ = 0.", *SCORED_CONDITIONS],
    latex=INCREMENTS,
)
def increments(model: Model, root: Any, g: Scoring) -> Relation:
    """If sup_y |g(x, y) - g(x, y')| <= |x - x'| (1 + |x| + |x'|), then between the ALO prediction a and the
    mean-field prediction m of a row, g changes by at most |a - m| (1 + |a| + |m|).

    The condition before (4.6) in Corollary 4.1 varies y where it should vary x. Read literally, it admits
    every g that ignores y, however steep, and no g that depends on y. Its left side should be
    |g(x, y) - g(x', y)|. With that, this step of the proof holds and (4.6) survives.
    """
    assume(g.kappa == 0)
    return g.increments(*two_predictions(model, root)[:2], model.y)


@claim(
    "alo/corollary-4.1/test-function/repaired",
    given=scored(ROBUST, regular=True),
    effort=0.25,
    repairs="alo/corollary-4.1/test-function",
    controls=[shrunk(0.8)],
    conditions=SCORED_CONDITIONS,
    latex=CONDITION,
)
def increments_repaired(model: Model, root: Any, g: Scoring) -> Relation:
    """The bound on the change in g holds if sup_y |g(x, y) - g(x', y)| <= |x - x'| (1 + |x| + |x'|)."""
    assume(g.is_regular)
    return g.increments(*two_predictions(model, root)[:2], model.y)


@claim(
    "alo/corollary-4.1/cauchy-schwarz",
    given=scored(ROBUST, regular=True),
    effort=5,
    role="step",
    expect="refuted",
    conditions=[
        "Reading: the unresolved reference is the left side of (4.5), and L in the display is L'.",
        "g meets the corrected condition. So does -g, so the left side is taken in absolute value.",
        *SCORED_CONDITIONS,
    ],
    uses=["alo/corollary-4.1/test-function/repaired"],
    latex=CAUCHY_SCHWARZ % "",
)
def cauchy_schwarz(model: Model, root: Any, g: Scoring, *, squared_constant: Any = 1) -> Relation:
    """Let |L'| <= 1 and |g(x, y) - g(x', y)| <= |x - x'| (1 + |x| + |x'|). With a_i and m_i the ALO and the
    mean-field predictions, the mean of g(a_i, y_i) - g(m_i, y_i) is at most the root mean square of
    W_i - tr[ΣÂ] times the root of the mean of 1 + a_i² + m_i².

    The last display in the proof of Corollary 4.1 needs a factor √3, since (1 + |a| + |m|)² can reach
    3 (1 + a² + m²). The polylogarithm absorbs it, so (4.6) survives.
    """
    assume(g.is_regular)
    a, m, gaps = two_predictions(model, root)
    squared = (gaps * gaps).mean() * (1 + a * a + m * m).mean()
    change = abs((g(a, model.y) - g(m, model.y)).mean())
    return at_most(change, sqrt(squared_constant * squared), informative=squared > 2.0**-40)


@claim(
    "alo/corollary-4.1/cauchy-schwarz/repaired",
    given=scored(ROBUST, regular=True),
    effort=0.5,
    repairs="alo/corollary-4.1/cauchy-schwarz",
    controls=[control("√0.8 in place of √3", squared_constant=0.8)],
    conditions=SCORED_CONDITIONS,
    uses=["alo/corollary-4.1/test-function/repaired"],
    latex=CAUCHY_SCHWARZ % r"\sqrt3",
)
def cauchy_schwarz_repaired(model: Model, root: Any, g: Scoring, *, squared_constant: Any = 3) -> Relation:
    """The last display in the proof of Corollary 4.1 holds with a factor √3 on its right side."""
    return cauchy_schwarz(model, root, g, squared_constant=squared_constant)
