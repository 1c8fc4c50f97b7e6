"""Entry levels: floats decide them where their error bounds allow, and exact arithmetic elsewhere."""

from typing import Any

import numpy as np

from .exact_ties import ExactTies
from .float_risks import FloatRisks
from .grid import Grid
from .kernels.levels import find_levels
from .problem import Problem
from .rationals import Array


class Scan:
    """Exact entry levels for some columns, one tile of rows at a time."""

    def __init__(self, problem: Problem, grid: Grid, *, leave_out: bool) -> None:
        self.risks, self._grid = FloatRisks(problem, leave_out=leave_out), grid
        self._ties: Any = None
        self.edges = np.full(len(grid) + 2, np.inf)
        self.edges[:-2] = grid.floats if self.risks.rounds else _between_steps(grid, self.risks.step)

    def move_to(self, columns: slice) -> None:
        self.columns, self.labels, self._ties_started = columns, self.risks.labels[columns], False
        self.least = self.risks.least(columns)
        # Where every risk is infinite, every hypothesis is as good as the best.
        self._hopeless = None if self.risks.zeros is None else np.isinf(self.least[1])
        if self._hopeless is not None:
            self.least[:, self._hopeless] = 0.0

    def levels(self, rows: slice) -> tuple[Array, Array]:
        """What these rows' losses came from, and their entry levels."""
        risks, least = self.risks, self.least
        source = risks.source(rows, self.columns)
        entries, scratch = np.empty(source.shape, np.int32), np.empty(least.shape)
        if find_levels(
            source, self.labels, risks.power, risks.bounds[rows], least, self.edges, entries, scratch
        ):
            self._start_ties()
            self._ties.settle(rows, source, entries)
        if self._hopeless is not None:
            entries[:, self._hopeless] = 0
        return source, entries

    def _start_ties(self) -> None:
        if self._ties is None and self.risks.power:
            from .modular_ties import modular_ties

            self._ties = modular_ties(self.risks, self._grid)
        self._ties = self._ties or ExactTies(self.risks, self._grid)
        if not self._ties_started:
            self._ties.start(self.columns, self.least)
            self._ties_started = True


def _between_steps(grid: Grid, step: float) -> Array:
    """Edges that admit the same multiples of `step` as the tolerances, and that none of them ties with."""
    return (np.floor(np.minimum(grid.floats_below(), 2.0**53 * step) / step) + 0.5) * step
