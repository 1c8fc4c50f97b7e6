"""Running Hypothesis the same way everywhere: seeded, quiet, and leaving no files behind."""

import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import Unsatisfiable, UnsatisfiedAssumption
from hypothesis.strategies import SearchStrategy


class Failing(Exception):
    """Raised by a probe on a case that Hypothesis should shrink."""


class Stop(BaseException):
    """Raised by a probe to end the run at once."""


@cache
def _scratch_folder() -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory(prefix="loo-verify-")
    set_hypothesis_home_dir(Path(folder.name))
    return folder


def drive(
    strategy: SearchStrategy[Any],
    probe: Callable[[Any], None],
    *,
    cases: int,
    seed: int,
    backend: str = "hypothesis",
) -> None:
    """Call `probe` on drawn cases. It keeps whatever it learns; an error of its own escapes at once."""
    _scratch_folder()
    errors: list[Exception] = []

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
        except (Failing, UnsatisfiedAssumption):
            raise
        except Exception as error:
            errors.append(error)
            raise Stop from None

    from unittest import mock  # It loads asyncio, which `list` should not wait for.

    # Hypothesis mixes in constants from every local module that happens to be imported, which would
    # make a seed's cases depend on which other claims a worker ran first.
    no_local_constants = mock.patch(
        "hypothesis.internal.conjecture.providers.is_local_module_file", return_value=False, create=True
    )
    try:
        with no_local_constants:
            test()
    except (Failing, Stop, Unsatisfiable):
        pass
    if errors:
        raise errors[0]
