"""How far each searched claim is from failing by bad luck, and how near its controls are to the bound.

Runs the claims afresh on several seeds. The slowest refutation is given in cases, out of those that the
claim itself is tried on. A `shrunk` control is near if its factor is at least 0.9 of the best ratio found.
"""

import argparse
import time
from pathlib import Path

from timing import table

from verify import shrunk
from verify.checkers.judge import judge
from verify.checkers.search.method import Search
from verify.claims.loading import load_claims, select
from verify.claims.settings import Settings

# The largest lhs/rhs known from outside this search: a built family, or random trials. 1 is a sharp bound.
BEST_KNOWN = {
    "mlsa/proposition-3.1": 1,
    "mlsa/theorem-3.1": 1,
    "mlsa/lemma-4.1": 0.472,
    "mlsa/lemma-5.1": 0.943,
    "mlsa/lemma-6.1": 0.943,
    "mlsa/corollary-4.1": 0.479,
    "mlsa/corollary-5.1": 0.249,
    "mlsa/corollary-6.1/repaired": 0.231,
    "mlsa/lemma-6.2": 0.231,
    "mlsa/lemma-7.2": 0.862,
    "mlsa/lemma-7.3/any-reading/repaired": 0.242,
    "mlsa/corollary-7.1": 0.125,
    "mlsa/theorem-b.1": 1,
    "mlsa/lemma-b.2": 1,
    "alo/proposition-1.1/eq-1.11": 1,
    "alo/proposition-1.1/eq-1.14": 1,
    "alo/proposition-1.1/eq-1.16": 0.6,
    "alo/eq-3.5": 1,
    "alo/eq-3.6": 1,
    "alo/proposition-a.1/eq-a.1": 0.32,
    "alo/appendix-b/chain": 0.51,
}


def best_ratio(claim, label, results):
    if label is None:
        ratios = [result.tightness for result in results]
    else:
        ratios = [
            claim.method.attack(claim.trial(Settings(seed=s), shrunk(1, only=label))).tightness
            for s in (1, 2)
        ]
    return max(filter(None, ratios), default=1)


def farthest_control(claim, results):
    shares = [
        (float(control.factor) / best_ratio(claim, control.only, results), control.name)
        for control in claim.controls
        if control.factor is not None
    ]
    return "{:.2f} ({})".format(*min(shares)) if shares else "-"


def row(claim, seeds):
    start = time.process_time()
    results = [judge(claim, Settings(seed=seed, fresh=True)) for seed in seeds]
    cost = (time.process_time() - start) / len(seeds)
    refutations = [(control.cases, r.cases, control.name) for r in results for control in r.controls]
    failures = [
        f"seed {s}: {r.reason or r.verdict}" for s, r in zip(seeds, results, strict=True) if not r.as_expected
    ]
    ratios = [r.tightness for r in results if r.tightness is not None]
    return [
        claim.id,
        f"{min(ratios):.4g}-{max(ratios):.4g}" if ratios else "-",
        BEST_KNOWN.get(claim.id, "-"),
        min(r.informative for r in results),
        "{}/{} ({})".format(*max(refutations)) if refutations else "-",
        farthest_control(claim, results),
        cost,
        f"{len(failures)} FAILED, {failures[0]}" if failures else "",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="*")
    parser.add_argument("--claims", type=Path)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--errata", action="store_true", help="search for the stored counterexamples too")
    options = parser.parse_args()
    claims = [
        claim
        for claim in select(load_claims(options.claims), options.prefixes)
        if isinstance(claim.method, Search) and (options.errata or not claim.expect)
    ]
    seeds = range(options.first, options.first + options.seeds)
    header = [
        "claim",
        "tightness",
        "best known",
        "least informative",
        "slowest refutation",
        "farthest control",
        "CPU s",
        "failures",
    ]
    table(f"{options.seeds} fresh seeds", header, (row(claim, seeds) for claim in claims))


if __name__ == "__main__":
    main()
