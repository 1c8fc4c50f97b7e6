"""The real numbers of a symbolic run.

SymPy simplifies as it builds: x/x becomes 1 whether or not x is 0. So an `Expression` carries, beside
SymPy's expression, what must hold for everything in its making to be defined. And SymPy takes the sign of a
constant from its first digits, so it is shown no maximum, floor or transcendental constant that it can read.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
import sympy

from ...exact.functions import Arithmetic
from ...exact.precision import Forfeit
from ...gate.calls import Call
from ...gate.values import Real, known
from .hypotheses import Condition


def _inert(name: str, on_rationals: Callable[..., Any]) -> Any:
    def only_rationals(_: Any, *args: Any) -> Any:
        return on_rationals(*args) if all(arg.is_Rational for arg in args) else None

    # What is not a number is never evaluated in floats.
    members = {"eval": classmethod(only_rationals), "is_number": False, "is_real": True}
    return type(name, (sympy.Function,), members)


MAXIMUM, MINIMUM = _inert("max", max), _inert("min", min)
FLOOR = _inert("floor", lambda x: sympy.Integer(x.p // x.q))
CEIL = _inert("ceil", lambda x: sympy.Integer(-(-x.p // x.q)))
CONSTANT = _inert("constant", lambda x: x)
KINKS = (MAXIMUM, MINIMUM, FLOOR, CEIL, sympy.Abs, sympy.sign)


class Need(NamedTuple):
    kind: Literal["nonzero", "positive", "nonnegative", "whole"]
    of: Any
    exponent: Any = None
    """Set where the need comes from a power whose exponent is open. A whole one would need less."""

    @property
    def is_evident(self) -> bool:
        if not self.of.is_Rational:
            return False
        met = {"nonzero": self.of.p != 0, "positive": self.of.p > 0, "nonnegative": self.of.p >= 0}
        return bool(met.get(self.kind, self.of.q == 1))


Needs = tuple[Need, ...]


def joined(*groups: Iterable[Need]) -> Needs:
    return tuple(dict.fromkeys(need for group in groups for need in group if not need.is_evident))


def needs_of_power(base: Any, exponent: Any) -> list[Need]:
    if exponent.is_Integer:
        return [Need("nonzero", base)] * (exponent.p < 0)
    if exponent.is_Rational:
        return [Need("nonnegative" if exponent.p > 0 else "positive", base)]
    return [Need("positive", base, exponent)]


def hidden(x: Any) -> Any:
    """With each transcendental constant inside `CONSTANT`."""
    if x.func is CONSTANT or x.is_Symbol or x.is_Rational:
        return x
    if x.is_number and (x.is_NumberSymbol or x.is_Function):
        return CONSTANT(x)
    parts = [hidden(part) for part in x.args]
    return x if all(map(operator.is_, parts, x.args)) else x.func(*parts)


def shown(x: Any) -> Any:
    return x.replace(CONSTANT, lambda inner: inner)


METHODS: dict[str, Callable[..., Any]] = {}
"""Those of SymPy's that a body may call on an expression. `calculus.py` fills it."""


def attribute_from(methods: dict[str, Callable[..., Any]], owner: Any, name: str) -> Call:
    if name not in methods:
        raise Forfeit(f"SymPy's {name} has no symbolic form, as it may answer for a generic value only")
    return Call(partial(methods[name], owner), "")


def real(value: Any) -> Expression:
    if isinstance(known(value), Expression):
        return value
    if isinstance(value, int | Fraction | np.bool_):
        return Expression(sympy.Rational(value if isinstance(value, Fraction) else int(value)))
    raise Forfeit(f"a {type(value).__name__} cannot enter a proof")


def _binary(function: Callable[[Expression, Expression], Any]) -> tuple[Any, Any]:
    def forward(self: Expression, other: Any) -> Any:
        return function(self, real(other)) if _is_scalar(other) else NotImplemented

    def reflected(self: Expression, other: Any) -> Any:
        return function(real(other), self) if _is_scalar(other) else NotImplemented

    return forward, reflected


def _is_scalar(value: Any) -> bool:
    return isinstance(value, Expression | int | Fraction | np.bool_ | float)


def _applied(function: Callable[..., Any]) -> Callable[..., Expression]:
    """Of a function that is defined everywhere."""
    return lambda *parts: Expression(function(*(x.expr for x in parts)), joined(*(x.needs for x in parts)))


def _power(base: Expression, exponent: Expression) -> Expression:
    if base.expr == CONSTANT(sympy.E):
        return exponent.exp()
    needs = joined(base.needs, exponent.needs, needs_of_power(base.expr, exponent.expr))
    return Expression(base.expr**exponent.expr, needs)


def _comparison(op: Any, on_rationals: Callable[[Any, Any], Any]) -> Any:
    def compare(a: Expression, b: Expression) -> Any:
        is_known = a.fraction is not None and b.fraction is not None
        return on_rationals(a.fraction, b.fraction) if is_known else Condition(op, (a, b))

    return _binary(compare)[0]


class Expression(Real):
    __slots__ = ("expr", "needs")

    def __init__(self, expr: Any, needs: Needs = ()) -> None:
        self.expr, self.needs = expr, needs

    def attribute(self, name: str) -> Any:
        return attribute_from(METHODS, self, name)

    @property
    def fraction(self) -> Fraction | None:
        return Fraction(self.expr.p, self.expr.q) if self.expr.is_Rational and not self.needs else None

    def varies(self) -> bool:
        return bool(self.expr.free_symbols)

    __add__, __radd__ = _binary(_applied(operator.add))
    __sub__, __rsub__ = _binary(_applied(operator.sub))
    __mul__, __rmul__ = _binary(_applied(operator.mul))
    __truediv__, __rtruediv__ = _binary(lambda a, b: a * _power(b, real(-1)))
    __floordiv__, __rfloordiv__ = _binary(lambda a, b: _applied(FLOOR)(a / b))
    __mod__, __rmod__ = _binary(lambda a, b: a - b * (a // b))
    __pow__, __rpow__ = _binary(_power)
    __neg__, __pos__ = _applied(operator.neg), _applied(operator.pos)

    __le__, __lt__ = _comparison("<=", operator.le), _comparison("<", operator.lt)
    __ge__, __gt__ = _comparison(">=", operator.ge), _comparison(">", operator.gt)
    __eq__, __ne__ = _comparison("=", operator.eq), _comparison("≠", operator.ne)

    def _value(self) -> Fraction:
        if (fraction := self.fraction) is None:
            raise Forfeit(
                "a variable has no one value to branch on, count to or look up: "
                "state it with assuming, with one claim for each branch"
            )
        return fraction

    def __bool__(self) -> bool:
        return bool(self._value())

    def __hash__(self) -> int:
        return hash(self._value())

    def __int__(self) -> int:
        return int(self._value())

    __trunc__ = __int__

    def __index__(self) -> int:
        if (value := self._value()).denominator != 1:
            raise Forfeit(f"{value} is not an integer")
        return value.numerator

    def __repr__(self) -> str:
        raise Forfeit("the text of an expression has no symbolic form")

    def __abs__(self) -> Expression:
        return self.maximum(-self)

    def __floor__(self) -> Any:
        whole = _applied(FLOOR)(self)
        return whole if whole.fraction is None else int(whole)

    def __ceil__(self) -> Any:
        whole = _applied(CEIL)(self)
        return whole if whole.fraction is None else int(whole)

    def maximum(self, other: Any) -> Expression:
        return _applied(MAXIMUM)(self, real(other))

    def minimum(self, other: Any) -> Expression:
        return _applied(MINIMUM)(self, real(other))

    def _function(self, function: Any, *needs: Need) -> Expression:
        value = function(self.expr)
        # exp(log 2) is 2, and log e is 1.
        if (
            not self.varies()
            and self.expr.has(CONSTANT)
            and (plain := function(shown(self.expr))).is_Rational
        ):
            value = plain
        return Expression(hidden(value), joined(self.needs, needs))

    def exp(self) -> Expression:
        return self._function(sympy.exp)

    def log(self) -> Expression:
        return self._function(sympy.log, Need("positive", self.expr))

    def log_base(self, base: Any) -> Expression:
        quotient = self.log() / (base := real(base)).log()
        if self.fraction and base.fraction and (plain := sympy.log(self.expr, base.expr)).is_Rational:
            return Expression(plain)
        return quotient

    def sin(self) -> Expression:
        return self._function(sympy.sin)

    def cos(self) -> Expression:
        return self._function(sympy.cos)

    def sqrt(self) -> Expression:
        return self ** Fraction(1, 2)

    def cbrt(self) -> Expression:
        """The real root, as in `math` and NumPy."""
        return self.maximum(0) ** Fraction(1, 3) - (-self).maximum(0) ** Fraction(1, 3)

    def log2(self) -> Expression:
        return self.log_base(2)

    def log10(self) -> Expression:
        return self.log_base(10)

    def log1p(self) -> Expression:
        return (1 + self).log()

    def expm1(self) -> Expression:
        return self.exp() - 1

    def sinh(self) -> Expression:
        return (self.exp() - (-self).exp()) / 2

    def cosh(self) -> Expression:
        return (self.exp() + (-self).exp()) / 2

    def tanh(self) -> Expression:
        return self.sinh() / self.cosh()


SYMBOLICALLY = Arithmetic(real, lambda: Expression(CONSTANT(sympy.pi)))
