"""Builtins and the standard library."""

import collections
import contextlib
import functools
import itertools
from collections.abc import Callable, Iterable
from fractions import Fraction
from types import GeneratorType
from typing import Any

import numpy as np

from ...exact.functions import in_force
from ...exact.number import Exact
from ...exact.precision import Forfeit, Undecided, ledger
from .. import hooks, operators
from ..calls import Call, callee, is_gated
from ..rewrite import MARK
from ..table import METHODS, Form, adapted, as_they_are, listed
from ..values import Real, Trusted, Unknown, admit, in_order, is_real, known, lift

as_they_are(
    "builtins: abs all any bin bool chr enumerate frozenset int len list next ord range repr reversed",
    "builtins: round set slice str format tuple zip object issubclass property staticmethod classmethod",
    "abc: abstractmethod",
    "collections: Counter OrderedDict deque",
    "copy: copy deepcopy",
    "heapq: heapify heappop heappush",
    "dataclasses: asdict astuple replace",
    "enum: auto",
    "functools: cached_property total_ordering update_wrapper wraps",
    "itertools: chain chain.from_iterable combinations combinations_with_replacement compress count cycle",
    "itertools: islice pairwise permutations product repeat tee zip_longest",
    "operator: abs neg not_ index",
    "types: SimpleNamespace",
    "typing: TypeVar cast",
)


def _gating_keys(function: Form) -> Form:
    def form(*arguments: Any, **keywords: Any) -> Any:
        for name in ("key", "default_factory"):
            if keywords.get(name) is not None:
                keywords[name] = callee(keywords[name], _name(keywords[name]))
        return function(*arguments, **keywords)

    return form


def _gating_first(function: Form) -> Form:
    """A function that is passed as a value meets the gate too."""

    def form(first: Any = None, /, *arguments: Any, **keywords: Any) -> Any:
        return function(first if first is None else callee(first, _name(first)), *arguments, **keywords)

    return form


def _name(function: Any) -> str:
    return "" if is_gated(function) or type(function) is Unknown else getattr(function, "__name__", "")


adapted(
    _gating_keys,
    "dataclasses: field",
    "heapq: nlargest nsmallest",
    "bisect: bisect_left bisect_right insort",
)
adapted(
    _gating_first,
    "builtins: map filter",
    "collections: defaultdict",
    "functools: reduce",
    "itertools: dropwhile filterfalse starmap takewhile",
)
as_they_are("functools: partial")  # `callee` opens one when it is called.
for _operator, _form in operators.BINARY.items():
    listed(f"operator: {_operator}")(_form)
listed("builtins: iter")(lambda items: iter(items))
listed("builtins: dict")(lambda pairs=(), /, **named: _dictionary(pairs, named))
listed("builtins: callable")(lambda value: callable(known(value)))
listed("builtins: getattr")(lambda owner, name: hooks.attribute(owner, name))
listed("builtins: setattr")(lambda owner, name, value: setattr(hooks.owner(owner), name, value))
listed("builtins: divmod")(lambda a, b: (operators.BINARY["floordiv"](a, b), operators.BINARY["mod"](a, b)))
listed("builtins: pow")(lambda a, b, mod=None: operators.power(a, b) if mod is None else pow(a, b, mod))
listed("builtins: sum")(lambda items, start=0: functools.reduce(operators.add, items, start))
listed("math: fsum")(lambda items: lift(functools.reduce(operators.add, items, 0)))
listed("math: prod")(lambda items, *, start=1: functools.reduce(operators.multiply, items, start))
listed("operator: itemgetter")(lambda key: Call(lambda value: hooks.items(value)[key], "itemgetter"))
listed("itertools: groupby")(lambda items, key=None: itertools.groupby(items, key and callee(key)))
listed("builtins: print", "warnings: warn filterwarnings simplefilter", "numpy: seterr")(
    lambda *_, **__: None
)
listed("numpy: errstate", "warnings: catch_warnings")(lambda **_: contextlib.nullcontext())


def _dictionary(pairs: Any, named: dict[str, Any]) -> Any:
    return hooks.mapping([*(pairs.items() if hasattr(known(pairs), "items") else pairs), *named.items()])


@listed("itertools: accumulate")
def accumulate(items: Iterable[Any], func: Any = None, *, initial: Any = None) -> Any:
    return itertools.accumulate(items, operators.add if func is None else callee(func), initial=initial)


@listed("builtins: float", "numpy: float64")
def to_real(value: Any = 0) -> Any:
    if isinstance(value, str):
        return in_force().real(Fraction(value) if np.isfinite(float(value)) else float(value))
    value = value.item() if isinstance(value, np.ndarray) else value
    if not is_real(lifted := lift(value)):
        raise Forfeit(f"of a {type(value).__name__} has no exact form")
    return lifted


listed("numpy: int64")(int)


@listed("fractions: Fraction")
def fraction(numerator: Any = 0, denominator: Any = None) -> Any:
    parts = [numerator] if denominator is None else [numerator, denominator]
    if any(isinstance(part, Real) for part in parts):
        return lift(numerator) / (1 if denominator is None else denominator)
    if any(type(part) is Exact for part in parts):
        raise Undecided("a number is not known to be a fraction")
    return Fraction(*parts)


def _extreme(builtin: Form, of_two: Form) -> Form:
    def form(*arguments: Any, **keywords: Any) -> Any:
        entries = list(arguments[0] if len(arguments) == 1 else arguments)
        if entries and keywords.get("key") is None and any(map(is_real, entries)):
            return functools.reduce(of_two, entries)
        return _gating_keys(builtin)(entries, **keywords)

    return form


listed("builtins: max")(_extreme(max, operators.larger))
listed("builtins: min")(_extreme(min, operators.smaller))


@listed("builtins: sorted")
def ordered(items: Iterable[Any], *, key: Any = None, reverse: bool = False) -> list[Any]:
    if key is not None:
        return _gating_keys(sorted)(items, key=key, reverse=reverse)
    return in_order(items)[:: -1 if reverse else 1]


@listed("builtins: isinstance")
def is_instance(value: Any, kinds: Any) -> bool:
    """A real number stands where a float stood."""
    if isinstance(value, Real):
        raise Forfeit("cannot tell the type of an expression")
    if isinstance(value, Exact) and kinds is Exact:
        return True
    plain = 0.0 if isinstance(value, Exact) else known(value)
    if type(plain) in (bool, int, float):
        ledger().ambiguous |= isinstance(plain, kinds) != isinstance(np.array([type(plain)()])[0], kinds)
    return isinstance(plain, kinds)


@listed("builtins: type")
def type_of(value: Any) -> type:
    ledger().ambiguous |= isinstance(value, int | Exact)
    return float if is_instance(value, float) else type(value)


@listed("builtins: hasattr")
def has_attribute(value: Any, name: str) -> bool:
    if is_real(known(value)):
        raise Forfeit("cannot tell the attributes of a number")
    return hasattr(value, name)


def _marking(make: Form) -> Form:
    """The class that these make holds values, and computes nothing."""

    def form(*arguments: Any, **keywords: Any) -> Any:
        made = make(*arguments, **keywords)
        if not isinstance(made, type):
            return Call(_marking(made), "dataclass")
        setattr(made, MARK, True)
        return made

    return form


adapted(_marking, "collections: namedtuple", "dataclasses: dataclass")


class Cache(Trusted):
    """Its entries are module state, and so are dropped whenever that is put back."""

    def __init__(self, function: Any) -> None:
        self._function, self._entries = function, dict[Any, Any]()

    def __get__(self, instance: Any, _: Any = None) -> Any:
        return self if instance is None else functools.partial(self, instance)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        given = (*arguments, *keywords.values())
        if any(isinstance(value, Real) or type(value) is Exact for value in given):
            return self._function(*arguments, **keywords)
        key = (given, tuple(keywords), tuple(map(type, given)))
        if key not in self._entries:
            self._entries[key] = self._function(*arguments, **keywords)
        return self._entries[key]

    def cache_clear(self) -> None:
        self._entries.clear()


@listed("functools: cache lru_cache")
def cached(maxsize: Any = None, typed: bool = False) -> Any:
    return Cache(callee(maxsize)) if callable(maxsize) else Call(cached, "lru_cache")


@listed("numba: jit njit")
def compiled(function: Any = None, /, **_: Any) -> Any:
    return function if is_gated(function) else Call(compiled, "njit")


_CONTAINERS = (list, tuple, dict, set, frozenset, str, range, collections.deque, GeneratorType)


def _method(owner: Any, name: str) -> Callable[..., Any] | None:
    if is_gated(owner) and name in ("_replace", "_asdict", "_make"):
        return getattr(owner, name)
    if name.startswith("_"):
        return None
    if isinstance(owner, _CONTAINERS) or owner is dict:
        return _gating_keys(getattr(owner, name))
    if isinstance(owner, int | Fraction | Exact):
        return lambda *arguments, **keywords: admit(getattr(owner, name)(*arguments, **keywords))
    return None


METHODS.append(_method)
listed("builtins: object.__setattr__")(
    lambda record, name, value: object.__setattr__(hooks.owner(record), name, value)
)
