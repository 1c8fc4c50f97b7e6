"""Taking a body, and the values that it is given, through the gate."""

import dataclasses
import enum
import numbers
import sys
from collections.abc import Callable
from copy import deepcopy
from fractions import Fraction
from functools import cache, partial
from types import CellType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from ..claims.model import Body, Claim, Variant
from ..claims.plain import nearly_equal
from ..exact.functions import Arithmetic
from ..exact.number import Exact
from ..exact.precision import Forfeit, spend
from .calls import callee, is_gated
from .forms.draws import Draws
from .modules import NOTES, Declared, Modules, Notes
from .sources import function_code, is_users
from .uncertain import rough
from .values import OBJECTS, Trusted, Unknown, admit, known

ReadFloats = Callable[[Any], Any]
"""Gives the meaning of a float, or of an array of them."""


class World:
    """The twins of one module of claims and of all that it imports, in one arithmetic.

    No two modules share a world, so a verdict does not depend on which other claims were run first.
    """

    def __init__(self, arithmetic: Arithmetic, module: ModuleType | None, packages: frozenset[str]) -> None:
        self.modules = Modules(arithmetic, packages)
        self.is_warm = False
        """Whether the caches hold only what certain runs put there."""
        if module is not None:
            self.modules.twin(module)

    def body(self, body: Body) -> Body:
        if not isinstance(body, Variant):
            return callee(self.twin(body), "the body")
        declared, control = self._declared(body.claim), body.control
        function = callee(known(declared.body) if declared else self.twin(body.claim.body), "the body")
        if control is None:
            return function
        knobs = self._control(body).knobs if declared and control.knobs else self.twin(dict(control.knobs))
        return dataclasses.replace(control, knobs=knobs).alter(function)

    def keyword(self, body: Body, name: str, value: Any) -> Any:
        """The twin of `value`, which the declaration gives as this keyword, or a control as `given`."""
        if not isinstance(body, Variant) or (declared := self._declared(body.claim)) is None:
            return self.twin(value)
        if body.control and value is not None and body.control.given is value:
            return self._control(body).given
        return declared.keywords.get(name)

    def _control(self, body: Variant) -> Any:
        declared = self._declared(body.claim)
        assert declared is not None
        for position, control in enumerate(body.claim.controls):
            if control is body.control:
                return known(declared.keywords["controls"][position])
        raise Forfeit("the control is not one that the claim declares")

    def _declared(self, claim: Claim) -> Declared | None:
        """None for a claim that was made after its module was imported."""
        module = sys.modules.get(claim.module)
        if module is None or not is_users(module, self.modules.packages):
            return None
        notes = self.modules.notes[module]
        found = [each for each in notes.claims if type(each.id) is str and each.id == claim.id]
        if len(found) == 1:
            return found[0]
        if claim.module == "__main__":
            return None
        raise Forfeit(notes.failure or f"{claim.id} is declared more than once")

    def sampled(self, elements: list[Any]) -> list[list[Any]]:
        """The twin of each list like this one that was given to `sampled_from`."""
        lists = (
            pair for notes in (*self.modules.notes.values(), NOTES.get(Notes())) for pair in notes.sampled
        )
        return [twin for floats, twin in lists if nearly_equal(floats, elements)]

    def twin(self, value: Any, floats: ReadFloats = rough) -> Any:
        """A copy that is fit for the gate. Nobody saw how a float in it was made, so `floats` must say."""
        return _Copier(self.modules, floats).copy(value)


_world = cache(World)


def world_of(arithmetic: Arithmetic, body: Body) -> World:
    function = body.claim.body if isinstance(body, Variant) else body
    name = getattr(function, "__module__", None) or ""
    package = name.partition(".")[0]
    # A package that both declares a claim and holds its body is the user's, wherever it is installed.
    is_own = isinstance(body, Variant) and body.claim.module.partition(".")[0] == package
    module = sys.modules.get(body.claim.module if isinstance(body, Variant) else name)
    if module is None or not is_users(module, packages := frozenset([package] * is_own)):
        module, packages = sys.modules.get(name), frozenset()
    return _world(arithmetic, module, packages)


class _Copier:
    def __init__(self, modules: Modules, floats: ReadFloats) -> None:
        self._modules, self._floats = modules, floats
        self._functions: dict[Any, Any] = {}

    def copy(self, value: Any) -> Any:
        if isinstance(value, enum.Enum):
            return self.copy(type(value))[value.name]
        if isinstance(value, float | np.floating):
            return self._floats(value)
        if value is None or isinstance(value, int | str | bytes | Fraction | np.bool_ | range | slice):
            return value
        if isinstance(value, Exact | Trusted | Unknown | np.dtype):
            return value
        if isinstance(value, np.integer):
            return int(value)
        if isinstance(value, numbers.Rational):
            return Fraction(int(value.numerator), int(value.denominator))
        if isinstance(value, np.ndarray):
            return self._array(value)
        if type(value) in (list, tuple) and value and all(isinstance(x, float) for x in value):
            return type(value)(self._floats(np.array(value)).tolist())
        if type(value) in (list, tuple, set, frozenset):
            return type(value)(map(self.copy, value))
        if type(value) is dict:
            return {self.copy(key): self.copy(entry) for key, entry in value.items()}
        if isinstance(value, np.random.Generator):
            return Draws(deepcopy(value))
        if isinstance(value, Claim):
            return Declared(value.id, self.copy(value.body), {})
        if isinstance(value, ModuleType):
            return self._modules.twin(value)
        if isinstance(value, partial):
            return partial(self.copy(value.func), *self.copy(value.args), **self.copy(value.keywords))
        if isinstance(value, type) or (callable(value) and not dataclasses.is_dataclass(value)):
            return self._callable(value)
        return self._record(value)

    def _array(self, array: np.ndarray) -> Any:
        if type(array) is not np.ndarray or array.dtype.kind not in "biufOU":
            return Unknown(f"a {type(array).__name__} of {array.dtype} has no exact form")
        spend(array.size)
        if array.dtype.kind == "f":
            return np.asarray(self._floats(array), dtype=object)
        if array.dtype != object:
            return admit(array.copy())
        copied = np.empty(
            array.shape, OBJECTS if not any(isinstance(x, Exact) for x in array.flat) else object
        )
        for index, entry in np.ndenumerate(array):
            copied[index] = self.copy(entry)
        return copied

    def _record(self, value: Any) -> Any:
        if dataclasses.is_dataclass(value):
            fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        elif isinstance(value, SimpleNamespace):
            fields = vars(value)
        elif hasattr(value, "_asdict"):
            fields = value._asdict()
        else:
            return Unknown(f"a value of type {type(value).__name__} has no exact form")
        kind = self._callable(type(value))
        fields = {name: self.copy(entry) for name, entry in fields.items()}
        if not is_gated(kind):
            return SimpleNamespace(**fields)
        if issubclass(kind, tuple):
            return tuple.__new__(kind, fields.values())
        # Not through its constructor, which may normalise what it was given a second time.
        record = object.__new__(kind)
        for name, entry in fields.items():
            object.__setattr__(record, name, entry)
        return record

    def _callable(self, value: Any) -> Any:
        if is_gated(value):
            return value
        if isinstance(value, MethodType) and self._module_of(value.__func__):
            return MethodType(self.copy(value.__func__), self.copy(value.__self__))
        if (module := self._module_of(value)) is None:
            return value
        name = getattr(value, "__name__", "")
        if vars(module).get(name) is value and name in vars(twin := self._modules.twin(module)):
            return vars(twin)[name]
        if type(value) is FunctionType:
            return self._function(value, module)
        return Unknown(f"{name or type(value).__name__} is not made at the top level of a module")

    def _module_of(self, value: Any) -> ModuleType | None:
        """The user's module that defines it."""
        name = (
            value.__globals__.get("__name__")
            if type(value) is FunctionType
            else getattr(value, "__module__", "")
        )
        module = sys.modules.get(name or "")
        return module if module is not None and is_users(module, self._modules.packages) else None

    def _function(self, function: FunctionType, module: ModuleType) -> FunctionType:
        """One that no statement at the top level names. What it encloses is taken as it was found."""
        if function not in self._functions:
            original = function.__code__
            code, written = function_code(original, original.co_filename)
            names = vars(self._modules.twin(module))
            cells = {name: CellType() for name in code.co_freevars}
            self._functions[function] = twin = FunctionType(code, names, closure=tuple(cells.values()))
            for name, cell in zip(original.co_freevars, function.__closure__ or (), strict=True):
                if name in cells:
                    cells[name].cell_contents = self.copy(cell.cell_contents)

            def default(name: str, value: Any) -> Any:
                return eval(written[name], names) if name in written else self.copy(value)

            values = function.__defaults__ or ()
            positional = original.co_varnames[original.co_argcount - len(values) : original.co_argcount]
            twin.__defaults__ = tuple(map(default, positional, values))
            twin.__kwdefaults__ = {
                name: default(name, v) for name, v in (function.__kwdefaults__ or {}).items()
            }
        return self._functions[function]
