"""The exact forms of matrix functions, against mpmath."""

import numpy as np
import pytest
import scipy.linalg as sla
from gate.calling import encloses, gated, mp, precise
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from verify.gate.running import NotExact

la = np.linalg
few = settings(max_examples=20)


def matrices(rows, columns=None):
    return arrays(
        float, (rows, columns or rows), elements=st.integers(-8, 8).map(lambda k: k / 4), fill=st.nothing()
    )


SQUARE = st.integers(1, 4).flatmap(matrices)
ANY_SHAPE = st.tuples(st.integers(1, 4), st.integers(1, 4)).flatmap(lambda shape: matrices(*shape))
SINGULAR = st.tuples(matrices(4, 2), matrices(2, 3)).map(lambda pair: pair[0] @ pair[1])
INVERTIBLE = SQUARE.filter(lambda A: abs(la.det(A)) > 1e-6)
DEFINITE = SQUARE.map(lambda G: G @ G.T + np.eye(len(G)))


def singular_values(A):
    squares = sorted(mp.eigsy(A * A.T if A.rows < A.cols else A.T * A, eigvals_only=True), reverse=True)
    return [mp.sqrt(x) if x > 1e-100 else mp.zero for x in squares]


def ones(A):
    return np.ones(len(A))


FORMS = [
    ([la.inv, sla.inv, la.pinv, sla.pinv, lambda A: la.matrix_power(A, -1)], lambda A: A**-1, INVERTIBLE),
    (
        [lambda A: la.solve(A, ones(A)), lambda A: sla.solve(A, ones(A)), lambda A: la.lstsq(A, ones(A))[0]],
        lambda A: mp.lu_solve(A, mp.ones(A.rows, 1)),
        INVERTIBLE,
    ),
    ([la.det, sla.det, lambda A: la.slogdet(A).sign * np.exp(la.slogdet(A)[1])], mp.det, INVERTIBLE),
    ([lambda A: la.matrix_power(A, 5), lambda A: la.multi_dot([A] * 5)], lambda A: A**5, SQUARE),
    ([sla.expm], mp.expm, SQUARE),
    ([la.cholesky, lambda A: sla.cholesky(A).T], mp.cholesky, DEFINITE),
    ([lambda A: sla.sqrtm(A) @ sla.sqrtm(A), lambda A: sla.expm(sla.logm(A))], lambda A: A, DEFINITE),
    (
        [
            la.eigvalsh,
            sla.eigvalsh,
            lambda A: sla.eigh(A, eigvals_only=True),
            lambda A: np.sort(la.eigvals(A)),
        ],
        lambda A: sorted(mp.eigsy(A, eigvals_only=True)),
        DEFINITE,
    ),
    (
        [lambda A: la.eigvalsh(np.sqrt(2) * A)],
        lambda A: sorted(mp.eigsy(mp.sqrt(2) * A, eigvals_only=True)),
        DEFINITE,
    ),
    ([sla.svdvals, lambda A: la.svd(A, compute_uv=False)], singular_values, ANY_SHAPE | SINGULAR),
    ([la.matrix_rank], lambda A: sum(x > 0 for x in singular_values(A)), ANY_SHAPE | SINGULAR),
    ([la.cond], lambda A: singular_values(A)[0] / singular_values(A)[-1], INVERTIBLE),
    ([lambda A: la.cond(A, 1)], lambda A: mp.mnorm(A, 1) * mp.mnorm(A**-1, 1), INVERTIBLE),
    ([la.norm, sla.norm], lambda A: mp.mnorm(A, "f"), ANY_SHAPE),
    ([lambda A: la.norm(A, 1)], lambda A: mp.mnorm(A, 1), ANY_SHAPE),
    ([lambda A: la.norm(A, np.inf)], lambda A: mp.mnorm(A, "inf"), ANY_SHAPE),
    ([lambda A: la.norm(A, 2)], lambda A: singular_values(A)[0], ANY_SHAPE),
    ([lambda A: la.norm(A, "nuc")], lambda A: mp.fsum(singular_values(A)), ANY_SHAPE),
]


@pytest.mark.parametrize(("functions", "meaning", "domain"), FORMS, ids=[row[0][0].__name__ for row in FORMS])
@few
@given(st.data())
def test_a_function_encloses_its_true_value(functions, meaning, domain, data):
    A = data.draw(domain)
    truth = meaning(mp.matrix(A.tolist()))
    for function in functions:
        assert encloses(gated(function, A), truth), function


def in_mpmath(M):
    return mp.matrix([[precise(x) for x in row] for row in M])


def is_zero(M):
    return mp.mnorm(M, 1) < 1e-50


@few
@given(ANY_SHAPE | SINGULAR)
def test_the_pseudoinverse_meets_penroses_conditions(A):
    P, A = in_mpmath(gated(la.pinv, A)), mp.matrix(A.tolist())
    assert all(map(is_zero, [A * P * A - A, P * A * P - P, A * P - (A * P).T, P * A - (P * A).T]))


@few
@given(ANY_SHAPE | SINGULAR)
def test_eigenvectors_and_singular_vectors_are_orthonormal_and_rebuild_the_matrix(A):
    values, V = gated(lambda A: la.eigh(A @ A.T), A)
    U, s, W = gated(lambda A: la.svd(A, full_matrices=False), A)
    A, V, U, W = mp.matrix(A.tolist()), *map(in_mpmath, (V, U, W))
    assert is_zero(V * mp.diag(list(map(precise, values))) * V.T - A * A.T)
    assert is_zero(U * mp.diag(list(map(precise, s))) * W - A)
    assert all(is_zero(M.T * M - mp.eye(M.cols)) for M in (V, U, W.T))


@few
@given(INVERTIBLE)
def test_a_factor_that_is_not_unique_is_lapacks(A):
    assume(np.diff(la.eigvalsh(A @ A.T), prepend=-1).min() > 1e-3)
    for factor in (
        lambda A: la.qr(A).Q,
        lambda A: la.qr(A).R,
        lambda A: la.eigh(A @ A.T)[1],
        lambda A: la.svd(A).U,
    ):
        assert np.allclose(np.array(in_mpmath(gated(factor, A)).tolist(), dtype=float), factor(A), atol=1e-9)


@few
@given(SQUARE)
def test_the_moduli_of_general_eigenvalues(A):
    moduli = list(map(precise, gated(lambda A: np.sort(np.abs(la.eigvals(A))), A)))
    truth = sorted(map(abs, mp.eig(mp.matrix(A.tolist()))[0]))
    # A defective eigenvalue costs mpmath three quarters of its digits.
    assert all(abs(a - b) < 1e-25 for a, b in zip(moduli, truth, strict=True))


@pytest.mark.parametrize("function", [la.inv, la.cholesky])
def test_a_singular_matrix_raises_what_numpy_raises(function):
    def is_regular(A):
        try:
            function(A * 0.1)
        except la.LinAlgError:
            return False
        return True

    assert [gated(is_regular, np.array(A)) for A in ([[1, 3], [3, 9]], [[1, 3], [3, 10]])] == [False, True]


def test_a_rank_that_balls_cannot_settle_is_no_certainty():
    with pytest.raises(NotExact, match="singular"):
        gated(lambda: la.inv(np.outer([np.sqrt(2), 1], [np.sqrt(2), 1])))
