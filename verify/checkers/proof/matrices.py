"""SymPy's matrices, with the conditions under which their entries are defined. Nothing here picks a pivot."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import sympy

from ...exact.precision import Forfeit
from ...gate.calls import callee
from ...gate.values import Trusted
from . import calculus
from .expressions import Expression, Needs, attribute_from, joined, real


def moving(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function of SymPy's that only moves, adds and multiplies entries."""

    def form(*arguments: Any, **keywords: Any) -> Any:
        needs: list[Needs] = []

        def opened(value: Any) -> Any:
            if isinstance(value, Matrix | Expression):
                needs.append(value.needs)
                return value.entries if isinstance(value, Matrix) else value.expr
            if isinstance(value, np.ndarray):
                return sympy.Matrix(opened(value.tolist()))
            if isinstance(value, list | tuple | range):
                return (tuple if isinstance(value, tuple) else list)(map(opened, value))
            return value if type(value) in (int, slice) else opened(real(value))

        def closed(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(closed, value))
            if isinstance(value, sympy.MatrixBase):
                return Matrix(sympy.Matrix(value), joined(*needs))
            return Expression(sympy.sympify(value, strict=True), joined(*needs))

        return closed(function(*map(opened, arguments), **keywords))

    return form


def matrix(*arguments: Any) -> Matrix:
    if len(arguments) == 3 and callable(entry := arguments[2]):
        rows, columns, _ = arguments
        arguments = rows, columns, [callee(entry)(i, j) for i in range(rows) for j in range(columns)]
    return moving(sympy.Matrix)(*arguments)


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return moving(lambda a, b: function(b, a))


class Matrix(Trusted):
    __array_ufunc__ = None

    def __init__(self, entries: Any, needs: Needs) -> None:
        self.entries, self.needs = entries, needs

    def attribute(self, name: str) -> Any:
        if name in ("shape", "rows", "cols", "is_square"):
            return getattr(self.entries, name)
        return METHODS["transpose"](self) if name in ("T", "H") else attribute_from(METHODS, self, name)

    __add__, __radd__ = moving(operator.add), _reflected(operator.add)
    __sub__, __rsub__ = moving(operator.sub), _reflected(operator.sub)
    __mul__, __rmul__ = moving(operator.mul), _reflected(operator.mul)
    __matmul__, __rmatmul__ = moving(operator.matmul), _reflected(operator.matmul)
    __neg__, __getitem__ = moving(operator.neg), moving(operator.getitem)

    def __truediv__(self, divisor: Any) -> Matrix:
        return self * (1 / real(divisor))

    def __pow__(self, exponent: Any) -> Matrix:
        base, result = (
            inverse(self) if exponent < 0 else self,
            Matrix(sympy.eye(self.entries.rows), self.needs),
        )
        for _ in range(abs(operator.index(exponent))):
            result = result * base
        return result

    def __setitem__(self, key: Any, value: Any) -> None:
        def changed(entries: Any, key: Any, value: Any) -> Any:
            entries[key] = value
            return entries

        self.needs = moving(changed)(self, key, value).needs

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Expression]:
        return (Expression(entry, self.needs) for entry in self.entries)

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.array(list(self), dtype=object).reshape(self.entries.shape)

    def __eq__(self, *_: Any) -> Any:
        raise Forfeit("a branch on a matrix has no symbolic form: use equal(A, B) inside assuming")

    __hash__ = __repr__ = __eq__


def entrywise(function: Callable[..., Any]) -> Callable[..., Matrix]:
    def form(M: Matrix, *arguments: Any, **keywords: Any) -> Matrix:
        return matrix(*M.entries.shape, [function(entry, *arguments, **keywords) for entry in M])

    return form


def determinant(M: Matrix, method: str = "") -> Expression:
    return moving(lambda entries: entries.det(method="laplace"))(M)


def adjugate(M: Matrix, method: str = "") -> Matrix:
    return moving(lambda entries: entries.adjugate(method="laplace"))(M)


def inverse(M: Matrix, method: str = "") -> Matrix:
    """By Cramer's rule: the only division is by the determinant, and it is on record."""
    return adjugate(M) / determinant(M)


def jacobian(M: Matrix, variables: Any) -> Matrix:
    return matrix([[calculus.differentiate(entry, x) for x in variables] for entry in M])


def rank(M: Matrix) -> int:
    if any(entry.fraction is None for entry in M):
        raise Forfeit("SymPy's rank holds for generic entries only: state the claim with determinants")
    return int(M.entries.rank())


_MOVING = (
    *("transpose", "trace", "dot", "cross", "multiply", "multiply_elementwise", "diagonal", "row", "col"),
    *("row_join", "col_join", "extract", "minor_submatrix", "reshape", "vec", "tolist", "copy", "as_mutable"),
)
METHODS: dict[str, Callable[..., Any]] = {
    **{name: moving(getattr(sympy.Matrix, name)) for name in _MOVING},
    **{
        name: lambda _, *sizes, name=name: moving(getattr(sympy, name))(*sizes)
        for name in ("eye", "zeros", "ones")
    },
    **{name: entrywise(method) for name, method in calculus.METHODS.items()},
    **dict.fromkeys(("solve", "LUsolve"), lambda M, rhs: inverse(M) * rhs),
    "det": determinant,
    "adjugate": adjugate,
    "inv": inverse,
    "jacobian": jacobian,
    "rank": rank,
    "norm": lambda M: real(sum(entry**2 for entry in M)).sqrt(),
    "applyfunc": lambda M, function: entrywise(callee(function))(M),
}
