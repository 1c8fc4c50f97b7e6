"""Python and SymPy answer some questions about a symbol as if it had no special values."""

import pytest
import sympy
from proof.attacking import attack, verdict

from verify import InputError, at_most, equal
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
        lambda n: at_most(5 if n * n == n + 20 else 0, 1),
    ],
)
def test_a_branch_on_a_variable_is_refused(body):
    with pytest.raises(InputError, match="one claim for each branch"):
        attack(body, n=integers(0))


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
    assert "another answer on numbers" in outcome.reason


@pytest.mark.parametrize("method", ["rank", "rref", "nullspace"])
def test_elimination_on_symbols_is_refused(method):
    with pytest.raises(InputError, match=f"{method} holds for generic entries"):
        attack(lambda a: getattr(sympy.Matrix([[1, a], [1, 7]]), method)(), a=reals(0, 10))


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
        lambda x: equal((3 * x**2 + x).coeff(x, 2), 3),
        lambda x: equal((1 - x).as_poly(x).integrate()(1) * 2, 1),
        lambda x: equal(sympy.Poly(3 * x + 2, x).LC(), 3),
        lambda x: equal(sympy.Matrix([x, 1]).subs(x, 5)[0], 5),
        lambda x: equal(sympy.integrate(3 * z**2, (z, 0, x)), x**3),
        lambda x: equal(sympy.diff(x**3, x), 3 * x**2),
        lambda x: equal(sympy.simplify((x + 1) ** 2 - x**2), 2 * x + 1),
    ],
)
def test_a_body_that_needs_its_symbols_is_still_proved(body):
    assert verdict(body, x=reals(0, 4)) == "proved"


def test_a_function_that_takes_no_symbols_gets_a_hint():
    with pytest.raises(TypeError, match=r"assuming\(a < x, x < b\)"):
        attack(lambda x: at_most(max(x, 1), 9), x=reals(0, 4))
