"""`loo-verify` in a process of its own, to be signalled and watched."""

import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

HANGING = """
import subprocess, sys
from pathlib import Path

def hang():
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    Path(__file__).with_name("draft").write_text(f"{os.getpid()} {child.pid}")
    Path(__file__).with_name("draft").rename(Path(__file__).with_name("pids"))
    sum(range(10**15))  # It never lets go of the interpreter's lock.

@claim("mine/hang", given=PAIR)
def body(a, b): hang()

def subject(X, y, l2): hang()
"""


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def hanging(folder, *arguments):
    """Gives the command's process, once HANGING hangs in it, and the ids of the processes that hang."""
    # A shell starts background jobs with Ctrl-C ignored, and nohup does so for SIGHUP.
    script = """if True:
        import signal, sys
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        from verify.cli.main import main
        sys.exit(main())"""
    run, pids = subprocess.Popen([sys.executable, "-c", script, *arguments], cwd=folder), []
    try:
        until((folder / "pids").exists)
        pids = list(map(int, (folder / "pids").read_text().split()))
        yield run, pids
    finally:
        run.kill()
        run.wait()
        for pid in filter(is_alive, pids):
            psutil.Process(pid).kill()
