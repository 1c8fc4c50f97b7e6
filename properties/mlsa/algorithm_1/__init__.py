"""Algorithm 1: `mlsa_predict` computes it, and it is a leave-one-out rule."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify import Conclusion, claim, control, guess, statement
from verify.reference import mlsa
from verify.reference.mlsa import literal

from ..support.agreement import IN_FLOATS, Pair, agree, side_by_side
from ..support.oracle import MEDIAN_READING
from .calls import NUMBERS, SMALL, Call

statement(
    "mlsa/algorithm-1",
    name="The MLSA algorithm",
    title="Aggregate each leave-one-out level set, then take the median over the grid",
    files=["parts.py", "classes.py"],
)

Predictor = Callable[..., np.ndarray]

MEDIAN_OPTIONS = st.sampled_from([{}, {"median": "upper"}, {"median": "lower"}, {"median": "midpoint"}])


def against_the_literal(predict: Predictor, call: Call, options: dict[str, str]) -> Pair:
    printed = literal.mlsa_predict(**call.written_out().arguments(), median=options.get("median", "upper"))
    found = [predict(**arguments, **call.multiplicities(), **options) for arguments in call.in_every_form()]
    return side_by_side(found, np.array(printed)[call.first_occurrences])


def with_other_labels(predict: Predictor, call: Call, options: dict[str, str]) -> Pair:
    """The predictions with each point's own label changed in turn, beside those with none changed."""
    call = call.written_out()
    changed = []
    for i, is_held_out in enumerate(np.eye(len(call.labels), dtype=int)):
        labels = (call.labels + is_held_out) % len(NUMBERS[call.numbers])
        changed.append(predict(**call._replace(labels=labels).arguments(), **options)[i])
    return side_by_side(changed, predict(**call.arguments(), **options))


def _keeping_the_point(predictions: Any, y: Any, **options: Any) -> np.ndarray:
    counts = options.pop("counts", np.ones(predictions.shape[1], int))
    return mlsa.mlsa_predict(predictions, y, counts=counts + 1, **options)


def _at_the_last_level(predictions: Any, y: Any, *, grid: list[Any], **options: Any) -> np.ndarray:
    return mlsa.mlsa_predict(predictions, y, grid=grid[-1:], **options)


def _without_ties(predictions: Any, y: Any, *, grid: list[Any], **options: Any) -> np.ndarray:
    return mlsa.mlsa_predict(predictions, y, grid=[float(t) * (1 - 1e-15) for t in grid], **options)


@claim(
    "mlsa/algorithm-1",
    given={"call": SMALL, "options": MEDIAN_OPTIONS},
    controls=[
        control("the point stays in the sample", predict=_keeping_the_point),
        control("the last level in place of the median", predict=_at_the_last_level),
        control("a tie at the edge of a level is outside it", predict=_without_ties),
        control("a label reaches its own prediction", relabelled=_keeping_the_point),
    ],
    conditions=[
        "Reading: S_{-i} drops the index i, not every copy of the point.",
        MEDIAN_READING,
        "All four losses are tried, with and without multiplicities, on floats, integers and exact numbers.",
        IN_FLOATS,
    ],
)
def algorithm(
    call: Call,
    options: dict[str, str],
    *,
    predict: Predictor = mlsa.mlsa_predict,
    relabelled: Predictor = mlsa.mlsa_predict,
) -> Conclusion:
    """`mlsa_predict` returns what Algorithm 1 does when it is run as printed, on exact numbers. Its
    prediction at x_i does not depend on y_i.
    """
    has_a_choice = (call.table != call.table[0]).any()
    return {
        "as printed": agree(guess(against_the_literal, predict, call, options), informative=has_a_choice),
        "held-out label": agree(guess(with_other_labels, relabelled, call, options), informative=False),
    }
