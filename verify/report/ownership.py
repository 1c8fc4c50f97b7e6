"""Which files in an output folder loo-verify wrote, and may therefore replace."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..claims.certificates import is_own_certificate
from ..claims.results import FAILS
from ..system.files import record_in
from .model import PREDICTIONS

RECORD = "report.json"

_COMMANDS = ("check", "audit", "data")
_TITLE = f"loo-verify ({'|'.join(_COMMANDS)})"
_OPENINGS = {
    "junit.xml": rf'<\?xml .*\s+<testsuites .* name="{_TITLE}"',
    "report.md": rf"# {_TITLE}\s+\*\*",
    "report.html": rf"(?s)\s*<!DOCTYPE html>.*<title>{_TITLE}</title>",
    PREDICTIONS: r"row,target,mlsa\s",
}


def own_files(folder: Path) -> dict[str, bytes]:
    """Those that report.json lists, unedited. If it lists none, as in release 0.1.0, their form decides."""
    record = record_in(folder / RECORD)
    if not (record.get("command") in _COMMANDS and {"format", "headline", "results"} <= record.keys()):
        record = {}
    certificates = [f"certificates/{file.name}" for file in (folder / "certificates").glob("*.json")]
    if listings := [record[key] for key in ("files", "earlier") if isinstance(record.get(key), dict)]:
        listed = [(name, digest) for listing in listings for name, digest in listing.items()]
        candidates = [name for name in (*_OPENINGS, *certificates) if any(name in each for each in listings)]
        names = [name for name in candidates if (name, _digest(content_of(folder / name))) in listed]
    else:
        names = _by_form(folder, certificates, record)
    return {name: content_of(folder / name) for name in names + [RECORD] * bool(record)}


def _by_form(folder: Path, certificates: list[str], record: dict[str, Any]) -> list[str]:
    pages = [
        name for name, form in _OPENINGS.items() if re.match(form.encode(), content_of(folder / name, 400))
    ]
    # One such file alone may be a copy that the user keeps.
    if not (record or "junit.xml" in pages or (folder / "finished.jsonl").exists()):
        return []
    if any(folder.glob("*.py")):
        # Beside claims, an erratum's certificate is a stored one.
        results = [result for result in record.get("results", []) if isinstance(result, dict)]
        surprises = [result.get("certificate") for result in results if result.get("expected") not in FAILS]
        certificates = [name for name in certificates if name in surprises]
    return pages + [name for name in certificates if is_own_certificate(folder / name)]


def content_of(file: Path, size: int = -1) -> bytes:
    if not file.is_file():
        return b""
    with file.open("rb") as opened:
        return opened.read(size)


def digests(contents: Mapping[str, bytes]) -> dict[str, str]:
    return {name: _digest(content) for name, content in contents.items() if name != RECORD}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
