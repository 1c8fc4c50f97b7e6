"""Special functions, from FLINT's rigorous balls."""

import math
from fractions import Fraction
from typing import Any

from flint import arb

from ...exact.number import Exact, Rational, ball_function, exact, real, undefined
from ...exact.precision import spend
from ..operators import divide, multiply, subtract
from ..table import listed
from ..values import as_array, as_reals, each
from .elementary import entrywise, exp, is_infinite, log, scalar
from .reductions import total

_MOST_FACTORS = 10_000
_SPECIAL = "scipy.special"

erf = scalar("math: erf")(entrywise(f"{_SPECIAL}: erf")(ball_function("erf")))
erfc = scalar("math: erfc")(entrywise(f"{_SPECIAL}: erfc")(ball_function("erfc")))
entrywise(f"{_SPECIAL}: erfinv")(ball_function("erfinv"))
erfcinv = entrywise(f"{_SPECIAL}: erfcinv")(ball_function("erfcinv"))
entrywise(f"{_SPECIAL}: digamma")(ball_function("digamma"))
entrywise(f"{_SPECIAL}: log1p")(ball_function("log1p"))
entrywise(f"{_SPECIAL}: expm1")(ball_function("expm1"))


def whole(x: Any) -> int | None:
    return int(x) if isinstance(x := real(x), Rational) and x.is_integer() else None


@scalar("math: gamma")
@entrywise(f"{_SPECIAL}: gamma")
def gamma(x: Any) -> Exact:
    if (n := whole(x)) is not None and 0 < n <= _MOST_FACTORS:
        return exact(math.factorial(n - 1))
    return ball_function("gamma")(x)


@scalar("math: lgamma")
@entrywise(f"{_SPECIAL}: gammaln")
def log_gamma(x: Any) -> Exact:
    return ball_function("lgamma")(x) if x > 0 else log(abs(gamma(x)))


entrywise(f"{_SPECIAL}: beta", arity=2)(lambda a, b: gamma(a) * gamma(b) / gamma(a + b))
entrywise(f"{_SPECIAL}: betaln", arity=2)(lambda a, b: log_gamma(a) + log_gamma(b) - log_gamma(a + b))


@listed(f"{_SPECIAL}: factorial")
def factorial(n: Any, exact: bool = False) -> Any:
    if exact:
        return each(lambda k: math.factorial(k) if k >= 0 else 0, n)
    return each(lambda x: gamma(x + 1) if x >= 0 else real(0), n)


@entrywise(f"{_SPECIAL}: binom", arity=2)
def binomial(x: Any, y: Any) -> Exact:
    n, k = whole(x), whole(y)
    if n is not None and n < 0:
        return undefined()
    if n is not None and k is not None and min(k, n - k) <= _MOST_FACTORS:
        return exact(math.comb(n, k) if k >= 0 else 0)
    if k is not None and 0 <= k <= 100:
        return math.prod(((real(x) - j) / (j + 1) for j in range(k)), start=exact(1))
    inverse = ball_function("rgamma")
    return gamma(x + 1) * inverse(y + 1) * inverse(x - y + 1)


@listed(f"{_SPECIAL}: comb")
def combinations(N: Any, k: Any, *, exact: bool = False) -> Any:
    if exact:
        return math.comb(N, k) if 0 <= k <= N else 0
    return each(lambda n, j: binomial(n, j) if 0 <= j <= n else real(0), N, k)


def incomplete_gamma(name: str, shape: Any, x: Any) -> Exact:
    """`name` is FLINT's, gamma_lower or gamma_upper. The result is regularised."""
    if not shape > 0 or x < 0:
        return undefined()
    if x == 0 or is_infinite(x):
        return exact(int((x == 0) == (name == "gamma_upper")))
    spend(50)
    return Exact(getattr(arb(real(x).value), name)(arb(real(shape).value), regularized=1))


entrywise(f"{_SPECIAL}: gammainc", arity=2)(lambda a, x: incomplete_gamma("gamma_lower", a, x))
entrywise(f"{_SPECIAL}: gammaincc", arity=2)(lambda a, x: incomplete_gamma("gamma_upper", a, x))


@entrywise(f"{_SPECIAL}: ndtr")
def normal_cdf(x: Any) -> Exact:
    if is_infinite(x):
        return exact(int(x > 0))
    return erfc(-real(x) / exact(2).sqrt()) * Fraction(1, 2)


@entrywise(f"{_SPECIAL}: ndtri")
def normal_quantile(p: Any) -> Exact:
    if isinstance(p := real(p), Rational) and p in (0, 1):
        return exact(math.inf if p else -math.inf)
    return -erfcinv(2 * p) * exact(2).sqrt()


entrywise(f"{_SPECIAL}: log_ndtr")(lambda x: log(normal_cdf(x)))
entrywise(f"{_SPECIAL}: expit")(lambda x: 1 / (1 + exp(-x)))
entrywise(f"{_SPECIAL}: log_expit")(lambda x: -exp(-x).log1p())
entrywise(f"{_SPECIAL}: logit")(lambda p: log(p) - log(1 - p))


@entrywise(f"{_SPECIAL}: xlogy", arity=2)
def x_log_y(x: Any, y: Any) -> Exact:
    return exact(0) if real(x).value == 0 else x * log(y)


entrywise(f"{_SPECIAL}: xlog1py", arity=2)(lambda x, y: x_log_y(x, 1 + y))
entrywise(f"{_SPECIAL}: entr")(lambda x: -x_log_y(x, x) if x >= 0 else exact(-math.inf))


@entrywise(f"{_SPECIAL}: rel_entr", arity=2)
def relative_entropy(x: Any, y: Any) -> Exact:
    if x > 0 and y > 0:
        return x * log(real(x) / y)
    return exact(0 if x == 0 and y >= 0 else math.inf)


entrywise(f"{_SPECIAL}: kl_div", arity=2)(lambda x, y: relative_entropy(x, y) - x + y)


@listed(f"{_SPECIAL}: logsumexp")
def log_sum_exp(a: Any, axis: Any = None, b: Any = 1, keepdims: bool = False) -> Any:
    return each(log, total(multiply(each(exp, a), as_array(b)), axis, keepdims))


@listed(f"{_SPECIAL}: softmax")
def softmax(x: Any, axis: Any = None) -> Any:
    weights = each(exp, x)
    return divide(weights, total(weights, axis, keepdims=True))


listed(f"{_SPECIAL}: log_softmax")(
    lambda x, axis=None: subtract(as_reals(x), log_sum_exp(x, axis, keepdims=True))
)
