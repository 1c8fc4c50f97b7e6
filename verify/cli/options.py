"""Options that several subcommands share."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def positive_number(text: str) -> float:
        if not 0 < (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"must be positive and finite, not {text}")
        return value

    return positive_number


def add_claims(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--claims", type=Path, metavar="PATH", help="your own file or folder of claims")


def add_timeout(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--timeout", type=positive(float), metavar="SECONDS", help="the limit for one claim")


def add_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("reports/latest"),
        metavar="DIR",
        help="where the reports go (%(default)s)",
    )
