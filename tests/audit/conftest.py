from dataclasses import replace

import pytest

from verify.audit.tasks import TASKS


@pytest.fixture
def few_cases(monkeypatch):
    """A seventh of the default cases, for tests that are not about the audit's power."""
    for name in ("alo", "loo"):
        slots = TASKS[name].slots
        monkeypatch.setitem(
            TASKS, name, replace(TASKS[name], slots=slots | {"default": slots["default"][::7]})
        )
