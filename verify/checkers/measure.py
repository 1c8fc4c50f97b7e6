"""How close the relations that a body returned came to failing, in floats or in exact numbers."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from ..claims.plain import encode
from ..claims.relations import Relation, relations_in
from ..claims.results import Witness
from ..exact.number import Exact, Rational, computed, may_have_wrapped
from ..exact.precision import Undecided, ledger

NEAR = 1e-12
"""Floats that are this close, relative to their size, could lie either way round."""
_NEGATION = {"<=": ">", "<": ">=", "=": "≠", "⊆": "⊄"}


@dataclass(frozen=True)
class Reading:
    """The entry that came closest to failing, among all the relations of one case."""

    kind: str
    lhs: Any
    rhs: Any
    label: str
    violated: bool
    gap: float
    """The excess, relative to the size of the sides: from -1 (slack) through 0 (tight) to 1."""
    excess: float
    """lhs - rhs, or its absolute value for an equality."""
    size: float
    ratio: float | None
    informative: bool
    rounded: bool
    """Whether a side is a float."""
    wrapped: bool = False
    """Whether a side is a NumPy integer that may have overflowed."""

    def witness(self, inputs: dict[str, Any]) -> Witness:
        relation = _NEGATION[self.kind] if self.violated else self.kind
        digits = 6 if abs(self.gap) > 1e-4 else 17
        sides = _shown(self.lhs, digits), relation, _shown(self.rhs, digits)
        return Witness({name: encode(value) for name, value in inputs.items()}, *sides, self.label)


def measure(conclusion: object, *, exactly: bool = False) -> Reading:
    readings = [
        _inclusion(relation) if relation.kind == "⊆" else _comparison(relation, exactly)
        for relation in relations_in(conclusion)
    ]
    # An inequality says how close a case came; an equality that holds says nothing.
    closest = max(readings, key=lambda r: (r.violated and r.gap > 1e-9, r.violated, _rank(r)))
    if len(readings) == 1:
        return closest
    counted = [r for r in readings if r.informative]
    ratios = [r.ratio for r in counted if r.ratio is not None]
    return replace(
        closest,
        informative=bool(counted),
        ratio=max(ratios, default=None),
        rounded=any(r.rounded for r in readings),
        wrapped=any(r.wrapped for r in readings),
    )


def _rank(reading: Reading) -> tuple[bool, bool, float]:
    return reading.informative, reading.kind != "=", reading.gap


def _inclusion(relation: Relation) -> Reading:
    lhs, rhs = relation.lhs, relation.rhs
    if isinstance(lhs, np.ndarray):
        lhs, rhs = np.broadcast_arrays(lhs, rhs)
        outside, spare, size = int((lhs & ~rhs).sum()), int((rhs & ~lhs).sum()), int(lhs.sum() + rhs.sum())
        rounded = False
    else:
        outside, spare, size = len(lhs - rhs), len(rhs - lhs), len(lhs) + len(rhs)
        rounded = any(isinstance(member, float) for member in lhs | rhs)
        ledger().rounded |= rounded
    excess = outside or -spare
    gap = excess / size if size else -1.0
    return Reading(
        "⊆", lhs, rhs, relation.label, outside > 0, gap, excess, 0, None, relation.informative, rounded
    )


def _comparison(relation: Relation, exactly: bool) -> Reading:
    kind = relation.kind
    lhs, rhs, error = _entries(relation)
    if not lhs.size:
        return Reading(
            kind, "nothing", "nothing", relation.label, False, -1.0, -math.inf, 0, None, False, False
        )
    rounded = _has_floats(lhs) or _has_floats(rhs)
    left, right, slack = _floats(lhs), _floats(rhs), _floats(error)
    if not exactly and (np.isnan(left).any() or np.isnan(right).any() or np.isnan(slack).any()):
        raise FloatingPointError(f"a side is NaN{f' in {relation.label}' if relation.label else ''}")
    if exactly:
        # A float that ties with a plain number may have been rounded onto it, in a cache or a table.
        is_plain_tie = (
            rounded and object not in (lhs.dtype, rhs.dtype) and np.isclose(left, right, NEAR, 0).any()
        )
        if (_has_floats(lhs) and _has_floats(rhs)) or slack.any() or is_plain_tie:
            ledger().rounded = True
        # A float side is passed on as the object that it is, which tells whether it was written or computed.
        lhs, rhs = (
            np.array([computed(x) for x in ([given] * len(side) if type(given) is float else side.tolist())])
            for given, side in ((relation.lhs, lhs), (relation.rhs, rhs))
        )
        if slack.any():
            excess = _floats(lhs - rhs)
        else:
            excess = np.array([_exact_excess(a, b) for a, b in zip(lhs, rhs, strict=True)])
    else:
        excess = np.where(left == right, 0.0, left - right)
        if not rounded:
            # Integers and fractions too close for floats to tell apart.
            excess = np.where(excess == 0, (lhs > rhs) * math.ulp(0) - (lhs < rhs) * math.ulp(0), excess)
    sizes = np.abs(left) + np.abs(right)
    if kind == "=":
        excess, sizes = np.abs(excess), np.full_like(sizes, sizes.max())
    violated = excess > slack
    # Balls that overlap may still differ, so they neither break a strict inequality nor bear it out.
    is_tied = kind == "<" and exactly and ledger().tied and (excess == 0).any()
    if kind == "<" and not is_tied:
        violated |= excess == 0
    gaps = np.where(np.isfinite(sizes), excess / sizes, np.sign(excess))
    gaps[np.isnan(gaps)] = 0.0 if kind == "=" or violated.any() else -1.0
    k = int(np.argmax(gaps + 4 * violated))
    has_ratio = kind != "=" and left[k] >= 0 and 0 < right[k] < math.inf
    decided = not is_tied and (kind == "=" or not slack[k] or abs(excess[k]) > slack[k])
    return Reading(
        kind,
        lhs[k],
        rhs[k],
        relation.label if lhs.size == 1 else f"{relation.label} entry {k}".strip(),
        bool(violated[k]),
        min(max(float(gaps[k]), -1.0), 1.0),  # Exact sides can differ though both underflow as floats.
        float(excess[k]),
        float(sizes[k]),
        float(left[k] / right[k]) if has_ratio else None,
        relation.informative and bool(decided),
        rounded,
        may_have_wrapped(relation.lhs) or may_have_wrapped(relation.rhs),
    )


def _entries(relation: Relation) -> list[np.ndarray]:
    sides = [np.asarray(side) for side in (relation.lhs, relation.rhs, relation.error)]
    for side in sides:
        if side.dtype.kind not in "biufO":
            raise TypeError(f"a side must be real numbers, not {side!r}")
    if sides[0].ndim and sides[1].ndim and sides[0].ndim != sides[1].ndim:
        raise ValueError(f"the sides have the shapes {sides[0].shape} and {sides[1].shape}")
    return [side.ravel() for side in (np.broadcast_arrays(*sides) if any(s.ndim for s in sides) else sides)]


def _exact_excess(lhs: Exact, rhs: Exact) -> float:
    """lhs - rhs as a float whose sign is certain, even where the difference underflows."""
    if lhs == rhs:
        return 0.0
    size = abs((lhs - rhs).approximate())
    if math.isnan(size):
        raise Undecided("a side is not a real number")
    return math.copysign(max(size, math.ulp(0)), 1 if lhs > rhs else -1)


def _has_floats(side: np.ndarray) -> bool:
    return side.dtype.kind == "f" or (side.dtype == object and any(isinstance(x, float) for x in side))


def _floats(side: np.ndarray) -> np.ndarray:
    if side.dtype != object:
        return side.astype(float, copy=False)
    return np.array([x if isinstance(x, float) else computed(x).approximate() for x in side])


def _shown(side: Any, digits: int) -> str:
    if isinstance(side, np.ndarray):
        side = [int(i[0]) if len(i) == 1 else tuple(i.tolist()) for i in np.argwhere(side)]
    if isinstance(side, list | frozenset):
        members = list(map(str, side if isinstance(side, list) else sorted(side, key=str)))
        return "{" + ", ".join(members[:20] + ["..."] * (len(members) > 20)) + "}"
    if isinstance(side, Rational | Fraction | int | np.integer):
        side = computed(side)
        if side.value.height_bits() <= 40:
            return f"{side}" if side.denominator == 1 else f"{side} (≈ {side:.6g})"
    return side if isinstance(side, str) else f"{side:.{digits}g}"
