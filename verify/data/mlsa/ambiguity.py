"""Tables of predictions on which a default would be a guess."""

import numpy as np

from ...errors import InputError
from ..dataset import Dataset, Floats
from ..wording import names, quoted


def refuse_stray_columns(data: Dataset) -> None:
    """One id or fold column beside classifiers would choose the loss, and count as a model."""
    classes = data.numeric_classes or np.unique(data.y).tolist()
    if len(classes) != 2:
        return
    strays = _strays(data.X, *sorted(classes))
    js = np.flatnonzero(strays.any(axis=0))
    if 0 < len(js) <= len(data.columns) / 2:
        i, shown = int(strays[:, js[0]].argmax()), names([data.columns[j] for j in js])
        raise InputError(
            f"{data.where(i)}, column {quoted(data.columns[js[0]])}: {data.X[i, js[0]]:g} is no prediction "
            f"of the target's two classes; leave out {shown} with --drop, or give --loss"
        )


def refuse_reversed_classes(data: Dataset) -> None:
    """Nothing in a column of numbers says which class it calls 1, so the reader's choice may be wrong."""
    if not data.classes:
        return
    telling = np.array([name not in data.labelled for name in data.columns])
    telling &= ~_strays(data.X, 0, 1).any(axis=0)
    if not telling.any():
        return
    # By how much the models' square loss on each row falls if the classes change places.
    gain = (1 - 2 * data.y) * (2 * data.X.mean(axis=1, where=telling) - 1)
    if gain.mean() > 2 * gain.std(ddof=1) / np.sqrt(len(gain)) + 1e-9:
        zero, one = map(quoted, data.classes)
        raise InputError(
            f"column {quoted(data.target)} is ambiguous: {one} would be read as 1, but the models fit "
            f"clearly better with {zero} as 1; pass --positive {zero}, or --positive {one} to keep the coding"
        )


def _strays(X: Floats, low: float, high: float) -> np.ndarray:
    """A mask of the cells that are no class, probability or score. A score may overshoot a class."""
    whole = (X.round() == X).all(axis=0)
    outside = (2 * low - high >= X) | (2 * high - low <= X)
    return (outside | whole & (low != X) & (high != X)) & ((X < 0) | (X > 1))
