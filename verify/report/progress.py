"""Signs of life on standard error."""

import shutil
import sys
import time

from .terminal import printable

_LOG_INTERVAL = 5.0


class Progress:
    """One line that is rewritten on a terminal, and a line every few seconds in a log."""

    def __init__(self, total: int) -> None:
        self._total, self._done = total, 0
        self._start = self._last = time.monotonic()

    def step(self, text: str) -> None:
        self._done += 1
        self.say(text)

    def say(self, text: str) -> None:
        now = time.monotonic()
        line = printable(f"[{self._done}/{self._total}, {now - self._start:.0f} s] {text}")
        if sys.stderr.isatty():
            print(
                f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}",
                end="",
                file=sys.stderr,
                flush=True,
            )
        elif now - self._last >= _LOG_INTERVAL:
            self._last = now
            print(line, file=sys.stderr, flush=True)

    def close(self) -> None:
        if sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
