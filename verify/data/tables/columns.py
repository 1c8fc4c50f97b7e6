"""What every file format yields, and finding a column by the name that the user typed."""

import difflib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import InputError
from ..dataset import Floats, Indices
from ..wording import names, quoted

REMEDY = "correct it, delete the row, or leave the column out with --drop"


@dataclass(frozen=True, eq=False)
class Columns:
    """The columns in use, the target among them."""

    names: list[str]
    target: int
    values: Floats
    texts: dict[int, list[str]]
    """The columns that hold words. Their entries in `values` are still to be filled."""
    rows: Indices


def folded(name: str) -> str:
    """Equal for names that differ only in letter case, spacing or the composition of accents."""
    return " ".join(unicodedata.normalize("NFC", name.upper().casefold()).split())


def matches(wanted: str, available: Sequence[str]) -> list[int]:
    exact = [j for j, name in enumerate(available) if name == wanted]
    key = folded(wanted)
    return exact or [j for j, name in enumerate(available) if folded(name) == key]


def no_such_column(wanted: str, available: Sequence[str], option: str) -> InputError:
    close = difflib.get_close_matches(wanted, available[:2000], 1)
    hint = f" (did you mean {quoted(close[0])}?)" if close else ""
    return InputError(f"{option}: no column is named {quoted(wanted)}{hint}; found {names(available, 12)}")


def choose(
    available: Sequence[str], target: str, drop: Sequence[str], notes: list[str]
) -> tuple[int, set[int]]:
    """The position of the target, and those of the columns to leave out."""
    found = matches(target, available)
    if not found:
        raise no_such_column(target, available, "--target")
    if len(found) > 1:
        raise InputError(f"columns {found[0] + 1} and {found[1] + 1} are both named {quoted(target)}")
    if available[found[0]] != target:
        notes.append(f"Took column {quoted(available[found[0]])} as the target {quoted(target)}.")
    dropped = set()
    for given in drop:
        for name in [given] if matches(given, available) else given.split(","):
            if not (positions := matches(name, available)):
                raise no_such_column(name, available, "--drop")
            dropped.update(positions)
    if found[0] in dropped:
        raise InputError(f"--drop names the target, {quoted(target)}")
    if dropped:
        notes.append(f"Left out {names([available[j] for j in sorted(dropped)])}, as asked.")
    return found[0], dropped
