"""One run over many claims. No body runs in this process."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..checkers.judge import conclude, judge, replay
from ..checkers.statistical.sampling import Block, Rows, collect, divide, evaluate
from ..checkers.statistical.study import is_statistical, judge_study, readers_of, studies
from ..claims.model import Claim
from ..claims.results import Outcome, Result
from ..claims.settings import Settings
from .dispatch import Plan, dispatch
from .executors import Workers
from .fingerprint import code_digest
from .jobs import FileStamp, Job, Lost, Origin


def origin_of(claims: Sequence[Claim], source: Path | None) -> Origin:
    """`claims` are all that `source` holds."""
    return Origin(source and source.resolve(), code_digest(claims))


def run(
    claims: Sequence[Claim],
    settings: Settings,
    workers: Workers,
    on_read: Callable[[Sequence[FileStamp]], None],
) -> Iterator[Result]:
    """Each claim's result as it is reached. `on_read` hears first of the files that it may depend on."""
    others = in_working_order([claim for claim in claims if not is_statistical(claim)])
    parts = 2 * workers.count()
    plans = [_attack(claim, settings) for claim in others]
    plans += [_study(study, settings, parts) for study in studies(claims, settings)]
    for results in dispatch(plans, workers, on_read):
        yield from results


def run_replay(claim: Claim, inputs: dict[str, Any], seconds: float, workers: Workers) -> Outcome:
    answer = workers.submit(Job(_replay, (claim.id,), (inputs,), seconds)).result()
    if isinstance(answer.error, Lost):
        return _error(answer.error)
    if answer.error:
        raise answer.error
    return answer.value


def _attack(claim: Claim, settings: Settings) -> Plan[list[Result]]:
    try:
        [answer] = yield [Job(_judge, (claim.id,), (settings,), settings.seconds)]
    except Lost as lost:
        return [conclude(claim, _error(lost))]
    return [answer.value]


def _study(study: Sequence[Claim], settings: Settings, parts: int) -> Plan[list[Result]]:
    ids, readers = tuple(claim.id for claim in study), readers_of(study, settings)
    blocks = divide(readers, parts)
    try:
        drawn = yield [Job(_draw, ids, (settings, block), settings.seconds) for block in blocks]
        measured = collect(len(readers), blocks, (answer.value for answer in drawn))
        [judged] = yield [Job(judge_study, ids, (settings, measured), settings.seconds * len(study))]
    except Lost as lost:
        if len(study) == 1:
            return [conclude(study[0], _error(lost))]
        # Only running them apart shows whose fault it was. Each then sees the same draws as before.
        apart = []
        for claim in study:
            apart += yield from _study([claim], settings, parts)
        return apart
    share = sum(answer.seconds for answer in (*drawn, judged)) / len(study)
    return [replace(result, seconds=share) for result in judged.value]


def _error(lost: Lost) -> Outcome:
    return Outcome(verdict="error", reason=str(lost))


def _judge(claims: Sequence[Claim], settings: Settings) -> Result:
    return judge(claims[0], settings)


def _draw(study: Sequence[Claim], settings: Settings, block: Block) -> list[Rows]:
    return evaluate(readers_of(study, settings), block)


def _replay(claims: Sequence[Claim], inputs: dict[str, Any]) -> Outcome:
    return replay(claims[0], inputs)


def in_working_order(claims: Sequence[Claim]) -> list[Claim]:
    """Paper by paper and the longest first, so that no worker is left idle at the end.

    One claim of each paper leads. On a first run each worker then compiles other kernels, not the same ones.
    """
    papers: dict[str, list[Claim]] = {}
    for claim in sorted(claims, key=_effort, reverse=True):
        papers.setdefault(claim.id.split("/")[0], []).append(claim)
    in_turn = [papers[paper] for paper in sorted(papers)]
    return [first for first, *_ in in_turn] + [claim for _, *rest in in_turn for claim in rest]


def _effort(claim: Claim) -> float:
    """An erratum is usually replayed, not searched."""
    return 0 if claim.expect else getattr(claim.method, "effort", 1)
