"""Calls of `mlsa_predict`, of every kind that it takes. Most are full of ties."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

from verify.reference import mlsa

# Each kind of number reaches another way of deciding a tie at the edge of a level.
NUMBERS: dict[str, list[float]] = {
    "bits": [0, 1],
    "whole": [0, 1, 2, -1, 3],
    "quarters": [0, 0.25, 0.5, 0.75, 1, -0.5],
    "tenths": [0, 0.1, 0.2, 0.3, 0.7, -0.1],
    "irrational": [0, 2**0.5 - 1, 3**0.5 - 1, 5**0.5 - 2, 7**0.5 - 3],
    "far apart": [0, 1e-40, 0.1, 0.5, 1, 1e-300],
    "nearly equal": [0.5, 0.5 + 2**-52, 0.5 - 2**-52, 1, 1 + 2**-52, 1 - 2**-52],
    "masses": [0.5, 0.25, 0.125, 1, 2, 0.75, 0.375],
    "masses or 0": [0.5, 0.25, 0.125, 1, 0.1, 0],
}
UNITS: dict[str, Any] = {
    "1": 1,
    "0.25": 0.25,
    "0.1": 0.1,
    "0.01": 0.01,
    "1/10": Fraction(1, 10),
    "just under 1/4": Fraction(1, 4) - Fraction(1, 10**30),
    "2^-52": 2**-52,
    "log 2, rounded": 0.6931471805599453,
    "log 2": mlsa.LogRatio(2),
}
_REGRESSIONS = [
    ("whole", "1"),
    ("quarters", "0.25"),
    ("quarters", "just under 1/4"),
    ("tenths", "0.1"),
    ("tenths", "0.01"),
    ("tenths", "1/10"),
    ("irrational", "0.1"),
    ("far apart", "0.25"),
    ("nearly equal", "2^-52"),
]
_KINDS = {
    "zero_one": [("bits", "1"), ("bits", "0.25")],
    "absolute": _REGRESSIONS,
    "square": _REGRESSIONS,
    "log": [
        ("masses", "log 2"),
        ("masses", "log 2, rounded"),
        ("masses or 0", "log 2"),
        ("nearly equal", "2^-52"),
    ],
}


class Call(NamedTuple):
    """`table` and `labels` hold positions in NUMBERS[numbers]. The grid is `steps` times UNITS[unit]."""

    loss: str
    numbers: str
    table: np.ndarray
    labels: np.ndarray
    counts: np.ndarray
    copies: np.ndarray
    steps: list[int]
    unit: str

    def arguments(self) -> dict[str, Any]:
        """Those of `mlsa_predict`, apart from the multiplicities and the median."""
        values = np.array(NUMBERS[self.numbers], dtype=float)
        return {
            "predictions": values[self.table],
            "y": None if self.loss == "log" else values[self.labels],
            "loss": self.loss,
            "grid": [step * UNITS[self.unit] for step in self.steps],
        }

    def multiplicities(self) -> dict[str, Any]:
        """Those that differ from the defaults."""
        given = {"counts": self.counts, "copies": self.copies}
        return {name: times for name, times in given.items() if times.max() > 1}

    def written_out(self) -> "Call":
        """With every row and column repeated, in place of a multiplicity."""
        table = self.table.repeat(self.copies, axis=0).repeat(self.counts, axis=1)
        copies, counts = (np.ones(size, int) for size in table.shape)
        return self._replace(
            table=table, labels=self.labels.repeat(self.counts), counts=counts, copies=copies
        )

    @property
    def first_occurrences(self) -> np.ndarray:
        """Where each column is, once written out."""
        return self.counts.cumsum() - self.counts

    def in_every_form(self) -> Iterator[dict[str, Any]]:
        """The arguments, with the table in each type and memory order that holds its values."""
        arguments = self.arguments()
        table = arguments["predictions"]
        forms = [np.asfortranarray(table), *(table.astype(kind) for kind in (float, object, "f4", int, bool))]
        return ({**arguments, "predictions": form} for form in forms if (form == table).all())


def _call(seed: int, shape: tuple[int, int], repeats: tuple[int, int], levels: int) -> Call:
    random = np.random.default_rng(seed)
    loss = list(_KINDS)[random.integers(len(_KINDS))]
    numbers, unit = _KINDS[loss][random.integers(len(_KINDS[loss]))]
    rows, columns = (random.integers(most // 3, most, endpoint=True) for most in shape)
    values = random.integers(len(NUMBERS[numbers]), size=(rows + 1, columns))
    copies = random.integers(1, repeats[0], rows, endpoint=True)
    counts = random.integers(1, repeats[1], columns, endpoint=True)
    steps = random.choice(levels + levels // 2, random.integers(1, levels, endpoint=True), replace=False)
    return Call(loss, numbers, values[1:], values[0], counts, copies, sorted(steps.tolist()), unit)


def calls(shape: tuple[int, int], repeats: list[tuple[int, int]], levels: int) -> st.SearchStrategy[Call]:
    """At most so many rows and columns, copies and counts of each, and tolerances."""
    return st.builds(_call, st.integers(0, 2**32), st.just(shape), st.sampled_from(repeats), st.just(levels))


def _made_heavy(call: Call, digits: int, bits: int) -> Call:
    """All rows but the last agree on the heavy point, so that their risks stay close."""
    table = call.table.copy()
    table[:-1, 0] = table[0, 0]
    counts = np.r_[call.counts[0] + 10**digits, call.counts[1:]]
    return call._replace(table=table, counts=counts, copies=call.copies * 2**bits + table[:, -1])


SMALL = calls(shape=(6, 5), repeats=[(1, 1), (2, 2), (3, 1), (1, 3)], levels=8)
LARGE = calls(shape=(24, 9), repeats=[(40, 200), (1, 3000), (400, 4)], levels=120)
HEAVY = st.builds(_made_heavy, SMALL, st.integers(0, 11), st.integers(0, 43))
