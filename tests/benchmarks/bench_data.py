"""CPU time of `loo-verify data` from start to exit, and how often its interval covers the true gap.

python tests/benchmarks/bench_data.py [speed] [limits] [coverage]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import table

from verify.data.alo.comparison import compare
from verify.data.alo.model import ModelOptions, standardized
from verify.data.alo.sampling import choose_rows
from verify.data.tables import limits

SHAPES = [(50, 5), (2000, 50), (100_000, 100), (200, 20_000)]
CALLS = {
    "Ridge": "alo --target y --drop class --l2 1",
    "Lasso": "alo --target y --drop class --l1 {l1}",
    "Logistic": "alo --target class --drop y --loss logistic --l2 1",
    "MLSA, columns": "mlsa --target y --drop class",
    "MLSA, stumps": "mlsa --target class --drop y --stumps",
}


def gaussian(n, p):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, p))
    return X, X[:, :10].sum(axis=1) / 2 + rng.standard_normal(n)


def command_seconds(call, path, status=0):
    command = [sys.executable, "-m", "verify", "data", *call.split(), path, "--out", path.parent / "out"]
    before = os.times()
    run = subprocess.run(command, capture_output=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
    after = os.times()
    assert run.returncode == status, run.stderr
    return after.children_user + after.children_system - before.children_user - before.children_system


def speed_rows(path):
    for n, p in SHAPES:
        X, y = gaussian(n, p)
        header = ",".join([*(f"x{j}" for j in range(p)), "y", "class"])
        np.savetxt(path, np.column_stack([X, y, y > 0]), "%.6g", ",", header=header, comments="")
        calls = [call.format(l1=2 * np.sqrt(n)) for call in CALLS.values()]
        if (n, p) == SHAPES[0]:
            for call in calls:
                command_seconds(call, path)  # Numba compiles on first use.
        yield [f"{n:,} x {p:,}", *(command_seconds(call, path) for call in calls)]


def limit_rows(path):
    with path.open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    yield ["bytes", command_seconds("alo --target y", path, 2)]
    for name, n, p in [
        ("rows", limits.MOST_ROWS + 1, 2),
        ("columns", 2, limits.MOST_COLUMNS + 2),
        ("cells", limits.MOST_CELLS // 100 + 1, 100),
    ]:
        path.write_text("x," * (p - 1) + "y\n" + ("1," * (p - 1) + "1\n") * n)
        yield [name, command_seconds("alo --target y", path, 2)]


def coverage_rows():
    from sklearn.datasets import load_breast_cancer, load_diabetes

    for name, (X, y), model in [
        ("Breast cancer", load_breast_cancer(return_X_y=True), ModelOptions("logistic", l2=0.01)),
        ("Breast cancer", load_breast_cancer(return_X_y=True), ModelOptions("logistic", l1=1)),
        ("Diabetes", load_diabetes(return_X_y=True), ModelOptions(l1=100)),
        ("Gaussian 2,000 x 200", gaussian(2000, 200), ModelOptions(l1=20)),
    ]:
        full = compare(standardized(X, centre=True), y, model, len(y), 0)
        suspicion = np.abs(full.alo_errors - model.errors(y - full.residuals, y))
        samples = [choose_rows(suspicion, 200, seed) for seed in range(2000)]
        means, errors = np.array([sample.mean(full.row_gaps[sample.rows]) for sample in samples]).T
        covered = (np.abs(means - full.gap) <= errors).mean()
        yield [
            f"{name}, {model.loss}, {model.penalty}",
            f"{covered:.1%}",
            f"{full.relative(errors.mean()):.3%}",
        ]


if __name__ == "__main__":
    chosen = sys.argv[1:] or ["speed", "limits", "coverage"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        if "speed" in chosen:
            table("CPU seconds", ["Rows x columns", *CALLS], speed_rows(path))
        if "limits" in chosen:
            table("CPU seconds to refuse", ["Limit", "Seconds"], limit_rows(path))
    if "coverage" in chosen:
        table("200 refits, 2,000 seeds", ["Data", "Covered", "Mean half-width / LOO"], coverage_rows())
