"""Rational designs of every rank, for Appendix B.2."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify.reference.vaw import vaw_fit

Matrix = list[list[Any]]


def rational(entries: Any, ndim: int) -> Any:
    """Assumes a non-empty array of that many dimensions."""
    array = np.array(entries, dtype=object)
    assume(array.ndim == ndim and array.size > 0)
    return array


@st.composite
def products(draw: st.DrawFn) -> Matrix:
    """A product of whole matrices, so of any rank. One entry may be nudged, to make it ill-conditioned."""
    n, d = draw(st.integers(1, 7)), draw(st.integers(1, 5))
    rank, rng = draw(st.integers(1, d)), np.random.default_rng(draw(st.integers(0, 9999)))
    X = (rng.integers(-3, 4, (n, rank)) @ rng.integers(-3, 4, (rank, d))).tolist()
    if draw(st.booleans()):
        X[0][0] += Fraction(1, 10 ** draw(st.integers(0, 20)))
    return X


@st.composite
def chains(draw: st.DrawFn) -> Matrix:
    """Columns e_j - c e_(j+1). They span all but one direction, so every leverage can be near 1."""
    n = draw(st.integers(2, 10))
    c: Any = draw(st.sampled_from((1, -1, Fraction(1, 2), 0)))
    return [[1 if i == j else -c if i == j + 1 else 0 for j in range(n - 1)] for i in range(n)]


DESIGNS = products() | chains()


@st.composite
def regressions(draw: st.DrawFn) -> dict[str, Any]:
    """Responses in [-m, m]. Some are moved to ±m, by the sign of their residual, to be hard to fit."""
    X, m = draw(DESIGNS), draw(st.integers(1, 5))
    shares = np.random.default_rng(draw(st.integers(0, 9999))).integers(-4, 5, len(X))
    if draw(st.booleans()):
        shares = np.where(shares >= vaw_fit(np.array(X, dtype=float), shares).fitted, 4, -4)
    return {"X": X, "y": [m * Fraction(share, 4) for share in shares.tolist()], "m": m}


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
