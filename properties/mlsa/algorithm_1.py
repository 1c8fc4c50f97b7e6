"""Algorithm 1 is a leave-one-out rule."""

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Relation, claim, control, equal, statement

from .support.finite_cases import medians, small, tolerances
from .support.finite_sample import FiniteSample
from .support.oracle import MEDIAN_READING

statement(
    "mlsa/algorithm-1",
    name="The MLSA algorithm",
    title="Aggregate each leave-one-out level set, then take the median over the grid",
)


@claim(
    "mlsa/algorithm-1",
    given={
        "sample": small(st.sampled_from(["zero_one", "absolute", "square"])),
        "grid": st.lists(tolerances.map(lambda t: t / 2), min_size=1, max_size=4, unique=True).map(sorted),
        "median": medians,
    },
    controls=[control("the point stays in the sample", occurrences=2)],
    conditions=["Reading: S_{-i} drops the index i, not every copy of the point.", MEDIAN_READING],
)
def ignores_held_out_label(
    sample: FiniteSample, grid: list[Any], median: str, *, occurrences: int = 1
) -> Relation:
    """The prediction of Algorithm 1 at x_i does not depend on y_i."""
    assume(sample.loss != "log")
    sample.assume_bounded()
    assert sample.y is not None
    H, counts = np.c_[sample.H[:, :1], sample.H], np.r_[occurrences, sample.counts]
    low, high = (
        replace(sample, H=H, counts=counts, y=np.r_[label * sample.span, sample.y]) for label in (0, 1)
    )
    assume(len(set(H[:, 0])) > 1)
    predictions = low.predict(grid, median)
    return equal(
        predictions[0], high.predict(grid, median)[0], informative=low.level_sets_matter(predictions)
    )
