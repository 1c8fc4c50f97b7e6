from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import InputError, UndefinedError, at_most, claim, control, linalg, number, ratio, sqrt
from verify.checkers.judge import judge
from verify.claims.settings import Settings
from verify.exact.functions import EXACTLY, using
from verify.exact.number import Rational, exact
from verify.exact.precision import Undecided, until_decided


def exactly(compute):
    with using(EXACTLY):
        return until_decided(compute)[0]


def approximately(values):
    return np.frompyfunc(lambda x: x.approximate(), 1, 1)(values).astype(float)


@st.composite
def matrices(draw):
    """Of any rank, so that repeated and zero eigenvalues are common."""
    rows, inner, columns = (draw(st.integers(1, 4)) for _ in range(3))
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    return rng.integers(-2, 3, (rows, inner)) @ rng.integers(-2, 3, (inner, columns))


few = settings(max_examples=40)


@few
@given(matrices())
def test_exact_systems_leave_no_residual(G):
    M = G.T @ G + np.eye(G.shape[1], dtype=int)
    solution, inverse = exactly(lambda: (linalg.solve(M, G.T), linalg.inverse(M)))
    assert (M @ solution == G.T).all()
    assert (M @ inverse == np.eye(len(M))).all()
    assert np.allclose(approximately(solution), linalg.solve(M, G.T))
    assert exactly(lambda: linalg.determinant(M)) == round(linalg.determinant(M))


@few
@given(matrices(), st.booleans())
def test_eigenvalues_hold_the_true_ones(G, irrational):
    M = G.T @ G - 3 * np.eye(G.shape[1], dtype=int)
    found = exactly(lambda: linalg.eigenvalues(number(M) * (sqrt(2) if irrational else 1)))
    with mpmath.workprec(400):
        true = mpmath.eigsy(mpmath.matrix(M.tolist()), eigvals_only=True) * mpmath.sqrt(1 + irrational)
        for value, reference in zip(found, true, strict=True):
            if isinstance(value, Rational):
                assert abs(reference - mpmath.mpf(value.numerator) / value.denominator) < 1e-100
            else:
                assert abs(reference - mpmath.mpf(value.value.mid())) <= mpmath.mpf(value.value.rad()) < 1e-30
    assert np.allclose(approximately(found), linalg.eigenvalues(M) * np.sqrt(1 + irrational))


def test_eigenvalues_of_wide_balls_cover_every_matrix_inside():
    wide = exact(arb(0, 0.125))
    least, largest = exactly(lambda: linalg.eigenvalues([[1, wide], [wide, 1]]))
    assert least.value.contains(arb(0.875))
    assert largest.value.contains(arb(1.125))


def test_rational_eigenvalues_and_norms_stay_rational():
    values = exactly(lambda: linalg.eigenvalues(np.ones((3, 3), dtype=int)))
    assert [Fraction(value) for value in values] == [0, 0, 3]
    assert Fraction(exactly(lambda: linalg.operator_norm([[3, 4], [-4, 3]]))) == 5
    assert Fraction(exactly(lambda: linalg.norm([3, 4]))) == 5
    assert Fraction(exactly(lambda: linalg.identity(2) / 3)[0, 0]) == Fraction(1, 3)


@few
@given(matrices())
def test_norms_ranks_and_projections_agree_with_numpy(G):
    for function, expected in [
        (linalg.operator_norm, np.linalg.norm(G, 2)),
        (linalg.norm, np.linalg.norm(G)),
    ]:
        assert function(G) == pytest.approx(expected)
        assert exactly(lambda: function(G)).approximate() == pytest.approx(expected)  # noqa: B023
    assert linalg.rank(G) == exactly(lambda: linalg.rank(G)) == np.linalg.matrix_rank(G)
    P = exactly(lambda: linalg.projection(G))
    assert (P @ G == G).all()
    assert np.trace(P) == linalg.rank(G)
    assert np.allclose([approximately(P), linalg.projection(G)], G @ np.linalg.pinv(G))


def test_the_rank_of_balls():
    assert exactly(lambda: linalg.rank([[sqrt(2), 2], [1, sqrt(2)]])) == 1
    assert exactly(lambda: linalg.rank([[sqrt(2), 2], [1, sqrt(3)]])) == 2


@pytest.mark.parametrize(
    ("shift", "semidefinite", "definite"), [(-1, False, False), (0, True, False), (1, True, True)]
)
def test_definiteness_is_decided_below_rounding(shift, semidefinite, definite):
    M = np.array([[1, 1], [1, 1 + Fraction(shift, 10**60)]])
    assert exactly(lambda: linalg.is_positive_semidefinite(M)) == semidefinite
    assert exactly(lambda: linalg.is_positive_definite(M)) == definite
    assert exactly(lambda: linalg.is_positive_definite(number(M) * sqrt(2))) == definite
    # Floats cannot see the shift.
    assert linalg.is_positive_semidefinite(M)
    assert not linalg.is_positive_definite(M)


@pytest.mark.parametrize("run", [lambda compute: compute(), exactly], ids=["floats", "exact"])
class TestEdges:
    def test_empty(self, run):
        none = np.zeros((0, 0))
        assert run(lambda: linalg.inverse(none)).shape == (0, 0)
        assert run(lambda: linalg.eigenvalues(none)).shape == (0,)
        assert run(lambda: linalg.operator_norm(np.zeros((2, 0)))) == 0
        assert run(lambda: linalg.determinant(none)) == 1
        assert (run(lambda: linalg.projection(np.zeros((2, 0)))) == np.zeros((2, 2))).all()

    def test_singular(self, run):
        with pytest.raises(UndefinedError, match="singular"):
            run(lambda: linalg.inverse([[1, 2], [2, 4]]))

    def test_not_symmetric(self, run):
        assert not run(lambda: linalg.is_positive_semidefinite([[2, 1], [0, 2]]))
        assert not run(lambda: linalg.is_symmetric([[2, 1]]))
        with pytest.raises(InputError, match="not symmetric"):
            run(lambda: linalg.eigenvalues([[2, 1], [0, 2]]))

    @pytest.mark.parametrize(
        ("call", "message"),
        [
            (lambda: linalg.inverse([[1, 2]]), "square"),
            (lambda: linalg.rank([1, 2]), "expected a matrix"),
            (lambda: linalg.solve([[1]], [1, 2]), "shapes"),
            (lambda: linalg.norm([1j]), "real numbers"),
            (lambda: linalg.minimiser(abs, abs, [0.0], 0), "positive"),
        ],
    )
    def test_bad_input(self, run, call, message):
        with pytest.raises(InputError, match=message):
            run(call)


def test_nan_is_refused():
    with pytest.raises(InputError, match="finite"):
        linalg.operator_norm([[np.nan]])


def test_balls_that_may_be_singular_are_undecided():
    with pytest.raises(Undecided):
        exactly(lambda: linalg.inverse([[sqrt(2), 2], [1, sqrt(2)]]))


def test_the_minimiser_of_a_quadratic_is_rational():
    (x,) = exactly(lambda: linalg.minimiser(lambda x: 3 * x - 1, lambda x: [[3]], [0.3], 3))
    assert Fraction(x) == Fraction(1, 3)


@pytest.mark.parametrize(
    ("hessian", "width"),
    [(lambda x: [np.exp(x) + 1], 1e-30), (lambda x: [[1000]], 1)],
    ids=["right", "wrong"],
)
def test_the_minimiser_is_enclosed_whatever_the_hessian(hessian, width):
    (x,) = exactly(lambda: linalg.minimiser(lambda x: np.exp(x) + x, hessian, [-0.56714329], 1))
    with mpmath.workprec(400):
        assert abs(mpmath.lambertw(1) + mpmath.mpf(x.value.mid())) <= mpmath.mpf(x.value.rad()) < width


def test_a_claim_about_matrices_gets_exact_evidence():
    @claim("test/norms", given={"M": matrices()}, effort=0.3, controls=[control("half", factor=2)])
    def norms(M, *, factor=1):
        return at_most(linalg.operator_norm(M), linalg.norm(M) * ratio(1, factor))

    result = judge(norms, Settings())
    assert (result.verdict, result.controls[0].evidence) == ("survived", "exact")
