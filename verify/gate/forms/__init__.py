"""The exact forms, by library. Importing this package lists them all. docs/exactness.md is their manual."""

from . import (
    arrays,
    declarations,
    distributions,
    draws,
    elementary,
    matrices,
    own,
    python,
    reductions,
    special,
)

__all__ = [
    "arrays",
    "declarations",
    "distributions",
    "draws",
    "elementary",
    "matrices",
    "own",
    "python",
    "reductions",
    "special",
]
