"""A fault in a public function refutes a claim, even one that an exact run would not share."""

from dataclasses import replace

import numpy as np
import pytest

from verify.checkers.judge import judge
from verify.claims.settings import Settings
from verify.properties.mlsa import algorithm_1, corollary_7_1, theorem_b_1
from verify.properties.mlsa.corollary_7_1.predictor import predictor
from verify.reference import vaw
from verify.reference.logistic import LogisticProblem, predict
from verify.reference.mlsa import fast


def last_level_in_floats(medians):
    return lambda problem, grid, ranks: fast.level_predictions(problem, grid)[-1]


def classes_swapped(median):
    return lambda levels: (median(levels)[0][::-1], median(levels)[1])


def nothing_left_out(without):
    return lambda problem, row: problem.counts


def a_column_lost(basis):
    return lambda X: basis(X)[:3]


@pytest.mark.parametrize(
    ("claim", "owner", "name", "fault"),
    [
        (algorithm_1.algorithm, fast, "medians", last_level_in_floats),
        (corollary_7_1.corollary_7_1, predict, "_median", classes_swapped),
        (corollary_7_1.corollary_7_1, LogisticProblem, "without", nothing_left_out),
        (predictor, LogisticProblem, "without", nothing_left_out),
        (theorem_b_1.predictor, vaw, "_column_basis", a_column_lost),
    ],
)
def test_a_planted_fault_is_refuted(monkeypatch, claim, owner, name, fault):
    monkeypatch.setattr(owner, name, fault(getattr(owner, name)))
    assert judge(replace(claim, controls=()), Settings()).verdict == "refuted"


def test_nan_is_a_wrong_answer_and_not_an_error(monkeypatch):
    monkeypatch.setattr(fast, "medians", lambda problem, grid, ranks: np.full(len(problem.y), np.nan))
    assert judge(algorithm_1.algorithm, Settings()).verdict == "refuted"
