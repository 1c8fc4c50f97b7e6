"""Worker processes, here and on a Dask cluster: the same results, the same limits, and none left behind."""

import os
import signal
import socket
import threading
from unittest import mock

import pytest
from engine.commands import call, results_in, write_claims
from run.processes import HANGING, hanging, is_alive, until

from verify.cli import check
from verify.run import executors

ON_LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
EVERY_KIND = """
from pathlib import Path
from verify import enumerated
from verify.statistical import faster, rate_claim

with Path(__file__).with_name("parents").open("a") as log:
    print(os.getpid(), os.getppid(), file=log)

@claim("mine/searched", given=PAIR, controls=[shrunk(0.9)])
def searched(a, b): return at_most(a * b, (a * a + b * b) / 2)

@claim("mine/false", given=PAIR, expect="refuted")
def false(a, b): return at_most(a, b)

@enumerated("mine/listed", cases=lambda: ({"n": n} for n in range(9)), complete=True)
def listed(n): return at_most(n, 2**n)

@rate_claim("mine/rate", exponent=-0.5, controls=[faster(1)], ladder=[10, 1000], replicates=40)
def rate(rng, n): return abs(rng.normal(size=n).mean())
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    from distributed import LocalCluster

    folder = tmp_path_factory.mktemp("dask")
    with LocalCluster(n_workers=2, threads_per_worker=1, local_directory=folder, **ON_LOOPBACK) as cluster:
        yield cluster


def results(capsys, claims, *options):
    call(capsys, "check", "--claims", claims, "--out", claims.parent / "out", *options)
    return {id: result | {"seconds": 0} for id, result in results_in(claims.parent / "out").items()}


def test_every_kind_of_claim_runs_on_the_cluster_with_the_local_result(cluster, tmp_path, capsys):
    claims = write_claims(tmp_path / "claims.py", EVERY_KIND)
    remote = results(capsys, claims, "--scheduler", cluster.scheduler_address)
    loaded = [tuple(map(int, line.split())) for line in (tmp_path / "parents").read_text().splitlines()]
    workers = {pid: parent for pid, parent in loaded if pid != os.getpid()}
    assert set(workers.values()) == {nanny.pid for nanny in cluster.workers.values()}
    assert not any(map(is_alive, workers))
    assert [result["verdict"] for result in remote.values()] == ["refuted", "proved", "survived", "survived"]
    assert remote == results(capsys, claims)


def test_the_cluster_sees_an_edit_without_a_restart(cluster, tmp_path, capsys):
    for bound, verdict in ((11, "survived"), (9.5, "refuted")):
        source = f'@claim("mine/edited", given=PAIR)\ndef body(a, b): return at_most(a, {bound})'
        claims = write_claims(tmp_path / "claims.py", source)
        assert (
            results(capsys, claims, "--scheduler", cluster.scheduler_address)["mine/edited"]["verdict"]
            == verdict
        )


def test_the_cluster_keeps_time_limits_and_outlives_a_crash(cluster, tmp_path, capsys):
    crash = '@claim("mine/crash", given=PAIR)\ndef body(a, b): os._exit(3)'
    claims = write_claims(tmp_path / "claims.py", HANGING + crash)
    found = results(capsys, claims, "--scheduler", cluster.scheduler_address, "--timeout", 4)
    assert "timed out after 4 s" in found["mine/hang"]["reason"]
    assert "exit code 3" in found["mine/crash"]["reason"]
    until(lambda: not any(is_alive(int(pid)) for pid in (tmp_path / "pids").read_text().split()), 10)


def test_a_worker_that_finds_other_code_is_refused(tmp_path, capsys):
    editing = (
        'open(__file__, "a").write("#")\n@claim("mine/a", given=PAIR)\ndef f(a, b): return at_most(a, 11)\n'
    )
    refused = call(capsys, "check", "--claims", write_claims(tmp_path / "c.py", editing), "--out", tmp_path)
    assert (refused.status, "other code" in refused.err) == (2, True)


def test_an_absent_scheduler_is_a_wrong_call(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        refused = call(capsys, "check", "--out", tmp_path, "--scheduler", address)
    assert (refused.status, "no Dask scheduler" in refused.err) == (2, True)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT", "SIGKILL"])
@pytest.mark.parametrize("command", ["check --claims claims.py", "audit alo claims.py:subject"])
def test_no_process_outlives_a_signal(tmp_path, command, name):
    write_claims(tmp_path / "claims.py", HANGING)
    with hanging(tmp_path, *command.split()) as (run, pids):
        run.send_signal(number := getattr(signal, name))
        assert run.wait(60) == (-number if name == "SIGKILL" else 128 + number)
        until(lambda: not any(map(is_alive, pids)), 10)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_frees_the_cluster(cluster, tmp_path, ending):
    write_claims(tmp_path / "claims.py", HANGING)
    options = ["--claims", "claims.py", "--scheduler", cluster.scheduler_address]
    with hanging(tmp_path, "check", *options) as (run, pids):
        run.send_signal(ending)
        until(lambda: not any(map(is_alive, pids)), 20)


def test_a_cluster_that_loses_its_last_worker_ends_the_run(tmp_path, capsys, monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(executors, "IDLE_SECONDS", 1)
    claims = write_claims(tmp_path / "claims.py", HANGING)
    with LocalCluster(n_workers=1, threads_per_worker=1, local_directory=tmp_path, **ON_LOOPBACK) as small:
        threading.Thread(target=lambda: (until((tmp_path / "pids").exists), small.scale(0))).start()
        options = ["--out", tmp_path / "out", "--scheduler", small.scheduler_address]
        lost = call(capsys, "check", "--claims", claims, *options)
    assert (lost.status, "lost the cluster" in lost.err) == (2, True)
    assert list(results_in(tmp_path / "out")) == ["unfinished"]


def test_the_order_of_a_set_is_the_same_in_every_run(tmp_path, capsys, monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    source = '@claim("mine/set", given={"s": st.sampled_from(list(set("abcdefghijk")))})\n'
    claims = write_claims(tmp_path / "claims.py", source + "def body(s): return at_most(hash(s), -2**63)")
    assert results(capsys, claims) == results(capsys, claims)


def test_the_default_number_of_jobs_follows_a_containers_quota(tmp_path, capsys, monkeypatch):
    real_open, real_exists, quota = open, os.path.exists, "/sys/fs/cgroup/cpu.max"
    (tmp_path / "cpu.max").write_text("100000 100000")
    monkeypatch.setattr("os.path.exists", lambda path: path == quota or real_exists(path))
    monkeypatch.setattr(
        "builtins.open",
        lambda path, *a, **k: real_open(tmp_path / "cpu.max" if path == quota else path, *a, **k),
    )
    monkeypatch.setattr(check, "on_this_machine", started := mock.Mock(wraps=check.on_this_machine))
    call(capsys, "check", "mlsa/corollary-6.1/constant-104", "--out", tmp_path / "out")
    assert started.call_args.args[1] == 1


def test_a_body_that_raises_keyboard_interrupt_is_one_error(tmp_path, capsys):
    source = """
    from verify.statistical import rate_claim
    @claim("mine/searched", given=PAIR)
    def body(a, b): raise KeyboardInterrupt
    @rate_claim("mine/sampled", exponent=0)
    def body(rng, n): raise KeyboardInterrupt
    @claim("mine/true", given=PAIR)
    def body(a, b): return at_most(a, 11)
    """
    found = results(capsys, write_claims(tmp_path / "claims.py", source), "--jobs", 1)
    assert [result["verdict"] for result in found.values()] == ["error", "error", "survived"]
    assert "KeyboardInterrupt" in found["mine/searched"]["reason"]


@pytest.mark.parametrize("text", [r"\ud800", r"\ud83d\ude00"])
def test_a_counterexample_with_surrogates_is_reported_and_replays(tmp_path, capsys, text):
    source = f"""
    @claim("mine/text", given={{"text": st.sampled_from(["", "{text}"])}})
    def body(text): return {{text: at_most(len(text), len("{text}") - 1)}}
    """
    claims = write_claims(tmp_path / "claims.py", source)
    certificate = tmp_path / "out" / results(capsys, claims)["mine/text"]["certificate"]
    replayed = call(capsys, "replay", certificate, "--claims", claims)
    assert (replayed.status, text in replayed.out) == (0, True)
