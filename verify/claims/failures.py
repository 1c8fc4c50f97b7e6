"""An exception as one line that names its cause and its place."""

import traceback
from pathlib import Path

from ..system.libraries import LIBRARY_FOLDERS

_LIBRARIES = (*LIBRARY_FOLDERS, str(Path(__file__).resolve().parents[1]), "<")


def explain(error: BaseException, *, named: bool = True) -> str:
    """The place given is the innermost one in the user's own code. `named` adds the exception's type."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(_LIBRARIES)]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    kind = f"{type(error).__name__}: " if named else ""
    return f"{kind}{' '.join(str(error).split())[:500]}{place}"
