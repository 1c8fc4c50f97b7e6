"""Keeping the workers busy with the jobs that several plans ask for."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ..claims.failures import explain
from .executors import Workers
from .jobs import Answer, FileStamp, Job, Lost, timed_out

_RECOUNT_SECONDS = 5

T = TypeVar("T")
Plan = Generator[list[Job], list[Answer], T]
"""It yields jobs that can run side by side and is sent their answers, or Lost is raised in it."""


@dataclass(eq=False)
class _Batch:
    plan: Plan[Any]
    jobs: list[Job]
    started: int = 0
    answers: dict[int, Answer] = field(default_factory=dict)
    is_open: bool = True

    def add(self, position: int, answer: Answer, workers: int) -> Exception | None:
        """Returns what ends the batch early. Its jobs together have its claims' time on every worker."""
        self.answers[position] = answer
        job, spent = self.jobs[position], sum(each.seconds for each in self.answers.values())
        is_late = len(self.jobs) > 1 and spent > job.seconds * len(job.ids) * workers
        return answer.error or (timed_out(job.seconds) if is_late else None)


def dispatch(
    plans: Iterable[Plan[T]], workers: Workers, on_read: Callable[[Sequence[FileStamp]], None]
) -> Iterator[T]:
    """What each plan returns, as it ends. A plan that has begun goes before one that has not."""
    waiting = deque(_Batch(plan, next(plan)) for plan in plans)
    running: dict[Future[Answer], tuple[_Batch, int]] = {}
    unfinished = len(waiting)
    while unfinished:
        count = workers.count()
        while waiting and len(running) < count:
            batch = waiting.popleft()
            if batch.is_open:
                running[workers.submit(batch.jobs[batch.started])] = batch, batch.started
                batch.started += 1
                if batch.started < len(batch.jobs):
                    waiting.appendleft(batch)
        for future in wait(running, _RECOUNT_SECONDS, FIRST_COMPLETED).done:
            (batch, position), answer = running.pop(future), _answer_of(future)
            on_read(answer.files)
            if not batch.is_open:
                continue
            error = batch.add(position, answer, count)
            if error is None and len(batch.answers) < len(batch.jobs):
                continue
            batch.is_open = False
            try:
                answers = [batch.answers[k] for k in sorted(batch.answers)]
                jobs = batch.plan.throw(error) if error else batch.plan.send(answers)
            except StopIteration as end:
                unfinished -= 1
                yield end.value
            else:
                waiting.appendleft(_Batch(batch.plan, jobs))


def _answer_of(future: Future[Answer]) -> Answer:
    try:
        return future.result()
    except Exception as error:  # No process could be started, or the cluster lost the job.
        return Answer(error=Lost(f"crashed: {explain(error)}"))
