"""One audit from start to end."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from ..claims.results import Result
from ..errors import InputError
from ..reference.alo.inputs import read_array
from ..report.model import Report
from . import summary
from .checks import check_agreement, check_property, survey
from .linear import asides
from .model import RTOL, Floats, Mode, Task
from .plan import Plan
from .subjects.hosts import Command, Host, Local, Worker, plain
from .subjects.subject import Subject
from .tasks import task_named
from .trials import Examiner

TIMEOUT = 60.0
# The range of so many calls misses their median once in 2^25, and an audit has under 2^15 rows.
REPEATS = 26
MOST_CELLS = 2_000_000
MOST_COLUMNS = 3000


def audit(
    task: str,
    subject: str | Callable[..., Any] | None = None,
    *,
    command: str | Sequence[str] | None = None,
    python: str | os.PathLike | None = None,
    fixed: Mapping[str, Any] | None = None,
    stress: bool = False,
    randomised: bool = False,
    data: tuple[ArrayLike, ArrayLike] | None = None,
    rtol: float = RTOL,
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> Report:
    """Audit an implementation of "alo", "loo" or "mlsa". The report's `passed` is the answer.

    A subject named as "MODULE:FUNCTION" or "FILE.py:FUNCTION" runs in a process of its own, and a function
    object in this one. The other arguments are the options of `loo-verify audit`; `data` is (X, y).
    """
    if not (isinstance(rtol, Real) and 0 < rtol < 1):
        raise InputError(f"rtol must be between 0 and 1, not {rtol!r}")
    if not (isinstance(timeout, Real) and timeout > 0):
        raise InputError(f"timeout must be a positive number of seconds, not {timeout!r}")
    kind, own = task_named(task), None if data is None else _read_data(*data)
    with closing(_host(kind, subject, command, python, timeout)) as host:
        examined = Subject(kind, host, fixed or {}, REPEATS if randomised else 1)
        examiner = Examiner(examined, Plan(kind, examined.scope, seed, rtol, own, randomised))
        # The cases are small, and idle BLAS threads would compete with the subject.
        with threadpool_limits(1):
            return _examine(examiner, stress)


def _host(task: Task, subject: Any, command: Any, python: Any, timeout: float) -> Host:
    if (subject is None) == (command is None):
        raise InputError("name one subject: MODULE:FUNCTION, FILE.py:FUNCTION or a command")
    if isinstance(subject, str):
        return Worker(task, subject, python, timeout)
    if python is not None:
        raise InputError("another interpreter needs a subject named as MODULE:FUNCTION or FILE.py:FUNCTION")
    return Command(task, command, timeout) if subject is None else Local(subject, timeout)


def _read_data(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    shape = np.shape(X)
    if len(shape) != 2 or shape[0] < 3 or not shape[1]:
        raise InputError(f"the data need at least 3 rows and a column besides the target, not shape {shape}")
    if shape[0] * shape[1] > MOST_CELLS or shape[1] > MOST_COLUMNS:
        raise InputError(
            f"the data are {shape[0]} x {shape[1]}; an audit takes at most {MOST_CELLS:,} cells "
            f"and {MOST_COLUMNS:,} columns"
        )
    return read_array("X", X, shape), read_array("y", y, shape[:1])


def _examine(examiner: Examiner, stress: bool) -> Report:
    plan, results = examiner.plan, []
    started = time.perf_counter()

    def record(result: Result | None) -> None:
        nonlocal started
        before, started = started, time.perf_counter()
        if result is not None:
            results.append(replace(result, seconds=round(started - before, 3)))

    if plan.data is not None:  # Data that do not suit the loss are a wrong call, so say it at once.
        plan.task.settings_for(plan.scope, *plan.data)
    found = survey(examiner, "default")
    record(check_agreement(examiner, "agreement", "default", found))
    answered = [trial for trial in found.trials if not trial.broke]
    for rule in plan.task.properties if answered else ():
        record(check_property(examiner, rule, answered))
    further: dict[Mode, bool] = {"data": plan.data is not None, "stress": stress}
    for mode in filter(further.get, further):
        record(check_agreement(examiner, mode, mode, survey(examiner, mode)))
    extra = {
        "task": plan.task.name,
        "subject": examiner.subject.host.name,
        "seed": plan.seed,
        "rtol": plan.rtol,
        "varied": [name for name in plan.task.defaults if name in plan.scope.varied],
        "fixed": plain(dict(plan.scope.fixed)),
        "not_tried": summary.not_tried(examiner, found, results),
    }
    if plan.task.name == "alo":
        extra["loo_gap"] = asides.loo_gaps(found.trials)
    if plan.task.name != "mlsa":
        extra["leverage_one"] = asides.at_leverage_one(examiner.subject)
    sections = summary.sections(examiner, results, extra)
    return Report("audit", summary.headline(examiner, results), results, sections, extra)
