"""A subject as the checks see it: its signature says what it supports."""

from collections.abc import Mapping
from typing import Any

from ...errors import InputError
from ..model import Arguments, Band, Case, Scope, Task
from .hosts import Host, Parameter
from .replies import Hung, Lost, read_answer

MOST_CRASHES = 8
SEEDS = ("seed", "random_state")


class Subject:
    def __init__(self, task: Task, host: Host, fixed: Mapping[str, Any], repeats: int = 1) -> None:
        self.task, self.host, self.repeats = task, host, repeats
        self.parameters = host.parameters()
        named = {p.name: p for p in self.parameters if not p.kind.startswith("VAR_")}
        options = [name for name in named if name in task.defaults]
        self.extras = {name: value for name, value in fixed.items() if name not in task.defaults}
        self.names = _data_names(task, self.parameters, fixed) | {name: name for name in options}
        """The subject's own name for each argument that it is sent."""
        for name in self.extras:
            if name not in named or name in self.names.values():
                raise InputError(f"cannot fix {name!r}: the options are {', '.join(task.defaults)}")
        others = [name for name in named if name not in (*self.names.values(), *self.extras)]
        self._seeds = [name for name in others if name in SEEDS and repeats > 1]
        others = [name for name in others if name not in self._seeds]
        if unknown := [name for name in others if named[name].required]:
            raise InputError(
                f"{host.name} requires {unknown[0]!r}, which is none of {', '.join(task.defaults)}: "
                "rename it, give it a default, or give it a value with --fixed"
            )
        self.left_alone = others
        varied = frozenset(options) - set(fixed)
        held = {name: fixed.get(name, value) for name, value in task.defaults.items() if name not in varied}
        self.scope = task.settle(Scope(varied, held, frozenset(n for n in varied if named[n].off)))
        self._crashes = 0

    @property
    def given_up(self) -> bool:
        """After a hang or many crashes, more calls would cost much and tell little."""
        return self._crashes >= MOST_CRASHES

    def sent(self, case: Case, repeat: int = 0) -> Arguments:
        known = {own: case.arguments[name] for name, own in self.names.items()}
        return known | self.extras | dict.fromkeys(self._seeds, repeat)

    def ask(self, case: Case) -> Band:
        """Raises Declined or Broken. For a randomised subject, the range of its answers."""
        first = case.arguments[self.task.data[0]]
        n = first.shape[1] if self.task.name == "mlsa" else len(first)
        try:
            answers = [read_answer(self.host.call(self.sent(case, k)), n) for k in range(self.repeats)]
        except Lost as error:
            self._crashes += MOST_CRASHES if isinstance(error, Hung) else 1
            raise
        return Band.around(*(answer for answer in answers if answer.shape == answers[0].shape))


def _data_names(task: Task, parameters: list[Parameter], fixed: Mapping[str, Any]) -> dict[str, str]:
    """The data go by their usual names where those appear, and else by position."""
    known = {p.name for p in parameters if not p.kind.startswith("VAR_")}
    free = [
        p
        for p in parameters
        if p.kind.startswith("POSITIONAL") and p.name not in (*task.defaults, *task.data, *fixed)
    ]
    starred = any(p.kind == "VAR_POSITIONAL" for p in parameters)
    names = {}
    for place, name in enumerate(task.data):
        unlabelled = place == 1 and fixed.get("loss") == "log"
        if name in known:
            names[name] = name
        elif free and (free[0].required or not unlabelled):
            names[name] = free.pop(0).name
        elif starred:
            names[name] = f"*{place}"
        elif not unlabelled:
            raise InputError(
                f"the subject has no parameter for {name}: it must take {' and '.join(task.data)}"
            )
    return names
