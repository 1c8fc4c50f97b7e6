"""SciPy's optimisers, set to work on the floats of one case."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..drawing.spans import Changes, Choice
from .climb import Climb

_CLIFF = 5
"""How far below its start a climb counts a case that is rejected. A bottomless drop stalls a line search."""
_STEP = 1e-7
_WIDE = 1e3
_COARSEST = 12
_MOST_FOR_A_DENSE_HESSIAN = 64


def floats_of(choices: Sequence[Choice]) -> list[Choice]:
    return [c for c in choices if c.span.kind is float and c.span.low < c.span.high and c.size]


def grids_of(choices: Sequence[Choice]) -> list[Choice]:
    """Integers with so many values that they may stand for reals, as in k/4."""
    return [c for c in choices if c.span.kind is int and c.span.count > _COARSEST and c.span.fits_an_array]


def flattened(choices: Sequence[Choice]) -> np.ndarray:
    return np.concatenate([np.ravel(choice.value) for choice in choices] or [np.empty(0)], dtype=float)


class Box:
    """Some numbers of the best case as a vector u, with value = scale · sinh(u).

    That is nearly linear within `scale` of zero, and logarithmic beyond it.
    """

    def __init__(self, climb: Climb, choices: list[Choice], free: np.ndarray, fineness: float = 1) -> None:
        """`free` says which entries of `choices` may move. `fineness` shortens the linear part."""
        self._climb, self._start, self._floor = climb, climb.best, climb.height - _CLIFF
        self._choices, self._free = choices, free
        self._values = flattened(self._choices)
        sizes = [choice.size for choice in self._choices]
        self._ends = np.cumsum(sizes).tolist()
        spans = np.array([(*choice.span.reach, choice.span.kind is int) for choice in choices], dtype=float)
        low, high, self._is_whole = np.repeat(spans, sizes, axis=0)[free].T
        extent, least = np.maximum(-low, high), np.maximum(0, np.maximum(low, -high))
        scale = np.where(extent > _WIDE, 1, extent) * fineness
        self._scale = np.where(least > 0, np.clip(least, 1e-12 * scale, scale), scale).clip(min=1e-300)
        self.low, self.high = self._coordinates(low), self._coordinates(high)
        self.here = self._coordinates(np.nan_to_num(self._values[free])).clip(self.low, self.high)

    def _coordinates(self, values: np.ndarray) -> np.ndarray:
        return np.arcsinh(values / self._scale).clip(-700, 700)

    def depth(self, u: np.ndarray) -> float:
        """Minus the height."""
        values = self._values.copy()
        values[self._free] = self._scale * np.sinh(u)
        changes: Changes = {}
        for choice, end in zip(self._choices, self._ends, strict=True):
            own = values[end - choice.size : end]
            changes[choice] = own.reshape(choice.value.shape) if choice.is_array else own[0]
        return -max(self._climb.attempt(self._start, changes)[1], self._floor)

    def slope(self, u: np.ndarray) -> np.ndarray:
        """It is 0 toward the edge of the hypotheses, so that the other coordinates can still gain."""
        depth, slope = self.depth(u), np.zeros(len(u))
        if depth >= -self._floor:
            return slope
        steps = np.maximum(_STEP, self._is_whole / (self._scale * np.cosh(u)))
        # Inward, since a step of a whole number may not fit on the other side.
        for k, step in enumerate(np.where(u < self.low / 2 + self.high / 2, steps, -steps).tolist()):
            moved = u.copy()
            moved[k] += step
            beside = self.depth(moved)
            slope[k] = (beside - depth) / step if beside < -self._floor else 0
        return slope


def quasi_newton(box: Box, tolerance: float) -> None:
    """SLSQP's full BFGS update also follows the ridges that kinks make, but it is slow in many dimensions."""
    method = "SLSQP" if len(box.here) <= _MOST_FOR_A_DENSE_HESSIAN else "L-BFGS-B"
    _minimise(box, method, {"ftol": tolerance}, jac=box.slope)


def derivative_free(box: Box, stride: float) -> None:
    """`stride` is the share of each range that the first simplex spans."""
    steps = stride * np.minimum(box.high - box.low, 4)
    corners = box.here + np.diag(np.where(box.here + steps <= box.high, steps, -steps))
    options = {"initial_simplex": np.vstack([box.here, corners]), "adaptive": len(steps) > 2}
    _minimise(box, "Nelder-Mead", options | {"xatol": 1e-5, "fatol": 1e-6})


def _minimise(box: Box, method: str, options: dict[str, Any], **more: Any) -> None:
    from scipy.optimize import Bounds, minimize

    # The climb keeps the best case and counts the calls, so SciPy's own account of them is not needed.
    with warnings.catch_warnings(action="ignore"):
        bounds = Bounds(box.low, box.high)
        minimize(
            box.depth, box.here, method=method, bounds=bounds, options=options | {"maxiter": 10**6}, **more
        )
