"""`check` and pytest on statistical claims: workers, clusters, failures and resuming."""

import json
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
from engine.commands import call, results_in, write_claims

from verify.checkers.judge import judge
from verify.checkers.statistical.study import with_budget_divided
from verify.claims.loading import load_claims
from verify.claims.settings import Settings
from verify.run import replicates
from verify.run.journal import NAME, Journal

SHARED = """
from pathlib import Path
from verify.statistical import faster, rate_claim

def normal(rng, n):
    with Path(__file__).with_name("draws.log").open("a") as log:
        log.write(".")
    return rng.normal(size=n)

SIZES = {"given": normal, "ladder": [10, 1000], "replicates": 40}

@rate_claim("mine/mean", exponent=-0.5, controls=[faster(1)], **SIZES)
def mean(x):
    return abs(x.mean())

@rate_claim("mine/norm", exponent=1, **SIZES)
def norm(x):
    return x @ x
"""
DRAWS = 2 * 40
ERRATUM = """
@claim("mine/false", given=PAIR, expect="refuted")
def false(a, b):
    return at_most(a, b)
"""


def check(capsys, claims, *options):
    out = claims.parent / "out"
    return call(capsys, "check", "--claims", claims, "--out", out, "--timeout", 300, *options)


def details(claims):
    return {id: result["details"] for id, result in results_in(claims.parent / "out").items()}


def details_in_this_process(claims):
    loaded = load_claims(claims)
    return {claim.id: judge(claim, with_budget_divided(Settings(), loaded)).details for claim in loaded}


def draws(claims):
    return len(claims.with_name("draws.log").read_text())


@pytest.mark.parametrize("jobs", [1, 3])
def test_any_number_of_workers_gives_the_same_result_from_shared_draws(tmp_path, capsys, jobs):
    claims = write_claims(tmp_path / "claims.py", SHARED)
    assert check(capsys, claims, "--jobs", jobs).status == 0
    assert draws(claims) == DRAWS
    assert details(claims) == details_in_this_process(claims)


def test_a_cluster_gives_the_same_result_and_refuses_stale_code(tmp_path, capsys):
    from distributed import LocalCluster

    claims = write_claims(tmp_path / "claims.py", SHARED)
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with LocalCluster(n_workers=1, threads_per_worker=2, **on_loopback) as cluster:
        assert check(capsys, claims, "--scheduler", cluster.scheduler_address).status == 0
        assert details(claims) == details_in_this_process(claims)
        write_claims(claims, SHARED.replace("x @ x", "2 * x @ x"))
        stale = check(capsys, claims, "--scheduler", cluster.scheduler_address)
    assert stale.status == 2
    assert "restart" in stale.err


def test_an_absent_scheduler_is_a_wrong_call(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(replicates, "CONNECT_SECONDS", 0.3)
    claims = write_claims(tmp_path / "claims.py", SHARED)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        refused = check(capsys, claims, "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert refused.status == 2
    assert "no Dask scheduler" in refused.err


@pytest.mark.parametrize("chance", ["0", "1", "nan"])
def test_an_impossible_budget_is_a_wrong_call(tmp_path, capsys, chance):
    refused = check(capsys, write_claims(tmp_path / "claims.py", SHARED), "--false-alarm", chance)
    assert refused.status == 2
    assert "false-alarm budget" in refused.err


def test_a_crash_spares_the_claim_that_shares_its_draws(tmp_path, capsys):
    claims = write_claims(tmp_path / "claims.py", SHARED.replace("return x @ x", "os._exit(3)"))
    assert check(capsys, claims, "--jobs", 1).status == 1
    results = results_in(tmp_path / "out")
    assert results["mine/mean"]["verdict"] == "survived"
    assert results["mine/norm"]["reason"].startswith("crashed")


def test_a_hang_times_out(tmp_path, capsys):
    claims = write_claims(tmp_path / "claims.py", SHARED.replace("return x @ x", "time.sleep(600)"))
    assert check(capsys, claims, "mine/norm", "--jobs", 1, "--timeout", 1).status == 1
    assert "timed out" in results_in(tmp_path / "out")["mine/norm"]["reason"]


def test_an_interrupted_run_goes_on_from_its_finished_results(tmp_path, capsys, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    claims = write_claims(tmp_path / "claims.py", SHARED + ERRATUM)
    with monkeypatch.context() as patch:
        patch.setattr(replicates.Pool, "judge", interrupt)
        assert check(capsys, claims, "--jobs", 1).status == 130
    with (tmp_path / "out" / NAME).open("a") as journal:
        journal.write('{"key": {"cut sho')
    assert "resuming: 1 of 3" in check(capsys, claims, "--jobs", 1, "--resume").err
    report = (tmp_path / "out" / "report.json").read_text(encoding="utf-8")
    assert json.loads(report)["passed"]
    assert "resuming: 3 of 3" in check(capsys, claims, "--resume").err
    assert (tmp_path / "out" / "report.json").read_text(encoding="utf-8") == report
    assert draws(claims) == DRAWS


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"timeout": 5},
        {"seed": 1},
        {"profile": "ci"},
        {"fresh": True},
        {"false_alarm": 0.01},
        {"statistical_claims": 2},
        "claims/claims.py",
        "claims/neighbour.py",
        "claims/certificates/stored.json",
        "project/code_under_test.py",
    ],
    ids=str,
)
def test_a_saved_result_is_reused_only_under_the_same_settings_and_code(tmp_path, monkeypatch, change):
    (tmp_path / "project").mkdir()
    (tmp_path / "project/code_under_test.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path / "project")
    sys.modules.pop("code_under_test", None)
    claims = load_claims(write_claims(tmp_path / "claims/claims.py", "import code_under_test" + SHARED))
    result = judge(claims[1], Settings())
    Journal(tmp_path, claims, Settings(), resume=False).add(result)
    if isinstance(change, str):
        (tmp_path / change).parent.mkdir(exist_ok=True)
        with (tmp_path / change).open("a") as file:
            file.write("\n")
    settings = Settings() if isinstance(change, str) else Settings(**change)
    expected = {result.id: result} if change in ({}, {"timeout": 5}) else {}
    assert Journal(tmp_path, claims, settings, resume=True).reusable == expected


def test_an_error_is_never_reused(tmp_path):
    claims = load_claims(write_claims(tmp_path / "claims.py", SHARED))
    failed = replace(judge(claims[1], Settings()), verdict="error")
    Journal(tmp_path, claims, Settings(), resume=False).add(failed)
    assert Journal(tmp_path, claims, Settings(), resume=True).reusable == {}


def test_pytest_shares_draws_and_fails_a_false_rate(tmp_path):
    claims = write_claims(tmp_path / "claims.py", SHARED.replace("exponent=1,", "exponent=0.5,"))
    (tmp_path / "test_mine.py").write_text("import verify\ntest_claims = verify.claim_tests('claims.py')\n")
    run = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 1 passed" in run.stdout
    assert "mine/norm: suspect" in run.stdout
    assert draws(claims) == DRAWS
