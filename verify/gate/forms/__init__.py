"""The exact forms, by library. Importing this package lists them all. docs/exactness.md is their manual."""

from . import arrays, distributions, draws, elementary, matrices, own, python, reductions, special

__all__ = [
    "arrays",
    "distributions",
    "draws",
    "elementary",
    "matrices",
    "own",
    "python",
    "reductions",
    "special",
]
