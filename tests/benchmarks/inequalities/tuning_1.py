"""The tuning set: inequalities from the literature whose extremal cases random testing rarely comes near."""

import itertools
import math

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from verify import at_most

from .listing import box, inequality


def signs(n):
    """Every vector of n signs, one in each row."""
    return np.array(list(itertools.product((-1, 1), repeat=n)))


# Smooth


@inequality(
    "hardy",
    "smooth",
    sharp=np.linalg.norm(np.tri(12) / np.arange(1, 13)[:, None], 2) ** 2,
    given={"x": box(12, low=0, high=10)},
)
def hardy(x, *, c):
    """Hardy's inequality at n = 12; the constant is the squared norm of the Cesàro matrix."""
    means = np.cumsum(x) / np.arange(1, 13)
    return at_most(means @ means, c * (x @ x))


@inequality(
    "carleman",
    "smooth",
    sharp=1.6153223997025155,
    given={"a": st.lists(st.floats(0, 100), min_size=8, max_size=8)},
)
def carleman(a, *, c):
    """Carleman's inequality at n = 8; the constant is the maximum of a concave function on the simplex."""
    means = [math.prod(v ** (1 / k) for v in a[:k]) for k in range(1, 9)]
    return at_most(sum(means), c * sum(a))


@inequality("fan-taussky-todd", "smooth", sharp=1 / (2 * math.sin(math.pi / 26)) ** 2, given={"x": box(12)})
def fan_taussky_todd(x, *, c):
    """The discrete Wirtinger inequality for 12 points between two ends held at zero."""
    steps = np.diff(x, prepend=0, append=0)
    return at_most(x @ x, c * (steps @ steps))


@inequality(
    "polya-szego",
    "smooth",
    sharp=(17 / 8) ** 2,
    given={"pairs": st.lists(st.tuples(st.floats(1, 4), st.floats(1, 4)), min_size=10, max_size=10)},
)
def polya_szego(pairs, *, c):
    """Pólya and Szegő's reverse of Cauchy-Schwarz, for entries between 1 and 4."""
    a, b = np.array(pairs).T
    return at_most((a @ a) * (b @ b), c * (a @ b) ** 2)


@inequality("isoperimetric", "smooth", sharp=1 / (28 * math.tan(math.pi / 7)), given={"corners": box(7, 2)})
def isoperimetric(corners, *, c):
    """The signed area of a heptagon against its squared perimeter."""
    x, y = (corners - corners[0]).T
    dx, dy = np.roll(x, -1) - x, np.roll(y, -1) - y
    return at_most(abs(x @ dy - y @ dx) / 2, c * np.hypot(dx, dy).sum() ** 2)


# Kinks


@inequality("gruss", "kinks", sharp=20 / 81, given={"a": box(9, low=0), "b": box(9, low=-5, high=5)})
def gruss(a, b, *, c):
    """Grüss's bound on a covariance by the two ranges, with Biernacki's constant for n = 9."""
    a, b = a - a.min(), b - b.min()
    return at_most(abs(np.mean(a * b) - a.mean() * b.mean()), c * a.max() * b.max())


SIGNS_8 = signs(8)


@inequality("khintchine", "kinks", sharp=math.sqrt(2), given={"a": box(8)})
def khintchine(a, *, c):
    """Khintchine's inequality for the first moment, with Szarek's constant."""
    return at_most(math.hypot(*a), c * np.abs(SIGNS_8 @ a).mean())


@inequality(
    "markov-polynomial",
    "kinks",
    sharp=16,
    given={"p": st.lists(st.floats(-10, 10), min_size=5, max_size=5).map(np.array)},
)
def markov_polynomial(p, *, c):
    """Markov's bound on the slope of a quartic, on a grid that holds the Chebyshev extrema."""
    grid = np.cos(np.linspace(0, np.pi, 41))
    return at_most(np.abs(np.polyval(np.polyder(p), grid)).max(), c * np.abs(np.polyval(p, grid)).max())


@inequality("stechkin", "kinks", sharp=1 / (2 * math.sqrt(3)), given={"x": box(14)})
def stechkin(x, *, c):
    """The l2 error of the best three-term approximation against the l1 norm."""
    sizes = np.sort(np.abs(x))
    return at_most(np.linalg.norm(sizes[:-3]), c * sizes.sum())


SCHEDULES = np.array(list(itertools.product(range(3), repeat=7))) == np.arange(3)[:, None, None]


@inequality(
    "longest-job-first",
    "kinks",
    sharp=11 / 9,
    given={"jobs": st.lists(st.floats(0, 60), min_size=7, max_size=7)},
)
def longest_job_first(jobs, *, c):
    """Graham's bound of 4/3 - 1/(3m) on the makespan of longest job first, on three machines."""
    loads = [0.0, 0.0, 0.0]
    for job in sorted(jobs, reverse=True):
        loads[loads.index(min(loads))] += job
    return at_most(max(loads), c * (SCHEDULES @ np.array(jobs)).max(axis=0).min())


# Integer


@inequality(
    "mantel",
    "integer",
    sharp=1 / 4,
    given={"edges": st.sets(st.sampled_from(list(itertools.combinations(range(8), 2))))},
)
def mantel(edges, *, c):
    """Mantel's theorem: a graph on eight vertices with no triangle has at most 16 edges."""
    triples = itertools.combinations(range(8), 3)
    assume(not any({(i, j), (j, k), (i, k)} <= edges for i, j, k in triples))
    return at_most(len(edges), c * 8**2)


def longest_rise(values):
    """The length of the longest increasing subsequence."""
    ending = []
    for i, value in enumerate(values):
        ending.append(1 + max((ending[j] for j in range(i) if values[j] < value), default=0))
    return max(ending)


@inequality("erdos-szekeres", "integer", sharp=1, given={"order": st.permutations(range(20))})
def erdos_szekeres(order, *, c):
    """Erdős and Szekeres: n <= r s for the longest rise r and fall s, both taken as at least 3.

    The floor excludes the identity and the reversal, which attain the plain bound.
    """
    rise, fall = max(3, longest_rise(order)), max(3, longest_rise(order[::-1]))
    return at_most(len(order), c * rise * fall)


@inequality(
    "robin",
    "integer",
    sharp=39312 / (10080 * math.log(math.log(10080))),
    given={"n": st.integers(5041, 10**6)},
)
def robin(n, *, c):
    """Robin's bound on the sum of divisors; the constant comes from a sieve up to a million."""
    small = [d for d in range(1, math.isqrt(n) + 1) if n % d == 0]
    return at_most(sum({*small, *(n // d for d in small)}), c * n * math.log(math.log(n)))


@inequality(
    "merit-factor",
    "integer",
    sharp=100 / 13,
    given={"s": st.lists(st.sampled_from([-1, 1]), min_size=20, max_size=20)},
)
def merit_factor(s, *, c):
    """Golay's merit factor of 20 signs; by exhaustive search the least sidelobe energy is 26."""
    sidelobes = np.correlate(s, s, "full")[20:]
    return at_most(20**2, c * 2 * int(sidelobes @ sidelobes))


# Size


def skew_hilbert_matrix(n):
    gaps = np.subtract.outer(np.arange(n), np.arange(n))
    return np.divide(1, gaps, out=np.zeros((n, n)), where=gaps != 0)


@st.composite
def two_vectors(draw):
    n = draw(st.integers(2, 10))
    return {"x": draw(box(n)), "y": draw(box(n))}


@inequality("skew-hilbert", "size", sharp=np.linalg.norm(skew_hilbert_matrix(10), 2), given=two_vectors())
def skew_hilbert(x, y, *, c):
    """Hilbert's inequality with the kernel 1/(i - j), for n up to 10."""
    return at_most(abs(x @ skew_hilbert_matrix(len(x)) @ y), c * math.hypot(*x) * math.hypot(*y))


@inequality(
    "carlson",
    "size",
    sharp=5.509157349414047,
    given={"a": st.lists(st.floats(0, 1), min_size=1, max_size=12).map(np.array)},
)
def carlson(a, *, c):
    """Carlson's inequality for n up to 12; the constant is the maximum of (2 sum t / (t² + k²))² over t."""
    k = np.arange(1, len(a) + 1)
    return at_most(a.sum() ** 4, c * np.sum(a**2) * np.sum((k * a) ** 2))


@inequality("fejer", "size", sharp=math.cos(math.pi / 17), given={"x": st.integers(2, 16).flatmap(box)})
def fejer(x, *, c):
    """Fejér's bound of cos(π / (n + 1)) on the autocorrelation at lag one, for n up to 16."""
    return at_most(abs(x[:-1] @ x[1:]), c * (x @ x))


def fewest_bins(items, room, bins=()):
    """The least number of bins that hold the items, when `bins` are the loads so far."""
    if not items:
        return len(bins)
    first, *rest = items
    loads = (*bins, 0)
    return min(
        fewest_bins(rest, room, (*bins[:i], load + first, *bins[i + 1 :]))
        for i, load in enumerate(loads)
        if load + first <= room
    )


@inequality(
    "first-fit-decreasing",
    "size",
    sharp=3 / 2,
    given={"items": st.lists(st.integers(1, 100), min_size=1, max_size=7)},
)
def first_fit_decreasing(items, *, c):
    """Simchi-Levi's bound: first fit decreasing takes at most 3/2 of the fewest bins, here of size 100."""
    items = sorted(items, reverse=True)
    loads = [0] * len(items)
    for item in items:
        loads[next(i for i, load in enumerate(loads) if load + item <= 100)] += item
    return at_most(sum(load > 0 for load in loads), c * fewest_bins(items, 100))


# Matrix

symmetric = box(3, 3).map(lambda m: (m + m.T) / 2)


@inequality("bottcher-wenzel", "matrix", sharp=2, given={"a": symmetric, "b": symmetric})
def bottcher_wenzel(a, b, *, c):
    """Böttcher and Wenzel's bound on the Frobenius norm of a commutator, for symmetric matrices."""
    return at_most(np.sum((a @ b - b @ a) ** 2), c * np.sum(a**2) * np.sum(b**2))


@inequality("maximal-determinant", "matrix", sharp=48, given={"a": box(5, 5)})
def maximal_determinant(a, *, c):
    """Hadamard's determinant problem at order 5, where Barba's bound is attained."""
    return at_most(np.linalg.svd(a, compute_uv=False).prod(), c * np.abs(a).max() ** 5)


SIGNS_4 = signs(4)


@inequality(
    "littlewood",
    "matrix",
    sharp=math.sqrt(2),
    given={"a": arrays(float, (4, 4), elements=st.floats(-3, 3))},
)
def littlewood(a, *, c):
    """Littlewood's 4/3 inequality for real bilinear forms."""
    return at_most(np.sum(np.abs(a) ** (4 / 3)) ** (3 / 4), c * np.abs(SIGNS_4 @ a).sum(axis=1).max())


@inequality("pivot-growth", "matrix", sharp=8, given={"a": box(4, 4)})
def pivot_growth(a, *, c):
    """Wilkinson's bound of 2^(n - 1) on growth in Gaussian elimination with partial pivoting."""
    u = a.copy()
    for k in range(3):
        pivot = k + np.abs(u[k:, k]).argmax()
        u[[k, pivot]] = u[[pivot, k]]
        if u[k, k] != 0:
            u[k + 1 :] -= np.outer(u[k + 1 :, k] / u[k, k], u[k])
    return at_most(np.abs(np.triu(u)).max(), c * np.abs(a).max())


# Regret


@inequality(
    "hedge",
    "regret",
    sharp=1.8105144814515095 / math.sqrt(6 * math.log(2)),
    given={"losses": box(12, 2, low=0)},
)
def hedge(losses, *, c):
    """Hedge's regret with two experts over 12 rounds; the constant comes from dynamic programming."""
    rounds, experts = losses.shape
    eta = math.sqrt(8 * math.log(experts) / rounds)
    weights = np.exp(-eta * (np.cumsum(losses, axis=0) - losses))
    paid = np.sum(weights * losses / weights.sum(axis=1, keepdims=True))
    return at_most(max(0.0, paid - losses.sum(axis=0).min()), c * math.sqrt(rounds * math.log(experts) / 2))


@inequality(
    "gradient-descent",
    "regret",
    sharp=1,
    given={"gradients": st.lists(st.floats(-1, 1), min_size=16, max_size=16)},
)
def gradient_descent(gradients, *, c):
    """Projected gradient descent on [-1, 1], with linear losses and step 1/√T, has regret at most √T."""
    root = math.sqrt(len(gradients))
    x = paid = 0.0
    for g in gradients:
        paid += g * x
        x = min(1.0, max(-1.0, x - g / root))
    return at_most(max(0.0, paid + abs(sum(gradients))), c * root)


@inequality("follow-the-leader", "regret", sharp=5.24609186400728 / (1 + math.log(16)), given={"z": box(16)})
def follow_the_leader(z, *, c):
    """Follow the leader has logarithmic regret under squared loss.

    The regret is convex in z, so the constant comes from trying every corner of the cube.
    """
    guesses = np.append(0, np.cumsum(z)[:-1] / np.arange(1, 16))
    regret = np.sum((z - guesses) ** 2) - np.sum((z - z.mean()) ** 2)
    return at_most(max(0.0, regret), c * (1 + math.log(16)))


def adagrad_constant(rounds):
    """A further round turns the constant c into the maximum of 1 - s² + c s, which is 1 + c²/4."""
    return 1 if rounds == 1 else 1 + adagrad_constant(rounds - 1) ** 2 / 4


@inequality("adagrad", "regret", sharp=adagrad_constant(20), given={"gradients": box(20)})
def adagrad(gradients, *, c):
    """The lemma of Auer, Cesa-Bianchi and Gentile behind AdaGrad's regret bound, over 20 rounds."""
    norm = total = 0.0
    for g in gradients:
        norm = math.hypot(norm, g)
        if norm > 0:
            total += g * (g / norm)
    return at_most(total, c * norm)
