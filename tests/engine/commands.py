"""Calling `loo-verify` as a user would, on a claims file written for the test."""

import json
import textwrap
from types import SimpleNamespace

from verify.cli.main import main

PRELUDE = """
import math, os, time
import numpy as np
from hypothesis import assume, strategies as st
from verify import at_most, claim, control, equal, shrunk
PAIR = {"a": st.floats(0, 10), "b": st.floats(0, 10)}
"""


def write_claims(path, source):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(PRELUDE + textwrap.dedent(source), encoding="utf-8")
    return path


def call(capsys, *arguments):
    try:
        status = main([str(argument) for argument in arguments])
    except SystemExit as stop:
        status = stop.code
    out, err = capsys.readouterr()
    return SimpleNamespace(status=status, out=" ".join(out.split()), err=err)


def results_in(folder):
    report = json.loads((folder / "report.json").read_text(encoding="utf-8"))
    return {result["id"]: result for result in report["results"]}
