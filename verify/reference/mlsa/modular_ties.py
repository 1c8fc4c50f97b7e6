"""Near-ties of the 0-1, absolute and square losses, decided in compiled 128-bit arithmetic."""

import math

import numpy as np

from .float_risks import FloatRisks, spans
from .grid import Grid
from .kernels import levels, modular
from .rationals import Array, dense


def modular_ties(risks: FloatRisks, grid: Grid) -> "ModularTies | None":
    """None if 128 bits cannot span both the rounding error and the last bit of the input."""
    if not risks.power:
        return None
    table = risks.problem.predictions
    bits = max(levels.fraction_bits(dense(table[tile]).ravel()) for tile in risks.tiles())
    bits = max(bits, levels.fraction_bits(risks.problem.y))
    error = risks.largest_error
    return ModularTies(risks, grid, bits, error) if math.log2(error) + bits * risks.power < 120 else None


class ModularTies:
    def __init__(self, risks: FloatRisks, grid: Grid, bits: int, error: float) -> None:
        self._risks, self._bits = risks, bits
        self._labels = _scaled(risks.problem.y, bits)
        self._held_labels = self._labels if risks.leave_out else _scaled(risks.labels, bits)
        self._residues, self._known = np.zeros((risks.size, 2), np.int64), np.zeros(risks.size, bool)
        if grid.exact is None:
            self._edges = _scaled(grid.floats, bits * risks.power)
        else:
            words = [(t % 2**64, (t >> 64) % 2**64) for t in grid.floors(1 << bits * risks.power)]
            self._edges = np.array(words, np.uint64).view(np.int64)
        # A gap is known to within 4 errors, so it cannot be in doubt at two tolerances 16 errors apart.
        self._close = np.zeros(len(grid), bool)
        self._close[:-1] = grid.floats[1:] <= grid.floats[:-1] + 16 * error

    def start(self, columns: slice, bounds: Array) -> None:
        """Find the least risks of these columns, given float bounds on them."""
        risks = self._risks
        self._columns = columns
        self._loss = risks.labels[columns], self._held_labels[columns], risks.power, self._bits
        self._least = np.zeros((columns.stop - columns.start, 3), np.int64)
        for span in risks.row_spans(len(risks.contenders), columns):
            rows = risks.contenders[span]
            contends = risks.contends(rows, columns, bounds)
            self._learn(rows[contends.any(axis=1)])
            modular.lower_least(
                risks.source(rows, columns), *self._loss, self._residues[rows], contends, self._least
            )

    def settle(self, rows: slice, source: Array, entries: Array) -> None:
        self._learn(rows.start + (entries.min(axis=1) < 0).nonzero()[0])
        modular.settle(
            source, *self._loss, self._residues[rows], self._least, self._edges, self._close, entries
        )

    def _learn(self, rows: Array) -> None:
        """Compute the full-sample risks of the rows that lack one."""
        rows = rows[~self._known[rows]]
        if not len(rows):
            return
        problem, power = self._risks.problem, self._risks.power
        residues = np.zeros((len(rows), 2), np.int64)
        for columns in spans(len(problem.y), self._risks.width):
            sample = problem.y[columns], self._labels[columns], problem.counts[columns]
            for span in self._risks.row_spans(len(rows), columns):
                tile = dense(problem.predictions[rows[span], columns])
                modular.add_risks(tile, *sample, power, self._bits, residues[span])
        self._residues[rows], self._known[rows] = residues, True


def _scaled(values: Array, bits: int) -> Array:
    residues = np.empty((len(values), 2), np.int64)
    modular.scale(values, bits, residues)
    return residues
