import argparse
from pathlib import Path

from ..claims.certificates import read_certificate
from ..claims.loading import find, load_claims
from ..claims.plain import describe_all
from ..claims.settings import Settings
from ..report.model import Code, Section
from ..report.terminal import render
from ..run.executors import on_this_machine
from ..run.runner import origin_of, run_replay
from .options import add_claims, add_timeout


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("certificate", type=Path, metavar="CERTIFICATE")
    add_claims(parser)
    add_timeout(parser)


def run(options: argparse.Namespace) -> int:
    certificate = read_certificate(options.certificate)
    claims = load_claims(options.claims)
    claim = find(claims, certificate.id)
    # In a worker, because a file's inputs can ask for any amount of work.
    seconds = Settings(timeout=options.timeout).seconds
    with on_this_machine(origin_of(claims, options.claims), 1) as workers:
        outcome = run_replay(claim, certificate.inputs, seconds, workers)
    blocks: list[str | Code] = [claim.statement]
    if witness := outcome.counterexample:
        blocks += [Code("\n".join(describe_all(witness.inputs))), f"gives {witness}."]
    is_confirmed = outcome.verdict == "refuted"
    if is_confirmed:
        answer = f"The violation is confirmed; evidence: {outcome.evidence}."
        answer += f" Note: {outcome.reason}." if outcome.reason else ""
        answer += f" The claim {region}." if (region := outcome.details.get("region")) else ""
    else:
        answer = f"The violation is NOT confirmed: {outcome.reason}."
    print(render([Section(claim.id, blocks), Section("", [answer])]))
    return 0 if is_confirmed else 1
