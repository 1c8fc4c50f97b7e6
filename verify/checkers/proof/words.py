"""A region as text. It is printed from the condition that was proved, so the two cannot differ."""

from typing import Any

import numpy as np
import sympy

from ...claims.relations import Relation
from .domains import Given, Interval
from .expressions import real, shown
from .hypotheses import Condition

_SIGNS = {"<=": "≤", ">=": "≥"}


def region_text(stated: Any, given: Given) -> str:
    if stated is False:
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
        if not isinstance(x, Condition):
            return str(x)
        if x.op == "not":
            return f"not {self.condition(x.args[0], nested=True)}"
        if x.op not in ("and", "or"):
            return self._compared(x.op, *x.args)
        text = f" {x.op} ".join(self.condition(part, nested=True) for part in x.args)
        return f"({text})" if nested else text

    def _compared(self, sign: str, *sides: Any) -> str:
        printed = (self.doprint(_plain(side)).replace("**", "^") for side in sides)
        return f" {_SIGNS.get(sign, sign)} ".join(printed)


def _plain(side: Any) -> Any:
    """A side as SymPy would print it."""
    entries = np.frompyfunc(lambda x: shown(real(x).expr), 1, 1)(np.array(side, dtype=object))
    return entries.tolist() if isinstance(entries, np.ndarray) else entries
