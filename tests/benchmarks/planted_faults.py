"""Plant realistic faults in the references, one at a time and on a copy. Does `check` alone report each?

A fault is caught when a claim that should stand is `refuted` or `suspect`. An `error` does not count.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
# The name, the file under verify/reference, a text that occurs once in it, and what replaces that text.
FAULTS = [
    (
        "ALO's correction is 5% too large",
        "alo/fitted.py",
        "point.eta + self.alo_weights * self._score",
        "point.eta + 1.05 * self.alo_weights * self._score",
    ),
    ("The ridge shortcut forgets 1 - leverage", "alo/ridge.py", "score * h / slack", "score * h"),
    (
        "Wide ridge has the wrong sign",
        "alo/ridge.py",
        "return -others / diagonal",
        "return others / diagonal",
    ),
    (
        "The ridge shortcut loses the intercept's offset",
        "alo/ridge.py",
        "predictions + problem.y_offset",
        "predictions",
    ),
    (
        "Refits are 5% too large",
        "alo/fitted.py",
        'keep_coefficients=False)["predictions"][chosen]',
        'keep_coefficients=False)["predictions"][chosen] * 1.05',
    ),
    ("A row that is refitted alone stays in its fold", "alo/problem.py", "w[row] = 0", "w[row] *= 1"),
    (
        "The logistic curvature is p, not p(1 - p)",
        "alo/losses.py",
        "odds / (1 + odds) ** 2",
        "odds / (1 + odds)",
    ),
    (
        "Huber's curvature ignores delta",
        "alo/losses.py",
        "np.abs(t - y) <= self.delta + 64",
        "np.abs(t - y) <= 1 + 64",
    ),
    (
        "The group penalty has no curvature",
        "alo/penalties.py",
        "eigenvalues = self.l2 + weights / norms",
        "eigenvalues = self.l2 + 0 * weights / norms",
    ),
    (
        "The curvature ignores sample weights",
        "alo/problem.py",
        "return self.problem.w * self.problem.loss.second",
        "return (self.problem.w > 0) * self.problem.loss.second",
    ),
    ("A wide fit's trace omits the null space", "alo/fitted.py", "+ unseen / self", "+ 0 * unseen / self"),
    ("The upper median is the lower", "mlsa/median.py", '"upper": (upper, upper)', '"upper": (lower, lower)'),
    (
        "The last level stands for the median",
        "mlsa/fast.py",
        "aggregation.select(inner, starts, len(grid), rank,",
        "aggregation.select(inner, starts, len(grid), len(grid) - 1,",
    ),
    (
        "Floats leave no point out",
        "mlsa/fast.py",
        "scan = Scan(problem, grid, leave_out=True)",
        "scan = Scan(problem, grid, leave_out=False)",
    ),
    ("A tied vote goes to 0", "mlsa/kernels/aggregation.py", "2 * total[i] >= mass", "2 * total[i] > mass"),
    (
        "Copies of a hypothesis are ignored",
        "mlsa/algorithm.py",
        "counts, copies), read_grid(grid, loss)\n    ranks",
        "counts), read_grid(grid, loss)\n    ranks",
    ),
    (
        "The logistic classes are swapped",
        "logistic/predict.py",
        "return LogisticPrediction(probabilities, error",
        "return LogisticPrediction(probabilities[:, ::-1], error",
    ),
    (
        "The logistic level sets see the held-out label",
        "logistic/predict.py",
        "nest(problem, rest, theta,",
        "nest(problem, problem.counts, constrained_optimum(problem, problem.counts).theta,",
    ),
    (
        "The logistic median is a mean",
        "logistic/predict.py",
        "middle, high = np.median(",
        "middle, high = np.mean(",
    ),
    (
        "Vovk-Azoury-Warmuth keeps the held-out label",
        "vaw.py",
        "return vaw_fit(X, y).predictions",
        "return vaw_fit(X, y).fitted",
    ),
]


def violation(folder, paper):
    """The first claim that `check` finds violated, or None. The run is stopped there."""
    shutil.rmtree(out := folder / "out", ignore_errors=True)
    command = [sys.executable, "-m", "verify", "check", paper, "--out", out]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=os.environ | {"PYTHONPATH": str(folder)}, **quiet) as run:
        while True:
            status, journal = run.poll(), out / "finished.jsonl"
            lines = journal.read_bytes().split(b"\n")[:-1] if journal.exists() else []
            for result in (json.loads(line)["result"] for line in lines):
                if result["verdict"] in ("refuted", "suspect") and result["expected"] in (
                    "proved",
                    "survived",
                ):
                    run.terminate()
                    return f"{result['id']} {result['verdict']}"
            if status is not None:
                return None
            time.sleep(0.5)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="?", default="", help="only the faults whose names hold these")
    words = parser.parse_args().words
    chosen, caught = [fault for fault in FAULTS if words in fault[0]], 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(ROOT / "verify", folder / "verify")
        shutil.copytree(ROOT / "properties", folder / "verify/properties")
        if false_alarm := violation(folder, ""):
            sys.exit(f"with no fault planted: {false_alarm}")
        for name, file, right, wrong in chosen:
            source = (path := folder / "verify/reference" / file).read_text(encoding="utf-8")
            path.write_text(source.replace(right, wrong), encoding="utf-8")
            found = violation(folder, "alo" if file.startswith("alo/") else "mlsa")
            path.write_text(source, encoding="utf-8")
            caught += bool(found)
            print(f"{name}: {found or 'MISSED'}", flush=True)
    print(f"{caught} of {len(chosen)} caught")


if __name__ == "__main__":
    main()
