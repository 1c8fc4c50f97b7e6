"""Claims as pytest items."""

import inspect
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import lazy_loader

from .checkers.judge import judge
from .checkers.statistical.sampling import measure
from .checkers.statistical.study import is_statistical, judge_study, readers_of, studies, with_budget_divided
from .claims.failures import explain
from .claims.loading import is_being_loaded, load_claims, neighbours_importable
from .claims.model import Claim
from .claims.results import Result
from .claims.settings import FALSE_ALARM, Profile, Settings
from .report.model import Section
from .report.terminal import render
from .report.words import surprise
from .system.alarms import Alarm, handling, time_limit

# `list` imports the test files in a folder of claims too, and should not pay for pytest.
pytest = lazy_loader.load("pytest")


def claim_tests(
    *sources: Claim | str | Path, profile: Profile = "quick", seed: int = 0, false_alarm: float = FALSE_ALARM
) -> Callable[..., None] | None:
    """A test with one item per claim: `test_claims = claim_tests("claims.py")`.

    A source is a claim, or a file or folder relative to the calling file. The statistical claims among them
    divide `false_alarm`, the chance that any of them fails by bad luck.
    """
    caller = inspect.currentframe().f_back  # type: ignore[union-attr]
    assert caller is not None
    if is_being_loaded(caller.f_globals["__name__"]):
        return None
    beside = Path(caller.f_code.co_filename).parent
    claims = [
        c
        for source in sources
        for c in ([source] if isinstance(source, Claim) else load_claims(beside / source))
    ]
    if not claims:
        raise TypeError("claim_tests needs a claim, or a file or folder of claims")
    settings = with_budget_divided(Settings(profile, seed, false_alarm=false_alarm), claims)
    finished: dict[int, Result] = {}

    def judge_in_company(claim: Claim, items: list[Any]) -> Result:
        """A statistical claim is measured together with the selected ones that share its draws."""
        if id(claim) not in finished:
            selected = [
                item.callspec.params["claim"] for item in items if getattr(item, "function", None) is test
            ]
            study = next(s for s in studies(selected, settings) if any(member is claim for member in s))
            with _running(settings.seconds * len(study)):
                results = judge_study(study, settings, measure(readers_of(study, settings)))
            finished.update(zip(map(id, study), results, strict=True))
        return finished[id(claim)]

    @pytest.mark.parametrize("claim", claims, ids=[claim.id for claim in claims])
    def test(claim: Claim, request: Any) -> None:
        if is_statistical(claim):
            result = judge_in_company(claim, request.session.items)
        else:
            with _running(settings.seconds):
                result = judge(claim, settings)
        if not result.as_expected:
            pytest.fail(render([Section("", surprise(result))]), pytrace=False)

    return test


@contextmanager
def _running(seconds: float) -> Iterator[None]:
    """Claims run in pytest's own process, where a debugger can reach them. So a hang needs an alarm."""
    on_ctrl_c, was_pressed = signal.getsignal(signal.SIGINT), False

    def interrupt(number: int, frame: Any) -> None:
        nonlocal was_pressed
        was_pressed = True
        (on_ctrl_c if callable(on_ctrl_c) else signal.default_int_handler)(number, frame)

    try:
        with neighbours_importable(), handling("SIGINT", interrupt), time_limit(seconds):
            yield
    except Alarm:
        failure = f"timed out after {seconds:g} s"
    except KeyboardInterrupt as error:
        if was_pressed:
            raise
        failure = f"crashed: {explain(error)}"
    else:
        return
    pytest.fail(failure, pytrace=False)
