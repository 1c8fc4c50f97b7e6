"""The proof of Proposition 2.1: rotational invariance gives (2.3), and a bound on ‖H‖ gives (2.4)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, equal, finding, linalg, shrunk
from verify.statistical import tail_claim

from ..support import formulas
from ..support.hat_matrix import HAT_CONDITIONS, SQUARE, TWO_ROWS, hat, least_squares, spread
from ..support.literal_fit import Regression
from ..support.model_cases import models
from ..support.penalty import PENALTIES
from ..support.readings import HALF_SQUARE
from ..support.regression_families import LEAST_SQUARES, RegressionFamily
from ..support.setting import LARGEST_MU

ROTATED = "The model holds G and z. Q is a reflection along `mirror`, followed by a cyclic shift of the rows."
EQ_2_6 = r"\operatorname{argmin}_b\|y-Xb\|_2^2+R(b)=\operatorname{argmin}_b\|z%s-Gb\|_2^2+R(b)"
ROTATIONS = models("beta", "mirror", losses=["square"])
HAAR_DRAWS = 19


def _rotated(model: Regression, beta: Any, mirror: Any) -> tuple[Any, Regression]:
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
def eq_2_6(model: Regression, beta: Any, mirror: Any) -> Relation:
    """If X = QG and y = Xβ* + Qz with Q orthogonal, then ‖y - Xb‖² + R(b) and ‖z - Gb‖² + R(b) have the same
    minimiser.

    In the proof of Proposition 2.1, (2.6) and the line after it drop the signal: z should be z + Gβ*, which
    the proof goes on to call ȳ. The minimiser still does not depend on Q, which is what the proof needs, so
    the proposition survives.
    """
    return equal(least_squares(_rotated(model, beta, mirror)[1], 2).b, least_squares(model, 2).b)


@claim(
    "alo/proposition-2.1/eq-2.6/repaired",
    given=ROTATIONS,
    effort=0.25,
    repairs="alo/proposition-2.1/eq-2.6",
    controls=[control("Q'H̄Q", transposed=True)],
    conditions=[ROTATED, *HAT_CONDITIONS],
    latex=EQ_2_6 % r"+G\beta^*" + r",\quad H=Q\bar HQ^T",
)
def rotation(model: Regression, beta: Any, mirror: Any, *, transposed: bool = False) -> Conclusion:
    """If X = QG and y = Xβ* + Qz with Q orthogonal, then b̂ is the fit to the design G and the response
    z + Gβ*, and H = QH̄Q', where H̄ is the hat matrix of that fit.
    """
    Q, rotated = _rotated(model, beta, mirror)
    fit, plain = least_squares(rotated), least_squares(replace(model, y=model.y + model.X @ beta))
    Q, some = Q.T if transposed else Q, len(Q) > 1 and plain.b.any()
    return {
        "b": equal(fit.b, plain.b, informative=some),
        "H": equal(hat(fit), Q @ hat(plain) @ Q.T, informative=some),
    }


finding(
    "(2.6) drops the signal Gβ* from the rotated response",
    severity="slip",
    shown_by=[eq_2_6],
    repair="Write z + Gβ* for z, as the proof does two lines later.",
)


@dataclass(frozen=True)
class Rotated:
    """Draws the diagonal of H and then those of OHO', for independent Haar matrices O."""

    model: RegressionFamily

    @property
    def family(self) -> str:
        return self.model.family

    def __call__(self, rng: np.random.Generator, n: int) -> np.ndarray:
        sample = self.model(rng, n)
        H = sample.X @ sample.fit.A @ sample.X.T
        # The rows of these are Haar up to their signs, which a diagonal does not see.
        turns = np.linalg.qr(rng.standard_normal((HAAR_DRAWS, n, n))).Q.transpose(0, 2, 1)
        return np.vstack([H.diagonal(), (turns @ H * turns).sum(-1)])


for name, model in LEAST_SQUARES.items():

    @tail_claim(
        f"alo/proposition-2.1/rotation-invariance/{name}",
        probability=1 / (HAAR_DRAWS + 1),
        n=32,
        given=Rotated(model),
        replicates=40,
        role="step",
        controls=[control("rows are randomly scaled", given=Rotated(model.with_scaled_rows()))],
        conditions=[HALF_SQUARE],
        uses=["alo/proposition-2.1/eq-2.6/repaired"],
        latex=r"H\overset{d}{=}QHQ^T",
    )
    def rotation_invariance(diagonals: np.ndarray) -> Relation:
        """The hat matrix H has the same law as QHQ' for a Haar-distributed Q. So among H and 19 random
        rotations of it, H has the most uneven diagonal with probability at most 1/20.

        This is exact at every n, and involves no unspecified constant.
        """
        own, *rotated = spread(diagonals)
        return at_most(own, max(rotated))


def _size_and_mu(model: Regression) -> tuple[Any, int, Any]:
    n, p = model.X.shape
    return linalg.operator_norm(model.X), n, model.penalty.n_mu(linalg.identity(p)) / n


@claim(
    "alo/proposition-2.1/hat-matrix",
    given=SQUARE,
    effort=0.2,
    role="step",
    controls=[shrunk(0.99, only="norm"), shrunk(0.95, only="odds"), control("no 1/2 in (2.1)", weight=2)],
    conditions=[*HAT_CONDITIONS, LARGEST_MU],
    uses=["alo/eq-2.1/repaired"],
    latex=r"0\preceq H=H^T,\quad\|H\|_{op}\le\frac1{1+n\mu/\|X\|_{op}^2},\quad"
    r"\max\Bigl\{\frac1{1-\operatorname{tr}[H]/n},\frac1{1-H_{ii}}\Bigr\}\le1+\frac{\|X\|_{op}^2}{n\mu}",
)
def hat_matrix(model: Regression, *, weight: int = 1) -> Conclusion:
    """H is symmetric with eigenvalues in [0, 1]. If R is (nμ, I)-strongly convex, they are at most
    1 / (1 + nμ/‖X‖²), and both 1/(1 - H_ii) and 1/(1 - tr H / n) are at most 1 + ‖X‖²/(nμ).
    """
    H, (size, n, mu) = hat(least_squares(model, weight)), _size_and_mu(model)
    assume(H.any())
    spectrum, leverages = linalg.eigenvalues((H + H.T) / 2), np.append(np.diag(H), np.trace(H) / n)
    return {
        "symmetric": equal(H, H.T),
        "spectrum": at_most(abs(2 * spectrum - 1), 1, informative=False),
        "norm": at_most(spectrum[-1], formulas.hat_norm(size, n, mu)),
        # 1 is taken from both sides, which would otherwise be close for any small X.
        "odds": at_most(formulas.alo_weight(leverages, 1), formulas.hat_amplification(size, n, mu) - 1),
    }


@claim(
    "alo/proposition-2.1/weights",
    given=SQUARE | TWO_ROWS,
    effort=0.3,
    role="step",
    controls=[shrunk(0.9)],
    conditions=[*HAT_CONDITIONS, LARGEST_MU],
    uses=["alo/proposition-2.1/hat-matrix", "alo/proposition-2.1/two-odds"],
    latex=r"\Bigl|W_i-\frac{\operatorname{tr}[H]}{n-\operatorname{tr}[H]}\Bigr|"
    r"\le\Bigl|H_{ii}-\frac{\operatorname{tr}[H]}n\Bigr|\Bigl(1+\frac{\|X\|_{op}^2}{n\mu}\Bigr)^2",
)
def weights_from_leverages(model: Regression) -> Relation:
    """|W_i - tr H / (n - tr H)| <= |H_ii - tr H / n| (1 + ‖X‖²/(nμ))², which takes (2.3) to (2.4)."""
    fit, (size, n, mu) = least_squares(model), _size_and_mu(model)
    leverages = np.diag(hat(fit))
    mean = leverages.sum() / n
    # A leverage at the mean makes both sides rounding noise.
    apart = abs(leverages - mean) > 2.0**-20
    bound = abs(leverages - mean) * formulas.hat_amplification(size, n, mu) ** 2
    return at_most(abs(fit.W - formulas.alo_weight(mean, 1))[apart], bound[apart])
