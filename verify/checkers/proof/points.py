"""A statement at single points: where to look, and what is true there."""

import itertools
import random
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ...exact.precision import LADDER
from .balls import Values
from .domains import Interval, Point
from .statement import Goal, Statement
from .terms import Term

SAMPLES = 48
MAX_LISTED = 2000

Steps = tuple[int | Fraction, ...]
_WHOLE_STEPS: Steps = (0, 1, 2, 3, 7, 100, 10**6)
_REAL_STEPS: Steps = (0, 1, 2, Fraction(1, 2), 4, 10, Fraction(1, 1000), 1000)
_SHARES: Steps = (0, 1, *(Fraction(k, 1000) for k in (500, 250, 750, 1, 999)))


@dataclass(frozen=True)
class Finding:
    state: Literal["outside", "unclear", "undefined", "violated", "holds", "tied"]
    """`tied`: the point meets the hypotheses, but the balls around the sides of a goal overlap."""
    point: Point
    values: Values
    goal: Goal | None = None


def examine(statement: Statement, point: Point, ladder: tuple[int, ...] = LADDER) -> Finding:
    for bits in ladder:
        finding = _at(statement, point, Values(point, bits))
        if finding.state not in ("unclear", "tied"):
            break
    return finding


def _at(statement: Statement, point: Point, values: Values) -> Finding:
    def truths(conditions: tuple[Term, ...]) -> set[bool | None]:
        return set(map(values.truth, conditions))

    if False in (met := truths(statement.hypotheses)):
        return Finding("outside", point, values)
    if False in (defined := truths(statement.defined)):
        return Finding("undefined", point, values)
    if None in met | defined:
        return Finding("unclear", point, values)
    goals = [values.truth(goal.comparison) for goal in statement.goals]
    if False in goals:
        return Finding("violated", point, values, statement.goals[goals.index(False)])
    return Finding("tied" if None in goals else "holds", point, values)


def samples(variables: dict[str, Interval]) -> list[Point]:
    """The same few points in every run: ends, small values and extreme ones, the plainest first."""
    choices = [_landmarks(interval) for interval in variables.values()]
    if len(choices) <= 2:
        picks = set(itertools.product(*(range(len(each)) for each in choices)))
    else:
        draw = random.Random(0).random
        picks = {
            tuple(int(len(each) * draw() ** (k / 16)) for each in choices) for k in range(8, 8 + SAMPLES)
        }
        picks.add((0,) * len(choices))
    return [
        {name: each[k] for name, each, k in zip(variables, choices, pick, strict=True)}
        for pick in sorted(picks, key=lambda pick: (sum(pick), pick))
    ]


def _landmarks(interval: Interval) -> list[Fraction]:
    low, high = interval.low, interval.high
    steps = _WHOLE_STEPS if interval.whole else _REAL_STEPS
    if low is not None and high is not None:
        values = [low + (high - low) * share for share in _SHARES]
    elif low is not None:
        values = [low + step for step in steps]
    elif high is not None:
        values = [high - step for step in steps]
    else:
        values = [Fraction(sign * step) for step in (1, *steps) for sign in (1, -1)]
    values = [Fraction(round(x)) if interval.whole else x for x in values]
    return [x for x in dict.fromkeys(values) if x in interval]


def every_point(variables: dict[str, Interval]) -> list[Point] | None:
    """The whole domain, if it is finite and small. With no variables it is one point."""
    ranges, size = [], 1
    for interval in variables.values():
        if interval.low is None or interval.high is None or not interval.whole:
            return None
        ranges.append(range(int(interval.low), int(interval.high) + 1))
        size *= int(interval.high - interval.low) + 1
    if size > MAX_LISTED:
        return None
    return [dict(zip(variables, map(Fraction, values), strict=True)) for values in itertools.product(*ranges)]
