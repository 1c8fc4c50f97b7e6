"""Substitution, derivatives, sums, integrals and rewriting, each with the conditions that it needs."""

import math
from collections.abc import Callable
from typing import Any

import sympy

from ...exact.precision import Forfeit
from ...gate.values import known
from .expressions import (
    CONSTANT,
    KINKS,
    METHODS,
    Expression,
    Need,
    Needs,
    hidden,
    joined,
    needs_of_power,
    real,
)

_MOST_TERMS = 10_000
_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    sympy.Add: lambda *parts: sum(parts),
    sympy.Mul: lambda *parts: math.prod(parts),
    sympy.Pow: pow,
    sympy.Abs: abs,
    sympy.log: Expression.log,
    sympy.exp: Expression.exp,
}


def symbol_of(value: Any) -> Any:
    if not (isinstance(value, Expression) and value.expr.is_Symbol and not value.needs):
        raise Forfeit("needs a plain variable")
    return value.expr


def _replaced(x: Expression, values: dict[Any, Expression]) -> Expression:
    """Built again from the leaves, so that SymPy sees no constant that it could misjudge."""
    built: dict[Any, Expression] = dict(values)

    def build(part: Any) -> Expression:
        if part not in built:
            if part.func is CONSTANT or part.free_symbols.isdisjoint(values):
                built[part] = Expression(part)
            elif part.func in _FUNCTIONS:
                built[part] = _FUNCTIONS[part.func](*map(build, part.args))
            else:
                parts = list(map(build, part.args))
                value = hidden(part.func(*(each.expr for each in parts)))
                built[part] = Expression(value, joined(*(each.needs for each in parts)))
        return built[part]

    def moved(need: Need) -> Needs:
        of = build(need.of)
        if need.exponent is not None:
            return (of ** build(need.exponent)).needs
        return joined([Need(need.kind, of.expr)], of.needs)

    result = build(x.expr)
    return Expression(result.expr, joined(result.needs, *map(moved, x.needs)))


def substitute(x: Any, *given: Any, simultaneous: bool = False) -> Expression:
    is_dictionary = len(given) == 1 and hasattr(known(given[0]), "items")
    listed = [given] if len(given) == 2 else given[0].items() if is_dictionary else given[0]
    pairs = [(symbol_of(old), real(new)) for old, new in listed]
    if simultaneous:
        return _replaced(real(x), dict(pairs))
    if is_dictionary and any(new.expr.has(other) for old, new in pairs for other, _ in pairs if other != old):
        raise Forfeit("depends on an order that a dictionary does not give: pass a list of pairs")
    for old, new in pairs:
        x = _replaced(real(x), {old: new})
    return real(x)


def _rewritten(x: Expression, expr: Any) -> Expression:
    """SymPy's result holds only where each power that it brought in is defined."""
    expr = hidden(expr)
    powers = sorted(expr.atoms(sympy.Pow), key=sympy.default_sort_key)
    return Expression(expr, joined(x.needs, *(needs_of_power(*power.args) for power in powers)))


def differentiate(x: Any, *variables: Any) -> Expression:
    x = real(x)
    flat = [part for each in variables for part in (each if isinstance(each, tuple) else [each])]
    if not flat:
        raise Forfeit("needs its variable to be named")
    for k, each in enumerate(flat):
        if isinstance(each, int):
            continue
        symbol, times = symbol_of(each), flat[k + 1] if flat[k + 1 :] and isinstance(flat[k + 1], int) else 1
        for _ in range(times):
            if any(kink.has(symbol) for kink in x.expr.atoms(*KINKS)):
                raise Forfeit("has no symbolic form across a maximum, an absolute value or a floor")
            x = _rewritten(x, x.expr.diff(symbol))
    return x


def _require_polynomial(x: Expression, symbol: Any) -> None:
    if not x.expr.is_polynomial(symbol) or any(need.of.has(symbol) for need in x.needs):
        raise Forfeit(f"has a symbolic form only for a polynomial in {symbol}")


def _over_a_range(combine: Callable[[Any], Any]) -> Callable[..., Expression]:
    def form(x: Any, *ranges: Any) -> Expression:
        x = real(x)
        for variable, *ends in ranges:
            symbol, (first, last) = symbol_of(variable), map(real, ends)
            # To SymPy a range that runs backward is not empty but negative.
            needs = [
                Need("nonnegative", (last - first + 1).expr),
                *(Need("whole", e.expr) for e in (first, last)),
            ]
            if first.fraction is not None and last.fraction is not None and last - first < _MOST_TERMS:
                steps = range(int(first), int(last) + 1)
                x = real(combine([_replaced(x, {symbol: real(k)}) for k in steps]))
            elif combine is sum:
                _require_polynomial(x, symbol)
                x = _rewritten(x, sympy.summation(x.expr, (symbol, first.expr, last.expr)))
            else:
                raise Forfeit("has a symbolic form only for a fixed number of factors")
            x = Expression(x.expr, joined(x.needs, first.needs, last.needs, needs))
        return x

    return form


summation, product = _over_a_range(sum), _over_a_range(math.prod)


def integrate(x: Any, *ranges: Any) -> Expression:
    x = real(x)
    for each in ranges:
        variable, *ends = each if isinstance(each, tuple | list) else [each]
        _require_polynomial(x, symbol := symbol_of(variable))
        powers = sympy.Poly(x.expr, symbol).terms()
        x = _rewritten(x, sum(factor * symbol ** (k + 1) / (k + 1) for (k,), factor in powers))
        if ends:
            low, high = (_replaced(x, {symbol: real(end)}) for end in ends)
            x = high - low
    return x


def _rewriting(function: Callable[..., Any]) -> Callable[..., Expression]:
    return lambda x, *variables: _rewritten(real(x), function(real(x).expr, *map(symbol_of, variables)))


REWRITINGS = ("simplify", "expand", "factor", "cancel", "together", "collect")
METHODS |= {name: _rewriting(getattr(sympy, name)) for name in REWRITINGS}
METHODS |= {"subs": substitute, "diff": differentiate, "integrate": integrate, "doit": lambda x: x}
METHODS["xreplace"] = lambda x, rule: substitute(x, rule, simultaneous=True)
