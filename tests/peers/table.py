"""Audits the example subjects. `python tests/peers/table.py` rewrites reports/peers.md."""

import functools
import re
import runpy
import subprocess
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from verify.audit import audit

SUBJECTS = Path(__file__).parent / "subjects"
REPORT = Path(__file__).parents[2] / "reports" / "peers.md"


@dataclass(frozen=True, eq=False)
class Peer:
    package: str
    feature: str
    task: str
    subject: str
    options: dict = field(default_factory=dict)


PEERS = {
    "ridge-cv": Peer("scikit-learn", "`RidgeCV`", "loo", "with_scikit_learn.py:ridge_cv", {"stress": True}),
    "refits": Peer("scikit-learn", "`ElasticNet` refits", "loo", "with_scikit_learn.py:elastic_net_refits"),
    "randalo": Peer("randalo", "exact ALO for ridge", "alo", "with_randalo.py:ridge", {"rtol": 1e-3}),
    "randalo-plain": Peer(
        "randalo",
        "exact ALO for ridge",
        "alo",
        "with_randalo.py:ridge",
        {"rtol": 1e-3, "fixed": {"intercept": False}},
    ),
    "press": Peer("statsmodels", "PRESS residuals", "loo", "with_statsmodels.py:press"),
    "one-step": Peer(
        "statsmodels",
        "one-step GLM deletion",
        "alo",
        "with_statsmodels.py:logistic_one_step",
        {"fixed": {"loss": "logistic"}},
    ),
    "glmnet": Peer("glmnet", "refits, default family", "loo", "with_glmnet.R default"),
    "glmnet-object": Peer("glmnet", "refits, `family = gaussian()`", "loo", "with_glmnet.R object"),
}

INTRODUCTION = """\
# Other libraries under audit

`python tests/peers/table.py` writes this page from audits, at seed 0, of the subjects in
`tests/peers/subjects/`. A verdict is about a library as that subject calls it, and about the objective in
[the manual](../docs/auditing.md), from which a library may differ by design. The subjects that refit decline
all but small problems.

| Library | Version | Feature | Audit | Checks passed | Checks failed | Diagnosis |
|---|---|---|---|---|---|---|
"""


@functools.cache
def audited(peer):
    if peer.package == "glmnet":
        script, family = peer.subject.split()
        return audit(peer.task, command=["Rscript", SUBJECTS / script, family], **peer.options)
    # In this process, so that torch is imported once.
    script, function = peer.subject.split(":")
    return audit(peer.task, runpy.run_path(str(SUBJECTS / script))[function], **peer.options)


def checks(peer):
    return {result.id.rpartition("/")[2]: result for result in audited(peer).results}


@functools.cache
def _version(package):
    if package != "glmnet":
        return version(package)
    command = ["Rscript", "-e", 'cat(format(packageVersion("glmnet")))']
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def _call(peer):
    words = [peer.task, *["--stress"] * peer.options.get("stress", False)]
    words += [f"--rtol {peer.options['rtol']:g}"] if "rtol" in peer.options else []
    words += [f"--fixed {name}={str(value).lower()}" for name, value in peer.options.get("fixed", {}).items()]
    return f"`{' '.join(words)}`"


def _cause(result):
    """Without counts or errors, which vary with the BLAS."""
    named = [d["explanation"].partition(" Code with")[0] for d in result.details.get("diagnosis", [])]
    return " ".join(named) or "".join(re.findall(r"Suspect .*?\.", result.reason)) or "No known fault fits."


def _row(peer):
    passed = [name for name, result in checks(peer).items() if result.as_expected]
    failed = {name: result for name, result in checks(peer).items() if not result.as_expected}
    cause = _cause(next(iter(failed.values()))) if failed else ""
    cells = [peer.package, _version(peer.package), peer.feature, _call(peer), ", ".join(passed)]
    return f"| {' | '.join([*cells, ', '.join(failed) or 'none', cause])} |\n"


def page():
    return INTRODUCTION + "".join(map(_row, PEERS.values()))


if __name__ == "__main__":
    REPORT.parent.mkdir(exist_ok=True)
    REPORT.write_text(page(), encoding="utf-8")
