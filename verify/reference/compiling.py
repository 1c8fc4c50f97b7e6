"""Numba's compiler, with a disk cache that is never stale and never required."""

import ast
import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

from numba import njit


def cached_kernel(*signature: Any, **options: Any) -> Callable[[Any], Any]:
    def compile_(function: FunctionType) -> Any:
        # Numba watches only the kernel's own file, but it names the cache after the kernel.
        function.__qualname__ += f"_{_sources_digest(Path(function.__code__.co_filename))}"
        return njit(*signature, cache=_can_be_cached(function), **options)(function)

    return compile_


def _can_be_cached(function: FunctionType) -> bool:
    try:
        njit(cache=True)(function)
    except RuntimeError:  # No folder can be written.
        return False
    return True


@cache
def _sources_digest(file: Path) -> str:
    """Of the file and of all that it imports from this package, however indirectly."""
    reached = [file]
    for each in reached:
        reached += [imported for imported in _imported_by(each) if imported not in reached]
    return hashlib.sha256(b"".join(map(Path.read_bytes, reached))).hexdigest()[:12]


@cache
def _imported_by(file: Path) -> list[Path]:
    stems = []
    for node in ast.parse(file.read_bytes()).body:
        if isinstance(node, ast.ImportFrom) and node.level:
            origin = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            stems += [origin, origin / "__init__", *(origin / alias.name for alias in node.names)]
    return [path for stem in dict.fromkeys(stems) if (path := stem.with_suffix(".py")).is_file()]
