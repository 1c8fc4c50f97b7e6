"""The volumes that Lemmas 7.2 and 7.3 are attacked with are those that Section 7 defines."""

import numpy as np

from verify import Conclusion, claim, guess, shrunk
from verify.reference import logistic

from ..support.agreement import Pair, agree, side_by_side
from ..support.logistic_mesh import CALLS, ON_A_MESH, LogisticCall, Mesh, allowance
from ..support.logistic_setting import SETTING

_RISK_ERROR = {1: 1e-5, 2: 0.02}
"""By dimension, how far the mesh's least risk may lie above the true one."""


def _measured(call: LogisticCall) -> tuple[Pair, np.ndarray, Pair]:
    """The volumes without the first row and with every row, and their errors; and the least risks."""
    problem, mesh = logistic.logistic_problem(**call.sample()), Mesh(call)
    found = [logistic.level_volumes(problem, mesh.grid, leave_out=i, **call.options()) for i in (0, None)]
    volumes, errors = np.stack(found, axis=1)
    least = np.append(logistic.leave_one_out_optima(problem).risk, logistic.constrained_optimum(problem).risk)
    return side_by_side(volumes, mesh.volumes()[[0, -1]]), errors, side_by_side(least, mesh.least_risks)


@claim(
    "mlsa/lemma-7.3/volumes",
    role="ours",
    given={"call": CALLS},
    effort=0.2,
    controls=[shrunk(0.99, only="volumes"), shrunk(0.99, only="least risks")],
    conditions=[*SETTING, ON_A_MESH, "R_B = √n rR + √(rR), as Section 7 defines it."],
)
def volumes(call: LogisticCall) -> Conclusion:
    """`level_volumes` gives μ_B(H_t) and μ_B(H_{t,i}). `constrained_optimum` and `leave_one_out_optima` give
    the least risks over H from which the sets (3) are measured.
    """
    measures, error, least = guess(_measured, call)
    return {
        "volumes": agree(measures, error=allowance(call, error)),
        "least risks": agree(least, error=_RISK_ERROR[call.X.shape[1]]),
    }
