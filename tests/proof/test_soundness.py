"""False and ill-defined claims are never proved, however SymPy would judge them."""

from fractions import Fraction

import pytest
import sympy
from proof.attacking import attack, verdict

from verify import at_most, ceil, equal, exp, floor, less_than, log, maximum, ratio, sqrt
from verify.checkers.proof import smt, verdicts
from verify.symbolic import any_of, assuming, integers, matrices, reals, unequal


def tiny():
    return sympy.log(1 + sympy.Rational(1, 10**10))


@pytest.mark.parametrize(
    "body",
    [
        lambda: at_most(tiny(), 0),
        lambda: at_most(sympy.Max(tiny(), 0), 0),
        lambda: at_most(sympy.ceiling(tiny()), 0),
        lambda: at_most(abs(tiny()), 0),
        lambda: at_most(sympy.sqrt(tiny() ** 2), 0),
        lambda: at_most(abs(tiny() - ratio(1, 10**11)), 0),
        lambda: at_most(sympy.sqrt((tiny() - ratio(1, 10**11)) ** 2), 0),
        lambda: at_most(0, sympy.floor(-tiny())),
        lambda: at_most(exp(ratio(1, 10**200)), 1),
    ],
)
def test_a_tiny_constant_is_not_taken_for_zero(body):
    assert verdict(body) == "refuted"


@pytest.mark.parametrize(
    "body",
    [
        lambda: at_most(sympy.Piecewise((0, tiny() <= 0), (1, True)), 0),
        lambda: at_most(sympy.Heaviside(tiny(), 0), 0),
        lambda: at_most(sympy.sign(tiny()), 0),
    ],
)
def test_what_the_prover_does_not_know_is_not_proved(body):
    assert verdict(body) in ("inconclusive", "refuted")


def test_sympy_does_not_decide_a_hypothesis():
    def body(x):
        assuming(any_of(x <= 0, tiny() > 0))
        return at_most(x, 0)

    assert verdict(body, x=reals()) == "refuted"


def test_sympy_does_not_guess_the_sign_of_a_constant():
    def small():
        return tiny() - ratio(1, 10**11)

    assert verdict(lambda x: at_most(sqrt((x * small()) ** 2), 0), x=reals()) == "refuted"
    assert verdict(lambda x: equal(sqrt((x**2 - small()) ** 2), x**2 - small()), x=reals()) == "refuted"


def test_sympy_does_not_choose_a_branch():
    assert "a branch" in attack(lambda: at_most(0, 1) if tiny() <= 0 else at_most(1, 0)).reason


def test_the_inequality_that_sympys_minimum_gets_wrong():
    def slack(u):
        return sympy.Max(3, u) - sympy.sqrt(u) - 2

    assert verdict(lambda u: at_most(0, slack(u)), u=reals(1, 9)) == "refuted"
    outcome = attack(lambda u: at_most(0, sympy.minimum(slack(u), u, sympy.Interval(1, 9))), u=reals())
    assert outcome.reason.startswith("sympy.minimum (test_soundness.py, line")


def test_sympy_is_left_as_it_was():
    with pytest.raises(ZeroDivisionError):
        attack(lambda x: at_most(maximum(x, 1), 1 // 0), x=reals())
    assert sympy.Max(1, 2) == 2
    assert sympy.Float(0.5) + 1 == 1.5
    assert (sympy.sqrt(2) < 2) is sympy.true


@pytest.mark.parametrize(
    "body",
    [
        lambda x: equal(x / x, 1),
        lambda x: equal(exp(log(x)), x),
        lambda x: equal(sqrt(x) ** 2, x),
        lambda x: equal(0 * log(x), 0),
        lambda x: equal(0 * sympy.sqrt(x), 0),
        lambda x: equal(0 * sympy.cbrt(x), 0),
        lambda x: equal(0 * sympy.root(x, 4), 0),
        lambda x: equal((3 * x - 17) / (3 * x - 17), 1),
        lambda x: equal((x**2 - 2) / (x**2 - 2), 1),
        lambda x: at_most(0, 1 / (x**2 - 2) ** 2),
        lambda x: equal(sympy.cancel((x**2 - 49) / (x - 7)), x + 7),
        lambda x: equal(sympy.Matrix([[x, 1], [1, x]]).inv() * 0, 0),
        lambda x: at_most(x / 0, x / 0),
        lambda x: at_most(sqrt(-1) * x, sqrt(-1) * x),
    ],
)
def test_a_side_that_is_undefined_somewhere_is_not_proved(body):
    assert verdict(body, x=reals()) == "inconclusive"


@pytest.mark.parametrize(
    ("hypotheses", "domain"),
    [
        (lambda x: [x > 1, x < 0], reals()),
        (lambda x: [x > 1, x < 2], integers()),
        (lambda x: [log(x) >= x], reals(above=0)),
        (lambda x: [equal(x**2, 2)], integers()),
        (lambda x: [x > 5], integers(0, 5)),
    ],
)
def test_contradictory_hypotheses_prove_nothing(hypotheses, domain):
    def body(x):
        assuming(*hypotheses(x))
        return at_most(1, 0)

    outcome = attack(body, x=domain)
    assert outcome.verdict == "inconclusive"
    assert "a proof would be empty" in outcome.reason


@pytest.mark.parametrize(
    ("relation", "true", "false", "domain"),
    [
        (lambda x, c: at_most(log(x), x - c), 1, 1 + Fraction(1, 10**30), reals(above=0)),
        (lambda x, c: at_most(c, (7 * x - 22) ** 2), 0, Fraction(1, 10**30), reals()),
        (lambda x, c: less_than(c, (7 * x - 22) ** 2), Fraction(99, 100), 1, integers()),
        (lambda x, c: at_most(ceil(x) - floor(x), c), 1, Fraction(99, 100), reals()),
        (lambda x, c: at_most(log(x), c * x), Fraction(368, 1000), Fraction(367, 1000), reals(above=0)),
        (lambda x, c: at_most(-log(1 - x), 2 * x + c), 0, -Fraction(1, 10**4), reals(0.5, 0.7968)),
        (lambda x, c: equal(log(x**2), c * log(x)), 2, 2 + Fraction(1, 10**30), reals(above=0)),
    ],
)
def test_the_line_between_true_and_false(relation, true, false, domain):
    assert verdict(lambda x: relation(x, true), x=domain) == "proved"
    assert verdict(lambda x: relation(x, false), x=domain) == "refuted"


def test_a_violation_that_cannot_be_confirmed_is_not_reported():
    assert verdict(lambda x: less_than(0, (x**2 - 2) ** 2), x=reals()) == "inconclusive"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (lambda x: equal(x * (1 / 3), x / 3), "proved"),
        (lambda x: equal(3 * sympy.Rational(1 / 3) * x, x), "proved"),
        (lambda x: at_most(x + 1e-30, x), "refuted"),
        (lambda x: at_most(x * (0.1 + 0.2), 0.3 * x), "proved"),
        (lambda x: at_most(x, sympy.pi.evalf()), "inconclusive"),
    ],
)
def test_a_decimal_means_what_it_spells(body, expected):
    assert verdict(body, x=reals(1, 2)) == expected


def test_a_matrix_identity_needs_its_hypothesis():
    def body(A, invertible):
        assuming(*[unequal(A.det(), 0)] * invertible)
        return equal(A * A.inv(), A.eye(2))

    assert verdict(lambda A: body(A, True), A=matrices(2, 2)) == "proved"
    assert verdict(lambda A: body(A, False), A=matrices(2, 2)) == "inconclusive"
    assert verdict(lambda A, B: equal(A * B, B * A), A=matrices(2, 2), B=matrices(2, 2)) == "refuted"


def test_mpmath_vetoes_a_wrong_proof_and_a_wrong_violation(monkeypatch):
    monkeypatch.setattr(verdicts, "second_opinion", lambda *_: False)
    assert verdict(lambda x: at_most(x, x + 1), x=reals()) == "error"
    monkeypatch.setattr(verdicts, "second_opinion", lambda *_: True)
    assert verdict(lambda x: at_most(x + 1, x), x=reals()) == "error"


def test_running_out_of_steps_is_inconclusive(monkeypatch):
    monkeypatch.setattr(smt, "_ATTEMPTS", (("qfnra-nlsat", 1, {}),))
    assert verdict(lambda a, b: at_most(2 * a * b, a**2 + b**2), a=reals(), b=reals()) == "inconclusive"


@pytest.mark.parametrize(
    ("least", "expected"),
    [(2, "it fails inside at h = 2"), (4, "it holds outside at h = 3")],
)
def test_a_wrong_region_is_never_reported(least, expected):
    outcome = attack(lambda h: at_most(1, log(h)), lambda h: h >= least, h=integers(2))
    assert (outcome.verdict, outcome.details) == ("inconclusive", {})
    assert expected in outcome.reason
