"""`audit`, `vectors` and the pytest form, as a user calls them."""

import json
import shlex
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from audit.right_subjects import mlsa_by_sorting, ridge_in_the_dual
from engine.commands import call, results_in

from verify import InputError, audit_tests
from verify.audit import audit
from verify.audit.tasks import TASKS

RIDGE = """
import os, sys, time
import numpy as np

def ridge(X, y, l2):
    H = X @ np.linalg.solve(X.T @ X + l2 * np.eye(X.shape[1]), X.T)
    return y - (y - H @ y) / (1 - H.diagonal())

def doubled(X, y, l2):
    return ridge(X, y, 2 * l2)
"""
SERVER = """
import json
print("starting up")
input()
print(json.dumps({"arguments": ["l2"]}), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    assert set(request) == {"id", "arguments"} and set(request["arguments"]) == {"X", "y", "l2"}
    result = ridge(**{name: np.array(value) for name, value in request["arguments"].items()})
    print(json.dumps({"id": request["id"], "result": result.tolist()}), flush=True)
"""


@pytest.fixture
def run(tmp_path, capsys, monkeypatch, few_cases):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, source=""):
        (tmp_path / "mine.py").write_text(RIDGE + textwrap.dedent(source), encoding="utf-8")
        outcome = call(capsys, "audit", *arguments, "--out", "out")
        if outcome.status != 2:
            outcome.results = {k.rpartition("/")[2]: v for k, v in results_in(tmp_path / "out").items()}
        return outcome

    return run


def test_a_noisy_right_subject_passes_on_the_users_data_too(run, tmp_path):
    table = np.random.default_rng(0).normal(size=(30, 4)) * [1, 1000, 0.01, 1]
    np.savetxt(tmp_path / "table.csv", table, delimiter=",", header="a,b,c,price", comments="")
    source = """
        def noisy(X, y, l2):
            os.write(1, b'{"id": 1, "result": 0}')
            return ridge(X, y, l2)
    """
    options = ["--python", sys.executable, "--data", "table.csv", "--target", "price"]
    outcome = run("alo", "mine.py:noisy", *options, source=source)
    assert outcome.status == 0
    assert outcome.results["data"]["informative"] > 0
    assert "Distance from true leave-one-out" in outcome.out


def test_a_fault_that_only_the_users_data_shows(few_cases):
    def ridge(X, y, l2):
        return ridge_in_the_dual(X, y, l2 * (1 + (len(y) == 77)))

    rng = np.random.default_rng(0)
    report = audit("loo", ridge, data=(rng.normal(size=(77, 2)), rng.normal(size=77)))
    assert [result.id for result in report.results if not result.as_expected] == ["audit/loo/data"]


def test_a_command_is_never_sent_an_answer(run):
    assert run("alo", "--command", shlex.join([sys.executable, "mine.py"]), source=SERVER).status == 0


def test_a_failure_is_small_and_its_snippet_passes_once_the_code_is_fixed(run, tmp_path):
    outcome = run("alo", "mine.py:doubled")
    details = outcome.results["agreement"]["details"]
    assert outcome.status == 1
    assert [entry["fault"] for entry in details["diagnosis"]] == ["ridge-doubled"]
    assert np.size(details["input"]["X"]) <= 6
    assert details["actual"] != pytest.approx(details["expected"])
    exec(details["snippet"], snippet := {})
    with pytest.raises(AssertionError):
        snippet["test_audit_finding"]()
    (tmp_path / "mine.py").write_text(RIDGE.replace("2 * l2", "l2"), encoding="utf-8")
    snippet["test_audit_finding"]()


@pytest.mark.parametrize(
    ("body", "verdict", "cause"),
    [
        ("os._exit(3)", "error", "exited with status 3"),
        ("time.sleep(600)", "error", "timed out"),
        ("return y * np.nan", "error", "nan at index 0"),
        ("return y[1:]", "error", "values, not"),
        ("return 1 / 0", "error", "ZeroDivisionError"),
        ("raise NotImplementedError", "inconclusive", "declined"),
        ("return ridge(X, y, l2) + np.random.rand(len(y))", "inconclusive", "--randomised"),
    ],
)
def test_a_subject_that_misbehaves_is_a_finding(run, body, verdict, cause):
    timeout = 0.2 if "sleep" in body else 60
    outcome = run("alo", "mine.py:bad", "--timeout", timeout, source=f"def bad(X, y, l2): {body}")
    assert (outcome.status, outcome.results["agreement"]["verdict"]) == (1, verdict)
    assert cause in outcome.results["agreement"]["reason"]


def test_a_parameter_under_another_name_is_pointed_out(run):
    outcome = run("alo", "mine.py:other", source="def other(X, y, alpha=1.0): return ridge(X, y, alpha)")
    assert "knows nothing of alpha" in outcome.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("alo", "name one subject"),
        ("alo missing.py:f", "no file missing.py"),
        ("alo mine.py:absent", "absent"),
        ("alo mine.py:needy", "requires 'alpha'"),
        ("alo mine.py:ridge --fixed loss=hinge", "hinge"),
        ("alo mine.py:ridge --rtol 2", "between 0 and 1"),
        ("alo mine.py:ridge --target y", "--data"),
        ("alo mine.py:ridge --data missing.csv --target y", "missing.csv"),
        ("alo --command ./no-such-program", "cannot run"),
    ],
)
def test_a_wrong_call_names_its_cause(run, arguments, cause):
    outcome = run(*arguments.split(), source="def needy(X, y, alpha): pass")
    assert outcome.status == 2
    assert cause in outcome.err


def test_expected_failures_are_strict_in_pytest(tmp_path):
    source = """
        from verify import audit_tests
        test_it = audit_tests("alo", doubled, expected_failures=["agreement", "units"])
    """
    (tmp_path / "test_mine.py").write_text(RIDGE + textwrap.dedent(source), encoding="utf-8")
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 2 passed, 1 skipped, 1 xfailed" in done.stdout
    assert "XPASS(strict)" in done.stdout


def test_an_unknown_expected_failure_is_refused():
    with pytest.raises(InputError, match="no check 'speed'"):
        audit_tests("alo", "mine.py:ridge", expected_failures=["speed"])


def test_vectors_pass_right_code_and_catch_the_faults_that_they_name(capsys):
    def holds(case, compute):
        arguments = {k: np.array(v) if isinstance(v, list) else v for k, v in case["arguments"].items()}
        result = compute(arguments)
        result, tolerance = getattr(result, "low", result), np.array(case["tolerance"])
        return ((case["low"] - tolerance <= result) & (result <= case["high"] + tolerance)).all()

    cases = {case["id"]: case for case in json.loads(call(capsys, "vectors", "mlsa").out)["cases"]}
    assert all(holds(case, lambda a: mlsa_by_sorting(**a)) for case in cases.values())
    for fault in TASKS["mlsa"].faults:
        assert not holds(cases[f"mlsa/catches/{fault.name}"], fault.compute)


def test_vectors_keep_to_the_chosen_options(capsys, tmp_path, few_cases):
    path = tmp_path / "vectors.json"
    call(capsys, "vectors", "alo", "--arguments", "l2", "--fixed", "intercept=true", "--out", path)
    cases = json.loads(path.read_text(encoding="utf-8"))["cases"]
    assert {name for case in cases for name in case["arguments"]} == {"X", "y", "l2"}
    assert "alo/catches/intercept-left-out" in [case["id"] for case in cases]
