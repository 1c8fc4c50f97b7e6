"""A digest of what defines a domain, so that a stored counterexample is not believed in another."""

import hashlib
import inspect
import sys
import uuid
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from ..exact.precision import Forfeit
from ..gate.sources import is_users, text_of


def digest(domain: Any) -> str:
    """Of a strategy's text, and of the user's code and data that it reaches. Equal on any machine."""
    parts = {repr(domain)} if isinstance(domain, SearchStrategy) else set()
    seen: dict[int, Any] = {}
    waiting = [domain]
    while waiting:
        if id(value := waiting.pop()) in seen:
            continue
        seen[id(value)] = value
        if _is_written(value):
            try:
                parts.add(text_of(value))
            except Forfeit:  # With no source to read, nothing shows that it is the same.
                parts.add(uuid.uuid4().hex)
        for name, inner in _reached_from(value):
            parts.add(f"{name}={_text(inner)}" if name and not _is_users(inner) else "")
            waiting.append(inner)
    return hashlib.sha256("\n".join(sorted(parts - {""})).encode(errors="replace")).hexdigest()[:16]


def _is_written(value: Any) -> bool:
    """A function of the user's own. Those that a dataclass generates differ from one Python to the next."""
    return type(value) is FunctionType and _is_users(value) and not value.__code__.co_filename.startswith("<")


def _is_users(value: Any) -> bool:
    name = (
        value.__globals__.get("__name__") if type(value) is FunctionType else getattr(value, "__module__", "")
    )
    is_code = type(value) is FunctionType or isinstance(value, type)
    return is_code and name in sys.modules and is_users(sys.modules[name])


def _reached_from(value: Any) -> Iterator[tuple[str, Any]]:
    """Each with the user's name for it. Hypothesis's own fields have none, as they vary with its version."""
    if type(value) is FunctionType:
        cells = zip(value.__code__.co_freevars, value.__closure__ or (), strict=True)
        found = {name: cell.cell_contents for name, cell in cells if cell != type(cell)()}
        if not _is_users(value):
            yield from (("", inner) for inner in found.values())
            return
        names = sorted(_names_in(value.__code__))
        found |= {name: value.__globals__[name] for name in names if name in value.__globals__}
        for module in [inner for inner in found.values() if isinstance(inner, ModuleType)]:
            found |= {name: vars(module)[name] for name in names if is_users(module) and name in vars(module)}
        found |= {"defaults": value.__defaults__, **(value.__kwdefaults__ or {})}
        yield from ((f"{value.__qualname__}.{name}", inner) for name, inner in found.items())
    elif isinstance(value, property | cached_property):
        yield "", getattr(value, "fget", None) or getattr(value, "func", None)
    elif isinstance(value, partial):
        yield from (("", value.func), ("partial", (value.args, value.keywords)))
    elif isinstance(value, SearchStrategy):
        yield from (("", inner) for name, inner in vars(value).items() if "cache" not in name)
    elif isinstance(value, dict):
        yield from (("", inner) for inner in value.values())
    elif isinstance(value, list | tuple | set | frozenset):
        yield from (("", inner) for inner in value)
    elif _is_users(value):
        yield from (pair for pair in vars(value).items() if pair[0][0] != "_" or _is_written(pair[1]))
    elif _is_users(type(value)):
        yield from (("", type(value)), (type(value).__qualname__, getattr(value, "__dict__", None)))
    elif hasattr(type(value), "cache_info") or inspect.ismethod(value):
        yield from (("", getattr(value, name, None)) for name in ("__wrapped__", "__func__", "__self__"))


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def _text(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return f"{value:.12g}"
    if isinstance(value, np.ndarray):
        return _text(value.tolist())
    if isinstance(value, dict):
        return _text(list(value.items()))
    if isinstance(value, list | tuple | set | frozenset):
        return str((sorted if isinstance(value, set | frozenset) else list)(map(_text, value)))
    if value is None or isinstance(value, int | str | Fraction | range | np.generic | SearchStrategy):
        return repr(value) if isinstance(value, SearchStrategy) else str(value)
    return getattr(value, "__qualname__", type(value).__name__) if not isinstance(value, ModuleType) else ""
