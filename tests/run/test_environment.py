"""Our code leaves its host process as it was, and needs no folder of its own to write to."""

import signal
import subprocess
import sys
import textwrap
import time

import pytest
from engine.commands import write_claims

from verify.system.alarms import Alarm, time_limit

CLAIMS = """
from verify.statistical import rate_claim
from verify.symbolic import reals, symbolic_claim

@claim("mine/searched", given=PAIR, controls=[shrunk(0.9)])
def searched(a, b):
    import neighbour
    return at_most(np.sqrt(a * b), (a + b) / 2)

@rate_claim("mine/rate", exponent=-0.5, ladder=[10, 1000], replicates=40)
def rate(rng, n): return abs(rng.normal(size=n).mean())

@symbolic_claim("mine/symbolic", given={"x": reals(above=0, below=1)})
def symbolic(x): return at_most(np.log(1 + x), x)
"""
STATE = """
import decimal, gc, os, random, signal, sys, warnings
import flint, hypothesis, mpmath, numba, numpy, pytest, scipy.stats, sympy, threadpoolctl, z3
from hypothesis.configuration import storage_directory
from hypothesis.internal.conjecture import providers

def state():
    home = storage_directory(intent_to_write=False)
    return {
        "home": getattr(home, "path", home),
        "backends": dict(providers.AVAILABLE_PROVIDERS),
        "harvest": (providers._get_local_constants, len(providers._seen_modules)),
        "settings": repr(hypothesis.settings.default),
        "random": (random.getstate(), str(numpy.random.get_state())),
        "precision": (flint.ctx.prec, mpmath.mp.prec, mpmath.iv.prec, decimal.getcontext().prec),
        "numpy": (numpy.geterr(), numpy.get_printoptions()),
        "threads": [pool["num_threads"] for pool in threadpoolctl.threadpool_info()],
        "numba": numba.config.CACHE_DIR,
        "python": (list(sys.path), sys.getrecursionlimit(), gc.get_threshold(), os.getcwd()),
        "environment": {k: v for k, v in os.environ.items() if k != "PYTEST_CURRENT_TEST"},
        "signals": [signal.getsignal(number) for number in (signal.SIGALRM, signal.SIGINT, signal.SIGTERM)],
    }
"""


def run_pytest(folder, source, *options):
    (folder / "test_mine.py").write_text(textwrap.dedent(source))
    command = [sys.executable, "-m", "pytest", "-q", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300).stdout


def test_no_global_state_differs_afterwards(tmp_path):
    write_claims(tmp_path / "claims/claims.py", CLAIMS)
    (tmp_path / "claims/neighbour.py").write_text("")
    source = """
        before = state()
        import verify
        test_claims = verify.claim_tests("claims/claims.py")

        def ridge(X, y, l2):
            return verify.alo_predict(X, y, l2=l2)

        def test_the_rest():
            assert verify.audit.audit("alo", ridge).passed
            verify.mlsa_predict([[0.5, 1], [1, 0]], [1, 0], loss="square", grid=[1])
            assert state() == before
    """
    printed = run_pytest(tmp_path, STATE + "import verify.audit\n" + textwrap.dedent(source))
    assert "4 passed" in printed, printed


def test_check_leaves_no_folder_of_hypothesis_behind(tmp_path):
    source = '@claim("mine/text", given={"s": st.text()})\ndef f(s): return at_most(len(s), len(s) + 1)'
    write_claims(tmp_path / "claims.py", source)
    subprocess.run([sys.executable, "-B", "-m", "verify", "check", "--claims", "."], cwd=tmp_path, check=True)
    assert not (tmp_path / ".hypothesis").exists()


def test_a_seed_gives_the_same_cases_whatever_else_is_collected(tmp_path):
    source = """
        import verify
        from hypothesis import strategies as st

        @verify.claim("mine/logged", given={"n": st.integers(0, 10**9)}, effort=5)
        def logged(n):
            with open("cases.log", "a") as log:
                print(n, file=log)
            return verify.at_most(n, 10**9)

        test_claims = verify.claim_tests(logged)
    """
    assert "1 passed" in run_pytest(tmp_path, source)
    alone = (tmp_path / "cases.log").read_text()
    (tmp_path / "cases.log").unlink()
    other = "from hypothesis import given, strategies as st\n@given(st.none())\ndef test(n): 1234567, 98765"
    (tmp_path / "test_another.py").write_text(other)
    assert "2 passed" in run_pytest(tmp_path, source)
    assert (tmp_path / "cases.log").read_text() == alone


@pytest.mark.parametrize(
    ("body", "cause"), [("time.sleep(200)", "Timeout"), ("raise KeyboardInterrupt", "crashed: Keyboard")]
)
def test_pytest_timeout_still_rings_and_a_raised_interrupt_fails_one_item(tmp_path, body, cause):
    source = f"""
    @claim("mine/bad", given=PAIR)
    def bad(a, b): {body}
    @claim("mine/good", given=PAIR, effort=0.2)
    def good(a, b): return at_most(a, 11)
    """
    write_claims(tmp_path / "claims.py", source)
    printed = run_pytest(tmp_path, "import verify\ntest = verify.claim_tests('claims.py')", "--timeout", "8")
    assert ("1 failed, 1 passed" in printed, cause in printed) == (True, True), printed


def test_a_longer_timer_goes_on_after_ours():
    previous = signal.signal(signal.SIGALRM, outer := lambda *_: None)
    signal.setitimer(signal.ITIMER_REAL, 1000)
    with pytest.raises(Alarm), time_limit(0.01):
        time.sleep(60)
    assert 900 < signal.setitimer(signal.ITIMER_REAL, 0)[0] < 1000
    assert signal.signal(signal.SIGALRM, previous) is outer


def test_the_references_work_where_numba_can_write_nowhere(tmp_path):
    # Permissions do not bind root, so every folder is made to fail Numba's own test of it.
    script = """if True:
        import numpy as np, verify
        from numba.core import caching

        def refuse(self):
            raise PermissionError

        caching._CacheLocator.ensure_cache_path = refuse
        X = np.random.default_rng(0).normal(size=(30, 3))
        print(verify.alo_predict(X, X[:, 0], l1=1).size)
        print(verify.mlsa_predict(X.T, X[:, 0], loss="square", grid=[1, 2]).size)
        found = verify.logistic_mlsa_predict(X[:, :1], X[:, 1] > 0, radius=2, grid=[1, 2], effort=0.1)
        print(len(found.probabilities))"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout.split() == ["30"] * 3, run.stderr


def test_a_kernel_is_compiled_again_when_a_helper_in_another_file_changes(tmp_path):
    (package := tmp_path / "mine").mkdir()
    (package / "helper.py").write_text(
        "from numba import njit\nfrom .size import SIZE\nsize = njit(lambda: SIZE)"
    )
    kernel = "from verify.reference.compiling import cached_kernel\nfrom .helper import size\n"
    (package / "kernel.py").write_text(f"{kernel}@cached_kernel()\ndef f(): return size()")
    script = "from mine.kernel import f; print(f(), len(f.stats.cache_hits))"

    def answer(size):
        (package / "size.py").write_text(f"SIZE = {size}")
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).split()

    assert [answer(1), answer(1), answer(22)] == [["1", "0"], ["1", "1"], ["22", "0"]]
