"""One question to z3, in polynomial arithmetic over the reals."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal

import z3

from .terms import Term, subterms

UNKNOWNS = ("variable", "pi", "inverse", "root", "log", "exp", "floor", "max", "min")
MAX_DEGREE = 64

# Limits are in z3's own count of steps, so that no answer depends on the load. Its default strategy for
# this logic switches on wall time, and so is not used. What stalls one procedure is often easy for the next.
_ATTEMPTS: tuple[tuple[str, int, dict[str, Any]], ...] = (
    ("smt", 20_000, {}),
    ("qfnra-nlsat", 100_000, {}),
    ("qfnra-nlsat", 100_000, {"shuffle_vars": True, "seed": 1}),
    ("qfnra-nlsat", 100_000, {"shuffle_vars": True, "seed": 2}),
    ("smt", 300_000, {}),
    # Which order of the variables works differs between z3's releases.
    *(("qfnra-nlsat", 100_000, {"shuffle_vars": True, "seed": seed}) for seed in range(3, 8)),
)
_CONDITIONS = ("<=", "<", "=", "and", "or", "not")

Model = dict[Term, Fraction]


def solve(conditions: Sequence[Term]) -> Model | Literal["impossible", "unknown"]:
    """Values of the unknowns that meet every condition, with irrational ones rounded."""
    terms = subterms(conditions)
    if any(term.op == "power" and term.data > MAX_DEGREE for term in terms):
        return "unknown"
    names = {term: f"t{k}" for k, term in enumerate(terms)}
    script = "".join(_line(term, names) for term in terms)
    script += "".join(f"(assert {names[condition]})" for condition in conditions)
    for tactic, steps, options in _ATTEMPTS:
        # A fresh context, so that no answer depends on the questions before it.
        context = z3.Context()
        solver = z3.With(z3.Tactic(tactic, context), **options).solver()
        solver.set("rlimit", steps)
        solver.from_string(script)
        answer = solver.check()
        if answer == z3.unsat:
            return "impossible"
        if answer == z3.sat:
            model = solver.model()
            unknowns = {term: z3.Real(names[term], context) for term in terms if term.op in UNKNOWNS}
            return {term: _fraction(model.eval(x, model_completion=True)) for term, x in unknowns.items()}
    return "unknown"


def _line(term: Term, names: dict[Term, str]) -> str:
    if term.op in UNKNOWNS:
        return f"(declare-const {names[term]} Real)"
    args = [names[arg] for arg in term.args]
    if term.op == "number":
        size = f"(/ {abs(term.data.numerator)}.0 {term.data.denominator}.0)"
        text = f"(- {size})" if term.data < 0 else size
    elif term.op == "raised":
        text = args[0]
    elif term.op == "power":
        text = f"(* 1.0 1.0 {' '.join(args * term.data)})"
    else:
        neutral = {"and": ["true"], "or": ["false"], "+": ["0.0"], "*": ["1.0"]}.get(term.op, [])
        text = f"({term.op} {' '.join(neutral + args)})"
    return f"(define-fun {names[term]} () {'Bool' if term.op in _CONDITIONS else 'Real'} {text})"


def _fraction(value: Any) -> Fraction:
    return (value.approx(30) if z3.is_algebraic_value(value) else value).as_fraction()
