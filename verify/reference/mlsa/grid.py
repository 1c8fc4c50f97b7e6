"""Tolerance grids: checked, and kept both as floats and exactly."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ...errors import InputError
from .log_ratio import LogRatio
from .rationals import Array, nearest_float, numeric, objects, ratio


@dataclass(frozen=True)
class Grid:
    floats: Array  # Within a relative 2^-45 of the tolerances; exact ones are cut off beyond any risk.
    exact: Array | None = None  # Integer ratios and LogRatios; None if the floats are the tolerances.

    def __len__(self) -> int:
        return len(self.floats)

    def __getitem__(self, k: int) -> Any:
        """Tolerance k as a Fraction or a LogRatio."""
        if self.exact is None:
            return Fraction(self.floats[k])
        tolerance = self.exact[k]
        return tolerance if isinstance(tolerance, LogRatio) else Fraction(*tolerance)

    def floors(self, scale: int) -> list[int]:
        """floor(t * scale) for each t: an integer is at most t * scale if it is at most that."""
        ratios = map(float.as_integer_ratio, self.floats.tolist()) if self.exact is None else self.exact
        return [above * scale // below for above, below in ratios]

    def floats_below(self) -> Array:
        """The largest float that is at most each rational tolerance."""
        if self.exact is None:
            return self.floats
        nearest = map(float.as_integer_ratio, self.floats.tolist())
        above = [a * d > c * b for (a, b), (c, d) in zip(nearest, self.exact, strict=True)]
        return np.where(above, np.nextafter(self.floats, -np.inf), self.floats)

    def in_order(self) -> tuple["Grid", Array]:
        """The tolerances that are not negative, sorted, and where each one went: -1 if it is negative."""
        order = self.floats.argsort(kind="stable")
        negative = self.floats < 0
        if self.exact is not None:
            if _doubtful_steps(self.floats[order]):
                order = np.array(sorted(order.tolist(), key=self.__getitem__))
            for k in (self.floats == 0).nonzero()[0]:
                negative[k] = self[k] < 0
        kept = order[~negative[order]]
        positions = np.full(len(self), -1)
        positions[kept] = np.arange(len(kept))
        if not len(kept):
            return Grid(np.ones(1)), positions
        return Grid(self.floats[kept], None if self.exact is None else self.exact[kept]), positions


def read_tolerances(values: Any, loss: str) -> Grid:
    """Finite tolerances of any sign, in any order."""
    array = numeric(values, "grid")
    if array.ndim != 1:
        raise InputError(f"grid must be a sequence of tolerances; its shape is {array.shape}")
    if not len(array):
        raise InputError("grid is empty; it needs at least one tolerance")
    if array.dtype != object:
        floats = array.astype(np.float64)
        largest = np.abs(floats).max()
        if not largest < np.inf:
            raise InputError("grid must be finite, with no NaN")
        if largest < 2**53 or (isinstance(values, np.ndarray) and array.dtype.kind == "f"):
            return Grid(floats)
    exact = [t if type(t) is LogRatio else ratio(t, "grid") for t in values]
    if loss != "log" and LogRatio in map(type, exact):
        raise InputError(f'LogRatio tolerances need loss="log", not {loss!r}')
    estimates = [float(t) if isinstance(t, LogRatio) else nearest_float(*t) for t in exact]
    return Grid(np.array(estimates).clip(-1e300, 1e300), objects(exact))


def read_grid(values: Any, loss: str) -> Grid:
    """The grid of Algorithm 1: increasing, and not negative."""
    grid = read_tolerances(values, loss)
    if grid.floats[0] <= 0 and grid[0] < 0:
        raise InputError(f"grid must not be negative; it starts at {grid[0]}")
    for k in _doubtful_steps(grid.floats):
        if not grid[k] < grid[k + 1]:
            raise InputError(f"grid must be strictly increasing; entry {k + 1} is not above entry {k}")
    return grid


def _doubtful_steps(floats: Array) -> list[int]:
    """Where the floats do not prove that the next tolerance is larger."""
    return (floats[1:] - floats[:-1] <= abs(floats[1:]) * 2.0**-40 + 2.0**-1000).nonzero()[0].tolist()
