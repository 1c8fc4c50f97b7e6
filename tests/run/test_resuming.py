"""`--resume` keeps a result only while all that it came from is unchanged."""

from dataclasses import replace

import pytest
from engine.commands import call, results_in, write_claims

from verify.claims.results import Result
from verify.claims.settings import Settings
from verify.run import journal
from verify.run.journal import NAME, Journal

RESULT = Result(id="mine/a", verdict="survived")
LISTED = """
import importlib, json, runpy
from pathlib import Path
from verify import enumerated
PROJECT = Path(__file__).parents[1]

@enumerated("mine/listed", cases=lambda: ({"n": n} for n in range(5)), complete=True)
def listed(n):
    %s
    return at_most(n, BOUND)

@claim("mine/false", given=PAIR, expect="refuted")
def false(a, b): return at_most(a, b)
"""


def check(capsys, *options):
    return call(capsys, "check", "--claims", "claims", "--out", "out", "--jobs", 1, *options)


@pytest.mark.parametrize(
    ("reading", "file"),
    [
        ("from bound import BOUND", "bound.py"),
        ("from deep.bound import BOUND", "deep/bound.py"),
        ("BOUND = runpy.run_path(PROJECT / 'bound.py')['BOUND']", "bound.py"),
        ("BOUND = int((PROJECT / 'bound.txt').read_text().split()[-1])", "bound.txt"),
    ],
)
def test_an_edit_to_whatever_a_body_reads_is_noticed(tmp_path, capsys, monkeypatch, reading, file):
    monkeypatch.chdir(tmp_path)
    write_claims(tmp_path / "claims/claims.py", LISTED % reading)
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("BOUND = 10")
    check(capsys)
    before = results_in(tmp_path / "out")
    assert before["mine/listed"]["verdict"] in ("proved", "survived")
    for _ in range(2):
        assert "resuming: 2 of 2" in check(capsys, "--resume").err
    assert results_in(tmp_path / "out") == before
    assert (tmp_path / "out" / before["mine/false"]["certificate"]).exists()
    (tmp_path / file).write_text("BOUND = 2")
    assert "resuming: 0 of 2" in check(capsys, "--resume").err
    assert results_in(tmp_path / "out")["mine/listed"]["verdict"] in ("refuted", "suspect")


@pytest.mark.parametrize("change", ["a new file", "another folder", "bytecode elsewhere"])
def test_other_ways_to_reach_other_data_are_noticed(tmp_path, capsys, monkeypatch, change):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path / "bytecode"))
    reading = "import bound; BOUND = bound.BOUND - len(list(Path('data').glob('*.txt')))"
    write_claims(tmp_path / "claims/claims.py", (LISTED % reading).replace(", complete=True", ""))
    (tmp_path / "bound.py").write_text("BOUND = 10")
    (tmp_path / "data").mkdir()
    where = ["--claims", tmp_path / "claims", "--out", tmp_path / "out", "mine/listed"]
    for _ in range(2):
        check(capsys, *where)
    assert "resuming: 1 of 1" in check(capsys, *where, "--resume").err
    if change == "another folder":
        monkeypatch.chdir(tmp_path / "data")
    else:
        (tmp_path / ("data/new.txt" if change == "a new file" else "bound.py")).write_text("BOUND = 2")
    assert "resuming: 0 of 1" in check(capsys, *where, "--resume").err


def test_a_journal_that_was_cut_short_gives_what_it_holds(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_claims(tmp_path / "claims/claims.py", LISTED % "BOUND = 9")
    check(capsys, "mine/false")
    with (tmp_path / "out" / NAME).open("a") as file:
        file.write('{"key": {"cut sho')
    assert "resuming: 1 of 2" in check(capsys, "--resume").err
    assert "resuming: 2 of 2" in check(capsys, "--resume").err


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
    ],
    ids=str,
)
def test_a_result_is_reused_only_under_the_same_settings(tmp_path, change):
    Journal(tmp_path, "code", Settings(), resume=False).add(RESULT)
    expected = {RESULT.id: RESULT} if change in ({}, {"timeout": 5}) else {}
    assert Journal(tmp_path, "code", Settings(**change), resume=True).reusable == expected


def test_a_result_is_reused_only_with_the_same_code_and_libraries(tmp_path, monkeypatch):
    Journal(tmp_path, "code", Settings(), resume=False).add(RESULT)
    assert Journal(tmp_path, "other code", Settings(), resume=True).reusable == {}
    before = journal.libraries_digest()
    (tmp_path / "mine-1.0.dist-info").mkdir()
    (tmp_path / "mine-1.0.dist-info/RECORD").write_text("mine.py,sha256=abc,3")
    monkeypatch.syspath_prepend(tmp_path)
    assert journal.libraries_digest() != before
    assert Journal(tmp_path, "code", Settings(), resume=True).reusable == {}


def test_an_error_is_never_reused(tmp_path):
    Journal(tmp_path, "code", Settings(), resume=False).add(replace(RESULT, verdict="error"))
    assert Journal(tmp_path, "code", Settings(), resume=True).reusable == {}
