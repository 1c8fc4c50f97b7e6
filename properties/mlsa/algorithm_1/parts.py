"""The lines of Algorithm 1, each of which is a public function too, and the paths that large tables take."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify import Conclusion, Relation, claim, control, guess, shrunk
from verify.reference import mlsa
from verify.reference.mlsa import literal

from ..support.agreement import IN_FLOATS, Pair, agree, side_by_side
from . import MEDIAN_OPTIONS
from .calls import HEAVY, LARGE, SMALL, Call


def _literal_risks(call: Call, without: int | None = None) -> list[Any]:
    written = call.written_out()
    arguments = written.arguments()
    sample = [j for j in range(len(written.labels)) if j != without]
    return [literal.risk(h, arguments["y"], sample, call.loss) for h in arguments["predictions"]]


def _risks(call: Call) -> tuple[Pair, Pair]:
    """As `risks` gives them, and as sums of what `losses` gives."""
    whole, summed = [], []
    for form in call.in_every_form():
        whole.append(mlsa.risks(form["predictions"], form["y"], loss=call.loss, counts=call.counts))
        summed.append(mlsa.losses(form["predictions"], form["y"], loss=call.loss).astype(float) @ call.counts)
    printed = _literal_risks(call)
    return side_by_side(whole, printed), side_by_side(summed, printed)


def _level_sets(call: Call, shift: int) -> tuple[Pair, Pair]:
    """H_t and H_{t,i}. The tolerances may be negative, and come in any order."""
    call = call._replace(steps=[step - 1 for step in call.steps[::2] + call.steps[1::2]])
    risks = [_literal_risks(call, i) for i in (None, *call.first_occurrences)]
    printed = np.array([[literal.level_set(L, t) for L in risks] for t in call.arguments()["grid"]])
    forms = list(call._replace(steps=[step + shift for step in call.steps]).in_every_form())
    full = [mlsa.level_sets(**form, counts=call.counts) for form in forms]
    left_out = [mlsa.leave_one_out_level_sets(**form, counts=call.counts) for form in forms]
    return side_by_side(full, printed[:, 0]), side_by_side(left_out, printed[:, 1:])


@claim(
    "mlsa/algorithm-1/level-sets",
    given={"call": SMALL.map(lambda call: call._replace(copies=np.ones_like(call.copies)))},
    role="ours",
    effort=0.5,
    controls=[shrunk(0.999, only="risks"), control("each tolerance is one step larger", shift=1)],
    conditions=[IN_FLOATS],
)
def level_sets(call: Call, *, shift: int = 0) -> Conclusion:
    """`risks`, `losses`, `level_sets` and `leave_one_out_level_sets` give the L_S(h), its terms, the H_t and
    the H_{t,i} of Sections 2 and 3.
    """
    labels = "risks", "losses", "H_t", "H_{t,i}"
    pairs = *guess(_risks, call), *guess(_level_sets, call, shift)
    return {label: agree(pair) for label, pair in zip(labels, pairs, strict=True)}


def _layers(call: Call, options: dict[str, str]) -> tuple[Pair, Pair]:
    printed = np.array(literal.level_predictions(**call.written_out().arguments()))[:, call.first_occurrences]
    inner = [mlsa.level_predictions(**form, **call.multiplicities()) for form in call.in_every_form()]
    outer = [mlsa.median_of_levels(levels, **options) for levels in (printed, printed.astype(float))]
    median = options.get("median", "upper")
    return side_by_side(inner, printed), side_by_side(outer, [literal.med(row, median) for row in printed.T])


@claim(
    "mlsa/algorithm-1/layers",
    given={"call": SMALL, "options": MEDIAN_OPTIONS},
    role="ours",
    effort=0.3,
    controls=[shrunk(0.999, only="aggregates"), shrunk(0.999, only="median")],
    conditions=[IN_FLOATS],
)
def layers(call: Call, options: dict[str, str]) -> Conclusion:
    """`level_predictions` gives the ŷ_{t,i} of Algorithm 1, and `median_of_levels` their median."""
    aggregates, middle = guess(_layers, call, options)
    return {"aggregates": agree(aggregates), "median": agree(middle)}


def _weighted(call: Call, surplus: int) -> Pair:
    """The literal algorithm, with weighted sums in place of repeated rows and columns."""
    arguments = call.arguments()
    table, columns = np.frompyfunc(Fraction, 1, 1)(arguments["predictions"]), range(len(call.counts))
    terms = np.array([[literal.risk(h, arguments["y"], [j], call.loss) for j in columns] for h in table])
    printed = np.empty((len(call.steps), len(columns)))
    for i, rest in enumerate((call.counts - np.eye(len(columns), dtype=int)).tolist()):
        L = [sum(count * term for count, term in zip(rest, row, strict=True) if count) for row in terms]
        for k, t in enumerate(arguments["grid"]):
            weights = (call.copies * literal.level_set(L, t)).astype(object)
            mean = weights @ table[:, i] / weights.sum()
            printed[k, i] = 2 * mean >= 1 if call.loss == "zero_one" else mean
    times = {"counts": call.counts + surplus, "copies": call.copies}
    return side_by_side([mlsa.level_predictions(**form, **times) for form in call.in_every_form()], printed)


@claim(
    "mlsa/algorithm-1/large-multiplicities",
    given={"call": HEAVY},
    role="ours",
    controls=[control("each point occurs once more", surplus=1)],
    conditions=[IN_FLOATS],
)
def large_multiplicities(call: Call, *, surplus: int = 0) -> Relation:
    """`level_predictions` gives the ŷ_{t,i} when a point occurs up to 10^11 times and a hypothesis up to 2^45
    times. There the risks round, and their differences do not.
    """
    return agree(guess(_weighted, call, surplus))


def _worst_entry(found: np.ndarray, expected: np.ndarray) -> Pair:
    found, expected = side_by_side(found, expected)
    worst = abs(found - expected).argmax()
    return found.flat[[worst]], expected.flat[[worst]]


def _at_full_size(call: Call, order: str, options: dict[str, str], surplus: int) -> tuple[Pair, Pair]:
    arguments, written = call.arguments(), call.written_out().arguments()
    arguments["predictions"] = arguments["predictions"].astype(object)
    written["predictions"] = np.asarray(written["predictions"], order="F" if order == "by columns" else "C")
    arguments |= {"counts": call.counts + surplus, "copies": call.copies}
    medians = mlsa.mlsa_predict(**arguments, **options).astype(float).repeat(call.counts)
    levels = mlsa.level_predictions(**arguments).astype(float).repeat(call.counts, axis=1)
    return (
        _worst_entry(mlsa.mlsa_predict(**written, **options), medians),
        _worst_entry(mlsa.level_predictions(**written), levels),
    )


@claim(
    "mlsa/algorithm-1/large-tables",
    given={"call": LARGE, "order": st.sampled_from(["by rows", "by columns"]), "options": MEDIAN_OPTIONS},
    role="ours",
    effort=0.2,
    controls=[control("each point occurs once more", surplus=1)],
    conditions=[IN_FLOATS],
    uses=["mlsa/algorithm-1"],
)
def large_tables(call: Call, order: str, options: dict[str, str], *, surplus: int = 0) -> Conclusion:
    """On thousands of repeated rows or columns of floats, which are read tile by tile, `mlsa_predict` and
    `level_predictions` give what they do on the distinct ones, with multiplicities and on exact numbers.
    """
    medians, levels = guess(_at_full_size, call, order, options, surplus)
    return {"mlsa_predict": agree(medians), "level_predictions": agree(levels)}
