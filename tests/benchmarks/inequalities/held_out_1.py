"""Held-out inequalities of the kinds smooth, kinks and matrix; the search is not to be tuned on them."""

import itertools
import math

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import at_most

from .listing import box, inequality


def length(a):
    """The Euclidean norm of all the entries, without underflow in the squares."""
    return math.hypot(*a.flat)


def floats(n, low, high):
    return st.lists(st.floats(low, high), min_size=n, max_size=n)


def normalised(weights):
    assume(sum(weights) > 0)
    return np.array(weights) / sum(weights)


def relative_entropy(p, q):
    return sum(u * math.log(u / v) for u, v in zip(p, q, strict=True) if u > 0)


# Smooth


@inequality(
    "specht",
    "smooth",
    sharp=max((1 + 9 * k / 12) / 10 ** (k / 12) for k in range(13)),
    given={"a": floats(12, 1, 10)},
)
def specht(a, *, c):
    """Specht's reverse of AM-GM for 12 numbers in [1, 10]; the ratio is quasiconvex, so a corner is worst."""
    return at_most(sum(a) / 12, c * math.prod(a) ** (1 / 12))


LAGUERRE_NODES, LAGUERRE_WEIGHTS = np.polynomial.laguerre.laggauss(6)


@inequality(
    "turan-laguerre",
    "smooth",
    sharp=1 / (2 * math.sin(math.pi / 22)) ** 2,
    given={"p": box(6, low=-10, high=10)},
)
def turan_laguerre(p, *, c):
    """Turán: with weight exp(-x), differentiation has L2 norm 1 / (2 sin(π / (4d + 2))) at degree d = 5."""
    values, slopes = np.polyval(p, LAGUERRE_NODES), np.polyval(np.polyder(p), LAGUERRE_NODES)
    return at_most(LAGUERRE_WEIGHTS @ slopes**2, c * (LAGUERRE_WEIGHTS @ values**2))


@inequality("sidelnikov", "smooth", sharp=3 * 5 / 3, given={"vectors": box(6, 3)})
def sidelnikov(vectors, *, c):
    """Sidelnikov's constant d (d + 2) / 3 for the quartic frame potential, met by the icosahedron's axes."""
    gram = vectors @ vectors.T
    return at_most(np.sum(np.diag(gram) ** 2) ** 2, c * np.sum(gram**4))


@inequality(
    "kullback-hellinger",
    "smooth",
    sharp=(10 * math.log(10) - 9) / (math.sqrt(10) - 1) ** 2,
    given={"p": floats(5, 0, 1), "q": floats(5, 0, 1)},
)
def kullback_hellinger(p, q, *, c):
    """KL against squared Hellinger distance if p <= 10 q; the constant is their generators' ratio at 10."""
    p, q = normalised(p), normalised(q)
    hellinger = np.sum((np.sqrt(p) - np.sqrt(q)) ** 2)
    assume((p <= 10 * q).all() and hellinger > 1e-9)
    return at_most(relative_entropy(p, q), c * hellinger)


@inequality(
    "softmax-lipschitz",
    "smooth",
    sharp=1 / 2,
    given={"x": box(5, low=-20, high=20), "y": box(5, low=-20, high=20)},
)
def softmax_lipschitz(x, y, *, c):
    """Softmax is 1/2-Lipschitz by Böhning's bound on its Jacobian, tight where two classes share the mass."""
    assume(length(x - y) > 1e-6)
    p, q = np.exp(x), np.exp(y)
    return at_most(length(p / p.sum() - q / q.sum()), c * length(x - y))


@inequality("efron-stein", "smooth", sharp=1, given={"f": box(2, 2, 2, 2)})
def efron_stein(f, *, c):
    """Efron and Stein's bound on the variance of a function of four fair bits, exact for additive ones."""
    f = f - f.flat[0]
    return at_most(f.var(), c * sum(np.mean(np.diff(f, axis=i) ** 2) for i in range(4)) / 4)


PALEY_13 = np.array([[pow(i - j, 6, 13) == 1 for j in range(13)] for i in range(13)], float)


@inequality("motzkin-straus", "smooth", sharp=1 - 1 / 3, given={"x": floats(13, 0, 1).map(np.array)})
def motzkin_straus(x, *, c):
    """Motzkin and Straus's constant 1 - 1/ω, on the Paley graph of order 13, whose clique number is 3."""
    return at_most(x @ PALEY_13 @ x, c * x.sum() ** 2)


def hoeffding_constant(t):
    """The largest centred cumulant function at t of a Bernoulli variable, over t²; it falls from 1/8."""
    u = math.expm1(t) / t
    return (math.log(u) - 1 + 1 / u) / t**2


@inequality(
    "hoeffding-lemma",
    "smooth",
    sharp=hoeffding_constant(0.1),
    given={"values": floats(6, 0, 1).map(np.array), "weights": floats(6, 0, 1), "t": st.floats(0.1, 10)},
)
def hoeffding_lemma(values, weights, t, *, c):
    """Hoeffding's lemma on [0, 1]; the constant is that of the worst Bernoulli variable at the least t."""
    p = normalised(weights)
    return at_most(math.log(p @ np.exp(t * (values - p @ values))), c * t**2)


@inequality("ball-carlen-lieb", "smooth", sharp=4 - 1, given={"x": box(6), "y": box(6)})
def ball_carlen_lieb(x, y, *, c):
    """Ball, Carlen and Lieb's smoothness constant p - 1 of the squared lp norm at p = 4, met as y shrinks."""
    assume(length(y) > 1e-4)
    plus, minus, centre, step = (math.sqrt(np.sum(v**4)) for v in (x + y, x - y, x, y))
    return at_most((plus + minus) / 2 - centre, c * step)


@inequality("whyte", "smooth", sharp=2**9, given={"points": box(6, 3)})
def whyte(points, *, c):
    """Whyte's problem: of six points on the sphere, the octahedron has the largest product of distances."""
    assume(all(length(point) > 1e-6 for point in points))
    units = [(point / length(point)).tolist() for point in points]
    return at_most(math.prod(itertools.starmap(math.dist, itertools.combinations(units, 2))), c)


# Kinks


@inequality("pinsker", "kinks", sharp=2, given={"p": floats(8, 0.001, 1), "q": floats(8, 0.001, 1)})
def pinsker(p, q, *, c):
    """Pinsker's inequality on 8 outcomes; the constant 2 is approached by tilting two halves of the mass."""
    p, q = normalised(p), normalised(q)
    distance = np.abs(p - q).sum()
    assume(distance > 1e-4)
    return at_most(distance**2, c * relative_entropy(p, q))


DYADIC_MEANS = np.array([np.kron(np.eye(8 // size), np.ones((size, size))) / size for size in (1, 2, 4, 8)])


@inequality("doob", "kinks", sharp=1.7198404615157408, given={"f": box(8, low=-10, high=10)})
def doob(f, *, c):
    """Doob's L2 inequality for three coin tosses; the constant comes from trying all 4⁸ random times."""
    return at_most(np.sum(np.abs(DYADIC_MEANS @ f).max(axis=0) ** 2), c * (f @ f))


@inequality("mahler", "kinks", sharp=2**4, given={"coefficients": floats(4, -10, 10)})
def mahler(coefficients, *, c):
    """Mahler's bound of 2^d times the measure on the length of a monic quartic, attained by (x + 1)⁴."""
    p = [1, *coefficients]
    return at_most(np.abs(p).sum(), c * np.maximum(1, np.abs(np.roots(p))).prod())


def lagrange_basis(nodes, grid):
    """The Lagrange polynomials of the nodes on the grid, one in each column."""
    return np.array([[math.prod((t - v) / (u - v) for v in nodes if v != u) for u in nodes] for t in grid])


INTERPOLATION = lagrange_basis(np.linspace(-1, 1, 13), np.linspace(-1, 1, 121))


@inequality("lebesgue-constant", "kinks", sharp=np.abs(INTERPOLATION).sum(axis=1).max(), given={"y": box(13)})
def lebesgue_constant(y, *, c):
    """Interpolation at 13 equally spaced nodes; the constant is the top of Lebesgue's function on a grid."""
    return at_most(np.abs(INTERPOLATION @ y).max(), c * np.abs(y).max())


@inequality(
    "prophet",
    "kinks",
    sharp=2,
    given={"offers": st.lists(st.tuples(st.floats(0, 100), st.floats(0, 1)), min_size=5, max_size=5)},
)
def prophet(offers, *, c):
    """Krengel, Sucheston and Garling's factor 2 between prophet and gambler, approached by a long shot."""
    best = stopped = 0.0
    for prize, chance in sorted(offers):
        best += chance * (prize - best)
    for prize, chance in reversed(offers):
        stopped += chance * max(0.0, prize - stopped)
    return at_most(best, c * stopped)


@inequality("cai-wang-xu", "kinks", sharp=math.sqrt(12) / 4, given={"x": floats(12, -10, 10).map(np.array)})
def cai_wang_xu(x, *, c):
    """Cai, Wang and Xu's bound of √n / 4 ranges on l2 - l1/√n, attained by n/4 equal entries among zeros."""
    sizes = np.abs(x)
    assume(np.ptp(sizes) > 1e-6)
    return at_most(length(x) - sizes.sum() / math.sqrt(12), c * np.ptp(sizes))


@inequality("heilbronn", "kinks", sharp=1 / 8, given={"points": box(6, 2, low=0)})
def heilbronn(points, *, c):
    """Heilbronn's smallest triangle among six points in the unit square; Dress, Yang and Zeng proved 1/8."""
    areas = (
        abs((q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])) / 2
        for p, q, r in itertools.combinations(points.tolist(), 3)
    )
    return at_most(min(areas), c)


@inequality("medoid", "kinks", sharp=2, given={"points": box(9, 2, low=-10, high=10)})
def medoid(points, *, c):
    """The best data point has at most twice the mean's k-means cost, just that on a circle round the mean."""
    points = points - points[0]
    costs = np.sum((points[:, None] - points) ** 2, axis=(1, 2))
    return at_most(costs.min(), c * np.sum((points - points.mean(axis=0)) ** 2))


@inequality("agmon", "kinks", sharp=0.9778716440494395, given={"x": box(15)})
def agmon(x, *, c):
    """Agmon's inequality between zero ends; the constant is the top of 2 (t + L/t)⁻¹ for the Laplacian L."""
    return at_most(np.abs(x).max() ** 2, c * length(x) * length(np.diff(x, prepend=0, append=0)))


# Matrix

AUTOREGRESSIVE = 0.7 ** np.abs(np.subtract.outer(np.arange(8), np.arange(8)))
PRECISION = np.linalg.inv(AUTOREGRESSIVE)
SPECTRUM = np.linalg.eigvalsh(AUTOREGRESSIVE)


@inequality(
    "bloomfield-watson",
    "matrix",
    sharp=((SPECTRUM + SPECTRUM[::-1]) ** 2 / (4 * SPECTRUM * SPECTRUM[::-1]))[:2].prod(),
    given={"design": box(8, 2)},
)
def bloomfield_watson(design, *, c):
    """Bloomfield, Watson and Knott's worst inefficiency of least squares, from the errors' eigenvalues."""
    basis, values, _ = np.linalg.svd(design, full_matrices=False)
    assume(values[-1] > 1e-6)
    ordinary = np.linalg.det(basis.T @ AUTOREGRESSIVE @ basis)
    return at_most(ordinary, c / np.linalg.det(basis.T @ PRECISION @ basis))


@inequality("henrici", "matrix", sharp=math.sqrt((4**3 - 4) / 12), given={"a": box(4, 4)})
def henrici(a, *, c):
    """Henrici's constant √((n³ - n) / 12) for the departure from normality, attained by a weighted shift."""
    defect = length(a.T @ a - a @ a.T)
    assume(defect > 1e-6)
    return at_most(np.sum(a**2) - np.sum(np.abs(np.linalg.eigvals(a)) ** 2), c * defect)


@inequality(
    "kahan", "matrix", sharp=math.sqrt(2), given={"a": box(3, 3).map(lambda m: m + m.T), "noise": box(3, 3)}
)
def kahan(a, noise, *, c):
    """Kahan's √2 for the eigenvalues of a symmetric matrix under any noise, attained at a Jordan block."""
    assume(length(noise) > 1e-6)
    moved = np.sort(np.linalg.eigvals(a + noise))
    return at_most(length(np.abs(moved - np.linalg.eigvalsh(a))), c * length(noise))


@inequality(
    "procrustes", "matrix", sharp=1 / (2 * (math.sqrt(2) - 1)), given={"u": box(4, 2), "x": box(4, 2)}
)
def procrustes(u, x, *, c):
    """Tu and others' lemma on factors up to rotation, attained when one column turns a right angle."""
    gap = np.sum((u @ u.T - x @ x.T) ** 2)
    assume(gap > 1e-12)
    left, _, right = np.linalg.svd(x.T @ u)
    return at_most(np.linalg.svd(x, compute_uv=False)[-1] ** 2 * np.sum((u - x @ left @ right) ** 2), c * gap)


def polar(a):
    """The orthogonal and the symmetric factor of a, and its least singular value."""
    left, values, right = np.linalg.svd(a)
    return left @ right, (right.T * values) @ right, values[-1]


@inequality("polar-factor", "matrix", sharp=2, given={"a": box(3, 3), "b": box(3, 3)})
def polar_factor(a, b, *, c):
    """Ren-Cang Li's bound on the change in the orthogonal polar factor, attained by orthogonal matrices."""
    assume(length(a - b) > 1e-6)
    (p, _, least_a), (q, _, least_b) = polar(a), polar(b)
    return at_most((least_a + least_b) * length(p - q), c * length(a - b))


@inequality("cross-approximation", "matrix", sharp=1 + 1, given={"a": box(4, 4)})
def cross_approximation(a, *, c):
    """Goreinov and Tyrtyshnikov's k + 1 for the cross of most volume, at k = 1; sharp near a flat block."""
    second = np.linalg.svd(a, compute_uv=False)[1]
    assume(second > 1e-6)
    i, j = np.unravel_index(np.abs(a).argmax(), a.shape)
    return at_most(np.abs(a - np.outer(a[:, j], a[i]) / a[i, j]).max(), c * second)


@inequality("hopf", "matrix", sharp=(10 - 1) / (10 + 1), given={"a": box(4, 4, low=1, high=10)})
def hopf(a, *, c):
    """Hopf's bound of (M - m) / (M + m) on a positive matrix's second eigenvalue, attained by two blocks."""
    sizes = np.sort(np.abs(np.linalg.eigvals(a)))
    return at_most(sizes[-2], c * sizes[-1])


@inequality("lee", "matrix", sharp=math.sqrt((1 + math.sqrt(2)) / 2), given={"a": box(3, 3), "b": box(3, 3)})
def lee(a, b, *, c):
    """Lee's triangle inequality for matrix moduli, proved by Lin and Zhang and attained at rank one."""
    return at_most(length(a + b), c * length(polar(a)[1] + polar(b)[1]))


@inequality("pick", "matrix", sharp=1 / math.tan(math.pi / 10), given={"a": box(5, 5)})
def pick(a, *, c):
    """Pick's cot(π/2n) in Bendixson's bound on imaginary parts, attained by a transitive tournament."""
    skew = np.abs(a - a.T).max() / 2
    assume(skew > 1e-6)
    return at_most(np.linalg.eigvals(a).imag.max(), c * skew)
