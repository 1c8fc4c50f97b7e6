"""Functions of one entry at a time: `math`, and NumPy's universal functions."""

import functools
import math
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

import numpy as np
from flint import arb

from ...exact.functions import in_force
from ...exact.number import Exact, exact, real, undefined
from ...exact.precision import Forfeit, Undecided
from .. import operators
from ..operators import larger, smaller
from ..table import CONSTANTS, METHODS, Form, adapted, as_they_are, form_of, listed
from ..values import admit, as_array, as_numbers, each, is_real, lift

for _module in ("math", "numpy", "scipy.constants"):
    CONSTANTS[_module, "pi"] = lambda: in_force().pi()
for _module in ("math", "numpy"):
    CONSTANTS[_module, "e"] = lambda: lift(1).exp()
    CONSTANTS[_module, "inf"] = lambda: in_force().real(math.inf)
    CONSTANTS[_module, "nan"] = undefined
CONSTANTS["math", "tau"] = lambda: 2 * in_force().pi()
CONSTANTS["numpy", "euler_gamma"] = lambda: Exact(arb.const_euler())
CONSTANTS["sys", "float_info"] = lambda: SimpleNamespace(epsilon=exact(sys.float_info.epsilon))


@listed("numpy: finfo")
def float_limits(dtype: Any) -> SimpleNamespace:
    return SimpleNamespace(**{name: exact(getattr(np.finfo(dtype), name)) for name in ("eps", "tiny", "max")})


class Entrywise:
    """A function of scalars as a universal function."""

    def __init__(self, function: Form, arity: int) -> None:
        self.function, self.arity = function, arity

    def __call__(self, *operands: Any) -> Any:
        if len(operands) != self.arity:
            raise TypeError(f"it takes {self.arity} arguments")
        return each(self.function, *operands)


def entrywise(*groups: str, arity: int = 1) -> Callable[[Form], Form]:
    def register(function: Form) -> Form:
        listed(*groups)(Entrywise(function, arity))
        return function

    return register


def scalar(*groups: str) -> Callable[[Form], Form]:
    """`math` raises where NumPy would go on, and a body may be waiting for that."""

    def register(function: Form) -> Form:
        def form(*arguments: Any) -> Any:
            numbers = [x.item() if isinstance(x, np.ndarray | np.bool_) else x for x in arguments]
            result = function(*numbers)
            if is_infinite(result) and not any(map(is_infinite, numbers)):
                raise Undecided("a number is undefined")
            return result

        listed(*groups)(form)
        return function

    return register


def is_infinite(x: Any) -> bool:
    return isinstance(x, Exact) and x.is_infinite()


def method(name: str) -> Form:
    def function(x: Any) -> Any:
        if not hasattr(type(number := lift(x)), name):
            raise Forfeit("has no form for this kind of number")
        return getattr(number, name)()

    return function


exp, log, sqrt = method("exp"), method("log"), method("sqrt")

for _name in "exp expm1 log log2 log10 log1p sqrt cbrt sin cos tan sinh cosh tanh".split():  # noqa: SIM905
    scalar(f"math: {_name}")(entrywise(f"numpy: {_name}")(method(_name)))
for _name in ("sin", "cos", "tan", "sinh", "cosh", "tanh"):
    scalar(f"math: a{_name}")(entrywise(f"numpy: arc{_name}")(method(f"arc{_name}")))
for _name in ("exp", "log", "sqrt"):
    entrywise(f"verify.exact.functions: {_name}")(method(_name))

for _name in ("exp", "sqrt", "sin", "cos", "sinh", "cosh", "tanh"):
    listed(f"sympy: {_name}")(method(_name))
CONSTANTS["sympy", "pi"], CONSTANTS["sympy", "E"] = CONSTANTS["math", "pi"], CONSTANTS["math", "e"]
listed("sympy: Abs")(lambda x: abs(lift(x)))
listed("sympy: Integer")(lambda x: lift(int(x)))
listed("sympy: Rational")(lambda p, q=1: lift(Fraction(p) if isinstance(p, str) else p) / q)
listed("sympy: factorial")(lambda n: lift(math.factorial(n)))
listed("sympy: binomial")(
    lambda n, k: lift(math.prod(lift(n - j) / (j + 1) for j in range(k)) if k >= 0 else 0)
)
adapted(lambda function: lambda n: function(operator.index(n)), "sympy: isprime")

scalar("math: log", "sympy: log")(lambda x, base=None: log(x) if base is None else lift(x).log_base(base))
scalar("math: exp2")(entrywise("numpy: exp2")(lambda x: lift(2) ** x))
scalar("math: pow")(entrywise("numpy: float_power", arity=2)(lambda x, y: lift(x) ** y))
scalar("math: fabs")(entrywise("numpy: fabs")(lambda x: abs(lift(x))))
scalar("math: hypot")(lambda *parts: sqrt(sum(x * x for x in parts)))
scalar("math: dist")(lambda p, q: sqrt(sum((x - y) ** 2 for x, y in zip(p, q, strict=True))))
entrywise("numpy: hypot", arity=2)(lambda x, y: sqrt(x * x + y * y))
scalar("math: radians")(entrywise("numpy: radians deg2rad")(lambda x: x * in_force().pi() / 180))
scalar("math: degrees")(entrywise("numpy: degrees rad2deg")(lambda x: x * 180 / in_force().pi()))
scalar("math: fmod")(entrywise("numpy: fmod", arity=2)(lambda x, y: x - y * math.trunc(lift(x) / y)))
entrywise("numpy: square")(lambda x: x * x)
entrywise("numpy: negative")(operator.neg)
entrywise("numpy: absolute")(abs)
as_they_are("math: floor ceil trunc factorial comb perm gcd lcm isqrt")
listed("verify.exact.functions: floor")(math.floor)
listed("verify.exact.functions: ceil")(math.ceil)
entrywise("numpy: gcd", arity=2)(math.gcd)
entrywise("numpy: lcm", arity=2)(math.lcm)


@listed("numpy: real")
def real_part(values: Any) -> Any:
    """Of a real array it is that array, and no copy."""
    array = as_array(values)
    if all(is_real(x) or isinstance(x, int | Fraction | np.bool_) for x in array.flat):
        return array if array.ndim else array[()]
    return each(lambda x: x if is_real(x) else x.real, array)


def _keeping_kind(function: Any) -> Form:
    """NumPy's floor of a float is a float."""
    return lambda x: x if isinstance(x, int) or is_infinite(x) else lift(function(x))


for _name, _function in {"floor": math.floor, "ceil": math.ceil, "trunc": math.trunc, "rint": round}.items():
    entrywise(f"numpy: {_name}")(_keeping_kind(_function))
listed("numpy: round around")(lambda a, decimals=0: each(lambda x: round(x, decimals), a))


@entrywise("numpy: sign")
def sign(x: Any) -> Any:
    value = 1 if x > 0 else -1 if x < 0 else 0
    return lift(value) if is_real(x) else value


@scalar("math: copysign")
@entrywise("numpy: copysign", arity=2)
def copysign(x: Any, y: Any) -> Any:
    if y == 0:
        raise Forfeit("depends on the sign of zero")
    return abs(lift(x)) * sign(y)


@scalar("math: atan2")
@entrywise("numpy: arctan2", arity=2)
def angle(y: Any, x: Any) -> Exact:
    return Exact(arb.atan2(arb(real(y).value), arb(real(x).value)))


@entrywise("numpy: logaddexp", arity=2)
def log_add_exp(x: Any, y: Any) -> Any:
    return log(exp(x) + exp(y))


def _is_nan(x: Any) -> bool:
    """An undefined number may be NumPy's NaN or its infinity, so asking about one decides nothing."""
    is_infinite(x)
    return False


listed("math: isnan")(entrywise("numpy: isnan")(_is_nan))
listed("math: isinf")(entrywise("numpy: isinf")(is_infinite))
listed("math: isfinite")(entrywise("numpy: isfinite")(lambda x: not is_infinite(x)))


@listed("math: isclose")
def is_close(a: Any, b: Any, *, rel_tol: Any = Fraction(1, 10**9), abs_tol: Any = 0) -> bool:
    if is_infinite(a) or is_infinite(b):
        return bool(a == b)
    return bool(abs(a - b) <= larger(rel_tol * larger(abs(a), abs(b)), abs_tol))


@listed("numpy: isclose")
def are_close(a: Any, b: Any, rtol: Any = Fraction(1, 10**5), atol: Any = Fraction(1, 10**8)) -> Any:
    return each(lambda x, y: x == y if is_infinite(y) else abs(x - y) <= atol + rtol * abs(y), a, b)


listed("numpy: allclose")(lambda *arguments, **keywords: bool(np.all(are_close(*arguments, **keywords))))


class Pairwise:
    """A universal function of two arrays, with `reduce`, `accumulate` and `outer`."""

    def __init__(self, function: Form, empty: Any = None) -> None:
        self._function, self._empty = function, empty

    def __call__(self, a: Any, b: Any) -> Any:
        return self._function(as_array(a), as_array(b))

    def reduce(self, array: Any, axis: Any = 0, keepdims: bool = False, initial: Any = None) -> Any:
        array = as_array(array) if self._empty is None else as_numbers(array)
        axes = np.lib.array_utils.normalize_axis_tuple(
            range(array.ndim) if axis is None else axis, array.ndim
        )
        kept = [size for k, size in enumerate(array.shape) if k not in axes]
        rows = list(
            np.moveaxis(array, axes, range(len(axes))).reshape(math.prod(array.shape[k] for k in axes), *kept)
        )
        start = self._empty if initial is None and not rows else initial
        rows = rows if start is None else [np.full(kept, start, dtype=object), *rows]
        result = as_array(functools.reduce(self, rows)).copy()
        return (np.expand_dims(result, axes) if keepdims else result)[()]

    def accumulate(self, array: Any, axis: int = 0) -> Any:
        rows = list(np.moveaxis(as_numbers(array), axis, 0))
        for k in range(1, len(rows)):
            rows[k] = self(rows[k - 1], rows[k])
        return np.moveaxis(as_array(rows), 0, axis)

    def outer(self, a: Any, b: Any) -> Any:
        a, b = as_array(a), as_array(b)
        return self(a.reshape(a.shape + (1,) * b.ndim), b)


def _extreme(of_two: Form, of_booleans: Form) -> Pairwise:
    def function(a: np.ndarray, b: np.ndarray) -> Any:
        if a.dtype == b.dtype == bool:
            return of_booleans(a, b)
        return each(lambda x, y: lift(of_two(x, y)) if is_real(x) or is_real(y) else of_two(x, y), a, b)

    return Pairwise(function)


maximum = listed("numpy: maximum")(_extreme(larger, np.maximum))
minimum = listed("numpy: minimum")(_extreme(smaller, np.minimum))
entrywise("verify.exact.functions: maximum", arity=2)(lambda x, y: lift(larger(lift(x), lift(y))))
entrywise("verify.exact.functions: minimum", arity=2)(lambda x, y: lift(smaller(lift(x), lift(y))))
listed("numpy: logaddexp")(Pairwise(Entrywise(log_add_exp, 2)))
listed("numpy: add")(Pairwise(operators.add, 0))
listed("numpy: multiply")(Pairwise(operators.multiply, 1))
for _name, _operator in {
    "subtract": "sub",
    "divide": "truediv",
    "power": "pow",
    "mod": "mod",
    "floor_divide": "floordiv",
    "bitwise_and": "and_",
    "bitwise_or": "or_",
    "bitwise_xor": "xor",
}.items():
    listed(f"numpy: {_name}")(Pairwise(operators.BINARY[_operator]))
for _name in ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal"):
    listed(f"numpy: {_name}")(Pairwise(getattr(np, _name)))


def _on_truths(function: Form) -> Form:
    return lambda *operands: function(*(as_array(x).astype(bool) for x in operands[: function.nin]))  # type: ignore[attr-defined]


for _name in ("logical_and", "logical_or", "logical_xor"):
    listed(f"numpy: {_name}")(Pairwise(_on_truths(getattr(np, _name))))
listed("numpy: logical_not")(lambda x: ~as_array(x).astype(bool))


@listed("numpy: clip")
def clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    low, high = min if a_min is None else a_min, max if a_max is None else a_max
    raised = admit(as_array(a).copy()) if low is None else maximum(a, low)
    return raised if high is None else minimum(raised, high)


def _of_universal_function(owner: Any, name: str) -> Form | None:
    form = form_of(owner) if isinstance(owner, np.ufunc) else None
    return (
        getattr(form, name)
        if isinstance(form, Pairwise) and name in ("reduce", "accumulate", "outer")
        else None
    )


METHODS.append(_of_universal_function)
