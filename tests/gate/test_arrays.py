"""Behind the gate, array code gives NumPy's values, shapes and kinds of number."""

import bisect
import collections
import copy
import functools
import heapq
import itertools
import math
import operator
import random

import numpy as np
import pytest
import scipy.linalg as sla
from gate.calling import assert_same, gated
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from verify.gate.floats import in_floats

# Each takes a 3 x 3 matrix of floats, and three different integers from 0 to 5.
EXPRESSIONS = [
    lambda A, k: [
        A + k,
        A - 1,
        A * k,
        A / 4,
        A // 0.5,
        A % 0.75,
        A**2,
        -A,
        A @ k,
        k @ k,
        k**2,
        k // 2,
        k / 2,
    ],
    lambda A, k: [k & 1, k | 2, k ^ 3, k << 2, k >> 1, ~k, ~(A > 0), (A > 0) & (k > 1), divmod(k, 2)],
    lambda A, k: [
        (A > 0) + (A > 1),
        (A > 0) * 2,
        (A > 0) @ (k > 1),
        1 - (A > 0),
        (A > 0).sum(0),
        (A > 0).mean(),
    ],
    lambda A, k: [
        A[k % 3],
        A[k % 3, 0],
        A[A > 0],
        A[:, None, ::-1],
        A[np.ix_(k % 3, [0, 2])],
        A[..., -1],
        A.T,
    ],
    lambda A, k: [np.array([1, 0.5]), np.array([k, k]), np.array(k, dtype=float), np.asarray([True, 2])],
    lambda A, k: [
        A.astype(int),
        k.astype(float),
        A.astype(bool),
        np.array(k, ndmin=2),
        np.fromiter(k, float),
    ],
    lambda A, k: [
        np.zeros(3),
        np.ones((2, 1), int),
        np.full(2, 7),
        np.full(2, 0.5),
        np.empty(0),
        np.zeros(2, bool),
    ],
    lambda A, k: [
        np.zeros_like(k),
        np.ones_like(A),
        np.full_like(A, 2),
        np.empty_like(k).shape,
        np.finfo(float).eps,
    ],
    lambda A, k: [
        np.eye(3),
        np.eye(2, 3, k=1, dtype=int),
        np.identity(2),
        np.tri(3),
        np.vander(k),
        np.indices((2, 2)),
    ],
    lambda A, k: [
        np.arange(4),
        np.arange(1, 2, 0.25),
        np.arange(5, 0, -2),
        np.linspace(0, 1, 5),
        np.linspace(0, 1, 1),
    ],
    lambda A, k: [
        np.linspace(0, 1, 4, endpoint=False),
        np.logspace(0, 2, 3),
        np.geomspace(1, 8, 4),
        sla.hilbert(3),
    ],
    lambda A, k: [
        np.meshgrid(k, A[0]),
        np.broadcast_arrays(A, k),
        np.broadcast_to(k, (2, 3)),
        sla.toeplitz(k),
    ],
    lambda A, k: [
        np.r_[k, 0.5],
        np.c_[A, k],
        np.block([[A, A], [A, A]]),
        np.append(k, 0.5),
        np.insert(A[0], 1, 2),
    ],
    lambda A, k: [np.concatenate([k, A[0]]), np.stack([k, k], axis=1), np.hstack([A, A]), np.vstack([A, k])],
    lambda A, k: [
        np.column_stack([k, k]),
        np.split(A, 3),
        np.array_split(k, 2),
        np.hsplit(A, 3),
        np.vsplit(A, 3),
    ],
    lambda A, k: [
        A.reshape(1, -1),
        np.reshape(A, 9),
        np.ravel(A),
        A.flatten(),
        np.transpose(A),
        np.swapaxes(A, 0, 1),
    ],
    lambda A, k: [
        np.moveaxis(A, 0, 1),
        np.squeeze(A[:1]),
        np.expand_dims(k, 0),
        np.atleast_1d(2),
        np.atleast_2d(k),
    ],
    lambda A, k: [np.flip(A), np.fliplr(A), np.flipud(A), np.roll(k, 1), np.tile(k, 2), np.repeat(A[0], k)],
    lambda A, k: [
        np.resize(k, 5),
        np.delete(A, 1, axis=0),
        np.take(A, k),
        np.take_along_axis(A, A.argsort(), 1),
    ],
    lambda A, k: [
        np.diag(A),
        np.diag(A[0]),
        np.diagonal(A, 1),
        np.diagflat(k),
        np.triu(A),
        np.tril(A, -1),
        np.copy(A),
    ],
    lambda A, k: [np.triu_indices(3, 1), np.tril_indices(2), np.diag_indices(2), np.unravel_index(k, (2, 3))],
    lambda A, k: [
        np.shape(A),
        np.ndim(k),
        np.size(A),
        A.tolist(),
        k[0].item(),
        A[0, 0].astype(int),
        np.isscalar(A[0, 0]),
    ],
    lambda A, k: [
        A.sum(1, keepdims=True),
        np.prod(k),
        A.cumsum(0),
        np.cumprod(k),
        np.diff(A, prepend=0),
        A.trace(),
    ],
    lambda A, k: [
        A.max(0),
        A.min(axis=(0, 1)),
        np.max(k, initial=3),
        np.ptp(A, axis=1),
        A.mean(1),
        A.var(0, ddof=1),
    ],
    lambda A, k: [
        A.std(1),
        np.average(A, 0, k + 1),
        np.cov(A),
        np.cov(A, rowvar=False),
        np.corrcoef(k, k**2),
    ],
    lambda A, k: [
        np.median(A, 0),
        np.quantile(A, [0.25, 1], 1),
        np.percentile(k, 75),
        np.median(A, 1, keepdims=True),
    ],
    lambda A, k: [
        np.quantile(A, 0.375, method=name)
        for name in ("lower", "higher", "nearest", "midpoint", "inverted_cdf")
    ],
    lambda A, k: [
        A.all(),
        np.any(A > 0, 0),
        np.count_nonzero(A),
        np.nonzero(A),
        np.flatnonzero(k),
        np.argwhere(A > 0),
    ],
    lambda A, k: [
        np.bincount(k),
        np.bincount(k, A[0]),
        np.sort(A, 0),
        np.argsort(k),
        A.argmax(1),
        np.argmin(A),
    ],
    lambda A, k: [np.searchsorted(np.sort(k), A), np.unique(A, return_counts=True), np.isin(k, [1, 2])],
    lambda A, k: [np.setdiff1d(k, [1]), np.union1d(k, [1]), np.intersect1d(k, k), np.array_equal(A, A.T)],
    lambda A, k: [A.dot(k), np.vdot(A, A), np.inner(k, k), np.outer(k, A[0]), np.matmul(A, A), np.kron(A, A)],
    lambda A, k: [
        np.tensordot(A, A),
        np.einsum("ij,j->i", A, k),
        np.cross(k, A[0]),
        np.convolve(k, k),
        np.polyval(k, A),
    ],
    lambda A, k: [np.partition(A, 1)[:, 1], np.argpartition(k, 0)[0], np.interp(A, np.sort(k), A[0])],
    lambda A, k: [np.pad(A, 1), np.pad(k, (0, 2), constant_values=3), k.tolist() == k[0], [1, 2] - A[0, 0]],
    lambda A, k: [np.dot(k > 0, k > 0), np.vdot(k > 0, k > 0), np.einsum("i,i", k > 0, k > 0)],
    lambda A, k: [
        np.add(A, k),
        np.subtract.outer(k, k),
        np.multiply.reduce(A),
        np.divide(k, 2),
        np.floor_divide(k, 2),
    ],
    lambda A, k: [
        np.maximum(k, 2),
        np.maximum(k, 1.5),
        np.minimum.accumulate(A),
        np.add.accumulate(k),
        np.square(k),
    ],
    lambda A, k: [
        np.negative(k),
        np.clip(A, -1, 1),
        A.clip(0),
        np.round(A, 1),
        np.floor(A),
        np.sign(k),
        np.real(A),
    ],
    lambda A, k: [np.where(A > 0, A, 0), np.where(k > 1, 1, -1), np.where(k > 1), np.gcd(k, 4), np.lcm(k, 4)],
    lambda A, k: [np.equal(A, 0), np.not_equal(k, 1), np.less(A, k), np.less_equal(A, k), np.greater(A, k)],
    lambda A, k: [np.greater_equal(A, k), np.logical_and(A, k), np.logical_or(A, k), np.logical_xor(A, k)],
    lambda A, k: [np.logical_not(A), np.bitwise_and(k, 1), np.bitwise_or(k, 1), np.bitwise_xor(k, 1)],
    lambda A, k: [
        np.isclose(A, 0),
        np.allclose(A, A),
        np.isfinite(A),
        np.isinf(A),
        np.isnan(A),
        math.isclose(1, 1.1),
    ],
    lambda A, k: [
        np.vectorize(math.floor)(A),
        sla.solve_triangular(A + 9 * np.eye(3), k),
        np.linalg.norm(A, 1, axis=0),
    ],
    lambda A, k: [np.float64(k[0]), np.int64(A[0, 0]), list(np.ndindex(2)), A.dtype == float, k.dtype == int],
    lambda A, k: [
        isinstance(A[0, 0], float),
        f"{A[0, 0]:.3f} {k[0]:03}",
        str(0.1),
        f"{1 / 3:.2f} {math.pi:g} {0.5:.0f}",
        float("0.5"),
        float is float,
    ],
    lambda A, k: [
        sorted(A[0], key=abs),
        max(k, key=math.sqrt),
        list(map(math.floor, A[0])),
        list(filter(None, k)),
    ],
    lambda A, k: [
        list(itertools.accumulate(A[0])),
        functools.reduce(operator.truediv, k + 1),
        sum(A > 0),
        pow(3, 5, 7),
    ],
    lambda A, k: [
        math.gcd(*k),
        math.lcm(*k),
        math.isqrt(k[0]),
        math.perm(5, k[0]),
        bisect.bisect_left([0.5], k[0]),
    ],
    lambda A, k: [
        collections.Counter(A[0]).most_common(1),
        heapq.nlargest(1, k),
        copy.deepcopy(A),
        {1: 0.5}.get(1.0),
    ],
    lambda A, k: [
        (g := np.random.default_rng(k)).normal(A, 2),
        g.uniform(0, 3, 2),
        g.exponential(2),
        g.choice(A[0], 2),
    ],
    lambda A, k: [
        (g := np.random.default_rng(1)).integers(9, size=2),
        g.permutation(k),
        g.dirichlet(k + 1),
        g.random(),
    ],
    lambda A, k: [
        (g := np.random.default_rng(2)).binomial(9, 0.5),
        g.gamma(2),
        g.laplace(size=2),
        g.choice(9, p=None),
    ],
    lambda A, k: [
        (g := random.Random(3)).uniform(1, 2),
        g.gauss(1, 2),
        g.randint(1, 9),
        np.random.RandomState(0).randn(2),
    ],
]


@pytest.mark.parametrize("expression", EXPRESSIONS, ids=lambda f: f"line {f.__code__.co_firstlineno}")
@settings(max_examples=8)
@given(
    arrays(float, (3, 3), elements=st.integers(-8, 8).map(lambda k: k / 4), fill=st.nothing()),
    arrays(int, 3, elements=st.integers(0, 5), unique=True),
)
def test_an_expression_means_what_it_means_to_numpy(expression, A, k):
    assert_same(in_floats(gated(expression, A, k)), expression(A, k))
