"""Calling a function behind the gate, and reading what comes back."""

from fractions import Fraction

import mpmath
import numpy as np
from flint import arb

from verify.exact.functions import EXACTLY
from verify.exact.number import Exact, exact
from verify.exact.precision import Ledger
from verify.gate.calls import callee
from verify.gate.running import run
from verify.gate.uncertain import binary

mp = mpmath.mp.clone()
mp.dps = 120


def gated(function, *arguments):
    """Floats among the arguments mean their binary values."""

    def job(world):
        return callee(world.twin(function))(*world.twin(arguments, binary))

    return run(EXACTLY, function, job, Ledger(), ladder=(256,))


def precise(x):
    if isinstance(x, Exact) and isinstance(x.value, arb):
        return mp.mpf(x.value.mid()) if x.value.is_finite() else mp.mpf(x.approximate())
    x = Fraction(x.numerator, x.denominator) if isinstance(x, Exact) else Fraction(x)
    return mp.mpf(x.numerator) / x.denominator


def encloses(found, truth):
    """Each entry holds the true value, and to 30 digits."""
    found = np.array(found, dtype=object).ravel()
    truth = np.array(truth.tolist() if hasattr(truth, "tolist") else truth, dtype=object).ravel()
    scale = max(abs(x) for x in truth) if len(truth) > 1 else 0

    def holds(x, value):
        radius = mp.mpf(arb(exact(x).value).rad()) if type(x) is Exact else 0
        size = max(abs(value), scale)
        is_narrow = radius <= 1e-30 * (size or 1)
        return precise(x) == value or (is_narrow and abs(precise(x) - value) <= radius + 1e-100 * (size or 1))

    return len(found) == len(truth) and all(map(holds, found, truth))


def assert_same(found, expected):
    if isinstance(expected, list | tuple):
        assert len(found) == len(expected)
        for pair in zip(found, expected, strict=True):
            assert_same(*pair)
        return
    found, expected = np.asarray(found), np.asarray(expected)
    assert found.shape == expected.shape
    assert found.dtype.kind == expected.dtype.kind or not found.size
    assert found == expected if found.dtype.kind == "U" else np.allclose(found, expected, 1e-8, 1e-8)
