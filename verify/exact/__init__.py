"""Numbers that never round, and functions that work on them as well as on floats."""

from .number import Exact, Rational, exact

__all__ = ["Exact", "Rational", "exact"]
