"""Running inside a Hypothesis test, where `assume` may be called and the global generators are seeded."""

from collections.abc import Callable
from typing import TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st

from .internals import unharvested

T = TypeVar("T")


def inside_hypothesis(job: Callable[[], T]) -> T:
    with unharvested():
        return job() if hypothesis.currently_in_test_context() else _as_a_test(job)


def _as_a_test(job: Callable[[], T]) -> T:
    returned: list[T] = []
    raised: list[BaseException] = []

    @hypothesis.seed(0)
    @hypothesis.settings(
        max_examples=1,
        backend="hypothesis",
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(st.none())
    def test(_: None) -> None:
        try:
            returned.append(job())
        except BaseException as error:  # A time limit too: Hypothesis would run the hanging job again.
            raised.append(error)

    test()
    if raised:
        raise raised[0]
    return returned[0]
