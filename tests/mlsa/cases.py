"""Small random MLSA problems, most of them full of ties."""

from fractions import Fraction

import numpy as np

from verify.reference.mlsa import LogRatio

LOSSES = ["zero_one", "square", "absolute", "log"]
MEDIANS = ["lower", "upper", "midpoint"]
KINDS = ["dyadic", "decimal", "thirds", "continuous", "wide", "ulps"]


def numbers(rng, kind, shape):
    if kind == "continuous":
        return rng.normal(size=shape)
    if kind == "wide":
        return rng.choice([0.0, 5e-324, 1e-300, 1e-30, 0.1, 0.5, 1.0, -1.0, 1e17, 1e60], shape)
    if kind == "ulps":
        return rng.integers(0, 3, shape) + rng.integers(-2, 3, shape) * 2.0**-51
    return rng.integers(-2, 5, shape) * {"dyadic": 0.25, "decimal": 0.1, "thirds": 1 / 3}[kind]


def problem(rng, loss, kind, size=None, n=None):
    size, n = size or rng.integers(1, 8), n or rng.integers(1, 7)
    if loss == "zero_one":
        table, y = rng.integers(0, 2, (size, n)), rng.integers(0, 2, n)
    else:
        table, y = numbers(rng, kind, (size, n)), numbers(rng, kind, n)
    if rng.random() < 0.3:
        table = table[rng.integers(0, size, size)]
    if loss == "log":
        return abs(table) if rng.random() < 0.4 else np.where(table == 0, 0.5, abs(table)), None
    return table, y


def tolerances(rng, loss, kind):
    steps = np.sort(rng.choice(14, rng.integers(1, 13), replace=False)).tolist()
    if loss == "log" and rng.random() < 0.7:
        return [k * LogRatio([2, 3, Fraction(3, 2)][steps[0] % 3]) for k in steps]
    units = {"decimal": [0.1, 0.01, Fraction(1, 10)], "thirds": [1 / 3, 1 / 9, Fraction(1, 3)]}
    unit = rng.choice(np.array(units.get(kind, [0.25, 1, 2.0**-51, Fraction(1, 12)]), object))
    return [k * (np.log(2) if loss == "log" else unit) for k in steps]


def exactly(array):
    return None if array is None else np.frompyfunc(Fraction, 1, 1)(np.asarray(array).astype(object))
