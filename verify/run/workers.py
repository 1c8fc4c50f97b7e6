"""Claims in worker processes, so that one that hangs or crashes takes no other with it."""

import gc
import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import as_completed
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

from ..claims.loading import find, load_claims
from ..claims.model import Claim
from ..claims.results import Outcome

T = TypeVar("T")

_load = cache(load_claims)


def in_workers(
    job: Callable[[Claim, Any], T],
    argument: Any,
    claims: Sequence[Claim],
    *,
    source: Path | None,
    jobs: int,
    seconds: float,
) -> Iterator[tuple[Claim, T | Outcome]]:
    """`job(claim, argument)` for each claim as it finishes, or an `error` outcome if its worker did not."""
    if not claims:
        return
    pool = ProcessPool(
        max_workers=min(jobs, len(claims)),
        context=multiprocessing.get_context("spawn"),
        initializer=gc.set_threshold,
        initargs=[*gc.get_threshold()],
    )
    # Workers read these as they start. The claims' matrices are small, and every core has a worker already.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    try:
        pending: dict[Any, Claim] = {
            pool.schedule(_work, [job, source, c.id, argument], timeout=seconds): c for c in claims
        }
        for future in as_completed(pending):
            try:
                yield pending[future], future.result()
            except TimeoutError:
                yield pending[future], Outcome(verdict="error", reason=timed_out(seconds))
            except ProcessExpired as error:
                reason = f"crashed: its process ended with exit code {error.exitcode}"
                yield pending[future], Outcome(verdict="error", reason=reason)
    finally:
        pool.stop()
        pool.join()


def timed_out(seconds: float) -> str:
    return f"timed out after {seconds:g} s (--timeout raises the limit)"


def _work(job: Callable[[Claim, Any], T], source: Path | None, id: str, argument: Any) -> T:
    return job(find(_load(source), id), argument)
