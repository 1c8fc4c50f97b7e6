"""The prover's parts one by one: terms, domains, points, balls, identities, z3 and the second opinion."""

import math
from fractions import Fraction

import pytest

from verify.checkers.proof import identities, smt
from verify.checkers.proof.balls import Undefined, Values, bracket
from verify.checkers.proof.domains import as_inputs, as_point, scalars
from verify.checkers.proof.identities import is_identity
from verify.checkers.proof.opinion import second_opinion
from verify.checkers.proof.points import every_point, samples
from verify.checkers.proof.terms import (
    Term,
    constant,
    exp_of,
    log_of,
    raised,
    requirements,
    subterms,
    variable,
)
from verify.symbolic import integers, matrices, reals

x, y = variable("x"), variable("y")
HALF = Fraction(1, 2)
TIE = exp_of(Term("log", constant(3)))


def unknowns(term):
    return {part for part in subterms([term]) if part.op in ("log", "exp", "root")}


@pytest.mark.parametrize(
    ("value", "primes"),
    [(1, []), (8, [2]), (Fraction(9, 20), [2, 3, 5]), (97, [97]), (202, [2, 101]), (2 * 3**70, [2, 3])],
)
def test_the_logarithm_of_a_rational_is_split_over_small_primes(value, primes):
    term = log_of(constant(value))
    assert unknowns(term) == {Term("log", constant(prime)) for prime in primes}
    assert Values({}, 128)(term).approximate() == pytest.approx(math.log(value))


@pytest.mark.parametrize(
    ("argument", "parts", "value"),
    [
        (x + y, [x, y], 2.5),
        (x * -4, [x], -2),
        (x * 1, [x], 0.5),
        (x * 5, [x * 5], 2.5),
        (x * HALF, [x * HALF], 0.25),
        (x * -HALF, [x * HALF], -0.25),
        (x * y, [x * y], 1),
    ],
)
def test_exponentials_share_their_unknowns(argument, parts, value):
    assert unknowns(exp_of(argument)) == {Term("exp", part) for part in parts}
    assert Values({"x": HALF, "y": 2}, 128)(exp_of(argument)).approximate() == pytest.approx(math.exp(value))


def test_a_logarithm_undoes_an_exponential():
    assert log_of(Term("exp", x)) is x
    assert log_of(raised(y, x)) is log_of(y) * x


def test_what_must_hold_for_a_term_to_be_defined():
    assert requirements([log_of(x) + y**-HALF + x**0]) == [x > 0, y >= 0, ~(y**HALF).equals(0)]
    assert requirements([log_of(constant(0))]) == [constant(0) > 0]


@pytest.mark.parametrize(
    ("term", "at", "value"),
    [
        (x ** Fraction(-2, 3), Fraction(8, 27), Fraction(9, 4)),
        (x**HALF, 0, 0),
        (x**-1, -2, -HALF),
        (raised(constant(2), x), -3, Fraction(1, 8)),
        (Term("floor", x), -HALF, -1),
        (Term("floor", x**HALF), 10, 3),
        (Term("max", x, constant(5), constant(3)), 4, 5),
        (Term("min", x, constant(5), constant(3)), 4, 3),
    ],
)
def test_a_rational_value_is_exact(term, at, value):
    assert Values({"x": at}, 64).truth(term.equals(value)) is True


@pytest.mark.parametrize(("term", "at"), [(x**-1, 0), (x**HALF, -1), (log_of(x), 0), (log_of(x), -1)])
def test_an_undefined_value(term, at):
    with pytest.raises(Undefined):
        Values({"x": at}, 64)(term)


def test_what_is_open_stays_open_unless_the_rest_decides():
    values, open_, true = Values({}, 64), TIE <= 3, constant(1) <= 2
    conditions = [open_ & true, open_ & ~true, open_ | true, open_ | ~true, true & true, ~true | ~true]
    assert list(map(values.truth, conditions)) == [None, False, True, None, True, False]
    assert values.truth(Term("max", TIE, constant(3)) < Fraction(301, 100)) is True
    assert values.truth((TIE - 3) ** -1 > 0) is None


def test_constants_that_have_no_bracket():
    assert bracket(constant(0), 16) == (0, 0)
    huge, tiny = (Term("exp", constant(power)) for power in (3000, -3000))
    assert [bracket(term, 16) for term in (huge, tiny, TIE - 3, Term("log", constant(0)))] == [None] * 4


@pytest.mark.parametrize(
    ("domain", "inside", "outside"),
    [
        (reals(0, 1), [0, 1], [-HALF, 2]),
        (reals(above=0, high=1), [1], [0]),
        (reals(0, below=1), [0], [1]),
        (reals(above=0, below=1), [HALF], [0, 1]),
        (reals(above=3), [4], [3]),
        (reals(below=-3), [-4], [-3]),
        (reals(0.1, 0.1), [Fraction(1, 10)], [0.1]),
        (reals(), [-9, HALF], []),
        (integers(-1, 2), [-1, 2], [-2, HALF, 3]),
        (integers(high=-3), [-3], [-2]),
        (integers(), [-9], [HALF]),
    ],
)
def test_a_domain_and_its_sample_points(domain, inside, outside):
    assert [Fraction(v) in domain for v in inside + outside] == [True] * len(inside) + [False] * len(outside)
    points = [point["x"] for point in samples({"x": domain})]
    assert all(point in domain for point in [*points, domain.member])
    assert len(points) == len(set(points)) > 0
    assert {end for end in (domain.low, domain.high) if end is not None and end in domain} <= set(points)


@pytest.mark.parametrize(
    ("domain", "among"),
    [
        (reals(5), [5, 6, 5 + HALF, Fraction(5001, 1000), 1005]),
        (reals(high=5), [5, 4, Fraction(4999, 1000), -995]),
        (reals(1, 3), [1, 3, 2, Fraction(1002, 1000), Fraction(2998, 1000)]),
        (integers(), [1, -1, 0, 2, 3, -(10**6)]),
    ],
)
def test_the_samples_hold_near_and_far_points_with_the_plainest_first(domain, among):
    points = [point["x"] for point in samples({"x": domain})]
    assert points[:2] == among[:2]
    assert set(among) <= set(points)


def test_two_variables_are_sampled_in_every_pair_and_more_at_random():
    assert len(samples(dict.fromkeys("xy", reals(0)))) == len(samples({"x": reals(0)})) ** 2
    points = samples(dict.fromkeys("vwxyz", reals(0)))
    assert points == samples(dict.fromkeys("vwxyz", reals(0)))
    assert points[0] == dict.fromkeys("vwxyz", 0)
    assert 40 <= len(points) <= 49
    assert max(point["x"] for point in points) == 1000


def test_only_a_small_finite_domain_is_listed():
    assert every_point({}) == [{}]
    assert every_point({"x": integers(-1, 0), "y": integers(2, 2)}) == [{"x": -1, "y": 2}, {"x": 0, "y": 2}]
    assert len(every_point({"x": integers(1, 40), "y": integers(11, 60)})) == 2000
    for domain in (integers(1, 2001), integers(0), integers(high=0), reals(0, 1)):
        assert every_point({"x": domain}) is None


@pytest.mark.parametrize(
    ("shape", "free", "fits"),
    [("full", 4, [True] * 3), ("symmetric", 3, [True, True, False]), ("diagonal", 2, [True, False, False])],
)
def test_a_matrix_keeps_its_shape_and_its_entries_domain(shape, free, fits):
    given = {"A": matrices(2, 2, integers(0, 5), shape=shape), "x": reals()}
    assert len(scalars(given)) == free + 1
    for A, fit in zip(([[1, 0], [0, 2]], [[1, 3], [3, 2]], [[1, 3], [4, 2]]), fits, strict=True):
        point = as_point(given, {"A": A, "x": HALF})
        assert (point and as_inputs(given, point)) == ({"A": A, "x": HALF} if fit else None)
    for A in ([[6, 0], [0, 2]], [[1, 0]], [[1], [0]], 1):
        assert as_point(given, {"A": A, "x": 0}) is None


@pytest.mark.parametrize(
    ("lhs", "rhs", "same"),
    [
        ((x + y) ** 2, x * x + x * y * 2 + y**2, True),
        ((x + 1) ** -1 + (x * (x + 1)) ** -1, x**-1, True),
        (x * HALF + HALF, (x + 1) * HALF, True),
        (log_of(x) * y + log_of(x), log_of(x) * (y + 1), True),
        (raised(x, y), raised(x, y).args[0], True),
        (x**0, constant(1), True),
        (x**-2 * x, x**-1, True),
        (x**-2, x**-1, False),
        (x + 1, x, False),
        (log_of(x), log_of(y), False),
        ((x - x) ** -1, (x - x) ** -1, False),
        (x**201, x**201, False),
    ],
)
def test_identities(lhs, rhs, same):
    assert is_identity(lhs, rhs) is same


def test_an_identity_that_is_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(identities, "MAX_TERMS", 4)
    assert [is_identity((x + y) ** k, (y + x) ** k) for k in (3, 4)] == [True, False]


def test_what_z3_answers():
    assert smt.solve([(x * 3).equals(-1), y.equals(x**2)]) == {x: Fraction(-1, 3), y: Fraction(1, 9)}
    assert abs(smt.solve([(x**2).equals(2), x > 0])[x] ** 2 - 2) < 1e-28
    assert smt.solve([Term("and"), (x**0).equals(1)]) != "impossible"
    for conditions in ([Term("or")], [x > 1, ~(x > 0)], [raised(x, y) < raised(x, y).args[0]]):
        assert smt.solve(conditions) == "impossible"
    assert smt.solve([x**65 < 0]) == "unknown"


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (Term("pi"), math.pi),
        (x**-1, 0.4),
        (x ** Fraction(1, 3), 2.5 ** (1 / 3)),
        (log_of(x), math.log(2.5)),
        (exp_of(x), math.exp(2.5)),
        (Term("floor", -x), -3),
        (Term("max", x, y), 2.5),
        (Term("min", x, y), -1),
    ],
)
def test_both_arithmetics_place_a_value(term, value):
    point = {"x": Fraction(5, 2), "y": Fraction(-1)}
    conditions = [
        term <= Fraction(value + 1e-9),
        term < Fraction(value - 1e-9),
        term.equals(Fraction(value + 1e-9)),
    ]
    assert [second_opinion(condition, point) for condition in conditions] == [True, False, False]
    assert [Values(point, 64).truth(condition) for condition in conditions] == [True, False, False]


@pytest.mark.parametrize(
    "comparison",
    [
        x <= x,
        (x + 1) + -x + Fraction(1, 3 * 2**245) <= 1,
        Term("floor", x) <= 9,
        Term("floor", x + Fraction(1, 2**200)) <= 9,
        x**-1 <= 9,
        Term("exp", x + 2**41) <= 9,
    ],
)
def test_mpmath_keeps_quiet_where_rounding_or_size_decides(comparison):
    assert second_opinion(comparison, {"x": Fraction(0)}) is None
