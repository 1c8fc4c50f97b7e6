"""Results saved as they arrive, so that an interrupted run can go on."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path

from ..claims.model import Claim
from ..claims.results import Result, result_from
from ..claims.settings import Settings
from .fingerprint import code_digest, imports_digest

NAME = "finished.jsonl"


class Journal:
    """One line for each result, with a key that names everything the result depends on."""

    def __init__(self, out: Path, claims: Sequence[Claim], settings: Settings, *, resume: bool) -> None:
        self._path = out / NAME
        self._key = {
            # Only an error depends on the time limit, and errors are never reused.
            **asdict(replace(settings, timeout=None)),
            "code": code_digest(claims),
            "imports": imports_digest(),
            **{library: version(library) for library in ("numpy", "scipy", "hypothesis")},
        }
        self.reusable = self._read() if resume else {}
        # Rewritten whole, which also drops a last line that an interruption cut short.
        self._path.write_text("".join(map(self._line, self.reusable.values())), encoding="utf-8")

    def add(self, result: Result) -> None:
        if result.verdict != "error" and all(control.verdict != "error" for control in result.controls):
            with self._path.open("a", encoding="utf-8") as file:
                file.write(self._line(result))

    def _line(self, result: Result) -> str:
        return json.dumps({"key": self._key, "result": asdict(result)}) + "\n"

    def _read(self) -> dict[str, Result]:
        results = {}
        for line in self._path.read_bytes().splitlines() if self._path.exists() else []:
            try:
                record = json.loads(line)
                if record["key"] == self._key:
                    results[record["result"]["id"]] = result_from(record["result"])
            except (ValueError, KeyError, TypeError):
                continue
        return results
