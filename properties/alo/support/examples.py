"""What Examples 1.1-1.3 share: each gives the matrix Â of the derivative formula for one kind of penalty."""

import numpy as np

from verify import Relation, control, equal, linalg
from verify.reference.alo import literal

from .literal_fit import LOSSES, REGULAR, LiteralFit
from .penalty import Penalty
from .setting import SMALL

EXAMPLE_CONDITIONS = ["ν > 0.", LOSSES, REGULAR, SMALL]
IGNORES_SUPPORT = control("every coordinate in the support", everywhere=True)


def derivative_formula(fit: LiteralFit, curved: Penalty, everywhere: bool = False) -> Relation:
    """The formula of Proposition 1.1, with the Â that has the Hessian of `curved` on the support."""
    S = np.arange(len(fit.b)) if everywhere else fit.support
    hessian = linalg.identity(len(fit.b)) * curved.l2
    hessian[np.ix_(*[curved.support(fit.b)] * 2)] = curved.hessian(fit.b)
    A = literal.a_hat(fit.X, fit.D, hessian[np.ix_(S, S)], S)
    return equal(fit.slopes("X"), -np.tensordot(A, fit.forcing(), 1), informative=fit.b.any())
