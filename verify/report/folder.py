"""The folder that `--out` names. It holds one whole run, or says that the run is unfinished.

report.json is written last, and lists a digest of each other file. So it shows a reader that they belong
together, and shows the next run which files are its own to replace.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..claims.results import Result
from ..errors import ConvergenceError, InputError
from ..system.files import encoded, require_replaceable, write_whole
from .html.page import render_html
from .json_report import render_json
from .junit import render_junit
from .markdown import render_markdown
from .model import Report, Section
from .ownership import RECORD, content_of, digests, own_files

UNFINISHED = "UNFINISHED: this run is still going, or it was stopped. It has no verdicts."

_LOCK = ".loo-verify.lock"
_PAGES = {"junit.xml": render_junit, "report.md": render_markdown, "report.html": render_html}


class Folder:
    def __init__(self, path: Path, command: str, inputs: Iterable[Path | None]) -> None:
        self.path, self._command = path, command
        self._inputs = [file for file in inputs if file is not None and file.exists()]
        own = own_files(path)
        self._kept = {name: content for name, content in own.items() if self._is_input(name)}
        self._found = {name: content for name, content in own.items() if name not in self._kept}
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
        listings = {"files": digests(contents), "earlier": digests(self._kept)}
        record = render_json(report, finished=report.headline != UNFINISHED, **listings)
        self._become(contents | {RECORD: encoded(record)})

    def restore(self) -> None:
        self._become(self._found)

    def _become(self, contents: Mapping[str, bytes]) -> None:
        for name in list(self._contents):
            if content_of(self.path / name) != self._contents[name]:  # Someone has changed it meanwhile.
                del self._contents[name]
        self.reserve(contents)
        between = {"files": digests(contents), "earlier": digests(self._kept | self._contents)}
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
