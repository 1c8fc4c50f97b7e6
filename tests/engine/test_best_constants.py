"""What the optimisers find: narrow violations, the best constant, and counterexamples that are short."""

import math

import numpy as np
import pytest
from hypothesis import strategies as st
from scipy import special

from verify import at_most, claim
from verify.checkers.judge import judge
from verify.claims.plain import decode_all
from verify.claims.settings import Settings
from verify.report.words import best_constant
from verify.strategies import matrices, vectors

SEEDS = pytest.mark.parametrize("seed", [1, 2, 3])


def run(body, seed=0, **given):
    return judge(claim("test/claim", given=given)(body), Settings(seed=seed))


def counterexample(result, body):
    assert (result.verdict, result.evidence) == ("refuted", "exact")
    return decode_all(result.counterexample.inputs, body)


def wirtinger_constant(n):
    return 1 / (2 * math.sin(math.pi / (2 * n + 2))) ** 2


def wirtinger(constant):
    def body(x):
        steps = np.diff(np.concatenate([[0], x, [0]]))
        return at_most(x @ x, constant * (steps @ steps))

    return body


@SEEDS
def test_the_narrow_top_of_a_paraboloid_is_found(seed):
    def body(x, y):
        return at_most(1.0001 - (x - 3.21) ** 2 - (y + 7.654) ** 2, 1)

    found = counterexample(run(body, seed, x=st.floats(-10, 10), y=st.floats(-10, 10)), body)
    assert math.dist(found.values(), (3.21, -7.654)) < 0.01


@SEEDS
def test_a_peak_with_kinks_is_found(seed):
    def body(x):
        return at_most(1.01, 1 + np.abs(x - np.array([0.3, -1.7, 2.2, 0.9])).max())

    assert run(body, seed, x=vectors(4)).verdict == "refuted"


@SEEDS
def test_integers_are_moved_to_a_single_point(seed):
    def body(ks):
        return at_most(1, sum(abs(k - 7 * place - 11) for place, k in enumerate(ks)))

    result = run(body, seed, ks=st.lists(st.integers(0, 100), min_size=6, max_size=6))
    assert counterexample(result, body) == {"ks": [11, 18, 25, 32, 39, 46]}


@pytest.mark.parametrize(("constant", "verdict"), [(4, "refuted"), (20, "survived")])
def test_the_tightness_is_the_best_constant_whether_or_not_the_bound_holds(constant, verdict):
    result = run(wirtinger(constant), x=vectors(8))
    assert result.verdict == verdict
    assert result.tightness * constant == pytest.approx(wirtinger_constant(8), rel=1e-3)


def test_the_best_constant_is_given_size_by_size():
    result = run(wirtinger(10), x=vectors(st.integers(2, 5)))
    found = {row["shapes"]["x"][0]: 10 * row["tightness"] for row in result.details["sizes"]}
    assert found == pytest.approx({n: wirtinger_constant(n) for n in range(2, 6)}, rel=0.01)
    overall, by_size, _ = best_constant(result)
    assert overall.endswith("the right side could be 2.67 times smaller.")
    assert by_size.startswith("By size: 0.")
    assert by_size.endswith("at len(x) = 5.")


def test_a_false_bound_says_how_much_larger_it_must_be():
    result = run(lambda x: at_most(3 * x, 2 * x), x=st.floats(1, 2))
    assert best_constant(result)[0].endswith("must be at least 1.50000 times as large.")


def test_rounding_errors_do_not_count_toward_the_tightness():
    result = run(lambda x: at_most((1 + x) - 1, 2 * x), x=st.floats(1e-16, 1e-15))
    assert (result.verdict, result.tightness) == ("survived", pytest.approx(0.5))


def test_nor_do_they_where_there_is_no_exact_run():
    result = run(lambda x: at_most(1 - special.j0(x), x * x / 2), x=st.floats(-3, 3))
    assert (result.verdict, result.tightness) == ("survived", pytest.approx(0.5, rel=1e-5))


def test_a_suspect_promises_no_constant():
    result = run(lambda x: at_most(3 * special.j0(x), 1), x=st.floats(0, 1))
    assert best_constant(result)[0] == "lhs/rhs reached 3.00000. Rounding may be the cause."


@SEEDS
def test_a_counterexample_is_a_small_matrix_of_whole_numbers_where_there_is_one(seed):
    def body(A):
        return at_most(np.linalg.norm(np.triu(A), 2), np.linalg.norm(A, 2))

    A = counterexample(run(body, seed, A=st.integers(1, 4).flatmap(lambda n: matrices(n, n))), body)["A"]
    assert A.shape == (2, 2)
    assert np.array_equal(A, A.round())


@SEEDS
def test_a_list_loses_the_entries_that_do_not_matter(seed):
    def body(xs):
        return at_most(sum(xs) ** 2, 2 * sum(x * x for x in xs))

    assert counterexample(run(body, seed, xs=st.lists(st.floats(0, 10), max_size=20)), body) == {
        "xs": [1, 1, 1]
    }
