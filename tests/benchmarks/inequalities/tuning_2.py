"""More inequalities from the literature on which the search was tuned."""

import itertools
import math

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from verify import at_most

from .listing import box, inequality


def bits(n):
    """Every vector of n zeros and ones, one in each row."""
    return np.array(list(itertools.product((0, 1), repeat=n)))


def frobenius(a):
    """The Frobenius norm, without underflow in the squares."""
    return math.hypot(*a.flat)


def mirrored(a):
    """The symmetric matrix with the same lower triangle."""
    return np.tril(a) + np.tril(a, -1).T


# Smooth


@inequality(
    "wilkins-skewness",
    "smooth",
    sharp=10 / math.sqrt(11),
    given={"sample": st.lists(st.floats(-100, 100), min_size=12, max_size=12)},
)
def wilkins_skewness(sample, *, c):
    """Wilkins's bound of (n - 2) / √(n - 1) on the skewness of a sample, at n = 12."""
    x = np.array(sample) - sample[0]
    x -= x.mean()
    return at_most(abs(np.mean(x**3)), c * np.mean(x**2) ** 1.5)


@inequality("log-sobolev", "smooth", sharp=math.log(7) / (1 - 2 / 8), given={"f": box(8, low=0, high=10)})
def log_sobolev(f, *, c):
    """Diaconis and Saloff-Coste's log-Sobolev constant log(n - 1) / (1 - 2/n) for 8 equally likely points."""
    assume(np.ptp(f) > 1e-3)
    mass = np.mean(f**2)
    return at_most(mass * sum(u * math.log(u) for u in f**2 / mass if u > 0) / 8, c * f.var())


@inequality(
    "varentropy",
    "smooth",
    sharp=2.0583866355973166,
    given={"weights": st.lists(st.floats(0, 1), min_size=10, max_size=10)},
)
def varentropy(weights, *, c):
    """Reeb and Wolf: on 10 outcomes, Var log p is at most the maximum of r (1 - r) log²(9 (1 - r) / r)."""
    assume(sum(weights) > 0)
    p = np.array(weights) / sum(weights)
    p = p[p > 0]
    surprise = -np.log(p)
    return at_most(p @ (surprise - p @ surprise) ** 2, c)


@inequality(
    "schur-discriminant",
    "smooth",
    sharp=math.sqrt(math.prod(k**k for k in range(1, 7)) / 30**15),
    given={"roots": st.lists(st.floats(-5, 5), min_size=6, max_size=6)},
)
def schur_discriminant(roots, *, c):
    """Schur's bound on the Vandermonde product of six reals, attained at the Hermite polynomial's zeros."""
    product = math.prod(abs(x - y) for x, y in itertools.combinations(roots, 2))
    return at_most(product, c * math.hypot(*roots) ** 15)


NODES, NODE_WEIGHTS = np.polynomial.legendre.leggauss(6)


@inequality("nikolskii", "smooth", sharp=6**2 / 2, given={"p": box(6, low=-10, high=10)})
def nikolskii(p, *, c):
    """Nikolskii's bound on p(1)² by the integral of p² over [-1, 1]; Legendre's kernel gives (d + 1)² / 2."""
    return at_most(p.sum() ** 2, c * (NODE_WEIGHTS @ np.polyval(p, NODES) ** 2))


# Kinks


@inequality(
    "hotelling-solomons",
    "kinks",
    sharp=math.sqrt(6 / 7),
    given={"sample": st.lists(st.floats(-100, 100), min_size=13, max_size=13)},
)
def hotelling_solomons(sample, *, c):
    """Mean and median of 2k + 1 values differ by at most √(k / (k + 1)) standard deviations (Majindar)."""
    x = np.array(sample) - sorted(sample)[6]
    return at_most(abs(x.mean()), c * frobenius(x - x.mean()) / math.sqrt(13))


@inequality(
    "posted-price",
    "kinks",
    sharp=sum(1 / k for k in range(1, 11)),
    given={"bids": st.lists(st.floats(0, 100), min_size=10, max_size=10)},
)
def posted_price(bids, *, c):
    """The best single price earns at least 1/H_n of the sum of n bids, and just that if the k-th is 1/k."""
    return at_most(sum(bids), c * max(k * bid for k, bid in enumerate(sorted(bids, reverse=True), 1)))


@inequality("landau-kolmogorov", "kinks", sharp=2, given={"x": box(12)})
def landau_kolmogorov(x, *, c):
    """Landau and Kolmogorov's inequality for differences on a cycle, with Hadamard's constant 2."""
    slope = np.roll(x, -1) - x
    bend = np.roll(slope, -1) - slope
    return at_most(np.abs(slope).max() ** 2, c * np.abs(x).max() * np.abs(bend).max())


BITS_7 = bits(7)


@inequality("planar-subset-sum", "kinks", sharp=14 * math.sin(math.pi / 14), given={"vectors": box(7, 2)})
def planar_subset_sum(vectors, *, c):
    """Some subset of n plane vectors sums to 1 / (2n sin(π/2n)) of their total length, as for odd n-gons."""
    return at_most(np.hypot(*vectors.T).sum(), c * np.hypot(*(BITS_7 @ vectors).T).max())


@inequality("opial", "kinks", sharp=(14 + 1) / 2, given={"x": box(14, low=-10, high=10)})
def opial(x, *, c):
    """Opial's inequality for 14 steps from zero, with Wong's discrete constant (n + 1) / 2."""
    steps = np.diff(x, prepend=0)
    return at_most(np.abs(x * steps).sum(), c * (steps @ steps))


# Integer

PAIRS_7 = list(itertools.combinations(range(7), 2))


@inequality(
    "moon-moser", "integer", sharp=12 / 3 ** (7 / 3), given={"edges": st.sets(st.sampled_from(PAIRS_7))}
)
def moon_moser(edges, *, c):
    """Moon and Moser's bound of 3^(n/3) on maximal independent sets, which is 4 · 3 at seven vertices."""
    adjacent = np.zeros((7, 7), int)
    for i, j in edges:
        adjacent[i, j] = adjacent[j, i] = 1
    maximal = ((BITS_7 @ adjacent == 0) == BITS_7).all(axis=1)
    return at_most(int(maximal.sum()), c * 3 ** (7 / 3))


@inequality("pattern-packing", "integer", sharp=115 / 220, given={"order": st.permutations(range(12))})
def pattern_packing(order, *, c):
    """The packing density of the pattern 132 at length 12, from Stromquist's recursion over layers."""
    return at_most(sum(x < z < y for x, y, z in itertools.combinations(order, 3)), c * math.comb(12, 3))


@inequality("sum-difference", "integer", sharp=35 / 33, given={"a": st.sets(st.integers(0, 17), min_size=1)})
def sum_difference(a, *, c):
    """Conway's question of sets with more sums than differences; the constant comes from trying every set."""
    return at_most(len({x + y for x in a for y in a}), c * len({x - y for x in a for y in a}))


BITS_5 = bits(5)


@inequality(
    "distinct-subset-sums",
    "integer",
    sharp=2**5 / 13,
    given={"a": st.lists(st.integers(1, 100), min_size=5, max_size=5, unique=True)},
)
def distinct_subset_sums(a, *, c):
    """Erdős's problem of distinct subset sums: five such numbers reach at least 13, as in Conway and Guy."""
    assume(len(set((BITS_5 @ a).tolist())) == 2**5)
    return at_most(2**5, c * max(a))


@inequality(
    "circular-triads",
    "integer",
    sharp=14 / 35,
    given={"first_wins": st.lists(st.booleans(), min_size=21, max_size=21)},
)
def circular_triads(first_wins, *, c):
    """Kendall and Babington Smith: a tournament of odd order n has at most (n³ - n) / 24 cyclic triples."""
    beats = dict(zip(PAIRS_7, first_wins, strict=True))
    cycles = sum(beats[i, j] == beats[j, k] != beats[i, k] for i, j, k in itertools.combinations(range(7), 3))
    return at_most(cycles, c * math.comb(7, 3))


# Size

SIGNS = {n: 2 * bits(n) - 1 for n in range(1, 9)}


@inequality(
    "hitczenko-kwapien",
    "size",
    sharp=32 / 7,
    given={"a": st.lists(st.integers(-100, 100), min_size=1, max_size=8).map(np.array)},
)
def hitczenko_kwapien(a, *, c):
    """A Rademacher sum reaches its standard deviation with chance 7/32 or more; six equal terms attain it."""
    return at_most(1, c * np.mean((SIGNS[len(a)] @ a) ** 2 >= a @ a))


def bombieri_norm(p):
    return math.hypot(*(v / math.sqrt(math.comb(len(p) - 1, k)) for k, v in enumerate(p)))


polynomials = st.lists(st.floats(-10, 10), min_size=2, max_size=5)


@inequality("bombieri", "size", sharp=math.sqrt(math.comb(8, 4)), given={"p": polynomials, "q": polynomials})
def bombieri(p, q, *, c):
    """Bombieri's inequality for a product, with the constant √C(m + n, m), for degrees up to four."""
    return at_most(bombieri_norm(p) * bombieri_norm(q), c * bombieri_norm(np.convolve(p, q)))


@inequality(
    "circle-packing",
    "size",
    sharp=1,
    given={"points": st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=5, max_size=10)},
)
def circle_packing(points, *, c):
    """Of the best packings of 5 to 10 equal discs in a square, Schaer and Meir's 3 by 3 grid is densest."""
    gap = min(itertools.starmap(math.dist, itertools.combinations(points, 2)))
    return at_most(len(points) * gap**2, c * (1 + gap) ** 2)


@inequality(
    "hardy-littlewood",
    "size",
    sharp=11 / 6,
    given={"f": st.lists(st.floats(0, 10), min_size=3, max_size=11)},
)
def hardy_littlewood(f, *, c):
    """The weak (1, 1) bound on the uncentred maximal function; the covering lemma gives 2n / (n + 1)."""
    maximal = [0.0] * len(f)
    for start, stop in itertools.combinations(range(len(f) + 1), 2):
        mean = sum(f[start:stop]) / (stop - start)
        maximal[start:stop] = [max(old, mean) for old in maximal[start:stop]]
    return at_most(max(k * level for k, level in enumerate(sorted(maximal, reverse=True), 1)), c * sum(f))


@inequality(
    "greedy-matching",
    "size",
    sharp=7 / 2,
    given={"points": st.integers(2, 4).flatmap(lambda pairs: box(2 * pairs, low=0, high=100))},
)
def greedy_matching(points, *, c):
    """Reingold and Tarjan's ratio of (4/3) n^log₂(3/2) - 1 for greedy matching, on a line, for n up to 8."""
    left = sorted(points)
    best = np.diff(left)[::2].sum()
    paid = 0.0
    while left:
        i = np.diff(left).argmin()
        paid += left[i + 1] - left[i]
        del left[i : i + 2]
    return at_most(paid, c * best)


# Matrix


@inequality("spread", "matrix", sharp=math.sqrt(33), given={"a": box(5, 5, low=0).map(mirrored)})
def spread(a, *, c):
    """Zhan's problem of the spread of a nonnegative symmetric matrix; by convexity a 0-1 matrix is worst."""
    return at_most(np.ptp(np.linalg.eigvalsh(a)), c * a.max())


def modulus(a):
    """The square root of aᵀa."""
    _, values, rows = np.linalg.svd(a)
    return (rows.T * values) @ rows


@inequality("araki-yamagami", "matrix", sharp=math.sqrt(2), given={"a": box(3, 3), "b": box(3, 3)})
def araki_yamagami(a, b, *, c):
    """Araki and Yamagami: the matrix modulus is √2-Lipschitz, which is sharp near singular matrices."""
    assume(frobenius(a - b) > 1e-6)
    return at_most(frobenius(modulus(a) - modulus(b)), c * frobenius(a - b))


@inequality(
    "davis-kahan", "matrix", sharp=2, given={"a": box(3, 3).map(mirrored), "noise": box(3, 3).map(mirrored)}
)
def davis_kahan(a, noise, *, c):
    """Davis and Kahan's sin θ theorem for the top eigenvector, with Yu, Wang and Samworth's constant 2."""
    size = np.linalg.norm(noise, 2)
    assume(size > 1e-6)
    values, vectors = np.linalg.eigh(a)
    moved = np.linalg.eigh(a + noise).eigenvectors[:, -1]
    return at_most((values[-1] - values[-2]) * frobenius(moved @ vectors[:, :-1]), c * size)


@inequality("column-subset", "matrix", sharp=2, given={"a": box(4, 4)})
def column_subset(a, *, c):
    """Deshpande, Rademacher, Vempala and Wang: the best k columns lose a factor k + 1 to the SVD; k = 1."""
    tail = np.sum(np.linalg.svd(a, compute_uv=False)[1:] ** 2)
    assume(tail > 1e-12)
    directions = [column / frobenius(column) for column in a.T if column.any()]
    return at_most(min(np.sum((a - np.outer(u, u @ a)) ** 2) for u in directions), c * tail)


@inequality(
    "triangular-truncation",
    "matrix",
    sharp=1.32612266648237,
    given={"a": box(4, 4, low=-5, high=5)},
)
def triangular_truncation(a, *, c):
    """Kwapień and Pełczyński's triangle projection at order 4; the constant is numerical, by duality."""
    return at_most(np.linalg.norm(np.triu(a), 2), c * np.linalg.norm(a, 2))


# Regret


@inequality(
    "weighted-majority",
    "regret",
    sharp=8 / (3 + math.log2(3)),
    given={"wrong": arrays(bool, (8, 3))},
)
def weighted_majority(wrong, *, c):
    """Littlestone and Warmuth's mistake bound, with ties lost; dynamic programming gives the constant."""
    weights = 0.5 ** (np.cumsum(wrong, axis=0) - wrong)
    mistakes = int(np.sum(2 * (weights * wrong).sum(axis=1) >= weights.sum(axis=1)))
    return at_most(mistakes, c * (wrong.sum(axis=0).min() + math.log2(3)))


@inequality("widrow-hoff", "regret", sharp=2, given={"x": box(6, 2), "y": box(6)})
def widrow_hoff(x, y, *, c):
    """Cesa-Bianchi, Long and Warmuth: at step 1/2 on the unit ball, LMS loses twice the best ridge loss."""
    x = x / np.maximum(1, np.hypot(*x.T))[:, None]
    w, paid = np.zeros(2), 0.0
    for features, label in zip(x, y, strict=True):
        miss = label - w @ features
        paid += miss**2
        w += miss * features / 2
    ridge = np.linalg.solve(x.T @ x + np.eye(2), x.T @ y)
    return at_most(paid, c * (np.sum((y - x @ ridge) ** 2) + ridge @ ridge))


@inequality(
    "drori-teboulle",
    "regret",
    sharp=1 / (4 * 5 + 2),
    given={"widths": box(5, low=0, high=10), "curvatures": box(5, low=0)},
)
def drori_teboulle(widths, curvatures, *, c):
    """Drori and Teboulle's rate of 1 / (4N + 2) for five gradient steps on a convex quadratic spline."""
    knots = np.append(0, np.cumsum(widths)[:-1])
    x = start = widths.sum()
    for _ in range(5):
        x -= curvatures @ np.clip(x - knots, 0, widths)
    covered = np.clip(x - knots, 0, widths)
    return at_most(curvatures @ (covered * (x - knots - covered / 2)), c * start**2)


@inequality(
    "conjugate-gradient",
    "regret",
    sharp=1 / math.cosh(3 * math.acosh(11 / 9)),
    given={"spectrum": box(6, low=1, high=10), "error": box(6)},
)
def conjugate_gradient(spectrum, error, *, c):
    """Chebyshev's bound on three steps of conjugate gradients, which Greenbaum showed to be attained."""
    start = np.sqrt(spectrum) * error
    krylov = start[:, None] * spectrum[:, None] ** np.arange(1, 4)
    assume(frobenius(start) > 1e-6)
    # The iterate is the point of the Krylov space with the least error in the energy norm.
    return at_most(frobenius(start - krylov @ np.linalg.lstsq(krylov, start)[0]), c * frobenius(start))


@inequality(
    "proximal-point",
    "regret",
    sharp=(1 - 1 / 8) ** 7 / 8,
    given={"root": box(3, 3), "twist": box(3, 3), "start": box(3)},
)
def proximal_point(root, twist, start, *, c):
    """Gu and Yang's bound of (1 - 1/N)^(N - 1) / N on the N-th squared step of the proximal point method."""
    resolvent = np.linalg.inv(np.eye(3) + root @ root.T + twist - twist.T)
    x = np.linalg.matrix_power(resolvent, 7) @ start
    return at_most(np.sum((resolvent @ x - x) ** 2), c * (start @ start))
