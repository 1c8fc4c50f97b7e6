"""The records that the parts of an audit share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Arguments = dict[str, Any]
Rng = np.random.Generator
Mode = Literal["default", "stress", "data"]

RTOL = 1e-6


class Unsuitable(Exception):
    """Sound code could get this input wrong, or it has no single answer, so nobody is judged on it."""


@dataclass(frozen=True, eq=False)
class Case:
    """The data and every option of the reference, whether or not the subject takes it."""

    kind: str
    arguments: Arguments
    mode: Mode = "default"
    floor: float = 0.0
    """The least relative tolerance that is fair here."""
    optional: bool = False
    """Sound code may have no answer here, so an exception or a NaN counts as declining."""

    def changed(self, **changes: Any) -> "Case":
        return replace(self, arguments=self.arguments | changes)

    @property
    def size(self) -> int:
        return max(np.size(value) for value in self.arguments.values())


@dataclass(frozen=True, eq=False)
class Band:
    """An interval for each row: all that a paper allows, or all that a randomised subject returned."""

    low: Floats
    high: Floats

    @classmethod
    def around(cls, *values: Any) -> "Band":
        return cls(np.min(values, axis=0), np.max(values, axis=0))

    @property
    def middle(self) -> Floats:
        return self.low + (self.high - self.low) / 2

    def choices(self) -> list["Band"]:
        """Code takes the same one of these in every row: the lower median, the upper or their midpoint."""
        return [Band(values, values) for values in (self.low, self.high, self.middle)]

    @property
    def is_risk(self) -> bool:
        return np.ndim(self.low) == 0

    def distance(self, other: "Band") -> Floats:
        return np.maximum(np.maximum(self.low - other.high, other.low - self.high), 0)


@dataclass(frozen=True, eq=False)
class Expected:
    band: Band
    scale: Floats
    """For each row, the size against which an error counts as relative."""
    floor: float = 0.0
    leverage: float = 0.0
    """The largest, where the task has such a thing."""


@dataclass(frozen=True)
class Scope:
    """What a subject supports."""

    varied: frozenset[str]
    fixed: Mapping[str, Any] = field(hash=False)
    """The value of each option that is not varied."""
    omissible: frozenset[str] = frozenset()
    """Options whose default in the subject's signature is the reference's: None, or no penalty."""

    def allows(self, arguments: Arguments) -> bool:
        return all(np.array_equal(arguments[name], value) for name, value in self.fixed.items())


@dataclass(frozen=True)
class Slot:
    """A place in the plan of an audit. The generator chooses whatever size is left open."""

    kind: str
    n: int | None = None
    width: int | None = None
    """The number of columns of X, or of hypotheses."""


@dataclass(frozen=True)
class Fault:
    name: str
    explanation: str
    compute: Callable[[Arguments], Floats | Band]


@dataclass(frozen=True)
class Twin:
    """A second input, whose answer at `rows` must be the first answer at `source`, * factor + shift."""

    case: Case
    source: Any = field(default_factory=lambda: slice(None))
    rows: Any = field(default_factory=lambda: slice(None))
    factor: float = 1.0
    shift: float = 0.0
    same_choice: bool = False
    """Whether the two calls must also choose alike where the paper leaves a choice."""


@dataclass(frozen=True)
class Property:
    name: str
    statement: str
    twin: Callable[[Case, int], Twin | None]
    """The integer tells one trial from the next. None: the property says nothing of this case."""


@dataclass(frozen=True, eq=False)
class Task:
    name: str
    target: str
    """What a right subject matches, as the object of a sentence."""
    data: tuple[str, str]
    defaults: Arguments
    dials: tuple[str, ...]
    """The options that can be halved."""
    settle: Callable[[Scope], Scope]
    """Checks a scope, and returns it with the fixed values in their proper types."""
    slots: Mapping[Mode, Sequence[Slot]]
    draw: Callable[[Rng, Scope, Slot, Mode, int], Case]
    """Consecutive values of the integer run through every combination of the options."""
    settings_for: Callable[[Scope, Floats, Floats], Sequence[Any]]
    """The combinations of options that suit a user's table."""
    on_data: Callable[[Rng, Scope, Floats, Floats, Any], Case]
    expect: Callable[[Case, float], Expected]
    simpler: Callable[[Case], Iterator[Case]]
    traits: Callable[[Arguments], set[str]]
    properties: Sequence[Property]
    faults: Sequence[Fault]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def shuffled(n: int, trial: int) -> NDArray[np.intp]:
    """A permutation that moves every index."""
    cycle = np.random.default_rng(trial).permutation(n)
    return np.roll(cycle, 1)[np.argsort(cycle)]


def row_of(n: int, trial: int) -> int:
    """The ends are where loops go wrong, so they get two trials in three."""
    return (0, n - 1, trial % n)[trial % 3]


def subsets(n: int, least: int) -> Iterator[NDArray[np.intp]]:
    """What is left after dropping one run of indices, the longest runs first."""
    length = n // 2
    while length:
        if n - length >= least:
            for start in range(0, n, length)[:12]:
                yield np.delete(np.arange(n), slice(start, start + length))
        length //= 2


def rounded(values: Any, digits: int) -> Any:
    """To so many significant digits of the largest entry."""
    largest = np.abs(values).max()
    if not largest:
        return values
    places = digits - 1 - int(np.floor(np.log10(largest)))
    result = np.array([round(v, places) + 0.0 for v in np.ravel(values).tolist()]).reshape(np.shape(values))
    return result if np.ndim(values) else float(result)
