"""Python's operators, as the mathematics that they spell."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from ..exact.number import Exact, Rational, undefined
from ..exact.precision import Forfeit, ledger, spend
from .values import BOOLEANS, admit, as_array, as_numbers, each, is_real, known, lift, store

Binary = Callable[[Any, Any], Any]

_SCALARS = frozenset({int, Rational, Exact})
_LISTS = frozenset({list, tuple, range})


def _quotient(a: Any, b: Any) -> Any:
    # A ball around zero would divide without complaint, and the body may be waiting for the exception.
    if type(b) is Exact and not b.value.is_nan() and b == 0:
        raise ZeroDivisionError("division by zero")
    if type(a) is Fraction or type(b) is Fraction:
        return a / b
    return lift(a) / b if isinstance(b, int) or isinstance(a, int) else a / b


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(exponent, int) and (exponent >= 0 or not isinstance(base, int)):
        return base**exponent
    if type(exponent) is Fraction and exponent.denominator == 1 and isinstance(base, int | Fraction):
        return base**exponent
    return lift(base) ** exponent


def _or_undefined(function: Binary) -> Binary:
    """Arrays divide by zero without raising, and `np.where` may then drop the entry."""

    def guarded(a: Any, b: Any) -> Any:
        try:
            return function(a, b)
        except ZeroDivisionError:
            return undefined()

    return guarded


def _overrules_arrays(value: Any) -> bool:
    return getattr(type(value), "__array_ufunc__", True) is None


def _is_list_and_number(a: Any, b: Any) -> bool:
    """NumPy's scalars take a list for an array. Python's raise or find it unequal, which nobody means."""
    return (type(a) in _LISTS and type(b) in _SCALARS) or (type(b) in _LISTS and type(a) in _SCALARS)


def _comparison(compare: Binary) -> Binary:
    def apply(a: Any, b: Any) -> Any:
        if _is_list_and_number(a, b):
            ledger().ambiguous = True
            return compare(as_array(a), as_array(b))
        return compare(a, b)

    return apply


def _operator(on_scalars: Binary, *, on_entries: Binary | None = None, logical: bool = False) -> Binary:
    """`logical`: between NumPy's booleans this operator stays boolean, as `+` is `or`."""

    def apply(a: Any, b: Any) -> Any:
        if type(a) in _SCALARS and type(b) in _SCALARS:
            if type(a) is not int:
                spend(1)
            return on_scalars(a, b)
        if _is_list_and_number(a, b) and not (on_scalars is operator.mul and int in (type(a), type(b))):
            ledger().ambiguous, a = True, as_array(a)
        if not (isinstance(a, np.ndarray | np.bool_) or isinstance(b, np.ndarray | np.bool_)):
            spend(1)
            if a is True and b is True and on_scalars is operator.add:
                ledger().ambiguous = True
            result = on_scalars(a, b)
            return result if isinstance(result, list | tuple) else admit(result)
        if _overrules_arrays(a) or _overrules_arrays(b):
            return on_scalars(a, b)
        a, b = as_array(a), as_array(b)
        if logical and a.dtype == b.dtype == bool:
            return on_scalars(a, b)
        # Charged before it starts.
        is_product = on_scalars is operator.matmul
        spend(a.size * (b.shape[-1] if b.ndim > 1 else 1) if is_product else np.broadcast(a, b).size)
        if on_entries:
            return each(_or_undefined(on_entries), a, b)
        return admit(on_scalars(as_numbers(a), as_numbers(b)))

    return apply


BINARY: dict[str, Binary] = {
    "add": _operator(operator.add, logical=True),
    "sub": _operator(operator.sub),
    "mul": _operator(operator.mul, logical=True),
    "matmul": _operator(operator.matmul, logical=True),
    "truediv": _operator(_quotient, on_entries=lambda a, b: a / b if is_real(a) else _quotient(a, b)),
    "floordiv": _operator(operator.floordiv, on_entries=operator.floordiv),
    "mod": _operator(operator.mod, on_entries=operator.mod),
    "pow": _operator(_power, on_entries=_power),
    "and_": _operator(operator.and_, logical=True),
    "or_": _operator(operator.or_, logical=True),
    "xor": _operator(operator.xor, logical=True),
    "lshift": _operator(operator.lshift),
    "rshift": _operator(operator.rshift),
    **{name: _comparison(getattr(operator, name)) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
}
add, subtract, multiply, matmul = (BINARY[name] for name in ("add", "sub", "mul", "matmul"))
divide, power = BINARY["truediv"], BINARY["pow"]


def in_place(name: str, target: Any, value: Any) -> Any:
    if isinstance(target, np.ndarray):
        if not target.ndim:  # In floats it may be a scalar, which is replaced and not changed.
            raise Forfeit("changing an array of no dimensions in place has no exact form")
        store(target, ..., BINARY[name](target, value))
        return target
    method = f"__i{name.rstrip('_')}__"
    if hasattr(type(target), method):
        return getattr(operator, method)(target, value)
    return BINARY[name](target, value)


def invert(value: Any) -> Any:
    """A comparison that gives NumPy's boolean in floats gives Python's here, whose ~ would be -2."""
    ledger().ambiguous |= type(value) is bool
    return np.bool_(not value) if isinstance(value, BOOLEANS) else ~value


def identity(value: Any) -> Any:
    """An operand of `is`. In floats a comparison may give NumPy's boolean, which is not `True`."""
    ledger().ambiguous |= type(value) is bool
    return known(value)


def larger(a: Any, b: Any) -> Any:
    """Balls and expressions have a maximum even where nobody can say which of the two it is."""
    if _may_overlap(a):
        return a.maximum(b)
    return b.maximum(a) if _may_overlap(b) else max(a, b)


def smaller(a: Any, b: Any) -> Any:
    if _may_overlap(a):
        return a.minimum(b)
    return b.minimum(a) if _may_overlap(b) else min(a, b)


def _may_overlap(value: Any) -> bool:
    return is_real(value) and type(value) is not Rational
