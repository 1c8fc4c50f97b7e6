"""A finite class on a sample, with the quantities that the paper's statements speak of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import numpy as np
from hypothesis import assume

from verify import log, number
from verify.reference import mlsa


@dataclass(frozen=True)
class FiniteSample:
    """Tolerances are given as multiples of `M`, the bound on the loss or on the log-likelihood ratio.

    Multiplicities make n = 10^9 as cheap as n = 10, which is where the corollaries begin to say something.
    """

    loss: str
    H: np.ndarray
    """H[h, j] is the prediction of h at point j. For the log loss it is a density on cell j."""
    y: np.ndarray | None
    counts: np.ndarray
    """How often each point occurs in the sample."""
    copies: np.ndarray
    """How many members of the class each row stands for."""
    span: Any = 1
    """Predictions and labels lie in [0, span]. For the log loss, no ratio of densities exceeds it."""

    def assume_well_formed(self) -> None:
        """The fields describe a class on a sample. Those of a certificate could be anything."""
        assume(self.H.shape == (*self.copies.shape, *self.counts.shape) and self.H.size > 0)
        assume(self.counts.ndim == 1 and self.copies.ndim == 1)
        assume(
            self.loss == "log" if self.y is None else self.loss != "log" and self.y.shape == self.counts.shape
        )
        assume(all((times % 1 == 0).all() for times in (self.counts, self.copies)))
        assume(self.counts.min() >= 0 and self.n >= 1 and self.copies.min() >= 1)

    def assume_bounded(self) -> None:
        """The hypothesis on the loss that Lemma D.1 or Lemma F.1 makes."""
        self.assume_well_formed()
        if self.y is None:
            assume(self.span > 1 and (self.H > 0).all())
            extremes = zip(self.H.max(axis=0), self.H.min(axis=0), strict=True)
            assume(all(Fraction(high) <= Fraction(self.span) * Fraction(low) for high, low in extremes))
        else:
            assume(self.span == 1 if self.loss == "zero_one" else self.span > 0)
            assume(all(0 <= values.min() <= values.max() <= self.span for values in (self.H, self.y)))

    def assume_mass_functions(self, cell: Any = 1) -> None:
        """Each row integrates to 1 over cells of that measure."""
        self.assume_well_formed()
        assume(self.loss == "log" and cell > 0 and (self.H >= 0).all())
        assume((self.H.sum(axis=1) * cell == 1).all())

    def assume_vc_dimension(self, d: int) -> None:
        """A class of dimension d on the whole space may have a smaller one on the sample."""
        self.assume_well_formed()
        assume(self.loss == "zero_one" and (self.counts >= 1).all() and self.n >= 2)
        patterns = self.H == 1
        assume(len(mlsa.distinct(patterns)) == len(patterns) and d >= max(1, mlsa.vc_dimension(patterns)))

    @cached_property
    def n(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def size(self) -> int:
        return int(self.copies.sum())

    @property
    def M(self) -> Any:
        return log(self.span) if self.y is None else self.span ** (2 if self.loss == "square" else 1)

    @cached_property
    def seen(self) -> np.ndarray:
        """The points that occur. Every result below has one column for each of them."""
        return self.counts > 0

    @cached_property
    def loss_table(self) -> np.ndarray:
        return self.losses(self.H[:, self.seen])

    @cached_property
    def risks(self) -> np.ndarray:
        return self.total(self.loss_table)

    @property
    def best(self) -> Any:
        return self.risks.min()

    @property
    def trivial(self) -> Any:
        """The total loss that can be had without learning: the worst, or that of the uniform density."""
        return self.n * (log(self.H.shape[1]) if self.y is None else self.M)

    def losses(self, predictions: np.ndarray) -> np.ndarray:
        if self.y is None:
            return -log(predictions)
        found = mlsa.losses(predictions, self.y[self.seen], loss=self.loss)
        return found.astype(np.int64) if self.loss == "zero_one" else number(found)

    def total(self, per_point: np.ndarray) -> Any:
        """A sum over the n points of the sample."""
        return per_point @ self.counts[self.seen]

    def error(self, predictions: np.ndarray) -> Any:
        """n times the leave-one-out error."""
        return self.total(self.losses(predictions))

    def predict(self, grid: Iterable[Any], median: str) -> np.ndarray:
        return mlsa.mlsa_predict(**self._arguments(grid), median=median, copies=self.copies)

    def level_predictions(self, grid: Iterable[Any]) -> np.ndarray:
        return mlsa.level_predictions(**self._arguments(grid), copies=self.copies)

    def level_sets(self, grid: Iterable[Any]) -> np.ndarray:
        return mlsa.level_sets(**self._arguments(grid))

    def leave_one_out_level_sets(self, grid: Iterable[Any]) -> np.ndarray:
        return mlsa.leave_one_out_level_sets(**self._arguments(grid))

    def measure(self, members: np.ndarray) -> np.ndarray:
        """The counting measure of each set of rows."""
        return members @ self.copies.astype(np.int64)

    @cached_property
    def whole_class(self) -> np.ndarray:
        """The aggregate of the whole class, which never looks at a label."""
        # No two risks are more than n M apart.
        return self.predict([2 * self.n], "upper")

    def level_sets_matter(self, predictions: np.ndarray) -> bool:
        return bool((abs(predictions - self.whole_class) * 10**9 > abs(self.whole_class)).any())

    @cached_property
    def _log_tolerance(self) -> Callable[[Any], mlsa.LogRatio]:
        """Likelihoods tie at the edges of levels by their very structure, so the edges are exact."""
        M = mlsa.LogRatio(self.span)
        return cache(lambda k: M * (k if isinstance(k, int) else Fraction(k)))

    def _arguments(self, grid: Iterable[Any]) -> dict[str, Any]:
        if self.y is None:
            y, tolerances = None, list(map(self._log_tolerance, grid))
        else:
            M, y = self.M, self.y[self.seen]
            tolerances = [k * M for k in grid]
        counts = self.counts[self.seen]
        return {
            "predictions": self.H[:, self.seen],
            "y": y,
            "loss": self.loss,
            "grid": tolerances,
            "counts": counts,
        }
