"""Signals for code that runs in the caller's own process. The caller's handlers and timer are kept."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LONGEST = 1e8
_AT_ONCE = 1e-6


class Alarm(BaseException):
    """Not an Exception, which the code under the limit might catch."""


@contextmanager
def handling(name: str, handle: Callable[..., object]) -> Iterator[bool]:
    """Gives False where the signal cannot be handled, and leaves alone one that is ignored, as by nohup."""
    number = getattr(signal, name, None)
    in_main_thread = threading.current_thread() is threading.main_thread()
    if number is None or not in_main_thread or signal.getsignal(number) in (signal.SIG_IGN, None):
        yield False
        return
    previous = signal.signal(number, handle)
    try:
        yield True
    finally:
        signal.signal(number, previous)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raises Alarm. A timer that is running already, such as pytest-timeout's, still rings when it is due."""
    if not hasattr(signal, "setitimer"):
        yield
        return
    start, (left, interval) = time.monotonic(), signal.getitimer(signal.ITIMER_REAL)
    if 0 < left <= seconds:
        yield
        return
    is_ours = False
    try:
        with handling("SIGALRM", _ring) as is_ours:
            try:
                if is_ours:
                    signal.setitimer(signal.ITIMER_REAL, min(seconds, _LONGEST))
                yield
            finally:
                if is_ours:
                    signal.setitimer(signal.ITIMER_REAL, 0)
    finally:
        if is_ours and left:
            signal.setitimer(signal.ITIMER_REAL, max(left - (time.monotonic() - start), _AT_ONCE), interval)


def _ring(*_: object) -> None:
    raise Alarm
