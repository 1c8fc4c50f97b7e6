"""From a good guess at a minimiser to the minimiser itself, or to balls that hold it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from flint import arb, ctx

from ..errors import InputError
from ..exact.number import Exact, exact
from ..exact.precision import Undecided
from .entries import is_rational, length_bound, read, widened
from .systems import solve

Derivative = Callable[[np.ndarray], Any]


def minimiser(gradient: Derivative, hessian: Derivative, guess: Any, modulus: Any) -> np.ndarray:
    """The minimiser of a function whose modulus of strong convexity is at least `modulus`.

    In floats, `guess` is returned. On exact numbers, Newton's method refines it. The result is rational if
    the gradient vanishes exactly; otherwise it is enclosed, being within ‖gradient‖/modulus of any point.
    So a poor guess or a wrong Hessian widens the balls, but cannot make them miss.
    """
    (modulus,) = read(modulus)
    if not modulus > 0:
        raise InputError("the modulus of strong convexity must be positive")
    if modulus.dtype != object:
        return np.asarray(guess, dtype=float)
    x = np.array([exact(value) for value in guess], dtype=object)
    # Each step doubles the digits, and a guess from floats starts with 32 bits or more.
    steps = (ctx.prec // 32).bit_length() + 1
    for step in range(steps + 1):
        slope = read(x, gradient(x))[1]
        if is_rational(x, slope) and not any(slope):
            return x
        if step < steps:
            x = x - solve(hessian(x), slope)
            # One unrounded step solves a quadratic. Later ones would only lengthen the fractions.
            if step or not is_rational(x):
                x = np.array([_rounded(value) for value in x], dtype=object)
    radius = length_bound(value.value for value in slope) / arb(modulus.item().value)
    return np.array([widened(value.value, radius) for value in x], dtype=object)


def _rounded(value: Exact) -> Exact:
    centre = arb(value.value).mid()
    if not centre.is_finite():
        raise Undecided("Newton's method left the real numbers")
    return exact(centre)
