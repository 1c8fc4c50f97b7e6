"""Near-ties decided in LogRatios for the log loss, and in long integers for floats of very different sizes.

Ties come from repetition, so equal rows share one risk and equal comparisons one answer.
"""

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from .float_risks import FloatRisks
from .grid import Grid
from .log_ratio import LogRatio
from .loss import exact_risks
from .rationals import Array


class ExactTies:
    def __init__(self, risks: FloatRisks, grid: Grid) -> None:
        self._risks, self._length = risks, len(grid)
        self._tolerance = cache(lambda k: _whole(grid[k], risks.power) if risks.power else grid[k])
        self._first_with_hash: dict[int, int] = {}
        self._twins = np.full(risks.size, -1)
        self._full_risks: dict[int, Any] = {}
        self._refund = lru_cache(1024)(partial(_refund, risks.power))

    def start(self, columns: slice, bounds: Array) -> None:
        """Find a row of least risk for each of these columns, given float bounds on that risk."""
        risks = self._risks
        self._columns, self._labels = columns, risks.labels[columns]
        self._best = np.full(len(self._labels), -1)
        seen = set()
        for span in risks.row_spans(len(risks.contenders), columns):
            rows = risks.contenders[span]
            contends = risks.contends(rows, columns, bounds)
            live = contends.any(axis=1)
            for h, where in zip(self._first_twins(rows[live]).tolist(), contends[live], strict=True):
                if h not in seen:
                    seen.add(h)
                    self._challenge(h, where)

    def _challenge(self, h: int, where: Array) -> None:
        contested = (where & (self._best >= 0)).nonzero()[0]
        self._best[where & (self._best < 0)] = h
        if len(contested):
            leads = self._ask(lambda gap, _: gap < 0, np.full(len(contested), h), contested)
            self._best[contested[leads]] = h

    def settle(self, rows: slice, source: Array, entries: Array) -> None:
        local, columns = (entries < 0).nonzero()
        twins, levels = self._first_twins(rows.start + local), ~entries[local, columns]
        # A best row has gap 0, so it enters at the first level that is not ruled out.
        pending = (twins != self._best[columns]).nonzero()[0]
        if len(pending):
            levels[pending] = self._ask(
                lambda gap, j: self._entry(gap, int(levels[pending[j]])), twins[pending], columns[pending]
            )
        entries[local, columns] = levels

    def _entry(self, gap: Any, first: int) -> int:
        if gap <= self._tolerance(first):
            return first
        return bisect_left(range(self._length), gap, first + 1, key=self._tolerance)

    def _ask(self, question: Callable[[Any, int], Any], rows: Array, columns: Array) -> Array:
        """question(gap, j) for each j, where gap is how far rows[j] trails the best so far at columns[j]."""
        held, rivals = self._risks.held[:, self._columns], self._best[columns]
        keys = rows, rivals, held[rows, columns], held[rivals, columns], self._labels[columns]
        asked, groups = _group(keys)
        lead = cache(lambda h, g: self._full_risk(h) - self._full_risk(g))
        answers = [
            question(lead(h, g) if p == q else lead(h, g) + self._refund(p, q, label), j)
            for j, h, g, p, q, label in zip(
                asked.tolist(), *(key[asked].tolist() for key in keys), strict=True
            )
        ]
        return np.array(answers)[groups]

    def _full_risk(self, h: int) -> Any:
        if h not in self._full_risks:
            problem = self._risks.problem
            row = problem.predictions[h : h + 1]
            if self._risks.zeros is not None:
                row = np.where(row == 0, 1, row)
            risk = exact_risks(row, problem.y, problem.counts, problem.loss)[0]
            self._full_risks[h] = _whole(risk, self._risks.power) if self._risks.power else risk
        return self._full_risks[h]

    def _first_twins(self, rows: Array) -> Array:
        """For each row, the first row seen that equals it."""
        table = self._risks.problem.predictions
        for h in _distinct(rows[self._twins[rows] < 0]).tolist():
            content = table[h].tobytes()
            twin = self._first_with_hash.setdefault(hash(content), h)
            self._twins[h] = twin if table[twin].tobytes() == content else h
        return self._twins[rows]


def _whole(number: Fraction | float, power: int) -> int:
    """The number in units of the least float to that power, rounded down. Every loss is whole in them."""
    above, below = number.as_integer_ratio()
    return (above << 1074 * power) // below


def _refund(power: int, p: Any, q: Any, label: float) -> int | LogRatio:
    """loss(q) - loss(p). A density of 0 counts as 1, since a finite risk never included it."""
    if not power:
        return LogRatio(Fraction(p or 1) / Fraction(q or 1))
    target = _whole(label, 1)
    return abs(_whole(q, 1) - target) ** power - abs(_whole(p, 1) - target) ** power


def _distinct(values: Array) -> Array:
    """Several times faster than np.unique, which hashes, when nearly all values are repeats."""
    ordered = np.sort(values)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def _group(keys: tuple[Array, ...]) -> tuple[Array, Array]:
    """One index from each group of positions that agree in every key, and each position's group."""
    if len(keys[0]) <= 16:
        return np.arange(len(keys[0])), np.arange(len(keys[0]))
    code, codes = np.zeros(len(keys[0]), np.int64), 1
    for key in keys:
        if key.dtype == object:
            seen: dict[tuple[int, int], int] = {}
            key = np.array([seen.setdefault(number.as_integer_ratio(), len(seen)) for number in key])
        if (key != key[0]).any():
            values = _distinct(key)
            code, codes = code * len(values) + values.searchsorted(key), codes * len(values)
            if codes > 2**31:
                code, codes = np.unique(code, return_inverse=True)[1], len(code)
    return np.unique(code, return_index=True, return_inverse=True)[1:]
