"""This package's own functions, and Hypothesis's `assume`."""

import dataclasses
import enum
import sys
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import UnsatisfiedAssumption

from ...claims.plain import has_floats
from ...exact.functions import EXACTLY, using
from ...exact.logistic_line import LogisticLine
from ...exact.number import Exact, Rational, exact
from ...exact.precision import Forfeit, Ledger, working_at
from ...reference.mlsa.log_ratio import LogRatio
from ..calls import Call, callee, described, is_gated
from ..modules import NOTES, Declared, Notes
from ..state import held_by
from ..table import METHODS, Form, adapted, as_they_are, listed
from ..uncertain import binary
from ..values import (
    Trusted,
    Unknown,
    admit,
    as_array,
    as_numbers,
    as_reals,
    dtype_of,
    each,
    known,
    lift,
    rebuilt,
)

_VOTES = np.array([exact(0), exact(0.5), exact(1)])
_HALVES = {id(vote): vote.approximate() for vote in _VOTES}
_PLAIN = (Exact, int, str, Fraction, list, tuple, dict, np.ndarray, type(None))

as_they_are(
    "verify.claims.relations: at_most less_than equal subset Relation",
    "verify.claims.model: control",
    "verify.exact.functions: is_exact",
    "verify.exact.logistic_line: LogisticLine",
    "verify.reference.mlsa: LogRatio",
)
METHODS.append(lambda owner, name: getattr(owner, name) if isinstance(owner, LogisticLine) else None)
listed("verify.exact.functions: number", "verify.exact.number: exact")(lambda value: each(lift, value))
listed("verify.exact.functions: ratio")(lambda a, b: each(lift, a) / each(lift, b))
listed("verify.claims.model: shrunk")(
    lambda factor: Unknown("a control's factor is not read here", inert=True)
)
listed("hypothesis: note event target")(lambda *_, **__: None)


@listed("hypothesis: assume")
def assume(condition: Any) -> bool:
    if not condition:
        raise UnsatisfiedAssumption
    return True


@listed("hypothesis.strategies: sampled_from", only=EXACTLY)
def sampled_from(elements: Any) -> Unknown:
    if isinstance(elements, list | tuple | np.ndarray):
        parts = list(held_by([list(elements)]))
        if all(isinstance(part, _PLAIN) for part in parts):
            NOTES.get(Notes()).sampled.append((floats := in_floats(list(elements)), list(elements)))
            if not has_floats(floats):
                return described(st.sampled_from, floats)
    return Unknown("a strategy has no exact form", inert=True)


listed("hypothesis.strategies: just", only=EXACTLY)(lambda value: sampled_from([value]))


@listed("hypothesis.strategies: fractions", only=EXACTLY)
def fractions(*ends: Any, **keywords: Any) -> Unknown:
    return described(st.fractions, *rebuilt(ends, as_fraction, None), **rebuilt(keywords, as_fraction, None))


def as_fraction(x: Exact) -> Fraction | float:
    return Fraction(x.numerator, x.denominator) if isinstance(x, Rational) else x.approximate()


listed("hypothesis: reject")(lambda: assume(False))


@listed(
    "verify.checkers.declarations: claim enumerated",
    "verify.checkers.proof.method: symbolic_claim",
    "verify.checkers.statistical.declarations: mean_claim rate_claim tail_claim",
)
def declaration(id: Any, **keywords: Any) -> Call:
    def decorate(body: Any) -> Declared:
        NOTES.get(Notes()).claims.append(declared := Declared(id, body, keywords))
        return declared

    return Call(decorate, "the declaration")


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


def _on_rationals(function: Form) -> Form:
    """MLSA takes its exact path if its first table holds objects."""

    def form(*arguments: Any, **keywords: Any) -> Any:
        table, *rest = arguments or [keywords.pop("predictions")]
        if keywords.get("loss") != "zero_one" or function.__name__ == "risks":
            return _as_returned(function(as_numbers(table), *rest, **keywords))
        # A vote and its loss are 0, 1/2 or 1, which the fast path takes and gives with no rounding.
        table = as_array(table)
        if table.dtype == object and all(id(x) in _HALVES for x in table.flat):
            table = np.array([_HALVES[id(x)] for x in table.flat]).reshape(table.shape)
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
    _on_rationals,
    "verify.reference.mlsa: mlsa_predict level_predictions level_sets leave_one_out_level_sets losses risks",
    "verify.reference.mlsa: median_of_levels smooth thresholds intervals stumps rectangles halfplanes",
)
adapted(
    lambda function: lambda *arguments, **keywords: admit(function(*arguments, **keywords)),
    "verify.reference.mlsa: distinct vc_dimension stumps_vc_bound",
    "verify.linalg: determinant eigenvalues identity inverse is_positive_definite is_positive_semidefinite",
    "verify.linalg: is_symmetric norm operator_norm projection rank solve squared_norm squared_operator_norm",
)
adapted(
    lambda minimiser: (
        lambda gradient, hessian, guess, modulus: minimiser(callee(gradient), callee(hessian), guess, modulus)
    ),
    "verify.linalg: minimiser",
)


def in_floats(value: Any) -> Any:
    """The nearest floats, for a solver or a generator whose answer is taken as an input."""
    if isinstance(value, Exact):
        return value.approximate()
    if isinstance(value, Trusted):
        return value.in_floats()
    if isinstance(value, np.ndarray):
        if value.dtype != object:
            return value.copy()
        return np.array(in_floats(value.tolist()), dtype=dtype_of(value)).reshape(value.shape)
    if type(value) in (list, tuple):
        return type(value)(map(in_floats, value))
    if type(value) is dict:
        return {in_floats(key): in_floats(entry) for key, entry in value.items()}
    if is_gated(value) and isinstance(value, tuple):
        return _original(type(value))(*map(in_floats, value))
    if is_gated(value) and isinstance(value, enum.Enum):
        return _original(type(value))[value.name]
    if type(value) in (set, frozenset):
        return type(value)(map(in_floats, value))
    if type(value) is SimpleNamespace:
        return SimpleNamespace(**in_floats(vars(value)))
    if is_gated(value) and dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.init}
        return _original(type(value))(**in_floats(fields))
    return _original(value) if is_gated(value) else known(value)


def _original(twin: Any) -> Any:
    original = getattr(sys.modules.get(twin.__module__), getattr(twin, "__qualname__", ""), None)
    if original is None:
        raise Forfeit("takes only functions and records from the top level of a module")
    return original


@listed("verify.exact.functions: guess")
def guess(solver: Any, /, *arguments: Any, **keywords: Any) -> Any:
    solver, arguments, keywords = in_floats((solver, arguments, keywords))
    with using(None), working_at(53, Ledger(running=False)):
        answer = solver(*arguments, **keywords)
    return _as_input(answer)


def _as_input(answer: Any) -> Any:
    if type(answer) in (list, tuple):
        return type(answer)(map(_as_input, answer))
    is_float = isinstance(answer, float | np.ndarray | np.floating) and np.asarray(answer).dtype.kind == "f"
    return binary(answer) if is_float else admit(answer)
