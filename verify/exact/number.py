"""A real number held as a rational or as a rigorous ball.

NumPy's functions reach it through its methods (`np.sqrt(x)` calls `x.sqrt()`). It refuses to become a
float, because `math.sqrt` would round it and the result would still pass for exact. Where a function is
undefined it gives a ball that is not a number, and no comparison with that is ever decided.
"""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from .precision import LADDER, Forfeit, Undecided, ledger
from .raw import MOST_ROOT, POWER_BITS, add, known_order, multiply, order, power, root

# An iteration can double a fraction's length at each step. This many times the precision makes it a ball.
_LONGEST = 64


def exact(value: Any) -> Exact:
    """`value` with no rounding: a float means its exact binary value. Also takes flint's numbers."""
    if isinstance(value, Exact):
        return value
    if isinstance(value, float | np.floating):
        value = float(value)
        return Rational(fmpq(*value.as_integer_ratio())) if math.isfinite(value) else Exact(arb(value))
    return real(value)


def real(value: Any) -> Exact:
    """As `exact`, for a number that a body made. In an exact run a float there has been rounded."""
    if isinstance(value, Exact):
        return value
    raw = _raw(value)
    if raw is None:
        raise TypeError(
            f"{value!r}, of type {type(value).__name__}, is not an integer, a fraction or a float"
        )
    return Rational(raw) if type(raw) is fmpq else Exact(raw)


def undefined() -> Exact:
    return Exact(arb.nan())


def _wrap(raw: Any) -> Exact:
    if type(raw) is not fmpq:
        return Exact(raw)
    bits = raw.height_bits()
    if bits > 128 * _LONGEST and bits > ctx.prec * _LONGEST and ledger().running:
        return Exact(arb(raw))
    return Rational(raw)


def _raw(other: Any) -> Any:
    if isinstance(other, Exact):
        return other.value
    if type(other) is int:
        return fmpq(other)
    if type(other) is Fraction:
        return fmpq(*other.as_integer_ratio())
    if isinstance(other, int | np.bool_ | np.integer):
        return fmpq(int(other))
    if isinstance(other, float | np.floating):
        if math.isfinite(other) and ledger().running:
            raise Forfeit(f"meets the float {other}, which may have been rounded")
        return exact(other).value
    if isinstance(other, fmpq | arb):
        return other
    return fmpq(int(other.numerator), int(other.denominator)) if isinstance(other, numbers.Rational) else None


def _floor_divide(a: Any, b: Any) -> Any:
    return fmpq(math.floor(_wrap(a / b)))


def _on_integers(op: Callable[[int, int], int]) -> Callable[[Any, Any], Any]:
    return lambda a, b: fmpq(op(operator.index(_wrap(a)), operator.index(_wrap(b))))


def _binary(op: Callable[[Any, Any], Any]) -> tuple[Callable[..., Any], Callable[..., Any]]:
    def forward(self: Exact, other: Any) -> Any:
        raw = _raw(other)
        return NotImplemented if raw is None else _wrap(op(self.value, raw))

    def reflected(self: Exact, other: Any) -> Any:
        raw = _raw(other)
        return NotImplemented if raw is None else _wrap(op(raw, self.value))

    return forward, reflected


def _comparison(op: Callable[[int, int], bool]) -> Callable[..., Any]:
    def compare(self: Exact, other: Any) -> Any:
        raw = _raw(other)
        return NotImplemented if raw is None else op(order(self.value, raw), 0)

    return compare


def ball_function(name: str) -> Callable[[Any], Exact]:
    """The method of flint's balls that has this name, as a function of an exact number."""

    def function(x: Any) -> Exact:
        ball = getattr(arb(real(x).value), name)()
        return Rational(fmpq(ball.unique_fmpz())) if ball.is_zero() or ball == 1 else Exact(ball)

    return function


class Exact:
    """Make one with `exact(value)`. `value` is flint's `fmpq` or `arb`."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    __add__, __radd__ = _binary(add)
    __sub__, __rsub__ = _binary(operator.sub)
    __mul__, __rmul__ = _binary(multiply)
    __truediv__, __rtruediv__ = _binary(operator.truediv)
    __floordiv__, __rfloordiv__ = _binary(_floor_divide)
    __mod__, __rmod__ = _binary(lambda a, b: a - b * _floor_divide(a, b))
    __pow__, __rpow__ = _binary(power)
    __and__, __rand__ = _binary(_on_integers(operator.and_))
    __or__, __ror__ = _binary(_on_integers(operator.or_))
    __xor__, __rxor__ = _binary(_on_integers(operator.xor))
    __lshift__, __rlshift__ = _binary(_on_integers(operator.lshift))
    __rshift__, __rrshift__ = _binary(_on_integers(operator.rshift))

    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__ = _comparison(operator.eq)
    __ne__ = _comparison(operator.ne)

    exp, expm1, log1p = ball_function("exp"), ball_function("expm1"), ball_function("log1p")
    sin, cos, tan = ball_function("sin"), ball_function("cos"), ball_function("tan")
    sinh, cosh, tanh = ball_function("sinh"), ball_function("cosh"), ball_function("tanh")
    arcsin, arccos, arctan = ball_function("asin"), ball_function("acos"), ball_function("atan")
    arcsinh, arccosh, arctanh = ball_function("asinh"), ball_function("acosh"), ball_function("atanh")
    _log = ball_function("log")

    def log(self) -> Exact:
        return Exact(arb("-inf")) if self.value == 0 else self._log()

    def log_base(self, base: Any) -> Exact:
        """Rational where it is so, as log₁₀ 1000 and log₄ 8 are."""
        base = real(base)
        quotient = self.log() / base.log()
        if type(self) is type(base) is Rational and abs(quotient.value) < POWER_BITS:
            nearest = Fraction(quotient.approximate()).limit_denominator(MOST_ROOT)
            if arb(quotient.value).overlaps(arb(_raw(nearest))):
                raised = power(base.value, _raw(nearest))
                if type(raised) is fmpq and raised == self.value:
                    return exact(nearest)
        return quotient

    def log2(self) -> Exact:
        return self.log_base(2)

    def log10(self) -> Exact:
        return self.log_base(10)

    def sqrt(self) -> Exact:
        return _wrap(root(self.value, 2))

    def cbrt(self) -> Exact:
        return -(-self).cbrt() if self < 0 else _wrap(root(self.value, 3))

    def maximum(self, other: Any) -> Any:
        """Overlapping balls give a ball that holds the larger, with no need to know which it is."""
        if (raw := _raw(other)) is None:
            return max(self, other)
        sign = known_order(self.value, raw)
        return Exact(arb(self.value).max(arb(raw))) if sign is None else self if sign >= 0 else real(other)

    def minimum(self, other: Any) -> Any:
        return -(-self).maximum(-other)

    def is_infinite(self) -> bool:
        if type(self) is Rational or self.value.is_finite():
            return False
        if abs(self.value) == arb.pos_inf():
            return True
        raise Undecided("a number is undefined")

    def hypot(self, other: Any) -> Exact:
        return (self * self + other * other).sqrt()

    def conjugate(self) -> Exact:
        return self

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> tuple[Any, Any]:
        return other // self, other % self

    def __neg__(self) -> Exact:
        return _wrap(-self.value)

    def __pos__(self) -> Exact:
        return self

    def __abs__(self) -> Exact:
        size = abs(self.value)
        return _wrap(size if size >= 0 or not size.is_finite() else size.nonnegative_part())

    def __bool__(self) -> bool:
        return self != 0

    def __floor__(self) -> int:
        if not abs(self.value) < arb(2) ** ctx.prec:
            raise Undecided(f"the floor of {self.digits(10)} is out of reach")
        nearest = int((self.value.mid() + 0.5).mid().floor().mid().fmpz())
        return nearest if self >= nearest else nearest - 1

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __int__(self) -> int:
        return math.floor(self) if self >= 0 else math.ceil(self)

    __trunc__ = __int__

    def __round__(self, digits: int | None = None) -> Any:
        if digits is not None:
            scale = real(10) ** digits
            return round(self * scale) / scale
        shifted = self + Fraction(1, 2)
        nearest = math.floor(shifted)
        return nearest - 1 if nearest % 2 and shifted == nearest else nearest

    def __index__(self) -> int:
        raise TypeError(f"{self.digits(10)} is not an integer")

    def __float__(self) -> float:
        raise TypeError("an exact number cannot become a float")

    def __hash__(self) -> int:
        raise Undecided("a ball has no exact value to hash")

    def approximate(self) -> float:
        """The nearest float: for display, or as a first guess that is then checked exactly."""
        if ctx.prec < LADDER[0]:  # Outside a run, where the conversion would cut the last digit short.
            with ctx.workprec(LADDER[0]):
                return self.approximate()
        return float(arb(self.value).mid())

    def digits(self, count: int) -> str:
        """For display. Unlike a float, it neither overflows nor underflows."""
        nearest = self.approximate()
        if 1e-300 < abs(nearest) < 1e300 and count <= 17:
            return f"{nearest:.{count}g}"
        with ctx.workprec(4 * count + 32):
            return "0" if self.value == 0 else str(arb(self.value).str(count, radius=False))

    def __repr__(self) -> str:
        if not ledger().running:
            return str(self.value) if type(self) is Rational else self.digits(12)
        # A body may compute with text, so it gets only text that the float's rounding does not affect.
        text = repr(self.approximate())
        if self.is_infinite() or (type(self) is Rational and "n" not in text and self == Fraction(text)):
            return text
        raise Forfeit(f"turns {self.digits(6)}... into text, which rounds it")

    def __format__(self, spec: str) -> str:
        if not spec:
            return repr(self)
        nearest = self.approximate()
        if ledger().running and known_order(self.value, exact(nearest).value) != 0:
            low, high = math.nextafter(nearest, -math.inf), math.nextafter(nearest, math.inf)
            if format(low, spec) != format(high, spec) or not exact(low) < self < exact(high):
                raise Forfeit(f"turns {self.digits(6)}... into text, which rounds it")
        return format(nearest, spec)

    def __deepcopy__(self, memo: Any) -> Exact:
        return self


class Rational(Exact):
    """The exact numbers that are known to be rational. Whole ones also serve as sizes and indices."""

    __slots__ = ()

    @property
    def numerator(self) -> int:
        return int(self.value.p)

    @property
    def denominator(self) -> int:
        return int(self.value.q)

    def as_integer_ratio(self) -> tuple[int, int]:
        return int(self.value.p), int(self.value.q)

    def bit_length(self) -> int:
        return operator.index(self).bit_length()

    def __floor__(self) -> int:
        return int(self.value.floor())

    def __int__(self) -> int:
        return int(self.value.trunc())

    def __index__(self) -> int:
        return self.numerator if self.value.q == 1 else super().__index__()

    def is_integer(self) -> bool:
        return bool(self.value.q == 1)

    def __hash__(self) -> int:
        return hash(Fraction(self.numerator, self.denominator))


# So that `Fraction(a, b)` takes them.
numbers.Rational.register(Rational)
