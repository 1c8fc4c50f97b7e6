"""The folder that `--out` names. It holds one whole run, or says that the run is unfinished.

report.json is written last, and lists a digest of each other file. So it shows a reader that they belong
together, and shows the next run which files are its own to replace.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..claims.certificates import is_own_certificate
from ..claims.results import Result
from ..errors import ConvergenceError, InputError
from ..system.files import encoded, record_in, require_replaceable, write_whole
from .html.page import render_html
from .json_report import render_json
from .junit import render_junit
from .markdown import render_markdown
from .model import PREDICTIONS, Report, Section

RECORD = "report.json"
UNFINISHED = "UNFINISHED: this run is still going, or it was stopped. It has no verdicts."

_LOCK = ".loo-verify.lock"
_PAGES = {"junit.xml": render_junit, "report.md": render_markdown, "report.html": render_html}
_COMMANDS = ("check", "audit", "data")


class Folder:
    def __init__(self, path: Path, command: str, inputs: Iterable[Path | None]) -> None:
        self.path, self._command = path, command
        self._inputs = [file for file in inputs if file is not None and file.exists()]
        self._found = {
            name: content for name, content in _own_files(path).items() if not self._is_input(name)
        }
        self._contents = dict(self._found)

    def reserve(self, names: Iterable[str]) -> None:
        """Refuse now what could not be written at the end."""
        for name in names:
            if self._is_input(name):
                raise InputError(f"the output would replace the input {self.path / name}: give another --out")
            require_replaceable(self.path / name, lambda _: name in self._contents)  # noqa: B023

    def publish(self, report: Report) -> None:
        contents = {name: encoded(render(report)) for name, render in _PAGES.items()}
        contents |= {name: encoded(text) for name, text in report.attachments.items()}
        record = render_json(report, finished=report.headline != UNFINISHED, files=_digests(contents))
        self._become(contents | {RECORD: encoded(record)})

    def restore(self) -> None:
        self._become(self._found)

    def _become(self, contents: Mapping[str, bytes]) -> None:
        for name in list(self._contents):
            if _content_of(self.path / name) != self._contents[name]:  # Someone has changed it meanwhile.
                del self._contents[name]
        self.reserve(contents)
        between = {"files": _digests(contents), "replacing": _digests(self._contents)}
        self._write(RECORD, encoded(render_json(_unfinished(self._command), finished=False, **between)))
        for name in sorted(self._contents.keys() | contents.keys(), key=lambda name: name == RECORD):
            if name in contents:
                self._write(name, contents[name])
            else:
                (self.path / name).unlink()
                del self._contents[name]

    def _write(self, name: str, content: bytes) -> None:
        write_whole(self.path / name, content)
        self._contents[name] = content

    def _is_input(self, name: str) -> bool:
        return (self.path / name).exists() and any(map((self.path / name).samefile, self._inputs))


@contextmanager
def output_folder(path: Path, command: str, *inputs: Path | None) -> Iterator[Folder]:
    """Marked as unfinished until a report is published. After a wrong call it is as it was before."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path / _LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(f"another run is writing to {path}: wait for it, or give another --out") from None
    except OSError as error:
        raise InputError(f"cannot use {path} as the output folder: {error.strerror}") from None
    with lock:
        folder = Folder(path, command, inputs)
        folder.publish(_unfinished(command))
        try:
            yield folder
        except (InputError, ConvergenceError):
            folder.restore()
            raise


def _unfinished(command: str) -> Report:
    """It fails, so that no viewer shows it as green."""
    run = Result(id="unfinished", verdict="error", reason=UNFINISHED)
    return Report(command, UNFINISHED, [run], [Section("", ["Wait for it to end, or run it again."])])


def _own_files(folder: Path) -> dict[str, bytes]:
    record = record_in(folder / RECORD)
    if not (record.get("command") in _COMMANDS and {"format", "headline", "results"} <= record.keys()):
        record = {}
    listings = [record[key] for key in ("files", "replacing") if isinstance(record.get(key), dict)]

    def is_ours(name: str) -> bool:
        if not listings:
            return _looks_ours(folder / name, record)
        digests = [listing[name] for listing in listings if name in listing]
        return bool(digests) and _digest(_content_of(folder / name)) in digests

    certificates = [f"certificates/{file.name}" for file in (folder / "certificates").glob("*.json")]
    names = [RECORD] * bool(record) + list(filter(is_ours, (*_PAGES, PREDICTIONS, *certificates)))
    return {name: _content_of(folder / name) for name in names}


def _looks_ours(file: Path, record: dict[str, Any]) -> bool:
    """For a report that lists no files, as those of release 0.1.0."""
    if file.suffix == ".json":
        folder = file.parent.parent
        had_a_run = bool(record) or (folder / "finished.jsonl").exists()
        # Beside Python files, certificates may be stored ones.
        return had_a_run and not any(folder.glob("*.py")) and is_own_certificate(file)
    title = f"loo-verify {record.get('command')}"
    openings = {
        "junit.xml": rf'<\?xml .*\s+<testsuites .* name="{title}"',
        "report.md": rf"# {title}\s+\*\*",
        "report.html": rf"(?s)\s*<!DOCTYPE html>.*<title>{title}</title>",
        PREDICTIONS: "row,target,mlsa\\s",
    }
    belongs = "predictions" in record if file.name == PREDICTIONS else bool(record)
    return belongs and bool(re.match(openings[file.name].encode(), _content_of(file, 400)))


def _content_of(file: Path, size: int = -1) -> bytes:
    if not file.is_file():
        return b""
    with file.open("rb") as opened:
        return opened.read(size)


def _digests(contents: Mapping[str, bytes]) -> dict[str, str]:
    return {name: _digest(content) for name, content in contents.items() if name != RECORD}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
