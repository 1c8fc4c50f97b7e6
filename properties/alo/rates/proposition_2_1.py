"""Proposition 2.1: under square loss, the leverages are nearly equal."""

from dataclasses import dataclass

import numpy as np

from verify import Relation, at_most, control
from verify.statistical import faster, rate_claim, tail_claim

from .. import formulas
from .designs import squared_operator_norm
from .models import LEAST_SQUARES, Model, Sample
from .readings import HALF_SQUARE

ROTATIONS = 19


def _spread(leverages: np.ndarray) -> np.ndarray:
    """max_i |H_ii - tr H/n|, along the last axis."""
    return np.abs(leverages - leverages.mean(-1, keepdims=True)).max(-1)


@dataclass(frozen=True)
class Rotated:
    """Draws the diagonal of H and then those of OHO', for independent Haar matrices O."""

    model: Model

    @property
    def family(self) -> str:
        return self.model.family

    def __call__(self, rng: np.random.Generator, n: int) -> np.ndarray:
        sample = self.model(rng, n)
        H = sample.X @ sample.fit.A @ sample.X.T
        # The rows of these are Haar up to their signs, which a diagonal does not see.
        turns = np.linalg.qr(rng.standard_normal((ROTATIONS, n, n))).Q.transpose(0, 2, 1)
        return np.vstack([H.diagonal(), (turns @ H * turns).sum(-1)])


for name, model in LEAST_SQUARES.items():

    @rate_claim(
        f"alo/proposition-2.1/eq-2.3/{name}",
        exponent=-1 / 2,
        log_power=1 / 2,
        given=model,
        replicates=32,
        controls=[faster(1 / 2)],
        conditions=[HALF_SQUARE, "The mean is tested, which the stated probability implies as 0 ≤ H_ii ≤ 1."],
        uses=[f"alo/proposition-2.1/rotation-invariance/{name}", "alo/proposition-2.1/inverted-rate"],
        latex=r"\max_i\bigl|H_{ii}-\operatorname{tr}[H]/n\bigr|\le c\sqrt{\log(n)/n}",
    )
    def leverages(sample: Sample) -> float:
        """For least squares with any convex penalty, Gaussian rows and Gaussian noise, every leverage H_ii is
        within c√(log n / n) of tr H/n, with probability at least 1 - c/n.
        """
        return float(_spread(sample.fit.quadratic_forms))

    @tail_claim(
        f"alo/proposition-2.1/rotation-invariance/{name}",
        probability=1 / (ROTATIONS + 1),
        n=32,
        given=Rotated(model),
        replicates=40,
        role="step",
        controls=[control("rows are randomly scaled", given=Rotated(model.with_scaled_rows()))],
        conditions=[HALF_SQUARE],
        latex=r"H\overset{d}{=}QHQ^T",
    )
    def rotation_invariance(diagonals: np.ndarray) -> Relation:
        """The hat matrix H has the same law as QHQ' for a Haar-distributed Q. So among H and 19 random
        rotations of it, H has the most uneven diagonal with probability at most 1/20.

        This is exact at every n, and involves no unspecified constant.
        """
        own, *rotated = _spread(diagonals)
        return at_most(own, max(rotated))

    if model.nu:

        @rate_claim(
            f"alo/proposition-2.1/eq-2.4/{name}",
            exponent=-1 / 2,
            log_power=1 / 2,
            given=model,
            replicates=56,
            controls=[faster(0.8)],
            conditions=[
                HALF_SQUARE,
                "μ = ν. The plain lasso is not strongly convex, so (2.4) does not cover it.",
            ],
            uses=[f"alo/proposition-2.1/eq-2.3/{name}", "alo/proposition-2.1/weights"],
            latex=r"\Bigl|W_i-\frac{\operatorname{tr}H}{n-\operatorname{tr}H}\Bigr|"
            r"\le c\sqrt{\log(n)/n}\bigl(1+\|X\|_{op}^2/(n\mu)\bigr)^2",
        )
        def weights(sample: Sample) -> float:
            """If the penalty is also (nμ, I)-strongly convex, every ALO weight W_i is within
            c√(log n / n)(1 + ‖X‖²_op/(nμ))² of tr H/(n - tr H).
            """
            common = formulas.alo_weight(sample.fit.quadratic_forms.mean(), 1)
            size = np.sqrt(squared_operator_norm(sample.X))
            amplification = formulas.hat_amplification(size, len(sample.y), sample.model.nu)
            return np.abs(sample.fit.alo_weights - common).max() / amplification**2


@tail_claim(
    "alo/proposition-2.1/eq-2.3/explicit",
    probability=2 / 128,
    n=128,
    given=LEAST_SQUARES["lasso"],
    replicates=32,
    role="ours",
    controls=[control("rows are randomly scaled", given=LEAST_SQUARES["lasso"].with_scaled_rows())],
    conditions=[HALF_SQUARE],
    latex=r"\mathbb P\bigl(\max_i|H_{ii}-\operatorname{tr}[H]/n|>\sqrt{2\log(n)/n}\bigr)\le 2/n",
)
def explicit_constant(sample: Sample) -> Relation:
    """Every leverage is within √(2 log n / n) of tr H/n, with probability at least 1 - 2/n.

    A leverage of a randomly rotated projection is a Beta variable, sub-Gaussian with variance proxy
    1/(2n + 4), and any H with eigenvalues in [0, 1] is an average of projections.
    """
    n = len(sample.y)
    return at_most(_spread(sample.fit.quadratic_forms), np.sqrt(2 * np.log(n) / n))
