"""The predictor of Corollary 7.1: `logistic_mlsa_predict` computes it, and it gives a distribution."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import (
    Conclusion,
    at_most,
    claim,
    control,
    finding,
    floor,
    guess,
    logistic_mlsa_predict,
    ratio,
    shrunk,
)
from verify import mlsa_bounds as bounds
from verify.reference import logistic
from verify.reference.logistic import LogisticPrediction

from ..support.agreement import Pair, agree, side_by_side
from ..support.logistic_cases import LogisticSample, samples
from ..support.logistic_mesh import CALLS, ON_A_MESH, LogisticCall, Mesh, allowance
from ..support.logistic_setting import GRID, SETTING, LogisticSetting, setting_of
from . import LABEL_ROUNDING, Predictor, grid, keeping_the_point


def _predictions(predict: Predictor, call: LogisticCall) -> tuple[Pair, np.ndarray, Pair]:
    """Beside the mesh's, with their errors; and the first row's for each of its labels."""
    options = {**call.options(), "grid": call.grid / 8}
    found = predict(**call.sample(), **options)
    defined = side_by_side(found.probabilities, np.median(Mesh(call).averages(), axis=1))
    # With two occurrences, the row's other label would stay in the sample.
    alone, rest = call._replace(counts=np.r_[1, call.counts[1:]]), call.y[1:]
    negative = 0 if (call.y == 0).any() else -1
    each = [predict(**alone._replace(y=np.r_[y, rest]).sample(), **options) for y in (negative, 1)]
    return defined, found.error[:, None], side_by_side(each[0].probabilities[0], each[1].probabilities[0])


def _with_larger_levels(X: Any, y: Any, *, grid: np.ndarray, **options: Any) -> LogisticPrediction:
    return logistic_mlsa_predict(X, y, grid=1.1 * grid, **options)


@claim(
    "mlsa/corollary-7.1/predictor",
    role="ours",
    given={"call": CALLS},
    effort=0.2,
    controls=[
        control("the point stays in the sample", predict=keeping_the_point),
        control("the tolerances are a tenth larger", predict=_with_larger_levels),
        shrunk(0.9999, only="held-out label"),
    ],
    conditions=[*SETTING, ON_A_MESH, "Tried by quadrature and by sampling, on grids short enough to matter."],
)
def predictor(call: LogisticCall, *, predict: Predictor = logistic_mlsa_predict) -> Conclusion:
    """`logistic_mlsa_predict` returns the median over its grid of the averages (4) over the sets (3). Its
    prediction at x_i does not depend on y_i.
    """
    defined, error, for_each_label = guess(_predictions, predict, call)
    return {
        "as defined": agree(defined, error=allowance(call, error)),
        "held-out label": agree(for_each_label, error=LABEL_ROUNDING, informative=False),
    }


def _levels(call: LogisticCall) -> tuple[Pair, np.ndarray, Pair]:
    problem, mesh = logistic.logistic_problem(**call.sample()), Mesh(call)
    value, error = logistic.level_predictions(problem, call.grid / 8, **call.options())
    gap = 1 + bounds.logistic_reach(mesh.r, mesh.R, np.linalg.eigvalsh(mesh.A)[0])
    K = floor(bounds.corollary_7_1_levels(mesh.d, mesh.n, mesh.r, mesh.R))
    ends = side_by_side([len(problem.grid), problem.grid[0], problem.grid[-1]], [K, gap, K * gap])
    return side_by_side(value, mesh.averages()), error[..., None], ends


@claim(
    "mlsa/corollary-7.1/averages",
    role="ours",
    given={"call": CALLS},
    effort=0.2,
    controls=[shrunk(0.99, only="equation (4)"), shrunk(0.9999, only="grid")],
    conditions=[*SETTING, GRID, ON_A_MESH],
)
def averages(call: LogisticCall) -> Conclusion:
    """`level_predictions` gives the averages (4), and the default grid is that of Corollary 7.1."""
    defined, error, ends = guess(_levels, call)
    return {"equation (4)": agree(defined, error=allowance(call, error)), "grid": agree(ends, error=1e-9)}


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
