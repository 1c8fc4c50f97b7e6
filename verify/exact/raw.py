"""Order and arithmetic on FLINT's own rationals and balls, where FLINT's answer needs care."""

from typing import Any

from flint import arb, fmpq

from .precision import Undecided, ledger

# The widest ball that may still count as a tie.
_NARROW = 2.0**-30
# A rational power beyond this many bits becomes a ball, so that 2 ** 10**12 cannot hang a run.
POWER_BITS = 1 << 20
MOST_ROOT = 64


def known_order(a: Any, b: Any) -> int | None:
    """The sign of a - b for flint's numbers, or None where their balls overlap."""
    if type(a) is not type(b):
        a, b = arb(a), arb(b)
    # Overlapping balls compare False every way, so each case is asked for in turn.
    if a < b:
        return -1
    if a > b:
        return 1
    # One ball stands for one number, however wide it is.
    return 0 if a == b or (a is b and a.is_finite()) else None


def require_tie(a: Any, b: Any) -> None:
    """Raises `Undecided` unless two overlapping balls are as narrow as they will get."""
    a, b = arb(a), arb(b)
    if a.is_nan() or b.is_nan():
        raise Undecided("a number is undefined")
    if not (ledger().at_cap and (a - b).rad() < _NARROW * (abs(a.mid()) + abs(b.mid()) + 1)):
        raise Undecided(f"cannot order {a.str(10)} and {b.str(10)}")


def order(a: Any, b: Any) -> int:
    if (sign := known_order(a, b)) is not None:
        return sign
    require_tie(a, b)
    ledger().tied = True
    return 0


def root(base: Any, degree: int) -> Any:
    if type(base) is fmpq and base >= 0:
        nearest = fmpq(base.p.root(degree), base.q.root(degree))
        if nearest**degree == base:
            return nearest
    sign = order(base, fmpq(0)) if not arb(base).is_nan() and not base >= 0 else 1
    if sign < 0 or arb(base).is_nan():
        return arb.nan()
    base = arb(base).nonnegative_part() if arb(base).is_finite() else base
    if degree == 2 or base > 0:
        return base.sqrt() if degree == 2 else base.root(degree)
    return base if base.is_zero() else arb(0).union(base.upper().root(degree)).nonnegative_part()


def power(base: Any, exponent: Any) -> Any:
    if type(exponent) is fmpq and 1 < exponent.q <= MOST_ROOT:
        return power(root(base, int(exponent.q)), fmpq(exponent.p))
    if type(exponent) is fmpq and exponent.q == 1:
        k = int(exponent.p)
        if type(base) is fmpq and abs(k) * base.height_bits() <= POWER_BITS:
            return base**k
        if k > 0 and arb(base).is_finite() and arb(base).contains(0):
            # flint gives NaN for a power of a ball around zero.
            around = arb(0, (abs(arb(base)).upper() ** k).upper())
            return around if k % 2 else around.nonnegative_part()
        return arb(base) ** k
    if base == 1 or (base == 0 and exponent > 0):
        return base
    return arb(base) ** arb(exponent)


def multiply(a: Any, b: Any) -> Any:
    if type(a) is fmpq and type(b) is fmpq:
        return a * b
    # A square is not negative, and zero times a ball is a rational again.
    product = power(a, fmpq(2)) if a is b else a * b
    return fmpq(0) if product.is_zero() else product


def add(a: Any, b: Any) -> Any:
    total = a + b
    # Rounding outward would put a sum of squares on both sides of zero.
    if type(total) is arb and not total >= 0 and a >= 0 and b >= 0 and total.is_finite():
        return total.nonnegative_part()
    return total
