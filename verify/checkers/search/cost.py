"""What a call costs, counted and not timed, so that a result does not depend on the machine's speed."""

import gc
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np
from hypothesis import strategies

from ..drawing import internals

# In microseconds on a typical machine.
_CALL = 0.3
_LINE = 0.06
_LINE_BESIDE_ARRAYS = 0.4
_ENTRY = 0.01
_UNTRACED = {
    **dict.fromkeys((*strategies.__all__, "map", "filter", "flatmap"), 60),
    **dict.fromkeys(("integers", "floats", "booleans", "arrays", "lists"), 8),
    "draw": 200,
}
"""By name, the dearer calls into Hypothesis and into our use of its internals."""


def cost_of(job: Callable[[], object]) -> float:
    """From the lines that it runs and the arrays that they hold. Run it once first, to fill any caches."""
    meter = _Meter()
    tracer, was_collecting = sys.gettrace(), gc.isenabled()
    gc.disable()  # A collection runs finalisers, at no fixed time.
    sys.settrace(meter.enter)
    try:
        job()
    finally:
        sys.settrace(tracer)
        if was_collecting:
            gc.enable()
    return meter.total


class _Meter:
    def __init__(self) -> None:
        self.total = 0.0
        self._is_paused = False

    def enter(self, frame: FrameType, *_: Any) -> Any:
        if self._is_paused:
            return None
        module = frame.f_globals.get("__name__") or ""
        # What these run depends on what their caches still hold of other claims.
        if module.startswith("hypothesis") or module == internals.__name__:
            self._is_paused, frame.f_trace_lines = True, False
            self.total += _UNTRACED.get(frame.f_code.co_name, 0)
            return self._resume
        lines = 0

        def count(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal lines
            lines += 1
            if event == "return":
                sizes = [value.size for value in frame.f_locals.values() if isinstance(value, np.ndarray)]
                self.total += _CALL + lines * (_LINE_BESIDE_ARRAYS if sizes else _LINE) + _ENTRY * sum(sizes)
            return count

        return count

    def _resume(self, _: FrameType, event: str, __: Any) -> Any:
        self._is_paused = event != "return"
        return self._resume
