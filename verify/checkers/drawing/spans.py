"""The numbers from which a case is made, and the ranges that they come from."""

import math
import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

_REACH = {float: 1e9, int: 2**32, bool: 1}


@dataclass(frozen=True)
class Span:
    """Every float, integer or boolean between two ends, which may be infinite."""

    kind: type
    low: Any
    high: Any
    tiny: float = 0
    """The least size of a float that is not 0."""
    allows_nan: bool = False
    chance: float = 0.5
    """That a fresh boolean is true."""

    @cached_property
    def simplest(self) -> Any:
        return self.high if self.high <= 0 else self.low if self.low >= 0 else self.kind(0) + 0

    @cached_property
    def reach(self) -> tuple[Any, Any]:
        """The ends, or moderate ones in place of infinite ones. What lies beyond is left to awkward draws."""
        far, edge = _REACH[self.kind], sys.float_info.max
        low = self.low if self.low > -edge else max(2 * min(self.high, 0) - far, -edge)
        high = self.high if self.high < edge else min(2 * max(self.low, 0) + far, edge)
        return low, high

    @cached_property
    def count(self) -> Any:
        """How many values there are."""
        if self.kind is float:
            return 1 if self.low == self.high and not self.allows_nan else math.inf
        return math.inf if math.inf in (-self.low, self.high) else self.high - self.low + 1

    @property
    def fits_an_array(self) -> bool:
        return self.kind is float or max(-self.low, self.high) < 2**61

    def fit(self, value: Any) -> Any:
        """The nearest value that is allowed. An array is fitted entry by entry."""
        if type(value) is np.ndarray:
            if self.kind is not float:
                whole = value if value.dtype == int else np.rint(value).astype(int)
                return whole.clip(self.low, self.high)
            value = np.fmin(np.fmax(value, self.low), self.high)
            value[np.abs(value) < self.tiny] = self.simplest
            return value
        value = self.high if value > self.high else value if value >= self.low else self.low
        if self.kind is float:
            return float(value) if abs(value) >= self.tiny else self.simplest
        return round(value)


class Choice:
    """One number of a case, or an array of them. Its identity names it when the case is changed."""

    __slots__ = ("span", "value")

    def __init__(self, span: Span, value: Any) -> None:
        self.span, self.value = span, value

    @property
    def is_array(self) -> bool:
        return type(self.value) is np.ndarray

    @property
    def size(self) -> int:
        return self.value.size if self.is_array else 1


Changes = dict[Choice, Any]
"""New values for some of a case's choices. None asks for a fresh one."""
