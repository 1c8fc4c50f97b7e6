"""The normal, chi-square, binomial and Poisson laws of `scipy.stats`."""

import inspect
import math
from collections.abc import Callable
from functools import partial
from typing import Any

from ...exact.functions import EXACTLY
from ...exact.number import Exact, exact, real, undefined
from ...exact.precision import Forfeit, spend
from ..calls import Call
from ..operators import divide
from ..table import Form, listed
from ..values import Trusted, as_reals, each
from .elementary import entrywise, exp, is_infinite, log
from .reductions import total
from .special import binomial, gamma, incomplete_gamma, normal_cdf, normal_quantile, relative_entropy, whole

Law = dict[str, Form]
"""A law's functions of a point, by SciPy's names."""


def normal(loc: Any = 0, scale: Any = 1) -> Law:
    scale = real(scale) if scale > 0 else undefined()
    return {
        "cdf": lambda x: normal_cdf((x - loc) / scale),
        "sf": lambda x: normal_cdf((loc - x) / scale),
        "pdf": lambda x: exp(-(((x - loc) / scale) ** 2) / 2) / scale / (2 * EXACTLY.pi()).sqrt(),
        "ppf": lambda q: loc + scale * normal_quantile(q),
        "isf": lambda q: loc - scale * normal_quantile(q),
    }


def chi_square(df: Any, loc: Any = 0, scale: Any = 1) -> Law:
    shape, scale = real(df) / 2, real(scale) if scale > 0 else undefined()

    def half(x: Any) -> Exact:
        return ((x - loc) / scale / 2).maximum(0)

    return {
        "cdf": lambda x: incomplete_gamma("gamma_lower", shape, half(x)),
        "sf": lambda x: incomplete_gamma("gamma_upper", shape, half(x)),
        "pdf": lambda x: (
            half(x) ** (shape - 1) * exp(-half(x)) / gamma(shape) / 2 / scale if x >= loc else exact(0)
        ),
    }


def binomial_law(n: Any, p: Any) -> Law:
    count, p = whole(n), real(p)
    if count is None or count < 0 or not 0 <= p <= 1:
        return dict.fromkeys(("cdf", "sf", "pmf"), lambda _: undefined())

    def between(first: int, last: int) -> Exact:
        first, last = max(first, 0), min(last, count)
        if first > last or (first, last) == (0, count):
            return exact(int(first <= last))
        if p == 0 or p == 1:
            return exact(int(first <= count * p <= last))
        spend(4 * (last - first))
        mass = term = binomial(count, first) * p**first * (1 - p) ** (count - first)
        odds = p / (1 - p)
        for k in range(first, last):
            term = term * odds * (count - k) / (k + 1)
            mass += term
        return mass

    def floor(k: Any) -> int:
        return (count if k > 0 else -1) if is_infinite(k) else math.floor(k)

    return {
        "cdf": lambda k: between(0, floor(k)),
        "sf": lambda k: between(floor(k) + 1, count),
        "pmf": lambda k: between(floor(k), floor(k)) if k == floor(k) else exact(0),
    }


def poisson(mu: Any) -> Law:
    return {
        "cdf": lambda k: incomplete_gamma("gamma_upper", math.floor(k) + 1, mu) if k >= 0 else exact(0),
        "sf": lambda k: incomplete_gamma("gamma_lower", math.floor(k) + 1, mu) if k >= 0 else exact(1),
        "pmf": lambda k: (
            exp(-mu) * real(mu) ** k / gamma(k + 1) if k >= 0 and k == math.floor(k) else exact(0)
        ),
    }


def _at(law: Callable[..., Law], name: str, point: Any, /, *arguments: Any, **keywords: Any) -> Any:
    bound = inspect.signature(law).bind(*arguments, **keywords)
    bound.apply_defaults()
    if name.removeprefix("log") not in law(*[1] * len(bound.args)):
        raise Forfeit("has no exact form")
    values = each(lambda x, *parameters: law(*parameters)[name.removeprefix("log")](x), point, *bound.args)
    return each(log, values) if name.startswith("log") else values


class _Frozen(Trusted):
    def __init__(self, law: Callable[..., Law], /, *arguments: Any, **keywords: Any) -> None:
        self._law, self._arguments, self._keywords = law, arguments, keywords

    def __getattr__(self, name: str) -> Call:
        if name.startswith("_"):
            raise AttributeError(name)
        return Call(lambda x: _at(self._law, name, x, *self._arguments, **self._keywords), name)


for _family, _law, _names in (
    ("norm", normal, "cdf sf pdf logcdf logsf logpdf ppf isf"),
    ("chi2", chi_square, "cdf sf pdf logcdf logsf logpdf"),
    ("binom", binomial_law, "cdf sf pmf logcdf logsf logpmf"),
    ("poisson", poisson, "cdf sf pmf logcdf logsf logpmf"),
):
    listed(f"scipy.stats: {_family}")(partial(_Frozen, _law))
    for _name in _names.split():
        listed(f"scipy.stats: {_family}.{_name}")(partial(_at, _law, _name))
entrywise("scipy.special: chdtr", arity=2)(lambda df, x: chi_square(df)["cdf"](x))
entrywise("scipy.special: chdtrc", arity=2)(lambda df, x: chi_square(df)["sf"](x))


@listed("scipy.stats: entropy")
def entropy(pk: Any, qk: Any = None, base: Any = None, axis: Any = 0) -> Any:
    p, q = (x if x is None else divide(as_reals(x), total(x, axis, keepdims=True)) for x in (pk, qk))
    nats = (
        -total(each(relative_entropy, p, 1), axis) if q is None else total(each(relative_entropy, p, q), axis)
    )
    return nats if base is None else divide(nats, log(base))
