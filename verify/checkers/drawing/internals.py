"""All that we use of Hypothesis's private code. `pyproject.toml` holds the tested versions."""

import inspect
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from random import Random
from typing import Any

from hypothesis.control import BuildContext
from hypothesis.errors import StopTest, UnsatisfiedAssumption
from hypothesis.internal.cache import LRUCache
from hypothesis.internal.conjecture import providers
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.internal.constants_ast import Constants
from hypothesis.strategies import SearchStrategy

from . import recipes as r
from .spans import Span

_UNHARVESTED: dict[str, Any] = {"_get_local_constants": Constants, "CONSTANTS_CACHE": LRUCache(1024)}
_arrays: dict[Any, r.Recipe] = {}
_MOST_REMEMBERED = 4096
_TRANSLATING: ContextVar[tuple[Any, ...]] = ContextVar("translating", default=())


@lru_cache(_MOST_REMEMBERED)
def recipe_of(strategy: Any) -> r.Recipe:
    if not isinstance(strategy, SearchStrategy):
        raise TypeError(f"expected a Hypothesis strategy, not {strategy!r}")
    if (key := _arrays_call(strategy)) is None:
        return _validated(strategy)
    if len(_arrays) > _MOST_REMEMBERED:
        _arrays.clear()
    return _arrays.get(key) or _arrays.setdefault(key, _validated(strategy))


@lru_cache(_MOST_REMEMBERED)
def recipe_for_size(expand: Callable[[Any], Any], size: int | tuple[int, ...]) -> r.Recipe:
    return recipe_of(expand(size))


def _arrays_call(strategy: Any) -> Any:
    """Hypothesis builds `arrays(...)` anew for each call, which takes longer than most bodies."""
    if getattr(getattr(strategy, "function", None), "__name__", "") != "arrays" or strategy._transformations:
        return None
    key = strategy.function, strategy._LazyStrategy__args, tuple(strategy._LazyStrategy__kwargs.items())
    try:
        hash(key)
    except TypeError:
        return None
    return key


def _validated(strategy: Any) -> r.Recipe:
    strategy.validate()
    while type(strategy).__name__ == "LazyStrategy":
        strategy = strategy.wrapped_strategy
    outer = _TRANSLATING.get()
    if strategy.is_empty or strategy in outer:  # With `deferred`, a strategy can be a part of itself.
        return r.Opaque(strategy)
    token = _TRANSLATING.set((*outer, strategy))
    try:
        return _translated(strategy)
    finally:
        _TRANSLATING.reset(token)


def _translated(s: Any) -> r.Recipe:
    match type(s).__name__:
        case "BooleansStrategy":
            return r.Number(Span(bool, 0, 1))
        case "IntegersStrategy":
            return r.Number(_integers(s.start, s.end))
        case "FloatStrategy":
            return r.Number(Span(float, s.min_value, s.max_value, s.smallest_nonzero_magnitude, s.allow_nan))
        case "SampledFromStrategy" | "JustStrategy":
            recipe: r.Recipe = r.Pick(s.elements, _integers(0, len(s.elements) - 1))
            for name, function, *_ in s._transformations:
                recipe = r.Mapped(recipe, function) if name == "map" else r.Filtered(recipe, [function])
            return recipe
        case "OneOfStrategy":
            branches = list(map(recipe_of, s.element_strategies))
            return r.OneOf(branches, _integers(0, len(branches) - 1))
        case "PermutationStrategy":
            return r.Shuffled(list(s.values))
        case "TupleStrategy":
            return r.Tuple(list(map(recipe_of, s.element_strategies)))
        case "FixedDictStrategy" if not s.optional:
            return r.Dictionary({key: recipe_of(part) for key, part in s.mapping.items()}, type(s.mapping))
        case "ListStrategy":
            return r.List(recipe_of(s.element_strategy), _integers(s.min_size, s.max_size))
        case "UniqueListStrategy" | "UniqueSampledListStrategy" if s.tuple_suffixes is None:
            return r.List(recipe_of(s.element_strategy), _integers(s.min_size, s.max_size), s.keys)
        case "ArrayStrategy":
            fill = None if s.fill.is_empty or s.fill is s.element_strategy else recipe_of(s.fill)
            return r.Array(recipe_of(s.element_strategy), s.shape, s.dtype, fill, s.unique, s)
        case "MappedStrategy":
            return r.Mapped(recipe_of(s.mapped_strategy), s.pack)
        case "FilteredStrategy":
            return r.Filtered(recipe_of(s.filtered_strategy), s.flat_conditions)
        case "FlatMapStrategy":
            return r.FlatMapped(recipe_of(s.base), s.expand)
        case "CompositeStrategy":
            return r.Composite(s.definition, s.args, s.kwargs)
        case "BuildsStrategy":
            keywords = {name: recipe_of(part) for name, part in s.kwargs.items()}
            return r.Built(s.target, list(map(recipe_of, s.args)), keywords)
    return r.Opaque(s)


def _integers(low: Any, high: Any) -> Span:
    return Span(int, -math.inf if low is None else low, math.inf if high is None else high)


def made_by(function: Any) -> tuple[str, dict[str, Any]]:
    """The public strategy inside which Hypothesis defined this function, if any, and its arguments."""
    if not (inspect.isfunction(function) and function.__module__.startswith("hypothesis.")):
        return "", {}
    return function.__qualname__.partition(".")[0], dict(inspect.getclosurevars(function).nonlocals)


class Steered(providers.PrimitiveProvider):
    """Lets Hypothesis draw from a strategy that we do not know, with our numbers and our inner draws."""

    def __init__(self) -> None:
        super().__init__(None)
        self._data: Any = ConjectureData(random=None, provider=self)
        self._choose: Callable[[Span], Any]

    def draw(self, strategy: Any, choose: Callable[[Span], Any], inner: Callable[[Any], Any]) -> Any:
        if strategy.is_empty:
            raise UnsatisfiedAssumption
        outer = getattr(self, "_choose", choose), self._data.draw
        self._choose, self._data.draw = choose, lambda part, **_: inner(part)
        try:
            with BuildContext(self._data, wrapped_test=recipe_of):
                return strategy.do_draw(self._data)
        except StopTest:
            raise UnsatisfiedAssumption from None
        finally:
            self._choose, self._data.draw = outer

    def draw_boolean(self, p: float = 0.5) -> bool:
        return bool(self._choose(Span(bool, int(p >= 1), int(p > 0), chance=p)))

    def draw_integer(self, min_value: int | None = None, max_value: int | None = None, **_: Any) -> int:
        return self._choose(_integers(min_value, max_value))

    def draw_float(self, **given: Any) -> float:
        ends = given["min_value"], given["max_value"]
        return self._choose(Span(float, *ends, given["smallest_nonzero_magnitude"], given["allow_nan"]))

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 2**32) -> str:
        size = self.draw_integer(min_size, min(max_size, min_size + 8)) if len(intervals) else 0
        letters = (self.draw_integer(0, len(intervals) - 1) for _ in range(size))
        return "".join(map(intervals.char_in_shrink_order, letters))

    def draw_bytes(self, min_size: int = 0, max_size: int = 2**32) -> bytes:
        size = self.draw_integer(min_size, min(max_size, min_size + 8))
        return bytes(self.draw_integer(0, 255) for _ in range(size))


def awkward_values(random: Random) -> Callable[[Span], Any]:
    """Hypothesis's own numbers: subnormal, huge, infinite, next to an end. Use it `unharvested`."""
    provider = ConjectureData(random=random).provider

    def draw(span: Span) -> Any:
        if span.kind is not float:
            return provider.draw_integer(*(None if abs(x) == math.inf else x for x in (span.low, span.high)))
        options: dict[str, Any] = {"allow_nan": span.allows_nan, "smallest_nonzero_magnitude": span.tiny}
        return provider.draw_float(min_value=span.low, max_value=span.high, **options)

    return draw


@contextmanager
def unharvested() -> Iterator[None]:
    """Without the constants that Hypothesis harvests from local modules.

    They would make a seed's cases depend on whatever else was imported, or collected by pytest.
    """
    from unittest import mock  # It loads asyncio, which `list` should not wait for.

    with mock.patch.multiple(providers, create=True, **_UNHARVESTED):
        yield
