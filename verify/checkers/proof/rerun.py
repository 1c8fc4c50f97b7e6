"""The body run on numbers, as a check that its run on symbols stands for every value.

SymPy answers for the generic case: to it gcd(n, n + 2) is 1, and ax = 1 always has a solution.
"""

import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

import sympy

from ...claims.model import Body
from .domains import Given, Point
from .held import in_sympy
from .points import Finding, examine
from .statement import state

_OPPOSITE = {"holds": "violated", "tied": "violated", "violated": "holds"}
# Given a number in place of a variable, `diff` raises, but these return nonsense.
_BY_NAME = {
    sympy.Basic: ("subs", "xreplace", "replace"),
    sympy.Atom: ("xreplace",),
    sympy.Poly: ("__new__",),
    sympy.Expr: ("as_poly", "coeff", "collect"),
    sympy.MatrixBase: ("subs", "xreplace"),
}


def contradiction(body: Body, given: Given, findings: Iterable[Finding]) -> Point | None:
    """A point at which the body, run on numbers, comes out the other way."""
    with ExitStack() as stack:
        for kind, names in _BY_NAME.items():
            for name in names:
                stack.enter_context(patch.object(kind, name, _only_for_sympy(getattr(kind, name))))
        for finding in findings if given else ():
            try:
                on_numbers = state(body, given, finding.point)
            except Exception:  # The body needs symbols, so there is nothing to compare.
                return None
            if examine(on_numbers, finding.point).state == _OPPOSITE[finding.state]:
                return finding.point
    return None


def _only_for_sympy(method: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        if not in_sympy(sys._getframe(1)):
            raise TypeError(f"{method.__name__} needs a symbol")
        return method(*arguments, **keywords)

    return guarded
