"""What SymPy's expressions are taken to mean, and what a symbolic outcome reports."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from proof.attacking import attack

from verify import (
    at_most,
    ceil,
    control,
    equal,
    exp,
    floor,
    less_than,
    log,
    maximum,
    minimum,
    ratio,
    sqrt,
)
from verify.checkers.judge import judge
from verify.checkers.proof import verdicts
from verify.checkers.proof.balls import Values
from verify.checkers.proof.statement import state, state_region
from verify.claims.settings import Settings
from verify.symbolic import all_of, any_of, assuming, integers, matrices, reals, symbolic_claim, unequal

X = {"x": reals()}


@pytest.mark.parametrize(
    ("side", "value"),
    [
        (abs, 2.5),
        (floor, -3),
        (ceil, -2),
        (sympy.floor, -3),
        (sympy.ceiling, -2),
        (sympy.frac, 0.5),
        (lambda x: sympy.Max(x, -3, -1), -1),
        (lambda x: sympy.Min(x, -3, -1), -3),
        (lambda x: maximum(x, 1) + 2 * minimum(x, 1), -4),
        (lambda x: maximum(np.array([x, 3]), [1, 1]).sum(), 4),
        (lambda x: sympy.log(-x, 2), np.log2(2.5)),
        (lambda x: sympy.cbrt(-x), np.cbrt(2.5)),
        (lambda x: (-x) ** ratio(1, 65), 2.5 ** (1 / 65)),
        (lambda x: 2**x, 2**-2.5),
        (lambda x: sympy.E * sympy.pi, np.e * np.pi),
        (lambda x: sqrt(x**2), 2.5),
        (lambda x: sympy.simplify(sympy.sqrt(x**2)), 2.5),
        (lambda x: sympy.diff(exp(2 * x), x), 2 * np.exp(-5)),
        (lambda x: x ** floor(ratio(5, 2)), 6.25),
        (lambda x: x ** ceil(ratio(5, 2)), -15.625),
        (lambda x: x ** maximum(1, 2), 6.25),
        (lambda x: x ** minimum(1, 2), -2.5),
    ],
)
def test_what_an_expression_means(side, value):
    [goal] = state(lambda x: at_most(side(x), 0), X).goals
    assert Values({"x": Fraction(-5, 2)}, 64)(goal.comparison.args[0]).approximate() == pytest.approx(value)


@pytest.mark.parametrize(
    ("region", "truths", "text"),
    [
        (lambda x: x <= 1, "110", "t ≤ 1"),
        (lambda x: x < 1, "100", "t < 1"),
        (lambda x: x**2 >= 1, "011", "t^2 ≥ 1"),
        (lambda x: x > 1, "001", "t > 1"),
        (lambda x: sympy.Eq(x, 1), "010", "t = 1"),
        (lambda x: sympy.Ne(x, 1), "101", "t ≠ 1"),
        (lambda x: (x == 0) | (x > 1), "101", "t = 0 or t > 1"),
        (lambda x: unequal(x, 1), "101", "t ≠ 1"),
        (lambda x: at_most(x, 1), "110", "t ≤ 1"),
        (lambda x: any_of(equal(x, 0), all_of(x > 1, x < 3)), "101", "t = 0 or (t > 1 and t < 3)"),
        (lambda x: sympy.And(x > 0, x < 2), "010", "t > 0 and t < 2"),
        (lambda x: sympy.Or(x > 1, x < 1), "101", "t > 1 or t < 1"),
        (lambda x: sympy.Not(sympy.And(x > 0, x < 2)), "101", "not (t > 0 and t < 2)"),
        (lambda: True, "111", "True"),
        (lambda: False, "000", None),
        (lambda: sympy.false, "000", None),
    ],
)
def test_what_a_condition_means_and_how_it_is_written(region, truths, text):
    condition, _, written = state_region(region, region, {"x": reals(name="t")})
    assert [Values({"x": k}, 64).truth(condition) for k in range(3)] == [truth == "1" for truth in truths]
    assert written == (f"holds for {text}, and fails elsewhere" if text else "holds nowhere")


@pytest.mark.parametrize(
    ("body", "domain", "tightness", "margin", "shown"),
    [
        (lambda x: at_most(x, 2), reals(0, 0.5), 0.25, None, "1/2 <= 2"),
        (lambda x: less_than(x, ratio(1, 2)), reals(0, 0.25), 0.5, None, "1/4 < 1/2"),
        (lambda x: at_most(x, 2), reals(-1, 0), None, 2, "0 <= 2"),
        (lambda x: [equal(x, x), at_most(-x, 1), at_most(x, 8)], integers(1, 2), 0.25, None, "2 <= 8"),
        (lambda x: at_most(x, 1), integers(3, 3), 3, None, "3 > 1"),
        (lambda x: at_most(x, 0), integers(3, 3), None, -3, "3 > 0"),
        (lambda x: less_than(x, 3), integers(3, 3), 1, None, "3 >= 3"),
        (lambda x: equal(x, 5), integers(3, 3), None, -2, "3 ≠ 5"),
        (lambda x: at_most(log(x), 1), integers(3, 3), np.log(3), None, "1.09861 > 1"),
        (lambda x: at_most(10**400, x), integers(3, 3), None, None, "1.00000e+400 > 3"),
        (
            lambda x: at_most(log(x) + ratio(1, 10**9), log(x)),
            integers(3, 3),
            1,
            None,
            "1.0986122896681097 > 1.0986122886681097",
        ),
    ],
)
def test_the_figures_of_an_outcome(body, domain, tightness, margin, shown):
    outcome = attack(body, x=domain)
    assert (outcome.tightness, outcome.margin) == pytest.approx((tightness, margin))
    assert str(outcome.counterexample or outcome.tightest) == shown
    how = ("refuted", "exact", "search") if outcome.counterexample else ("proved", "symbolic", None)
    assert (outcome.verdict, outcome.evidence, outcome.found_by) == how


def test_a_listed_domain_is_counted_and_needs_no_solver(monkeypatch):
    def body(x):
        assuming(x >= 3)
        return at_most(1, log(x))

    monkeypatch.delattr(verdicts, "prove")
    outcome = attack(body, x=integers(1, 12))
    assert (outcome.verdict, outcome.cases, outcome.informative) == ("proved", 10, 10)


def test_hypotheses_that_no_sample_meets_are_met_by_the_solver():
    def body(x):
        assuming(equal(7 * x, 3))
        return at_most(x, 1)

    outcome = attack(body, x=reals())
    assert (outcome.verdict, outcome.tightest.inputs) == ("proved", {"x": {"fraction": "3/7"}})


def test_a_counterexample_gives_whole_numbers_and_matrices_plainly():
    outcome = attack(lambda A: at_most(A[1, 1], 1), A=matrices(2, 2, integers(2, 2), shape="diagonal"))
    assert outcome.counterexample.inputs == {"A": [[2, 0], [0, 2]]}


def undecidable(x):
    return less_than(0, (x**2 - 2) ** 2)


def never_met(x):
    assuming(equal(x**2, 2))
    return at_most(x, 2)


@pytest.mark.parametrize(
    ("body", "region", "reason"),
    [
        (lambda x: at_most(sympy.sin(x), 1), None, "the prover knows nothing about sin(x)"),
        (lambda x: at_most(sympy.EulerGamma, 1), None, "sympy.EulerGamma has no exact form"),
        (lambda x: at_most(x, sympy.oo), None, "sympy.oo has no exact form"),
        (lambda x: at_most(0, x**-2), None, "a side is undefined at x = 0: a division by zero"),
        (lambda x: [undecidable(x), at_most(x, x + 1)], None, "neither a proof nor a counterexample"),
        (never_met, None, "no point was found that meets the hypotheses"),
        (lambda x: assuming(x < x) or at_most(1, 0), None, "no point meets the hypotheses"),
        (lambda x: at_most(x, 0), lambda x: 1 / x < 0, "was not established: it is undefined at x = 0"),
        (lambda x: [at_most(x, 5), undecidable(x)], lambda x: x <= 5, "not established: neither a proof"),
    ],
)
def test_why_a_claim_is_inconclusive(body, region, reason):
    outcome = attack(body, region, **X)
    assert outcome.verdict == "inconclusive"
    assert reason in outcome.reason


def test_an_undefined_constant_has_no_place():
    assert attack(lambda: at_most(0 * log(log(ratio(1, 2))), 1)).reason.startswith("a side is undefined")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (lambda x: at_most(1 / x, 0), "a side is undefined on these inputs"),
        (lambda x: at_most(x, 0), "the claim holds on these inputs"),
        (lambda x: less_than(log(x + 2) + log(3), log(6)), "exact arithmetic could not decide it"),
        (lambda x: at_most(sympy.sin(x), 0), "the prover knows nothing about sin(x)"),
    ],
)
def test_why_a_replay_refutes_nothing(body, reason):
    outcome = verdicts.replay(body, X, None, {"x": 0})
    assert (outcome.verdict, outcome.reason) == ("inconclusive", reason)


def test_a_control_has_its_own_domain_and_no_region():
    about = {"region": lambda x: x <= 0, "controls": [control("wider", given={"x": reals(0, 2)})]}
    declared = symbolic_claim("t/c", given={"x": reals(0, 1), "y": reals(1)}, **about)(
        lambda x, y: at_most(x, y)
    )
    result = judge(declared, Settings())
    assert (result.verdict, result.expected, result.controls[0].details) == ("proved", "proved", {})


def test_a_variable_without_a_name_keeps_its_own():
    def positive(x):
        return x > 0

    assert state_region(positive, positive, {"x": reals()})[2] == "holds for x > 0, and fails elsewhere"


def test_a_float_from_outside_the_gate_is_refused():
    rounded = 1 / 3
    assert "may have been rounded" in attack(lambda x: at_most(x * rounded, x), **X).reason


def test_text_is_never_parsed_as_an_expression():
    for side in (lambda x: "x", lambda x: sympy.Max("1", x), lambda x: log("2"), lambda x: sympy.S("x")):
        assert attack(lambda x, side=side: at_most(side(x), 9), **X).verdict == "inconclusive"
