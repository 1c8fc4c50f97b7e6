"""Controls for a claim that returns several bounds. `shrunk` would be refuted by the tightest one alone."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from verify import Relation, control, number

Shrink = tuple[str, float] | None


def each_shrunk(factors: dict[str, float]) -> list[Any]:
    return [control(f"{label}: right side times {f}", shrink=(label, f)) for label, f in factors.items()]


def all_of(relations: dict[str, Relation], shrink: Shrink) -> dict[str, Relation]:
    """Every relation, or for a control only the shrunk one."""
    if shrink is None:
        return relations
    label, factor = shrink
    return {label: replace(relations[label], rhs=relations[label].rhs * number(Fraction(str(factor))))}
