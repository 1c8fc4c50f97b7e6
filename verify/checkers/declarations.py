"""The decorators for claims that are attacked case by case."""

import inspect
from collections.abc import Callable, Mapping
from typing import Unpack

from hypothesis.strategies import SearchStrategy

from ..claims.model import About, Body, Claim, declare
from ..errors import InputError
from .enumeration import Cases, Enumeration
from .search.method import Given, Search


def claim(id: str, *, given: Given, effort: float = 1, **about: Unpack[About]) -> Callable[[Body], Claim]:
    """A claim attacked by search.

    `given` maps each argument to a Hypothesis strategy, or is one strategy of such dictionaries.
    `effort` multiplies the profile's number of cases, for the claim and its controls alike.
    """
    strategies = given.values() if isinstance(given, Mapping) else [given]
    if not all(isinstance(strategy, SearchStrategy) for strategy in strategies):
        raise InputError(f"{id}: given must map each argument's name to a Hypothesis strategy")
    decorate = declare(id, Search(given, effort), **about)

    def checked(body: Body) -> Claim:
        if isinstance(given, Mapping):
            try:
                inspect.signature(body).bind(**given)
            except TypeError as error:
                raise InputError(f"{id}: given does not match the function's arguments: {error}") from None
            for name, parameter in inspect.signature(body).parameters.items():
                if name in given and parameter.default is not parameter.empty:
                    raise InputError(
                        f"{id}: {name!r} is drawn, so it takes no default; defaults are for controls"
                    )
        return decorate(body)

    return checked


def enumerated(
    id: str, *, cases: Cases, complete: bool = False, **about: Unpack[About]
) -> Callable[[Body], Claim]:
    """A claim tried on every dictionary of arguments that `cases()` yields.

    With `complete`, the statement itself is limited to those cases, and the verdict can be `proved`.
    """
    if not callable(cases):
        raise InputError(f"{id}: cases must be a function that yields dictionaries of arguments")
    return declare(id, Enumeration(cases, complete), **about)
