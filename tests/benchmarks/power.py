"""How sharp the search is: against the best ratios known, and against plain Hypothesis at equal time."""

import argparse
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from hypothesis import strategies as st
from ordinary import ordinary
from timing import table

from verify import shrunk
from verify.checkers.domain import Domain
from verify.checkers.driver import Stop, drive
from verify.checkers.search.method import Search
from verify.checkers.tally import BodyFailed, Tally
from verify.claims.loading import load_claims
from verify.claims.relations import relations_in
from verify.claims.results import FAILS
from verify.claims.settings import Settings
from verify.properties.mlsa.support.finite_sample import FiniteSample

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


def bounds_alone(claim):
    """Any factor refutes an equality, which would say nothing of the bounds beside it."""

    def body(**inputs):
        return [relation for relation in relations_in(claim.body(**inputs)) if relation.kind != "="]

    return replace(claim, body=body, module="")


def breaking_point(claim, settings):
    """The largest factor, to 1/128, by which the bound can be multiplied for the search to refute it."""
    refuted, survived = Fraction(0), Fraction(1)
    for _ in range(7):
        middle = (refuted + survived) / 2
        if claim.method.attack(claim.trial(settings, shrunk(middle))).verdict in FAILS:
            refuted = middle
        else:
            survived = middle
    return float(refuted)


def scaling(claims, settings, everything):
    for claim in claims:
        best = BEST_KNOWN.get(claim.id)
        if best or (everything and not claim.expect and claim.method.attack(claim.trial(settings)).tightness):
            point = breaking_point(bounds_alone(claim), settings)
            yield claim.id, point, best or "-", f"{point / best:.0%}" if best else "-"


def plain_finds(trial, strategy, seconds):
    """Hypothesis's own generator with no target. A violation is confirmed as in our search."""
    tally, deadline = Tally(trial), time.process_time() + seconds
    domain = Domain(strategy)

    def probe(inputs):
        with suppress(BodyFailed):
            tally.observe(domain.case(inputs))
        if tally.violation or tally.suspicion or time.process_time() > deadline:
            raise Stop

    drive(strategy, probe, cases=10**6, seed=trial.seed)
    return bool(tally.violation or tally.suspicion)


def strategy_of(given):
    return st.fixed_dictionaries(dict(given)) if isinstance(given, Mapping) else given


def losses_in(strategy):
    cases = []
    drive(strategy, cases.append, cases=30, seed=0)
    return sorted({case["sample"].loss for case in cases if isinstance(case.get("sample"), FiniteSample)})


def contest(claims, settings):
    found, total = Counter(), Counter()
    for claim in claims:
        start = time.process_time()
        claim.method.attack(claim.trial(settings))
        # Each contender gets what our search spends on a claim that it cannot refute, and at least 0.3 s.
        seconds = max(time.process_time() - start, 0.3)
        for control in [None] if claim.expect else claim.controls:
            trial = claim.trial(settings, control)
            ours = strategy_of(trial.given(claim.method.given))
            if (usual := ordinary(claim, losses_in(ours))) is None:
                continue
            kind = claim.id.split("/")[0].upper() + (" controls" if control else " errata")
            total[kind] += 1
            found[kind, 0] += claim.method.attack(trial).verdict in FAILS
            found[kind, 1] += plain_finds(trial, ours, seconds)
            found[kind, 2] += plain_finds(trial, usual, seconds)
    return [[kind, total[kind], *(found[kind, k] for k in range(3))] for kind in sorted(total)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--all", action="store_true", help="also scale the bounds with no best known ratio")
    parser.add_argument("--only", choices=["scaling", "contest"])
    options = parser.parse_args()
    claims = [claim for claim in load_claims() if isinstance(claim.method, Search)]
    settings = Settings(seed=options.seed, fresh=True)
    if options.only != "contest":
        header = ["claim", "refuted when scaled by", "best ratio known", "share"]
        table("Scaled bounds", header, scaling(claims, settings, options.all))
    if options.only != "scaling":
        header = [
            "",
            "of",
            "our search",
            "plain Hypothesis, our strategies",
            "plain Hypothesis, ordinary ones",
        ]
        table("Refutations found at equal time", header, contest(claims, settings))


if __name__ == "__main__":
    main()
