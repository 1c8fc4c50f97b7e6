"""The smoothed class of Section 6.1."""

from typing import Any

import numpy as np

from ...errors import InputError
from .rationals import Array, finite, fraction

# Rows that were normalised in floats, even in float32, miss 1 by less than this.
_MASS_SLACK = 1e-5


def smooth(densities: Any, epsilon: Any) -> Array:
    """(1 - ε) p + ε ν for each row p of a |P| x |X| table of mass functions.

    ν is the mean of the rows if |X| >= |P|, and uniform otherwise. Lemma 6.2 needs ε < 1/2; any ε in [0, 1]
    is accepted, so that a claim can drop that hypothesis.
    """
    table = finite(densities, "densities")
    if table.ndim != 2 or not table.size:
        raise InputError(f"densities must be a non-empty |P| x |X| table; its shape is {table.shape}")
    share: Any = fraction(epsilon, "epsilon")
    if not 0 <= share <= 1:
        raise InputError(f"epsilon must lie in [0, 1]; found {epsilon}")
    if table.dtype != object:
        table, share = table.astype(np.float64), float(share)
    if (table < 0).any() or (abs(table.sum(axis=1) - 1) > _MASS_SLACK).any():
        raise InputError("each row of densities must be a mass function: not negative, with sum 1")
    size, symbols = table.shape
    return (1 - share) * table + (share * table.sum(axis=0) / size if symbols >= size else share / symbols)
