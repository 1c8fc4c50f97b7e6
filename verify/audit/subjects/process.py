"""A child process that speaks JSON lines. Nothing that it does or omits can block the caller."""

import json
import queue
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ...errors import InputError
from ...system.children import Child
from .replies import MOST_BYTES, Broken, Hung, Lost, excerpt, parse


class Process:
    def __init__(self, command: Sequence[str]) -> None:
        try:
            self._child = Child(command, stderr=subprocess.PIPE)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot run {command[0]!r}: {error}") from None
        self._requests: queue.Queue[bytes] = queue.Queue()
        self._lines: queue.Queue[bytes] = queue.Queue(maxsize=4)
        self._printed, self._closed = b"", False
        _start(self._write, self._child.stdin)
        _start(self._read, self._child.stdout)
        self._listener = _start(self._listen, self._child.stderr)

    def exchange(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        """The reply. After `Lost`, the process and its children are gone."""
        self._printed = b""
        self._requests.put(json.dumps(request).encode() + b"\n")
        try:
            return self._await(request.get("id"), seconds)
        except Broken as error:
            self.close()
            self._listener.join(0.5)
            last = f"; its last output was: {excerpt(self._printed, 400)}" if self._printed.strip() else ""
            raise (Hung if isinstance(error, Hung) else Lost)(f"{error}{last}") from None

    def _await(self, request: int | None, seconds: float) -> dict[str, Any]:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            # A forked child can keep the pipe open, so the end of the output is no sign of death.
            status = self._child.poll()
            try:
                line = self._lines.get(timeout=0.05 if status is None else 0.5)
            except queue.Empty:
                if status is None:
                    continue
                how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
                raise Lost(f"its process {how} before it replied") from None
            if len(line) >= MOST_BYTES:
                raise Lost(f"it wrote a line of more than {MOST_BYTES >> 20} MB")
            if (reply := parse(line, request)) is not None:
                return reply
            self._printed = (self._printed + line)[-400:]
        raise Hung(f"it timed out: no reply within {seconds:g} s (see --timeout)")

    def _write(self, stream: Any) -> None:
        while request := self._requests.get():
            stream.write(request)
            stream.flush()

    def _read(self, stream: Any) -> None:
        while not self._closed and (line := stream.readline(MOST_BYTES)):
            while not self._closed:
                with suppress(queue.Full):
                    self._lines.put(line, timeout=0.1)
                    break

    def _listen(self, stream: Any) -> None:
        while chunk := stream.read1(2**16):
            self._printed = (self._printed + chunk)[-400:]

    def close(self, grace: float = 0.0) -> None:
        """`grace` lets a healthy subject see the end of its input and tidy up."""
        if self._closed:
            return
        self._closed = True
        self._requests.put(b"")
        try:
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(grace)
        finally:
            self._child.end()


def _start(pump: Callable[[Any], None], stream: Any) -> threading.Thread:
    def run() -> None:
        with suppress(OSError), stream:
            pump(stream)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread
