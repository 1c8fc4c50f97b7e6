"""Behind the gate, a change in place reaches the same arrays as in NumPy."""

import numpy as np
import pytest
from gate.calling import assert_same, gated

from verify.gate.floats import in_floats

# Each is changed in place, which reaches A only if it is a view.
ALIASES = [
    lambda A: A,
    lambda A: A.T,
    lambda A: A[0],
    lambda A: A[[0]],
    lambda A: A.reshape(9),
    lambda A: A.ravel(),
    lambda A: A.flatten(),
    lambda A: A.copy(),
    lambda A: A.real,
    lambda A: +A,
    np.asarray,
    np.array,
    np.real,
    lambda A: np.array(A, copy=False),
    lambda A: np.asarray(A, dtype=float),
    np.atleast_2d,
    np.sort,
    np.flip,
    lambda A: A.astype(float),
    lambda A: A.astype(float, copy=False),
    lambda A: np.clip(A, -9, 9),
    lambda A: np.split(A, 3)[0],
    np.squeeze,
    lambda A: A[:1].max(0),
    lambda A: A[:1].sum(0),
    np.abs,
]


@pytest.mark.parametrize("alias", ALIASES)
def test_a_view_stays_a_view_and_a_copy_a_copy(alias):
    def changed(A):
        other = alias(A)
        other *= 2
        other[0] += 1
        return A

    assert_same(in_floats(gated(changed, np.ones((3, 3)))), changed(np.ones((3, 3))))


def test_changes_in_place():
    def changed(A, k):
        np.fill_diagonal(A, k)
        A[k > 1] /= 4
        A[0].sort()
        k[:2], k[2] = k[1:], 6.0
        np.random.default_rng(0).shuffle(A)
        A[1].fill(True)
        return A, k

    arguments = np.arange(9.0).reshape(3, 3), np.array([3, 1, 2])
    assert_same(in_floats(gated(changed, *arguments)), changed(*arguments))
