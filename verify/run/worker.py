"""Inside a worker process: it loads the claims once, and then answers one job after another."""

import os
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from ..claims.failures import explain
from ..claims.loading import find, load_claims, neighbours_importable
from ..claims.model import Claim
from ..errors import InputError
from .fingerprint import FilesRead, code_digest
from .jobs import Answer, Job, Lost, Origin


def serve() -> None:
    # The protocol moves to private descriptors, so that a body can neither print into it nor read from it.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    files, claims = FilesRead(), list[Claim]()

    def answer(work: Callable[[], Any]) -> None:
        start, value = time.perf_counter(), None
        error: Exception | None = None
        try:
            value = work()
        except InputError as refusal:
            error = InputError(str(refusal))
        except BaseException as crash:  # Ctrl-C never reaches a worker, so KeyboardInterrupt is a crash too.
            error = Lost(f"crashed: {explain(crash)}")
        sys.stdout.flush()
        replies.write(pickle.dumps(Answer(value, error, time.perf_counter() - start, files.news())))
        replies.flush()

    answer(lambda: claims.extend(_load(pickle.load(requests))))
    with neighbours_importable(), suppress(EOFError):
        while True:
            answer(partial(_perform, pickle.load(requests), claims))


def _load(origin: Origin) -> list[Claim]:
    with suppress(OSError):  # A cluster's machine need not have that folder.
        os.chdir(origin.folder)
    claims = load_claims(origin.source)
    if code_digest(claims) != origin.code:
        raise InputError(
            "a worker finds other code than this run began with: a file was edited meanwhile, "
            "or a machine of the cluster has another version of loo-verify or of the claims"
        )
    return claims


def _perform(job: Job, claims: list[Claim]) -> Any:
    return job.function([find(claims, id) for id in job.ids], *job.arguments)
