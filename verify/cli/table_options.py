"""The options of every command that reads a table."""

import argparse
from pathlib import Path

from ..data import Dataset, read_dataset
from ..data.tables.layout import SEPARATORS
from ..data.tables.numbers import MARKS
from ..errors import InputError


def add_table_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the table")
    group.add_argument("--target", metavar="COLUMN", help="the column to predict (required with a table)")
    group.add_argument(
        "--drop",
        action="append",
        default=[],
        metavar="COLUMN",
        help="leave a column out; repeat or use commas",
    )
    group.add_argument("--positive", metavar="LABEL", help="the target's class to code as 1")
    group.add_argument(
        "--decimal", choices=list(MARKS), help="the decimal mark, where 1,234 could mean either"
    )
    group.add_argument(
        "--separator", choices=list(SEPARATORS), help="what separates cells (found by default)"
    )


def dataset_from(path: Path, options: argparse.Namespace, *, binary: bool = False) -> Dataset:
    if options.target is None:
        raise InputError(f"--target is needed: name the column of {path} to predict")
    return read_dataset(
        path,
        options.target,
        binary=binary,
        drop=options.drop,
        separator=options.separator,
        decimal=options.decimal,
        positive=options.positive,
    )
