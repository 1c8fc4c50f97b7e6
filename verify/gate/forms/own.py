"""This package's own functions and reference implementations."""

from fractions import Fraction
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from ...exact.logistic_line import LogisticLine
from ...exact.number import exact
from ...reference.mlsa.log_ratio import LogRatio
from ..calls import callee
from ..table import METHODS, Form, adapted, as_they_are, listed
from ..values import (
    admit,
    as_array,
    as_numbers,
    as_reals,
    each,
    lift,
)

_VOTES = np.array([exact(0), exact(0.5), exact(1)])

as_they_are(
    "verify.claims.relations: at_most less_than equal subset Relation",
    "verify.exact.functions: is_exact",
    "verify.exact.logistic_line: LogisticLine",
    "verify.reference.mlsa: LogRatio",
)
METHODS.append(lambda owner, name: getattr(owner, name) if isinstance(owner, LogisticLine) else None)
listed("verify.exact.functions: number", "verify.exact.number: exact")(lambda value: each(lift, value))
listed("verify.exact.functions: ratio")(lambda a, b: each(lift, a) / each(lift, b))


def _as_reals(value: Any) -> Any:
    """A reference rounds nothing if it is given objects, but would divide plain integers."""
    if isinstance(value, int) and not isinstance(value, bool):
        return lift(value)
    if isinstance(value, np.ndarray | list | tuple) and as_array(value).dtype == object:
        return as_reals(value)
    return value


def _as_returned(value: Any) -> Any:
    """The references answer in `Fraction`s where their float versions answer in floats."""
    if type(value) is Fraction:
        return lift(value)
    if isinstance(value, tuple):
        parts = map(_as_returned, value)
        return type(value)(*parts) if hasattr(value, "_fields") else tuple(parts)
    if isinstance(value, np.ndarray) and value.dtype == object:
        return np.asarray(each(_as_returned, value), dtype=object)
    if isinstance(value, LogRatio):
        return sum((power * lift(base).log() for base, power in value.terms), lift(value.constant))
    return admit(value)


def _on_reals(function: Form) -> Form:
    def form(*arguments: Any, **keywords: Any) -> Any:
        named = {name: _as_reals(value) for name, value in keywords.items()}
        return _as_returned(function(*map(_as_reals, arguments), **named))

    return form


def _calling_through_the_gate(formula: Any) -> Form:
    """A formula of whole literals and operators, with every function that it calls in its exact form."""
    names = formula.__code__.co_names
    calls = {name: partial(_call, formula.__globals__[name]) for name in names}
    return _on_reals(FunctionType(formula.__code__, calls))


def _call(function: Form, *arguments: Any) -> Any:
    return callee(function)(*arguments)


def _on_rationals(function: Form) -> Form:
    """MLSA takes its exact path if its first table holds objects."""

    def form(*arguments: Any, **keywords: Any) -> Any:
        table, *rest = arguments or [keywords.pop("predictions")]
        if keywords.get("loss") != "zero_one" or function.__name__ == "risks":
            return _as_returned(function(as_numbers(table), *rest, **keywords))
        # The 0-1 loss tells only 0, 1 and the rest apart. A vote and its loss are 0, 1/2 or 1, which the
        # fast path gives with no rounding.
        if (table := as_array(table)).dtype == object:
            table = np.reshape([1.0 if x == 1 else 0.0 if x == 0 else 0.5 for x in table.flat], table.shape)
        answer = np.asarray(function(table, *rest, **keywords))
        if answer.dtype.kind != "f":
            return _as_returned(answer)[()]
        return _VOTES[(2 * answer).astype(int)]

    return form


adapted(
    _on_reals,
    "verify.reference.alo.literal: solve inverse loss_value first_derivatives second_derivatives support",
    "verify.reference.alo.literal: penalty_gradient penalty_hessian a_hat quadratic_forms alo_weights",
    "verify.reference.alo.literal: alo_predictions",
    "verify.reference.vaw: vaw_predict vaw_fit pseudoinverse",
)
adapted(
    _calling_through_the_gate,
    "verify.mlsa_bounds: proposition_3_1 theorem_3_1 vc_levels finite_levels corollary_4_1 corollary_5_1",
    "verify.mlsa_bounds: smoothed_gap lemma_6_2_first lemma_6_2_second logistic_reach lemma_7_2",
    "verify.mlsa_bounds: lemma_7_3_levels corollary_7_1_levels corollary_7_1",
)
adapted(
    _on_rationals,
    "verify.reference.mlsa: mlsa_predict level_predictions level_sets leave_one_out_level_sets losses risks",
    "verify.reference.mlsa: median_of_levels smooth thresholds intervals stumps rectangles halfplanes",
)
adapted(
    lambda function: lambda *arguments, **keywords: admit(function(*arguments, **keywords)),
    "verify.reference.mlsa: distinct vc_dimension stumps_vc_bound",
    "verify.linalg: determinant eigenvalues identity inverse is_positive_definite is_positive_semidefinite",
    "verify.linalg: is_symmetric norm operator_norm projection rank solve squared_norm squared_operator_norm",
    "verify.linalg.constructions: normalised gram reflections",
)
adapted(
    lambda minimiser: (
        lambda gradient, hessian, guess, modulus: minimiser(callee(gradient), callee(hessian), guess, modulus)
    ),
    "verify.linalg: minimiser",
)
