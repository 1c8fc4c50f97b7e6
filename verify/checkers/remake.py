"""Drawing a case again, with the user's part of its strategy run behind the gate.

`map`, `filter` and `composite` compute in floats, and can round a case out of the domain that they spell.
So the draws that made the case are recorded, and those functions are run on them exactly. Like `domain.py`,
this reads Hypothesis's classes by name.
"""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from hypothesis import strategies as st
from hypothesis.control import BuildContext
from hypothesis.errors import StopTest, UnsatisfiedAssumption
from hypothesis.internal.conjecture.data import ConjectureData

from ..claims.model import Body
from ..exact.functions import using
from ..exact.number import Exact
from ..exact.precision import Forfeit, Ledger, ledger, working_at
from ..gate.calls import Call, callee, described, is_inert
from ..gate.modules import NOTES, Notes
from ..gate.uncertain import binary
from ..gate.values import rebuilt
from ..gate.world import World
from .domain import as_meant, as_sampled, contains, is_same, unwrapped


@dataclass(eq=False)
class Draw:
    strategy: Any
    parts: list["Draw"] = field(default_factory=list)
    value: Any = None
    unaltered: Any = None
    """A copy, since whoever receives the value may change it."""


def record(strategy: Any, choices: Any) -> Draw | None:
    """What `strategy` draws from these choices of Hypothesis's, with all that it drew on the way."""
    open_draws = [Draw(None)]

    def recorded(inner: Any, *arguments: Any, **keywords: Any) -> Any:
        open_draws.append(draw := Draw(unwrapped(inner)))
        try:
            draw.value = plain(inner, *arguments, **keywords)
        finally:
            open_draws.pop()
        draw.unaltered = deepcopy(draw.value)
        open_draws[-1].parts.append(draw)
        return draw.value

    try:
        again = ConjectureData.for_choices(choices)
        plain, again.draw = again.draw, recorded  # type: ignore[method-assign, assignment]
        with BuildContext(again, wrapped_test=record):
            again.draw(strategy)
    except (Exception, StopTest):  # Another version of Hypothesis, or a strategy that does not repeat.
        return None
    return open_draws[0].parts[0]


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
            is_outside = (
                isinstance(strategy, st.SearchStrategy) and contains(strategy, draw.unaltered) is False
            )
    except (Exception, Forfeit):  # Hypothesis cannot build it from such arguments.
        return
    if is_outside:
        raise UnsatisfiedAssumption


class _Remaker:
    def __init__(self, world: World) -> None:
        self._world = world

    def remade(self, draw: Draw) -> Any:
        strategy, kind = draw.strategy, type(draw.strategy).__name__
        if kind == "CompositeStrategy" and not is_inert(strategy.definition):
            arguments, keywords = self._twin(strategy.args), self._twin(strategy.kwargs)
            return self._function(strategy.definition)(self._feeder(iter(draw.parts)), *arguments, **keywords)
        if kind == "MappedStrategy" and not is_inert(strategy.pack):
            return self._function(strategy.pack)(self.remade(draw.parts[-1]))
        if kind == "FlatMapStrategy" and not is_inert(strategy.expand) and len(draw.parts) == 2:
            _require_inside(self._function(strategy.expand)(self.remade(draw.parts[0])), draw.parts[1])
        if kind == "FilteredStrategy" and draw.parts:
            return self._through(
                [("filter", each) for each in strategy.flat_conditions], self.remade(draw.parts[-1])
            )
        if kind == "BuildsStrategy" and not is_inert(strategy.target):
            values, count = list(map(self.remade, draw.parts)), len(strategy.args)
            named = dict(zip(strategy.kwargs, values[count:], strict=True))
            return self._function(strategy.target)(*values[:count], **named)
        if getattr(strategy, "_transformations", None):
            return self._through(
                strategy._transformations,
                self._twin(as_sampled(strategy.elements, _source_of(draw), self._world)),
            )
        if kind != "FixedDictStrategy" and draw.parts and draw.parts[-1].value is draw.value:
            return self.remade(draw.parts[-1])
        if type(draw.value) in (list, tuple, dict) and draw.parts:
            return self._collection(draw)
        return self._twin(as_meant(strategy, draw.unaltered, self._world))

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

    def _through(self, steps: Any, value: Any) -> Any:
        for name, function, *_ in steps:
            if name == "map":
                value = self._function(function)(value)
            elif not is_inert(function) and not self._function(function)(value):
                raise UnsatisfiedAssumption
        return value

    def _collection(self, draw: Draw) -> Any:
        """Hypothesis put some of the values that it drew into a list, a tuple or a dictionary."""
        unused = list(draw.parts)
        if isinstance(draw.value, dict):  # Some versions draw its values by way of a tuple.
            for part in unused:
                unused += part.parts

        def entry(unaltered: Any, strategy: Any = None) -> Any:
            for part in unused:
                if is_same(part.unaltered, unaltered) and (
                    strategy is None or part.strategy is unwrapped(strategy)
                ):
                    unused.remove(part)
                    return self.remade(part)
            return self._twin(unaltered)

        if isinstance(draw.value, dict):
            strategies = getattr(draw.strategy, "mapping", {})
            return {key: entry(value, strategies.get(key)) for key, value in draw.unaltered.items()}
        return type(draw.value)(map(entry, draw.unaltered))


def _source_of(draw: Draw) -> Any:
    """The element of a `sampled_from` that its maps and filters turned into the value."""
    with using(None):
        for element in draw.strategy.elements:
            value = element
            for name, function, *_ in draw.strategy._transformations:
                if name == "map":
                    value = function(value)
                elif not function(value):
                    break
            else:
                if is_same(value, draw.unaltered):
                    return element
    raise Forfeit("the strategy does not repeat")
