"""Running Hypothesis the same way everywhere: seeded, quiet, and leaving its global state as it was."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.errors import StopTest, Unsatisfiable, UnsatisfiedAssumption
from hypothesis.internal.cache import LRUCache
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants
from hypothesis.strategies import SearchStrategy

from .climber import BACKEND, Provider

_NO_CONSTANTS = Constants()
_PERMITTED_CONSTANTS: Any = LRUCache(1024)


class Failing(Exception):
    """Raised by a probe on a case that Hypothesis should shrink."""


class Stop(BaseException):
    """Raised by a probe to end the run at once."""


@contextmanager
def _on_our_terms() -> Iterator[None]:
    """With our backend, and without the constants that Hypothesis harvests from local modules.

    They would make a seed's cases depend on whatever else was imported, or collected by pytest.
    """
    from unittest import mock  # It loads asyncio, which `list` should not wait for.

    unharvested = {"_get_local_constants": lambda: _NO_CONSTANTS, "CONSTANTS_CACHE": _PERMITTED_CONSTANTS}
    with (
        mock.patch.multiple(providers, create=True, **unharvested),
        mock.patch.dict(providers.AVAILABLE_PROVIDERS, {BACKEND: f"{Provider.__module__}.Provider"}),
    ):
        yield


@_on_our_terms()
def drive(
    strategy: SearchStrategy[Any],
    probe: Callable[[Any], None],
    *,
    cases: int,
    seed: int,
    backend: str = "hypothesis",
) -> None:
    """Call `probe` on drawn cases. It keeps whatever it learns; an error of its own escapes at once."""
    errors: list[BaseException] = []

    settings = hypothesis.settings(
        max_examples=cases,
        backend=backend,
        phases=[Phase.generate, Phase.target, Phase.shrink],
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        # The probe counts its own cases, which is stricter than the health checks.
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )

    @hypothesis.seed(seed)
    @settings
    @hypothesis.given(strategy)
    def test(case: Any) -> None:
        try:
            probe(case)
        except (Failing, Stop, StopTest, UnsatisfiedAssumption):
            raise
        except BaseException as error:  # A time limit too: Hypothesis would run the hanging case again.
            errors.append(error)
            raise Stop from None

    with suppress(Failing, Stop, Unsatisfiable):
        test()
    if errors:
        raise errors[0]
