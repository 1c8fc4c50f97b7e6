"""Drawing a case again, with the user's part of its strategy run behind the gate.

`map`, `filter` and `composite` compute in floats, and can round a case out of the domain that they spell.
So the draws that made the case are recorded, and those functions are run on them exactly.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import UnsatisfiedAssumption

from ..claims.model import Body
from ..exact.functions import using
from ..exact.number import Exact
from ..exact.precision import Forfeit, Ledger, ledger, working_at
from ..gate.calls import Call, callee, described, is_inert
from ..gate.modules import NOTES, Notes
from ..gate.uncertain import binary
from ..gate.values import rebuilt
from ..gate.world import World
from .domain import as_meant, contains, is_same
from .drawing import recipes as r
from .drawing.drawer import Draw


def remade_case(draw: Draw, body: Body, world: World) -> Any:
    """Call it in an exact run. Raises `UnsatisfiedAssumption` if the case then leaves the domain."""
    ledger().lenient = True
    given = world.keyword(body, "given", None)
    _require_inside(described(st.fixed_dictionaries, given) if type(given) is dict else given, draw)
    token = NOTES.set(Notes())  # A composite strategy gives its lists to `sampled_from` as it runs.
    try:
        inputs = _Remaker(world).remade(draw)
    finally:
        NOTES.reset(token)
    ledger().lenient = False
    return inputs


def _require_inside(spelled: Any, draw: Draw) -> None:
    """The bounds of a strategy may have been rounded too, as in `integers(0, ceil(0.28 * n))`."""
    try:
        with using(None), working_at(53, Ledger(running=False)):
            strategy = rebuilt(spelled, Exact.approximate, st.builds(object))
            is_outside = isinstance(strategy, st.SearchStrategy) and contains(strategy, draw.value) is False
    except (Exception, Forfeit):  # Hypothesis cannot build it from such arguments.
        return
    if is_outside:
        raise UnsatisfiedAssumption


class _Remaker:
    def __init__(self, world: World) -> None:
        self._world = world

    def remade(self, draw: Draw) -> Any:
        parts = draw.parts
        match draw.recipe:
            case r.Composite(function, arguments, keywords) if not is_inert(function):
                feeder = self._feeder(iter(parts))
                return self._function(function)(feeder, *self._twin(arguments), **self._twin(keywords))
            case r.Mapped(_, function) if not is_inert(function):
                return self._function(function)(self.remade(parts[0]))
            case r.FlatMapped(_, expand):
                if not is_inert(expand):
                    _require_inside(self._function(expand)(self.remade(parts[0])), parts[1])
                return self.remade(parts[1])
            case r.Filtered(_, conditions):
                value = self.remade(parts[0])
                if not all(is_inert(test) or self._function(test)(value) for test in conditions):
                    raise UnsatisfiedAssumption
                return value
            case r.Built(function, arguments, keywords) if not is_inert(function):
                values = list(map(self.remade, parts))
                named = dict(zip(keywords, values[len(arguments) :], strict=True))
                return self._function(function)(*values[: len(arguments)], **named)
            case r.Dictionary(names):
                return dict(zip(names, map(self.remade, parts), strict=True))
            case r.Tuple():
                return tuple(map(self.remade, parts))
            case r.List(element) if entries := self._entries(element, draw):
                return entries
            case r.Array(element, shape, dtype) if dtype.kind == "f" and draw.recipe.is_plain:
                if entries := self._entries(element, draw):
                    return self._twin(np.array(entries, dtype=object).reshape(shape))
        if parts and type(parts[-1].value) is type(draw.value) and is_same(parts[-1].value, draw.value):
            return self.remade(parts[-1])
        if type(draw.value) in (list, tuple, dict) and parts:
            return self._collection(draw)
        return self._twin(as_meant(draw.recipe, draw.value, self._world))

    def _entries(self, element: r.Recipe, draw: Draw) -> list[Any]:
        """Empty where no function of the user's made them."""
        if draw.parts or (plain := r.as_numbers(element)) is None:
            return list(map(self.remade, draw.parts))
        leaf, functions = plain
        if not functions or any(map(is_inert, functions)) or not draw.choices[-1].is_array:
            return []
        drawn = map(leaf.value_at, draw.choices[-1].value.ravel().tolist())
        entries = [self._twin(as_meant(leaf, value, self._world)) for value in drawn]
        for function in functions:
            entries = list(map(self._function(function), entries))
        return entries

    def _twin(self, value: Any) -> Any:
        return self._world.twin(value, binary)

    def _function(self, function: Any) -> Any:
        return callee(self._world.twin(function), "the strategy")

    def _feeder(self, parts: Iterator[Draw]) -> Any:
        def draw(strategy: Any, *_: Any, **__: Any) -> Any:
            if (part := next(parts, None)) is None:
                raise Forfeit("draws more than it did in floats")
            _require_inside(strategy, part)
            return self.remade(part)

        return Call(draw, "the strategy")

    def _collection(self, draw: Draw) -> Any:
        """Hypothesis's own code put some of the values that it drew into a list, a tuple or a dictionary."""
        unused = list(draw.parts)
        for part in unused:  # It may have drawn them by way of a tuple.
            unused += part.parts if isinstance(part.recipe, r.Tuple | r.List) else []

        def entry(value: Any) -> Any:
            for part in unused:
                if is_same(part.value, value):
                    unused.remove(part)
                    return self.remade(part)
            return self._twin(value)

        if isinstance(draw.value, dict):
            return {key: entry(value) for key, value in draw.value.items()}
        return type(draw.value)(map(entry, draw.value))
