"""Seeded generators. Their draws are inputs of the case, and so are taken at their binary values."""

import math
from typing import Any

import numpy as np

from ...exact.functions import is_exact
from ...exact.precision import Forfeit, ledger, spend
from ..calls import Call
from ..table import Form, adapted
from ..uncertain import binary, rough
from ..values import Trusted, admit, as_array
from .own import in_floats

# Each float of these is a point where the law has mass. Others can be rounded off their support: a
# gamma variable onto 0, or a Dirichlet vector off the simplex.
_ON_THEIR_SUPPORT = {
    *("random", "random_sample", "rand", "uniform", "randn", "normal", "standard_normal", "gauss"),
    *("normalvariate", "exponential", "standard_exponential", "expovariate", "laplace", "logistic"),
    *("gumbel", "standard_t", "standard_cauchy", "lognormal", "rayleigh"),
}
_CHOOSING = frozenset({"choice", "choices", "permutation", "permuted", "sample", "shuffle"})
_NOT_DRAWS = frozenset({"seed", "spawn", "getstate", "setstate", "get_state", "set_state", "bit_generator"})


class Draws(Trusted):
    def __init__(self, generator: Any) -> None:
        self._generator, self._is_shared = generator, ledger().loading

    def __getattr__(self, name: str) -> Call:
        if name.startswith("_") or name in _NOT_DRAWS:
            raise AttributeError(name)
        return Call(lambda *arguments, **keywords: self._draw(name, arguments, keywords), name)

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
        drawn = method(*in_floats(arguments), **in_floats(keywords))
        spend(np.size(drawn))
        if np.asarray(drawn).dtype.kind != "f":
            return admit(drawn)
        if name == "dirichlet" and np.all(drawn > 0):
            return binary(drawn) / binary(drawn).sum(-1, keepdims=True)
        is_inside = name in _ON_THEIR_SUPPORT or (name == "chisquare" and np.all(drawn > math.ulp(0)))
        return binary(drawn) if is_inside else rough(drawn)


def _seeded(make: Form) -> Form:
    def form(seed: Any = None) -> Draws:
        if seed is None or not is_exact():
            raise Forfeit("has no exact form without a seed, or in a proof")
        return seed if isinstance(seed, Draws) else Draws(make(in_floats(seed)))

    return form


adapted(_seeded, "numpy.random: default_rng RandomState", "random: Random")
