"""What a strategy says about a case: whether it could have been drawn, and what its floats mean.

Where a step computes, or is opaque, membership is unchecked and the floats may have been rounded.
"""

import dataclasses
import inspect
import itertools
import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption
from hypothesis.strategies import SearchStrategy

from ..claims.model import Body
from ..claims.plain import encode, has_floats, with_long_floats
from ..exact.functions import using
from ..exact.number import Exact
from ..exact.raw import known_order
from ..gate.uncertain import binary, is_short_decimal, written
from .confirm import Case, Inputs
from .drawing import recipes as r
from .drawing.drawer import Draw, Drawer
from .drawing.internals import made_by, recipe_for_size, recipe_of
from .drawing.sources import Dice, Simplest
from .drawing.spans import Span
from .provenance import digest

if TYPE_CHECKING:
    from ..gate.world import World

SAMPLE = 100
"""The cases that show whether a strategy rounds."""
_MOST_SIZES = 200
_REARRANGING = (list, tuple, set, frozenset, sorted, np.array, np.asarray)
_NUMBERS: dict[type, Any] = {
    bool: bool | np.bool_,
    int: int | np.integer,
    float: int | float | Fraction | np.floating,
}


class _Outside(Exception):
    pass


class Domain:
    def __init__(self, strategy: SearchStrategy[Inputs]) -> None:
        self.strategy = strategy
        self._ever_long = cache(self._long_in_a_sample)

    @cached_property
    def digest(self) -> str:
        return digest(self.strategy)

    @cached_property
    def recipe(self) -> r.Recipe:
        return recipe_of(self.strategy)

    def case(self, inputs: Inputs, drawn: tuple[Body, Draw] | None = None, sample: int = SAMPLE) -> Case:
        """`drawn` holds the body for which the case was drawn, and how it was."""

        def is_on_a_grid(names: set[str]) -> bool:
            """A strategy that only ever gives short binary fractions, such as k/8, rounds nothing.

            The case alone would not show it: a sigmoid rounds to 1.0, and so does a normalised weight.
            """
            return not names & with_long_floats(inputs) and not names & self._ever_long(sample)

        return Case(
            inputs, partial(as_meant, self.recipe, inputs), is_on_a_grid, partial(self._remade, drawn)
        )

    def _long_in_a_sample(self, size: int) -> set[str]:
        dice, names, drawn = Dice(0), set[str](), 0
        for attempt in range(10 * size):
            dice.manner = ("varied", "varied", "even")[attempt % 3]
            with suppress(UnsatisfiedAssumption):
                names |= with_long_floats(Drawer(dice, {}).make(self.recipe, None).value)
                drawn += 1
            if drawn == size:
                break
        return names

    def _remade(self, drawn: tuple[Body, Draw] | None) -> Case | None:
        from .remake import remade_case

        if drawn is None:
            return None
        body, first = drawn
        try:
            again = Drawer(Simplest(), {}, is_copying=True).make(self.recipe, first)
        except Exception:  # A strategy that does not repeat.
            return None
        is_faithful = all(is_same(again.value[name], value) for name, value in first.value.items())
        return Case(first.value, partial(remade_case, again, body)) if is_faithful else None


def contains(strategy: SearchStrategy[Any], value: Any) -> bool | None:
    """None where the strategy does not say."""
    walk = _Walk(None)
    try:
        walk.meant(recipe_of(strategy), value)
    except _Outside:
        return False
    return True if walk.is_checked else None


def as_meant(recipe: r.Recipe, value: Any, world: "World") -> Any:
    """With an exact number in place of each float that the strategy drew itself."""
    try:
        return _Walk(world).meant(recipe, value)
    except _Outside:
        return value


def _as_sampled(elements: Any, value: Any, world: "World") -> Any:
    """The element as the source spells it, if the same list was given to `sampled_from` behind the gate."""
    if not has_floats(value):
        return value
    position = next(k for k, element in enumerate(elements) if is_same(element, value))
    twins = world.sampled(list(elements))
    is_one_list = twins and all(is_same(twin[position], twins[0][position]) for twin in twins)
    return twins[0][position] if is_one_list else value


def _require(condition: Any) -> None:
    if not condition:
        raise _Outside


def _in_floats(function: Callable[..., Any], *arguments: Any) -> Any:
    """A step of the strategy. None if it raises, since no case can then have come this way."""
    with using(None), suppress(Exception):
        return function(*arguments)
    return None


class _Walk:
    """Follows a value down its recipe."""

    def __init__(self, world: "World | None") -> None:
        """With no world, floats are left as they are."""
        self._world = world
        self.is_checked = True

    def meant(self, recipe: r.Recipe, value: Any) -> Any:
        match recipe:
            case r.Number(span):
                return self._number(span, value)
            case r.Pick(elements):
                return self._pick(elements, value)
            case r.OneOf(branches):
                return self._one_of(branches, value)
            case r.Tuple(parts):
                _require(isinstance(value, tuple | list) and len(value) == len(parts))
                return type(value)(map(self.meant, parts, value))
            case r.Dictionary(parts):
                _require(isinstance(value, dict) and value.keys() == parts.keys())
                return {name: self.meant(parts[name], entry) for name, entry in value.items()}
            case r.List(element, lengths, unique_by):
                _require(isinstance(value, list) and lengths.low <= len(value) <= lengths.high)
                meant = [self.meant(element, entry) for entry in value]
                _require(all(len(set(map(key, value))) == len(value) for key in unique_by))
                return meant
            case r.Array():
                return self._array(recipe, value)
            case r.Filtered(inner, conditions):
                # The conditions were tested in floats, so they vouch for no float exactly.
                self.meant(inner, value)
                _require(all(_in_floats(condition, value) for condition in conditions))
                return value
            case r.Mapped(inner, function):
                return self._mapped(inner, function, value)
            case r.FlatMapped(inner, expand):
                return self._flat_mapped(inner, expand, value)
            case r.Built():
                return self._built(recipe, value)
        return self._opaque(value)

    def _opaque(self, value: Any) -> Any:
        self.is_checked = False
        return value

    def _number(self, span: Span, value: Any) -> Any:
        _require(isinstance(value, _NUMBERS[span.kind]))
        _require(span.low <= value <= span.high or (value != value and span.allows_nan))
        if not (self._world and isinstance(value, float | np.floating)):
            return value
        # Infinity is no real number. And an end such as 1/3 or π was rounded, perhaps outward.
        is_at_a_rounded_end = any(
            not is_short_decimal(end) and abs(value - end) <= 1e-12 * abs(end)
            for end in (span.low, span.high)
        )
        return value if abs(value) == math.inf or is_at_a_rounded_end else written(value)

    def _pick(self, elements: Any, value: Any) -> Any:
        if isinstance(elements, range):
            _require(type(value) is int and value in elements)
            return value
        _require(any(is_same(value, element) for element in elements))
        return _as_sampled(elements, value, self._world) if self._world else value

    def _one_of(self, branches: Iterable[r.Recipe], value: Any) -> Any:
        """Any branch that vouches for the value will do."""
        is_possible = False
        for branch in branches:
            walk = _Walk(self._world)
            try:
                meant = walk.meant(branch, value)
            except _Outside:
                continue
            if walk.is_checked:
                return meant
            is_possible = True
        _require(is_possible)
        return self._opaque(value)

    def _array(self, recipe: r.Array, value: Any) -> Any:
        _require(isinstance(value, np.ndarray) and value.shape == recipe.shape)
        _require(value.dtype.kind == recipe.dtype.kind)
        _require(not recipe.is_unique or len(set(value.flat)) == value.size)
        either = [recipe.element, recipe.fill] if recipe.fill else [recipe.element]
        return _as_array([self._entry(either, entry) for entry in value.ravel().tolist()], value)

    def _entry(self, sources: list[r.Recipe], entry: Any) -> Any:
        """The array may have cast it from a narrower type, as it does 1 to 1.0."""
        with suppress(_Outside):
            return self._one_of(sources, entry)
        for narrower in float, int, bool:
            with suppress(_Outside, AttributeError, ValueError, OverflowError):
                _require((drawn := narrower(entry.real)) == entry)
                self._one_of(sources, drawn)
                return binary(entry) if self._world and type(entry) is float else entry
        raise _Outside

    def _mapped(self, inner: r.Recipe, function: Any, value: Any) -> Any:
        if made_by(function)[0] == "floats":  # To a narrower type.
            return self.meant(inner, value)
        if not (isinstance(inner, r.List) and any(function is known for known in _REARRANGING)):
            return self._opaque(value)
        if isinstance(value, np.ndarray):
            return (
                _as_array(self.meant(inner, value.tolist()), value)
                if value.ndim == 1
                else self._opaque(value)
            )
        _require(isinstance(value, list | tuple | set | frozenset))
        return type(value)(self.meant(inner, list(value)))

    def _flat_mapped(self, inner: r.Recipe, expand: Any, value: Any) -> Any:
        maker, known = made_by(expand)
        if maker == "arrays" and "dtype" in known and "shape" not in known:
            _require(isinstance(value, np.ndarray))
            self.is_checked = False  # Its shape is not.
            return self.meant(recipe_of(expand(value.shape)), value)
        if maker == "fractions":
            low, high = known["min_value"], known["max_value"]
            _require(isinstance(value, int | Fraction) and (low is None or low <= value))
            _require(high is None or value <= high)
            return value
        if sizes := _sizes_from(inner):
            branches = (_in_floats(recipe_for_size, expand, size) for size in sizes)
            return self._one_of(filter(None, branches), value)
        return self._opaque(value)

    def _built(self, recipe: r.Built, value: Any) -> Any:
        kind: Any = recipe.function
        is_plain = dataclasses.is_dataclass(kind) and not hasattr(kind, "__post_init__")
        if type(value) is not kind or not (is_plain or hasattr(kind, "_fields")):
            return self._opaque(value)
        drawn = inspect.signature(kind).bind_partial(*recipe.arguments, **recipe.keywords).arguments
        self.is_checked &= len(drawn) == len(inspect.signature(kind).parameters)
        fields = {name: self.meant(each, getattr(value, name)) for name, each in drawn.items()}
        return dataclasses.replace(value, **fields) if is_plain else value._replace(**fields)


def _sizes_from(recipe: r.Recipe) -> list[Any]:
    """Every value, if it gives only a few whole numbers or tuples of them. Otherwise none."""
    sizes: list[Any] = []
    match recipe:
        case r.Number(span) if span.kind is int and span.count <= _MOST_SIZES:
            sizes = list(range(span.low, span.high + 1))
        case r.Pick(elements, span) if span.count <= _MOST_SIZES and all(type(n) is int for n in elements):
            sizes = list(elements)
        case r.Tuple(parts):
            sizes = list(itertools.islice(itertools.product(*map(_sizes_from, parts)), _MOST_SIZES + 1))
    return sizes if len(sizes) <= _MOST_SIZES else []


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
