"""Proposition 2.1: under square loss, the leverages are nearly equal, and so are the ALO weights."""

import numpy as np

from verify import Relation, at_most, control, statement
from verify.linalg import squared_operator_norm
from verify.statistical import faster, rate_claim, tail_claim

from ..support import formulas
from ..support.hat_matrix import spread
from ..support.readings import HALF_SQUARE, ONE_FAMILY
from ..support.regression_families import LEAST_SQUARES, FittedData

statement(
    "alo/proposition-2.1",
    name="Concentration of the leverages",
    title="For least squares, every leverage is within c√(log n / n) of their mean",
    main=True,
    files=["proof.py", "constants.py"],
)

STRONGLY_CONVEX_SQUARES = {name: model for name, model in LEAST_SQUARES.items() if model.nu}

for name, model in LEAST_SQUARES.items():

    @rate_claim(
        f"alo/proposition-2.1/eq-2.3/{name}",
        exponent=-1 / 2,
        log_power=1 / 2,
        given=model,
        replicates=32,
        controls=[faster(1 / 2)],
        conditions=[
            HALF_SQUARE,
            "The mean is tested, which the stated probability implies as 0 ≤ H_ii ≤ 1.",
            ONE_FAMILY,
        ],
        uses=[
            f"alo/proposition-2.1/rotation-invariance/{name}",
            "alo/proposition-2.1/inverted-rate/repaired",
        ],
        latex=r"\max_i\bigl|H_{ii}-\operatorname{tr}[H]/n\bigr|\le c\sqrt{\log(n)/n}",
    )
    def leverages(sample: FittedData) -> float:
        """For least squares with any convex penalty, Gaussian rows and Gaussian noise, the largest distance
        of a leverage H_ii from tr H/n is O(√(log n / n)) on average, as (2.3) implies.

        This check is a weak one: on these sizes it would also accept a rate of n^(-1/4). The rotation
        invariance behind (2.3) has a test of its own, which is exact at every n.
        """
        return float(spread(sample.fit.quadratic_forms))


for name, model in STRONGLY_CONVEX_SQUARES.items():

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
            ONE_FAMILY,
        ],
        uses=[f"alo/proposition-2.1/eq-2.3/{name}", "alo/proposition-2.1/weights"],
        latex=r"\Bigl|W_i-\frac{\operatorname{tr}H}{n-\operatorname{tr}H}\Bigr|"
        r"\le c\sqrt{\log(n)/n}\bigl(1+\|X\|_{op}^2/(n\mu)\bigr)^2",
    )
    def weights(sample: FittedData) -> float:
        """If the penalty is also (nμ, I)-strongly convex, the largest distance of an ALO weight W_i from
        tr H/(n - tr H), divided by (1 + ‖X‖²_op/(nμ))², is O(√(log n / n)) on average, as (2.4) implies.

        As with (2.3), these sizes would also accept a rate of n^(-1/4).
        """
        common = formulas.alo_weight(sample.fit.quadratic_forms.mean(), 1)
        size = np.sqrt(squared_operator_norm(sample.X))
        amplification = formulas.hat_amplification(size, len(sample.y), sample.family.nu)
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
def explicit_constant(sample: FittedData) -> Relation:
    """Every leverage is within √(2 log n / n) of tr H/n, with probability at least 1 - 2/n.

    A leverage of a randomly rotated projection is a Beta variable, sub-Gaussian with variance proxy
    1/(2n + 4), and any H with eigenvalues in [0, 1] is an average of projections.
    """
    n = len(sample.y)
    return at_most(spread(sample.fit.quadratic_forms), np.sqrt(2 * np.log(n) / n))
