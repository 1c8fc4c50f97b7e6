"""The largest input that is read."""

from ...errors import InputError

MOST_BYTES = 500_000_000
MOST_ROWS = 5_000_000
MOST_COLUMNS = 500_000
MOST_CELLS = 50_000_000


def check_bytes(size: int, what: str) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{what} is above the limit of {MOST_BYTES // 10**6} MB; use a sample of its rows")


def check_shape(rows: int, columns: int) -> None:
    sizes = (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    )
    for size, most, unit in sizes:
        if size > most:
            raise InputError(f"the table has {size:,} {unit}, above the limit of {most:,}; use a sample")
