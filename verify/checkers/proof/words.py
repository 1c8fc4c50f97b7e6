"""A region as text. It is printed from the condition that was proved, so the two cannot differ."""

from typing import Any

import sympy

from ...claims.relations import Relation
from .domains import Given, Interval
from .hypotheses import Condition

_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
_JOINS = {sympy.And: "and", sympy.Or: "or"}


def region_text(stated: Any, given: Given) -> str:
    if stated is False or stated is sympy.false:
        return "holds nowhere"
    return f"holds for {_Words(given).condition(stated)}, and fails elsewhere"


class _Words(sympy.printing.StrPrinter):
    def __init__(self, given: Given) -> None:
        super().__init__()
        self.names = {name: domain.name for name, domain in given.items() if isinstance(domain, Interval)}

    def _print_Symbol(self, x: Any) -> str:
        return str(self.names.get(x.name) or x.name)

    def condition(self, x: Any, nested: bool = False) -> str:
        if isinstance(x, Relation):
            return self._compared(x.kind, x.lhs, x.rhs)
        if isinstance(x, sympy.Rel):
            return self._compared(x.rel_op, x.lhs, x.rhs)
        op = x.op if isinstance(x, Condition) else _JOINS.get(type(x))
        if op == "≠":
            return self._compared(op, *x.args)
        if op is None:
            return str(self.doprint(x))
        text = f" {op} ".join(self.condition(part, nested=True) for part in x.args)
        return f"({text})" if nested else text

    def _compared(self, sign: str, *sides: Any) -> str:
        return f" {_SIGNS.get(sign, sign)} ".join(self.doprint(side).replace("**", "^") for side in sides)
