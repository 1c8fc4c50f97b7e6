"""A claim: a body that returns both sides, a way to attack it, and its false neighbours."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, Literal, Protocol, TypedDict, Unpack, get_args

from ..errors import InputError
from ..exact.functions import number
from .relations import relations_in
from .results import FAILS, Outcome, Role, Verdict
from .settings import Settings

Body = Callable[..., Any]
Expectation = Literal["refuted", "suspect"] | None

ID_PATTERN = re.compile(r"[a-z0-9][a-z0-9._+-]*(/[a-z0-9][a-z0-9._+-]*)*")
DECLARED = "__claims__"


@dataclass(frozen=True)
class Control:
    """A false neighbour of a claim, which the same attack must refute."""

    name: str
    knobs: Mapping[str, Any] = field(default_factory=dict)
    given: Any = None
    factor: Fraction | None = None
    only: str | None = None
    """The label of the one relation that the factor applies to. The others are left out."""

    def alter(self, body: Body) -> Body:
        altered = partial(body, **self.knobs)
        if self.factor is None:
            return altered

        def scaled(**inputs: Any) -> Any:
            relations = relations_in(altered(**inputs))
            kept = [r for r in relations if self.only in (None, r.label)]
            if not kept:
                labels = ", ".join(repr(r.label) for r in relations)
                raise InputError(f"no relation has the label {self.only!r}; the body returned {labels}")
            return [replace(r, rhs=_times(r.rhs, number(self.factor))) for r in kept]

        return scaled


def _times(side: Any, factor: Any) -> Any:
    return [_times(entry, factor) for entry in side] if isinstance(side, list | tuple) else side * factor


def control(name: str, /, *, given: Any = None, **knobs: Any) -> Control:
    """The claim with some of its body's keyword defaults changed, or on other cases."""
    return Control(name, knobs, given)


def shrunk(factor: float | Fraction, *, only: str | None = None) -> Control:
    """The claim with its right side multiplied by `factor`.

    Among several relations the tightest alone would refute it, so `only` can name one by its label.
    """
    name = f"right side times {factor}"
    return Control(name if only is None else f"{only}: {name}", factor=Fraction(str(factor)), only=only)


@dataclass(frozen=True)
class Variant:
    """The body of a claim, or of one of its controls. It knows its claim, so the gate can find its twin."""

    claim: "Claim"
    control: Control | None = None

    def __call__(self, /, **inputs: Any) -> Any:
        return (self.control.alter(self.claim.body) if self.control else self.claim.body)(**inputs)


@dataclass(frozen=True)
class Trial:
    """One attack: on the claim itself, or on one of its controls."""

    body: Body
    settings: Settings
    seed: int
    control: Control | None = None

    def given(self, default: Any) -> Any:
        return self.control.given if self.control and self.control.given is not None else default


class Method(Protocol):
    """One way of attacking a claim."""

    @property
    def success(self) -> Verdict:
        """The verdict when the claim stands."""

    def attack(self, trial: Trial) -> Outcome: ...

    def replay(self, body: Body, inputs: dict[str, Any]) -> Outcome:
        """`refuted` or `suspect` if `inputs` violate the claim, else `inconclusive` with the reason."""

    def covers(self, body: Body, inputs: dict[str, Any], domain: str) -> bool:
        """Whether a case that was found in the domain with this digest lies in the present one."""


class About(TypedDict, total=False):
    """The keywords that every kind of claim takes."""

    role: Role
    expect: Expectation
    controls: Sequence[Control]
    conditions: Sequence[str]
    uses: Sequence[str]
    repairs: str | None
    latex: str


@dataclass(frozen=True)
class Claim:
    id: str
    body: Body
    method: Method
    role: Role = "statement"
    expect: Expectation = None
    controls: Sequence[Control] = ()
    conditions: Sequence[str] = ()
    uses: Sequence[str] = ()
    repairs: str | None = None
    latex: str = ""
    module: str = ""
    """The one whose top level was running when the claim was declared."""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.body(*arguments, **keywords)

    @property
    def expected(self) -> Verdict:
        return self.expect or self.method.success

    @property
    def statement(self) -> str:
        return self._paragraphs()[0]

    @property
    def explanation(self) -> str:
        return "\n\n".join(self._paragraphs()[1:])

    @property
    def source(self) -> Path:
        return Path(inspect.getfile(inspect.unwrap(self.body))).resolve()

    def trial(self, settings: Settings, control: Control | None = None) -> Trial:
        if control is None:
            return Trial(Variant(self), settings, settings.seed_for(self.id))
        seed = settings.seed_for(f"{self.id}:{control.name}")
        return Trial(Variant(self, control), settings, seed, control)

    def _paragraphs(self) -> list[str]:
        return [" ".join(part.split()) for part in (inspect.getdoc(self.body) or "").split("\n\n")]


def declare(id: str, method: Method, **about: Unpack[About]) -> Callable[[Body], Claim]:
    """The decorator behind every kind of claim."""
    if not isinstance(id, str) or not ID_PATTERN.fullmatch(id):
        raise InputError(f"claim id {id!r} must look like 'paper/lemma-2.1': lower case, with no spaces")
    if unknown := sorted(set(about) - set(About.__annotations__)):
        raise InputError(f"{id}: unknown keyword {unknown[0]!r}")
    about.setdefault("role", "repair" if about.get("repairs") else "statement")
    if about["role"] not in get_args(Role):
        raise InputError(f"{id}: role must be one of {', '.join(get_args(Role))}")
    if about.get("expect") not in (None, *FAILS):
        raise InputError(
            f"{id}: expect must be 'refuted' or 'suspect', or left out for a claim that should stand"
        )
    for name, value in about.items():
        if name in ("controls", "conditions", "uses") and not isinstance(value, list | tuple):
            raise InputError(f"{id}: {name} must be a list")

    def decorate(body: Body) -> Claim:
        module = declaring_module()
        claim = Claim(id, body, method, module=module.get("__name__", ""), **about)
        for each in claim.controls:
            if not isinstance(each, Control):
                raise InputError(f"{id}: make each control with control(...) or shrunk(...)")
            try:
                inspect.signature(body).bind_partial(**each.knobs)
            except TypeError as error:
                raise InputError(f"{id}: control {each.name!r}: {error}") from None
        # Kept with the module, so that a claim made in a loop or under a reused name is not lost.
        module.setdefault(DECLARED, []).append(claim)
        return claim

    return decorate


def declaring_module() -> dict[str, Any]:
    """The globals of the module whose top level is running. The body may be borrowed from another."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame.f_globals if frame else {}
