"""Every fact that z3 is told must be true. Balls decide that at sample points."""

import itertools
from fractions import Fraction

import mpmath
import pytest

from verify.checkers.proof import facts
from verify.checkers.proof.balls import Undefined, Values, bracket
from verify.checkers.proof.terms import Term, constant, exp_of, log_of, raised, subterms, variable
from verify.exact.number import exact

x, y, n = map(variable, "xyn")
VALUES = [
    Fraction(v) for v in ("-7/2", "-1", "0", "1/1000", "1/2", "99/100", "1", "101/100", "2", "37/3", "900")
]
POINTS = [
    {"x": a, "y": b, "n": Fraction(k % 7 - 3)}
    for k, (a, b) in enumerate(itertools.product(VALUES, VALUES[::2]))
]

TERMS = subterms(
    [
        *(log_of(inner) for inner in (x, x * y, x**2, x**-1, x ** Fraction(1, 3), x + 1, constant(6))),
        *(log_of(Term(op, constant(8), y)) for op in ("max", "min")),
        exp_of(y),
        exp_of(x * -2 + 1) <= y * 3,
        raised(constant(2), n) < x,
        Term("floor", x * y) * Fraction(1, 3) <= Term("max", n * Fraction(1, 2), constant(1)) ** 2,
        (n * Fraction(2, 3)).equals(Term("floor", y)),
        Term("pi"),
    ]
)
PAIRS = facts.log_pairs(TERMS)
FAMILIES = {
    "definition": lambda: (fact for term in TERMS for fact in facts.definition(term)),
    "about_comparison": lambda: (fact for term in TERMS for fact in facts.about_comparison(term, [n])),
    "about_constants": lambda: facts.about_constants(TERMS, 16),
    "exact_value": lambda: (fact for value in VALUES for fact in facts.exact_value(value)),
    "monotone": lambda: facts.monotone(PAIRS[::2]),
    "additive": lambda: facts.additive(PAIRS[::3]),
    "concave": lambda: facts.concave(PAIRS[::3]),
    "curved": lambda: facts.curved(PAIRS, TERMS),
    "whole_step": lambda: (facts.whole_step(n, value) for value in VALUES),
    "near": lambda: (f for v in VALUES[3:] for bits in (0, 4, 20) for f in facts.near(PAIRS[0], v, bits)),
}


@pytest.mark.parametrize("family", FAMILIES)
def test_no_fact_is_false_at_any_point(family):
    stated = list(FAMILIES[family]())
    truths = [values.truth(fact) for values in (Values(point, 128) for point in POINTS) for fact in stated]
    assert False not in truths
    assert truths.count(True) >= len(stated) > 0


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("instead", [-7, 0, 7])
def test_no_fact_is_false_whatever_an_undefined_part_is_taken_to_be(family, instead):
    stated = list(FAMILIES[family]())
    partial = [term for term in subterms(stated) if term.op in ("log", "inverse", "root")]
    for point in (point for point in POINTS[::2] if min(point["x"], point["y"]) <= 0):
        values = Values(point, 128)
        for term in partial:
            try:
                values(term)
            except Undefined:
                values.known[term] = exact(instead)
        assert False not in map(values.truth, stated)


@pytest.mark.parametrize("value", [*VALUES[3:6], *VALUES[7:], 1 + Fraction(1, 10**10), Fraction(10**40)])
def test_a_bracket_holds_its_constant_and_is_narrow(value):
    low, high = bracket(Term("log", constant(value)), 16)
    with mpmath.workdps(80):
        low, high, truth = (mpmath.mpf(v.numerator) / v.denominator for v in (low, high, value))
        assert low <= mpmath.log(truth) <= high
        assert high - low <= abs(low) / 2**13


def test_balls_that_overlap_decide_nothing():
    tie = exp_of(Term("log", constant(3)))
    values = Values({}, 128)
    assert [values.truth(c) for c in (tie <= 3, tie > 3, ~(tie <= 3), tie.equals(3))] == [None] * 4
    assert values.truth(Term("floor", tie) <= 2) is None
