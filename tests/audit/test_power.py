"""Faults are caught and named, and right code passes. benchmarks/audit_power.py runs all, on 20 seeds."""

import numpy as np
import pytest
from audit import right_subjects as right
from audit import unlisted_faults as unlisted
from audit.power import diagnosed, examine

from verify import alo_predict, loo_predict
from verify.audit import audit
from verify.audit.tasks import TASKS

SOME_LINEAR_FAULTS = {
    "alo": ("intercept-left-out", "penalty-times-n-1", "gcv", "active-set-ignored", "curvature-missing"),
    "loo": ("fold-penalty-shrunk",),
}
FAULTS = [("mlsa", fault) for fault in TASKS["mlsa"].faults]
FAULTS += [(t, f) for t, names in SOME_LINEAR_FAULTS.items() for f in TASKS[t].faults if f.name in names]


def verdicts(report):
    return {result.id.rpartition("/")[2]: result.verdict for result in report.results}


def named(report):
    return [entry["fault"] for entry in report.results[0].details["diagnosis"]]


@pytest.mark.parametrize(("task", "fault"), FAULTS, ids=[f"{task}/{fault.name}" for task, fault in FAULTS])
def test_a_known_fault_is_caught_and_named(task, fault):
    failures, names = diagnosed(task, fault, 0)
    assert failures
    assert names == [fault.name]


@pytest.mark.parametrize(
    ("task", "subject"),
    [
        ("alo", unlisted.last_partial_block_is_skipped),
        ("alo", unlisted.jitter_in_absolute_units),
        ("alo", unlisted.cache_ignores_the_penalty),
        ("alo", unlisted.square_design_is_transposed),
        ("alo", unlisted.weightless_rows_are_predicted_as_zero),
        ("mlsa", unlisted.long_grids_are_thinned),
        ("mlsa", unlisted.square_table_is_transposed),
    ],
)
def test_an_unlisted_fault_is_caught(task, subject):
    assert examine(task, subject, 0)[1].failures


def test_stress_asks_for_no_penalty(few_cases):
    found = verdicts(audit("alo", unlisted.zero_penalty_becomes_the_default, stress=True))
    assert (found["agreement"], found["stress"]) == ("survived", "refuted")


@pytest.mark.parametrize(
    ("task", "subject"),
    [
        ("alo", right.ridge_that_overwrites_its_input),
        ("loo", right.ridge_in_the_dual),
        ("mlsa", right.mlsa_in_loops_with_the_lower_median),
        ("mlsa", right.mlsa_by_subtraction_with_the_midpoint),
    ],
)
def test_right_code_passes(task, subject):
    report = audit(task, subject)
    assert report.passed, report.headline


def test_a_subject_may_return_only_a_risk(few_cases):
    def wrong_risk(X, y, l2, intercept):
        return right.ridge_risk(X, y, 2 * l2, intercept)

    assert audit("alo", right.ridge_risk).passed
    assert named(audit("alo", wrong_risk)) == ["ridge-doubled"]


def test_an_unlisted_fault_gets_no_false_name():
    assert named(audit("mlsa", unlisted.only_the_best_512_hypotheses_are_kept)) == []


def test_a_fault_in_one_branch_is_named_as_such():
    report = audit("alo", unlisted.dual_path_forgets_the_weights)
    assert named(report) == ["weights-ignored"]
    assert "look for it in one branch" in report.headline
    assert "p > n" in report.results[0].details["pattern"]


def test_a_leak_fails_the_check_that_needs_no_reference(few_cases):
    def leaky(X, y, l2):
        return 0.99 * loo_predict(X, y, l2=l2) + 0.01 * y

    report = audit("loo", leaky)
    assert (verdicts(report)["held-out-label"], verdicts(report)["row-order"]) == ("refuted", "survived")
    assert named(report) == []


def test_each_linear_property_can_fail():
    def careless(X, y, l2, intercept):
        return alo_predict(X, y, l2=l2, intercept=intercept) + (X[0, 0] + y**2) / 100

    assert set(verdicts(audit("alo", careless)).values()) == {"refuted"}


def test_float32_is_a_near_miss_and_passes_at_the_advised_tolerance(few_cases):
    def single(X, y, l2):
        X, y = X.astype("f4"), y.astype("f4")
        H = X @ np.linalg.solve(X.T @ X + l2 * np.eye(X.shape[1], dtype="f4"), X.T)
        return y - (y - H @ y) / (1 - H.diagonal())

    report = audit("alo", single)
    assert "near miss" in report.headline
    assert audit("alo", single, rtol=report.results[0].details["near_miss"]).passed


def test_a_randomised_subject_is_judged_by_its_range(few_cases):
    def sketched(X, y, l2, seed=0, *, factor=1):
        H = X @ np.linalg.solve(X.T @ X + factor * l2 * np.eye(X.shape[1]), X.T)
        signs = np.random.default_rng([seed, len(y)]).choice([-1, 1], (len(y), 100))
        return y - (y - H @ y) / (1 - (H @ signs * signs).mean(axis=1).clip(0, 0.99))

    assert audit("alo", sketched, randomised=True).passed
    assert named(audit("alo", sketched, randomised=True, fixed={"factor": 2})) == ["ridge-doubled"]
