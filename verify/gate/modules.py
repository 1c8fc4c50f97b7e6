"""The user's modules, loaded a second time behind the gate. Each such copy is a twin."""

import importlib
import sys
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ..claims.failures import explain
from ..exact.functions import Arithmetic, using
from ..exact.precision import LADDER, Forfeit, Ledger, ledger, working_at
from .calls import callee
from .hooks import builtins_with, from_library
from .sources import is_users, statements_of
from .state import Reach, Snapshot, reach_of
from .values import Trusted, Unknown

MOST_STEPS = 4_000_000
"""For one top-level statement."""


@dataclass(frozen=True)
class Declared(Trusted):
    """A claim as its module declares it behind the gate."""

    id: Any
    body: Any
    keywords: Any

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return callee(self.body)(*arguments, **keywords)


@dataclass
class Notes:
    """What a module's top level said behind the gate."""

    claims: list[Declared] = field(default_factory=list)
    sampled: list[tuple[list[Any], list[Any]]] = field(default_factory=list)
    """Each list that it gave to `sampled_from` or `just`: in floats, and as its source spells it."""
    failure: str = ""
    """Why the first of its statements that failed did so."""


NOTES: ContextVar[Notes] = ContextVar("notes")
"""Those of the module that is being loaded."""


class Modules:
    def __init__(self, arithmetic: Arithmetic, packages: frozenset[str]) -> None:
        self.arithmetic, self.packages = arithmetic, packages
        self.notes: dict[ModuleType, Notes] = {}
        self.snapshot = Snapshot()
        self._twins: dict[ModuleType, ModuleType] = {}
        self._depth = 0
        self._builtins = builtins_with(attempt=self._attempt) | {"__import__": self._import}

    def twin(self, module: ModuleType) -> ModuleType:
        """A library is its own twin."""
        if module not in self._twins:
            if not is_users(module, self.packages):
                return module
            is_between_runs = not ledger().running
            if is_between_runs:
                self.snapshot.restore()
            self._depth += 1
            try:
                self._load(module)
            finally:
                self._depth -= 1
            if is_between_runs:
                self.snapshot.retake()
            if not self._depth:
                self.snapshot.include(self._globals())
        return self._twins[module]

    def _globals(self) -> list[dict[str, Any]]:
        return [vars(twin) for twin in self._twins.values()]

    def _load(self, module: ModuleType) -> None:
        codes, literals = statements_of(module)
        # Under its own name, a script's twin would run the script.
        twin = self._twins[module] = ModuleType(module.__name__.replace("__main__", "builtins"))
        names = vars(twin)
        names |= {name: vars(module).get(name) for name in ("__package__", "__file__", "__spec__")}
        names |= {"__builtins__": self._builtins, "__getattr__": partial(self._submodule, module)}
        token = NOTES.set(self.notes.setdefault(module, Notes()))
        assigned = {}
        try:
            for position, code in enumerate(codes):
                self._run(partial(exec, code, names), code, names)
                if position in literals:
                    name, written = literals[position]
                    assigned[name] = names[name], written
        finally:
            NOTES.reset(token)
        for name, (made, written) in assigned.items():
            now = vars(module).get(name, written)
            if names.get(name) is made and not (type(now) is type(written) and now == written):
                names[name] = Unknown(f"{name} was changed after {module.__name__} was imported")

    def _run(self, job: Callable[[], Any], code: CodeType, names: dict[str, Any]) -> Any:
        """What fails is given up, with everything that it might have changed. The module goes on."""
        record = Ledger(loading=True, limit=MOST_STEPS)
        try:
            with using(self.arithmetic), working_at(LADDER[1], record):
                value = job()
                if record.tied:
                    raise Forfeit("a constant rests on a tie between balls")
                return value
        except (Forfeit, Exception, SystemExit) as error:
            unknown = Unknown(why := why_not_exact(error))
            NOTES.get().failure = NOTES.get().failure or why
            self._spoil(reach_of(code, names, self._globals()), unknown)
            return unknown

    def _attempt(self, job: FunctionType) -> Any:
        return self._run(job, job.__code__, job.__globals__) if ledger().loading else job()

    def _spoil(self, reach: Reach, unknown: Unknown) -> None:
        for owner, name in reach.names:
            if isinstance(owner, dict):
                owner[name] = unknown
            else:
                setattr(owner, name, unknown)
        if not (reach.objects or reach.is_unbounded):
            return
        for names in self._globals():
            spoilt = [name for name in names if not name.startswith("__") and reach.touches(names[name])]
            names |= dict.fromkeys(spoilt, unknown)
        for claims in (notes.claims for notes in self.notes.values()):
            claims[:] = [
                replace(c, body=unknown) if reach.touches([c.body, c.keywords]) else c for c in claims
            ]

    def _submodule(self, package: ModuleType, name: str) -> ModuleType:
        if (module := sys.modules.get(f"{package.__name__}.{name}")) is None:
            raise AttributeError(f"module {package.__name__!r} has no attribute {name!r}")
        return self.twin(module)

    def _import(self, name: str, names: Any = None, _: Any = None, wanted: Any = (), level: int = 0) -> Any:
        module = importlib.__import__(name, names, None, wanted or (), level)
        if not wanted and not level:
            self.twin(sys.modules[name])
        twin = self.twin(module)
        return _Library(module) if wanted and twin is module else twin


class _Library:
    """What `from library import name` reads."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return getattr(self._module, name, [each for each in vars(self._module) if each[0] != "_"])
        return from_library(self._module, name)


def why_not_exact(error: BaseException) -> str:
    """One line that names the operation and its place."""
    if isinstance(error, Forfeit):
        return str(error) if error.site or ", line " in str(error) else explain(error, named=False)
    return f"on exact numbers it raises {explain(error)}"
