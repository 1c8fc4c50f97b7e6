"""One exact run: its working precision, the work that it has done, and what cost it its certainty."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from flint import ctx

T = TypeVar("T")

# The last rung tells 1 from 1 plus the square of the smallest float.
LADDER = (128, 512, 4096)
UNDECIDED = "exact arithmetic could not decide it"
TOO_LONG = "takes too long in exact arithmetic"


class _Final(BaseException):
    """It goes on record as it is made, so that nothing which catches it can hide it."""

    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        record = ledger()
        record.failure = record.failure or self


class Undecided(_Final, ArithmeticError):
    """Two balls overlap, so this precision cannot order them."""


class Forfeit(_Final):
    """Something was done that has no exact form."""

    site = ""
    """The call and its line, once they are known."""

    def __str__(self) -> str:
        return f"{self.site} {self.args[0]}".strip()


@dataclass
class Ledger:
    running: bool = True
    loading: bool = False
    """What runs is the top level of a module, and not a body."""
    lenient: bool = False
    """A call that has no exact form is made in floats, and its answer taken as it is."""
    guessed: bool = False
    """Such a call was made."""
    at_cap: bool = True
    tied: bool = False
    """Balls that overlapped at the precision cap were counted as equal."""
    ambiguous: bool = False
    """A step was taken on which NumPy's scalars and Python's differ. Behind the gate they are one type."""
    steps: int = 0
    """Arithmetic operations so far. Limits count these and not seconds, so a verdict is the same anywhere."""
    limit: float = math.inf
    failure: BaseException | None = None
    """The first thing that went wrong, whether or not it was then caught."""
    raised: BaseException | None = None
    """What the body last raised itself."""


_ledger: ContextVar[Ledger] = ContextVar("ledger")


def ledger() -> Ledger:
    return _ledger.get(None) or Ledger(running=False)


def spend(steps: int) -> None:
    if (record := _ledger.get(None)) is not None:
        record.steps += steps * (1 + ctx.prec // 512)
        if record.steps > record.limit:
            raise Forfeit(TOO_LONG)


@contextmanager
def working_at(bits: int, record: Ledger) -> Iterator[None]:
    """A failure on record is raised here, whatever the body went on to do."""
    token, previous = _ledger.set(record), ctx.prec
    ctx.prec = bits
    try:
        yield
    finally:
        ctx.prec = previous
        _ledger.reset(token)
        if record.failure is not None:
            raise record.failure


def until_decided(
    compute: Callable[[], T], record: Ledger | None = None, ladder: tuple[int, ...] = LADDER
) -> tuple[T, Ledger]:
    """Run `compute` at rising precision. Raises `Undecided` if even the cap leaves wide balls."""
    record = record or Ledger()
    *lower, cap = ladder
    for bits in lower:
        record.at_cap = False
        try:
            with working_at(bits, record):
                return compute(), record
        except Undecided:
            record.failure = None
    record.at_cap = True
    with working_at(cap, record):
        return compute(), record
