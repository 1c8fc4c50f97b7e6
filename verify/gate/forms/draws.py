"""Seeded generators. Their draws are inputs of the case, and so are taken at their binary values."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...exact.functions import is_exact
from ...exact.precision import Forfeit, ledger
from ..calls import Call
from ..floats import in_floats
from ..operators import add, multiply, subtract
from ..table import Form, adapted
from ..uncertain import binary, rough
from ..values import Trusted, admit, as_array

# Each float of these is a point where the law has mass. Others can be rounded off their support, as a gamma
# variable is onto 0.
_ON_THEIR_SUPPORT = {
    *("random", "random_sample", "rand", "randn", "standard_normal"),
    *("standard_exponential", "standard_t", "standard_cauchy"),
}
# These shift and scale a standard draw, which is done here without rounding.
_SHIFTED: dict[str, Callable[..., tuple[Any, Any, Any]]] = {
    **dict.fromkeys(
        ("normal", "laplace", "logistic", "gumbel"), lambda loc=0, scale=1, size=None: (loc, scale, size)
    ),
    **dict.fromkeys(("gauss", "normalvariate"), lambda mu=0, sigma=1: (mu, sigma, None)),
    "uniform": lambda low=0, high=1, size=None: (low, subtract(as_array(high), as_array(low)), size),
    "exponential": lambda scale=1, size=None: (0, scale, size),
}
_ROUNDING = 1e-6
"""A singular covariance costs a multivariate normal draw half of its digits."""
_CHOOSING = frozenset({"choice", "choices", "permutation", "permuted", "sample", "shuffle"})
_NOT_DRAWS = frozenset({"seed", "spawn", "getstate", "setstate", "get_state", "set_state", "bit_generator"})


class Draws(Trusted):
    def __init__(self, generator: Any) -> None:
        self._generator, self._is_shared = generator, ledger().loading

    def __getattr__(self, name: str) -> Call:
        if name.startswith("_") or name in _NOT_DRAWS:
            raise AttributeError(name)
        return Call(lambda *arguments, **keywords: self._draw(name, arguments, keywords), name)

    def in_floats(self) -> Any:
        return self._generator

    def _draw(self, name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if self._is_shared and not ledger().loading:
            raise Forfeit("draws from a generator that all cases share: seed one in the body")
        if "out" in keywords:
            raise Forfeit("has no exact form with `out`")
        method = getattr(self._generator, name)
        if name in _CHOOSING:
            population, *rest = arguments
            is_numpy = not hasattr(self._generator, "getrandbits")
            if is_numpy and name != "shuffle" and not isinstance(population, int):
                population = as_array(population)
            return admit(method(population, *in_floats(rest), **in_floats(keywords)))
        if name in _SHIFTED:
            shift, scale, size = _SHIFTED[name](*arguments, **keywords)
            shape = np.broadcast_shapes(np.shape(shift), np.shape(scale)) if size is None else size
            standard = method(*[0, 1][name == "exponential" :], *[in_floats(shape)] * (shape != ()))
            return add(as_array(shift), multiply(as_array(scale), binary(standard)))
        drawn = method(*in_floats(arguments), **in_floats(keywords))
        if np.asarray(drawn).dtype.kind != "f":
            return admit(drawn)
        if name == "dirichlet" and np.all(drawn > 0):
            return binary(drawn) / binary(drawn).sum(-1, keepdims=True)
        return binary(drawn) if name in _ON_THEIR_SUPPORT else rough(drawn, _ROUNDING)


def _seeded(make: Form) -> Form:
    def form(seed: Any = None) -> Draws:
        if seed is None or not is_exact():
            raise Forfeit("has no exact form without a seed, or in a proof")
        return seed if isinstance(seed, Draws) else Draws(make(in_floats(seed)))

    return form


adapted(_seeded, "numpy.random: default_rng RandomState", "random: Random")
