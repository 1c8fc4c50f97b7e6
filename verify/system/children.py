"""Child processes that cannot outlive this one, however it ends."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

# Its input ends when this process does, even by SIGKILL. A thread inside the child would not do:
# a hung call can hold the interpreter's lock, and the child need not be Python.
_GUARD = "import os, sys; sys.stdin.read(); getattr(os, 'killpg', os.kill)(int(sys.argv[1]), 9)"


class Child(subprocess.Popen[bytes]):
    """It leads a process group of its own, so that whatever it starts ends with it."""

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        super().__init__(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True, **options
        )
        self._ending = threading.Lock()
        self._guard = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _GUARD, str(self.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def end(self) -> None:
        """Any thread may call this, any number of times."""
        with self._ending:
            if self._guard.returncode is not None:
                return
            if hasattr(os, "killpg"):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.pid, signal.SIGKILL)
            self.kill()
            self._guard.kill()
            self._guard.communicate()
            self.wait()
