"""Cases with one column and free entries, which an optimiser can tune.

The larger cases take their entries from a seed, so they come near some bounds only by luck. Such a claim adds
one of these, over ranges in which its bound is tight.
"""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify.strategies import matrices, vectors

from .literal_fit import Regression
from .matrix_cases import Case
from .penalty import Penalty

Strategy = st.SearchStrategy[Any]

ONE = st.just(np.ones((1, 1)))


def between(low: float, high: float) -> Strategy:
    """In 64 equal steps. Short binary fractions make exact runs cheap."""
    return st.integers(0, 64).map(lambda k: low + (high - low) * k / 64)


def small_settings(*names: str, entries: Strategy, rows: int = 1, **own: Strategy) -> st.SearchStrategy[Case]:
    """The named parts of `settings`, with H = 1 and nothing to condition on. `own` replaces a part."""
    parts = {
        **dict.fromkeys(("X", "Y"), matrices(rows, 1, entries=entries)),
        "D": vectors(rows, entries=st.integers(0, 1)),
        "H": ONE,
        "X_dot": st.just(np.ones((rows, 1))),
        "right": st.just(np.zeros((1, 0))),
        "left": st.just(np.zeros((rows, 0))),
        "i": st.just(0),
        **own,
    }
    return st.fixed_dictionaries({name: parts[name] for name in names})


def small_models(
    loss: str, *, rows: int, X: Strategy, y: Strategy, l2: float = 1, **extras: Strategy
) -> st.SearchStrategy[Case]:
    """A ridge penalty, and these entries of X and of y."""
    data = matrices(rows, 1, entries=X), vectors(rows, entries=y)
    model = st.builds(Regression, *data, st.just(loss), st.just(Penalty(float(l2))))
    return st.fixed_dictionaries({"model": model, **extras})
