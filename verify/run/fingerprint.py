"""Digests of source files, to tell whether work was done by the code that is here now."""

import hashlib
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..claims.model import Claim

_HARNESS = Path(__file__).resolve().parents[1]
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib"))


def code_digest(claims: Sequence[Claim]) -> str:
    """The harness, and the Python files and certificates beside the claims. Equal on any machine."""
    folders = sorted({claim.source.parent for claim in claims})
    beside = [
        sorted(folder.glob(pattern)) for folder in folders for pattern in ("*.py", "certificates/*.json")
    ]
    return _digest(file for files in [sorted(_HARNESS.rglob("*.py")), *beside] for file in files)


def imports_digest() -> str:
    """Every module imported so far that is not an installed library: the user's own project, say."""
    names = (getattr(module, "__dict__", {}).get("__file__") for module in _plain_modules())
    files = {Path(name) for name in names if isinstance(name, str) and not name.startswith(_LIBRARIES)}
    return _digest(
        sorted(file for file in files if file.suffix == ".py" and not file.is_relative_to(_HARNESS))
    )


def _plain_modules() -> list[object]:
    # Looking inside a lazy module would load it.
    return [module for module in list(sys.modules.values()) if type(module) is type(sys)]


def _digest(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        if file.is_file():
            digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()
