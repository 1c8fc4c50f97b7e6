"""Hypothesis strategies for what bounds speak of. docs/strategies.md is the manual.

A size is a number, or a strategy of numbers. Every entry is drawn on its own, so an optimiser can move it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from .errors import InputError
from .linalg.constructions import gram, normalised, reflections

__all__ = [
    "finite_classes",
    "matrices",
    "orthogonal_matrices",
    "psd_matrices",
    "regression_problems",
    "simplices",
    "vectors",
]

Size = int | st.SearchStrategy[int]
Numbers = st.SearchStrategy[Any]
Arrays = st.SearchStrategy[np.ndarray]
Arguments = st.SearchStrategy[dict[str, Any]]

_ENTRIES = st.floats(-3, 3)
_BITS = st.integers(0, 1)
_SMALL = st.integers(1, 4)
_PREDICTIONS = {
    "zero_one": _BITS,
    **dict.fromkeys(("absolute", "square"), st.floats(0, 1)),
    "log": st.floats(0.001, 1),
}
_ROWS = st.integers(2, 6)
_RIDGE_TERMS = st.floats(0.1, 10)


def vectors(size: Size, *, entries: Numbers = _ENTRIES) -> Arrays:
    """Arrays of floats with one axis."""
    return _sized(lambda n: arrays(float, n, elements=entries), size=size)


def matrices(rows: Size, columns: Size, *, entries: Numbers = _ENTRIES) -> Arrays:
    """Arrays of floats with two axes."""
    return _sized(lambda *shape: arrays(float, shape, elements=entries), rows=rows, columns=columns)


def simplices(size: Size, *, least: float = 0) -> Arrays:
    """Probability vectors with no entry below `least`."""

    def of_size(n: int) -> Arrays:
        if not (n >= 1 and 0 <= least * n <= 1):
            raise InputError(f"no {n} probabilities of at least {least} sum to 1")
        return st.builds(normalised, vectors(n, entries=st.floats(0, 1)), st.just(least))

    return _sized(of_size, size=size)


def psd_matrices(
    size: Size, *, rank: Size | None = None, least: float = 0, entries: Numbers = _ENTRIES
) -> Arrays:
    """G G' + least · I, where G has `rank` columns of `entries`. By default G is square."""
    if not least >= 0:
        raise InputError(f"least must not be negative, but is {least}")

    def of_size(n: int) -> Arrays:
        return st.builds(gram, matrices(n, n if rank is None else rank, entries=entries), st.just(least))

    return _sized(of_size, size=size)


def orthogonal_matrices(size: Size) -> Arrays:
    """Rotations and reflections."""

    def of_size(n: int) -> Arrays:
        # The number of reflections decides the sign of the determinant.
        return matrices(st.integers(max(0, n - 1), n), n, entries=st.floats(-1, 1)).map(reflections)

    return _sized(of_size, size=size)


def finite_classes(
    members: Size = _SMALL,
    points: Size = _SMALL,
    *,
    loss: str = "zero_one",
    entries: Numbers | None = None,
    most_count: int = 10**6,
    most_copies: int = 1,
) -> Arguments:
    """Keywords of `mlsa_predict`, all but the grid: `predictions`, `y`, `loss`, `counts` and `copies`.

    Each point occurs up to `most_count` times, and each member up to `most_copies` times.
    """
    _require_one_of(loss, _PREDICTIONS)
    values, kind = _PREDICTIONS[loss] if entries is None else entries, int if loss == "zero_one" else float

    def of_size(m: int, n: int) -> Arguments:
        parts = {
            "predictions": arrays(kind, (m, n), elements=values),
            "y": st.none() if loss == "log" else arrays(kind, n, elements=values),
            "loss": st.just(loss),
            "counts": arrays(int, n, elements=st.integers(1, most_count)),
            "copies": arrays(int, m, elements=st.integers(1, most_copies)),
        }
        return st.fixed_dictionaries(parts)

    return _sized(of_size, members=members, points=points)


def regression_problems(
    rows: Size = _ROWS,
    columns: Size = _SMALL,
    *,
    loss: str = "square",
    l1: float | Numbers = 0.0,
    l2: float | Numbers = _RIDGE_TERMS,
    entries: Numbers = _ENTRIES,
) -> Arguments:
    """Keywords of `alo_predict` and `loo_predict`: `X`, `y`, `loss`, `l1` and `l2`.

    With a positive `l2`, every fit and refit has exactly one solution.
    """
    _require_one_of(loss, ("square", "huber", "logistic"))
    # The references refuse a column that is tiny throughout.
    moderate = entries.map(lambda x: x if abs(x) > 1e-9 else 0.0)

    def of_size(n: int, p: int) -> Arguments:
        parts = {
            "X": matrices(n, p, entries=moderate),
            "y": vectors(n, entries=_BITS if loss == "logistic" else moderate),
            **{name: _drawn(value) for name, value in (("loss", loss), ("l1", l1), ("l2", l2))},
        }
        return st.fixed_dictionaries(parts)

    return _sized(of_size, rows=rows, columns=columns)


def _drawn(value: Any) -> st.SearchStrategy[Any]:
    return value if isinstance(value, st.SearchStrategy) else st.just(value)


def _sized(of_size: Callable[..., st.SearchStrategy[Any]], **sizes: Any) -> st.SearchStrategy[Any]:
    """Fixed sizes give a plain strategy, whose bounds `replay` can check."""
    for name, size in sizes.items():
        if not isinstance(size, st.SearchStrategy) and not (isinstance(size, int | np.integer) and size >= 0):
            raise InputError(
                f"{name} must be a whole number that is not negative, or a strategy, not {size!r}"
            )
    if any(isinstance(size, st.SearchStrategy) for size in sizes.values()):
        return st.tuples(*map(_drawn, sizes.values())).flatmap(lambda drawn: of_size(*drawn))
    return of_size(*map(int, sizes.values()))


def _require_one_of(loss: str, known: Any) -> None:
    if loss not in known:
        raise InputError(f"loss must be one of {', '.join(known)}, not {loss!r}")
