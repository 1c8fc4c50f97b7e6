"""The three places where a subject can run: a command, a Python worker, or this process."""

import copy
import os
import re
import shlex
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ...errors import InputError
from ...system.alarms import Alarm, time_limit
from ..model import Arguments, Task
from . import worker
from .process import Process
from .replies import Broken, Hung, Lost, excerpt

PROTOCOL = 1
# Importing a large library is not part of a call, and a short --timeout should not forbid it.
LEAST_START_SECONDS = 20.0


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str = "KEYWORD_ONLY"
    required: bool = True
    off: bool = False
    """Whether its default is None or zero."""


class Host(Protocol):
    name: str

    def parameters(self) -> list[Parameter]: ...
    def call(self, arguments: Arguments) -> dict[str, Any]: ...
    def close(self) -> None:
        """The next call, if there is one, starts afresh."""


def plain(arguments: Arguments) -> Arguments:
    return {k: v.tolist() if isinstance(v, np.ndarray | np.generic) else v for k, v in arguments.items()}


def _words(command: str) -> list[str]:
    """As a shell splits it, except that a backslash escapes only a space or a quote, so C:\\tools stays."""
    # No argument can hold a NUL, so it can stand in for the backslashes that are meant as they are.
    masked = re.sub(r"""\\(?![ "'])""", "\0", command)
    return [word.replace("\0", "\\") for word in shlex.split(masked)]


class Command:
    def __init__(self, task: Task, command: str | Sequence[str], timeout: float) -> None:
        try:
            self.words = _words(command) if isinstance(command, str) else list(map(str, command))
        except ValueError as error:
            raise InputError(f"cannot split the command into words: {error}") from None
        if not self.words:
            raise InputError("the command is empty")
        self.name, self._task, self._timeout = shlex.join(self.words), task, timeout
        self._process: Process | None = None
        self._requests = 0

    def _start(self) -> dict[str, Any]:
        self._process = Process(self.words)
        greeting = {"protocol": PROTOCOL, "task": self._task.name}
        return self._process.exchange(greeting, max(self._timeout, LEAST_START_SECONDS))

    def parameters(self) -> list[Parameter]:
        try:
            return self._read_handshake(self._start())
        except Broken as error:
            raise InputError(f"cannot start {self.name}: {error}") from None

    def _read_handshake(self, reply: dict[str, Any]) -> list[Parameter]:
        names = reply.get("arguments")
        names = [names] if isinstance(names, str) else names
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise Broken(f'the handshake needs "arguments", a list of names, not {excerpt(reply)}')
        return [Parameter(name) for name in dict.fromkeys([*self._task.data, *names])]

    def _request(self, arguments: Arguments) -> dict[str, Any]:
        return {"arguments": plain(arguments)}

    def call(self, arguments: Arguments) -> dict[str, Any]:
        self._requests += 1
        try:
            if self._process is None:
                self._start()
            assert self._process is not None
            return self._process.exchange({"id": self._requests, **self._request(arguments)}, self._timeout)
        except Lost:
            self.close()
            raise

    def close(self) -> None:
        if self._process is not None:
            self._process.close(grace=1.0)
            self._process = None


class Worker(Command):
    def __init__(self, task: Task, target: str, python: str | os.PathLike | None, timeout: float) -> None:
        source, _, function = target.rpartition(":")
        if not source or not function:
            raise InputError(f"name the subject as MODULE:FUNCTION or FILE.py:FUNCTION, not {target!r}")
        if source.endswith(".py") and not Path(source).is_file():
            raise InputError(f"there is no file {source}")
        super().__init__(task, [str(python or sys.executable), worker.__file__, target], timeout)
        self.name = target

    def _read_handshake(self, reply: dict[str, Any]) -> list[Parameter]:
        if "error" in reply:
            raise Broken(excerpt(reply["error"], 400))
        return [Parameter(**entry) for entry in reply["parameters"]]

    def _request(self, arguments: Arguments) -> dict[str, Any]:
        arrays = {name: v.dtype.name for name, v in arguments.items() if isinstance(v, np.ndarray)}
        return super()._request(arguments) | {"arrays": arrays}


class Local:
    """A function object may be a closure or be patched, and so exists only in this process."""

    def __init__(self, function: Callable[..., Any], timeout: float) -> None:
        self.function, self._timeout = function, timeout
        module, name = getattr(function, "__module__", ""), getattr(function, "__qualname__", "")
        self.name = f"{module}:{name or type(function).__name__}"

    def parameters(self) -> list[Parameter]:
        try:
            return [Parameter(**entry) for entry in worker.describe(self.function)]
        except (TypeError, ValueError) as error:
            raise InputError(f"cannot read the signature of {self.name}: {error}") from None

    def call(self, arguments: Arguments) -> dict[str, Any]:
        pid = os.getpid()
        try:
            with time_limit(self._timeout), warnings.catch_warnings(action="ignore"):
                return worker.call(self.function, copy.deepcopy(arguments))
        except Alarm:
            raise Hung(f"it timed out: no answer within {self._timeout:g} s") from None
        finally:
            if os.getpid() != pid:  # The subject forked, and its child returned too.
                os._exit(0)

    def close(self) -> None:
        pass
