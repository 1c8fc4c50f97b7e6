"""Both aggregation layers on exact numbers, once the entry levels are known."""

from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate

import numpy as np

from .problem import Problem
from .rationals import Array, objects, over_one_denominator

Run = tuple[Fraction, int]
_VOTES = Fraction(0), Fraction(1)


def level_predictions(problem: Problem, entries: Array, length: int) -> Array:
    columns = [
        [value for value, span in runs for _ in range(span)] for runs in _runs(problem, entries, length)
    ]
    return np.stack([objects(column) for column in columns], axis=1)


def medians(problem: Problem, entries: Array, length: int, ranks: tuple[int, int]) -> Array:
    result = []
    for runs in _runs(problem, entries, length):
        runs.sort(key=lambda run: run[0])
        ends = list(accumulate(span for _, span in runs))
        low, high = (runs[bisect_right(ends, rank)][0] for rank in ranks)
        result.append(low if low is high else (low + high) / 2)
    return objects(result)


def _runs(problem: Problem, entries: Array, length: int) -> Iterator[list[Run]]:
    """For each point, its inner predictions as (value, number of consecutive levels that give it)."""
    table, scale = over_one_denominator(problem.predictions, "predictions")
    copies = problem.copies.astype(np.int64).tolist()
    for levels, values in zip(entries.T.tolist(), table.T.tolist(), strict=True):
        members = sorted(zip(levels, values, copies, strict=True))
        ends = [level for level, _, _ in members[1:]] + [length]
        runs = []
        mass = weighted = 0
        for (level, value, weight), end in zip(members, ends, strict=True):
            mass, weighted = mass + weight, weighted + weight * value
            if end > level:
                vote = problem.loss == "zero_one"
                inner = _VOTES[2 * weighted >= mass] if vote else Fraction(weighted, mass * scale)
                runs.append((inner, end - level))
        yield runs
