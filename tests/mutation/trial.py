"""Running tests in a fork of this process, which has loaded the libraries but nothing of `verify`."""

import importlib
import json
import os
import resource
import signal
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path

import coverage
import pytest

LIBRARIES = (
    "hypothesis.strategies",
    "numba",
    "sklearn.datasets",
    "sklearn.linear_model",
    "sympy",
    "z3",
    "flint",
)
SPARE_SECONDS = 6
COMPILE_SECONDS = 25
MEMORY_BYTES = 8 << 30
REPORT = Path("trial.json")


def enter(copy):
    """Make this process, its forks and their subprocesses import the copy ahead of any installation."""
    os.chdir(copy)
    sys.path.insert(0, str(copy))
    os.environ["PYTHONPATH"] = str(copy)
    os.environ.pop("NUMBA_CACHE_DIR", None)
    # Otherwise each worker that a test spawns would import this driver first.
    del sys.modules["__main__"].__file__
    where = "import verify.properties as p, verify as v; print(v.__file__, p.__file__, sep='\\n')"
    found = subprocess.check_output([sys.executable, "-P", "-c", where], text=True).splitlines()
    if not all(Path(file).is_relative_to(copy) for file in found):
        sys.exit(f"the tests would import {found}, not the copy")
    for library in LIBRARIES:
        importlib.import_module(library)


class Recorder:
    """A pytest plugin: notes each test's CPU time and what failed. `limits` picks and orders the tests."""

    def __init__(self, limits=None, tracer=None):
        self.limits, self.tracer, self.seconds, self.failures = limits, tracer, {}, []

    def pytest_collection_modifyitems(self, items):
        if self.limits:
            by_id = {item.nodeid: item for item in items}
            items[:] = [by_id[test] for test in self.limits if test in by_id]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        if self.tracer:
            self.tracer.switch_context(item.nodeid)
        if self.limits:
            signal.setitimer(signal.ITIMER_PROF, self.limits[item.nodeid])
        start = _cpu()
        result = yield
        self.seconds[item.nodeid] = _cpu() - start
        return result

    def pytest_exception_interact(self, node, call):
        self.failures.append((node.nodeid, call.excinfo.typename))

    def run(self, *arguments):
        plain = [
            "--assert=plain",
            "--tb=no",
            "-p",
            "no:cacheprovider",
            "-p",
            "no:xdist",
            "--basetemp=scratch",
        ]
        return int(pytest.main([*plain, *arguments], plugins=[self]))


def baseline(tests):
    """Each test's CPU time, and for each file and line the tests that run it."""

    def work():
        tracer = coverage.Coverage(data_file=None, include=[f"{Path.cwd()}/verify/*"], config_file=False)
        recorder = Recorder(tracer=tracer)
        with tracer.collect():
            recorder.run(*tests)
        data, reach = tracer.get_data(), defaultdict(dict)
        for file in data.measured_files():
            reach[os.path.relpath(file)] = data.contexts_by_lineno(file)
        return {"failures": recorder.failures, "seconds": recorder.seconds, "reach": reach}

    found = _in_fork(work, seconds=1800)
    if isinstance(found, str) or not found["seconds"]:
        sys.exit(f"{' '.join(tests)} did not run: {found if isinstance(found, str) else found['failures']}")
    for test, error in found["failures"]:
        print(f"left out, as it fails without a mutant: {test} ({error})")
        found["seconds"].pop(test, None)
    return found["seconds"], found["reach"]


def killer(mutant, seconds, reach, budget):
    """What stopped the mutant, or None if it survived the fastest tests that fit in `budget` seconds."""
    by_line = reach.get(str(mutant.path), {})
    reaching = {test for line in mutant.lines_that_run_it() for test in by_line.get(str(line), ())}
    # The tracer sees neither compiled code nor subprocesses, so a line that it missed gets every test.
    order = sorted(reaching & seconds.keys() or seconds, key=lambda test: (seconds[test], test))
    # Nothing says which tests reach a kernel, so the fastest may all miss it.
    if not _is_kernel(mutant.path):
        order = order[: max(1, sum(spent <= budget for spent in accumulate(map(seconds.get, order))))]
    spare = COMPILE_SECONDS if _is_kernel(mutant.path) else SPARE_SECONDS

    def work():
        sys.dont_write_bytecode = True
        os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
        recorder = Recorder({test: spare + 3 * seconds[test] for test in order})
        status = recorder.run("-x", *sorted({test.split("::")[0] for test in order}))
        if recorder.failures:
            return "{} ({})".format(*recorder.failures[0])
        return f"pytest status {status}" if status else None

    with _applied(mutant):
        return _in_fork(work, 2 * spare + 3 * sum(map(seconds.get, order)))


def _is_kernel(path):
    return "kernels" in path.as_posix()


@contextmanager
def _applied(mutant):
    path, cache = mutant.path, mutant.path.parent / "__pycache__"
    saved = {file: (file.read_bytes(), file.stat()) for file in [path, *cache.glob("*.nb?")]}
    path.write_text(mutant.source(), encoding="utf-8")
    try:
        yield
    finally:
        for file in cache.glob("*.nb?"):
            file.unlink()
        for file, (content, stamp) in saved.items():
            file.write_bytes(content)
            # With its old time, a source file's bytecode and compiled kernels are good again.
            os.utime(file, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))


def _in_fork(work, seconds):
    """`work()`, or the signal that ended it. The limit is on CPU time, so a busy machine kills no mutant."""
    REPORT.unlink(missing_ok=True)
    if (child := os.fork()) == 0:
        try:
            os.setsid()
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            resource.setrlimit(resource.RLIMIT_CPU, (int(seconds), int(seconds) + 1))
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            REPORT.write_text(json.dumps(work()), encoding="utf-8")
        finally:
            os._exit(0)
    deadline = time.monotonic() + 10 * seconds
    try:
        while not (ended := os.waitpid(child, os.WNOHANG))[0]:
            if time.monotonic() > deadline:
                return "hang"
            time.sleep(0.02)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)
    if os.WIFSIGNALED(ended[1]):
        return signal.Signals(os.WTERMSIG(ended[1])).name
    return json.loads(REPORT.read_text(encoding="utf-8"))


def _cpu():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
