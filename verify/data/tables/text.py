"""Bytes to lines."""

import math

from charset_normalizer import from_bytes

from ...errors import InputError
from .limits import check_shape

# Cells are joined by this character, which no text table holds.
JOINT = "\x1f"
LEGACY_NOTE = "Read the text as Windows-1252; if names look garbled, save the file as UTF-8."
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_lines(content: bytes, notes: list[str]) -> list[str]:
    # A table of numbers is not prose: scored as language, a short UTF-8 file can lose to cp1252. A sample of
    # one character leaves the choice to the byte-order mark and to which encoding fits all the bytes.
    match = from_bytes(content, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=_ENCODINGS).best()
    text = "" if match is None else str(match)
    if match is None or "\0" in text or JOINT in text:
        raise InputError(
            "this is not text in UTF-8, Windows-1252 or UTF-16 with a byte-order mark; save it as UTF-8 CSV"
        )
    if match.encoding == "cp1252" and not text.isascii():
        notes.append(LEGACY_NOTE)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    check_shape(text.count("\n"), 1)
    return text.lstrip("\ufeff").removesuffix("\n").split("\n")
