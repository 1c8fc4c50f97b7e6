"""How far each searched claim is from failing by bad luck.

Runs the claims afresh on several seeds, and shows how much of its budget the slowest refutation took.
"""

import argparse
import time
from pathlib import Path

from timing import table

from verify.checkers.judge import judge
from verify.checkers.search.method import Search
from verify.claims.loading import load_claims, select
from verify.claims.settings import Settings


def row(claim, seeds):
    start = time.process_time()
    results = [judge(claim, Settings(seed=seed, fresh=True)) for seed in seeds]
    cost = (time.process_time() - start) / len(seeds)
    refutations = [(r.cases, "itself") for r in results if r.expected == "refuted"]
    refutations += [(control.cases, control.name) for r in results for control in r.controls]
    cases, slowest = max(refutations, default=(0, "-"))
    failures = [
        f"seed {s}: {r.reason or r.verdict}" for s, r in zip(seeds, results, strict=True) if not r.as_expected
    ]
    ratios = [r.tightness for r in results if r.tightness is not None]
    return [
        claim.id,
        f"{min(ratios):.4f}-{max(ratios):.4f}" if ratios else "-",
        min(r.informative for r in results),
        f"{cases}/{round(claim.method.effort * Settings().cases)} ({slowest})",
        "/".join(sorted({str(o.evidence) for r in results for o in (r.controls or [r])})),
        cost,
        f"{len(failures)} FAILED, {failures[0]}" if failures else "",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="*")
    parser.add_argument("--claims", type=Path)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first", type=int, default=1)
    options = parser.parse_args()
    claims = [
        claim
        for claim in select(load_claims(options.claims), options.prefixes)
        if isinstance(claim.method, Search)
    ]
    seeds = range(options.first, options.first + options.seeds)
    header = [
        "claim",
        "tightness",
        "least informative",
        "slowest refutation",
        "its evidence",
        "CPU s",
        "failures",
    ]
    table(f"{options.seeds} fresh seeds", header, (row(claim, seeds) for claim in claims))


if __name__ == "__main__":
    main()
