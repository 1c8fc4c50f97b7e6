"""A real number held as a rational or as a rigorous ball.

NumPy's functions reach it through its methods (`np.sqrt(x)` calls `x.sqrt()`). It refuses to become a
float, because `math.sqrt` would round it and the result would still pass for exact.
"""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, fmpq

from .precision import Undecided, ledger

# The relative radius given to a computed float, and the widest ball that may still count as a tie.
_ROUNDED = 2.0**-40
_NARROW = 2.0**-30
# A rational power beyond this many bits becomes a ball, so that 2 ** 10**12 cannot hang a run.
_POWER_BITS = 1 << 20


def exact(value: Any) -> Exact:
    """`value` with no rounding: a float means its exact binary value. Also takes flint's numbers."""
    if isinstance(value, Exact):
        return value
    if isinstance(value, float | np.floating):
        value = float(value)
        return _wrap(fmpq(*value.as_integer_ratio()) if math.isfinite(value) else arb(value))
    raw = _raw(value)
    if raw is None:
        raise TypeError(
            f"{value!r}, of type {type(value).__name__}, is not an integer, a fraction or a float"
        )
    return _wrap(raw)


def computed(value: Any) -> Exact:
    """A number that a claim's body made. Unlike an input, a float among these may have been rounded."""
    return exact(_foreign(value) if isinstance(value, float | np.floating) else value)


def may_have_wrapped(value: Any) -> bool:
    """An overflow leaves a NumPy integer anywhere in its range, so nearly always above 2^48."""
    is_fixed_width = isinstance(value, np.integer | np.ndarray) and value.dtype.kind in "iu"
    return is_fixed_width and value.size > 0 and max(int(value.max()), -int(value.min())) > 2**48


def _wrap(raw: Any) -> Exact:
    return Rational(raw) if isinstance(raw, fmpq) else Exact(raw)


def _raw(other: Any) -> Any:
    if isinstance(other, Exact):
        return other.value
    if isinstance(other, int | np.bool_):
        return fmpq(int(other))
    if isinstance(other, np.integer):
        ledger().wrapped |= may_have_wrapped(other)
        return fmpq(int(other))
    if isinstance(other, float | np.floating):
        return _foreign(other)
    if isinstance(other, fmpq | arb):
        return other
    return fmpq(int(other.numerator), int(other.denominator)) if isinstance(other, numbers.Rational) else None


def _foreign(given: float | np.floating) -> Any:
    """A float that the claim's body made. It may stand for 1/10, 1/3 or π, so a ball covers both."""
    x = float(given)
    if not math.isfinite(x):
        return arb(x)
    if (x.is_integer() and abs(x) < 2**53) or (math.frexp(x)[0] * 2**20).is_integer():
        ledger().trusted.append(given)
        return fmpq(*x.as_integer_ratio())
    is_written = (
        float(f"{x:.9g}") == x
        # Among large floats, nearly every one is such a fraction.
        or (abs(x) < 10**4 and float(Fraction(x).limit_denominator(10**4)) == x)
        or abs(x) in (math.pi / 2, math.pi, math.tau, math.e)
    )
    if is_written:
        ledger().trusted.append(given)
        return arb(x, math.ulp(x))
    ledger().rounded = True
    return arb(x, abs(x) * _ROUNDED)


def _order(a: Any, b: Any) -> int:
    if isinstance(a, fmpq) != isinstance(b, fmpq):
        a, b = arb(a), arb(b)
    # Overlapping balls compare False every way, so each case is asked for in turn.
    if a < b:
        return -1
    if a > b:
        return 1
    if a == b:
        return 0
    record = ledger()
    if record.at_cap and (a - b).rad() < _NARROW * (abs(a.mid()) + abs(b.mid()) + 1):
        record.tied = True
        return 0
    raise Undecided(f"cannot order {a.str(10)} and {b.str(10)}")


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        k = int(exponent.p)
        if isinstance(base, fmpq) and abs(k) * base.height_bits() <= _POWER_BITS:
            return base**k
        if k > 0 and arb(base).contains(0):
            # flint gives NaN for a power of a ball around zero.
            return arb(0, (abs(arb(base)).upper() ** k).upper())
        return arb(base) ** k
    if isinstance(exponent, fmpq) and exponent == fmpq(1, 2):
        return _wrap(base).sqrt().value
    return arb(base) ** arb(exponent)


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
        return NotImplemented if raw is None else op(_order(self.value, raw), 0)

    return compare


def _ball_function(name: str) -> Callable[[Exact], Exact]:
    def function(self: Exact) -> Exact:
        ball = getattr(arb(self.value), name)()
        return Rational(fmpq(ball.unique_fmpz())) if ball.is_zero() or ball == 1 else Exact(ball)

    return function


class Exact:
    """Make one with `exact(value)`. `value` is flint's `fmpq` or `arb`."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    __add__, __radd__ = _binary(operator.add)
    __sub__, __rsub__ = _binary(operator.sub)
    __mul__, __rmul__ = _binary(operator.mul)
    __truediv__, __rtruediv__ = _binary(operator.truediv)
    __floordiv__, __rfloordiv__ = _binary(_floor_divide)
    __mod__, __rmod__ = _binary(lambda a, b: a - b * _floor_divide(a, b))
    __pow__, __rpow__ = _binary(_power)
    __and__, __rand__ = _binary(_on_integers(operator.and_))
    __or__, __ror__ = _binary(_on_integers(operator.or_))
    __xor__, __rxor__ = _binary(_on_integers(operator.xor))
    __lshift__, __rlshift__ = _binary(_on_integers(operator.lshift))
    __rshift__, __rrshift__ = _binary(_on_integers(operator.rshift))

    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__ = _comparison(operator.eq)
    __ne__ = _comparison(operator.ne)

    exp, expm1, log1p = _ball_function("exp"), _ball_function("expm1"), _ball_function("log1p")
    sin, cos, tan = _ball_function("sin"), _ball_function("cos"), _ball_function("tan")
    sinh, cosh, tanh = _ball_function("sinh"), _ball_function("cosh"), _ball_function("tanh")
    arcsin, arccos, arctan = _ball_function("asin"), _ball_function("acos"), _ball_function("atan")
    arcsinh, arccosh, arctanh = _ball_function("asinh"), _ball_function("acosh"), _ball_function("atanh")
    _log = _ball_function("log")

    def log(self) -> Exact:
        return Exact(arb("-inf")) if self.value.is_zero() else self._log()

    def log2(self) -> Exact:
        return self.log() / exact(2).log()

    def log10(self) -> Exact:
        return self.log() / exact(10).log()

    def sqrt(self) -> Exact:
        sign = _order(self.value, fmpq(0))
        if sign < 0:
            raise Undecided(f"the square root of {self} is not real")
        if isinstance(self.value, arb):
            return Exact(self.value.nonnegative_part().sqrt())
        root = fmpq(self.value.p.isqrt(), self.value.q.isqrt())
        return _wrap(root if root * root == self.value else arb(self.value).sqrt())

    def cbrt(self) -> Exact:
        return -(-self).cbrt() if self < 0 else Exact(arb(self.value).root(3))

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
        return _wrap(abs(self.value))

    def __bool__(self) -> bool:
        return self != 0

    def __floor__(self) -> int:
        if not self.value.is_finite():
            raise Undecided(f"{self} has no floor")
        nearest = int((self.value.mid() + 0.5).mid().floor().mid().fmpz())
        return nearest if self >= nearest else nearest - 1

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __int__(self) -> int:
        return math.floor(self) if self >= 0 else math.ceil(self)

    __trunc__ = __int__

    def __index__(self) -> int:
        raise TypeError(f"{self} is not an integer")

    def __float__(self) -> float:
        raise TypeError("an exact number cannot become a float: use NumPy's functions, not math's")

    def __hash__(self) -> int:
        raise TypeError("a ball has no exact value to hash")

    def approximate(self) -> float:
        """The nearest float: for display, or as a first guess that is then checked exactly."""
        return float(arb(self.value).mid())

    def __repr__(self) -> str:
        return self.value.str(12, radius=False)

    def __format__(self, spec: str) -> str:
        return format(self.approximate(), spec) if spec else repr(self)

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
        return self.numerator, self.denominator

    def bit_length(self) -> int:
        return operator.index(self).bit_length()

    def __floor__(self) -> int:
        return int(self.value.floor())

    def __round__(self, digits: int = 0) -> Any:
        rounded = round(Fraction(self.numerator, self.denominator), digits)
        return exact(rounded) if digits else int(rounded)

    def __index__(self) -> int:
        return self.numerator if self.value.q == 1 else super().__index__()

    def __hash__(self) -> int:
        return hash(Fraction(self.numerator, self.denominator))

    def __repr__(self) -> str:
        return str(self.value)


# So that `Fraction(a, b)` takes them.
numbers.Rational.register(Rational)
