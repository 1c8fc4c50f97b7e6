"""What a strategy says about a case: whether it could have been drawn, and what its floats mean.

Hypothesis has no public way to look inside a strategy, so this file reads its classes by name. One that it
does not know is opaque: then membership is unchecked, and its floats may have been rounded.
"""

import dataclasses
import inspect
import math
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from ..claims.model import Body
from ..claims.plain import encode, floats_in, has_floats
from ..exact.functions import using
from ..exact.number import Exact
from ..exact.raw import known_order
from ..gate.uncertain import is_short_decimal, written
from .climber import BACKEND, climbing
from .confirm import Case, Inputs
from .driver import drive
from .provenance import digest

if TYPE_CHECKING:
    from ..gate.world import World

SAMPLE = 100
"""The cases that show whether a strategy rounds."""
_REARRANGING = (list, tuple, set, frozenset, sorted, np.array, np.asarray)


class _Outside(Exception):
    pass


class Domain:
    def __init__(self, strategy: SearchStrategy[Inputs]) -> None:
        self.strategy = strategy
        self._ever_long = cache(self._long_in_a_sample)

    @cached_property
    def digest(self) -> str:
        return digest(self.strategy)

    def case(self, inputs: Inputs, drawn: tuple[Body, Any] | None = None, sample: int = SAMPLE) -> Case:
        """`drawn` holds the body for which the case was drawn, and Hypothesis's choices."""

        def remade() -> Case | None:
            from . import remake

            if drawn is None or (draw := remake.record(self.strategy, drawn[1])) is None:
                return None
            is_faithful = all(is_same(draw.unaltered[name], inputs[name]) for name in inputs)
            return Case(inputs, partial(remake.remade_case, draw, drawn[0])) if is_faithful else None

        def is_on_a_grid(names: set[str]) -> bool:
            """A strategy that only ever gives short binary fractions, such as k/8, rounds nothing.

            The case alone would not show it: a sigmoid rounds to 1.0, and so does a normalised weight.
            """
            return not names & _with_long_floats(inputs) and not names & self._ever_long(sample)

        return Case(inputs, partial(as_meant, self.strategy, inputs), is_on_a_grid, remade)

    def _long_in_a_sample(self, size: int) -> set[str]:
        names: set[str] = set()
        with climbing(0, 100 * size):
            drive(
                self.strategy,
                lambda inputs: names.update(_with_long_floats(inputs)),
                cases=size,
                seed=0,
                backend=BACKEND,
            )
        return names


def contains(strategy: Any, value: Any) -> bool | None:
    """None where the strategy does not say."""
    walk = _Walk(None)
    try:
        walk.meant(strategy, value)
    except _Outside:
        return False
    return True if walk.is_checked else None


def as_meant(strategy: Any, value: Any, world: "World") -> Any:
    """With an exact number in place of each float that the strategy drew itself."""
    try:
        return _Walk(world).meant(strategy, value)
    except _Outside:
        return value


def as_sampled(elements: Any, value: Any, world: "World") -> Any:
    """The element as the source spells it, if the same list was given to `sampled_from` behind the gate."""
    if not has_floats(value):
        return value
    position = next(k for k, element in enumerate(elements) if is_same(element, value))
    twins = world.sampled(list(elements))
    is_one_list = twins and all(is_same(twin[position], twins[0][position]) for twin in twins)
    return twins[0][position] if is_one_list else value


def unwrapped(strategy: Any) -> Any:
    while type(strategy).__name__ == "LazyStrategy":
        strategy = strategy.wrapped_strategy
    return strategy


def _with_long_floats(inputs: Inputs) -> set[str]:
    def is_short(x: Any) -> bool:
        """Rounding seldom leaves the last quarter of the digits zero."""
        return (math.frexp(x)[0] * 2.0 ** (np.finfo(type(x)).nmant * 3 // 4)).is_integer()

    return {name for name, value in inputs.items() if not all(map(is_short, floats_in(value)))}


def _require(condition: Any) -> None:
    if not condition:
        raise _Outside


class _Walk:
    """Follows a value down its strategy. Each method is named after one of Hypothesis's classes."""

    def __init__(self, world: "World | None") -> None:
        """With no world, floats are left as they are."""
        self._world = world
        self.is_checked = True

    def meant(self, strategy: Any, value: Any) -> Any:
        strategy = unwrapped(strategy)
        try:
            return getattr(self, type(strategy).__name__, self._opaque)(strategy, value)
        except AttributeError:  # Another version of Hypothesis.
            return self._opaque(strategy, value)

    def _opaque(self, _: Any, value: Any) -> Any:
        self.is_checked = False
        return value

    def BooleansStrategy(self, _: Any, value: Any) -> Any:
        _require(isinstance(value, bool | np.bool_))
        return value

    def IntegersStrategy(self, strategy: Any, value: Any) -> Any:
        _require(isinstance(value, int | np.integer))
        _require(strategy.start is None or strategy.start <= value)
        _require(strategy.end is None or value <= strategy.end)
        return value

    def FloatStrategy(self, strategy: Any, value: Any) -> Any:
        ends = strategy.min_value, strategy.max_value
        _require(isinstance(value, int | float | Fraction | np.floating))
        _require(ends[0] <= value <= ends[1] or (value != value and strategy.allow_nan))
        # Infinity is no real number. And an end such as 1/3 or π was rounded, perhaps outward.
        if abs(value) == math.inf or any(
            not is_short_decimal(end) and abs(value - end) <= 1e-12 * abs(end) for end in ends
        ):
            return value
        return written(value) if self._world and isinstance(value, float | np.floating) else value

    def SampledFromStrategy(self, strategy: Any, value: Any) -> Any:
        if strategy._transformations:
            return self._opaque(strategy, value)
        elements = strategy.elements
        if isinstance(elements, range):
            _require(type(value) is int and value in elements)
            return value
        _require(any(is_same(value, element) for element in elements))
        return as_sampled(elements, value, self._world) if self._world else value

    JustStrategy = SampledFromStrategy

    def OneOfStrategy(self, strategy: Any, value: Any) -> Any:
        """Any branch that vouches for the value will do."""
        is_possible = False
        for branch in strategy.original_strategies:
            walk = _Walk(self._world)
            try:
                meant = walk.meant(branch, value)
            except _Outside:
                continue
            if walk.is_checked:
                return meant
            is_possible = True
        _require(is_possible)
        return self._opaque(strategy, value)

    def TupleStrategy(self, strategy: Any, value: Any) -> Any:
        _require(isinstance(value, tuple | list) and len(value) == len(strategy.element_strategies))
        return type(value)(map(self.meant, strategy.element_strategies, value))

    def ListStrategy(self, strategy: Any, value: Any) -> Any:
        _require(
            isinstance(value, list) and strategy.min_size <= len(value) <= (strategy.max_size or math.inf)
        )
        return [self.meant(strategy.element_strategy, entry) for entry in value]

    def UniqueListStrategy(self, strategy: Any, value: Any) -> Any:
        if strategy.tuple_suffixes is not None:
            return self._opaque(strategy, value)
        meant = self.ListStrategy(strategy, value)
        _require(all(len(set(map(key, value))) == len(value) for key in strategy.keys))
        return meant

    UniqueSampledListStrategy = UniqueListStrategy

    def FixedDictStrategy(self, strategy: Any, value: Any) -> Any:
        if strategy.optional:
            return self._opaque(strategy, value)
        _require(isinstance(value, dict) and value.keys() == strategy.mapping.keys())
        return {name: self.meant(strategy.mapping[name], entry) for name, entry in value.items()}

    def ArrayStrategy(self, strategy: Any, value: Any) -> Any:
        _require(isinstance(value, np.ndarray) and value.shape == strategy.shape)
        _require(value.dtype.kind == strategy.dtype.kind)
        _require(not strategy.unique or len(set(value.flat)) == value.size)
        either = (
            strategy.element_strategy if strategy.fill.is_empty else strategy.element_strategy | strategy.fill
        )
        return _as_array([self.meant(either, entry) for entry in value.ravel().tolist()], value)

    def FilteredStrategy(self, strategy: Any, value: Any) -> Any:
        """The conditions were tested in floats, so they vouch for no float exactly."""
        self.meant(strategy.filtered_strategy, value)
        with using(None):
            _require(all(condition(value) for condition in strategy.flat_conditions))
        return value

    def MappedStrategy(self, strategy: Any, value: Any) -> Any:
        inner, pack = strategy.mapped_strategy, strategy.pack
        if getattr(pack, "__qualname__", "") == "floats.<locals>.downcast":
            return self.meant(inner, value)
        is_list = type(unwrapped(inner)).__name__.endswith("ListStrategy")
        if not (is_list and any(pack is known for known in _REARRANGING)):
            return self._opaque(strategy, value)
        if isinstance(value, np.ndarray):
            return (
                _as_array(self.meant(inner, value.tolist()), value)
                if value.ndim == 1
                else self._opaque(inner, value)
            )
        _require(isinstance(value, list | tuple | set | frozenset))
        return type(value)(self.meant(inner, list(value)))

    def FlatMapStrategy(self, strategy: Any, value: Any) -> Any:
        maker = getattr(strategy.expand, "__qualname__", "").partition(".")[0]
        if not getattr(strategy.expand, "__module__", "").startswith("hypothesis."):
            return self._opaque(strategy, value)
        known = inspect.getclosurevars(strategy.expand).nonlocals
        if maker == "arrays" and "dtype" in known and "shape" not in known:
            _require(isinstance(value, np.ndarray))
            self.is_checked = False  # Its shape is not.
            return self.meant(strategy.expand(value.shape), value)
        if maker == "fractions":
            low, high = known["min_value"], known["max_value"]
            _require(isinstance(value, int | Fraction) and (low is None or low <= value))
            _require(high is None or value <= high)
            return value
        return self._opaque(strategy, value)

    def BuildsStrategy(self, strategy: Any, value: Any) -> Any:
        kind = strategy.target
        is_plain = dataclasses.is_dataclass(kind) and not hasattr(kind, "__post_init__")
        if type(value) is not kind or not (is_plain or hasattr(kind, "_fields")):
            return self._opaque(strategy, value)
        drawn = inspect.signature(kind).bind_partial(*strategy.args, **strategy.kwargs).arguments
        self.is_checked &= len(drawn) == len(inspect.signature(kind).parameters)
        fields = {name: self.meant(each, getattr(value, name)) for name, each in drawn.items()}
        return dataclasses.replace(value, **fields) if is_plain else value._replace(**fields)


def _as_array(entries: list[Any], original: np.ndarray) -> np.ndarray:
    if original.dtype.kind != "f" or any(isinstance(entry, float) for entry in entries):
        return original
    return np.array(entries, dtype=object).reshape(original.shape) if entries else original


def is_same(a: Any, b: Any) -> bool:
    if isinstance(a, Exact) and isinstance(b, Exact):
        return known_order(a.value, b.value) == 0
    try:
        return a is b or bool(encode(a) == encode(b))
    except TypeError:
        return False
