import argparse
import json
from pathlib import Path

from ..audit.export import is_unedited, vectors
from ..audit.tasks import TASKS
from ..system.files import record_in, require_replaceable, write_whole
from .audit import add_fixed


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", nargs="?", choices=list(TASKS), help="only this task's cases")
    parser.add_argument(
        "--arguments", metavar="A,B", help="the options that your code takes, such as l2,intercept (all)"
    )
    add_fixed(parser)
    parser.add_argument("--out", type=Path, metavar="FILE", help="where the JSON goes (standard output)")


def run(options: argparse.Namespace) -> int:
    if options.out is not None:
        require_replaceable(options.out, lambda path: is_unedited(record_in(path)))
    arguments = None if options.arguments is None else options.arguments.replace(",", " ").split()
    text = json.dumps(vectors(options.task, arguments, dict(options.fixed)), allow_nan=False)
    text = text.replace('{"id": ', '\n{"id": ')  # One case a line.
    if options.out is None:
        print(text)
    else:
        write_whole(options.out, f"{text}\n".encode())
    return 0
