"""Python and SymPy answer some questions about a symbol as if it had no special values."""

import math

import numpy as np
import pytest
import sympy
from proof.attacking import attack, verdict

from verify import at_most, equal
from verify.checkers.proof import verdicts
from verify.symbolic import integers, matrices, reals

z = sympy.Symbol("z")


@pytest.mark.parametrize(
    "body",
    [
        lambda n: at_most(0 if n else 5, 1),
        lambda n: at_most(5 if n == 123456 else 0, 1),
        lambda n: at_most(0 if n != 123456 else 5, 1),
        lambda n: at_most(5 if n % 2 == 0 else 0, 1),
        lambda n: at_most(5 if n in (41, 42) else 0, 1),
        lambda n: at_most({24: 2}.get(n, 1), 1),
        lambda n: at_most({n: 2}.get(24, 1), 1),
        lambda n: at_most(len(range(n)), 1),
        lambda n: at_most(5 if n * n == n + 20 else 0, 1),
    ],
)
def test_a_branch_on_a_variable_is_refused(body):
    assert "one claim for each branch" in attack(body, n=integers(0)).reason


@pytest.mark.parametrize(
    ("body", "given"),
    [
        (lambda n: equal(sympy.gcd(n, n + 2), 1), {"n": integers(1)}),
        (lambda n: equal(1 if n.is_even else 0, 0), {"n": integers(1)}),
        (lambda a, b: equal(len({a, b}), 2), {"a": reals(), "b": reals()}),
        (lambda a: equal(len(sympy.solve(a * z - 1, z)), 1), {"a": reals()}),
        (lambda A: equal(int(A.is_symmetric()), 0), {"A": matrices(2, 2)}),
        # True, though the run on symbols shows a violation.
        (lambda n: equal(sympy.gcd(n, 6), n), {"n": integers(1, 3)}),
    ],
)
def test_a_generic_answer_decides_nothing(body, given):
    outcome = attack(body, **given)
    assert outcome.verdict == "inconclusive"
    assert "test_generic_answers.py, line" in outcome.reason


@pytest.mark.parametrize("method", ["rank", "rref", "nullspace"])
def test_elimination_on_symbols_is_refused(method):
    outcome = attack(lambda a: getattr(sympy.Matrix([[1, a], [1, 7]]), method)(), a=reals(0, 10))
    assert outcome.verdict == "inconclusive"
    assert f"SymPy's {method}" in outcome.reason


@pytest.mark.parametrize(
    "body",
    [
        lambda n: equal(sympy.summation(z**2, (z, 2, n)), n * (n + 1) * (2 * n + 1) / 6 - 1),
        lambda n: at_most(0, n * sympy.diff(sympy.sqrt(n), n)),
        lambda n: at_most(0, n * sympy.sqrt(n).diff(n)),
    ],
)
def test_a_sum_or_a_derivative_must_be_defined(body):
    assert "undefined at n = 0" in attack(body, n=integers(0)).reason
    assert verdict(body, n=integers(1)) == "proved"


def test_replay_does_not_confirm_a_generic_answer():
    outcome = verdicts.replay(lambda n: equal(sympy.gcd(n, 6), n), {"n": integers(1, 3)}, None, {"n": 2})
    assert outcome.verdict == "inconclusive"


@pytest.mark.parametrize(
    "body",
    [
        lambda x: equal((x + 1).subs(x, 5), 6),
        lambda x: equal((2 * x + 1).xreplace({x: 0}), 1),
        lambda x: equal((x * z).subs({z: 2, x: 3}), 6),
        lambda x: equal((1 / z).subs(z, x + 1) * (x + 1), 1),
        lambda x: equal((1 - x).integrate((x, 0, 1)) * 2, 1),
        lambda x: equal(sympy.Sum(x**z, (z, 0, 2)).doit(), 1 + x + x * x),
        lambda x: equal(sympy.hessian(x**2 * z, [x, z]).det().subs(z, 1), -4 * x**2),
        lambda x: at_most(max(x, 1), 4 * min(x + 1, 1)),
        lambda x: at_most(0.1 * np.sum(np.array([x, 2 * x])) + math.log(2), np.log(7)),
        lambda x: equal(sympy.Matrix([x, 1]).subs(x, 5)[0], 5),
        lambda x: equal(sympy.integrate(3 * z**2, (z, 0, x)), x**3),
        lambda x: equal(sympy.diff(x**3, x), 3 * x**2),
        lambda x: equal(sympy.simplify((x + 1) ** 2 - x**2), 2 * x + 1),
    ],
)
def test_a_body_that_needs_its_symbols_is_still_proved(body):
    assert verdict(body, x=reals(0, 4)) == "proved"


@pytest.mark.parametrize(
    "body",
    [
        lambda x: equal(sympy.summation(z, (z, 1, x / 2)), x * (x + 2) / 8),
        lambda x: equal(sympy.sqrt((p := sympy.Symbol("p", positive=True)) ** 2).subs(p, -x), -x),
        lambda x: equal((z / z).subs(z, x - 3), 1),
        lambda x: equal(0 * abs(x - 3).diff(x), 0),
        lambda x: equal(sympy.diag(1, x - 3) * sympy.diag(1, x - 3) ** -1, sympy.eye(2)),
        lambda x: at_most(sympy.sqrt(sympy.log(z) ** 2).subs(z, 1 + 1e-10), 0),
    ],
)
def test_a_side_condition_follows_its_expression(body):
    assert verdict(body, x=integers(2)) in ("inconclusive", "refuted")
