"""For a body that cannot take exact numbers: could rounding explain the violation that floats show?"""

import math
from typing import Any, Literal

import numpy as np

from ..claims.model import Body
from ..claims.plain import map_numbers, numbers_in
from .measure import Reading, measure

_STEP = 1e-4
_MOST_STOPS = 1000


def judge_margin(
    body: Body, inputs: dict[str, Any], reading: Reading
) -> Literal["real", "rounding", "unclear"]:
    if not math.isfinite(reading.excess):
        return "unclear"
    is_single = isinstance(reading.lhs, np.float32) or isinstance(reading.rhs, np.float32)
    least, clear = (1e-5, 1e-2) if is_single else (1e-9, 1e-6)
    if reading.excess <= least * reading.size:
        return "rounding"
    numbers = numbers_in(inputs)
    floats = [abs(float(x)) for x in numbers if isinstance(x, float | np.floating) and x and np.isfinite(x)]
    # Whole numbers may be sizes or seeds, so they cannot be nudged: allow for their squares cancelling.
    whole = max((min(abs(x), 10**100) for x in numbers if not isinstance(x, float | np.floating)), default=0)
    noise = _noise(body, inputs, floats)
    # With no float to nudge, the noise is unknown, and sides near zero may be nothing else.
    size = reading.size if floats else max(reading.size, 1)
    if reading.excess > max(clear * size, 1e5 * noise, 1e-13 * float(whole) ** 2):
        return "real"
    if reading.excess <= least * size and 0 in (reading.lhs, reading.rhs):
        return "rounding"
    if reading.excess <= 100 * noise <= 1e-7 * max(reading.size, 1, *floats):
        return "rounding"
    return "unclear"


def _noise(body: Body, inputs: dict[str, Any], floats: list[float]) -> float:
    """The roughness of lhs - rhs on a path from the case toward inputs of size 1.

    Total cancellation looks smooth, as (exp(x) - 1)/x does at 1e-17. But between there and well-scaled
    inputs lies a stretch where digits are being lost, and third differences show it.
    """
    if not floats:
        return 0.0
    stops = min(_MOST_STOPS, 1 + math.ceil(12 * max(abs(math.log(x)) for x in floats)))
    noise = 0.0
    for power in np.linspace(1, 0, stops, endpoint=False).tolist():
        try:
            excesses = [_excess_at(body, inputs, power, 1 - k * _STEP) for k in range(1, 7)]
        except Exception:  # The path may leave the claim's domain.
            continue
        if np.isfinite(excesses).all():
            noise = max(noise, *np.abs(np.diff(excesses, 3)), math.ulp(max(map(abs, excesses))))
    return float(noise)


def _excess_at(body: Body, inputs: dict[str, Any], power: float, stretch: float) -> float:
    def move(x: Any) -> Any:
        return math.copysign(abs(float(x)) ** power * stretch, x) if isinstance(x, float | np.floating) else x

    return measure(body(**map_numbers(inputs, move, dtype=None))).excess
