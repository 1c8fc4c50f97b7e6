"""Strategies of matrices. Entries are dyadic, so that a structure drawn in floats is there exactly.

Plain random matrices stay clear of the corners where these bounds are tight or false. So each matrix has a
style: flat spectrum, low rank, repeated rows and so on. A case draws its sizes, scale and styles, and takes
its entries from a seed: the search widens its budget for each drawn entry, up to eightfold.
"""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st

Case = dict[str, Any]
Rng = np.random.Generator

_HADAMARD = np.kron([[1, 1], [1, -1]], [[1, 1], [1, -1]]) / 2

sizes = st.integers(1, 4)
shapes = st.sampled_from(sorted(product(range(1, 5), repeat=2), key=max))
seeds = st.integers(0, 2**16).map(np.random.default_rng)
DESIGNS = ["flat", "scattered", "scattered", "diagonal", "repeated rows", "low rank"]


def dyadic(quarters: int) -> float:
    """Close to 2^(quarters/4)."""
    return (4 + quarters % 4) / 4 * 2.0 ** (quarters // 4)


scales = st.integers(-14, 14).map(dyadic)


def halves(rng: Rng, *shape: int) -> np.ndarray:
    """Multiples of 1/2 from -2 to 2, none of them zero."""
    steps = rng.integers(-4, 4, shape)
    return (steps + (steps >= 0)) / 2


def design(rng: Rng, style: str, n: int, p: int) -> np.ndarray:
    match style:
        case "flat":
            return (_HADAMARD if n == 4 else np.eye(n)) @ np.eye(n, p)
        case "diagonal":
            return np.eye(n, p) * halves(rng, p) + 0.0
        case "repeated rows":
            return halves(rng, (n + 1) // 2, p)[np.arange(n) // 2]
        case "low rank":
            return np.outer(halves(rng, n), halves(rng, p))
    return halves(rng, n, p)


def positive_definite(rng: Rng, p: int, flat: bool) -> np.ndarray:
    """The least eigenvalue is 1, often with the others."""
    G = halves(rng, 0 if flat else int(rng.integers(min(1, p - 1), p)), p)
    return np.eye(p) + G.T @ G / 2


def covariance_root(rng: Rng, p: int) -> np.ndarray:
    """Σ^{1/2}: the identity, a multiple of it, or general."""
    style = int(rng.integers(5))
    return (
        np.eye(p) if style == 0 else dyadic(int(rng.integers(-8, 5))) * positive_definite(rng, p, style < 3)
    )


def _curvatures(rng: Rng, n: int, style: int) -> np.ndarray:
    return [np.ones(n), rng.integers(0, 9, n) / 8, rng.integers(0, 2, n) * 1.0, np.zeros(n)][style]


def _directions(rng: Rng, size: int, X: np.ndarray) -> np.ndarray:
    """Vectors on which to condition: none, the first columns of X, or any."""
    count = int(rng.integers(0, size + 1)) * int(rng.random() < 0.6)
    return X[:, :count] if rng.random() < 0.3 else halves(rng, size, count)


def _blocked(rng: Rng, p: int) -> np.ndarray:
    """The last coordinate axes, or any vectors. Where p allows, they leave something free."""
    count = int(rng.integers(1, max(2, p)))
    return np.eye(p)[:, -count:] if rng.random() < 0.6 else halves(rng, p, count)


def _setting(
    shape: tuple[int, int], style: str, scale: float, plainness: int, rng: Rng
) -> dict[str, Callable[[], Any]]:
    n, p = shape
    unit = 2.0 ** int(rng.integers(-2, 3)) if plainness else 1.0
    base = design(rng, style, n, p)
    X = unit * scale * base

    def direction() -> np.ndarray:
        return base if rng.random() < 0.5 else halves(rng, n, p)

    return {
        "X": lambda: X,
        "D": lambda: _curvatures(rng, n, [0, 0, 1, 1, 2, 3][plainness // 2]),
        "H": lambda: unit**2 * positive_definite(rng, p, flat=plainness % 2 == 0),
        "root": lambda: covariance_root(rng, p),
        "i": lambda: int(rng.integers(n)),
        "X_dot": direction,
        "Y": lambda: X + unit * direction() * 2.0 ** int(rng.integers(-6, 1)),
        "right": lambda: _directions(rng, p, base.T),
        "left": lambda: _directions(rng, n, base),
        "blocked": lambda: _blocked(rng, p),
        "kept": lambda: rng.random(p) < 0.6,
        "t": lambda: 2.0 ** int(rng.integers(-2, 12)),
    }


def settings(*names: str) -> st.SearchStrategy[Case]:
    """The named parts of the setting of Section 3 and the appendices.

    D is the diagonal, `root` is Σ^{1/2}, `X_dot` is a direction and Y is a second design. The columns of
    `right` and of `left` span the kernels of P and of Q, and those of `blocked` the range of W. `kept` marks
    a support.
    """

    def build(drawn: tuple[Any, ...]) -> Case:
        parts = _setting(*drawn)
        return {name: parts[name]() for name in names}

    return st.tuples(shapes, st.sampled_from(DESIGNS), scales, st.integers(0, 11), seeds).map(build)
