"""`verify.strategies`: what each one promises, and that its rounding refutes nothing."""

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies as st

from verify import InputError, alo_predict, at_most, claim, equal, loo_predict, mlsa_predict
from verify import strategies as vs
from verify.checkers.judge import judge
from verify.claims.settings import Settings

SIZES = st.integers(1, 4)
seeded = hypothesis.settings(max_examples=40, derandomize=True, database=None, deadline=None)


def run(body, **given):
    return judge(claim("test/claim", given=given, effort=0.3)(body), Settings())


@seeded
@hypothesis.given(vs.simplices(SIZES, least=0.1))
def test_simplices(p):
    assert p.sum() == pytest.approx(1)
    assert p.min() >= 0.1


@seeded
@hypothesis.given(vs.psd_matrices(3, rank=1, least=0.5))
def test_psd_matrices(A):
    assert np.array_equal(A, A.T)
    assert np.linalg.eigvalsh(A)[:2] == pytest.approx([0.5, 0.5])


@seeded
@hypothesis.given(vs.orthogonal_matrices(SIZES))
def test_orthogonal_matrices(Q):
    np.testing.assert_allclose(Q @ Q.T, np.eye(len(Q)), atol=1e-12)


@pytest.mark.parametrize("sign", [1, -1])
def test_orthogonal_matrices_have_both_determinants(sign):
    assert (
        run(lambda Q: at_most(sign * np.linalg.det(Q), 0), Q=vs.orthogonal_matrices(3)).verdict == "refuted"
    )


@pytest.mark.parametrize("loss", ["zero_one", "absolute", "square", "log"])
@seeded
@hypothesis.given(data=st.data())
def test_mlsa_accepts_finite_classes(loss, data):
    case = data.draw(vs.finite_classes(loss=loss, most_copies=5))
    assert len(mlsa_predict(**case, grid=[1, 2])) == len(case["counts"])


@pytest.mark.parametrize("loss", ["square", "huber", "logistic"])
@seeded
@hypothesis.given(data=st.data())
def test_alo_and_loo_accept_regression_problems(loss, data):
    case = data.draw(vs.regression_problems(loss=loss, l1=st.floats(0, 2)))
    assert np.isfinite([alo_predict(**case), loo_predict(**case)]).all()


@pytest.mark.parametrize(
    ("body", "strategy"),
    [
        (lambda x: at_most(x.sum(), 1), vs.simplices(SIZES)),
        (lambda x: at_most(x[0, 1] ** 2, x[0, 0] * x[1, 1]), vs.psd_matrices(2, rank=1)),
        (lambda x: equal((x * x).sum(), len(x)), vs.orthogonal_matrices(SIZES)),
    ],
)
def test_a_bound_that_the_structure_meets_exactly_is_not_refuted(body, strategy):
    assert run(body, x=strategy).verdict == "survived"


@pytest.mark.parametrize(
    ("body", "strategy"),
    [
        (lambda x: at_most(0.34, x @ x), vs.simplices(3)),
        (lambda x: at_most(np.linalg.det(x), 0.99 * (np.trace(x) / 3) ** 3), vs.psd_matrices(3)),
        (lambda x: at_most(np.abs(x).sum(), 4.95), vs.orthogonal_matrices(3)),
    ],
)
def test_a_nearly_true_bound_is_refuted_exactly(body, strategy):
    result = run(body, x=strategy)
    assert (result.verdict, result.evidence) == ("refuted", "exact")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: vs.vectors(-1), "size must be a whole number"),
        (lambda: vs.matrices(2, 2.5), "columns must be a whole number"),
        (lambda: vs.simplices(3, least=0.5), "no 3 probabilities of at least 0.5"),
        (lambda: vs.psd_matrices(2, least=-1), "least must not be negative"),
        (lambda: vs.finite_classes(loss="hinge"), "loss must be one of zero_one"),
        (lambda: vs.regression_problems(loss="log"), "loss must be one of square"),
    ],
)
def test_bad_arguments_are_named(make, message):
    with pytest.raises(InputError, match=message):
        make()
