"""Sauer's lemma, as the proof of Lemma 4.1 uses it."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Conclusion, Relation, at_most, claim, control, enumerated, exp, ratio, shrunk, statement
from verify.reference import mlsa
from verify.strategies import matrices

from .support.finite_cases import classes_on_four_points, dimension
from .support.patterns import bit_rows

statement(
    "mlsa/sauer",
    name="Sauer's lemma",
    title="A class of VC dimension d ≤ n has at most (en/d)^d patterns on n points",
)


def _ball(points: int, radius: int, centre: int) -> np.ndarray:
    """The patterns within some distance of one. They attain the binomial sum at every n and d."""
    cube = bit_rows(range(2**points), points)
    return cube[cube.sum(axis=1) <= radius] ^ bit_rows([centre], points)


_POINTS = st.integers(1, 7)
# Patterns on the sample, and a dimension that the class may have on the whole space.
ANY_PATTERNS = st.builds(
    lambda H, spare: {"H": H, "d": dimension(H) + spare},
    matrices(st.integers(1, 20), _POINTS, entries=st.integers(0, 1)).map(lambda table: table == 1)
    | st.builds(_ball, _POINTS, _POINTS, st.integers(0, 127)),
    st.sampled_from([0, 0, 0, 1, 3, 6]),
)


def _binomial_sum(n: int, d: int) -> int:
    return sum(math.comb(n, k) for k in range(min(n, d) + 1))


def exponential_bound(n: int, d: int) -> Any:
    return exp(d) * ratio(n, d) ** d


def few_patterns(H: np.ndarray, d: int, bound: Callable[[int, int], Any]) -> Relation:
    assume(d % 1 == 0 and d >= max(1, mlsa.vc_dimension(H)))
    return at_most(len(mlsa.distinct(H)), bound(H.shape[1], int(d)), informative=H.shape[1] > 1)


@claim(
    "mlsa/sauer",
    given=ANY_PATTERNS,
    effort=0.2,
    controls=[shrunk(0.99), control("the sum stops at d - 1", most=lambda n, d: _binomial_sum(n, d - 1))],
    conditions=["1 <= d <= n."],
    latex=r"|\mathcal H|_S|\le\sum_{k=0}^d\binom nk\le\left(\frac{en}d\right)^d",
)
def sauer(H: np.ndarray, d: int, *, most: Any = _binomial_sum) -> Conclusion:
    """A class of VC dimension d has at most C(n,0) + ... + C(n,d) <= (en/d)^d patterns on n points."""
    n = H.shape[1]
    assume(1 <= d <= n)
    return {
        "patterns": few_patterns(H, d, most),
        "binomial sum": at_most(_binomial_sum(n, int(d)), exponential_bound(n, d), informative=n > 1),
    }


@enumerated("mlsa/sauer/four-points", cases=classes_on_four_points, complete=True, controls=[shrunk(0.99)])
def four_points(wrong: np.ndarray) -> Relation:
    """Every class on at most 4 points has at most C(n,0) + ... + C(n,d) patterns, where d is its
    dimension.
    """
    return at_most(len(mlsa.distinct(wrong)), _binomial_sum(wrong.shape[1], mlsa.vc_dimension(wrong)))
