"""Inequalities lhs <= c * rhs whose sharp constant c is known, on the strategies that a user would write."""

from collections.abc import Callable
from typing import Any, NamedTuple

from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

KINDS = ("smooth", "kinks", "integer", "size", "matrix", "regret")


class Inequality(NamedTuple):
    name: str
    kind: str
    sharp: float
    """The supremum of lhs/rhs on `given`."""
    given: Any
    body: Callable[..., Any]


def with_constant(body, constant):
    """Not a `partial`, and not in the script that is run, so that an exact run can load it."""

    def scaled(**inputs):
        return body(**inputs, c=constant)

    return scaled


def inequality(name, kind, *, sharp, given):
    assert kind in KINDS
    return lambda body: Inequality(name, kind, float(sharp), given, body)


def box(*shape, low=-1, high=1):
    return arrays(float, shape, elements=st.floats(low, high))
