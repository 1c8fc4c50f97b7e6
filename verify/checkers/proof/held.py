"""Running a body so that SymPy decides nothing and forgets nothing.

SymPy simplifies as it builds: x/x becomes 1 and exp(log(x)) becomes x whether or not they are defined, a
float can be rounded away, and Max, floor and comparisons of constants are settled in two-digit floats.
It has no hook for any of this, so a few of its constructors are wrapped while a body runs.
"""

import numbers
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import reduce
from typing import Any, NoReturn
from unittest.mock import patch

import numpy as np
import sympy
import sympy.physics.units  # `simplify` imports it on first use, and its own floats would then be refused.
from sympy.core.cache import clear_cache

from ...exact.functions import using
from ...reference.errors import InputError

# Frames through which a body's own operation reaches a constructor, besides the operators themselves.
_FORWARDERS = {
    *("_func", "__sympifyit_wrapper", "binary_op_wrapper", "wrapper", "_pow"),
    *("diff", "summation", "product"),
    *("sqrt", "cbrt", "root", "subs", "_subs", "fallback", "xreplace", "_xreplace"),
}


def _inert(name: str, on_rationals: Callable[..., Any]) -> Any:
    def only_rationals(_: Any, *args: Any) -> Any:
        return on_rationals(*args) if all(arg.is_Rational for arg in args) else None

    # What is not a number is never evaluated in floats.
    members = {"eval": classmethod(only_rationals), "is_number": False, "is_real": True}
    return type(name, (sympy.Function,), members)


MAXIMUM, MINIMUM = _inert("max", max), _inert("min", min)
FLOOR = _inert("floor", lambda x: sympy.Integer(x.p // x.q))
CEIL = _inert("ceil", lambda x: sympy.Integer(-(-x.p // x.q)))

_INERT: dict[Any, Callable[..., Any]] = {
    sympy.Max: lambda *args: reduce(MAXIMUM, args),
    sympy.Min: lambda *args: reduce(MINIMUM, args),
    sympy.Abs: lambda x: MAXIMUM(x, -x),
    sympy.floor: FLOOR,
    sympy.ceiling: CEIL,
    sympy.frac: lambda x: x - FLOOR(x),
    sympy.sign: sympy.Function("sign"),
    sympy.Heaviside: sympy.Function("Heaviside"),
    sympy.Mod: sympy.Function("Mod"),
}
_RELATIONS = (sympy.Le, sympy.Lt, sympy.Ge, sympy.Gt, sympy.Eq, sympy.Ne)


class _Symbolic:
    def number(self, value: Any) -> Any:
        if isinstance(value, np.ndarray | list | tuple):
            return np.frompyfunc(self.number, 1, 1)(np.asarray(value, dtype=object))
        return sympy.sympify(value, strict=True)

    def apply(self, name: str, *arguments: Any) -> Any:
        inert = {"floor": FLOOR, "ceil": CEIL, "maximum": MAXIMUM, "minimum": MINIMUM}
        function = inert.get(name) or getattr(sympy, name)
        return np.frompyfunc(function, len(arguments), 1)(*map(self.number, arguments))


def refuse_float(value: Any) -> NoReturn:
    raise InputError(
        f"the float {value} may have been rounded, so it cannot enter a proof: "
        "write ratio(1, 10) or a Fraction, and use log, exp and sqrt from verify or SymPy"
    )


def _refuse_extremum(*_: Any) -> NoReturn:
    raise InputError("SymPy's minimum and maximum over a range can be wrong: claim the bound for every value")


def _needs_numbers(name: str) -> Callable[..., Any]:
    original = getattr(sympy.MatrixBase, name)

    def method(matrix: Any, *args: Any, **options: Any) -> Any:
        if matrix.free_symbols and _called_by_body():
            raise InputError(
                f"SymPy's {name} holds for generic entries only: state the claim with determinants"
            )
        return original(matrix, *args, **options)

    return method


def _no_answer(*_: Any, **__: Any) -> None:
    return None


def in_sympy(frame: Any) -> bool:
    return frame.f_globals.get("__name__", "").startswith("sympy.")


def _called_by_body() -> bool:
    """Whether the constructor that asks was reached from the body, and not from SymPy's own algorithms."""
    frame: Any = sys._getframe(2)
    while in_sympy(frame):
        name = frame.f_code.co_name
        if name not in _FORWARDERS and not name.endswith("__"):
            return False
        frame = frame.f_back
    return True


def _constructor(kind: Any, partial: list[Any]) -> Callable[..., Any]:
    original = kind.__new__

    def construct(cls: Any, *args: Any, **options: Any) -> Any:
        if kind is sympy.Float:
            # SymPy itself compares with float("inf").
            if (isinstance(args[0], float | np.floating) and np.isfinite(args[0])) or _called_by_body():
                refuse_float(args[0])
        elif kind in _INERT:
            args = tuple(sympy.sympify(arg, strict=True) for arg in args)
            if _called_by_body() or any(arg.is_number and arg.has(sympy.log, sympy.exp) for arg in args):
                return _INERT[kind](*args)
        elif _called_by_body():
            if kind in _RELATIONS:
                options["evaluate"] = False
            elif kind in (sympy.Sum, sympy.Product):
                # To SymPy a range that runs backward is not empty but negative. A root rules that out.
                partial.extend(sympy.sqrt(last - first + 1) for _, first, last in args[1:])
            else:
                partial.append(original(cls, *args[:2], evaluate=False))
        return original(cls, *args, **options)

    return construct


def _refuse_branch(x: Any) -> None:
    """Python would answer from how `x` is written, and the other branch would never be checked."""
    frame: Any = sys._getframe(2)
    if frame.f_code.co_name == "__ne__":
        frame = frame.f_back
    if not in_sympy(frame) and x.free_symbols:
        raise InputError(
            f"`if`, `==`, `!=` and `in` cannot tell the value of {x}, only how it is written: "
            "use equal(a, b) or unequal(a, b) inside assuming, with one claim for each branch"
        )


def _is_true(x: Any) -> bool:
    _refuse_branch(x)
    return True


def _is_equal(x: Any, other: Any, *, original: Any = sympy.Basic.__eq__) -> Any:
    answer = original(x, other)
    if answer is not True and isinstance(other, numbers.Number | sympy.Expr):
        _refuse_branch(x)
    return answer


def _derivative(partial: list[Any], original: Any = sympy.Expr.diff) -> Callable[..., Any]:
    def differentiate(*args: Any, **options: Any) -> Any:
        result = original(*args, **options)
        if _called_by_body():
            partial.extend(result.atoms(sympy.Pow))
        return result

    return differentiate


def _inverse(matrix: Any, *_: Any, **__: Any) -> Any:
    """By Cramer's rule: the only division is by the determinant, and it is on record."""
    return matrix.adjugate(method="laplace") / matrix.det(method="laplace")


@contextmanager
def held() -> Iterator[list[Any]]:
    """Yields a list that collects every power, quotient and logarithm that the body writes."""
    partial: list[Any] = []
    with ExitStack() as stack:
        # A cached result would bypass the wrappers, or outlive them.
        clear_cache()
        stack.callback(clear_cache)
        for kind in (sympy.Pow, sympy.log, sympy.Float, sympy.Sum, sympy.Product, *_INERT, *_RELATIONS):
            stack.enter_context(patch.object(kind, "__new__", staticmethod(_constructor(kind, partial))))
        # The two places where SymPy takes a constant's sign from its first digits.
        stack.enter_context(patch.object(sympy.Expr, "_eval_is_extended_positive_negative", _no_answer))
        stack.enter_context(patch.object(sympy.core.relational, "_n2", _no_answer))
        stack.enter_context(patch.object(sympy.Basic, "__eq__", _is_equal))
        stack.enter_context(patch.object(sympy.Expr, "__bool__", _is_true, create=True))
        stack.enter_context(patch.object(sympy.Expr, "diff", _derivative(partial)))
        stack.enter_context(patch.object(sympy.MatrixBase, "inv", _inverse))
        for name in "rank", "rref", "nullspace", "columnspace", "rowspace":
            stack.enter_context(patch.object(sympy.MatrixBase, name, _needs_numbers(name)))
        stack.enter_context(patch.object(sympy.calculus.util, "function_range", _refuse_extremum))
        stack.enter_context(using(_Symbolic()))
        yield partial
