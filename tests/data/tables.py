"""Writing a table, and calling `loo-verify data` on it as a user would."""

import json

import numpy as np
from engine.commands import call


def write_table(path, X, y):
    header = ",".join([*(f"x{j}" for j in range(X.shape[1])), "y"])
    np.savetxt(path, np.column_stack([X, y]), fmt="%.17g", delimiter=",", header=header, comments="")
    return path


def run_data(capsys, method, path, options=""):
    """The status, the output and, if one was written, `report`."""
    out = path.parent / "out"
    run = call(capsys, "data", method, path, "--target", "y", "--out", out, *options.split())
    if run.status != 2:
        run.report = json.loads((out / "report.json").read_text(encoding="utf-8"))
    return run
