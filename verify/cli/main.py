"""Parsing and exit status. Only the chosen subcommand's module is imported."""

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from ..errors import ConvergenceError, InputError
from ..system.alarms import handling

COMMANDS = {
    "check": "attack the claims and report a verdict on each",
    "list": "list the claims, or find them by a statement's name",
    "show": "explain a statement or a claim: its standing, its parts, its counterexample and repair",
    "replay": "recompute a counterexample from its certificate",
    "audit": "test your own ALO, LOO or MLSA code against the papers",
    "vectors": "export fixed cases with their answers as JSON",
    "data": "ask whether ALO or the MLSA bound can be trusted on your data",
}


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="loo-verify",
        description="Executable checks of two papers on leave-one-out prediction: MLSA and ALO-CV.",
        epilog="Exit status: 0 when all is as expected, 1 when not, 2 for a wrong call or bad input.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=purpose, description=purpose)
        if arguments[:1] == [name]:
            module = importlib.import_module(f".{name}", __package__)
            module.configure(subparser)
            subparser.set_defaults(run=module.run)
    return parser.parse_args(arguments)


def main(arguments: Sequence[str] | None = None) -> int:
    # Loading the claims makes many objects and little garbage, so the default collects far too often.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The statements use Greek letters, which a legacy console or pipe may lack.
        sys.stdout.reconfigure(errors="backslashreplace")
    options = parse(list(sys.argv[1:] if arguments is None else arguments))
    try:
        with handling("SIGTERM", _unwind), handling("SIGHUP", _unwind):
            return options.run(options)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, ConvergenceError, OSError) as error:
        from ..report.terminal import printable

        print(printable(f"loo-verify: {error}"), file=sys.stderr)
        return 2
    except _Terminated as signal:
        return 128 + signal.args[0]
    except KeyboardInterrupt:
        print("\nloo-verify: interrupted", file=sys.stderr)
        return 130


def _unwind(number: int, _: object) -> None:
    raise _Terminated(number)


class _Terminated(BaseException):
    """Not SystemExit, which is caught wherever a user's code might raise it."""


class _Version(argparse.Action):
    """The version is looked up only when it is asked for."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(f"loo-verify {importlib.import_module('importlib.metadata').version('loo-verify')}")
        parser.exit()
