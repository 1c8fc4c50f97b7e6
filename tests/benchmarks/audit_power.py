"""Over many seeds: is every known fault caught and named, and does every right implementation pass?"""

import argparse
import re
import sys
import time
from functools import partial
from itertools import product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from audit.power import REFERENCES, diagnosed, examine
from audit.right_subjects import RIGHT
from audit.unlisted_faults import UNLISTED

from verify.audit import audit
from verify.audit.tasks import TASKS


def catalogue(task):
    def trial(fault, seed):
        failures, names = diagnosed(task, fault, seed)
        return names == [fault.name], f"{failures} failures, diagnosed as {names}"

    return {fault.name: partial(trial, fault) for fault in TASKS[task].faults}


def unlisted(task):
    def trial(function, fixed, seed):
        return bool(examine(task, function, seed, fixed)[1].failures), "not caught"

    return {f.__name__: partial(trial, f, fixed) for kind, f, fixed in UNLISTED if kind == task}


def right(task):
    def trial(function, fixed, seed):
        report = audit(task, function, fixed=fixed, seed=seed)
        return report.passed, report.headline

    subjects = [(task, REFERENCES[task], {}), *RIGHT]
    return {f.__name__: partial(trial, f, fixed) for kind, f, fixed in subjects if kind == task}


PARTS = {"catalogue": catalogue, "unlisted": unlisted, "right": right}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--parts", nargs="+", choices=list(PARTS), default=list(PARTS))
    parser.add_argument("--tasks", nargs="+", choices=list(TASKS), default=list(TASKS))
    parser.add_argument("--only", default="", metavar="REGEX", help="the faults and subjects to run")
    options, misses = parser.parse_args(), 0
    for part, task in product(options.parts, options.tasks):
        trials = {name: trial for name, trial in PARTS[part](task).items() if re.search(options.only, name)}
        outcomes, started = [], time.process_time()
        for seed, name in product(range(options.first_seed, options.first_seed + options.seeds), trials):
            good, note = trials[name](seed)
            outcomes.append(good)
            if not good:
                print(f"  seed {seed}, {task}, {name}: {note}", flush=True)
        share, seconds = f"{sum(outcomes)} of {len(outcomes)}", time.process_time() - started
        print(f"{part}, {task}: {share} as they should be ({seconds:.0f} CPU-seconds)", flush=True)
        misses += outcomes.count(False)
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
