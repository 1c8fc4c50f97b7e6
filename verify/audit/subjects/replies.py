"""A subject's lines are data from outside: each is a reply, a stray print, or a finding with a cause."""

import json
import re
from typing import Any

import numpy as np

from ..model import Floats

MOST_BYTES = 2**25


class Declined(Exception):
    """The subject lacks this combination of options."""


class Broken(Exception):
    """The subject gave no usable answer."""


class Lost(Broken):
    """Its process had to be ended, or ended by itself."""


class Hung(Lost):
    """It ran out of time."""


def excerpt(value: Any, length: int = 200) -> str:
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    text = " ".join(text[: 4 * length].encode(errors="replace").decode().split())
    return text if len(text) <= length else text[:length] + "..."


_GREETING = re.compile(rb'"(arguments|parameters)"\s*:')
_OPENING = re.compile(rb'\{\s*"')
_REPLY = re.compile(rb'"(id|result)"\s*:')


def parse(line: bytes, request: int | None) -> dict[str, Any] | None:
    """The reply to this request (None is the handshake), or None for a stray print."""
    key = (_GREETING if request is None else _REPLY).search(line)
    if not key or not (opening := _OPENING.search(line, 0, key.end())):
        return None
    # A print without a newline ends up in front of the reply, and may be JSON itself.
    closed = line.rfind(b"}", 0, key.start()) + 1
    opening = _OPENING.search(line, closed, key.end()) or opening
    try:
        reply, _ = json.JSONDecoder().raw_decode(line[opening.start() :].decode(errors="replace"))
    except (ValueError, RecursionError):
        raise Broken(f"its reply is not one line of valid JSON: {excerpt(line)}") from None
    if request is not None and reply.get("id") not in (request, [request]):
        if "result" not in reply:
            return None
        raise Broken(f'its reply does not have "id": {request}, as the request had: {excerpt(line)}')
    return reply


def read_answer(reply: dict[str, Any], n: int) -> Floats:
    """n predictions, or one risk as an array of no dimensions."""
    if reply.get("error") is not None:
        raise Broken(f"it failed: {excerpt(reply['error'], 400)}")
    if reply.get("declined") not in (None, False):
        raise Declined(excerpt(reply["declined"]))
    if "result" not in reply:
        raise Broken('its reply has none of "result", "declined" and "error"')
    result = reply["result"]
    entries = result if isinstance(result, list) else [result]
    if len(entries) == 1 and isinstance(entries[0], list):
        entries = entries[0]
    elif all(isinstance(entry, list) and len(entry) == 1 for entry in entries):
        entries = [entry[0] for entry in entries]
    if entries and isinstance(entries[0], list):
        raise Broken(f"it returned shape ({len(entries)}, {len(entries[0])}), not {n} predictions or a risk")
    if len(entries) not in (1, n):
        raise Broken(f"it returned {len(entries)} values, not {n} predictions or one risk")
    for row, entry in enumerate(entries):
        if not isinstance(entry, int | float) or not abs(entry) < 1e300:
            shown = "null" if entry is None else excerpt(repr(entry), 40)
            raise Broken(f"it returned {shown} at index {row}, where a finite number belongs")
    return np.array(entries if len(entries) == n else entries[0], dtype=float)
