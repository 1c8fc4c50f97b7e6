"""What a claim's body returns: both sides of a relation, never a bool."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np


@dataclass(frozen=True)
class Relation:
    kind: Literal["<=", "<", "=", "⊆"]
    lhs: Any
    rhs: Any
    informative: bool = True
    error: Any = 0
    label: str = ""


Conclusion = Relation | Sequence[Relation] | Mapping[str, Relation]


def at_most(lhs: Any, rhs: Any, *, informative: Any = True, error: Any = 0) -> Relation:
    """lhs <= rhs, entry by entry for arrays.

    `informative` says that this case could have failed. `error` bounds the numerical error of lhs - rhs:
    a comparison inside it is neither a violation nor informative.
    """
    return Relation("<=", lhs, rhs, bool(informative), error)


def less_than(lhs: Any, rhs: Any, *, informative: Any = True) -> Relation:
    """lhs < rhs, entry by entry for arrays."""
    return Relation("<", lhs, rhs, bool(informative))


def equal(lhs: Any, rhs: Any, *, informative: Any = True, error: Any = 0) -> Relation:
    """lhs = rhs, entry by entry for arrays. Sides that differ by at most `error` agree."""
    return Relation("=", lhs, rhs, bool(informative), error)


def subset(lhs: Iterable[Any], rhs: Iterable[Any], *, informative: Any = True) -> Relation:
    """lhs ⊆ rhs, for two collections or for two boolean masks of one shape."""
    if getattr(lhs, "dtype", None) == bool and getattr(rhs, "dtype", None) == bool:  # noqa: E721
        return Relation("⊆", lhs, rhs, bool(informative))
    return Relation("⊆", _members(lhs), _members(rhs), bool(informative))


def _members(side: Iterable[Any]) -> frozenset[Any]:
    entries = list(side)
    if not isinstance(side, Set) and entries and all(isinstance(x, bool | np.bool_) for x in entries):
        raise TypeError(
            "a list of booleans could be a mask or a collection: give subset two boolean arrays, or two sets"
        )
    return frozenset(entries)


def relations_in(conclusion: object) -> list[Relation]:
    """The relations that a body returned, all of which must hold."""
    if isinstance(conclusion, Mapping):
        return [replace(r, label=str(k)) for k, part in conclusion.items() for r in relations_in(part)]
    parts: list[Any] = list(conclusion) if isinstance(conclusion, list | tuple) else [conclusion]
    if not parts or not all(isinstance(part, Relation) for part in parts):
        raise TypeError(
            f"a claim must return at_most(...), less_than(...), equal(...) or subset(...), not {conclusion!r}"
        )
    return parts
