"""The geometry of a log-log plot: a rate's ladder, its claimed slope, and its controls' ladders."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...claims.results import Result

LEFT, RIGHT, TOP, BOTTOM = 52, 388, 10, 200


@dataclass(frozen=True)
class Series:
    label: str
    colour: int
    """0 for the claim, and then one for each control."""
    measured: bool
    points: list[tuple[float, float, float, float]]
    """x, y, and the y of one standard error below and above."""


@dataclass(frozen=True)
class Plot:
    series: list[Series]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def rate_plot(result: Result) -> Plot | None:
    rate = result.details.get("rate")
    if not rate or len(_rungs(rate)) < 2:
        return None
    lines = [
        (f"claimed: {_order(rate)}", 0, False, _claimed(rate)),
        (f"measured: slope {rate['slope']:.2f}", 0, True, _rungs(rate)),
    ]
    for colour, control in enumerate(result.controls, 1):
        other, name = control.details.get("rate"), f"control, {control.name}"
        if other and other["mean"] == rate["mean"]:
            # It asks more of the same draws, so what differs is its line.
            lines.append((f"{name}: {_order(other)}", colour, False, _claimed(other)))
        elif other:
            lines.append((f"{name}: slope {other['slope']:.2f}", colour, True, _rungs(other)))
    everything = [rung for *_, rungs in lines for rung in rungs]
    sizes, means = sorted({n for n, _, _ in everything}), [mean for _, mean, _ in everything]
    low, high = math.floor(math.log10(min(means))), math.floor(math.log10(max(means))) + 1
    x, y = _axis(sizes[0] / 1.1, sizes[-1] * 1.1, LEFT, RIGHT), _axis(10.0**low, 10.0**high, BOTTOM, TOP)
    return Plot(
        [
            Series(
                label, colour, measured, [(x(n), y(m), y(m - error), y(m + error)) for n, m, error in rungs]
            )
            for label, colour, measured, rungs in lines
        ],
        [(x(n), f"{n:g}") for n in sizes],
        [(y(10.0**power), f"{10.0**power:g}") for power in range(low, high + 1, 1 + (high - low) // 6)],
    )


def _order(rate: dict[str, Any]) -> str:
    return f"slope {rate['claimed']:g}" + (
        f" with log power {rate['log_power']:g}" if rate["log_power"] else ""
    )


def _claimed(rate: dict[str, Any]) -> list[tuple[float, float, float]]:
    """The claimed order, drawn through the first rung."""
    first, start, _ = (rungs := _rungs(rate))[0]
    logs = [math.log(max(n, 2)) / math.log(max(first, 2)) for n, _, _ in rungs]
    return [
        (n, start * (n / first) ** rate["claimed"] * log ** rate["log_power"], 0.0)
        for (n, _, _), log in zip(rungs, logs, strict=True)
    ]


def _rungs(rate: dict[str, Any]) -> list[tuple[float, float, float]]:
    rungs = zip(rate["n"], rate["mean"], rate["standard_error"], strict=True)
    return [(n, mean, error) for n, mean, error in rungs if 0 < mean < math.inf]


def _axis(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    scale = (end - start) / math.log(high / low)
    return lambda value: round(start + scale * math.log(min(max(value, low), high) / low), 1)
