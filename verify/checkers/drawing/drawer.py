"""Making a case from its recipe: afresh, or as an earlier case with some of its choices changed."""

import math
import sys
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import cached_property
from itertools import chain, repeat
from typing import Any, Protocol

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from ...errors import InputError
from . import recipes as r
from .internals import Steered, recipe_for_size, recipe_of
from .spans import Changes, Choice, Span

_DEEPEST = 60
_MOST_STEPS = 100_000
"""Hypothesis gives up on a case that is too deep or too long as well."""


class Source(Protocol):
    """Where the choices come from that no earlier case supplies."""

    retries: int
    """How often a filter may ask for another value."""

    def number(self, span: Span) -> Any: ...

    def length(self, span: Span) -> int: ...

    def array(self, span: Span, shape: tuple[int, ...]) -> np.ndarray: ...

    def kept(self, before: int, after: int) -> Sequence[int]:
        """For an axis that changes its length, the old position of each new entry, or -1 for none."""


class Draw:
    """One step in the making of a case, with the choices and the inner steps that it took."""

    __slots__ = ("choices", "parts", "recipe", "site", "value")

    def __init__(self, recipe: r.Recipe) -> None:
        self.recipe = recipe
        self.choices: list[Choice] = []
        self.parts: list[Draw] = []
        self.site: Any = None
        """The line of a composite strategy that asked for it."""
        self.value: Any = None


class Drawer:
    """Makes one case. Raises `UnsatisfiedAssumption` where the strategy rejects it."""

    def __init__(self, source: Source, changes: Changes, *, is_copying: bool = False) -> None:
        """With `is_copying` each step keeps its own copy of its value, which the receiver may change."""
        self._source, self._changes, self._is_copying = source, changes, is_copying
        self.choices: list[Choice] = []
        self.steps = self._depth = 0
        self._kept: dict[tuple[int, int], Sequence[int]] = {}

    def make(self, recipe: r.Recipe, old: Draw | None) -> Draw:
        root = Draw(recipe)
        self._part(root, recipe, old)
        return root.parts[0]

    def _part(self, parent: Draw, recipe: r.Recipe, old: Draw | None) -> Any:
        self.steps += 1
        if old and old.recipe is recipe and type(recipe) is r.Number and old.choices[0] not in self._changes:
            # Most steps are numbers that stay as they were.
            parent.parts.append(old)
            self.choices.append(old.choices[0])
            return old.value
        if self._depth > _DEEPEST or self.steps > _MOST_STEPS:
            raise UnsatisfiedAssumption
        draw, kind = Draw(recipe), type(recipe)
        self._depth += 1
        try:
            value = _STEPS[kind](self, recipe, draw, old if old and type(old.recipe) is kind else _NOTHING)
        finally:
            self._depth -= 1
        draw.value = deepcopy(value) if self._is_copying else value
        parent.parts.append(draw)
        return value

    def _next(self, draw: Draw, recipe: r.Recipe, old: Draw) -> Any:
        """An inner step that follows the old one in the same position."""
        return self._part(draw, recipe, _at(old.parts, len(draw.parts)))

    def _choose(self, draw: Draw, old: Draw, span: Span, fresh: Callable[[Span], Any] | None = None) -> Any:
        before = _at(old.choices, len(draw.choices))
        value = self._inherited(before, span) if before and not before.is_array else None
        return self._record(draw, span, (fresh or self._source.number)(span) if value is None else value)

    def _choose_array(self, draw: Draw, old: Draw, span: Span, shape: tuple[int, ...]) -> np.ndarray:
        before = _at(old.choices, len(draw.choices))
        value = self._inherited(before, span) if before and before.is_array else None
        if value is None or value.ndim != len(shape) or not value.size:
            value = self._source.array(span, shape)
        elif value.shape != shape:
            padded = np.pad(value, (0, 1), constant_values=span.simplest)
            value = padded[np.ix_(*map(self._positions, value.shape, shape))]
        return self._record(draw, span, value)

    def _inherited(self, before: Choice, span: Span) -> Any:
        if before.span is span and before not in self._changes:
            return before.value
        value = self._changes.get(before, before.value)
        if value is None or before.span.kind is not span.kind:
            return None
        return value if value is before.value and before.span == span else span.fit(value)

    def _record(self, draw: Draw, span: Span, value: Any) -> Any:
        choice = Choice(span, value)
        draw.choices.append(choice)
        self.choices.append(choice)
        return value

    def _positions(self, before: int, after: int) -> Sequence[int]:
        """Axes that change alike keep the same entries, so that rows stay with their labels."""
        if before == after or not before:
            return range(after)
        if (before, after) not in self._kept:
            self._kept[before, after] = self._source.kept(before, after)
        return self._kept[before, after]

    def _until(
        self, draw: Draw, recipe: r.Recipe, old: Draw | None, accepts: Callable[[Any], Any], retries: int
    ) -> Any:
        for earlier in chain([old], repeat(None, retries)):
            choices, parts = len(self.choices), len(draw.parts)
            if accepts(value := self._part(draw, recipe, earlier)):
                return value
            del self.choices[choices:], draw.parts[parts:]
        raise UnsatisfiedAssumption

    def _leaf(self, recipe: r.Number | r.Pick, draw: Draw, old: Draw) -> Any:
        return recipe.value_at(self._choose(draw, old, recipe.span))

    def _one_of(self, recipe: r.OneOf, draw: Draw, old: Draw) -> Any:
        branch = self._choose(draw, old, recipe.span)
        is_same = bool(old.choices) and old.choices[0].value == branch
        return self._next(draw, recipe.branches[branch], old if is_same else _NOTHING)

    def _shuffled(self, recipe: r.Shuffled, draw: Draw, old: Draw) -> Any:
        """Sorting by keys makes a small change of the keys a small change of the order."""
        count = len(recipe.elements)
        keys = self._choose_array(draw, old, Span(int, 0, max(0, count - 1)), (count,))
        return [recipe.elements[k] for k in keys.argsort(kind="stable").tolist()]

    def _tuple(self, recipe: r.Tuple, draw: Draw, old: Draw) -> Any:
        return tuple([self._next(draw, part, old) for part in recipe.parts])

    def _dictionary(self, recipe: r.Dictionary, draw: Draw, old: Draw) -> Any:
        return recipe.kind([(key, self._next(draw, part, old)) for key, part in recipe.parts.items()])

    def _list(self, recipe: r.List, draw: Draw, old: Draw) -> Any:
        length = self._choose(draw, old, recipe.lengths, self._source.length)
        if length > _MOST_STEPS:
            raise UnsatisfiedAssumption
        if not recipe.unique_by:
            entries = self._elements(recipe.element, (length,), draw, old)
            return entries.tolist() if type(entries) is np.ndarray else entries
        values: list[Any] = []
        seen: list[tuple[Any, set[Any]]] = [(key, set()) for key in recipe.unique_by]
        unused = dict(enumerate(old.parts))

        def is_new(value: Any) -> bool:
            return all(key(value) not in keys for key, keys in seen)

        for k in self._positions(len(old.parts), length):
            try:
                value = self._until(draw, recipe.element, unused.pop(k, None), is_new, self._source.retries)
            except UnsatisfiedAssumption:
                if len(values) < recipe.lengths.low:
                    raise
                draw.choices[0].value = len(values)  # The elements have run out.
                break
            values.append(value)
            for key, keys in seen:
                keys.add(key(value))
        return values

    def _array(self, recipe: r.Array, draw: Draw, old: Draw) -> Any:
        if not recipe.is_plain:
            return self._opaque(recipe, draw, old)
        entries = self._elements(recipe.element, recipe.shape, draw, old)
        array = np.array(entries, dtype=recipe.dtype)
        is_cast = type(entries) is list or entries.dtype != recipe.dtype
        if is_cast and not ((array == entries) | (array != array)).all():
            raise InputError(f"an array of {recipe.dtype} cannot hold the elements {entries}")
        return array.reshape(recipe.shape)

    def _elements(self, element: r.Recipe, shape: tuple[int, ...], draw: Draw, old: Draw) -> Any:
        """An array where they are plain numbers, or else a flat list."""
        if (plain := r.as_numbers(element)) is None:
            positions = self._positions(len(old.parts), math.prod(shape))
            return [self._part(draw, element, _at(old.parts, k)) for k in positions]
        leaf, functions = plain
        numbers = self._choose_array(draw, old, leaf.span, shape)
        if type(element) is r.Number:
            return numbers.astype(bool) if leaf.span.kind is bool else numbers
        entries = list(map(leaf.value_at, numbers.ravel().tolist()))
        for function in functions:
            entries = list(map(function, entries))
        return entries

    def _mapped(self, recipe: r.Mapped, draw: Draw, old: Draw) -> Any:
        return recipe.function(self._next(draw, recipe.inner, old))

    def _filtered(self, recipe: r.Filtered, draw: Draw, old: Draw) -> Any:
        """An inherited value that fails rejects the case, so an optimiser never sees a jump."""
        before = _at(old.parts, 0)
        retries = 0 if before else self._source.retries
        return self._until(
            draw, recipe.inner, before, lambda x: all(f(x) for f in recipe.conditions), retries
        )

    def _flat_mapped(self, recipe: r.FlatMapped, draw: Draw, old: Draw) -> Any:
        value = self._next(draw, recipe.inner, old)
        is_a_size = set(map(type, value if type(value) is tuple else [value])) == {int}
        inner = recipe_for_size(recipe.expand, value) if is_a_size else recipe_of(recipe.expand(value))
        return self._next(draw, inner, old)

    def _composite(self, recipe: r.Composite, draw: Draw, old: Draw) -> Any:
        """A draw follows the old one from the same line, however many a loop before it has made."""
        earlier: dict[Any, list[Draw]] = {}
        for part in reversed(old.parts):
            earlier.setdefault(part.site, []).append(part)

        def inner(strategy: Any, *_: Any, **__: Any) -> Any:
            caller = sys._getframe(1)
            site = caller.f_code, caller.f_lineno
            value = self._part(draw, recipe_of(strategy), earlier[site].pop() if earlier.get(site) else None)
            draw.parts[-1].site = site
            return value

        return recipe.function(inner, *recipe.arguments, **recipe.keywords)

    def _built(self, recipe: r.Built, draw: Draw, old: Draw) -> Any:
        arguments = [self._next(draw, part, old) for part in recipe.arguments]
        keywords = {name: self._next(draw, part, old) for name, part in recipe.keywords.items()}
        return recipe.function(*arguments, **keywords)

    def _opaque(self, recipe: r.Opaque | r.Array, draw: Draw, old: Draw) -> Any:
        """Each old step is followed once, since a strategy may try again after one that failed."""
        earlier = iter(old.parts)
        return self._steered.draw(
            recipe.strategy,
            lambda span: self._choose(draw, old, span),
            lambda strategy: self._part(draw, recipe_of(strategy), next(earlier, None)),
        )

    @cached_property
    def _steered(self) -> Steered:
        return Steered()


def _at(items: Sequence[Any], position: int) -> Any:
    return items[position] if 0 <= position < len(items) else None


_NOTHING = Draw(r.Tuple(()))
_STEPS: dict[type, Callable[[Drawer, Any, Draw, Draw], Any]] = {
    r.Number: Drawer._leaf,
    r.Pick: Drawer._leaf,
    r.OneOf: Drawer._one_of,
    r.Shuffled: Drawer._shuffled,
    r.Tuple: Drawer._tuple,
    r.Dictionary: Drawer._dictionary,
    r.List: Drawer._list,
    r.Array: Drawer._array,
    r.Mapped: Drawer._mapped,
    r.Filtered: Drawer._filtered,
    r.FlatMapped: Drawer._flat_mapped,
    r.Composite: Drawer._composite,
    r.Built: Drawer._built,
    r.Opaque: Drawer._opaque,
}
