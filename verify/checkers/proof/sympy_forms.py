"""What a symbolic body may call in SymPy. All else, such as gcd, solve and is_even, is refused by name."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import sympy

from ...exact.precision import Forfeit
from ...gate.table import CONSTANTS, adapted, as_they_are, listed
from . import calculus, matrices
from .expressions import SYMBOLICALLY, Expression, real
from .hypotheses import Condition, all_of, any_of

symbolic = partial(listed, only=SYMBOLICALLY)

as_they_are("verify.checkers.proof.hypotheses: assuming unequal all_of any_of")
CONSTANTS["sympy", "true"], CONSTANTS["sympy", "false"] = lambda: True, lambda: False

symbolic("sympy: Max")(lambda *parts: reduce(Expression.maximum, map(real, parts)))
symbolic("sympy: Min")(lambda *parts: reduce(Expression.minimum, map(real, parts)))
symbolic("sympy: floor")(lambda x: real(math.floor(x)))
symbolic("sympy: ceiling")(lambda x: real(math.ceil(x)))
symbolic("sympy: frac")(lambda x: real(x) - math.floor(x))
symbolic("sympy: Mod")(lambda a, b: real(a) % b)
symbolic("sympy: root")(lambda x, n: real(x) ** (1 / real(n)))
symbolic("sympy: cbrt")(lambda x: real(x) ** Fraction(1, 3))
symbolic("sympy: Pow")(lambda base, exponent: real(base) ** exponent)
symbolic("sympy: Add")(lambda *parts: real(sum(parts)))
symbolic("sympy: Mul")(lambda *parts: real(math.prod(parts)))
symbolic("sympy: prod")(math.prod)
symbolic("sympy: S sympify")(lambda x: real(Fraction(x) if isinstance(x, str) else x))
symbolic("sympy: And")(all_of)
symbolic("sympy: Or")(any_of)
symbolic("sympy: Not")(lambda condition: Condition("not", (condition,)))
for _name, _op in {"Le": "<=", "Lt": "<", "Ge": ">=", "Gt": ">", "Eq": "=", "Ne": "≠"}.items():
    symbolic(f"sympy: {_name}")(lambda a, b, *, op=_op: Condition(op, (a, b)))


class _Auxiliary(sympy.Symbol):
    """A variable of the body's own."""


def _variables(make: Callable[..., Any]) -> Callable[..., Any]:
    """Always real and no more. SymPy would simplify by an assumption that a substitution can break."""

    def wrapped(made: Any, is_apart: bool) -> Any:
        if not isinstance(made, sympy.Basic):
            return type(made)(wrapped(part, is_apart) for part in made)
        return Expression(_Auxiliary(made.name, real=True) if is_apart else made)

    def form(*names: Any, **assumptions: Any) -> Any:
        if "cls" in assumptions or not assumptions.get("commutative", True):
            raise Forfeit("has a symbolic form for real variables only")
        # Only a real one, with no other assumption, is the claim's own variable of that name.
        is_apart = assumptions != {"real": True} and make is not sympy.Dummy
        return wrapped(make(*names, real=True), is_apart)

    return form


def _method(name: str) -> Callable[..., Any]:
    def form(x: Any, *arguments: Any) -> Any:
        return (x if isinstance(x, matrices.Matrix) else real(x)).attribute(name)(*arguments)

    return form


adapted(_variables, "sympy: Symbol symbols Dummy", only=SYMBOLICALLY)
adapted(matrices.moving, "sympy: eye zeros ones diag Matrix.hstack Matrix.vstack", only=SYMBOLICALLY)
for _name in ("diff", "integrate", "det", "trace", "transpose", *calculus.REWRITINGS):
    symbolic(f"sympy: {_name}")(_method(_name))
symbolic("sympy: Derivative")(_method("diff"))
symbolic("sympy: Integral")(_method("integrate"))
symbolic("sympy: summation Sum")(calculus.summation)
symbolic("sympy: product Product")(calculus.product)
symbolic("sympy: Matrix ImmutableMatrix")(matrices.matrix)
symbolic("sympy: hessian")(lambda f, x: matrices.jacobian(matrices.jacobian(matrices.matrix([f]), x), x))
