"""The mutable state of rewritten modules: what code can reach, and how it is put back."""

import dis
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from types import BuiltinMethodType, CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from .calls import is_gated
from .rewrite import REBINDS
from .values import Trusted

_CONTAINERS = (list, dict, set, deque)
_REFLECTION = frozenset({"setattr", "delattr", "exec", "eval", "globals", "locals", "vars", "__dict__"})
_STORES = frozenset({"STORE_GLOBAL", "STORE_NAME", "STORE_ATTR", "DELETE_GLOBAL", "DELETE_NAME"})


def _parts(value: Any) -> Iterable[Any]:
    """What a value holds. A function's globals are not among them."""
    if isinstance(value, dict):
        return value.values()
    if isinstance(value, (*_CONTAINERS, tuple, frozenset)):
        return value
    if isinstance(value, np.ndarray):
        return [] if value.base is None else [value.base]
    if isinstance(value, CellType):
        with suppress(ValueError):  # Not yet assigned.
            return [value.cell_contents]
    if isinstance(value, partial):
        return [value.func, *value.args, *value.keywords.values()]
    if isinstance(value, MethodType):
        return [value.__self__, value.__func__]
    if isinstance(value, BuiltinMethodType):
        return [value.__self__]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if type(value) is FunctionType:
        defaults = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        return [*defaults, *(value.__closure__ or ()), *vars(value).values()] if is_gated(value) else []
    if isinstance(value, type):
        own = [entry for name, entry in vars(value).items() if not name.startswith("_") or callable(entry)]
        return [*own, *value.__bases__] if is_gated(value) else []
    if is_gated(value) or isinstance(value, SimpleNamespace | Trusted):
        return [type(value), *([vars(value)] if hasattr(value, "__dict__") else [])]
    return []


def held_by(roots: Iterable[Any], seen: dict[int, Any] | None = None) -> Iterator[Any]:
    """The roots and everything inside them, each once. `seen` keeps them alive, so their ids stay theirs."""
    seen = {} if seen is None else seen
    waiting = list(roots)
    while waiting:
        if id(value := waiting.pop()) not in seen:
            seen[id(value)] = value
            yield value
            waiting.extend(_parts(value))


def _is_mutable(value: Any) -> bool:
    return isinstance(value, (*_CONTAINERS, np.ndarray))


def _rebinds(code: CodeType) -> bool:
    """Whether it, or a function inside it, assigns to a variable that it encloses."""
    steps = dis.get_instructions(code)
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return any(s.opname == "STORE_DEREF" and s.argval in code.co_freevars for s in steps) or any(
        map(_rebinds, inner)
    )


@dataclass
class Reach:
    """What a piece of code could have changed, had it run to its end."""

    objects: dict[int, Any] = field(default_factory=dict)
    names: list[tuple[Any, str]] = field(default_factory=list)
    """Each a module's globals or a class, with a name that may have been bound in it."""
    is_unbounded: bool = False
    """It holds a generator or uses reflection, so that nobody can say."""

    def touches(self, value: Any) -> bool:
        is_own = not isinstance(value, ModuleType) and (not callable(value) or is_gated(value))
        return (self.is_unbounded and is_own) or any(id(part) in self.objects for part in held_by([value]))


def reach_of(code: CodeType, names: dict[str, Any], modules: list[dict[str, Any]]) -> Reach:
    """`names` are the globals of `code`, and `modules` those of every rewritten module."""
    reach, seen, waiting = Reach(), dict[int, Any](), [(code, names)]
    attributes: set[str] = set()
    while waiting:
        code, names = waiting.pop()
        waiting += [(inner, names) for inner in code.co_consts if isinstance(inner, CodeType)]
        for step in dis.get_instructions(code):
            if step.opname == "STORE_ATTR":
                attributes.add(step.argval)
            elif step.opname in _STORES:
                reach.names.append((names, step.argval))
        # Rewritten code names an attribute by a constant.
        mentioned = {*code.co_names, *(text for text in code.co_consts if isinstance(text, str))}
        reach.is_unbounded |= not mentioned.isdisjoint(_REFLECTION)
        roots = [names[name] for name in code.co_names if name in names]
        if any(isinstance(root, ModuleType) and any(vars(root) is m for m in modules) for root in roots):
            roots += [module[name] for module in modules for name in mentioned if name in module]
        for value in held_by(roots, seen):
            if type(value) is FunctionType and is_gated(value):
                waiting.append((value.__code__, value.__globals__))
                reach.objects |= {
                    id(cell): cell for cell in value.__closure__ or () if _rebinds(value.__code__)
                }
            elif isinstance(value, Iterator):
                reach.is_unbounded = True
            elif _is_mutable(value):
                reach.objects[id(value)] = value
    for value in seen.values():
        if isinstance(value, ModuleType) and any(vars(value) is module for module in modules):
            reach.names += [(vars(value), name) for name in attributes]
        elif isinstance(value, type | FunctionType) and is_gated(value):
            reach.names += [(value, name) for name in attributes if name in vars(value)]
    return reach


class Snapshot:
    """Containers as the import left them."""

    def __init__(self) -> None:
        self._seen: dict[int, Any] = {}
        self._copies: list[tuple[Any, Any]] = []

    def include(self, modules: Iterable[dict[str, Any]]) -> None:
        for names in modules:
            if id(names) not in self._seen:
                self._seen[id(names)] = names
                if REBINDS in names:
                    self._copies.append((names, dict(names)))
                own = (value for name, value in names.items() if not name.startswith("__"))
                for value in held_by(own, self._seen):
                    if isinstance(value, (*_CONTAINERS, np.ndarray)):
                        self._copies.append((value, value.copy()))
                    elif isinstance(value, CellType):
                        self._copies += [(value, content) for content in _parts(value)]

    def retake(self) -> None:
        self._copies = [
            (value, value.cell_contents if isinstance(value, CellType) else value.copy())
            for value, _ in self._copies
        ]

    def restore(self) -> None:
        for value, copy in self._copies:
            if isinstance(value, dict | set):
                value.clear()
                value.update(copy)
            elif isinstance(value, CellType):
                value.cell_contents = copy
            elif isinstance(value, np.ndarray):
                if value.flags.writeable:
                    value[...] = copy
            else:
                value.clear()
                value.extend(copy)
