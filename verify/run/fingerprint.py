"""Digests of files, to tell whether work was done with the code and the data that are here now."""

import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path
from types import FrameType
from typing import Any

from ..claims.certificates import stored_path
from ..claims.model import Claim
from ..system.libraries import LIBRARY_FOLDERS
from .jobs import FileStamp

_HARNESS = Path(__file__).resolve().parents[1]
_NOT_THE_USERS = tuple(
    f"{folder}{os.sep}" for folder in (*LIBRARY_FOLDERS, _HARNESS, "/dev", "/proc", "/sys")
)
_COMPILED_KERNELS = (".nbi", ".nbc")


def code_digest(claims: Sequence[Claim]) -> str:
    """The harness, and the claims' own files and certificates. Equal on any machine."""
    sources = dict.fromkeys(claim.source for claim in claims)
    certificates = [stored_path(claim) for claim in claims if claim.expect]
    return _digest(map(stamp_of, [*sorted(_HARNESS.rglob("*.py")), *sources, *certificates]))


def libraries_digest() -> str:
    """Python and all installed packages. A package's RECORD holds a hash of each of its files."""
    return _digest([sys.version, *sorted({each.read_text("RECORD") or "" for each in distributions()})])


def stamp_of(file: Path) -> str:
    """Of a folder, the names in it. Empty if there is no such file."""
    try:
        if file.is_dir():
            return _digest(sorted(entry.name for entry in file.iterdir() if entry.name != "__pycache__"))
        if not file.is_file():  # Reading a pipe would take its content away.
            return ""
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except (OSError, ValueError):
        return ""


class FilesRead:
    """From now on, each file of the user's that this process opens: code or data, however it is reached.

    Python cannot remove the hook again, so this is for a worker process alone.
    """

    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._news: list[FileStamp] = []
        note = self._note

        # It is called for every `id()`, so it must be quick.
        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event == "open" and not arguments[2] & os.O_WRONLY:
                note(arguments[0])
            elif event == "import":
                note(arguments[1])
            elif event in ("ctypes.dlopen", "sqlite3.connect"):
                note(arguments[0])
            elif event in ("os.listdir", "os.scandir") and _is_for_the_user(sys._getframe(1)):
                note(arguments[0] or ".", True)

        sys.addaudithook(hook)

    def news(self) -> tuple[FileStamp, ...]:
        news, self._news = self._news, []
        return tuple(news)

    def _note(self, opened: Any, is_listed: bool = False) -> None:
        if not isinstance(opened, str | bytes | os.PathLike):
            return
        name = os.path.abspath(os.fsdecode(opened))  # noqa: PTH100
        if name in self._seen or name.startswith(_NOT_THE_USERS) or name.endswith(_COMPILED_KERNELS):
            return
        if (path := Path(name)).is_dir() and not is_listed:
            return
        self._seen.add(name)
        with suppress(ValueError):  # Unless it is cached bytecode, which stands for its source.
            self._note(importlib.util.source_from_cache(name))
            return
        if "__pycache__" not in path.parts:
            self._news.append((name, stamp_of(path)))


def _is_for_the_user(frame: FrameType | None) -> bool:
    """Whether the user's code asked for a listing. The import system and this harness list folders too."""
    while frame is not None:
        file = frame.f_code.co_filename
        if "importlib" in file or file.startswith(f"{_HARNESS}{os.sep}"):
            return False
        if not file.startswith((*_NOT_THE_USERS, "<")):
            return True
        frame = frame.f_back
    return False


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()
