"""The strategies that one would write first: small arrays of free entries, chosen by an argument's name."""

import inspect
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from verify.properties.alo.support.literal_fit import Regression
from verify.properties.alo.support.penalty import Penalty
from verify.properties.mlsa.support.finite_sample import FiniteSample

POSITIVE = st.floats(0.01, 10)


def numbers(*shape, low=-10, high=10):
    return arrays(float, shape, elements=st.floats(low, high), fill=st.nothing())


def bits(*shape):
    return arrays(int, shape, elements=st.integers(0, 1), fill=st.nothing())


@st.composite
def samples(draw, losses):
    loss, n, size = draw(st.sampled_from(losses)), draw(st.integers(1, 12)), draw(st.integers(1, 8))
    if loss == "log":
        weights = draw(arrays(int, (size, n), elements=st.integers(1, 9), fill=st.nothing()))
        H, y = np.array([[Fraction(w, sum(row)) for w in row] for row in weights.tolist()]), None
        span = max(H.max(axis=0) / H.min(axis=0))
    elif loss == "zero_one":
        H, y, span = np.unique(draw(bits(size, n)), axis=0), draw(bits(n)), 1
    else:
        H, y, span = draw(numbers(size, n, low=0, high=1)), draw(numbers(n, low=0, high=1)), 1
    return FiniteSample(loss, H, y, np.ones(n, int), np.ones(len(H), int), span)


def for_mlsa(losses):
    return {
        "sample": samples(losses),
        "median": st.sampled_from(["lower", "upper"]),
        "grid": st.lists(st.integers(1, 12), min_size=1, unique=True).map(sorted),
        **dict.fromkeys(("t", "levels", "start", "spacing", "extra"), st.integers(1, 12)),
        **dict.fromkeys(("gap", "d"), st.integers(1, 3)),
        "epsilon": st.floats(0.001, 0.5),
    }


def for_alo(n, p):
    definite = st.builds(lambda G, floor: G.T @ G + floor * np.eye(p), numbers(p, p), POSITIVE)
    penalties = st.builds(Penalty, POSITIVE, l1=st.floats(0, 10))
    regression = st.builds(
        Regression, numbers(n, p), numbers(n), st.sampled_from(["square", "huber"]), penalties
    )
    logistic = st.builds(Regression, numbers(n, p), bits(n).map(np.float64), st.just("logistic"), penalties)
    return {
        **dict.fromkeys(("X", "Y", "X_dot"), numbers(n, p)),
        **dict.fromkeys(("H", "root"), definite),
        **dict.fromkeys(("b", "c", "w", "beta"), numbers(p)),
        **dict.fromkeys(("y", "mirror", "means"), numbers(n)),
        **dict.fromkeys(("right", "blocked"), st.integers(0, p).flatmap(lambda k: numbers(p, k))),
        "left": st.integers(0, n).flatmap(lambda k: numbers(n, k)),
        "D": numbers(n, low=0, high=1),
        "i": st.integers(0, n - 1),
        "t": POSITIVE,
        "R": penalties,
        "model": regression | logistic,
    }


def ordinary(claim, losses):
    """A strategy of the claim's cases, or None if it has an argument that is not listed here."""
    parameters = inspect.signature(claim.body).parameters
    names = [name for name, parameter in parameters.items() if parameter.default is parameter.empty]

    def cases(by_name):
        return st.fixed_dictionaries({name: by_name[name] for name in names})

    if claim.id.startswith("alo/") and set(names) <= set(for_alo(1, 1)):
        return st.tuples(st.integers(1, 4), st.integers(1, 4)).flatmap(lambda shape: cases(for_alo(*shape)))
    if losses and set(names) <= set(for_mlsa(losses)):
        return cases(for_mlsa(losses))
    return None
