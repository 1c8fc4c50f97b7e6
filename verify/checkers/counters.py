"""Exact numbers from `len`, `range` and `enumerate`, in the file of a claim that is being confirmed.

Their plain integers would make `0.28 * len(x)` a rounded float, which `ceil` or a comparison then hides.
"""

import inspect
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from ..claims.model import Body
from ..exact.number import Exact, exact

_LONGEST = 10**4


def _len(sized: Any) -> Exact:
    return exact(len(sized))


def _range(*ends: Any) -> Sequence[Any]:
    plain = range(*ends)
    return list(map(exact, plain)) if len(plain) <= _LONGEST else plain


def _enumerate(items: Iterable[Any], start: Any = 0) -> Iterator[tuple[Exact, Any]]:
    return ((exact(k), item) for k, item in enumerate(items, start))


_COUNTERS = {"len": _len, "range": _range, "enumerate": _enumerate}


@contextmanager
def exact_counters(body: Body) -> Iterator[None]:
    while isinstance(body := inspect.unwrap(body), partial):
        body = body.func
    names = getattr(body, "__globals__", {})
    added = {name: counter for name, counter in _COUNTERS.items() if name not in names}
    names.update(added)
    try:
        yield
    finally:
        for name in added:
            del names[name]
