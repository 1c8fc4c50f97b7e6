"""The paper's formulas as printed, given b̂: the specification that the fast code is tested against.

Arrays hold floats or, with dtype object, any numbers with arithmetic and comparisons. Roots, exponentials
and logarithms use the number's own method, else mpmath's for its numbers. A Fraction has a root only if it
is a perfect square. Nothing here rounds or has a tolerance.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from ...errors import InputError, UndefinedError

Array = np.ndarray


def solve(M: Any, rhs: Any) -> Array:
    """M^-1 rhs, by Gauss-Jordan elimination with row pivoting. rhs is a vector or a matrix."""
    M, rhs = _numbers(M), _numbers(rhs)
    size = len(M)
    if M.shape != (size, size) or len(rhs) != size:
        raise InputError(f"cannot solve a system with shapes {M.shape} and {rhs.shape}")
    table = np.column_stack([M, rhs])
    # Bring integers and fractions to the type of the other entries, which may not know how to divide them.
    table = table + next((0 * v for v in table.flat if not isinstance(v, Fraction)), 0)
    for k in range(size):
        pivot = max(range(k, size), key=lambda row: abs(table[row, k]))
        if table[pivot, k] == 0:
            raise UndefinedError("the matrix is singular")
        table[[k, pivot]] = table[[pivot, k]]
        table[k, k + 1 :] = table[k, k + 1 :] / table[k, k : k + 1]
        others = np.arange(size) != k
        table[others, k + 1 :] -= np.outer(table[others, k], table[k, k + 1 :])
    return table[:, size:].reshape(rhs.shape)


def inverse(M: Any) -> Array:
    M = _numbers(M)
    return solve(M, np.eye(len(M), dtype=int).astype(M.dtype) + 0 * M)


def loss_value(t: Any, y: Any, loss: str = "square", huber_delta: Any = 1) -> Array:
    """L_y(t), elementwise."""
    return _elementwise(
        loss,
        t,
        y,
        square=lambda t, y: (t - y) ** 2 / 2,
        huber=lambda t, y: (
            (t - y) ** 2 / 2
            if abs(t - y) <= huber_delta
            else huber_delta * (2 * abs(t - y) - huber_delta) / 2
        ),
        logistic=lambda t, y: _call("log", 1 + _call("exp", t)) - y * t,
    )


def first_derivatives(t: Any, y: Any, loss: str = "square", huber_delta: Any = 1) -> Array:
    """L'_y(t), elementwise."""
    return _elementwise(
        loss,
        t,
        y,
        square=lambda t, y: t - y,
        huber=lambda t, y: 0 * t + max(-huber_delta, min(t - y, huber_delta)),
        logistic=lambda t, y: (1 - y) / (1 + _call("exp", -t)) - y / (1 + _call("exp", t)),
    )


def second_derivatives(t: Any, y: Any, loss: str = "square", huber_delta: Any = 1) -> Array:
    """L''_y(t), elementwise: the diagonal of (1.9). It is 1 at the Huber kink."""
    return _elementwise(
        loss,
        t,
        y,
        square=lambda t, y: 0 * t + 1,
        huber=lambda t, y: 0 * t + (1 if abs(t - y) <= huber_delta else 0),
        logistic=lambda t, y: 1 / (2 + _call("exp", t) + _call("exp", -t)),
    )


def support(b: Any, *, l1: Any = 0, groups: Any = None, group_weights: Any = None) -> Array:
    """Ŝ of Examples 1.2 and 1.3, as indices. A coordinate whose penalty has no kink is always in it."""
    nonzero = np.array([bool(value != 0) for value in b], dtype=bool)
    inside = nonzero.copy() if l1 != 0 else np.ones(len(nonzero), bool)
    for _, members in _groups(groups, group_weights):
        inside[members] &= nonzero[members].any()
    return inside.nonzero()[0]


def penalty_gradient(
    b: Any, *, l1: Any = 0, l2: Any = 0, groups: Any = None, group_weights: Any = None
) -> Array:
    """The gradient of R on the support, and zero elsewhere."""
    b = _numbers(b)
    gradient = b * l2 + np.array([l1 if v > 0 else -l1 if v < 0 else 0 for v in b], dtype=b.dtype)
    for weight, G in _groups(groups, group_weights):
        if any(value != 0 for value in b[G]):
            gradient[G] += b[G] * weight / _call("sqrt", b[G] @ b[G])
    return gradient


def penalty_hessian(
    b: Any, *, l1: Any = 0, l2: Any = 0, groups: Any = None, group_weights: Any = None
) -> Array:
    """The Hessian of R on the support: an |Ŝ| x |Ŝ| matrix."""
    b = _numbers(b)
    hessian = np.eye(len(b), dtype=int).astype(b.dtype) * l2
    for weight, G in _groups(groups, group_weights):
        if any(value != 0 for value in b[G]):
            projection = np.eye(len(G), dtype=int).astype(b.dtype) - np.outer(b[G], b[G]) / (b[G] @ b[G])
            hessian[np.ix_(G, G)] += projection * weight / _call("sqrt", b[G] @ b[G])
    S = support(b, l1=l1, groups=groups, group_weights=group_weights)
    return hessian[np.ix_(S, S)]


def a_hat(X: Any, D: Any, hessian: Any, support: Any = None) -> Array:
    """Examples 1.1-1.3: (X_S' diag(D) X_S + hessian)^-1 on the support S, and zero elsewhere."""
    X, D = _numbers(X), _numbers(D)
    S = np.arange(X.shape[1]) if support is None else np.asarray(support, dtype=int)
    block = inverse(X[:, S].T @ (D[:, None] * X[:, S]) + _numbers(hessian))
    A = np.zeros((X.shape[1],) * 2, dtype=block.dtype)
    A[np.ix_(S, S)] = block
    return A


def quadratic_forms(X: Any, A: Any) -> Array:
    """h_i = x_i'Âx_i."""
    X = _numbers(X)
    return ((X @ _numbers(A)) * X).sum(axis=1)


def alo_weights(X: Any, D: Any, A: Any) -> Array:
    """W_i = h_i / (1 - D_ii h_i)."""
    h = quadratic_forms(X, A)
    slack = 1 - _numbers(D) * h
    for row, value in enumerate(slack):
        if value == 0:
            raise UndefinedError(f"ALO is undefined for row {row} (counting from 0): its leverage is 1")
    return h / slack


def alo_predictions(
    X: Any,
    y: Any,
    b: Any,
    *,
    loss: str = "square",
    l1: Any = 0,
    l2: Any = 0,
    groups: Any = None,
    group_weights: Any = None,
    huber_delta: Any = 1,
    b0: Any = None,
    sample_weight: Any = None,
) -> Array:
    """x_i'b̂ + L'_i W_i of (1.7). b0 is the fitted intercept, or None for a model without one."""
    X, b = _numbers(X), _numbers(b)
    t = X @ b if b0 is None else X @ b + b0
    w = 1 if sample_weight is None else _numbers(sample_weight)
    score = first_derivatives(t, y, loss, huber_delta) * w
    D = second_derivatives(t, y, loss, huber_delta) * w
    Z = X[:, support(b, l1=l1, groups=groups, group_weights=group_weights)]
    hessian = penalty_hessian(b, l1=l1, l2=l2, groups=groups, group_weights=group_weights)
    if b0 is not None:
        Z = np.column_stack([Z, 0 * t + 1])
        bordered = np.zeros((Z.shape[1],) * 2, dtype=hessian.dtype) + 0 * t[:1]
        bordered[:-1, :-1], hessian = hessian, bordered
    return t + score * alo_weights(Z, D, a_hat(Z, D, hessian))


def _numbers(values: Any) -> Array:
    """An array on which division is exact unless it already holds floats."""
    array = np.asarray(values)
    if array.dtype.kind == "f":
        return array
    result = np.empty(array.shape, dtype=object)
    for index, v in np.ndenumerate(array):
        result[index] = Fraction(int(v)) if isinstance(v, int | np.integer | np.bool_) else v
    return result


def _groups(groups: Any, group_weights: Any) -> list[tuple[Any, Array]]:
    labels = np.asarray([] if groups is None else groups, dtype=int)
    weighted = (k for k in np.unique(labels).tolist() if group_weights[k] != 0)
    return [(group_weights[k], (labels == k).nonzero()[0]) for k in weighted]


def _elementwise(loss: str, t: Any, y: Any, **formulas: Callable[[Any, Any], Any]) -> Array:
    if loss not in formulas:
        raise InputError(f"loss must be 'square', 'huber' or 'logistic', not {loss!r}")
    t = _numbers(t)
    return np.asarray(np.frompyfunc(formulas[loss], 2, 1)(t, _numbers(y)), dtype=t.dtype)


def _call(name: str, x: Any) -> Any:
    if isinstance(x, float | np.floating):
        return getattr(np, name)(x)
    if hasattr(x, "_mpf_"):
        return getattr(x.context, name)(x)
    if hasattr(x, name):
        return getattr(x, name)()
    if name == "sqrt":
        root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
        if root**2 == x:
            return root
    if name == "exp" and x == 0:
        return Fraction(1)
    raise InputError(f"{name}({x}) is not rational: use a number type that has a .{name}() method")
