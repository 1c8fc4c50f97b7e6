"""Wall time and peak memory of each command, from start to exit. `data` has a benchmark of its own."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import table

import verify.properties

CERTIFICATE = Path(verify.properties.__file__).parent / "mlsa/certificates/mlsa~corollary-6.1.json"
RIDGE = """
import numpy as np
def ridge(X, y, l2):
    H = X @ np.linalg.solve(X.T @ X + l2 * np.eye(X.shape[1]), X.T)
    return y - (y - H @ y) / (1 - H.diagonal())
"""
REPEATS = {
    "--help": 5,
    "list": 5,
    "show mlsa/corollary-6.1": 5,
    "replay certificate.json": 2,
    "audit alo mine.py:ridge": 1,
    "audit alo verify:alo_predict": 1,
    "audit loo verify:loo_predict": 1,
    "audit mlsa verify:mlsa_predict": 1,
    "vectors alo": 1,
    "check": 1,
}
EVERY_KERNEL = """
import numpy as np
from verify import loo_predict, mlsa_predict
from verify.reference.mlsa import mlsa_predict_stumps
X = np.random.default_rng(0).normal(size=(40, 6))
loo_predict(X, X[:, 0], l1=1, l2=1)
loo_predict(X, X[:, 0], groups=np.arange(6) // 2, group_weights=np.ones(3))
mlsa_predict(X.round(1), X[0].round(1), loss="absolute", grid=np.arange(1, 50) / 10)
mlsa_predict_stumps(X, X[:, 0] > 0, grid=[1, 2])
"""


def measured(arguments, folder):
    """Seconds, and the megabytes of the largest process."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    environment["NUMBA_CACHE_DIR"] = str(folder / "kernels")
    start = time.perf_counter()
    quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen([sys.executable, *arguments], cwd=folder, env=environment, **quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - start, usage.ru_maxrss // 1024


def rows(folder):
    (folder / "mine.py").write_text(RIDGE)
    (folder / "certificate.json").write_bytes(CERTIFICATE.read_bytes())
    cold, warm = (measured(["-c", EVERY_KERNEL], folder) for _ in range(2))
    yield "Compiling every kernel, once after installing", cold[0] - warm[0], cold[1]
    for call, repeats in REPEATS.items():
        yield f"`{call}`", *min(measured(["-m", "verify", *call.split()], folder) for _ in range(repeats))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        table("Commands", ["Command", "Seconds", "Peak MB"], rows(Path(scratch)))
