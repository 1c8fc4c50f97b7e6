"""How close the relations that a body returned came to failing, in floats or in exact numbers."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ..claims.plain import encode
from ..claims.relations import Relation, relations_in
from ..claims.results import Witness
from ..exact.number import Exact, Rational, exact, real
from ..exact.precision import Undecided, spend
from ..exact.raw import known_order, require_tie

TIE = 1e-9
"""Floats that are this close, relative to their size, could lie either way round."""
_TIE_IN_SINGLE_PRECISION = 1e-4
_NOISE = 1e-12
"""What rounding leaves of a zero, relative to the largest entry beside it."""
_UNDERFLOW = 1e-300
_PLAIN = {float, np.float64, int, np.int64}
_NEGATION = {"<=": ">", "<": ">=", "=": "≠", "⊆": "⊄"}


@dataclass(frozen=True)
class Reading:
    """The entry that came closest to failing, among all the relations of one case."""

    kind: str
    lhs: Any
    rhs: Any
    label: str
    violated: bool
    """Never through a tie or an overflow."""
    gap: float
    """The excess, relative to the size of the sides: from -1 (slack) through 0 (tight) to 1."""
    excess: float
    """lhs - rhs, or its absolute value for an equality."""
    ratio: float | None
    informative: bool
    open: bool = False
    """Whether this arithmetic leaves some entry open: a tie, an overflow, or one inside its error bar."""
    could_inform: bool = False
    """Whether the body marked the case as informative, whatever the arithmetic made of it."""
    has_error_bar: bool = False
    each: tuple["Reading", ...] = ()
    """Where the body returned several relations, the reading of each."""

    @property
    def size(self) -> float:
        """|lhs| + |rhs|, or 0 where that is not known."""
        return abs(self.excess / self.gap) if self.gap else 0

    @property
    def ties_a_strict_bound(self) -> bool:
        return self.kind == "<" and self.excess == 0 and math.isfinite(_nearest(self.lhs))

    def witness(self, inputs: dict[str, Any]) -> Witness:
        relation = _NEGATION[self.kind] if self.violated else self.kind
        digits = 6 if abs(self.gap) > 1e-4 else 17
        lhs, rhs = _shown(self.lhs, digits), _shown(self.rhs, digits)
        if (
            self.violated
            and self.kind != "⊆"
            and lhs == rhs
            and (apart := exact(self.lhs) - exact(self.rhs)).value != 0
        ):
            lhs = f"{rhs} {'+' if apart.value > 0 else '-'} {abs(apart).digits(3)}"
        sides = lhs, relation, rhs
        return Witness({name: encode(value) for name, value in inputs.items()}, *sides, self.label)


class _Entries(NamedTuple):
    """What an arithmetic says of each entry of a relation."""

    excess: np.ndarray
    gaps: np.ndarray
    violated: np.ndarray
    open: np.ndarray
    informative: np.ndarray


def in_floats(conclusion: object) -> Reading:
    return _measure(conclusion, _compare_floats)


def exactly(conclusion: object) -> Reading:
    """Raises `Undecided` where a higher precision could say more."""
    return _measure(conclusion, _compare_exactly)


def _measure(conclusion: object, compare: Callable[..., _Entries]) -> Reading:
    readings = [
        _inclusion(relation) if relation.kind == "⊆" else _comparison(relation, compare)
        for relation in relations_in(conclusion)
    ]
    closest = max(readings, key=_rank)
    if compare is _compare_exactly and not closest.violated:
        for reading in readings:
            if reading.open and not reading.has_error_bar:
                require_tie(real(reading.lhs).value, real(reading.rhs).value)
    if len(readings) == 1:
        return closest
    counted = [r for r in readings if r.could_inform]
    return replace(
        closest,
        informative=any(r.informative for r in readings),
        could_inform=bool(counted),
        ratio=max((r.ratio for r in counted if r.ratio is not None), default=None),
        open=any(r.open for r in readings),
        each=tuple(readings),
    )


def _rank(reading: Reading) -> tuple[bool, bool, bool, bool, float]:
    """An inequality says how close a case came; an equality that holds says nothing."""
    is_wide = reading.violated and reading.gap > TIE
    return is_wide, reading.violated, reading.could_inform, reading.kind != "=", reading.gap


def _inclusion(relation: Relation) -> Reading:
    lhs, rhs = relation.lhs, relation.rhs
    if isinstance(lhs, np.ndarray):
        lhs, rhs = np.broadcast_arrays(lhs, rhs)
        outside, spare, size = int((lhs & ~rhs).sum()), int((rhs & ~lhs).sum()), int(lhs.sum() + rhs.sum())
    else:
        outside, spare, size = len(lhs - rhs), len(rhs - lhs), len(lhs) + len(rhs)
    excess, marked = outside or -spare, relation.informative
    gap = excess / size if size else -1.0
    return Reading("⊆", lhs, rhs, relation.label, outside > 0, gap, excess, None, marked, could_inform=marked)


def _comparison(relation: Relation, compare: Callable[..., _Entries]) -> Reading:
    kind = relation.kind
    if compare is _compare_floats and (reading := _far_apart(relation)):
        return reading
    lhs, rhs, error = _entries(relation)
    if not lhs.size:
        return Reading(kind, "nothing", "nothing", relation.label, False, -1.0, -math.inf, None, False)
    found = compare(relation, lhs, rhs, error)
    # Between balls an open entry must be shown, since it decides whether the precision rises.
    first = 8 * found.violated + 4 * (found.open & (compare is _compare_exactly))
    k = int(np.argmax(found.gaps + first))
    return Reading(
        kind,
        lhs[k],
        rhs[k],
        relation.label if lhs.size == 1 else f"{relation.label} entry {k}".strip(),
        bool(found.violated[k]),
        float(found.gaps[k]),
        float(found.excess[k]),
        _ratio(lhs[k], rhs[k]) if kind != "=" else None,
        relation.informative and bool(found.informative.any()),
        bool(found.open.any()),
        relation.informative and bool(found.informative[k] or not _is_positive(error[k])),
        _is_positive(error[k]),
    )


def _far_apart(relation: Relation) -> Reading | None:
    """Two plain numbers that are nowhere near a tie. An optimiser meets little else, and arrays are slow."""
    lhs, rhs = relation.lhs, relation.rhs
    if not {type(lhs), type(rhs), type(relation.error)} <= _PLAIN or relation.error or relation.kind == "=":
        return None
    left, right = _nearest(lhs), _nearest(rhs)
    excess, size = left - right, abs(left) + abs(right)
    if not (2 * TIE < size < math.inf and abs(excess) > TIE * size):
        return None
    marked = relation.informative
    figures = excess > 0, excess / size, excess, _ratio(left, right)
    return Reading(relation.kind, lhs, rhs, relation.label, *figures, marked, could_inform=marked)


def _is_positive(x: Any) -> bool:
    return bool((x.value if isinstance(x, Exact) else x) > 0)


def _ratio(lhs: Any, rhs: Any) -> float | None:
    if isinstance(lhs, Exact) or isinstance(rhs, Exact):
        lhs, rhs = real(lhs), real(rhs)
        is_defined = not lhs.value < 0 and rhs.value > 0 and abs(rhs.value) != exact(math.inf).value
        return max((lhs / rhs).approximate(), 0.0) if is_defined else None
    left, right = _nearest(lhs), _nearest(rhs)
    return left / right if left >= 0 and 0 < right < math.inf else None


def _entries(relation: Relation) -> list[np.ndarray]:
    # NumPy alone would round the integers of [-1, 3**40].
    given = relation.lhs, relation.rhs, relation.error
    sides = [np.array(side, dtype=object) if _has_integers(side) else np.asarray(side) for side in given]
    for side in sides:
        if side.dtype.kind not in "biufO":
            raise TypeError(f"a side must be real numbers, not {side!r}")
    if sides[0].ndim and sides[1].ndim and sides[0].ndim != sides[1].ndim:
        raise ValueError(f"the sides have the shapes {sides[0].shape} and {sides[1].shape}")
    return [side.ravel() for side in (np.broadcast_arrays(*sides) if any(s.ndim for s in sides) else sides)]


def _has_integers(side: Any) -> bool:
    return isinstance(side, list | tuple) and any(type(x) is int or _has_integers(x) for x in side)


def ties(left: np.ndarray, right: np.ndarray, share: float = TIE) -> tuple[np.ndarray, np.ndarray]:
    """Where floats cannot be told apart: by their relative difference, and as noise around zero."""
    sizes = np.maximum(np.abs(left), np.abs(right))
    noise = _NOISE * (share / TIE) * sizes.max(initial=0, where=np.isfinite(sizes))
    around_zero = np.where((left == 0) | (right == 0), max(share, noise), min(share, noise))
    return np.abs(left - right) <= share * sizes, (sizes <= around_zero) | (sizes < _UNDERFLOW)


def _compare_floats(relation: Relation, lhs: np.ndarray, rhs: np.ndarray, error: np.ndarray) -> _Entries:
    kind, (left, right, slack) = relation.kind, map(_floats, (lhs, rhs, error))
    if np.isnan(left).any() or np.isnan(right).any() or np.isnan(slack).any():
        raise FloatingPointError(f"a side is NaN{f' in {relation.label}' if relation.label else ''}")
    excess = np.where(left == right, 0.0, left - right)
    excess, sizes = np.abs(excess) if kind == "=" else excess, np.abs(left) + np.abs(right)
    is_finite = np.isfinite(left) & np.isfinite(right)
    if _has_floats(lhs) or _has_floats(rhs):
        is_single = np.float32 in (lhs.dtype, rhs.dtype)
        is_near, is_noise = ties(left, right, _TIE_IN_SINGLE_PRECISION if is_single else TIE)
        is_noise &= slack == 0  # A stated error says what the noise is.
        is_open = is_near | is_noise | ~is_finite
        violated = (excess > slack) & ~is_open
        gaps = np.where(is_noise & (excess > 0), np.minimum(excess, TIE), excess / sizes)
    else:
        # Floats may have decided these integers, so their ties are open too.
        is_open = lhs == rhs
        beyond = ~is_open if kind == "=" else lhs >= rhs if kind == "<" else lhs > rhs
        violated, gaps = np.where(slack > 0, excess > slack, beyond), excess / sizes
    gaps = np.where(is_finite, gaps, np.sign(excess))
    gaps[np.isnan(gaps)] = 0.0 if kind != "<=" else -1.0
    informative = (
        is_finite if kind == "=" else violated | (~is_open & ((slack == 0) | (np.abs(excess) > slack)))
    )
    return _Entries(excess, gaps, violated, is_open, informative)


def _compare_exactly(relation: Relation, lhs: np.ndarray, rhs: np.ndarray, error: np.ndarray) -> _Entries:
    spend(4 * lhs.size)
    rows = [_compare_one(relation.kind, *map(real, entry)) for entry in zip(lhs, rhs, error, strict=True)]
    return _Entries(*map(np.array, zip(*rows, strict=True)))


def _compare_one(kind: str, lhs: Exact, rhs: Exact, error: Exact) -> tuple[float, float, bool, bool, bool]:
    order = known_order(lhs.value, rhs.value)
    if order is not None and (lhs.is_infinite() or rhs.is_infinite()):
        order = abs(order) if kind == "=" else order
        return order * math.inf if order else 0.0, order, order > 0 or (kind, order) == ("<", 0), False, True
    difference = abs(lhs - rhs) if kind == "=" else lhs - rhs
    excess = difference.approximate() if order else 0.0
    if order is None and not difference.value.is_finite():
        raise Undecided("a side is not a real number")
    size = abs(lhs) + abs(rhs)
    gap = (difference / size).approximate() if order else 0.0 if kind != "<=" or size.value > 0 else -1.0
    gap = gap if math.isfinite(gap) else math.copysign(1, excess)
    fails = order is not None and {"<=": order > 0, "<": order >= 0, "=": order != 0}[kind]
    if error.value > 0:
        is_outside_bar = known_order(abs(difference).value, error.value) == 1
        is_open = order is None or (fails and not is_outside_bar)
        return excess, gap, fails and is_outside_bar, is_open, kind == "=" or is_outside_bar
    # Balls that overlap may still differ, so they neither break a strict inequality nor bear it out.
    return excess, gap, fails, order is None, order is not None or kind != "<"


def _has_floats(side: np.ndarray) -> bool:
    is_float = (isinstance(x, float | np.floating) for x in side)
    return side.dtype.kind == "f" or (side.dtype == object and any(is_float))


def _floats(side: np.ndarray) -> np.ndarray:
    return np.array(list(map(_nearest, side))) if side.dtype == object else side.astype(float, copy=False)


def _nearest(x: Any) -> float:
    is_machine_number = isinstance(x, (float, np.floating, np.integer)) or (type(x) is int and abs(x) < 2**63)
    return float(x) if is_machine_number else exact(x).approximate()


def _shown(side: Any, digits: int) -> str:
    if isinstance(side, np.ndarray):
        side = [int(i[0]) if len(i) == 1 else tuple(i.tolist()) for i in np.argwhere(side)]
    if isinstance(side, list | frozenset):
        members = list(map(str, side if isinstance(side, list) else sorted(side, key=str)))
        return "{" + ", ".join(members[:20] + ["..."] * (len(members) > 20)) + "}"
    if isinstance(side, str | float | np.floating):
        return side if isinstance(side, str) else f"{side:.{min(digits, 17)}g}"
    if isinstance(side := exact(side), Rational):
        fraction = Fraction(side.numerator, side.denominator)
        if side.value.height_bits() <= (40 if digits == 6 or fraction.denominator > 1 else 200):
            if fraction.denominator == 1:
                return str(fraction)
            return f"{side:.9g}" if Fraction(f"{side:.9g}") == fraction else f"{side} (≈ {side:.6g})"
    return side.digits(digits)
