"""The tail and the expectations inside the proof of Theorem 3.1."""

import numpy as np

from verify import Relation, at_most, control, equal, shrunk
from verify.statistical import faster, mean_claim, rate_claim, tail_claim

from .. import formulas
from .conditioned import Conditioned, Draw
from .designs import squared_operator_norm
from .readings import AVERAGED_EVENT

T = 3
SMALL = Conditioned(d_P=1, d_Q=1, ratio=1, mu=2, flat=True)


@tail_claim(
    "alo/theorem-3.1/lipschitz-tail",
    probability=2 * np.exp(-(T**2) / 2),
    n=4,
    given=SMALL,
    replicates=500,
    role="step",
    controls=[shrunk(0.022)],
    conditions=[
        AVERAGED_EVENT,
        f"t = {T}. The conditional mean is unknown, so the same Gaussian concentration is applied to the "
        "difference of two draws given one event, which has mean 0 and is √2K-Lipschitz.",
    ],
    uses=["alo/proposition-a.1/eq-a.1", "alo/theorem-3.1/eq-a.4"],
    latex=r"\mathbb P\bigl(|F(1-f)-\mathbb E[F(1-f)\mid E]|>tK\bigr)\le2e^{-t^2/2}",
)
def lipschitz_tail(draws: list[Draw]) -> Relation:
    """Given the event (3.1), tr[AΣ](1 - D_ii x_i'Ax_i) strays more than tK from its mean with probability at
    most 2exp(-t²/2).

    The bound is loose by a large factor, as the control shows, so this check is a weak one.
    """
    n, p = draws[0].X.shape
    first, second = (draw.trace * (1 - draw.setting.D[0] * draw.h[0]) for draw in draws)
    return at_most(abs(first - second), T * np.sqrt(2) * formulas.K(p, 1 / (n * SMALL.mu)))


@mean_claim(
    "alo/theorem-3.1/stein-expectation",
    n=4,
    within=25,
    given=Conditioned(d_P=1, d_Q=1, ratio=1, mu=0.1, flat=True, draws=1),
    replicates=800,
    role="step",
    controls=[control("the last term is added", sign=1)],
    conditions=[AVERAGED_EVENT, "Summed over i, and carried over to a general Σ by whitening."],
    latex=r"\mathbb E[e_i^TQXPAx_i]=\mathbb E\bigl[\operatorname{tr}[AP](Q_{ii}-e_i^TQDXAx_i)"
    r"-x_i^TAPAX^TDQe_i\bigr]",
)
def stein_expectation(draws: list[Draw], *, sign: float = -1) -> Relation:
    """Given the event (3.1), e_i'QXPAx_i has the mean of tr[AP](Q_ii - e_i'QDXAx_i) - x_i'APAX'DQe_i."""
    form, traces, cross = draws[0].stein_terms
    return equal(form.sum(), (traces + sign * cross).sum())


@rate_claim(
    "alo/theorem-3.1/fourth-moment",
    exponent=2,
    replicates=32,
    family="standard normal matrices with p = n/2",
    role="step",
    controls=[faster(1 / 2)],
    latex=r"\mathbb E\|X\|_{op}^4\le c(n^2+p^2)",
)
def fourth_moment(rng: np.random.Generator, n: int) -> float:
    """For an n × p standard normal matrix, E‖X‖⁴_op ≤ c(n² + p²)."""
    return squared_operator_norm(rng.standard_normal((n, n // 2))) ** 2
