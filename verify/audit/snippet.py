"""A failing case as a test to paste. Users' text enters it only as quoted literals."""

import json
import keyword
import textwrap
from typing import Any

import numpy as np

from .model import Band, Case
from .subjects.hosts import Command, Local, Worker, plain
from .subjects.subject import Subject
from .trials import Trial


def snippet(subject: Subject, trial: Trial) -> str:
    if not isinstance(subject.host, Local | Worker):
        assert isinstance(subject.host, Command)
        return _as_json(subject, trial)
    modules, loader = _loader(subject.host.name)
    body = [loader]
    if trial.twin is None:
        band = trial.comparison.expected if trial.comparison else trial.expected.band
        body += [*_call("actual", subject, trial.case), f"expected = {_literal(band.middle)}"]
    else:
        twin, band = trial.twin, Band.around(0.0)
        body += [*_call("first", subject, trial.case), *_call("second", subject, twin.case)]
        rows, source = (_index(trial, index) for index in (twin.rows, twin.source))
        change = f" * {twin.factor!r}" * (twin.factor != 1) + f" + {twin.shift!r}" * (twin.shift != 0)
        body += [f"actual, expected = second{rows}, first{source}{change}"]
    if trial.comparison is None:
        body += ["assert np.isfinite(actual).all() and actual.shape in ((1,), expected.shape)"]
    else:
        body += [f"tolerance = {_literal(_tolerance(trial, band))}"]
        body += ["assert np.all(np.abs(actual - expected) <= tolerance), (actual, expected)"]
    lines = [f"import {modules}", "", "import numpy as np", "", "", "def test_audit_finding():"]
    return "\n".join([*lines, textwrap.indent("\n".join(body), "    ")])


def _tolerance(trial: Trial, band: Band) -> Any:
    assert trial.comparison is not None
    tolerance = trial.comparison.tolerance + (band.high - band.low) / 2
    digits = 8 if (band.high > band.low).any() else 3
    return np.vectorize(lambda value: float(f"{value:.{digits}g}"))(tolerance)


def _loader(target: str) -> tuple[str, str]:
    source, _, name = target.rpartition(":")
    if "<" in name:
        return "pytest", 'subject = pytest.fail("put your lambda or local function here")'
    if not source.endswith(".py"):
        return "pkgutil", f"subject = pkgutil.resolve_name({target!r})"
    first, *rest = name.split(".")
    found = f"runpy.run_path({source!r})[{first!r}]"
    for attribute in rest:
        found = f"getattr({found}, {attribute!r})"
    return "runpy", f"subject = {found}"


def _call(variable: str, subject: Subject, case: Case) -> list[str]:
    named, parameters = subject.sent(case), subject.parameters
    positional = [p.name for p in parameters if p.kind == "POSITIONAL_ONLY" and p.name in named]
    if "*1" in named:
        positional = [name for p in parameters if (name := p.name) in named and p.kind != "KEYWORD_ONLY"]
    words = [_literal(named.pop(name)) for name in (*positional, "*0", "*1") if name in named]
    for name, value in named.items():
        ordinary = name.isidentifier() and not keyword.iskeyword(name)
        words.append(f"{name}={_literal(value)}" if ordinary else f"**{{{name!r}: {_literal(value)}}}")
    return [f"{variable} = np.ravel(subject(", *(f"    {word}," for word in words), "))"]


def _index(trial: Trial, index: Any) -> str:
    whole = isinstance(index, slice) or (isinstance(trial.answer, Band) and trial.answer.is_risk)
    return "" if whole else f"[{np.asarray(index).tolist()}]"


def _literal(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        return f"np.array({value.tolist()!r})"
    return repr(value.item() if isinstance(value, np.ndarray | np.generic) else value)


def _as_json(subject: Subject, trial: Trial) -> str:
    band = trial.comparison.expected if trial.comparison else trial.expected.band
    case = trial.twin.case if trial.twin else trial.case
    record = {"arguments": plain(subject.sent(case)), "expected": band.middle.tolist()}
    if trial.comparison:
        record["tolerance"] = _tolerance(trial, band).tolist()
    if trial.twin:
        record["implied_by"] = plain(subject.sent(trial.case))
        if not isinstance(trial.twin.rows, slice):
            record["rows"] = trial.twin.rows
    return "{" + ",\n ".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in record.items()) + "}"
