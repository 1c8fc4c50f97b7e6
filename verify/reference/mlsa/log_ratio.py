"""Sums of logarithms of rationals, compared exactly without ever raising one to a power."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from ...errors import InputError
from .rationals import Ratio, nearest_float, ratio

Rational = int | Fraction
Terms = dict[Ratio, Rational]

# Relative error allowed for one logarithm and a few operations on it: 32 roundings, where libm needs two.
ROUNDING = 2.0**-48
UNDERFLOW = 2.0**-1000


class LogRatio:
    """log(ratio) for a positive rational, and what sums and rational multiples make of such numbers.

    The value is `constant + sum(k * log(q) for q, k in terms)`.
    """

    __slots__ = ("_terms", "constant", "error", "estimate")
    _terms: Terms
    constant: Rational
    estimate: float  # Within `error` of the value; either may overflow, which only disables the filter.
    error: float

    def __init__(self, ratio: Any) -> None:
        above, below = _ratio(ratio, "a likelihood ratio")
        if above <= 0:
            raise InputError(f"a likelihood ratio must be positive; found {ratio!r}")
        self._terms, self.constant = {(above, below): 1}, 0
        self.estimate = log_of(above, below)
        self.error = abs(self.estimate) * ROUNDING + UNDERFLOW

    @property
    def terms(self) -> list[tuple[Fraction, Rational]]:
        return [(Fraction(*q), k) for q, k in self._terms.items() if k and q != (1, 1)]

    def sign(self) -> int:
        if abs(self.estimate) > self.error:
            return 1 if self.estimate > 0 else -1
        ball = self._ball(1)
        return 0 if ball is None else 1 if ball > 0 else -1

    def _ball(self, bits: int) -> Any:
        """A ball around the value with that many correct bits, or None if the value is 0."""
        powers = (_cancelled if len(self._terms) > 8 else _cancelled_before)(tuple(self._terms.items()))
        if not powers and not self.constant:
            return None
        from flint import arb, ctx, fmpq

        # Logs of coprime integers are independent over the rationals, and no non-zero combination of
        # them is rational (Lindemann). So the value is not 0, and the loop ends.
        precision = 128
        while True:
            with ctx.workprec(precision):
                ball = arb(fmpq(*self.constant.as_integer_ratio()))
                for base, k in powers.items():
                    ball += arb(base).log() * fmpq(*k.as_integer_ratio())
                if ball.rel_accuracy_bits() > bits:
                    return ball
            precision *= 2

    def __float__(self) -> float:
        if self.error < 8 * ROUNDING * abs(self.estimate):
            return self.estimate
        ball = self._ball(60)
        return 0.0 if ball is None else float(ball)

    def __bool__(self) -> bool:
        return self.sign() != 0

    def __add__(self, other: Any) -> Any:
        if _is_special(other):
            return other
        return _combined(self, as_log_ratio(other), 1) if _is_number(other) else NotImplemented

    __radd__ = __add__

    def __neg__(self) -> "LogRatio":
        return self * -1

    def __abs__(self) -> "LogRatio":
        return -self if self.sign() < 0 else self

    def __sub__(self, other: Any) -> Any:
        if _is_special(other):
            return -other
        return _combined(self, as_log_ratio(other), -1) if _is_number(other) else NotImplemented

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mul__(self, factor: Any) -> "LogRatio":
        if type(factor) is not int:
            if isinstance(factor, LogRatio) or not _is_number(factor):
                return NotImplemented
            factor = _rational(factor)
        scale = nearest_float(factor.numerator, factor.denominator)
        return _made(
            {q: k * factor for q, k in self._terms.items()},
            self.constant * factor,
            self.estimate * scale,
            self.error * abs(scale) + abs(self.estimate) * (abs(scale) * 2.0**-51 + UNDERFLOW) + UNDERFLOW,
        )

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> "LogRatio":
        if isinstance(divisor, LogRatio) or not _is_number(divisor):
            return NotImplemented
        return self * (1 / Fraction(_rational(divisor)))

    def _against(self, other: Any) -> float:
        """A number with the sign of self - other."""
        if _is_special(other):
            return -float(other)
        other = as_log_ratio(other)
        difference = self.estimate - other.estimate
        return difference if abs(difference) > 2 * (self.error + other.error) else (self - other).sign()

    def __eq__(self, other: Any) -> bool:
        return self._against(other) == 0 if _is_number(other) else NotImplemented

    def __lt__(self, other: Any) -> bool:
        return self._against(other) < 0 if _is_number(other) else NotImplemented

    def __le__(self, other: Any) -> bool:
        return self._against(other) <= 0 if _is_number(other) else NotImplemented

    def __gt__(self, other: Any) -> bool:
        return self._against(other) > 0 if _is_number(other) else NotImplemented

    def __ge__(self, other: Any) -> bool:
        return self._against(other) >= 0 if _is_number(other) else NotImplemented

    def __repr__(self) -> str:
        parts = [f"LogRatio({q})" if k == 1 else f"{k} * LogRatio({q})" for q, k in self.terms]
        return " + ".join([*parts, str(self.constant)] if self.constant else parts) or "LogRatio(1)"


def log_of(above: int, below: int) -> float:
    """log(above / below) to a few roundings, also near 1 and beyond the range of floats."""
    shift = above.bit_length() - below.bit_length()
    if abs(shift) > 1000:
        mantissa = above / (below << shift) if shift > 0 else (above << -shift) / below
        return math.log(mantissa) + shift * math.log(2)
    return math.log1p((above - below) / below) if 2 * above > below else math.log(above / below)


def as_log_ratio(number: Any) -> LogRatio:
    if isinstance(number, LogRatio):
        return number
    constant = _rational(number)
    estimate = nearest_float(constant.numerator, constant.denominator)
    return _made({}, constant, estimate, abs(estimate) * ROUNDING + UNDERFLOW)


def log_of_product(powers: Terms) -> LogRatio:
    """log of the product of q^k, for whole k and positive q."""
    parts = [log_of(*q) * k for q, k in powers.items()]
    underflow = UNDERFLOW * math.fsum(map(math.fabs, powers.values()))
    return _made(powers, 0, math.fsum(parts), math.fsum(map(abs, parts)) * ROUNDING + underflow)


def _combined(a: LogRatio, b: LogRatio, sign: int) -> LogRatio:
    """a + sign * b."""
    terms = a._terms.copy()
    for q, k in b._terms.items():
        if power := terms.pop(q, 0) + sign * k:
            terms[q] = power
    estimate = a.estimate + sign * b.estimate
    return _made(
        terms, a.constant + sign * b.constant, estimate, a.error + b.error + abs(estimate) * 2.0**-52
    )


def _cancelled(terms: tuple[tuple[Ratio, Rational], ...]) -> dict[int, Rational]:
    """The same sum of logarithms over pairwise coprime integers, with zero coefficients dropped."""
    pending = [pair for (above, below), k in terms for pair in ((above, k), (below, -k))]
    powers: dict[int, Rational] = {}
    while pending:
        number, k = pending.pop()
        if number == 1 or not k:
            continue
        for base in powers:
            if (shared := math.gcd(base, number)) > 1:
                j = powers.pop(base)
                (base, a), (number, b) = _divide_out(base, shared), _divide_out(number, shared)
                pending += [(base, j), (number, k), (shared, a * j + b * k)]
                break
        else:
            powers[number] = k
    return powers


# Structural ties are short, and the same ones come up again and again.
_cancelled_before = lru_cache(4096)(_cancelled)


def _divide_out(number: int, factor: int) -> tuple[int, int]:
    times = 0
    while number % factor == 0:
        number, times = number // factor, times + 1
    return number, times


def _made(terms: Terms, constant: Rational, estimate: float, error: float) -> LogRatio:
    made = object.__new__(LogRatio)
    made._terms, made.constant, made.estimate, made.error = terms, constant, estimate, error
    return made


_ratio = ratio


def _rational(number: Any) -> Rational:
    above, below = ratio(number, "an operand of LogRatio")
    return above if below == 1 else Fraction(above, below)


def _is_number(other: Any) -> bool:
    return isinstance(other, LogRatio | np.integer) or hasattr(other, "as_integer_ratio")


def _is_special(other: Any) -> bool:
    return isinstance(other, float | np.floating) and not math.isfinite(other)
