"""Families of finite classes. The grid is drawn from the risks, so that the level sets differ."""

import numpy as np

from ...errors import InputError
from ..model import Arguments, Case, Floats, Mode, Rng, Scope, Slot, log_uniform
from .expected import LOSSES, held_out_risks, loss_table

KINDS = (
    "exact ties",
    "near ties",
    "evenly spaced grid",
    "long grid",
    "one tolerance",
    "zero tolerance",
    "huge tolerance",
    "repeated hypotheses",
    "repeated points",
    "perfect hypothesis",
    "unbalanced",
    "extreme values",
    "units",
)
SLOTS: dict[Mode, list[Slot]] = {
    "default": [
        *(Slot("plain", n) for n in (*range(3, 34), 49, 50, 63, 64, 65, 100, 101, 127, 128, 129, 200)),
        *(Slot("plain", n, 5) for n in (255, 256, 257, 301, 513)),
        *(Slot("plain", None, size) for size in (*range(2, 18), 31, 32, 33, 63, 64, 65, 100, 127, 128, 129)),
        *(Slot("many hypotheses", 9, size) for size in (255, 256, 257, 513, 700, 1000, 1025) * 2),
        *(Slot("large", n, size) for n, size in ((70, 150), (140, 40)) * 2),
        *(Slot("mixed quality", n, 12) for n in (140, 270, 330, 513) * 2),
        *(Slot("very long grid", 6, size) for size in (150, 300) * 3),
        *(Slot("extreme values", n, 6) for n in (150, 270) * 2),
        *map(Slot, (*KINDS, "exact ties", "near ties", "zero tolerance") * 12),
    ],
    "stress": [*map(Slot, ("rounding-level ties", "extreme units", "one huge loss") * 16)],
}


def draw(rng: Rng, scope: Scope, slot: Slot, mode: Mode, turn: int) -> Case:
    kind, loss = slot.kind, scope.fixed.get("loss") or LOSSES[turn % len(LOSSES)]
    n, size = slot.n or int(rng.integers(4, 20)), slot.width or int(rng.integers(3, 24))
    table, y = _CLASSES[loss](rng, kind, size, n)
    if kind == "repeated hypotheses":
        table = table[rng.integers(size // 2 + 1, size=size)]
    elif kind == "repeated points":
        points = rng.integers(n // 2, size=n)
        table, y = table[:, points], np.where(rng.random(n) < 0.7, y[points], y)
    elif kind == "perfect hypothesis" and loss != "log":
        table[rng.choice([0, size - 1])] = y
    a = {"predictions": table, "y": None if loss == "log" else y, "loss": loss}
    return Case(kind, a | {"grid": scope.fixed.get("grid", _grid(rng, kind, a))}, mode)


def settings_for(scope: Scope, X: Floats, y: Floats) -> list[str]:
    binary = np.isin(X, (0, 1)).all() and np.isin(y, (0, 1)).all()
    if scope.fixed.get("loss") == "zero_one" and not binary:
        raise InputError("the zero_one loss needs a target and predictions that are all 0 or 1")
    return [scope.fixed["loss"]] if "loss" in scope.fixed else list(LOSSES[1 - binary : 3])


def on_data(rng: Rng, scope: Scope, X: Floats, y: Floats, loss: str) -> Case:
    """The columns of X are the hypotheses."""
    a = {"predictions": X.T.copy(), "y": None if loss == "log" else y, "loss": loss}
    return Case("your data", a | {"grid": scope.fixed.get("grid", _grid(rng, "plain", a))}, "data")


def _classifiers(rng: Rng, kind: str, size: int, n: int) -> tuple[Floats, Floats]:
    """Votes close to even, and risks close together, so that one hypothesis more or less shows."""
    y = rng.random(n) < (rng.choice([0.0, 0.1, 0.9, 1.0]) if kind == "unbalanced" else 0.5)
    centre = y ^ (rng.random(n) < rng.uniform(0, 0.4))
    disputed = rng.uniform(0.1, 0.9, n) if rng.random() < 0.7 else np.full(n, 0.5)
    if kind == "mixed quality":
        centre, disputed = y, rng.uniform(0.05, 1, (size, 1))
    return (centre ^ (rng.random((size, n)) < disputed)).astype(float), y.astype(float)


def _regressors(rng: Rng, kind: str, size: int, n: int) -> tuple[Floats, Floats]:
    y = rng.random(n) ** (4 if kind == "unbalanced" else 1)
    noise = rng.uniform(0.15, 3 if kind == "mixed quality" else 0.4, (size, 1))
    table = y + noise * rng.standard_normal((size, n))
    values = np.vstack([y, table])
    values = values.clip(0, 1) if rng.random() < 0.4 else (values - rng.random()) * rng.uniform(1, 3)
    if kind == "rounding-level ties":
        values = values.round(1)
    elif kind in ("exact ties", "zero tolerance") or rng.random() < 0.3:
        steps = 2 ** rng.integers(1, 5)
        values = np.round(values * steps) / steps + 0.0
    if kind == "extreme values":
        values[rng.integers(size + 1, size=3), rng.integers(n, size=3)] *= 16
    elif kind == "one huge loss":
        values[0, rng.integers(n)] = log_uniform(rng, 1e8, 1e17)
    elif kind == "units":
        values = (values + rng.choice([0, 0, 100])) * 2.0 ** rng.integers(-7, 12)
    elif kind == "extreme units":
        values *= 2.0 ** (rng.choice([-1, 1]) * rng.integers(25, 100))
    return values[1:], values[0]


def _densities(rng: Rng, kind: str, size: int, n: int) -> tuple[Floats, Floats]:
    table = rng.uniform(0.05, 1, n) * rng.uniform(rng.uniform(0.02, 0.6), 1, (size, n))
    if kind == "rounding-level ties":
        table = rng.choice([1 / 3, 2 / 3], (size, n))
    elif kind == "extreme values":
        table *= np.where(rng.random(n) < 0.4, 10 ** rng.uniform(-30, 0, n), 1)
    elif kind == "extreme units":
        table *= 10 ** rng.uniform(-300, 0, n)
    elif kind == "one huge loss":
        table[rng.integers(1, size, 3), rng.integers(n, size=3)] = 0
    elif kind == "units":
        table *= log_uniform(rng, 1e-3, 30)
    elif kind == "perfect hypothesis":
        table[rng.choice([0, size - 1])] = 1
    return table, np.zeros(n)


_OFF_THE_TIES = {"exact ties": 0.0, "very long grid": 1.0}
_CLASSES = {"zero_one": _classifiers, "square": _regressors, "absolute": _regressors, "log": _densities}


def _grid(rng: Rng, kind: str, a: Arguments) -> Floats:
    risks = held_out_risks(loss_table(a))
    with np.errstate(invalid="ignore"):
        gaps = risks - risks.min(axis=0)
    gaps = gaps[np.isfinite(gaps) & (gaps > 0)]
    gaps = gaps if len(gaps) else np.ones(1)
    length = int(rng.choice([1, 2, 3, 3, 4, 5, 5, 6, 7, 8, 9, 11]))
    if kind == "one tolerance":
        length = 1
    elif kind == "long grid":
        length = int(log_uniform(rng, 12, 300))
    elif kind == "very long grid":
        length = int(log_uniform(rng, 130, 1200))
    elif "ties" in kind or kind == "zero tolerance":
        length = int(rng.choice([1, 1, 2, 3, 5]))
    # Only level sets that hold most of a large class show whether all of it was kept.
    low, high = (0.6, 1) if kind == "many hypotheses" and rng.random() < 0.7 else (0, rng.uniform(0.3, 1))
    grid = np.quantile(gaps, rng.uniform(low, high, length), method="nearest")
    if kind == "evenly spaced grid":
        step = 2.0 ** np.round(np.log2(2 * np.median(grid) / length))
        return step * np.arange(1.0, length + 1)
    if kind == "near ties":
        grid = grid + rng.choice([-1, -1, 1]) * 2.0 ** -rng.integers(16, 24)
    elif kind == "rounding-level ties":
        grid = grid if a["loss"] == "log" else grid.round(2)
    elif a["loss"] == "log" or (grid * 2**10 % 1).any() or rng.random() < _OFF_THE_TIES.get(kind, 0.6):
        grid = grid * rng.uniform(0.8, 1.2, length)
    if kind == "zero tolerance":
        grid[0] = 0
    elif kind == "huge tolerance":
        grid[: length // 2 + rng.integers(2)] += gaps.max() * log_uniform(rng, 1.1, 1000)
    return np.unique(grid.clip(0))
