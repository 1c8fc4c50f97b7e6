"""Writing files whole, and never over someone else's."""

import json
import os
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..errors import InputError


def encoded(text: str) -> bytes:
    """A lone surrogate has no UTF-8 form. Its escape is readable, and in JSON it means the same."""
    return text.encode("utf-8", "backslashreplace")


def write_whole(path: Path, content: bytes) -> None:
    """A reader sees the old content or the new, never a part."""
    if path.exists() and not path.is_file():  # /dev/stdout, say.
        path.write_bytes(content)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def require_replaceable(path: Path, is_ours: Callable[[Path], bool]) -> None:
    """Called before the work. An empty file, such as mktemp leaves, has nothing to lose."""
    if path.is_dir() or (path.is_file() and path.stat().st_size and not is_ours(path)):
        raise InputError(
            f"will not replace {path}, which loo-verify did not write or which has been edited: "
            "move it, or write somewhere else"
        )
    folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    is_device = path.exists() and not path.is_file()
    if not (is_device or (folder.is_dir() and os.access(folder, os.W_OK))):
        raise InputError(f"cannot write {path}: {folder} is not a folder that can be written")


def record_in(path: Path) -> dict[str, Any]:
    """The JSON object in a file, or an empty one if it holds anything else."""
    try:
        record = json.loads(path.read_bytes()) if path.is_file() else None
    except (OSError, ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}
