"""Which rows to refit when all would be slow, and the gap's sampling error.

A few rows usually carry most of the gap between ALO and LOO, and a uniform sample would miss them. So half
of the refits go to the rows that ALO moves furthest, and half to a uniform sample of the rest.
"""

from dataclasses import dataclass

import numpy as np

from ..dataset import Floats, Indices

CONFIDENCE = 0.99
FEWEST_REFITS = 20
_USUAL_REFITS = 200
# In visits to an entry of X, for each iteration of all the refits together.
_WORK = 1e9


@dataclass(frozen=True)
class RefittedRows:
    rows: Indices
    """The rows chosen with certainty come first."""
    certain: int
    n: int

    @property
    def complete(self) -> bool:
        return len(self.rows) == self.n

    def mean(self, values: Floats) -> tuple[float, float]:
        """An unbiased estimate of the mean over all n rows, and the half-width of its interval."""
        if self.complete:
            return float(values.mean()), 0.0
        from scipy.special import stdtrit

        drawn, rest = values[self.certain :], self.n - self.certain
        total = values[: self.certain].sum() + rest * drawn.mean()
        error = rest * drawn.std(ddof=1) * np.sqrt(1 / len(drawn) - 1 / rest)
        # The gaps are heavy-tailed, and Student's interval alone can miss one time in five. So allow for as
        # many rows as the sample could have missed, each as far off as the worst that was seen near the rest.
        missed = -np.log(1 - CONFIDENCE) * (rest / len(drawn) - 1)
        worst = np.abs(values[self.certain - self.certain // 5 :]).max()
        half_width = stdtrit(len(drawn) - 1, (1 + CONFIDENCE) / 2) * error + missed * worst
        return float(total / self.n), float(half_width / self.n)


def affordable_refits(n: int, p: int) -> int:
    """It depends on the table's size and not on a clock, so that a run can be repeated."""
    return max(_USUAL_REFITS, int(_WORK / (n * (p + 40))))


def choose_rows(suspicion: Floats, refits: int, seed: int) -> RefittedRows:
    n = len(suspicion)
    if refits >= n:
        return RefittedRows(np.arange(n), n, n)
    order, certain = np.argsort(-suspicion, kind="stable"), refits // 2
    drawn = np.random.default_rng(seed).choice(order[certain:], refits - certain, replace=False)
    return RefittedRows(np.concatenate([order[:certain], drawn]), certain, n)
