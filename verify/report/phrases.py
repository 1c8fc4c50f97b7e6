"""Counts and lists in running text."""

import textwrap
from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[object], most: int = 6) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + rest


def cut(text: str, width: int) -> str:
    return textwrap.shorten(text, width, placeholder="...")
