"""The corollaries on scikit-learn's breast cancer (Wisconsin) and diabetes data."""

import numpy as np
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.linear_model import Lasso, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from verify import enumerated
from verify.checkers.drawing.context import inside_hypothesis
from verify.checkers.judge import judge
from verify.claims.settings import Settings
from verify.properties.mlsa import corollary_4_1, corollary_5_1
from verify.properties.mlsa.support.finite_sample import FiniteSample


def check(body, **case):
    return judge(enumerated("test/real-data", cases=lambda: [case])(body), Settings())


def assert_holds_but_says_nothing(result):
    assert result.counterexample is None
    assert (result.verdict, result.cases, result.informative) == ("inconclusive", 1, 0)
    assert "0 were informative" in result.reason


def test_corollary_4_1_with_stumps_on_breast_cancer():
    X, y = load_breast_cancer(return_X_y=True)
    relation = inside_hypothesis(lambda: corollary_4_1.for_stumps(X, y))
    assert 0 < relation.lhs < len(y) < relation.rhs
    assert_holds_but_says_nothing(check(corollary_4_1.for_stumps, X=X, y=y))


def diabetes(repeats):
    """The class is fitted on the first 100 patients, so that it never saw the labels that it is scored on."""
    X, y = load_diabetes(return_X_y=True)
    y = y / 400
    models = [Ridge(alpha) for alpha in (0.01, 1, 100)] + [Lasso(alpha) for alpha in (1e-4, 1e-2)]
    models += [KNeighborsRegressor(k) for k in (1, 10)] + [DecisionTreeRegressor(max_depth=2, random_state=0)]
    H = np.array([model.fit(X[:100], y[:100]).predict(X[100:]).clip(0, 1) for model in models])
    return FiniteSample("square", H, y[100:], np.full(H.shape[1], repeats), np.ones(len(H), int))


def test_corollary_5_1_with_fitted_regressors_on_diabetes():
    """The bound is below the trivial one, but every level set is the whole class."""
    sample = diabetes(repeats=1)
    assert sample.leave_one_out_level_sets([13]).all()
    assert_holds_but_says_nothing(check(corollary_5_1.corollary.body, sample=sample, median="upper"))


def test_corollary_5_1_is_informative_once_diabetes_is_a_hundred_times_larger():
    result = check(corollary_5_1.corollary.body, sample=diabetes(repeats=100), median="upper")
    assert (result.verdict, result.informative) == ("survived", 1)
    assert 0.05 < result.tightness < 0.125
