"""What a worker process is asked, and what it answers."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

FileStamp = tuple[str, str]
"""A file's path, and a digest of its content."""


@dataclass(frozen=True)
class Origin:
    """Where a run's claims come from. A worker process serves one run alone."""

    source: Path | None
    code: str
    """The digest of the code that the worker must find there."""
    folder: Path = field(default_factory=Path.cwd)
    run: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass(frozen=True)
class Job:
    """`function(claims, *arguments)` on the claims with these ids, within `seconds`."""

    function: Callable[..., Any]
    ids: tuple[str, ...]
    arguments: tuple[Any, ...]
    seconds: float


class Lost(Exception):
    """A job hung or crashed. The message is the reason for its claim's `error`."""


@dataclass(frozen=True)
class Answer:
    value: Any = None
    error: Exception | None = None
    """Lost, or an InputError that ends the run."""
    seconds: float = 0.0
    files: tuple[FileStamp, ...] = ()
    """The user's files that the worker has read since its last answer."""


def timed_out(seconds: float) -> Lost:
    return Lost(f"timed out after {seconds:g} s (--timeout raises the limit)")
