"""The shape that Corollaries 4.1, 5.1 and 6.1 and Lemma 6.2 share."""

from typing import Any

from verify import Relation, at_most, control

from .finite_sample import FiniteSample
from .growth import whole_grid

IGNORES_LABELS = control("the whole class is aggregated, ignoring the labels", blind=True)

GRID_READING = "Reading: logarithms are natural, and the grid's length is rounded down; it must not be empty."
MEDIAN_READING = "Reading: any median is allowed, so the lower, the upper and the midpoint are all tried."
FAMILY_READING = "Reading: members of the class that agree on the sample still count separately."


def oracle_inequality(
    sample: FiniteSample, levels: Any, median: str, bound: Any, blind: bool = False
) -> Relation:
    """MLSA on the grid {M, ..., levels M} loses at most `bound` in all.

    A case is informative only if the bound beats the trivial one and the level sets change a prediction.
    """
    grid = whole_grid(levels)
    predictions = sample.whole_class if blind else sample.predict(grid, median)
    informative = bound < sample.trivial and (blind or sample.level_sets_matter(predictions))
    return at_most(sample.error(predictions), bound, informative=informative)
