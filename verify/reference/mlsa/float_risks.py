"""Leave-one-out risks in floats, with rigorous error bounds, read tile by tile.

No step holds more than a tile of the matrix, so any dtype and memory order costs about the same.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from .kernels import levels as kernels
from .log_ratio import log_of
from .problem import Problem, check_predictions
from .rationals import Array, dense, is_dense

Rows = slice | Array
_TILE = 2**16
_POWERS = {"log": 0, "zero_one": 1, "absolute": 1, "square": 2}
# Roundings allowed besides those of the sum itself: in a loss, in a gap, and in a tolerance's float.
_SPARE_ROUNDINGS = 512
_UNDERFLOW = 2.0**-900


def spans(length: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


class FloatRisks:
    """Bounds on every hypothesis's risk, and the columns to take out of it.

    For the full sample, the one column taken out is a point where every hypothesis has loss 0.
    """

    def __init__(self, problem: Problem, *, leave_out: bool) -> None:
        self.problem, self.power = problem, _POWERS[problem.loss]
        self.size, n = problem.predictions.shape
        by_columns = abs(problem.predictions.strides[0]) < abs(problem.predictions.strides[1])
        self.width = min(n, max(256 if by_columns else 4096, _TILE // self.size))
        self.leave_out = leave_out
        self.held = problem.predictions if leave_out else np.full((self.size, 1), float(self.power == 0))
        self.labels = problem.y if leave_out else np.zeros(1)
        self.zeros: Array | None = None  # For each row, how many sample points have density 0.
        totals = self._totals()
        risk, peak = totals[:, 0], totals[:, 1]
        # Log losses have either sign, so their sum may be far smaller than its terms.
        magnitude = risk if self.power else peak * problem.counts.sum()
        # Multiples of one power of two add without rounding for as long as 53 bits hold them.
        self.step = 2.0 ** (-self._bits * self.power)
        self.rounds = not self.power or self._bits > 52 or magnitude.max() >= 2.0**52 * self.step
        roundings = self.width + n // self.width + _SPARE_ROUNDINGS
        error = magnitude * (roundings * 2.0**-52) + _UNDERFLOW if self.rounds else np.zeros(self.size)
        self.largest_error, self.bounds = error.max(), np.empty((self.size, 3))
        self.bounds[:, 0], self.bounds[:, 1], self.bounds[:, 2] = risk - error, risk + error, peak
        possible = True if self.zeros is None else self.zeros == 0
        ceiling = (self.bounds[:, 1] + peak).min(where=possible, initial=np.inf)
        # Only these rows can have the least risk when some point is left out.
        self.contenders = (self.bounds[:, 0] - peak <= ceiling).nonzero()[0]

    def _totals(self) -> Array:
        table, y, loss = self.problem.predictions, self.problem.y, self.problem.loss
        totals = np.zeros((self.size, 2))
        self._bits = kernels.fraction_bits(y)
        # A regression in floats is checked through its losses, which saves passes over the input.
        check_first = loss in ("zero_one", "log") or table.dtype.kind != "f"
        # With nothing to copy, a tile need not fit a cache.
        in_place = not check_first and is_dense(table) and self.width == table.shape[1]
        for rows, columns in self.tiles(taller=8 if in_place else 1):
            tile = table[rows, columns]
            if check_first and not self.problem.exact:
                check_predictions(tile, loss)
            if loss == "log":
                source, zeros = self._log_losses(rows, columns)
                if zeros.any():
                    self.zeros = np.zeros(self.size) if self.zeros is None else self.zeros
                    self.zeros[rows] += zeros @ self.problem.counts[columns]
            else:
                source = dense(tile)
                if not check_first and self._bits <= 52:
                    self._bits = max(self._bits, kernels.fraction_bits(source.ravel()))
            kernels.add_risks(source, y[columns], self.problem.counts[columns], self.power, totals[rows])
        if not check_first and not totals[:, 1].max() < 1e80:
            check_predictions(table, loss)
        return totals

    def tiles(self, taller: int = 1) -> Iterator[tuple[slice, slice]]:
        for columns in spans(self.problem.predictions.shape[1], self.width):
            for rows in spans(self.size, taller * self.tile_height(columns)):
                yield rows, columns

    @staticmethod
    def tile_height(columns: slice) -> int:
        return 4 * max(1, _TILE // (4 * (columns.stop - columns.start)))

    def row_spans(self, length: int, columns: slice) -> list[slice]:
        return spans(length, self.tile_height(columns))

    def source(self, rows: Rows, columns: slice) -> Array:
        """What the kernels make held-out losses from. A loss of -inf leaves an infinite risk behind."""
        if self.power:
            return dense(self.held[rows, columns])
        losses, zeros = self._log_losses(rows, columns) if self.leave_out else (self.held[rows] - 1, False)
        return losses if self.zeros is None else np.where(self.zeros[rows, None] > zeros, -np.inf, losses)

    def least(self, columns: slice) -> Array:
        """Lower and upper bounds on the least risk without each of these columns."""
        least = np.full((2, columns.stop - columns.start), np.inf)
        for span in self.row_spans(len(self.contenders), columns):
            rows = self.contenders[span]
            kernels.lower_least(
                self.source(rows, columns), self.labels[columns], self.power, self.bounds[rows], least
            )
        return least

    def contends(self, rows: Array, columns: slice, least: Array) -> Array:
        """Where floats cannot rule out that a row has the least risk."""
        residuals = self.source(rows, columns) - self.labels[columns]
        losses = abs(residuals) ** self.power if self.power else residuals
        return self.bounds[rows, :1] - losses <= least[1]

    def _log_losses(self, rows: Rows, columns: slice) -> tuple[Array, Array]:
        """The log losses with 0 in place of infinity, and where that was done."""
        if self.problem.exact:
            losses, zeros = self._exact_log_losses
            return dense(losses[rows, columns]), np.ascontiguousarray(zeros[rows, columns])
        densities = dense(self.problem.predictions[rows, columns])
        zeros = densities == 0
        losses = np.log(densities + zeros if zeros.any() else densities)
        return np.negative(losses, out=losses), zeros

    @cached_property
    def _exact_log_losses(self) -> tuple[Array, Array]:
        table = self.problem.predictions
        ratios = [p.as_integer_ratio() for p in table.ravel().tolist()]
        losses = np.array([-log_of(above, below) if above else 0.0 for above, below in ratios])
        return losses.reshape(table.shape), np.array([not above for above, _ in ratios]).reshape(table.shape)
