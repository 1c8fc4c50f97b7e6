"""Fixed cases with their answers, for test suites that cannot run the audit."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import InputError
from .diagnosis import faulty_answer
from .model import RTOL, Fault, Scope, Task
from .plan import Plan, Question
from .subjects.hosts import plain
from .tasks import TASKS, task_named

FORMAT = 1
MOST_SIZE = 400
EACH_KIND = 3


def vectors(
    task: str | None = None, arguments: Iterable[str] | None = None, fixed: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """Some cases of each kind, and one named after each known fault that these options can expose."""
    if task is None and (arguments is not None or fixed):
        raise InputError(f"to choose options, name one task: {', '.join(TASKS)}")
    tasks = TASKS.values() if task is None else [task_named(task)]
    cases = [case for kind in tasks for case in _cases(kind, _scope(kind, arguments, fixed or {}))]
    rule = "For each row i: low[i] - tolerance[i] <= result[i] <= high[i] + tolerance[i]."
    record = {"format": FORMAT, "rule": rule, "fixed": plain(dict(fixed or {}))}
    return record | {"digest": _digest(cases), "cases": cases}


def is_unedited(record: dict[str, Any]) -> bool:
    """Whether `vectors` could have given it. Release 0.1.0 wrote no digest."""
    has_our_keys = record.keys() - {"digest"} == {"format", "rule", "fixed", "cases"}
    return has_our_keys and record.get("digest") in (None, _digest(record["cases"]))


def _digest(cases: Any) -> str:
    return hashlib.sha256(json.dumps(cases).encode()).hexdigest()[:16]


def _cases(kind: Task, scope: Scope) -> list[dict[str, Any]]:
    task = kind.name
    offers = (next(slot, None) for slot in Plan(kind, scope, 0, RTOL).offers("default"))
    questions = [question for question in offers if question and question[0].size <= MOST_SIZE]
    cases, seen = [], Counter[str]()
    for question in questions:
        seen[name := question[0].kind.replace(" ", "-")] += 1
        if seen[name] <= EACH_KIND:
            cases.append(_record(f"{task}/{name}/{seen[name]}", "", question, scope))
    cases.sort(key=lambda record: record["id"])
    questions.sort(key=lambda question: question[0].size)
    for fault in kind.faults:
        if witness := next((question for question in questions if _exposes(question, fault)), None):
            cases.append(_record(f"{task}/catches/{fault.name}", fault.explanation, witness, scope))
    return cases


def _scope(task: Task, arguments: Iterable[str] | None, fixed: Mapping[str, Any]) -> Scope:
    varied = frozenset(task.defaults if arguments is None else arguments) - {*task.data, *fixed}
    if unknown := sorted({*varied, *fixed} - set(task.defaults)):
        raise InputError(f"{task.name} has no option {unknown[0]!r}; it has {', '.join(task.defaults)}")
    held = {name: fixed.get(name, value) for name, value in task.defaults.items() if name not in varied}
    return task.settle(Scope(varied, held))


def _exposes(question: Question, fault: Fault) -> bool:
    case, expected = question
    if (answer := faulty_answer(fault, case.arguments)) is None:
        return False
    return all((choice.distance(expected.band) > 1e-3 * expected.scale).any() for choice in answer.choices())


def _record(name: str, catches: str, question: Question, scope: Scope) -> dict[str, Any]:
    case, expected = question
    return {
        "id": name,
        "task": name.partition("/")[0],
        **({"catches": catches} if catches else {}),
        "arguments": plain({k: v for k, v in case.arguments.items() if k not in scope.fixed}),
        "expected": expected.band.middle.tolist(),
        "low": expected.band.low.tolist(),
        "high": expected.band.high.tolist(),
        "tolerance": [float(f"{value:.2g}") for value in max(RTOL, expected.floor) * expected.scale],
    }
