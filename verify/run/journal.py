"""Results saved as they arrive, so that an interrupted run can go on."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ..claims.results import Result, result_from
from ..claims.settings import Settings
from ..system.files import require_replaceable, write_whole
from .fingerprint import libraries_digest, stamp_of
from .jobs import FileStamp

NAME = "finished.jsonl"
_OPENING = b'{"key": '


class Journal:
    """A line for each result, with the files that were newly read for it and a key for all else."""

    def __init__(self, out: Path, code: str, settings: Settings, *, resume: bool) -> None:
        self._path = out / NAME
        require_replaceable(self._path, _is_journal)
        self._key = {
            # Only an error depends on the time limit, and errors are never reused.
            **asdict(replace(settings, timeout=None)),
            "code": code,
            "folder": str(Path.cwd()),
            "libraries": libraries_digest(),
        }
        self.reusable: dict[str, Result] = {}
        self._files: set[FileStamp] = set()
        self._unsaved: list[FileStamp] = []
        self._is_rewritten = False
        if resume:
            self._read()

    def depend_on(self, files: Sequence[FileStamp]) -> None:
        self._unsaved += [stamp for stamp in files if stamp not in self._files]
        self._files.update(files)

    def add(self, result: Result) -> None:
        if result.verdict == "error" or any(control.verdict == "error" for control in result.controls):
            return
        # Not before the first result, so that a wrong call loses nothing.
        if not self._is_rewritten:
            write_whole(self._path, b"".join(map(self._line, self.reusable.values())))
            self._is_rewritten = True
        with self._path.open("ab") as file:
            file.write(self._line(result))

    def _line(self, result: Result) -> bytes:
        files, self._unsaved = self._unsaved, []
        return json.dumps({"key": self._key, "files": files, "result": asdict(result)}).encode() + b"\n"

    def _read(self) -> None:
        results, files = {}, set[FileStamp]()
        for line in self._path.read_bytes().splitlines() if self._path.exists() else []:
            try:
                record: dict[str, Any] = json.loads(line)
                if record["key"] == self._key:
                    files.update((name, stamp) for name, stamp in record["files"])
                    results[record["result"]["id"]] = result_from(record["result"])
            except (ValueError, KeyError, TypeError):
                break  # Cut short by an interruption. A later result might rest on this line's files.
        if all(stamp_of(Path(name)) == stamp for name, stamp in files):
            self.reusable = results
            self.depend_on(sorted(files))


def _is_journal(path: Path) -> bool:
    with path.open("rb") as file:
        return all(_OPENING.startswith(line[: len(_OPENING)]) for line in file)
