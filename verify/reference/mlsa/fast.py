"""The fast MLSA.

Nothing is sorted. On the paper's grids a hypothesis enters at one of three levels, whichever point is left
out, so two comparisons place each prediction, and it is added to that level's sum.
"""

from collections.abc import Iterator

import numpy as np

from .float_risks import spans
from .grid import Grid
from .kernels import aggregation
from .kernels.clear_rows import add_clear_rows, mark_first_levels
from .kernels.lanes import padded
from .problem import Problem
from .rationals import Array, dense, is_dense
from .scan import Scan

# The least and the most memory for sums by level; within these, a quarter of the input's.
_BUCKET_BYTES = 2**19, 5 * 2**20
# Clear rows are read in place, and added fastest when their sums stay in the second-level cache.
# A power of two would put every level's sums in the same cache sets.
_CLEAR_WIDTH = 352
_FEW_ROWS = 128  # too few to pay for the extra calls


def entry_levels(problem: Problem, grid: Grid, *, leave_out: bool) -> Array:
    scan = Scan(problem, grid, leave_out=leave_out)
    result: Array = np.empty(scan.risks.held.shape, np.int32)
    for columns in spans(result.shape[1], scan.risks.width):
        scan.move_to(columns)
        for rows in scan.risks.row_spans(len(result), columns):
            result[rows, columns] = scan.levels(rows)[1]
    return result


def level_predictions(problem: Problem, grid: Grid) -> Array:
    result = np.empty((len(grid), len(problem.y)))
    for columns, starts, inner in _inner_predictions(problem, grid):
        result[:, columns] = inner[starts, : columns.stop - columns.start].repeat(
            np.diff(starts, append=len(grid)), axis=0
        )
    return result


def medians(problem: Problem, grid: Grid, ranks: tuple[int, int]) -> Array:
    result = np.empty((len(set(ranks)), len(problem.y)))
    for columns, starts, inner in _inner_predictions(problem, grid):
        for rank, row in zip(ranks, result, strict=False):
            aggregation.select(inner, starts, len(grid), rank, row[columns], np.empty((2, len(starts))))
    return result[0] if len(result) == 1 else (result[0] + result[1]) / 2


def _inner_predictions(problem: Problem, grid: Grid) -> Iterator[tuple[slice, Array, Array]]:
    """(columns, the levels where some hypothesis may enter, a matrix with the predictions at those)."""
    scan = Scan(problem, grid, leave_out=True)
    room = min(max(problem.predictions.nbytes // 4, _BUCKET_BYTES[0]), _BUCKET_BYTES[1])
    widest = min(scan.risks.width, max(32, room // (aggregation.BYTES_PER_BUCKET * len(grid))))
    firsts = np.full(scan.risks.size, -1, np.int32)
    if scan.risks.power and problem.copies.sum() < 2**31:
        mark_first_levels(scan.risks.bounds, scan.edges, firsts)
    if len(firsts) > _FEW_ROWS and firsts.min() >= 0 and is_dense(problem.predictions):
        widest = min(widest, _CLEAR_WIDTH)
    for columns in spans(len(problem.y), widest):
        width = columns.stop - columns.start
        buckets = aggregation.empty_buckets(len(grid), width)
        scan.move_to(columns)
        _add_rows(problem, scan, firsts, buckets)
        used, sums = buckets[:2]
        starts = used[: len(grid)].nonzero()[0]
        aggregation.accumulate(starts, problem.loss == "zero_one", buckets, np.zeros((2, width)))
        yield columns, starts, sums


def _add_rows(problem: Problem, scan: Scan, firsts: Array, buckets: tuple[Array, ...]) -> None:
    """Add every row in order: a run of clear rows at once, and a tile from each row that is not clear."""
    risks, columns, table = scan.risks, scan.columns, problem.predictions
    top, height, scratch = 0, risks.tile_height(columns), padded(2, len(scan.labels), "f8")
    scratch.fill(0)
    while top < risks.size:
        tile, done = slice(top, top + height), 0
        if firsts[top] >= 0:
            if is_dense(table):
                rows, source, start = slice(top, None), table[top:], columns.start
            else:
                rows, source, start = tile, dense(table[tile, columns]), 0
            placing = scan.labels, risks.power, risks.bounds[rows], scan.least, scan.edges, firsts[rows]
            done = add_clear_rows(source, start, *placing, problem.copies[rows], buckets, scratch)
        if not done:
            values, entries = scan.levels(tile)
            values = values if risks.power else dense(table[tile, columns])
            aggregation.add_members(values, entries, problem.copies[tile], buckets)
        top += done or height
