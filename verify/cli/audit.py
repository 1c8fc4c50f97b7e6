import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..audit.model import RTOL
from ..audit.session import TIMEOUT, audit
from ..audit.tasks import TASKS
from ..errors import InputError
from ..report.folder import output_folder
from ..report.model import Report, Section
from ..report.terminal import render_report
from .options import add_out, positive
from .table_options import add_table_options, dataset_from


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", choices=list(TASKS), help="what the subject computes")
    parser.add_argument("subject", nargs="?", metavar="SUBJECT", help="MODULE:FUNCTION or FILE.py:FUNCTION")
    parser.add_argument("--command", help="a program that speaks JSON lines, in place of SUBJECT")
    parser.add_argument("--python", metavar="PATH", help="the interpreter for SUBJECT; it needs only NumPy")
    add_fixed(parser)
    parser.add_argument("--stress", action="store_true", help="add extremes of scale and rounding")
    parser.add_argument(
        "--randomised", "--randomized", action="store_true", help="judge the range of repeated calls"
    )
    parser.add_argument(
        "--rtol", type=positive(float), default=RTOL, metavar="X", help="relative tolerance (%(default)s)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the cases' seed (%(default)s)")
    parser.add_argument(
        "--timeout",
        type=positive(float),
        default=TIMEOUT,
        metavar="SECONDS",
        help="the limit for one call (%(default)s)",
    )
    parser.add_argument("--data", type=Path, metavar="FILE", help="also compare answers on your own table")
    add_table_options(parser)
    add_out(parser)


def add_fixed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fixed",
        type=_setting,
        action="append",
        default=[],
        metavar="K=V",
        help="an option that the subject hard-codes, such as intercept=true; may be repeated",
    )


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = map(str.strip, text.partition("="))
    if not (name and equals):
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, not {text!r}")
    words = {"true": True, "false": False, "none": None, "null": None}
    for read in (lambda v: words[v.lower()], int, float, json.loads, lambda v: json.loads(f"[{v}]")):
        try:
            return name, read(value)
        except (KeyError, ValueError, RecursionError):
            continue
    return name, value


def run(options: argparse.Namespace) -> int:
    with output_folder(options.out, "audit", options.data) as folder:
        report = _audit(options)
        folder.publish(report)
    print(render_report(report))
    return 0 if report.passed else 1


def _audit(options: argparse.Namespace) -> Report:
    fixed, table = dict(options.fixed), None
    if options.data is not None:
        table = dataset_from(options.data, options, binary=fixed.get("loss") in ("logistic", "zero_one"))
    elif options.target is not None:
        raise InputError("--target names a column of the table that --data gives")
    report = audit(
        options.task,
        options.subject,
        command=options.command,
        python=options.python,
        fixed=fixed,
        data=None if table is None else (table.X, table.y),
        stress=options.stress,
        randomised=options.randomised,
        rtol=options.rtol,
        seed=options.seed,
        timeout=options.timeout,
    )
    if table is not None and table.notes:
        return replace(report, sections=[Section("Your data", table.notes), *report.sections])
    return report
