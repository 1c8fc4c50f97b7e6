"""Whether a strategy that runs code of its own rounds the floats that it gives.

One case would not show it: a sigmoid rounds to 1.0, and so does a normalised weight. So a sample is drawn.
"""

import math

from hypothesis.errors import UnsatisfiedAssumption

from ..claims.plain import floats_in, is_short_binary, with_long_floats
from ..gate.uncertain import is_short_decimal
from .confirm import Inputs
from .drawing import recipes as r
from .drawing.drawer import Draw, Drawer
from .drawing.sources import Dice


class Rounding:
    def __init__(self, recipe: r.Recipe, size: int) -> None:
        dice, sample, rejected = Dice(0), list[Draw](), 0
        while len(sample) < size and rejected < 10 * size:
            dice.manner = ("varied", "varied", "even")[len(sample) % 3]
            try:
                sample.append(Drawer(dice, {}).make(recipe, None))
            except UnsatisfiedAssumption:
                rejected += 1
        self._long = {name for draw in sample for name in with_long_floats(draw.value)}
        # A condition or a bound that was computed in floats may admit a float that the true one would not.
        is_plain = not rejected and all(map(_has_plain_bounds, sample))
        self._handed_on = self._long.difference(*map(_with_computed_floats, sample)) if is_plain else set()

    def spares(self, inputs: Inputs, names: set[str], draw: Draw | None) -> bool:
        """Whether these arguments only ever hold short binary fractions such as k/8, or floats as drawn."""
        long = self._long | with_long_floats(inputs)
        handed_on = self._handed_on
        if draw and handed_on:
            handed_on = handed_on - _with_computed_floats(draw) if _has_plain_bounds(draw) else set()
        # Infinity is no real number.
        finite = {name for name in handed_on if all(map(math.isfinite, floats_in(inputs[name])))}
        return not names & (long - finite)


def _with_computed_floats(draw: Draw) -> set[str]:
    choices = (choice for step in draw.all_steps() for choice in step.choices if choice.span.kind is float)
    drawn = {abs(x) for choice in choices for x in floats_in(choice.value)}
    return {
        name
        for name, value in draw.value.items()
        if not all(abs(x) in drawn or is_short_binary(x) for x in floats_in(value))
    }


def _has_plain_bounds(draw: Draw) -> bool:
    steps = list(draw.all_steps())
    spans = {choice.span for step in steps for choice in step.choices if choice.span.kind is float}
    ends = [end for span in spans for end in (span.low, span.high) if abs(end) < 1e308]
    return all(map(is_short_decimal, ends)) and not any(type(step.recipe) is r.Filtered for step in steps)
