import argparse
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import lazy_loader

from ..checkers.statistical.study import with_budget_divided
from ..claims.certificates import (
    certificate_name,
    is_own_certificate,
    render_certificate,
    store_certificate,
    stored_path,
)
from ..claims.loading import load_claims, load_surroundings, select
from ..claims.model import Claim
from ..claims.results import Result
from ..claims.settings import BUDGETS, FALSE_ALARM, Settings
from ..report.folder import output_folder
from ..report.progress import Progress
from ..report.standing import Standing
from ..report.summary import check_report, screen
from ..report.terminal import render_report
from ..run import runner
from ..run.executors import on_a_cluster, on_this_machine
from ..run.jobs import Origin
from ..run.journal import Journal
from ..system.files import require_replaceable
from .options import add_claims, add_out, add_timeout, positive

# Its count of cores respects a container's quota.
joblib = lazy_loader.load("joblib")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("prefixes", nargs="*", metavar="ID_PREFIX", help="only the claims whose ids start so")
    add_claims(parser)
    parser.add_argument(
        "--profile", choices=list(BUDGETS), default="quick", help="how hard to try (%(default)s)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the run's seed (%(default)s)")
    parser.add_argument(
        "--jobs", type=positive(int), metavar="N", help="worker processes (one for each core)"
    )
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
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run every claim on this Dask cluster")
    parser.add_argument("--resume", action="store_true", help="keep the results already finished in --out")
    parser.add_argument("--verbose", action="store_true", help="print every finding and the full tables")
    add_timeout(parser)
    add_out(parser)


def run(options: argparse.Namespace) -> int:
    with output_folder(options.out, "check") as folder:
        loaded, outline = load_claims(options.claims), load_surroundings(options.claims)
        claims = select(loaded, options.prefixes)
        settings = Settings(
            options.profile, options.seed, options.fresh, options.timeout, options.false_alarm
        )
        settings = with_budget_divided(settings, claims)
        folder.reserve(certificate_name(c.id) for c in claims if not _is_stored_in(options.out, c))
        for claim in claims:
            if options.store and claim.expect:
                require_replaceable(stored_path(claim), is_own_certificate)
        results = _results(claims, settings, runner.origin_of(loaded, options.claims), options)
        results, certificates = _with_certificates(claims, results, options.out, store=options.store)
        standing = Standing.of(results, outline)
        report = check_report(standing, settings, options.out, options.claims)
        folder.publish(replace(report, attachments=certificates))
    if not options.verbose:
        report = replace(report, sections=screen(standing, options.out, options.claims))
    print(render_report(report))
    return 0 if report.passed else 1


def _is_stored_in(out: Path, claim: Claim) -> bool:
    """With `--out .` beside the claims, the report's certificates and the stored ones share a folder."""
    return bool(claim.expect) and stored_path(claim) == (out / certificate_name(claim.id)).resolve()


def _with_certificates(
    claims: Sequence[Claim], results: Sequence[Result], out: Path, *, store: bool
) -> tuple[list[Result], dict[str, str]]:
    """The results, each naming its certificate, and the certificates that belong to the report alone."""
    named, certificates = [], {}
    for claim, result in zip(claims, results, strict=True):
        name = certificate_name(claim.id) if result.counterexample else None
        is_shared = _is_stored_in(out, claim)
        if name and result.as_expected and (store or (is_shared and not stored_path(claim).exists())):
            store_certificate(result, claim)
        elif is_shared and result.found_by != "stored":
            name = None
        if name and not is_shared:
            certificates[name] = render_certificate(result)
        named.append(replace(result, certificate=name))
    return named, certificates


def _results(
    claims: Sequence[Claim], settings: Settings, origin: Origin, options: argparse.Namespace
) -> list[Result]:
    journal = Journal(options.out, origin.code, settings, resume=options.resume)
    finished = dict(journal.reusable)
    left = [claim for claim in claims if claim.id not in finished]
    if options.resume:
        kept = f"{len(claims) - len(left)} of {len(claims)}"
        print(f"resuming: {kept} results were finished with the same settings and code", file=sys.stderr)
    if options.scheduler is None:
        place = on_this_machine(origin, options.jobs or joblib.cpu_count())
    else:
        place = on_a_cluster(origin, options.scheduler)
    with place as workers, closing(Progress(len(left))) as progress:
        for result in runner.run(left, settings, workers, journal.depend_on):
            journal.add(result)
            finished[result.id] = result
            progress.step(f"{result.id}: {result.verdict}")
    return [finished[claim.id] for claim in claims]
