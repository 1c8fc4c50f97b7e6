import argparse
import json
from pathlib import Path

from ..audit import vectors
from ..audit.tasks import TASKS
from .audit import add_fixed


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", nargs="?", choices=list(TASKS), help="only this task's cases")
    parser.add_argument(
        "--arguments", metavar="A,B", help="the options that your code takes, such as l2,intercept (all)"
    )
    add_fixed(parser)
    parser.add_argument("--out", type=Path, metavar="FILE", help="where the JSON goes (standard output)")


def run(options: argparse.Namespace) -> int:
    arguments = None if options.arguments is None else options.arguments.replace(",", " ").split()
    text = json.dumps(vectors(options.task, arguments, dict(options.fixed)), allow_nan=False)
    text = text.replace('{"id": ', '\n{"id": ')  # One case a line.
    if options.out is None:
        print(text)
    else:
        options.out.parent.mkdir(parents=True, exist_ok=True)
        options.out.write_text(text + "\n", encoding="utf-8")
    return 0
