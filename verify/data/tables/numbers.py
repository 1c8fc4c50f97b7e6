"""Numbers as people write them. One decimal mark holds for a whole file."""

import math
import re

MARKS = {"point": ".", "comma": ","}
MISSING = frozenset(["", "na", "n/a", "#n/a", "<na>", "nan", "null", "missing", "?", ".", "-"])

_TYPOGRAPHY = str.maketrans("−–－．\u00a0\u202f\u2009’", "---.   '")
_AMOUNT = re.compile(
    r"[+-]?(?:[$€£¥₹]|USD|EUR|GBP|CHF|JPY)\s*(.+)"
    r"|([+\-−.,\d][\d.,'\s]*+)(?!(?:st|nd|rd|th)\b|[dD][+-]\d)(?:[^\W\d_]|[%‰°$€£¥₹]).*"
)


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<group>[{other} '])\d{{3}}(?:(?P=group)\d{{3}})*+"
    return re.compile(rf"[+-]?(?:(?:{grouped}|\d++)(?:[{mark}]\d*+)?|[{mark}]\d++)(?:[eE][+-]?\d++)?")


_PATTERNS = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}


def parse(cell: str, decimal: str) -> tuple[float, bool] | None:
    """The cell's value and whether it groups its thousands, or None if it is no number with this mark."""
    text = cell.strip() if cell.isascii() else cell.strip().translate(_TYPOGRAPHY)
    if not (match := _PATTERNS[decimal].fullmatch(text)):
        return None
    if group := match["group"]:
        text = text.replace(group, "")
    return float(text.replace(",", ".")), bool(group)


def marks_that_fit(cell: str) -> list[str]:
    return [decimal for decimal in MARKS if parse(cell, decimal)]


def is_number(cell: str) -> bool:
    return bool(parse(cell, "point") or parse(cell, "comma"))


def without_unit(cell: str) -> str | None:
    """The number in '9 kg', '5%' or '$10'. None for other text, such as '1st' or '1.5D-03'."""
    match = _AMOUNT.fullmatch(cell.strip())
    return number.strip() if match and is_number(number := match[1] or match[2]) else None


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def finite_value(cell: str, decimal: str) -> tuple[float, bool] | None:
    parsed = parse(cell, decimal)
    return parsed if parsed and math.isfinite(parsed[0]) else None
