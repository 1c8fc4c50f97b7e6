"""A table, ready for fitting."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .tables.numbers import is_number

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Dataset:
    X: Floats
    y: Floats
    columns: tuple[str, ...]
    target: str
    notes: tuple[str, ...]
    """A sentence on each thing that was skipped or interpreted, to show the user."""
    rows: Indices
    """Each row's number in the file: its line, counting from 1, or its index in an .npz array."""
    classes: tuple[str, str] | None = None
    """The file's labels for y = 0 and y = 1, where they were not 0 and 1 already."""
    labelled: frozenset[str] = frozenset()
    """The columns that are written in the target's words, and so follow its coding."""

    @property
    def numeric_classes(self) -> list[float] | None:
        return list(map(float, self.classes)) if self.classes and all(map(is_number, self.classes)) else None

    def where(self, index: int) -> str:
        return f"row {self.rows[index]}"
