"""The exact forms of scalar functions, against mpmath."""

import math
import statistics

import numpy as np
import pytest
from gate.calling import encloses, gated, mp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from verify.gate.running import NotExact


def grid(low, high):
    return st.integers(round(low * 64), round(high * 64)).map(lambda k: k / 64)


REAL, POSITIVE, SHARE = grid(-30, 30), grid(1 / 64, 30), grid(1 / 64, 63 / 64)
UNIT, COUNT = grid(-63 / 64, 63 / 64), st.integers(0, 40)


def masses(n, p, ks):
    return mp.fsum(mp.binomial(n, k) * p**k * (1 - p) ** (n - k) for k in ks if 0 <= k <= n)


def poisson(k, mean):
    return mp.exp(-mean) * mean**k / mp.factorial(k)


def upper(a, x):
    return mp.gammainc(a, x, regularized=True)


def lower(a, x):
    return mp.gammainc(a, 0, x, regularized=True)


def quantile(p):
    return mp.sqrt(2) * mp.erfinv(2 * p - 1)


def chi_square_density(x, df):
    return x ** (df / 2 - 1) * mp.exp(-x / 2) / 2 ** (df / 2) / mp.gamma(df / 2)


# The functions that share a meaning, that meaning, and where it is tried.
FORMS = [
    ([math.exp, np.exp], mp.exp, REAL),
    ([math.exp2, np.exp2], lambda x: 2**x, REAL),
    ([math.expm1, np.expm1, special.expm1], mp.expm1, REAL),
    ([math.log, np.log], mp.log, POSITIVE),
    ([math.log], lambda x, base: mp.log(x, base), POSITIVE, grid(2, 9)),
    ([math.log2, np.log2], lambda x: mp.log(x, 2), POSITIVE),
    ([math.log10, np.log10], mp.log10, POSITIVE),
    ([math.log1p, np.log1p, special.log1p], mp.log1p, UNIT),
    ([math.sqrt, np.sqrt], mp.sqrt, POSITIVE),
    ([math.cbrt, np.cbrt], lambda x: mp.sign(x) * mp.cbrt(abs(x)), REAL),
    ([math.pow, np.power, np.float_power, pow], mp.power, POSITIVE, REAL),
    *(([getattr(m, f) for m in (math, np)], getattr(mp, f), REAL) for f in ("sin", "cos", "tan")),
    *(([getattr(m, f) for m in (math, np)], getattr(mp, f), REAL) for f in ("sinh", "cosh", "tanh")),
    ([math.asin, np.arcsin], mp.asin, UNIT),
    ([math.acos, np.arccos], mp.acos, UNIT),
    ([math.atan, np.arctan], mp.atan, REAL),
    ([math.asinh, np.arcsinh], mp.asinh, REAL),
    ([math.acosh, np.arccosh], mp.acosh, grid(1.5, 30)),
    ([math.atanh, np.arctanh], mp.atanh, UNIT),
    ([math.atan2, np.arctan2], mp.atan2, POSITIVE, REAL),
    ([math.radians, np.radians, np.deg2rad], mp.radians, REAL),
    ([math.degrees, np.degrees, np.rad2deg], mp.degrees, REAL),
    ([math.hypot, np.hypot], mp.hypot, REAL, REAL),
    ([math.floor, np.floor], mp.floor, REAL),
    ([math.ceil, np.ceil], mp.ceil, REAL),
    ([math.trunc, np.trunc, int], lambda x: mp.sign(x) * mp.floor(abs(x)), REAL),
    ([round, np.rint, np.round, np.around], mp.nint, grid(-4, 4).map(lambda x: 32 * x)),
    ([math.fabs, np.fabs, np.absolute, abs], abs, REAL),
    ([np.sign], mp.sign, REAL),
    ([math.copysign, np.copysign], lambda x, y: abs(x) * mp.sign(y), REAL, REAL.filter(bool)),
    ([math.fmod, np.fmod], lambda x, y: mp.sign(x) * (abs(x) % y), REAL, POSITIVE),
    ([np.mod], lambda x, y: x % y, REAL, POSITIVE),
    ([np.logaddexp], lambda x, y: mp.log(mp.exp(x) + mp.exp(y)), REAL, REAL),
    ([math.gamma, special.gamma], mp.gamma, POSITIVE),
    ([math.lgamma, special.gammaln], lambda x: mp.log(abs(mp.gamma(x))), REAL.filter(lambda x: x % 1)),
    ([special.digamma], mp.digamma, POSITIVE),
    ([special.beta], mp.beta, POSITIVE, POSITIVE),
    ([special.betaln], lambda a, b: mp.log(mp.beta(a, b)), grid(2, 30), grid(2, 30)),
    ([math.factorial, special.factorial], mp.factorial, COUNT),
    ([special.factorial], mp.factorial, POSITIVE),
    ([math.comb, special.comb, special.binom], mp.binomial, COUNT, COUNT),
    ([special.binom], mp.binomial, POSITIVE, POSITIVE),
    ([special.gammainc], lower, POSITIVE, POSITIVE),
    ([special.gammaincc], upper, POSITIVE, POSITIVE),
    ([math.erf, special.erf], mp.erf, REAL),
    ([math.erfc, special.erfc], mp.erfc, REAL),
    ([special.erfinv], mp.erfinv, UNIT),
    ([special.erfcinv], lambda p: mp.erfinv(1 - p), SHARE),
    ([special.ndtr, stats.norm.cdf], mp.ncdf, REAL),
    ([special.log_ndtr, stats.norm.logcdf], lambda x: mp.log(mp.ncdf(x)), grid(-30, 5)),
    ([special.ndtri, stats.norm.ppf], quantile, SHARE),
    ([stats.norm.isf], lambda p, loc, scale: loc - scale * quantile(p), SHARE, REAL, POSITIVE),
    ([stats.norm.sf], lambda x, loc, scale: mp.ncdf((loc - x) / scale), REAL, REAL, grid(1, 9)),
    ([lambda x, s: stats.norm(1, scale=s).sf(x)], lambda x, s: mp.ncdf((1 - x) / s), REAL, grid(1, 9)),
    ([stats.norm.pdf], mp.npdf, REAL, REAL, grid(1, 9)),
    (
        [stats.chi2.cdf, lambda x, df: special.chdtr(df, x)],
        lambda x, df: lower(df / 2, x / 2),
        POSITIVE,
        POSITIVE,
    ),
    (
        [stats.chi2.sf, lambda x, df: special.chdtrc(df, x)],
        lambda x, df: upper(df / 2, x / 2),
        POSITIVE,
        POSITIVE,
    ),
    (
        [lambda x, s: stats.chi2.pdf(x + 1, 3, 1, s)],
        lambda x, s: chi_square_density(x / s, mp.mpf(3)) / s,
        POSITIVE,
        POSITIVE,
    ),
    ([stats.chi2.pdf], chi_square_density, POSITIVE, POSITIVE),
    ([stats.binom.cdf], lambda x, n, p: masses(n, p, range(int(mp.floor(x)) + 1)), REAL, COUNT, grid(0, 1)),
    (
        [stats.binom.sf],
        lambda x, n, p: masses(n, p, range(int(mp.floor(x)) + 1, 41)),
        REAL,
        COUNT,
        grid(0, 1),
    ),
    ([stats.binom.pmf], lambda k, n, p: masses(n, p, [k]), COUNT, COUNT, grid(0, 1)),
    ([stats.poisson.pmf], poisson, COUNT, POSITIVE),
    ([stats.poisson.cdf], lambda k, m: mp.fsum(poisson(j, m) for j in range(int(k) + 1)), COUNT, POSITIVE),
    ([stats.poisson.sf], lambda k, m: lower(k + 1, m), COUNT, POSITIVE),
    ([special.expit], mp.sigmoid, REAL),
    ([special.log_expit], lambda x: mp.log(mp.sigmoid(x)), REAL),
    ([special.logit], lambda p: mp.log(p / (1 - p)), SHARE),
    ([special.xlogy], lambda x, y: x * mp.log(y), REAL, POSITIVE),
    ([special.xlog1py], lambda x, y: x * mp.log1p(y), REAL, POSITIVE),
    ([special.entr], lambda x: -x * mp.log(x), POSITIVE),
    ([special.rel_entr], lambda x, y: x * mp.log(x / y), POSITIVE, POSITIVE),
    ([special.kl_div], lambda x, y: x * mp.log(x / y) - x + y, POSITIVE, POSITIVE),
]


@pytest.mark.parametrize("row", FORMS, ids=lambda row: row[0][0].__name__)
@settings(max_examples=25)
@given(st.data())
def test_a_function_encloses_its_true_value(row, data):
    functions, meaning, *domains = row
    arguments = [data.draw(domain) for domain in domains]
    truth = meaning(*map(mp.mpf, arguments))
    for function in functions:
        assert encloses(gated(function, *arguments), truth), function


def mean(xs):
    return mp.fsum(xs) / len(xs)


def squares(xs):
    return mp.fsum((x - mean(xs)) ** 2 for x in xs)


def median(xs):
    return (sorted(xs)[(len(xs) - 1) // 2] + sorted(xs)[len(xs) // 2]) / 2


REDUCTIONS = [
    ([sum, math.fsum, np.sum], mp.fsum),
    ([math.prod, np.prod], mp.fprod),
    ([max, np.max, np.amax], max),
    ([min, np.min, np.amin], min),
    ([np.ptp], lambda xs: max(xs) - min(xs)),
    ([np.mean, np.average, statistics.mean, statistics.fmean], mean),
    ([np.var, statistics.pvariance], lambda xs: squares(xs) / len(xs)),
    ([np.cov, statistics.variance], lambda xs: squares(xs) / (len(xs) - 1)),
    ([np.std, statistics.pstdev], lambda xs: mp.sqrt(squares(xs) / len(xs))),
    ([statistics.stdev], lambda xs: mp.sqrt(squares(xs) / (len(xs) - 1))),
    ([np.median, statistics.median, lambda xs: np.percentile(xs, 50)], median),
    ([lambda xs: np.median(np.exp(xs))], lambda xs: median(list(map(mp.exp, xs)))),
    ([special.logsumexp, np.logaddexp.reduce], lambda xs: mp.log(mp.fsum(map(mp.exp, xs)))),
    ([special.softmax], lambda xs: [mp.exp(x) / mp.fsum(map(mp.exp, xs)) for x in xs]),
    ([special.log_softmax], lambda xs: [x - mp.log(mp.fsum(map(mp.exp, xs))) for x in xs]),
    ([stats.entropy], lambda xs: -mp.fsum(x / mp.fsum(xs) * mp.log(x / mp.fsum(xs)) for x in xs)),
    ([np.linalg.norm, lambda xs: math.dist(xs, [0] * len(xs))], mp.norm),
    ([lambda xs: np.linalg.norm(xs, 2.5)], lambda xs: mp.fsum(x**2.5 for x in xs) ** (mp.one * 2 / 5)),
]


@pytest.mark.parametrize(("functions", "meaning"), REDUCTIONS, ids=[row[0][0].__name__ for row in REDUCTIONS])
@settings(max_examples=20)
@given(st.lists(POSITIVE, min_size=2, max_size=6))
def test_a_reduction_encloses_its_true_value(functions, meaning, values):
    truth = meaning(list(map(mp.mpf, values)))
    for function in functions:
        assert encloses(gated(function, values), truth), function


@pytest.mark.parametrize(
    ("compute", "value"),
    [
        (lambda: math.log(10**15, 10), 15),
        (lambda: math.log(8, 4) * 2, 3),
        (lambda: np.log2(0.125), -3),
        (lambda: 27 ** (2 / 3), 9),
        (lambda: 0.0**0.3, 0),
        (lambda: math.gamma(5), 24),
        (lambda: special.xlogy(0, 0) + special.rel_entr(0, 0) + special.entr(0), 0),
        (lambda: np.exp(np.log(np.zeros(1)))[0], 0),
        (lambda: np.where(np.zeros(1) > 0, 1 / np.zeros(1), 7)[0], 7),
        (lambda: (1.00000000000000000001 - 1) * 1e20, 1),
        (lambda: 1e-400 * 1e400, 1),
        (lambda: round(2.675, 2) * 100, 268),
    ],
)
def test_what_is_rational_comes_out_rational(compute, value):
    assert gated(compute).as_integer_ratio() == (value, 1)


@pytest.mark.parametrize(
    "compute",
    [lambda: math.log(0), lambda: math.sqrt(-1), lambda: math.acos(2), lambda: np.log(-1) < 0, lambda: 2j],
)
def test_what_is_not_real_decides_nothing(compute):
    with pytest.raises(NotExact):
        gated(compute)
