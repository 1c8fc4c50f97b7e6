"""NumPy's .npz: every array with an entry or a row for each observation gives columns."""

import io
import zipfile
from collections.abc import Sequence

import numpy as np

from ...errors import InputError
from ..wording import quoted
from .columns import Columns, choose
from .limits import check_bytes, check_shape


def read_archive(content: bytes, target: str, drop: Sequence[str], notes: list[str]) -> Columns:
    target, arrays = _load(content, target, drop, notes)
    if arrays[target].ndim == 0 or arrays[target].shape[1:] not in ((), (1,)) or not arrays[target].size:
        raise InputError(f"the target {quoted(target)} must be a vector, not of shape {arrays[target].shape}")
    n = len(arrays[target])
    check_shape(n, sum(array.size for array in arrays.values()) // n)
    names: list[str] = []
    blocks, texts, position = [], {}, 0
    for name, array in arrays.items():
        worded = array.dtype.kind in "US"
        if array.ndim == 0 or (worded and array.shape not in ((n,), (n, 1))):
            notes.append(
                f"Skipped the array {quoted(name)} of shape {array.shape}: it is not one value a row."
            )
            continue
        if array.ndim > 2 or len(array) != n or array.dtype.kind not in "biufUS":
            raise InputError(
                f"the array {quoted(name)} holds {array.dtype} in shape {array.shape}, where real numbers in "
                f"{n} rows are needed, as for the target; reshape it, or leave it out with --drop"
            )
        block = array.reshape(n, array.size // n)
        if name == target:
            position = len(names)
        if worded:
            texts[len(names)], block = _words(name, block[:, 0]), np.zeros((n, 1))
        names += [name] if block.shape[1] == 1 else [f"{name}[{j}]" for j in range(block.shape[1])]
        blocks.append(block)
    with np.errstate(over="ignore", invalid="ignore"):
        values = np.concatenate(blocks, axis=1, dtype=float)
    if not np.isfinite(values).all():
        i, j = np.argwhere(~np.isfinite(values))[0]
        raise InputError(
            f"row {i} (counting from 0), column {quoted(names[j])}: {values[i, j]} is not finite"
        )
    notes.append("Rows are numbered from 0, as in the arrays.")
    return Columns(names, position, values, texts, np.arange(n))


def _words(name: str, array: np.ndarray) -> list[str]:
    try:
        return (array if array.dtype.kind == "U" else np.char.decode(array, "latin-1")).tolist()
    except (SystemError, ValueError):  # What NumPy raises for a code point beyond Unicode.
        raise InputError(f"the array {quoted(name)} holds damaged text") from None


def _load(
    content: bytes, target: str, drop: Sequence[str], notes: list[str]
) -> tuple[str, dict[str, np.ndarray]]:
    reading = "the archive"
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
        if not members or not all(member.filename.endswith(".npy") for member in members):
            raise InputError("this is a workbook or a zip archive, not an .npz file; save the table as CSV")
        check_bytes(sum(member.file_size for member in members), "the unpacked archive")
        with np.load(io.BytesIO(content), allow_pickle=False) as stored:
            position, dropped = choose(stored.files, target, drop, notes)
            arrays = {}
            for j, name in enumerate(stored.files):
                if j not in dropped:
                    reading = f"the array {quoted(name)}"
                    arrays[name] = np.asarray(stored[name])
            return stored.files[position], arrays
    except InputError:
        raise
    except Exception as error:  # A damaged archive raises whatever zipfile, zlib or NumPy's parser meets.
        raise InputError(f"cannot read {reading}: {error}") from None
