"""Where a variable of a symbolic claim ranges."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from ...errors import InputError

Bound = int | float | Fraction | None
Point = dict[str, Fraction]
Shape = Literal["full", "symmetric", "diagonal"]

MAX_SIDE = 6


@dataclass(frozen=True)
class Interval:
    low: Fraction | None = None
    high: Fraction | None = None
    open_low: bool = False
    open_high: bool = False
    whole: bool = False
    name: str = ""

    def __contains__(self, x: Fraction) -> bool:
        above = self.low is None or (x > self.low if self.open_low else x >= self.low)
        below = self.high is None or (x < self.high if self.open_high else x <= self.high)
        return above and below and (x.denominator == 1 or not self.whole)

    @property
    def member(self) -> Fraction:
        ends = [end for end in (self.low, self.high) if end is not None]
        middle = sum(ends, Fraction(0)) / max(1, len(ends))
        return next(x for x in (*ends, middle, middle + 1, middle - 1) if x in self)


@dataclass(frozen=True)
class Matrices:
    rows: int
    columns: int
    entries: Interval
    shape: Shape

    def layout(self, name: str) -> list[list[str | None]]:
        """The variable in each place, or None for a zero."""

        def variable(i: int, j: int) -> str | None:
            if self.shape == "diagonal" and i != j:
                return None
            i, j = sorted((i, j)) if self.shape == "symmetric" else (i, j)
            return f"{name}[{i},{j}]"

        return [[variable(i, j) for j in range(self.columns)] for i in range(self.rows)]


Given = Mapping[str, Interval | Matrices]


def reals(
    low: Bound = None, high: Bound = None, *, above: Bound = None, below: Bound = None, name: str = ""
) -> Interval:
    """low <= x <= high, or strictly `above` and `below`. `name` is how a region's text spells it."""
    if (low is not None and above is not None) or (high is not None and below is not None):
        raise InputError("give each end of an interval once: low or above, and high or below")
    start, end = (
        _end(low if above is None else above, -math.inf),
        _end(high if below is None else below, math.inf),
    )
    interval = Interval(start, end, above is not None, below is not None, name=name)
    if start is not None and end is not None and (start + end) / 2 not in interval:
        raise InputError(f"the interval from {start} to {end} is empty")
    return interval


def integers(low: Bound = None, high: Bound = None, *, name: str = "") -> Interval:
    """The whole numbers with low <= n <= high."""
    ends = reals(low, high)
    if any(end is not None and end.denominator != 1 for end in (ends.low, ends.high)):
        raise InputError(f"the ends of a range of integers must be whole, not {low} and {high}")
    return Interval(ends.low, ends.high, whole=True, name=name)


def matrices(rows: int, columns: int, entries: Interval | None = None, *, shape: Shape = "full") -> Matrices:
    """Matrices of one size. The entries that `shape` leaves free range over `entries`, or all reals."""
    if not all(isinstance(side, int) and 1 <= side <= MAX_SIDE for side in (rows, columns)):
        raise InputError(f"a symbolic matrix has from 1 to {MAX_SIDE} rows and columns")
    if shape not in ("full", "symmetric", "diagonal") or (shape != "full" and rows != columns):
        raise InputError("shape must be 'full', or 'symmetric' or 'diagonal' for a square matrix")
    if not isinstance(entries, Interval | None):
        raise InputError("make a matrix's entries with reals(...) or integers(...)")
    return Matrices(rows, columns, entries or Interval(), shape)


def _end(bound: Bound, unbounded: float) -> Fraction | None:
    if bound is None or bound == unbounded:
        return None
    # A short decimal means what it says; 1 / 3 has already been rounded.
    if isinstance(bound, int | Fraction) or (
        isinstance(bound, float) and math.isfinite(bound) and float(f"{bound:.9g}") == bound
    ):
        return Fraction(str(bound))
    raise InputError(f"an interval must end at an integer, a Fraction or a short decimal, not {bound!r}")


def scalars(given: Given) -> dict[str, Interval]:
    """Every variable, with each matrix spread into its entries."""
    spread = {}
    for name, domain in given.items():
        if isinstance(domain, Interval):
            spread[name] = domain
        else:
            spread.update({entry: domain.entries for row in domain.layout(name) for entry in row if entry})
    return spread


def as_inputs(given: Given, point: Mapping[str, Any]) -> dict[str, Any]:
    """The body's arguments, with each matrix as a list of rows."""
    return {
        name: point[name]
        if isinstance(domain, Interval)
        else [[point[entry] if entry else 0 for entry in row] for row in domain.layout(name)]
        for name, domain in given.items()
    }


def as_point(given: Given, inputs: Mapping[str, Any]) -> Point | None:
    """The inverse of `as_inputs`, or None if the inputs lie outside the declared domain."""
    found = {}
    try:
        for name, domain in given.items():
            if isinstance(domain, Interval):
                found[name] = inputs[name]
                continue
            for names, row in zip(domain.layout(name), inputs[name], strict=True):
                found.update({entry: x for entry, x in zip(names, row, strict=True) if entry})
        point = {name: Fraction(*x.as_integer_ratio()) for name, x in found.items()}
    except (AttributeError, KeyError, TypeError, ValueError, ArithmeticError):
        return None
    inside = all(point[name] in interval for name, interval in scalars(given).items())
    return point if inside and as_inputs(given, point) == inputs else None
