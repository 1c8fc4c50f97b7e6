"""Rational designs of every rank, for Appendix B.2."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify.reference.vaw import vaw_fit
from verify.strategies import matrices, vectors

Matrix = list[list[Any]]


def rational(entries: Any, ndim: int) -> Any:
    """Assumes a non-empty array of that many dimensions."""
    array = np.array(entries, dtype=object)
    assume(array.ndim == ndim and array.size > 0)
    return array


def _product(left: np.ndarray, right: np.ndarray, nudge: int | None) -> Matrix:
    """Of any rank. One entry may be nudged by 10^-nudge, to make the design ill-conditioned."""
    X = (left @ right[: left.shape[1]]).astype(int).tolist()
    if nudge is not None:
        X[0][0] += Fraction(1, 10**nudge)
    return X


def _chain(n: int, c: Any) -> Matrix:
    """Columns e_j - c e_(j+1). They span all but one direction, so every leverage can be near 1."""
    return [[1 if i == j else -c if i == j + 1 else 0 for j in range(n - 1)] for i in range(n)]


_UP_TO_5, _WHOLE = st.integers(1, 5), st.integers(-3, 3)
DESIGNS = st.builds(
    _product,
    matrices(st.integers(1, 7), _UP_TO_5, entries=_WHOLE),
    matrices(5, _UP_TO_5, entries=_WHOLE),
    st.none() | st.integers(0, 20),
) | st.builds(_chain, st.integers(2, 10), st.sampled_from((1, -1, Fraction(1, 2), 0)))


def _regression(X: Matrix, m: int, quarters: np.ndarray, is_hard: bool) -> dict[str, Any]:
    """Responses in [-m, m]. Hard ones are moved to ±m, by the sign of their residual."""
    shares = quarters[: len(X)]
    if is_hard:
        shares = np.where(shares >= vaw_fit(np.array(X, dtype=float), shares).fitted, 4, -4)
    return {"X": X, "y": [m * Fraction(int(share), 4) for share in shares], "m": m}


REGRESSIONS = st.builds(
    _regression, DESIGNS, _UP_TO_5, vectors(10, entries=st.integers(-4, 4)), st.booleans()
)


def _float_regression(seed: int) -> dict[str, Any]:
    random = np.random.default_rng(seed)
    n, d = int(random.integers(1, 10)), int(random.integers(1, 6))
    rank = random.integers(max(0, d - 2), d + 1)
    X = random.integers(-3, 4, (n, rank)) @ random.integers(-3, 4, (rank, d))
    if random.random() < 0.4:
        X *= 2 ** random.integers(4, 17)
        X[0, 0] += 1
    powers = random.integers(-40, 41, d) * random.integers(2)
    return {"X": X.tolist(), "y": random.integers(-5, 6, n).tolist(), "powers": powers.tolist()}


def float_regressions() -> st.SearchStrategy[dict[str, Any]]:
    """Whole designs of any rank, some ill-conditioned, with a power of 2 to scale each column by."""
    return st.integers(0, 2**32).map(_float_regression)
