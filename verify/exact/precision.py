"""The working precision of ball arithmetic, and what happened under it."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from flint import ctx

T = TypeVar("T")

# The last rung tells 1 from 1 plus the square of the smallest float.
LADDER = (128, 512, 4096)


class Undecided(ArithmeticError):
    """Two balls overlap, so this precision cannot order them."""


@dataclass
class Ledger:
    at_cap: bool = True
    tied: bool = False
    """Balls that overlapped at the precision cap were counted as equal."""
    rounded: bool = False
    """A float of unknown accuracy entered the computation."""
    trusted: list[Any] = field(default_factory=list)
    """The floats, such as 0.5 and 1 / 3, that look written and so were not counted as rounded."""
    wrapped: bool = False
    """A NumPy integer so large entered that it may have overflowed."""


_ledger: ContextVar[Ledger] = ContextVar("ledger")


def ledger() -> Ledger:
    return _ledger.get(Ledger())


def until_decided(compute: Callable[[], T]) -> tuple[T, Ledger]:
    """Run `compute` at rising precision. Raises `Undecided` if even the cap leaves wide balls."""
    for bits in LADDER[:-1]:
        try:
            return _at(bits, compute)
        except Undecided:
            continue
    return _at(LADDER[-1], compute)


def _at(bits: int, compute: Callable[[], T]) -> tuple[T, Ledger]:
    record = Ledger(at_cap=bits == LADDER[-1])
    token, previous = _ledger.set(record), ctx.prec
    ctx.prec = bits
    try:
        return compute(), record
    finally:
        ctx.prec = previous
        _ledger.reset(token)
