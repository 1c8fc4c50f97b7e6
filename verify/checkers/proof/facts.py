"""What z3 is told about logarithms, exponentials, roots, floors and whole numbers.

To z3 each of these is a free unknown. Soundness rests on one property, which the tests sample: every
condition made here is true for all values of the variables, whatever an undefined part is taken to be.
"""

import itertools
import math
from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from typing import NamedTuple

from .balls import bracket
from .terms import COMPARISONS, Term, constant, log_of, subterms


class LogPair(NamedTuple):
    """y = log x whenever x > 0. An exponential is the same curve read backwards."""

    x: Term
    y: Term


_ONE = LogPair(constant(1), constant(0))
MAX_FACTORS = 8


def log_pairs(terms: Collection[Term]) -> list[LogPair]:
    logs = [LogPair(term.args[0], term) for term in terms if term.op == "log"]
    return logs + [LogPair(term, term.args[0]) for term in terms if term.op == "exp"]


def _all_positive(terms: tuple[Term, ...]) -> Term:
    return Term("and", *(term > 0 for term in terms))


def _scale_to_whole(term: Term, whole: Collection[Term]) -> int | None:
    """A positive integer whose product with `term` is always whole."""
    if term in whole or term.op == "floor":
        return 1
    if term.op == "number":
        return term.data.denominator
    if term.op not in ("+", "*", "power", "max", "min"):
        return None
    scales = [scale for arg in term.args if (scale := _scale_to_whole(arg, whole))]
    if len(scales) < len(term.args):
        return None
    return math.prod(scales) ** (term.data or 1) if term.op in ("*", "power") else math.lcm(*scales)


def definition(term: Term) -> Iterator[Term]:
    """What makes the unknown that stands for `term` behave like it."""
    match term.op, term.args:
        case "inverse", [x]:
            yield x.equals(0) | (x * term).equals(1)
        case "root", [x]:
            yield (x >= 0).implies((term >= 0) & (term**term.data).equals(x))
        case "floor", [x]:
            yield (term <= x) & (x < term + 1)
        case "max" | "min", args:
            yield Term("or", *(term.equals(x) for x in args))
            yield Term("and", *(x <= term if term.op == "max" else term <= x for x in args))
        case "exp", _:
            yield term > 0
        case "log", [x] if x.op in ("*", "power", "inverse", "root", "max", "min"):
            yield _all_positive(x.args).implies(term.equals(_expanded_log(x)))
            for number in (arg for arg in x.args if arg.op == "number" and x.op != "*"):
                yield from exact_value(number.data)


def _expanded_log(x: Term) -> Term:
    logs = [log_of(arg) for arg in x.args]
    if x.op in ("*", "max", "min"):
        return Term("+" if x.op == "*" else x.op, *logs)
    return logs[0] * (x.data if x.op == "power" else Fraction(1, x.data) if x.op == "root" else -1)


def exact_value(x: Fraction) -> Iterator[Term]:
    """Puts log x on the curve in terms of the logarithms of primes, for bounds that are met exactly there."""
    if x > 0:
        yield Term("log", constant(x)).equals(log_of(constant(x)))


def about_comparison(term: Term, whole: Collection[Term]) -> Iterator[Term]:
    """Whole sides differ by a whole step, and sides that hold exponentials compare as their logarithms do."""
    if term.op not in COMPARISONS:
        return
    lhs, rhs = term.args
    if scale := _scale_to_whole(lhs - rhs, whole):
        yield lhs.equals(rhs) | (lhs >= rhs + Fraction(1, scale)) | (lhs <= rhs - Fraction(1, scale))
    products = all(side.op != "+" and side is not constant(0) for side in term.args)
    if products and any(_is_exponential(side) for side in term.args):
        logs = Term(term.op, log_of(lhs), log_of(rhs))
        yield _all_positive(term.args).implies(term.implies(logs) & logs.implies(term))


def _is_exponential(term: Term) -> bool:
    if term.op in ("*", "power", "inverse"):
        return any(map(_is_exponential, term.args))
    return term.op in ("exp", "raised") and not term.closed


def about_constants(terms: Collection[Term], bits: int) -> Iterator[Term]:
    for term in terms:
        if term.closed and term.op in ("log", "exp", "pi") and (ends := bracket(term, bits)):
            yield (term >= ends[0]) & (term <= ends[1])


def _same_order(first: LogPair, second: LogPair) -> Term:
    (x, y), (u, v) = first, second
    return ((x < u) & (y < v)) | ((x > u) & (y > v)) | (x.equals(u) & y.equals(v))


def monotone(pairs: list[LogPair]) -> Iterator[Term]:
    for first, second in itertools.combinations([_ONE, *pairs], 2):
        if not (first.x.closed and second.x.closed):
            yield _all_positive((first.x, second.x)).implies(_same_order(first, second))


def additive(pairs: list[LogPair]) -> Iterator[Term]:
    """log x + log u is the logarithm of xu, so it compares with a third logarithm as xu does."""
    for (x, y), (u, v) in itertools.combinations(pairs[:MAX_FACTORS], 2):
        for third in pairs[:MAX_FACTORS]:
            if third.x not in (x, u) and not (x.closed and u.closed):
                yield _all_positive((x, u, third.x)).implies(_same_order(LogPair(x * u, y + v), third))


def concave(pairs: list[LogPair]) -> Iterator[Term]:
    """The curve lies below its tangent at every other point."""
    for (x, y), (u, v) in itertools.permutations([_ONE, *pairs], 2):
        if not (x.closed and u.closed):
            yield _all_positive((x, u)).implies(x.equals(u) | (u * (y - v) < x - u))


def curved(pairs: list[LogPair], terms: Collection[Term]) -> Iterator[Term]:
    """Bounds of higher order around log 1 = 0, and log x = k log x^(1/k) for the roots in the claim."""
    for x, y in pairs:
        if not x.closed:
            yield (x > 0).implies(x >= y + 1 + y**2 * Fraction(1, 2) + y**3 * Fraction(1, 6))
            yield (x >= 1).implies((y * (x + 1) >= (x - 1) * 2) & (y * x * 2 <= x**2 - 1))
            yield ((x > 0) & (x <= 1)).implies((y * (x + 1) <= (x - 1) * 2) & (y * x * 2 >= x**2 - 1))
        for root in (term for term in terms if term.op == "root" and term.args == (x,)):
            yield (x > 0).implies(y.equals(log_of(root) * root.data))


def whole_step(term: Term, value: Fraction) -> Term:
    """A whole number is not strictly between the two that surround `value`."""
    return (term <= math.floor(value)) | (term >= math.floor(value) + 1)


def near(pair: LogPair, value: Fraction, bits: int) -> Iterator[Term]:
    """Tangents above and a chord below, at the two numbers of `bits` bits that surround x = `value`."""
    x, y = pair
    step = Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - 1 - bits)
    left = max(1, value // step) * step
    right = left + step
    at_left, at_right = (bracket(Term("log", constant(end)), 2 * bits + 10) for end in (left, right))
    if at_left and at_right:
        yield (x > 0).implies(
            (y <= (x - left) * (1 / left) + at_left[1]) & (y <= (x - right) * (1 / right) + at_right[1])
        )
        chord = (x - left) * ((at_right[0] - at_left[0]) / step) + at_left[0]
        yield ((x >= left) & (x <= right)).implies(y >= chord) & (x >= right).implies(y >= at_right[0])


def closure(
    conditions: list[Term], about: Callable[[Term], Iterator[Term]], seen: dict[Term, None]
) -> list[Term]:
    """`conditions`, and the facts `about` each new term in them or in those facts. Extends `seen`."""
    found = list(conditions)
    while conditions:
        new = [term for term in subterms(conditions) if term not in seen]
        seen.update(dict.fromkeys(new))
        conditions = [fact for term in new for fact in about(term)]
        found += conditions
    return found
