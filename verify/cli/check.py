import argparse
import os
import sys
from contextlib import closing

from ..checkers.statistical.study import with_budget_divided
from ..claims.certificates import stored_path, write_certificate
from ..claims.loading import load_claims, select
from ..claims.settings import BUDGETS, FALSE_ALARM, Settings
from ..report.files import prepare, with_certificate, write_report
from ..report.model import Report
from ..report.progress import Progress
from ..report.summary import headline, summary
from ..report.terminal import render_report
from ..run import runner
from ..run.journal import Journal
from .options import add_claims, add_out, add_prefixes, add_timeout, positive


def configure(parser: argparse.ArgumentParser) -> None:
    add_prefixes(parser)
    add_claims(parser)
    parser.add_argument(
        "--profile", choices=list(BUDGETS), default="quick", help="how hard to try (%(default)s)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the run's seed (%(default)s)")
    parser.add_argument("--jobs", type=positive(int), default=_cores(), metavar="N", help="worker processes")
    parser.add_argument(
        "--fresh", action="store_true", help="search for counterexamples; ignore the stored ones"
    )
    parser.add_argument(
        "--store", action="store_true", help="keep expected counterexamples beside their claims"
    )
    parser.add_argument(
        "--false-alarm",
        type=float,
        default=FALSE_ALARM,
        metavar="CHANCE",
        help="the chance that some statistical claim of the run fails by bad luck (%(default)s)",
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="draw replicates on this Dask cluster")
    parser.add_argument("--resume", action="store_true", help="keep the results already finished in --out")
    add_timeout(parser)
    add_out(parser)


def run(options: argparse.Namespace) -> int:
    loaded = load_claims(options.claims)
    claims = select(loaded, options.prefixes)
    settings = Settings(options.profile, options.seed, options.fresh, options.timeout, options.false_alarm)
    settings = with_budget_divided(settings, claims)
    prepare(options.out)
    journal = Journal(options.out, loaded, settings, resume=options.resume)
    finished = {id: with_certificate(result, options.out) for id, result in journal.reusable.items()}
    left = [claim for claim in claims if claim.id not in finished]
    if options.resume:
        kept = f"{len(claims) - len(left)} of {len(claims)}"
        print(f"resuming: {kept} results were finished with the same settings and code", file=sys.stderr)
    progress = Progress(len(left))
    arriving = runner.run(
        left, settings, source=options.claims, jobs=options.jobs, scheduler=options.scheduler
    )
    with closing(arriving):
        for result in arriving:
            journal.add(result)
            finished[result.id] = with_certificate(result, options.out)
            progress.step(f"{result.id}: {result.verdict}")
    progress.close()
    results = [finished[claim.id] for claim in claims]
    for claim, result in zip(claims, results, strict=True):
        if options.store and result.as_expected and result.counterexample:
            write_certificate(result, stored_path(claim))
    sections = summary(results, options.out, options.claims)
    extra = {"profile": settings.profile, "seed": settings.seed, "false_alarm": settings.false_alarm}
    report = Report("check", headline(results), results, sections, extra)
    write_report(report, options.out)
    print(render_report(report))
    return 0 if report.passed else 1


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
