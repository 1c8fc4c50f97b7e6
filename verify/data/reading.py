"""From a file to a Dataset."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..report.phrases import listed
from .dataset import Dataset
from .tables import limits
from .tables.archive import read_archive
from .tables.columns import Columns
from .tables.delimited import read_delimited
from .tables.labels import code_features, code_target
from .tables.layout import SEPARATORS
from .tables.numbers import MARKS
from .tables.suspicions import suspicions
from .tables.text import LEGACY_NOTE
from .wording import quoted

# The references take nothing larger, and no column below its inverse.
_LARGEST = 1e60


def read_dataset(
    path: str | Path,
    target: str,
    *,
    binary: bool = False,
    drop: Sequence[str] = (),
    separator: str | None = None,
    decimal: str | None = None,
    positive: str | None = None,
) -> Dataset:
    """Read a delimited text file or an .npz archive. Every column but the target and `drop` goes into X.

    binary: the target must have two classes, and is coded as 0 and 1. Two classes in words always are.
    separator: "comma", "semicolon", "tab", "pipe" or "space". decimal: "point" or "comma".
    positive: the class to code as 1.
    """
    for option, value, choices in (("separator", separator, SEPARATORS), ("decimal", decimal, MARKS)):
        if value is not None and value not in choices:
            raise InputError(f"{option} must be one of {listed(list(choices))}, not {value!r}")
    notes: list[str] = []
    drop = [drop] if isinstance(drop, str) else drop
    try:
        content = _content(Path(path))
        if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            table = read_archive(content, target, drop, notes)
        else:
            table = read_delimited(content, target, drop, separator, decimal, notes)
        classes = code_target(table, binary, positive, notes)
        table, labelled = code_features(table, classes, notes)
        _check(table)
    except InputError as error:
        raise InputError(f"{path}: {error}" + f". {LEGACY_NOTE}" * (LEGACY_NOTE in notes)) from None
    return Dataset(
        X=np.delete(table.values, table.target, axis=1),
        y=table.values[:, table.target].copy(),
        columns=tuple(name for j, name in enumerate(table.names) if j != table.target),
        target=table.names[table.target],
        notes=(*notes, *suspicions(table)),
        rows=table.rows,
        classes=classes,
        labelled=labelled,
    )


def _content(path: Path) -> bytes:
    try:
        limits.check_bytes(path.stat().st_size, "the file")
        with path.open("rb") as file:
            # A pipe has no size until it is read.
            content = file.read(limits.MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    limits.check_bytes(len(content), "the file")
    return content


def _check(table: Columns) -> None:
    values = table.values
    if len(table.names) < 2:
        raise InputError("no column is left beside the target")
    if len(values) < 2:
        raise InputError("there is only one row of data; leaving one out needs at least two")
    sizes = np.maximum(values.max(axis=0), -values.min(axis=0))
    if len(tiny := np.flatnonzero((sizes > 0) & (sizes < 1 / _LARGEST))):
        name = quoted(table.names[tiny[0]])
        raise InputError(f"column {name} is below {1 / _LARGEST:g} in every row; rescale it")
    if sizes.max() > _LARGEST:
        i, j = np.argwhere(np.abs(values) > _LARGEST)[0]
        raise InputError(
            f"row {table.rows[i]}, column {quoted(table.names[j])}: {values[i, j]:g} is too large; "
            f"the limit is {_LARGEST:g}"
        )
