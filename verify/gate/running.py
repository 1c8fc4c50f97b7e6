"""One run of a body behind the gate."""

from collections.abc import Callable
from typing import TypeVar

from hypothesis.errors import UnsatisfiedAssumption

from ..claims.failures import explain
from ..claims.model import Body
from ..exact.functions import Arithmetic, using
from ..exact.precision import LADDER, UNDECIDED, Forfeit, Ledger, Undecided, until_decided
from .modules import why_not_exact
from .world import World, world_of

T = TypeVar("T")


class NotExact(Exception):
    """The run has no certain result. The message names the operation and its line."""


def run(
    arithmetic: Arithmetic,
    body: Body,
    job: Callable[[World], T],
    record: Ledger,
    *,
    ladder: tuple[int, ...] = LADDER,
    warm: bool = False,
) -> T:
    """`job` at rising precision. It starts from the state that the import left.

    With `warm`, the first attempt keeps what the warm runs before it put in the modules' caches.
    """

    def attempt() -> T:
        if not (warm and world.is_warm):
            world.modules.snapshot.restore()
        world.is_warm = False
        result = job(world)
        # A cache would hand a tie on to later runs, where nothing would show it.
        world.is_warm = warm and not (record.tied or record.ambiguous or record.guessed)
        return result

    try:
        world = world_of(arithmetic, body)
        with using(arithmetic):
            return until_decided(attempt, record, ladder)[0]
    except UnsatisfiedAssumption:
        raise
    except Undecided as error:
        raise NotExact(f"{UNDECIDED}: {explain(error, named=False)}") from error
    except (Forfeit, Exception, SystemExit) as error:
        raise NotExact(why_not_exact(error)) from error
