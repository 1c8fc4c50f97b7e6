"""`check` and pytest on statistical claims: shared draws, and failures."""

import subprocess
import sys

import pytest
from engine.commands import call, results_in, write_claims

from verify.checkers.judge import judge
from verify.checkers.statistical.study import with_budget_divided
from verify.claims.loading import load_claims
from verify.claims.settings import Settings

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


def test_pytest_shares_draws_and_fails_a_false_rate(tmp_path):
    claims = write_claims(tmp_path / "claims.py", SHARED.replace("exponent=1,", "exponent=0.5,"))
    (tmp_path / "test_mine.py").write_text("import verify\ntest_claims = verify.claim_tests('claims.py')\n")
    run = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 1 passed" in run.stdout
    assert "mine/norm: suspect" in run.stdout
    assert draws(claims) == DRAWS
