"""Making a counterexample small enough to check by hand: few entries, many zeros, short numbers."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from ...claims.plain import floats_in
from ..confirm import FEWER_STEPS, Decision, decide
from ..drawing.sources import Dice, Simplest
from ..drawing.spans import Changes, Choice
from .aims import Aim, closeness
from .climb import Climb
from .moves import wander
from .optimisers import Box, flattened, floats_of, quasi_newton
from .prober import Over, Point, Prober

_CLEAR = 1e-3
"""A violation that is much narrower is hard to read."""
_MOST_STARTS = 4
_MOST_PLACES = 12
_LEVELS = (1, 2, 3, 4, 5, 6, 8, 10, 20, 50, 100)
_DIGITS = 16


def simplify(prober: Prober, work: float) -> None:
    """Put a simpler case in place of the violation, if an exact run bears it out as well."""
    tally = prober.tally
    assert tally.violation is not None
    first = tally.violation[1]
    least_gap = min(_CLEAR, max((point.reading.gap for point in prober.violating.values()), default=0) / 2)

    def confirmed(point: Point) -> Decision | None:
        with suppress(Exception):
            decision = decide(prober.trial.body, prober.case(point.draw), limit=FEWER_STEPS + 2 * first.steps)
            if decision.state == "refuted" and decision.evidence in ("exact", first.evidence):
                return decision
        return None

    def fails(point: Point) -> bool:
        return point.reading.violated and point.reading.gap >= least_gap

    smallest = [point for _, point in sorted(prober.violating.items()) if fails(point)][:_MOST_STARTS]
    if (start := next(filter(confirmed, smallest), prober.first_violating)) is None:
        return
    # Floats steer. Only where they lead to a rounding error is every step confirmed.
    for accepts in fails, lambda point: fails(point) and bool(confirmed(point)):
        simplest = _Simplifier(prober, start, accepts).run(work)
        if decision := confirmed(simplest):
            tally.violation = prober.case(simplest.draw), decision
            return


class _Simplifier:
    def __init__(self, prober: Prober, start: Point, fails: Callable[[Point], bool]) -> None:
        self._prober, self._point, self._fails = prober, start, fails
        self._dice = Dice(prober.trial.seed)

    def run(self, work: float) -> Point:
        """Each stage has a budget of its own, so that a large case still ends up with short numbers."""
        for stage in self._fewer_entries, self._more_zeros, self._shorter_numbers:
            self._prober.budget = self._prober.spent + work
            with suppress(Over):
                stage()
        return self._point

    def _fewer_entries(self) -> None:
        for is_repairing in False, True:
            for place, entry in self._entries(int, in_arrays=False):
                self._lower(place, entry, is_repairing=is_repairing)

    def _more_zeros(self) -> None:
        """The other floats are optimised again, to make up for what each zero loses."""
        for place, entry in sorted(self._entries(float), key=lambda pair: abs(self._value(*pair))):
            if (choice := self._choice(place, entry)) and self._value(place, entry) != choice.span.simplest:
                point = self._changed({choice: _with_entry(choice, entry, choice.span.simplest)})
                if point and point.size <= self._point.size:
                    self._take(point if self._fails(point) else self._repaired(point), lambda _: ())
        self._fewer_entries()

    def _shorter_numbers(self) -> None:
        self._round_together(lambda choices: choices)
        for k in range(len(self._point.choices)):
            self._round_together(lambda choices: [c for c in choices[k : k + 1] if c.is_array])  # noqa: B023
        for place, entry in self._entries(int):
            self._lower(place, entry)
        for digits in range(-1, _DIGITS):
            for place, entry in self._entries(float):
                if choice := self._choice(place, entry):
                    for value in _short_neighbours(choice, self._value(place, entry), digits):
                        if self._take(self._changed({choice: _with_entry(choice, entry, value)}), _length):
                            break

    def _round_together(self, select: Callable[[list[Choice]], list[Choice]]) -> None:
        start = self._point
        if chosen := floats_of(select(start.choices)):
            for changes in _roundings(chosen):
                self._take(self._prober.probe(Simplest(), start, changes), _length)

    def _lower(self, place: int, entry: int, *, is_repairing: bool = False) -> None:
        """Bisect toward the simplest value. Where that shortens an axis, any position may give way."""
        step = math.inf
        while (choice := self._choice(place, entry)) and choice.span.kind is not float:
            value = self._value(place, entry)
            if not (step := min(step, abs(value - choice.span.simplest))):
                return
            changes = {choice: _with_entry(choice, entry, value + (step if value < 0 else -step))}
            tried = list(self._shortened(changes))
            if not any(self._take(point, _magnitude) for point in tried):
                best = max(tried, key=closeness, default=None)
                can_repair = is_repairing and best and best.size < self._point.size
                if not (best and can_repair and self._take(self._repaired(best), _magnitude)):
                    step //= 2

    def _shortened(self, changes: Changes) -> Iterator[Point]:
        size = self._point.size
        for dropped in (size, *range(min(size, _MOST_PLACES))):
            if point := self._prober.probe(Simplest(dropped), self._point, changes):
                yield point
                if point.size == size or self._fails(point):
                    return

    def _repaired(self, point: Point) -> Point:
        climb = Climb(self._prober, Simplest(), point, Aim.starting_at(point.reading, None, at_margin=False))
        floats = floats_of(point.choices)
        simplest = np.repeat([choice.span.simplest for choice in floats], [choice.size for choice in floats])
        free = np.flatnonzero(flattened(floats) != simplest)
        with climb.for_at_most(12 * len(free) if floats else 150):
            if len(free):
                quasi_newton(Box(climb, floats, free), 1e-4)
            else:
                wander(climb, self._dice, 75, keeping_size=True)
        return climb.best

    def _changed(self, changes: Changes) -> Point | None:
        return self._prober.probe(Simplest(), self._point, changes)

    def _take(self, point: Point | None, measure: Callable[[Point], tuple[Any, ...]]) -> bool:
        """With an empty measure, any case will do that is no larger."""
        if point is None:
            return False
        new, old = ((each.size, *measure(each)) for each in (point, self._point))
        if is_taken := (new < old or (len(new) == 1 and new == old)) and self._fails(point):
            self._point = point
        return is_taken

    def _entries(self, kind: type, *, in_arrays: bool = True) -> list[tuple[int, int]]:
        """The place of each choice of this kind, with each position in it. Booleans are integers."""
        return [
            (place, entry)
            for place, choice in enumerate(self._point.choices)
            if issubclass(choice.span.kind, kind) and (in_arrays or not choice.is_array)
            for entry in range(choice.size)
        ]

    def _choice(self, place: int, entry: int) -> Choice | None:
        """None if the case has since lost it."""
        choices = self._point.choices
        return choices[place] if place < len(choices) and entry < choices[place].size else None

    def _value(self, place: int, entry: int) -> Any:
        choice = self._point.choices[place]
        return choice.value.item(entry) if choice.is_array else choice.value


def _with_entry(choice: Choice, entry: int, value: Any) -> Any:
    if not choice.is_array:
        return value
    array = choice.value.copy()
    array.flat[entry] = value
    return array


def _roundings(choices: list[Choice]) -> Iterator[Changes]:
    """To a few decimals; or rescaled to whole numbers or tenths, which many bounds do not notice."""
    for decimals in range(_DIGITS // 2):
        yield {choice: np.round(choice.value, decimals) for choice in choices}
    own = {choice: np.abs(choice.value).max() or 1 for choice in choices}
    for largest in own, dict.fromkeys(choices, max(own.values())):
        for level in _LEVELS:
            for divisor in 1, 10, 100:
                if all(level / divisor <= max(-choice.span.low, choice.span.high) for choice in choices):
                    yield {c: np.rint(c.value / largest[c] * level) / divisor + 0.0 for c in choices}


def _short_neighbours(choice: Choice, value: float, digits: int) -> Iterator[float]:
    """Values with so many significant digits. Below 1 they are whole numbers, or only the simplest."""
    if digits < 0:
        near = [choice.span.simplest]
    elif not math.isfinite(value):
        near = [1.0, -1.0, *choice.span.reach]
    elif digits == 0:
        near = [1.0, -1.0, math.floor(value), math.ceil(value), 0.5]
    else:
        last = 10.0 ** (math.floor(math.log10(abs(value) or 1)) - digits + 1)
        near = [float(f"{value + shift * last:.{digits}g}") for shift in (0, -1, 1)]
    return (x for x in map(choice.span.fit, near) if _figures(x) < _figures(value))


def _figures(x: float) -> tuple[int, bool, float]:
    return (
        len(repr(abs(float(x))).removesuffix(".0")) * (x != 0),
        x < 0,
        abs(x) if float(x).is_integer() else 0,
    )


def _length(point: Point) -> tuple[Any, ...]:
    """How much there is to read: in the case itself, and then in the floats from which it was made."""
    both = floats_in(point.inputs), flattened(floats_of(point.choices)).tolist()
    return tuple(
        sum(column) for floats in both for column in zip((0, 0, 0), *map(_figures, floats), strict=True)
    )


def _magnitude(point: Point) -> tuple[Any, ...]:
    """Earlier choices come first, as they decide what follows."""
    integers = (choice for choice in point.choices if choice.span.kind is not float)
    return (
        0,
        *(sum(map(abs, np.ravel(choice.value - choice.span.simplest).tolist())) for choice in integers),
    )
