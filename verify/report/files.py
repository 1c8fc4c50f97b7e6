"""The folder that `--out` names."""

from dataclasses import replace
from pathlib import Path

from ..claims.certificates import certificate_name, write_certificate
from ..claims.results import Result
from ..errors import InputError
from .html.page import render_html
from .json_report import render_json
from .junit import render_junit
from .markdown import render_markdown
from .model import Report


def prepare(out: Path) -> None:
    """Called before the work, so that a folder which cannot be written costs no run."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot use {out} as the output folder: {error.strerror}") from None


def with_certificate(result: Result, out: Path) -> Result:
    if result.counterexample is None:
        return result
    write_certificate(result, out / certificate_name(result.id))
    return replace(result, certificate=certificate_name(result.id))


def write_report(report: Report, out: Path) -> None:
    writers = {
        "report.json": render_json,
        "junit.xml": render_junit,
        "report.md": render_markdown,
        "report.html": render_html,
    }
    for name, render in writers.items():
        (out / name).write_text(render(report), encoding="utf-8", errors="backslashreplace")
