"""An executor's threads hand each job to a worker process, so one that hangs or crashes harms no other.

The threads may belong to this process or to a Dask worker: the same code runs in both.
"""

import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from ..system.children import Child
from .jobs import Answer, Job, Lost, Origin, timed_out

LEAST_START_SECONDS = 120.0
"""Importing the claims is not part of a job, and a short --timeout should not forbid it."""

_SERVE = f"""
import gc, sys
gc.set_threshold(50_000)  # Searching makes many objects and little garbage.
sys.path[:] = sys.argv[1:]
from {__package__}.worker import serve
serve()
"""
_ENVIRONMENT = {
    # The claims' matrices are small, and every core has a worker already.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # The order of a set of strings can decide which cases a seed gives.
    "PYTHONHASHSEED": "0",
    # Hypothesis does without its caches where it cannot write them, and so leaves no folder behind.
    "HYPOTHESIS_STORAGE_DIRECTORY": os.devnull,
}


class _Worker:
    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.child = Child([sys.executable, "-c", _SERVE, *sys.path], env=_ENVIRONMENT | dict(os.environ))
        self.is_loaded = False

    def ask(self, request: Origin | Job, seconds: float, is_wanted: Callable[[], bool]) -> Answer:
        assert self.child.stdin and self.child.stdout  # noqa: PT018
        deadline, is_over = time.monotonic() + seconds, threading.Event()

        def watch() -> None:
            while not is_over.wait(min(deadline - time.monotonic(), 1)):
                if time.monotonic() >= deadline or not is_wanted():
                    self.child.end()
                    return

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            self.child.stdin.write(pickle.dumps(request))
            self.child.stdin.flush()
            answer: Answer = pickle.load(self.child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.child.end()
            crashed = Lost(f"crashed: its process ended with exit code {self.child.returncode}")
            answer = Answer(error=timed_out(seconds) if time.monotonic() >= deadline else crashed)
        finally:
            is_over.set()
            watcher.join()
        return answer

    def close(self) -> None:
        self.child.end()
        for stream in filter(None, (self.child.stdin, self.child.stdout)):
            with suppress(OSError):
                stream.close()


_lock = threading.Lock()
_idle: list[_Worker] = []
_busy: list[_Worker] = []
_ended_runs: set[str] = set()


def perform(origin: Origin, job: Job, is_wanted: Callable[[], bool] = lambda: True) -> Answer:
    if (worker := _take(origin)) is None:
        return Answer(error=Lost("the run was stopped"))
    answer = loading = Answer()
    try:
        if not worker.is_loaded:
            answer = loading = worker.ask(origin, max(job.seconds, LEAST_START_SECONDS), is_wanted)
            worker.is_loaded = loading.error is None
        if worker.is_loaded:
            answer = worker.ask(job, job.seconds, is_wanted)
    finally:
        _give_back(worker)
    return replace(answer, files=(*loading.files, *answer.files))


def end_run(run: str) -> None:
    """End its worker processes, the busy ones too."""
    with _lock:
        _ended_runs.add(run)
        for worker in _busy:
            if worker.origin.run == run:
                worker.child.end()
        for worker in [worker for worker in _idle if worker.origin.run == run]:
            _idle.remove(worker)
            worker.close()


def _take(origin: Origin) -> _Worker | None:
    with _lock:
        if origin.run in _ended_runs:
            return None
        if (worker := next((each for each in _idle if each.origin == origin), None)) is not None:
            _idle.remove(worker)
        else:
            if _idle:  # Another run's, which may have been killed before it could end them.
                _idle.pop(0).close()
            worker = _Worker(origin)
        _busy.append(worker)
        return worker


def _give_back(worker: _Worker) -> None:
    with _lock:
        _busy.remove(worker)
        if worker.is_loaded and worker.child.poll() is None:
            _idle.append(worker)
        else:
            worker.close()
