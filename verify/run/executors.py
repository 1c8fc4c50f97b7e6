"""Where jobs go: to threads of this process, or to a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from weakref import WeakSet

from ..errors import InputError
from .jobs import Answer, Job, Origin
from .supervisor import end_run, perform

CONNECT_SECONDS = 10
IDLE_SECONDS = 60
"""How long a cluster that has lost all its workers is given to get one back."""


@dataclass(frozen=True)
class Workers:
    submit: Callable[[Job], Future[Answer]]
    count: Callable[[], int]
    """How many jobs can run at once. A cluster can grow and shrink."""


@contextmanager
def on_this_machine(origin: Origin, jobs: int) -> Iterator[Workers]:
    with ThreadPoolExecutor(jobs) as executor:
        try:
            yield Workers(lambda job: executor.submit(perform, origin, job), lambda: jobs)
        finally:
            end_run(origin.run)


@contextmanager
def on_a_cluster(origin: Origin, address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'dask[distributed]'") from None
    if not address.strip():
        raise InputError("--scheduler needs an address, such as tcp://host:8786")
    with ExitStack() as stack:
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            stack.callback(client.close)
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler with workers at {address!r}: {error}") from None
        try:
            client.run(end_run, "")  # It ends nothing, but shows that every worker can import it.
        except ImportError as error:
            raise InputError(f"the Dask workers need this version of loo-verify: {error}") from None
        executor, futures = client.get_executor(pure=False), WeakSet[Future[Answer]]()

        def submit(job: Job) -> Future[Answer]:
            futures.add(future := executor.submit(_perform_for_dask, origin, job))
            return future

        def count() -> int:
            try:
                if not (threads := client.nthreads()):
                    client.wait_for_workers(1, timeout=IDLE_SECONDS)
            except Exception as error:  # Dask has many ways to say that its scheduler is gone.
                raise ConnectionError(f"lost the cluster at {address}; --resume goes on: {error}") from None
            return max(sum(threads.values()), 1)

        try:
            yield Workers(submit, count)
        finally:
            with suppress(Exception):
                client.run(end_run, origin.run, on_error="ignore")
                wait(list(futures), CONNECT_SECONDS)


def _perform_for_dask(origin: Origin, job: Job) -> Answer:
    """Dask cannot stop a thread. It marks the task as cancelled, as when its client has been killed."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    return perform(origin, job, lambda: task.state != "cancelled")
