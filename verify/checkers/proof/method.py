"""Declaring a symbolic claim. Nothing here loads SymPy or z3 until the claim is checked."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Unpack

from ...claims.model import About, Body, Claim, Trial, declare
from ...claims.results import Outcome, Verdict
from ...errors import InputError
from .domains import Given, Interval, Matrices, as_point

Region = Callable[..., Any]


@dataclass(frozen=True)
class Proof:
    given: Given
    region: Region | None = None

    @property
    def success(self) -> Verdict:
        return "proved"

    def attack(self, trial: Trial) -> Outcome:
        from . import verdicts

        region = None if trial.control else self.region
        return verdicts.attack(trial.body, {**self.given, **trial.given({})}, region)

    def replay(self, body: Body, inputs: dict[str, Any]) -> Outcome:
        from . import verdicts

        return verdicts.replay(body, self.given, self.region, inputs)

    def covers(self, body: Body, inputs: dict[str, Any], domain: str) -> bool:
        return as_point(self.given, inputs) is not None


def symbolic_claim(
    id: str, *, given: Given | None = None, region: Region | None = None, **about: Unpack[About]
) -> Callable[[Body], Claim]:
    """A claim that is proved or refuted for every value of its variables.

    `given` maps each argument to `reals`, `integers` or `matrices`; the body receives symbols.
    `region`, for a false claim, takes some of the same arguments and returns the condition under which
    the claim holds. It is reported only once the claim is proved true inside it and false outside.
    """
    domains = {} if given is None else given
    decorate = declare(id, Proof(domains, region), **about)
    changed = [each.given for each in about.get("controls", ()) if getattr(each, "given", None) is not None]
    for each in (domains, *changed):
        if not isinstance(each, Mapping) or not all(
            isinstance(d, Interval | Matrices) for d in each.values()
        ):
            raise InputError(f"{id}: given must map each argument's name to reals, integers or matrices")
        if unknown := sorted(set(each) - set(domains)):
            raise InputError(f"{id}: a control gives a domain to {unknown[0]!r}, which is not a variable")
    if region is not None and not (
        callable(region) and set(inspect.signature(region).parameters) <= set(domains)
    ):
        raise InputError(f"{id}: region must be a function of some of the claim's variables")

    def checked(body: Body) -> Claim:
        signature = inspect.signature(body)
        try:
            signature.bind(**domains)
        except TypeError as error:
            raise InputError(f"{id}: given does not match the function's arguments: {error}") from None
        for name, parameter in signature.parameters.items():
            if name in domains and parameter.default is not parameter.empty:
                raise InputError(
                    f"{id}: {name!r} is a variable, so it takes no default; defaults are for controls"
                )
        return decorate(body)

    return checked
