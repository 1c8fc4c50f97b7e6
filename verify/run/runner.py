"""One run over many claims."""

from collections.abc import Generator, Sequence
from contextlib import ExitStack
from pathlib import Path

from ..checkers.judge import conclude, judge
from ..checkers.statistical.study import is_statistical, studies
from ..claims.model import Claim
from ..claims.results import Result
from ..claims.settings import Settings
from .replicates import cluster_pool, local_pool
from .workers import in_workers


def run(
    claims: Sequence[Claim],
    settings: Settings,
    *,
    source: Path | None,
    jobs: int,
    scheduler: str | None = None,
) -> Generator[Result, None, None]:
    """Each claim's result as it is reached. `source` is where the claims were loaded from."""
    with ExitStack() as stack:
        # Connected first, so that a wrong address costs no work.
        pool = stack.enter_context(cluster_pool(source, scheduler)) if scheduler is not None else None
        others = in_working_order([claim for claim in claims if not is_statistical(claim)])
        for claim, found in in_workers(
            judge, settings, others, source=source, jobs=jobs, seconds=settings.seconds
        ):
            yield found if isinstance(found, Result) else conclude(claim, found)
        for study in studies(claims, settings):
            pool = pool or stack.enter_context(local_pool(source, jobs))
            yield from pool.judge(study, settings)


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
