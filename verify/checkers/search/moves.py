"""Moves for what has no slope: integers, sizes, branches, and the pattern of an array."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..drawing.sources import Dice
from ..drawing.spans import Changes, Choice, Span
from .climb import Climb
from .prober import Point

_GAIN = 1e-4


def wander(climb: Climb, dice: Dice, patience: float, *, heat: float = 0, keeping_size: bool = False) -> None:
    """Random moves from the best case, until `patience` of them in a row have gained nothing.

    A tie is accepted, so that plateaus are crossed. So is a loss of about `heat` times the usual one.
    """
    here, height = climb.best, climb.height
    idle, record, losses = 0, height, deque([0.0], maxlen=15)
    while idle < patience:
        changes = move(dice, here)
        point, reached = climb.attempt(here, changes)
        if point and not (keeping_size and point.size != here.size):
            if reached > height:
                here, height = _leap(climb, here, changes, point, reached)
            elif reached >= height - heat * statistics.median(losses) * dice.random.expovariate(1):
                here, height = point, reached
            else:
                losses.append(height - reached)
        idle += 1
        if height > record + _GAIN:
            idle, record = 0, height


def _leap(climb: Climb, old: Point, changes: Changes, best: Point, height: float) -> tuple[Point, float]:
    """That direction paid, so go ever farther along it."""
    while True:
        changes = {
            choice: 2 * value - choice.value for choice, value in changes.items() if choice.span.count > 8
        }
        point, reached = climb.attempt(old, changes) if changes else (None, 0)
        if point is None or reached <= height or point.size != best.size:
            return best, height
        best, height = point, reached


def move(dice: Dice, point: Point) -> Changes:
    choices = [choice for choice in point.choices if choice.span.count > 1 and choice.size]
    if not choices:
        return {}
    random = dice.random
    count = 1 + int(random.expovariate(1) * max(0.7, len(choices) / 16))
    weights = [math.sqrt(choice.size) for choice in choices]
    weights[0] += len(choices) / 5  # A size or a family is mostly chosen first.
    chosen = random.choices(choices, weights, k=count)
    return {
        choice: _moved_array(dice, choice.span, choice.value)
        if choice.is_array
        else _moved(dice, choice, choices)
        for choice in chosen
    }


def _moved(dice: Dice, choice: Choice, others: Sequence[Choice]) -> Any:
    other = dice.random.choice(others)
    if (
        dice.random.random() < 0.2
        and other is not choice
        and other.span == choice.span
        and not other.is_array
    ):
        return other.value
    return _nudged(dice, choice.span, choice.value)


def _nudged(dice: Dice, span: Span, value: Any) -> Any:
    if span.count == 2:
        return span.low + span.high - value
    if dice.random.random() < 0.4 or not abs(value) < 1e300:
        return dice.number(span)
    return span.fit(value + _stride(dice, span, value))


def _stride(dice: Dice, span: Span, value: Any) -> Any:
    low, high = span.reach
    if span.kind is not float:
        return dice.sign() * int(dice.log_uniform(1, max(2, (high - low) // dice.random.choice((2, 20)))))
    width = high / 2 - low / 2 if span.reach == (span.low, span.high) else 2 * abs(value) + 1
    return dice.random.gauss() * dice.log_uniform(min(width, abs(value) or 1) / 100, width)


def _moved_array(dice: Dice, span: Span, old: np.ndarray) -> np.ndarray:
    random, array = dice.random, old.copy()
    flat = array.reshape(-1)
    i, j = random.randrange(flat.size), random.randrange(flat.size)
    lines = array.swapaxes(0, random.randrange(array.ndim))
    a, b = sorted((random.randrange(len(lines)), random.randrange(len(lines))))
    match random.randrange(20):
        case 0:
            flat[i], flat[j] = flat[j], flat[i]
        case 1:
            flat[i] = flat[j] * (dice.sign() if span.low < 0 else 1)
        case 2:
            stride = _stride(dice, span, flat[i].item())
            flat[i] += stride
            flat[j] -= stride
        case 3:
            lines[random.choice((a, slice(a, b + 1), slice(a, None), slice(a + 1)))] = dice.number(span)
        case 4:
            lines[a : b + 1] = np.roll(lines[a : b + 1], dice.sign(), axis=0)
        case 5:
            lines[a : b + 1] = np.flip(lines[a : b + 1], axis=random.randrange(array.ndim))
        case 6:
            lines[a : b + 1] = dice.array(span, lines[a : b + 1].shape)
        case 7:
            return _snapped(dice, span, array)
        case 8:
            # Entries that tie move together, along the ridge that a maximum or an absolute value makes.
            is_alike = np.abs(flat - flat[i]) <= random.choice((0.02, 0.2)) * abs(flat[i])
            flat[is_alike] = _nudged(dice, span, flat[i].item()) if random.random() < 0.7 else flat[i]
        case 9:
            flat[i] = random.choice((*span.reach, span.simplest))
        case 10:
            for k in random.sample(
                range(flat.size), min(flat.size, 2 + int(dice.log_uniform(1, flat.size / 8)))
            ):
                flat[k] = _nudged(dice, span, flat[k].item())
        case 11 if span.kind is float:
            array = span.simplest + (array - span.simplest) * dice.log_uniform(0.5, 2)
        case 12:
            period = lines[a : a + random.choice((1, 2, 2, 3, 4, random.choice(array.shape)))]
            period = _moved_array(dice, span, period) if random.random() < 0.7 else period.copy()
            lines[:] = period[(np.arange(len(lines)) - a) % len(period)]
        case _:
            flat[i] = _nudged(dice, span, flat[i].item())
    return array


def _snapped(dice: Dice, span: Span, array: np.ndarray) -> np.ndarray:
    """Rounded to a few equally spaced levels."""
    unit = np.abs(array).max() / dice.random.choice((1, 1, 2, 3, 4, 5, 6))
    return np.rint(array / unit) * unit if 0 < unit < math.inf else array
