"""Mutation-test a seeded sample of the references and the checkers, on a copy of the project."""

import argparse
import difflib
import math
import shutil
import sys
import tempfile
from pathlib import Path

from mutants import mutants_of, shuffled
from scipy.stats import binomtest
from trial import baseline, enter, killer

HERE = Path(__file__).resolve().parent
# Each part's sources under verify/, and its tests.
PARTS = {
    "mlsa": (["reference/mlsa/**/*.py"], "tests/mlsa"),
    "logistic": (["reference/logistic/*.py", "reference/vaw.py"], "tests/logistic"),
    "alo": (["reference/alo/*.py"], "tests/alo"),
    "search": (["checkers/*.py"], "tests/engine tests/gate"),
    "gate": (["gate/**/*.py"], "tests/gate"),
    "proof": (["checkers/proof/*.py"], "tests/proof"),
    "statistical": (["checkers/statistical/*.py"], "tests/statistical"),
}
AIM = 0.95


def copy_project(copy):
    root = HERE.parents[1]
    for folder in ("verify", "properties", "tests", "docs"):
        shutil.copytree(root / folder, copy / folder, ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(root / "pyproject.toml", copy)
    # mutmut reads its settings even when it only generates mutants.
    (copy / "setup.cfg").write_text("[mutmut]\nsource_paths = verify\n", encoding="utf-8")
    (copy / "verify" / "properties").symlink_to(copy / "properties")


def show(mutant):
    lines = difflib.unified_diff(mutant.module.code.splitlines(), mutant.source().splitlines(), n=0)
    for line in list(lines)[2:]:
        if not line.startswith("@@"):
            print(f"    {line[0]} {line[1:].strip()}")


def run_part(part, options, excused):
    """Whether the part meets the aim, or None if it has no mutant to count."""
    patterns, tests = PARTS[part]
    files = sorted(file for pattern in patterns for file in Path("verify").glob(pattern))
    mutants = shuffled([mutant for file in files for mutant in mutants_of(file)], options.seed)
    sample = [m for m in mutants if m.id in options.only] if options.only else mutants[: options.sample]
    counted = [mutant for mutant in sample if mutant.id not in excused]
    if not counted:
        return None
    seconds, reach = baseline(options.tests or tests.split())
    print(f"{part}: {len(sample)} of {len(mutants)} mutants, against {len(seconds)} tests")
    killed = 0
    for mutant in counted:
        cause = killer(mutant, seconds, reach, options.seconds)
        killed += cause is not None
        print(f"{mutant.id} {mutant.path}:{mutant.line} {f'killed by {cause}' if cause else 'SURVIVED'}")
        if not cause:
            show(mutant)
    low, high = binomtest(killed, len(counted)).proportion_ci()
    print(f"{part}: killed {killed} of {len(counted)} (95% interval {low:.0%} to {high:.0%})")
    return killed >= AIM * len(counted)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--sample", type=int, default=30, help="mutants per part")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=math.inf, help="CPU time of the tests of one mutant")
    parser.add_argument("--only", nargs="+", metavar="ID", help="these mutants instead of a sample")
    parser.add_argument("--tests", nargs="+", metavar="PATH", help="these tests instead of the part's own")
    options = parser.parse_args()
    if options.sample < 1:
        parser.error("--sample must be at least 1")
    sys.stdout.reconfigure(line_buffering=True)
    lines = (HERE / "excused.txt").read_text(encoding="utf-8").splitlines()
    excused = {line.split()[0] for line in lines if line and not line.startswith("#")}
    with tempfile.TemporaryDirectory(prefix="mutation-") as folder:
        copy = Path(folder).resolve()
        copy_project(copy)
        enter(copy)
        met = [run_part(part, options, excused) for part in options.parts]
    if set(met) == {None}:
        return "no mutant was run: the ids are unknown or excused"
    return int(False in met)


if __name__ == "__main__":
    sys.exit(main())
