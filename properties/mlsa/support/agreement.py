"""Holding a public function to the definition that it implements.

A claim makes such calls through `guess`. An exact run would otherwise take the function's exact path, and
clear a fault that only its floats have.
"""

from typing import Any

import numpy as np

from verify import Relation, equal

Pair = tuple[np.ndarray, np.ndarray]
"""What a function returned, and what it should have."""

ROUNDING = 1e-12
IN_FLOATS = "The function runs as a user's call would. Its answer is taken as it comes, rounding included."


def as_floats(values: Any) -> np.ndarray:
    """Finite stand-ins for NaN and infinity let them count as wrong answers, and not as a broken claim."""
    return np.nan_to_num(np.array(values, dtype=float), nan=1e200, posinf=1e300, neginf=-1e300)


def side_by_side(answers: Any, expected: Any) -> Pair:
    """Several answers to one question, each beside the right one."""
    found = as_floats(answers)
    return found, np.broadcast_to(as_floats(expected), found.shape)


def agree(pair: Pair, *, error: Any = ROUNDING, informative: Any = True) -> Relation:
    found, expected = pair
    return equal(found, expected, error=error, informative=informative)
