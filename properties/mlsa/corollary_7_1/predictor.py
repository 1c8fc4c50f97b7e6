"""The predictor of Corollary 7.1."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, at_most, claim, control, finding, ratio

from ..support.logistic_cases import LogisticSample, samples
from ..support.logistic_setting import GRID, SETTING, LogisticSetting, setting_of
from . import grid


def labels_sum_to_one(sample: LogisticSample, median: Any) -> Conclusion:
    """Row 0 is held out, once with each label. Balls cannot show equality, so the sum may be off by 1e-8."""
    assume(sample.counts[:1] == (1,))
    total, error = 0, 0
    for label in (-1, 1):
        S = setting_of(sample._replace(y=(label, *sample.y[1:])))
        levels, errors = S.averages(grid(S))
        total, error = total + median(S, levels[:1])[0], error + np.median(errors[0])
    return at_most(abs(total - 1), ratio(1, 10**8), error=error)


def upper_median(S: LogisticSetting, levels: Any) -> Any:
    return S.ranked(levels, levels.shape[1] // 2)


def with_a_new_point(sample: LogisticSample) -> LogisticSample:
    return sample._replace(X=((sample.R,), *sample.X), y=(1, *sample.y), counts=(1, *sample.counts))


HELD_OUT = {"sample": samples(digits=(3, 5), margins=(0, 1)).map(with_a_new_point)}


@claim(
    "mlsa/corollary-7.1/any-median",
    role="reading",
    given=HELD_OUT,
    expect="refuted",
    conditions=[*SETTING, GRID, "The sum may be off by 1e-8."],
)
def any_median(sample: LogisticSample) -> Conclusion:
    """With the upper median of an even grid, the probabilities that the predictor of Corollary 7.1 gives the
    two labels at a held-out point sum to 1.

    The paper does not assert this, but the log loss suggests it. Section 2 allows any median, and Section 7
    takes it of the probability (4) of the observed label. The upper one favours whichever label is observed,
    so its output is not a distribution over the labels. The bound of Corollary 7.1 survives for every median.

    In a counterexample the first row is held out, once with each label, and the distance of the sum from 1 is
    shown.
    """
    return labels_sum_to_one(sample, upper_median)


@claim(
    "mlsa/corollary-7.1/any-median/repaired",
    repairs="mlsa/corollary-7.1/any-median",
    given=HELD_OUT,
    effort=0.2,
    controls=[control("the upper median", median=upper_median)],
    conditions=[*SETTING, GRID, "The sum may be off by 1e-8."],
)
def midpoint_median(sample: LogisticSample, *, median: Any = LogisticSetting.median) -> Conclusion:
    """With the midpoint of the two medians, the probabilities that MLSA gives the two labels sum to 1."""
    return labels_sum_to_one(sample, median)


finding(
    "With an upper or lower median, the two labels' probabilities need not sum to 1",
    severity="remark",
    shown_by=[any_median],
    repair="Take the midpoint of the two medians of an even grid. The bound does not depend on the choice.",
)
