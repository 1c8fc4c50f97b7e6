"""No command replaces or deletes a file that it did not write, and `--out` never holds a stale run."""

import hashlib
import json
import signal
from pathlib import Path

import pytest
from engine.commands import call, results_in, write_claims
from run.processes import HANGING, hanging

CLAIMS = """
@claim("mine/false", given=PAIR, expect="refuted")
def false(a, b): return at_most(a, b)

@claim("mine/true", given=PAIR, effort=0.2)
def true(a, b): return at_most(a, 11)
"""
CHECK = ["check", "--claims", "claims.py", "--jobs", "1"]
DATA = ["data", "mlsa", "table.csv", "--target", "y"]
CERTIFICATE = "certificates/mine~false.json"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_claims(tmp_path / "claims.py", CLAIMS)
    rows = [f"{k % 7 + 0.5},{k % 7 + k % 2},{k % 7 + k % 3 / 2}" for k in range(40)]
    Path("table.csv").write_text("\n".join(["a,b,y", *rows]))


def files(folder="."):
    found = (file for file in Path(folder).rglob("*") if file.is_file() and "__pycache__" not in file.parts)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in found if file.name[0] != "."}


def put(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        *(([*CHECK, "--out", "."], name) for name in ("report.json", "report.html", "finished.jsonl")),
        ([*CHECK, "--out", "out"], f"out/{CERTIFICATE}"),
        ([*CHECK, "--out", "out"], "out/certificates"),
        ([*CHECK, "--fresh", "--store"], CERTIFICATE),
        ([*DATA, "--out", "."], "predictions.csv"),
        ([*DATA, "--out", "."], "report.md"),
        (["audit", "alo", "claims.py:true", "--out", "."], "junit.xml"),
        (["vectors", "mlsa", "--out", "vectors.json"], "vectors.json"),
    ],
)
@pytest.mark.parametrize("text", ["# loo-verify check\n\n**My notes**", '{"format": 1, "id": "mine/false"}'])
def test_a_file_of_the_users_is_refused_and_nothing_changes(capsys, arguments, name, text):
    put(name, text)
    before = files()
    refused = call(capsys, *arguments)
    assert (refused.status, Path(name).name in refused.err) == (2, True)
    assert files() == before


def test_an_input_is_never_replaced_or_deleted_even_if_we_wrote_it(capsys):
    assert call(capsys, *DATA, "--out", "out").status == 0
    written = Path("out/predictions.csv").read_bytes()
    reading = ["out/predictions.csv", "--target", "target", "--drop", "row", "--out", "out"]
    refused = call(capsys, "data", "mlsa", *reading)
    assert (refused.status, "input" in refused.err) == (2, True)
    assert call(capsys, "data", "alo", *reading).status == 0
    assert Path("out/predictions.csv").read_bytes() == written
    assert call(capsys, *DATA, "--out", "out").status == 0


def test_an_edited_report_is_the_users(capsys):
    call(capsys, *DATA, "--out", "out")
    put("out/report.md", Path("out/report.md").read_text() + "My remarks.")
    assert call(capsys, *DATA, "--out", "out").status == 2
    assert Path("out/report.md").read_text().endswith("My remarks.")


def test_a_run_replaces_the_last_one_whole_and_leaves_other_files(capsys):
    call(capsys, *DATA, "--out", "out")
    call(capsys, *CHECK, "--out", "out")
    put("out/certificates/kept.json", Path("out", CERTIFICATE).read_text())
    call(capsys, *CHECK, "mine/true", "--out", "out")
    pages = {"report.md", "report.html", "junit.xml"}
    assert set(files("out")) == {*pages, "report.json", "finished.jsonl", "certificates/kept.json"}
    record = json.loads(files("out")["report.json"])
    assert record["finished"]
    assert record["files"] == {name: hashlib.sha256(files("out")[name]).hexdigest() for name in pages}


def as_released(out):
    record = json.loads(Path(out, "report.json").read_bytes())
    del record["files"], record["finished"], record["earlier"]
    put(f"{out}/report.json", json.dumps(record))


@pytest.mark.parametrize("first", [CHECK, DATA])
@pytest.mark.parametrize("unlist", [as_released, lambda out: Path(out, "report.json").unlink()])
def test_a_folder_whose_report_lists_no_files_stays_usable(capsys, first, unlist):
    call(capsys, *first, "--out", "out")
    unlist("out")
    assert call(capsys, *CHECK, "mine/true", "--out", "out").status == 0
    assert {CERTIFICATE, "predictions.csv"}.isdisjoint(files("out"))


@pytest.mark.parametrize("released", [False, True])
def test_stored_certificates_survive_reports_in_their_folder(capsys, released):
    call(capsys, *CHECK, "--store", "--out", ".")
    stored = files()[CERTIFICATE]
    if released:
        as_released(".")
    for arguments in (CHECK, [*CHECK, "--fresh", "--seed", "3"], [*CHECK, "mine/true"], DATA):
        assert call(capsys, *arguments, "--out", ".").status == 0
        assert files()[CERTIFICATE] == stored


def test_what_we_wrote_may_be_written_again_until_it_is_edited(capsys):
    for _ in range(2):
        assert call(capsys, "vectors", "mlsa", "--out", "vectors.json").status == 0
        assert call(capsys, *CHECK, "--fresh", "--store").status == 0
    put("vectors.json", Path("vectors.json").read_text().replace('"cases": [', '"cases": [{"id": "mine"}, '))
    put(CERTIFICATE, '{"format": 1, "id": "mine/false", "inputs": {"a": 2.0, "b": 1.0}}')
    assert call(capsys, "vectors", "mlsa", "--out", "vectors.json").status == 2
    assert call(capsys, *CHECK, "--fresh", "--store").status == 2


def test_a_wrong_call_leaves_the_last_run(capsys):
    call(capsys, *CHECK, "--out", "out")
    before = files("out")
    for wrong in ([*CHECK, "mine/typo"], [*CHECK, "--scheduler", ""], ["audit", "alo", "absent.py:f"]):
        assert call(capsys, *wrong, "--out", "out").status == 2
        assert files("out") == before


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_is_seen_to_be_unfinished_and_holds_its_folder_until_then(capsys, tmp_path, ending):
    call(capsys, *CHECK, "--out", "out")
    write_claims(tmp_path / "hang.py", HANGING)
    with hanging(tmp_path, "check", "--claims", "hang.py", "--out", "out") as (run, _):
        second = call(capsys, *DATA, "--out", "out")
        assert (second.status, "another run" in second.err) == (2, True)
        run.send_signal(ending)
        run.wait(60)
    left = files("out")
    assert CERTIFICATE not in left
    assert all(b"UNFINISHED" in left[name] for name in ("report.md", "report.html", "junit.xml"))
    assert [json.loads(left["report.json"])[key] for key in ("finished", "passed")] == [False, False]
    assert call(capsys, *CHECK, "--out", "out").status == 0
    assert len(results_in(tmp_path / "out")) == 2
