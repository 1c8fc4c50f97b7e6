"""How often each statistical claim, and each of its controls, would fail by chance.

Runs the claims on fresh seeds, pools those replicates, and resamples whole experiments from the pool.
"""

import argparse
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from scipy.special import ndtr
from timing import table

from verify.checkers.statistical.rate import Rate
from verify.checkers.statistical.sampling import measure
from verify.checkers.statistical.study import judge_study, readers_of, studies, trials_of, with_budget_divided
from verify.claims.loading import load_claims, select
from verify.claims.settings import BUDGETS, Settings

MOST_RESAMPLES = 100_000
DRAWS_PER_TRIAL = 10**7
DRAWS_PER_BATCH = 10**6


def run_seeds(study, runs):
    """The results of every run, and each trial's replicates from all of them."""
    results, pools = [], defaultdict(lambda: defaultdict(list))
    for settings in runs:
        measured = measure(readers_of(study, settings))
        results += [(settings.seed, result) for result in judge_study(study, settings, measured)]
        for position, rungs in enumerate(measured):
            if isinstance(rungs, str):
                raise SystemExit(
                    f"{trials_of(study, settings)[position][0].id}, seed {settings.seed}: {rungs}"
                )
            for n, rows in rungs.items():
                pools[position][n].append(rows)
    return results, [{n: np.concatenate(parts) for n, parts in pool.items()} for pool in pools.values()]


def resampled_scores(test, pool, plan, level, rng):
    """The test's score on experiments of the planned size, drawn with replacement from the pool."""
    draws = sum(plan.values())
    batch = max(1, DRAWS_PER_BATCH // draws)
    scores = []
    for _ in range(0, min(MOST_RESAMPLES, DRAWS_PER_TRIAL // draws + 1), batch):
        rungs = {n: rows[rng.integers(len(rows), size=(batch, plan[n]))] for n, rows in pool.items()}
        scores.append(test.score(rungs, level))
    return np.concatenate(scores)


def chance_of_failing(claim, trial, pool, rng):
    """The failures among the resamples, their number, the score's distance from failing, and the chance."""
    test, level = claim.method.test_for(trial), claim.method.level(trial.settings)
    must_reject = trial.control is not None or claim.expect == "refuted"
    scores = resampled_scores(test, pool, claim.method.plan(trial.settings), level, rng)
    margins = scores if must_reject else -scores
    failures = int(np.sum(~(margins > 0)))
    with np.errstate(divide="ignore"):
        distance = float(np.nanmean(margins) / np.nanstd(margins))
    if must_reject or isinstance(test, Rate):
        # The resamples cannot resolve 1e-5, so the larger of their frequency and a normal tail is taken.
        return failures, len(scores), distance, max(failures / len(scores), float(ndtr(-distance)))
    # These tests are exact. A pool whose mean is off by chance would only misstate their level.
    return failures, len(scores), distance, level


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="*")
    parser.add_argument("--claims", type=Path)
    parser.add_argument("--profile", choices=list(BUDGETS), default="quick")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first", type=int, default=1)
    options = parser.parse_args()
    loaded = load_claims(options.claims)
    # Divided among all the claims, as in a full run, even when only some are calibrated.
    seeds = range(options.first, options.first + options.seeds)
    runs = [with_budget_divided(Settings(options.profile, seed), loaded) for seed in seeds]
    rng, totals, surprises, over = np.random.default_rng(0), Counter(), [], []

    def rows():
        for study in studies(select(loaded, options.prefixes), runs[0]):
            start = time.process_time()
            results, pools = run_seeds(study, runs)
            totals["seconds"] += (time.process_time() - start) / len(runs)
            totals["results"] += len(results)
            surprises.extend(f"seed {seed}, {r.id}: {r.reason}" for seed, r in results if not r.as_expected)
            for (claim, trial), pool in zip(trials_of(study, runs[0]), pools, strict=True):
                failures, resamples, distance, chance = chance_of_failing(claim, trial, pool, rng)
                test, level = claim.method.test_for(trial), claim.method.level(trial.settings)
                name = trial.control.name if trial.control else "-"
                slope = float(test.line(pool, level).slope) if isinstance(test, Rate) else "-"
                totals.update(trials=1, chance=chance, failures=failures, resamples=resamples)
                if chance > level:
                    over.append(f"{claim.id} ({name}): {chance:.2g} against a share of {level:.2g}")
                yield [claim.id, name, slope, f"{failures}/{resamples}", distance, chance]

    header = ["claim", "control", "pooled slope", "failed resamples", "margin in s.d.", "chance of failing"]
    table(f"Bootstrap from {len(runs)} seeds at profile {options.profile}", header, rows())
    print(
        f"\n{totals['results'] - len(surprises)} of {totals['results']} results as expected, "
        f"at {totals['seconds']:.1f} CPU seconds a seed.\n"
        f"{totals['failures']} of {totals['resamples']} resamples failed, over {totals['trials']} tests.\n"
        f"The chances sum to {totals['chance']:.2g}; the budget is {runs[0].false_alarm:g}."
    )
    for line in [*surprises, *over]:
        print(line)
    return int(bool(surprises) or totals["chance"] > runs[0].false_alarm)


if __name__ == "__main__":
    raise SystemExit(main())
