"""Section 2: the hat matrix H = ∂(Xb̂)/∂y of the square loss, and the algebra of Proposition 2.1."""

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, equal, linalg, shrunk

from . import formulas
from .fitted import REGULAR, Fit, Model
from .model_cases import models
from .near_misses import Shrink, all_of, each_shrunk
from .penalty import PENALTIES
from .setting import LARGEST_MU, SMALL

HALF = "Reading: the squared norm in (2.1) has a factor 1/2."
CONDITIONS = [HALF, PENALTIES, REGULAR, SMALL]
ROTATED = "The model holds G and z. Q is a reflection along `mirror`, followed by a cyclic shift of the rows."
EQ_2_6 = r"\operatorname{argmin}_b\|y-Xb\|_2^2+R(b)=\operatorname{argmin}_b\|z%s-Gb\|_2^2+R(b)"
SQUARE = models(losses=["square"])
ROTATIONS = models("beta", "mirror", losses=["square"])


def _fit(model: Model, weight: int = 1) -> Fit:
    """With weight 2, the loss is ‖y - Xb‖², as (2.1) prints it."""
    assume(model.loss == "square")
    return Fit(model, weight)


def _hat(fit: Fit) -> Any:
    return fit.X @ fit.slopes("y")


@claim(
    "alo/eq-2.1",
    given=SQUARE,
    role="reading",
    expect="refuted",
    conditions=["Â is that of Examples 1.1-1.3 with D = I, as for L(t) = (y - t)²/2.", PENALTIES, REGULAR],
    latex=r"\hat b=\operatorname{argmin}_b\|y-Xb\|_2^2+R(b)\implies H=X\hat AX^T",
)
def eq_2_1(model: Model, *, weight: int = 2) -> Conclusion:
    """If b̂ minimises ‖y - Xb‖² + R(b), then H = ∂(Xb̂)/∂y equals XÂX', and W_i = H_ii / (1 - H_ii).

    Section 2 takes the loss (y - t)²/2, but (2.1) leaves out the 1/2. Read literally, it makes H differ from
    XÂX', and the bound on ‖H‖ in the proof of Proposition 2.1 fails too. With the 1/2, both hold, and
    Proposition 2.1 survives.
    """
    fit = _fit(model, weight)
    H, some = _hat(fit), fit.A.any()
    return {
        "H": equal(H, model.X @ fit.A @ model.X.T, informative=some),
        "W": equal(formulas.alo_weight(np.diag(H), 1), fit.W, informative=some),
    }


@claim(
    "alo/eq-2.1/repaired",
    given=SQUARE,
    effort=0.2,
    repairs="alo/eq-2.1",
    controls=[control("no 1/2", weight=2)],
    conditions=CONDITIONS[1:],
    latex=r"\hat b=\operatorname{argmin}_b\tfrac12\|y-Xb\|_2^2+R(b)\implies H=X\hat AX^T",
)
def eq_2_1_repaired(model: Model, *, weight: int = 1) -> Conclusion:
    """If b̂ minimises ‖y - Xb‖²/2 + R(b), then H = ∂(Xb̂)/∂y equals XÂX', and W_i = H_ii / (1 - H_ii)."""
    return eq_2_1(model, weight=weight)


@claim(
    "alo/eq-2.1/lipschitz",
    given=models("y", losses=["square"]),
    effort=0.3,
    role="step",
    controls=[shrunk(0.8)],
    conditions=[HALF, PENALTIES, SMALL],
    latex=r"\|X\hat b(y)-X\hat b(y')\|_2\le\|y-y'\|_2",
)
def lipschitz(model: Model, y: Any) -> Relation:
    """For the square loss, the map from y to Xb̂ is 1-Lipschitz."""
    change = _fit(model).predictions - _fit(replace(model, y=y)).predictions
    return at_most(linalg.norm(change), linalg.norm(model.y - y), informative=change.any())


def _rotated(model: Model, beta: Any, mirror: Any) -> tuple[Any, Model]:
    """Q, and the model with X = QG and y = Xβ* + Qz."""
    assume(mirror.shape == model.y.shape and beta.shape == model.X.shape[1:])
    Q = np.roll(linalg.identity(len(mirror)) - 2 * linalg.projection(mirror[:, None]), 1, axis=0)
    X = Q @ model.X
    return Q, replace(model, X=X, y=X @ beta + Q @ model.y)


@claim(
    "alo/proposition-2.1/eq-2.6",
    given=ROTATIONS,
    role="step",
    expect="refuted",
    conditions=[ROTATED, PENALTIES],
    latex=EQ_2_6 % "",
)
def eq_2_6(model: Model, beta: Any, mirror: Any) -> Relation:
    """If X = QG and y = Xβ* + Qz with Q orthogonal, then ‖y - Xb‖² + R(b) and ‖z - Gb‖² + R(b) have the same
    minimiser.

    In the proof of Proposition 2.1, (2.6) and the line after it drop the signal: z should be z + Gβ*, which
    the proof goes on to call ȳ. The minimiser still does not depend on Q, which is what the proof needs, so
    the proposition survives.
    """
    return equal(_fit(_rotated(model, beta, mirror)[1], 2).b, _fit(model, 2).b)


@claim(
    "alo/proposition-2.1/eq-2.6/repaired",
    given=ROTATIONS,
    effort=0.25,
    repairs="alo/proposition-2.1/eq-2.6",
    controls=[control("Q'H̄Q", transposed=True)],
    conditions=[ROTATED, *CONDITIONS],
    latex=EQ_2_6 % r"+G\beta^*" + r",\quad H=Q\bar HQ^T",
)
def rotation(model: Model, beta: Any, mirror: Any, *, transposed: bool = False) -> Conclusion:
    """If X = QG and y = Xβ* + Qz with Q orthogonal, then b̂ is the fit to the design G and the response
    z + Gβ*, and H = QH̄Q', where H̄ is the hat matrix of that fit.
    """
    Q, rotated = _rotated(model, beta, mirror)
    fit, plain = _fit(rotated), _fit(replace(model, y=model.y + model.X @ beta))
    Q, some = Q.T if transposed else Q, len(Q) > 1 and plain.b.any()
    return {
        "b": equal(fit.b, plain.b, informative=some),
        "H": equal(_hat(fit), Q @ _hat(plain) @ Q.T, informative=some),
    }


def _size_and_mu(model: Model) -> tuple[Any, int, Any]:
    n, p = model.X.shape
    return linalg.operator_norm(model.X), n, model.penalty.n_mu(linalg.identity(p)) / n


@claim(
    "alo/proposition-2.1/hat-matrix",
    given=SQUARE,
    effort=0.3,
    role="step",
    controls=[*each_shrunk({"norm": 0.99, "odds": 0.95}), control("no 1/2 in (2.1)", weight=2)],
    conditions=[*CONDITIONS, LARGEST_MU],
    uses=["alo/eq-2.1/repaired"],
    latex=r"0\preceq H=H^T,\quad\|H\|_{op}\le\frac1{1+n\mu/\|X\|_{op}^2},\quad"
    r"\max\Bigl\{\frac1{1-\operatorname{tr}[H]/n},\frac1{1-H_{ii}}\Bigr\}\le1+\frac{\|X\|_{op}^2}{n\mu}",
)
def hat_matrix(model: Model, *, weight: int = 1, shrink: Shrink = None) -> Conclusion:
    """H is symmetric with eigenvalues in [0, 1]. If R is (nμ, I)-strongly convex, they are at most
    1 / (1 + nμ/‖X‖²), and both 1/(1 - H_ii) and 1/(1 - tr H / n) are at most 1 + ‖X‖²/(nμ).
    """
    H, (size, n, mu) = _hat(_fit(model, weight)), _size_and_mu(model)
    assume(H.any())
    spectrum, leverages = linalg.eigenvalues((H + H.T) / 2), np.append(np.diag(H), np.trace(H) / n)
    relations = {
        "symmetric": equal(H, H.T),
        "spectrum": at_most(abs(2 * spectrum - 1), 1, informative=False),
        "norm": at_most(spectrum[-1], formulas.hat_norm(size, n, mu)),
        # 1 is taken from both sides, which would otherwise be close for any small X.
        "odds": at_most(formulas.alo_weight(leverages, 1), formulas.hat_amplification(size, n, mu) - 1),
    }
    return all_of(relations, shrink)


@claim(
    "alo/proposition-2.1/weights",
    given=SQUARE,
    effort=0.7,
    role="step",
    controls=[shrunk(0.65)],
    conditions=[*CONDITIONS, LARGEST_MU],
    uses=["alo/proposition-2.1/hat-matrix"],
    latex=r"\Bigl|W_i-\frac{\operatorname{tr}[H]}{n-\operatorname{tr}[H]}\Bigr|"
    r"\le\Bigl|H_{ii}-\frac{\operatorname{tr}[H]}n\Bigr|\Bigl(1+\frac{\|X\|_{op}^2}{n\mu}\Bigr)^2",
)
def weights(model: Model) -> Relation:
    """|W_i - tr H / (n - tr H)| <= |H_ii - tr H / n| (1 + ‖X‖²/(nμ))², which takes (2.3) to (2.4)."""
    fit, (size, n, mu) = _fit(model), _size_and_mu(model)
    leverages = np.diag(_hat(fit))
    mean = leverages.sum() / n
    # A leverage at the mean makes both sides rounding noise.
    apart = abs(leverages - mean) > 2.0**-20
    bound = abs(leverages - mean) * formulas.hat_amplification(size, n, mu) ** 2
    return at_most(abs(fit.W - formulas.alo_weight(mean, 1))[apart], bound[apart])
