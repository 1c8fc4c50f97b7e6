"""Symbolic claims as a user meets them."""

import subprocess
import sys

import pytest
import sympy
from engine.commands import call, results_in, write_claims
from proof.attacking import attack

from verify import InputError, at_most, control, subset
from verify.checkers.judge import replay
from verify.claims.loading import find, load_claims
from verify.symbolic import assuming, integers, matrices, reals, symbolic_claim

CLAIMS = """
from verify import log
from verify.symbolic import assuming, integers, reals, symbolic_claim

@symbolic_claim("mine/square", given={"a": reals(), "b": reals()}, controls=[shrunk(0.99)])
def square(a, b):
    "2ab <= a² + b²."
    return at_most(2 * a * b, a**2 + b**2)

@symbolic_claim("mine/one", given={"h": integers(1, name="|H|")}, expect="refuted", region=lambda h: h >= 3)
def one(h):
    "1 <= log|H| for two hypotheses or more."
    assuming(h >= 2)
    return at_most(1, log(h))
"""


def test_check_then_replay(tmp_path, capsys):
    claims, out = write_claims(tmp_path / "claims.py", CLAIMS), tmp_path / "out"
    assert call(capsys, "check", "--claims", claims, "--jobs", 1, "--timeout", 600, "--out", out).status == 0
    results = results_in(out)
    assert (results["mine/square"]["verdict"], results["mine/square"]["evidence"]) == ("proved", "symbolic")
    assert results["mine/one"]["details"]["region"] == "holds for |H| ≥ 3, and fails elsewhere"

    certificate = out / results["mine/one"]["certificate"]
    replayed = call(capsys, "replay", certificate, "--claims", claims, "--timeout", 600)
    assert replayed.status == 0
    assert "holds for |H| ≥ 3" in replayed.out


@pytest.mark.parametrize(
    ("forged", "reason"),
    [
        (3, "the claim holds"),
        (1, "do not meet the claim's hypotheses"),
        *((h, "outside the claim's domain") for h in (0, {"fraction": "5/2"}, "1e999999999", [2], None)),
    ],
)
def test_a_forged_certificate_refutes_nothing(tmp_path, forged, reason):
    claim = find(load_claims(write_claims(tmp_path / "claims.py", CLAIMS)), "mine/one")
    outcome = replay(claim, {"h": forged})
    assert outcome.verdict == "inconclusive"
    assert reason in outcome.reason


def test_a_range_that_rounding_decided_proves_nothing(tmp_path):
    source = CLAIMS.replace("integers(1, name", "integers(1, int(math.log(1000, 10)), name")
    claim = find(load_claims(write_claims(tmp_path / "claims.py", source)), "mine/one")
    assert "rounding decided the range of h" in replay(claim, {"h": 2}).reason


def test_list_and_show_load_neither_sympy_nor_z3():
    script = """
import sys
from verify.cli.main import main
assert main(["list"]) == main(["show", "mlsa/corollary-5.1/plus-one"]) == 0
assert not [name for name in sys.modules if name.split(".")[0] in ("sympy", "z3")]
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: reals(2, 1), "empty"),
        (lambda: reals(above=1, below=1), "empty"),
        (lambda: reals(0, above=0), "each end of an interval once"),
        (lambda: reals(1 / 3), "short decimal"),
        (lambda: integers(0.5), "must be whole"),
        (lambda: matrices(7, 7), "from 1 to 6"),
        (lambda: matrices(2, 3, shape="symmetric"), "square"),
        (lambda: assuming(1), "belongs in the body"),
        (lambda: symbolic_claim("a/b", given={"x": (0, 1)}), "reals, integers or matrices"),
        (lambda: symbolic_claim("a/b", given={"x": reals()})(lambda y: y), "does not match"),
        (lambda: symbolic_claim("a/b", given={"x": reals()})(lambda x=1: x), "takes no default"),
        (lambda: symbolic_claim("a/b", region=lambda y: y), "region must be"),
        (lambda: symbolic_claim("a/b", controls=[control("c", given={"y": reals()})]), "not a variable"),
        (lambda: attack(lambda x: assuming(x) or at_most(x, x), x=reals()), "not a condition"),
        (lambda: attack(lambda x: at_most(x, x, error=1), x=reals()), "no error bar"),
        (lambda: attack(lambda x: subset([1], [1]), x=reals()), "at_most, less_than or equal"),
        (lambda: attack(lambda A: at_most(A, A[0, :]), A=matrices(2, 2)), "shapes"),
        (lambda: attack(lambda x: at_most(x, sympy.Symbol("y")), x=reals()), "declare it in given"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()
