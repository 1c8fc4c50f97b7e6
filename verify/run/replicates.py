"""Studies through joblib: in local processes, or on a Dask cluster."""

import multiprocessing
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import lazy_loader

from ..checkers.judge import conclude
from ..checkers.statistical.sampling import Block, Rows, collect, divide, evaluate
from ..checkers.statistical.study import judge_study, readers_of
from ..claims.failures import explain
from ..claims.loading import find, load_claims
from ..claims.model import Claim
from ..claims.results import Outcome, Result
from ..claims.settings import Settings
from ..errors import InputError
from .fingerprint import code_digest
from .workers import timed_out

joblib = lazy_loader.load("joblib")

CONNECT_SECONDS = 10
_LOADING = threading.Lock()


@dataclass(frozen=True)
class Pool:
    source: Path | None
    workers: int
    options: dict[str, Any]
    """For `joblib.Parallel`."""
    crashes: tuple[type[Exception], ...]
    code: str | None = None
    """On a cluster, the digest of the code that its workers must hold."""

    def judge(self, study: Sequence[Claim], settings: Settings) -> list[Result]:
        start = time.perf_counter()
        readers = readers_of(study, settings)
        blocks = divide(readers, 2 * self.workers)
        failures: tuple[type[Exception], ...] = (TimeoutError, multiprocessing.TimeoutError, *self.crashes)
        try:
            measured = collect(len(readers), blocks, self._answers(study, settings, blocks))
        except failures as error:
            if len(study) > 1:
                # Only running them apart shows whose fault it was. Each then sees the same draws as before.
                return [result for claim in study for result in self.judge([claim], settings)]
            crashed = isinstance(error, self.crashes)
            reason = f"crashed: {explain(error)}" if crashed else timed_out(settings.seconds)
            return [conclude(study[0], Outcome(verdict="error", reason=reason))]
        share = (time.perf_counter() - start) / len(study)
        return [replace(result, seconds=share) for result in judge_study(study, settings, measured)]

    def _answers(
        self, study: Sequence[Claim], settings: Settings, blocks: list[Block]
    ) -> Iterator[list[Rows]]:
        deadline = time.monotonic() + settings.seconds * len(study)
        ids = [claim.id for claim in study]
        parallel = joblib.Parallel(
            return_as="generator", timeout=settings.seconds, batch_size=1, **self.options
        )
        answers = parallel(joblib.delayed(_work)(self.source, self.code, ids, settings, b) for b in blocks)
        for answer in answers:
            if time.monotonic() > deadline:
                # Raised inside joblib, which then stops the blocks that are still running.
                answers.throw(TimeoutError())
            yield answer


@contextmanager
def local_pool(source: Path | None, jobs: int) -> Iterator[Pool]:
    # With n_jobs=1 joblib would use this process, where a hang or a crash ends the run.
    # So one job means two processes that are handed one block at a time.
    options = {"n_jobs": max(jobs, 2), "pre_dispatch": 2 * jobs if jobs > 1 else 1}
    try:
        with joblib.parallel_config("loky", inner_max_num_threads=1):
            yield Pool(source, jobs, options, (BrokenExecutor,))
    finally:
        # Otherwise the workers, and the claims that they imported, would outlive the run.
        joblib.externals.loky.get_reusable_executor(reuse=True).shutdown(kill_workers=True)


@contextmanager
def cluster_pool(source: Path | None, address: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'dask[distributed]'") from None
    if not address.strip():
        raise InputError("--scheduler needs an address, such as tcp://host:8786")
    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client(address, timeout=CONNECT_SECONDS))
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler with workers at {address!r}: {error}") from None
        stack.enter_context(joblib.parallel_config("dask"))
        threads = sum(client.nthreads().values())
        options = {"n_jobs": max(threads, 2), "pre_dispatch": "all"}
        yield Pool(
            source and source.resolve(), threads, options, (KilledWorker,), code_digest(load_claims(source))
        )


def _work(
    source: Path | None, code: str | None, ids: list[str], settings: Settings, block: Block
) -> list[Rows]:
    with _LOADING:
        claims, loaded = _load(source)
    if code not in (None, loaded):
        raise InputError("a Dask worker holds other code than this run: update its files and restart it")
    return evaluate(readers_of([find(claims, id) for id in ids], settings), block)


@cache
def _load(source: Path | None) -> tuple[list[Claim], str]:
    claims = load_claims(source)
    return claims, code_digest(claims)
