import argparse
import itertools
import math
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..data.alo.answer import alo_report
from ..data.alo.model import ModelOptions, standardized
from ..data.alo.path import follow
from ..data.alo.sampling import FEWEST_REFITS
from ..data.mlsa.ambiguity import refuse_reversed_classes, refuse_stray_columns
from ..data.mlsa.answer import MEASURES, mlsa_report
from ..data.mlsa.averages import average_of_columns
from ..data.mlsa.votes import in_two_classes, predicts_classes, vote_of_columns, vote_of_stumps
from ..errors import InputError
from ..report.folder import output_folder
from ..report.model import PREDICTIONS, Report
from ..report.progress import Progress
from ..report.terminal import render_report
from .options import add_out, positive
from .table_options import add_table_options, dataset_from

_MOST_PENALTIES = 1000


def configure(parser: argparse.ArgumentParser) -> None:
    methods = parser.add_subparsers(required=True, metavar="{alo,mlsa}")
    for name, purpose, add_options, analyse in (
        ("alo", "compare ALO with true leave-one-out refits", _add_alo_options, _alo),
        ("mlsa", "aggregate models' predictions by MLSA and evaluate its bound", _add_mlsa_options, _mlsa),
    ):
        method = methods.add_parser(name, help=purpose, description=purpose)
        method.add_argument("file", type=Path, metavar="FILE", help="a CSV, TSV or .npz file")
        add_table_options(method)
        add_options(method)
        add_out(method)
        method.set_defaults(analyse=analyse, attachments=[PREDICTIONS] if name == "mlsa" else [])


def run(options: argparse.Namespace) -> int:
    with output_folder(options.out, "data", options.file) as folder:
        folder.reserve(options.attachments)
        report = options.analyse(options)
        folder.publish(report)
    print(render_report(report))
    return 0 if report.passed else 1


def _add_alo_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--loss", choices=["square", "huber", "logistic"], default="square", help="the loss (%(default)s)")
    for name, term in (("--l1", "|b|_1"), ("--l2", "|b|²/2")):
        explanation = f"the weight of {term}: one value, a list (0.1,1,10) or a geometric path (0.01:100:5)"
        add(name, type=_penalties, action="extend", metavar="X", help=explanation)
    add("--huber-delta", type=positive(float), metavar="X", help="where the Huber loss turns linear (1)")
    add("--no-intercept", action="store_true", help="fit no intercept")
    add("--standardize", action="store_true", help="give each column unit variance first")
    add(
        "--tolerance",
        type=_share,
        default=0.05,
        metavar="SHARE",
        help="the gap to accept (%(default)s of LOO)",
    )
    add("--refits", type=_refits, metavar="N", help="how many rows to refit, or 'all' (by the table's size)")
    add("--seed", type=_seed, default=0, metavar="N", help="the seed for sampling those rows (%(default)s)")
    add("--strict", action="store_true", help="exit with 1 on a warning that ALO cannot be trusted")


def _add_mlsa_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--stumps", action="store_true", help="the columns are features; aggregate their decision stumps")
    add(
        "--loss",
        choices=list(MEASURES),
        help="the loss (zero_one if the models predict classes, else square)",
    )
    add(
        "--loss-bound",
        type=positive(float),
        metavar="M",
        help="the largest possible loss (from the predictions)",
    )
    add("--strict", action="store_true", help="exit with 1 unless the bound holds and is informative")


def _alo(options: argparse.Namespace) -> Report:
    if options.huber_delta and options.loss != "huber":
        raise InputError("--huber-delta needs --loss huber")
    l1s, l2s = (dict.fromkeys(values or [0.0]) for values in (options.l1, options.l2))
    if len(l1s) * len(l2s) > _MOST_PENALTIES:
        raise InputError(f"the path has {len(l1s) * len(l2s):,} penalties; the limit is {_MOST_PENALTIES:,}")
    intercept, delta = not options.no_intercept, options.huber_delta or 1.0
    models = [ModelOptions(options.loss, l1, l2, intercept, delta) for l1, l2 in itertools.product(l1s, l2s)]
    data = dataset_from(options.file, options, binary=options.loss == "logistic")
    X = standardized(data.X, centre=intercept) if options.standardize else data.X
    progress = Progress(len(models))
    try:
        path = follow(data, X, models, options.refits, options.seed, progress.step)
    finally:
        progress.close()
    return alo_report(
        data, X, path, standardized=options.standardize, tolerance=options.tolerance, strict=options.strict
    )


def _mlsa(options: argparse.Namespace) -> Report:
    loss = options.loss or ("zero_one" if options.stumps else None)
    if options.stumps and loss != "zero_one":
        raise InputError(f"stumps predict classes, so --stumps does not go with --loss {loss}")
    if loss == "zero_one" and options.loss_bound not in (None, 1):
        raise InputError("the 0-1 loss is bounded by 1; leave out --loss-bound")
    data = dataset_from(options.file, options, binary=options.stumps or loss == "log")
    if loss is None and options.loss_bound in (None, 1) and predicts_classes(data):
        loss = "zero_one"
    if loss is None:
        refuse_stray_columns(data)
    if options.positive is None and not options.stumps:
        refuse_reversed_classes(data)
    if options.stumps:
        aggregation = vote_of_stumps(data)
    elif loss == "zero_one":
        data = in_two_classes(data)
        aggregation = vote_of_columns(data)
    else:
        aggregation = average_of_columns(data, loss or "square", options.loss_bound)
    return mlsa_report(data, aggregation, strict=options.strict)


def _penalties(text: str) -> list[float]:
    with suppress(ValueError):
        if ":" in text:
            first, last, count = text.split(":")
            ends = float(first), float(last)
            if all(0 < end < math.inf for end in ends) and 2 <= int(count) <= _MOST_PENALTIES:
                return np.geomspace(*ends, int(count)).tolist()
        values = list(map(float, text.split(",")))
        if all(0 <= value < math.inf for value in values):
            return values
    raise argparse.ArgumentTypeError(
        f"give numbers from 0 up, as in 0.1,1,10, or FIRST:LAST:COUNT with positive ends and a count "
        f"from 2 to {_MOST_PENALTIES}, not {text!r}"
    )


def _share(text: str) -> float:
    with suppress(ValueError):
        if 0 < (share := float(text[:-1]) / 100 if text.endswith("%") else float(text)) < 1:
            return share
    raise argparse.ArgumentTypeError(f"must lie between 0 and 1, as in 0.05 or 5%, not {text!r}")


def _refits(text: str) -> int:
    if text != "all" and not (text.isdecimal() and int(text) >= FEWEST_REFITS):
        raise argparse.ArgumentTypeError(
            f"must be 'all' or a whole number from {FEWEST_REFITS} up, not {text!r}"
        )
    return sys.maxsize if text == "all" else int(text)


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 up, not {text!r}")
    return int(text)
