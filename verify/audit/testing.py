"""An audit as pytest items."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import lazy_loader

from ..claims.results import Result
from ..errors import InputError
from ..report.model import Section
from ..report.terminal import render
from .session import audit
from .summary import finding, name_of
from .tasks import task_named

pytest = lazy_loader.load("pytest")


def audit_tests(
    task: str,
    subject: str | Callable[..., Any] | None = None,
    *,
    expected_failures: Mapping[str, str] | Iterable[str] = (),
    **options: Any,
) -> Callable[..., None]:
    """A test with one item per check: `test_ridge = audit_tests("alo", ridge)`. The options are `audit`'s.

    `expected_failures` maps the names of checks to reasons. Such a check fails the test once it passes.
    A FILE.py is looked for beside the calling file first.
    """
    inspect.signature(audit).bind(task, subject, **options)
    names = ["agreement", *(rule.name for rule in task_named(task).properties)]
    names += ["data"] * (options.get("data") is not None) + ["stress"] * bool(options.get("stress"))
    known = [expected_failures] if isinstance(expected_failures, str) else expected_failures
    reasons = dict(known) if isinstance(known, Mapping) else dict.fromkeys(known, "expected to fail")
    if unknown := [name for name in reasons if name not in names]:
        raise InputError(f"there is no check {unknown[0]!r}; this audit has {', '.join(names)}")
    if isinstance(subject, str):
        beside = Path(inspect.stack(0)[1].filename).parent
        source = subject.rpartition(":")[0]
        if source.endswith(".py") and (beside / source).is_file():
            subject = str(beside / subject)

    @functools.cache
    def results() -> dict[str, Result]:
        return {name_of(result): result for result in audit(task, subject, **options).results}

    def item(name: str) -> Any:
        if name not in reasons:
            return name
        return pytest.param(name, marks=pytest.mark.xfail(reason=reasons[name], raises=Finding, strict=True))

    @pytest.mark.parametrize("check", list(map(item, names)))
    def test(check: str) -> None:
        __tracebackhide__ = True
        result = results().get(check)
        if result is None and check in reasons:
            pytest.fail(f"{check} is expected to fail, but does not apply to this subject", pytrace=False)
        elif result is None:
            pytest.skip("it does not apply to this subject's answers")
        elif not result.as_expected:
            text = render([Section(f"{result.id}: {result.verdict}", finding(result))])
            if result.verdict == "inconclusive":
                pytest.fail(text, pytrace=False)
            raise Finding(text)

    return test


class Finding(AssertionError):
    """A wrong or missing answer. Only this counts as an expected failure: a wrong call does not."""
