"""The search on inequalities from the literature, beside other searches with the same CPU time.

Each inequality is tried with its sharp constant lowered by 1.5%, which makes it false, and raised by 0.01%.
"""

import argparse
import importlib
import statistics
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from inequalities.listing import KINDS, Inequality, with_constant
from joblib import Parallel, delayed
from search_peers import PEERS, Quarry, catches
from timing import table

from verify import claim
from verify.checkers.judge import judge
from verify.claims.results import FAILS
from verify.claims.settings import Settings

FALSE, TRUE = 0.985, 1.0001
SETS = ("tuning", "held_out")
OURS = "loo-verify"


class Trial(NamedTuple):
    set: str
    name: str
    kind: str
    caught: dict[str, bool]
    verdict_if_false: str
    verdict_if_true: str
    shortfall: float
    """Of the best constant that the run on the true version reports, relative to the sharp one."""
    seconds: tuple[float, float]


def inequalities_in(set_name):
    files = sorted(Path(__file__).parent.glob(f"inequalities/{set_name}_*.py"))
    modules = [vars(importlib.import_module(f"inequalities.{file.stem}")) for file in files]
    return {each.name: each for module in modules for each in module.values() if isinstance(each, Inequality)}


def searched(inequality, factor, seed):
    body = with_constant(inequality.body, factor * inequality.sharp)
    start = time.process_time()
    result = judge(claim("benchmark/claim", given=inequality.given)(body), Settings(seed=seed, fresh=True))
    return result, time.process_time() - start


def trial(set_name, name, seed, peers):
    inequality = inequalities_in(set_name)[name]
    (false, true), seconds = zip(
        *(searched(inequality, factor, seed) for factor in (FALSE, TRUE)), strict=True
    )
    caught = {OURS: false.verdict in FAILS}
    body = with_constant(inequality.body, FALSE * inequality.sharp)
    for peer in peers:
        caught[peer] = catches(PEERS[peer], Quarry(body, inequality.given, max(seconds), TRUE / FALSE), seed)
    shortfall = 1 - (true.tightness or 0) * TRUE
    return Trial(set_name, name, inequality.kind, caught, false.verdict, true.verdict, shortfall, seconds)


def misses(label, trials):
    return [label, len(trials), *(sum(not t.caught[who] for t in trials) for who in trials[0].caught)]


def precision(label, trials):
    worst = max(trials, key=lambda trial: trial.shortfall)
    close = sum(abs(trial.shortfall) <= 1e-3 for trial in trials)
    return label, len(trials), close, f"{worst.shortfall:.3%} ({worst.name})"


def grouped(trials, field, labels):
    for label in labels:
        if among := [trial for trial in trials if getattr(trial, field) == label]:
            yield label, among


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these inequalities")
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--alone", action="store_true", help="leave out the other searches")
    options = parser.parse_args()
    trials = Parallel(options.jobs)(
        delayed(trial)(set_name, name, seed, [] if options.alone else list(PEERS))
        for set_name in options.sets
        for name in inequalities_in(set_name)
        if name in (options.names or [name])
        for seed in range(options.first, options.first + options.seeds)
    )
    header = ["", "runs", *trials[0].caught]
    groups = [*grouped(trials, "kind", KINDS), *grouped(trials, "set", options.sets), ("all", trials)]
    table("False versions missed", header, (misses(*group) for group in groups))
    hard = dict.fromkeys(trial.name for trial in trials if not trial.caught[OURS])
    table("Where we missed", header, (misses(*group) for group in grouped(trials, "name", hard)))
    verdicts = Counter((trial.verdict_if_false, trial.verdict_if_true) for trial in trials)
    table("Verdicts", ["false version", "true version", "runs"], [(*k, n) for k, n in verdicts.most_common()])
    header = ["", "runs", "within 0.1%", "worst shortfall"]
    table(
        "The constant found for the true version",
        header,
        (precision(*group) for group in grouped(trials, "kind", KINDS)),
    )
    seconds = sorted(second for trial in trials for second in trial.seconds)
    row = [statistics.median(seconds), seconds[len(seconds) * 9 // 10], seconds[-1]]
    table("CPU seconds of one claim", ["median", "90th percentile", "most"], [row])


if __name__ == "__main__":
    main()
