"""`check`, `list`, `show` and `replay`, and claims under pytest, from the outside."""

import json
import subprocess
import sys

import pytest
from engine.commands import call, results_in, write_claims

ERRATUM = '''
@claim("mine/too-good", given=PAIR, expect="refuted", conditions=["a and b are not negative."])
def too_good(a, b):
    """The geometric mean is at most 0.49 (a + b), see h[i] <b>."""
    return at_most(np.sqrt(a * b), 0.49 * (a + b))

@claim("mine/too-good/repaired", given=PAIR, repairs="mine/too-good", controls=[shrunk(0.99)])
def am_gm(a, b):
    """The geometric mean is at most the arithmetic mean."""
    return at_most(np.sqrt(a * b), (a + b) / 2)
'''


@pytest.fixture
def claims(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_claims(tmp_path / "claims.py", ERRATUM)


def test_life_of_an_erratum(claims, tmp_path, capsys):
    out, stored = tmp_path / "reports/latest", tmp_path / "certificates/mine~too-good.json"
    first = call(capsys, "check", "--claims", claims, "--store", "--jobs", 1)
    assert first.status == 0
    assert "loo-verify replay" in first.out
    result = results_in(out)["mine/too-good"]
    assert (result["verdict"], result["evidence"], result["found_by"]) == ("refuted", "exact", "search")
    assert not (tmp_path / ".hypothesis").exists()

    shown = call(capsys, "show", "mine/too-good", "--claims", claims).out
    for text in ("h[i] <b>", "a and b are not negative", "a = 1.0", "1 > 0.98", "the arithmetic mean"):
        assert text in shown

    assert call(capsys, "check", "--claims", claims, "--jobs", 1).status == 0
    assert results_in(out)["mine/too-good"]["found_by"] == "stored"

    certificate = json.loads((out / result["certificate"]).read_text(encoding="utf-8"))
    stored.write_text(json.dumps({**certificate, "lhs": "123456"}))
    replayed = call(capsys, "replay", stored, "--claims", claims)
    assert replayed.status == 0
    assert "1 > 0.98" in replayed.out
    assert "123456" not in replayed.out

    stored.write_text(json.dumps({**certificate, "inputs": {"a": 1.0, "b": 9.0}}))
    replayed = call(capsys, "replay", stored, "--claims", claims)
    assert replayed.status == 1
    assert "NOT confirmed" in replayed.out
    tampered = call(capsys, "check", "--claims", claims, "--jobs", 1)
    assert tampered.status == 1
    assert "mine~too-good.json no longer refutes it: the claim holds" in tampered.out

    assert call(capsys, "check", "--claims", claims, "--fresh", "--jobs", 1).status == 0


def test_each_failure_is_named_and_spares_the_other_claims(tmp_path, capsys):
    source = """
    @claim("mine/crash", given=PAIR)
    def body(a, b): os._exit(3)
    @claim("mine/hang", given=PAIR)
    def body(a, b): time.sleep(3600)
    @claim("mine/nan", given=PAIR)
    def body(a, b): return at_most(math.nan, 1)
    @claim("mine/vacuous", given=PAIR, effort=0.2)
    def body(a, b): return at_most(a, 11, informative=False)
    @claim("mine/loose-control", given=PAIR, effort=0.2, controls=[shrunk(0.99)])
    def body(a, b): return at_most(a, 11)
    @claim("mine/mended", given=PAIR, effort=0.2, expect="refuted")
    def body(a, b): return at_most(a, 11)
    @claim("mine/true", given=PAIR, effort=0.2)
    def body(a, b): return at_most(a, 11)
    """
    claims = write_claims(tmp_path / "claims.py", source)
    run = call(capsys, "check", "--claims", claims, "--timeout", 8, "--out", tmp_path)
    assert run.status == 1
    causes = {
        "crash": ("error", "exit code 3"),
        "hang": ("error", "timed out"),
        "nan": ("error", "NaN"),
        "vacuous": ("inconclusive", "vacuous"),
        "loose-control": ("inconclusive", "was not refuted"),
        "mended": ("survived", "expected to be refuted"),
        "true": ("survived", ""),
    }
    for name, (verdict, cause) in causes.items():
        result = results_in(tmp_path)[f"mine/{name}"]
        assert result["verdict"] == verdict
        assert cause in result["reason"]
        assert cause in run.out
    assert "No controls" in run.out
    assert "FAILED: 6 not as expected" in run.out


def test_results_do_not_depend_on_the_number_of_workers(claims, tmp_path, capsys):
    def results(jobs):
        call(capsys, "check", "--claims", claims, "--jobs", jobs, "--seed", 5, "--out", tmp_path / "out")
        return [{**result, "seconds": 0} for result in results_in(tmp_path / "out").values()]

    assert results(1) == results(2)


def test_folder_with_any_layout(tmp_path, capsys):
    def declare(id, imports=""):
        return f"{imports}\n@claim({id!r}, given=PAIR)\ndef body(a, b): return at_most(a, 11)\n"

    folder = tmp_path / "properties"
    write_claims(folder / "shared_bounds.py", declare("mine/shared"))
    write_claims(folder / "lemma_4.1.py", declare("mine/lemma-4.1", "from . import shared_bounds"))
    write_claims(folder / "deep/lemma-10.py", declare("mine/lemma-10", "from shared_bounds import body"))
    write_claims(folder / "test_all.py", "from verify import claim_tests\ntest = claim_tests('.')")
    listed = call(capsys, "list", "--claims", folder).out.split()
    assert [word for word in listed if "/" in word] == ["mine/lemma-4.1", "mine/lemma-10", "mine/shared"]


def test_a_claim_imported_from_a_neighbour_can_import_another_when_it_runs(tmp_path, capsys):
    lemma = '@claim("mine/late", given=PAIR)\ndef late(a, b):\n import late_bound\n return at_most(a, 11)'
    write_claims(tmp_path / "late_lemma.py", lemma)
    (tmp_path / "late_bound.py").write_text("")
    claims = write_claims(tmp_path / "claims.py", "from late_lemma import late")
    assert call(capsys, "check", "--claims", claims, "--out", tmp_path / "out").status == 0


def test_claim_on_a_borrowed_body_belongs_to_the_file_that_declares_it(tmp_path, capsys):
    source = """
    from verify import enumerated
    from verify.properties.mlsa.corollary_4_1 import for_stumps
    enumerated("mine/borrowed", cases=list)(for_stumps)
    """
    assert "mine/borrowed" in call(capsys, "list", "--claims", write_claims(tmp_path / "c.py", source)).out
    assert "mine/borrowed" not in call(capsys, "list").out


@pytest.mark.parametrize(
    ("source", "arguments", "cause"),
    [
        (ERRATUM, ["check", "mine/to-good"], "Did you mean mine/too-good?"),
        (ERRATUM, ["list", "mine", "other"], "no claim matches 'other'"),
        (ERRATUM, ["show", "nothing"], "no claim matches 'nothing'"),
        (ERRATUM, ["replay", "missing.json"], "cannot read the certificate"),
        (ERRATUM, ["check", "--out", "claims.py"], "output folder"),
        (ERRATUM, ["check", "--jobs", "0"], "must be positive"),
        (ERRATUM + ERRATUM, ["list"], "two claims have the id"),
        ("", ["check"], "no claims in"),
        ("import no_such_module", ["check"], "No module named 'no_such_module' (claims.py, line 7)"),
        ("def broken(:", ["check"], "SyntaxError"),
        ("raise SystemExit(0)", ["check"], "cannot import"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_wrong_call_gets_one_message_and_status_2(claims, capsys, source, arguments, cause):
    run = call(capsys, *arguments, "--claims", write_claims(claims, source))
    assert run.status == 2
    assert cause in run.err
    assert "Traceback" not in run.err


def test_one_line_runs_claims_under_pytest(claims, tmp_path):
    write_claims(tmp_path / "false.py", '@claim("mine/false", given=PAIR)\ndef f(a, b): return at_most(a, 9)')
    (tmp_path / "test_it.py").write_text("import verify\ntest = verify.claim_tests('claims.py', 'false.py')")
    run = subprocess.run([sys.executable, "-m", "pytest", "-v", "test_it.py"], capture_output=True, text=True)
    assert "test[mine/too-good/repaired] PASSED" in run.stdout
    assert "mine/false: refuted, expected survived" in run.stdout
    assert "1 failed, 2 passed" in run.stdout


def test_listing_the_bundled_claims_imports_nothing_heavy():
    script = "import sys; from verify.cli.main import main; main(['list']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    heavy = ("scipy.", "sympy.", "numba.", "z3.", "joblib.", "mpmath.", "_pytest.")
    assert [name for name in loaded.stdout.splitlines()[-1].split() if name.startswith(heavy)] == []
