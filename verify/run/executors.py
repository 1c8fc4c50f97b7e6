"""Where jobs go: to threads of this process, or to a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from ..errors import InputError
from .jobs import Answer, Job, Origin
from .supervisor import end_run, perform

CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    origin: Origin
    executor: Executor
    count: Callable[[], int]
    """How many jobs can run at once. A cluster can grow."""

    def submit(self, job: Job) -> Future[Answer]:
        return self.executor.submit(perform, self.origin, job)


@contextmanager
def on_this_machine(origin: Origin, jobs: int) -> Iterator[Workers]:
    with ThreadPoolExecutor(jobs) as executor:
        try:
            yield Workers(origin, executor, lambda: jobs)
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
            client.run(end_run, "")
        except ImportError as error:
            raise InputError(f"the Dask workers need this version of loo-verify: {error}") from None
        try:
            yield Workers(origin, client.get_executor(pure=False), lambda: sum(client.nthreads().values()))
        finally:
            with suppress(OSError):
                client.run(end_run, origin.run, on_error="ignore")
