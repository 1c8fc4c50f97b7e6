"""Held-out inequalities of the kinds integer, size and regret: the search is not to be tuned on them."""

import itertools
import math

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from verify import at_most

from .listing import box, inequality

# Integer


@inequality(
    "zarankiewicz",
    "integer",
    sharp=12 / 5**1.5,
    given={"ones": st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4)))},
)
def zarankiewicz(ones, *, c):
    """Kővári, Sós and Turán's bound on a 0-1 matrix with no rectangle of ones; Zarankiewicz's z(5) is 12."""
    rows = [{j for i, j in ones if i == row} for row in range(5)]
    assume(all(len(a & b) < 2 for a, b in itertools.combinations(rows, 2)))
    return at_most(len(ones), c * 5**1.5)


@inequality(
    "golomb-ruler",
    "integer",
    sharp=7**2 / 25,
    given={"marks": st.lists(st.integers(0, 100), min_size=7, max_size=7, unique=True)},
)
def golomb_ruler(marks, *, c):
    """Erdős and Turán's bound on a Sidon set; the shortest Golomb ruler with seven marks has length 25."""
    distances = {abs(x - y) for x, y in itertools.combinations(marks, 2)}
    assume(len(distances) == math.comb(7, 2))
    return at_most(7**2, c * max(distances))


@inequality(
    "frobenius-coins",
    "integer",
    sharp=(58**2 // 2 - 1) / 60**2,
    given={"coins": st.lists(st.integers(2, 60), min_size=3, max_size=3, unique=True)},
)
def frobenius_coins(coins, *, c):
    """Lewin's bound of ⌊(n - 2)² / 2⌋ - 1 on the largest sum that three coins up to n cannot pay."""
    assume(math.gcd(*coins) == 1)
    every_sum, payable = (1 << 2**12) - 1, 1
    for coin, doubling in itertools.product(coins, range(11)):
        payable |= (payable << (coin << doubling)) & every_sum
    return at_most((every_sum ^ payable).bit_length() - 1, c * max(coins) ** 2)


@inequality(
    "durbin-stuart", "integer", sharp=1176 / (14**3 - 14), given={"ranks": st.permutations(range(14))}
)
def durbin_stuart(ranks, *, c):
    """Durbin and Stuart's gap between Spearman's ρ and Kendall's τ, by dynamic programming at n = 14."""
    rho = 1 - 6 * sum((rank - i) ** 2 for i, rank in enumerate(ranks)) / (14**3 - 14)
    tau = 1 - 2 * sum(x > y for x, y in itertools.combinations(ranks, 2)) / math.comb(14, 2)
    return at_most(abs(rho - tau), c)


@inequality(
    "distinct-squares",
    "integer",
    sharp=15 / 22,
    given={"word": st.lists(st.integers(0, 1), min_size=22, max_size=22).map(tuple)},
)
def distinct_squares(word, *, c):
    """Fraenkel and Simpson's linear bound on the distinct factors uu of a word, by trying all 22 bits."""
    halves = {
        word[i : i + k]
        for k in range(1, 12)
        for i in range(23 - 2 * k)
        if word[i : i + k] == word[i + k : i + 2 * k]
    }
    return at_most(len(halves), c * len(word))


@inequality("topswops", "integer", sharp=38 / 88, given={"deck": st.permutations(range(1, 11))})
def topswops(deck, *, c):
    """Wilf's Fibonacci bound on Conway's topswops is 88 for ten cards, where the longest game takes 38."""
    deck, moves = list(deck), 0
    while (top := deck[0]) != 1:
        deck[:top] = deck[:top][::-1]
        moves += 1
    return at_most(moves, c * 88)


rankings = st.lists(st.permutations(range(4)), min_size=4, max_size=4)


@inequality("stable-matchings", "integer", sharp=10 / 2**4, given={"doctors": rankings, "posts": rankings})
def stable_matchings(doctors, posts, *, c):
    """Knuth's question of the most stable matchings; Eilers's exhaustive search gives 10 at four a side."""
    stable = sum(
        not any(
            doctors[d][p] < doctors[d][match[d]] and posts[p][d] < posts[p][holder]
            for d in range(4)
            for holder, p in enumerate(match)
        )
        for match in itertools.permutations(range(4))
    )
    return at_most(stable, c * 2**4)


@inequality(
    "postage-stamps",
    "integer",
    sharp=37 / 56,
    given={"stamps": st.lists(st.integers(2, 40), min_size=4, max_size=4)},
)
def postage_stamps(stamps, *, c):
    """Rohrbach's postage stamp problem: three stamps of five values, one being 1, cover at most 0 to 36."""
    sums = set(map(sum, itertools.combinations_with_replacement([0, 1, *stamps], 3)))
    return at_most(next(k for k in itertools.count() if k not in sums), c * math.comb(5 + 3, 3))


def fifo_faults(pages, frames):
    loaded = []
    for page in pages:
        if page not in loaded[-frames:]:
            loaded.append(page)
    return len(loaded)


@inequality(
    "belady-anomaly",
    "integer",
    sharp=16 / 13,
    given={"pages": st.lists(st.integers(0, 4), min_size=20, max_size=20)},
)
def belady_anomaly(pages, *, c):
    """Bélády's anomaly: FIFO can fault more with four frames than three; c is from dynamic programming."""
    return at_most(fifo_faults(pages, 4), c * fifo_faults(pages, 3))


# Size


GRID = np.cos(np.linspace(0, np.pi, 61))


@inequality(
    "chebyshev-nodes", "size", sharp=2**5, given={"nodes": st.lists(st.floats(-1, 1), min_size=3, max_size=6)}
)
def chebyshev_nodes(nodes, *, c):
    """Chebyshev: a monic polynomial of degree n reaches 2^(1 - n), on a grid that holds T_n's extrema."""
    return at_most(1, c * np.abs(np.subtract.outer(GRID, nodes).prod(axis=1)).max())


two_point_laws = st.tuples(st.floats(0, 10), st.floats(0, 10), st.floats(0, 1))


@inequality(
    "usiskin",
    "size",
    sharp=1 - 1 / (2 * math.cos(math.pi / 7)) ** 2,
    given={"laws": st.lists(two_point_laws, min_size=3, max_size=5)},
)
def usiskin(laws, *, c):
    """Usiskin's bound on a cycle of n dice that each beat the one before: 1 - 1 / (4 cos²(π / (n + 2)))."""
    dice = [((a, p), (b, 1 - p)) for a, b, p in laws]
    wins = [sum(p * q for x, p in die for y, q in dice[i - 1] if x > y) for i, die in enumerate(dice)]
    return at_most(min(wins), c)


@inequality(
    "van-der-sluis", "size", sharp=5, given={"a": st.lists(st.floats(-10, 10), min_size=3, max_size=5)}
)
def van_der_sluis(a, *, c):
    """Van der Sluis: max |a_k|^(1/k) is at most n times a monic polynomial's largest root, as in (x + 1)ⁿ."""
    estimate = max(abs(v) ** (1 / k) for k, v in enumerate(a, 1))
    assume(estimate > 1e-3)
    return at_most(estimate, c * np.abs(np.roots([1, *a])).max())


@inequality(
    "coordinatewise-median",
    "size",
    sharp=math.sqrt(2 * (9**2 + 1)) / (9 + 1),
    given={"points": st.integers(1, 4).flatmap(lambda k: box(2 * k + 1, 2)), "rival": box(2)},
)
def coordinatewise_median(points, rival, *, c):
    """Goel and Hann-Caruthers's ratio √(2n² + 2) / (n + 1) for the coordinatewise median, for odd n to 9."""
    median = np.sort(points, axis=0)[len(points) // 2]
    return at_most(np.hypot(*(points - median).T).sum(), c * np.hypot(*(points - rival).T).sum())


@inequality("welch", "size", sharp=1, given={"frame": st.integers(5, 8).flatmap(lambda n: box(n, 3))})
def welch(frame, *, c):
    """Welch's bound on the coherence of 5 to 8 lines in space; only the icosahedron's six axes attain it."""
    n, lengths = len(frame), np.linalg.norm(frame, axis=1, keepdims=True)
    assume(lengths.min() > 1e-6)
    units = frame / lengths
    return at_most(math.sqrt((n - 3) / (3 * (n - 1))), c * np.abs(np.triu(units @ units.T, 1)).max())


@st.composite
def servers_and_requests(draw):
    n = draw(st.integers(2, 4))
    places = st.lists(st.floats(0, 100), min_size=n, max_size=n)
    return {"servers": draw(places), "requests": draw(places)}


@inequality("nearest-server", "size", sharp=2**4 - 1, given=servers_and_requests())
def nearest_server(servers, requests, *, c):
    """Kalyanasundaram and Pruhs: giving each of n requests the nearest free server costs a factor 2ⁿ - 1."""
    free, paid = list(servers), 0.0
    for request in requests:
        distances = [abs(server - request) for server in free]
        paid += min(distances)
        del free[distances.index(min(distances))]
    return at_most(paid, c * np.abs(np.sort(servers) - np.sort(requests)).sum())


@inequality(
    "delorme-poljak",
    "size",
    sharp=(25 + 5 * math.sqrt(5)) / 32,
    given={"angles": st.lists(st.floats(0, 2 * math.pi), min_size=4, max_size=12)},
)
def delorme_poljak(angles, *, c):
    """Delorme and Poljak's gap between the vector relaxation and a cycle's largest cut, worst at n = 5."""
    relaxed = np.sum(1 - np.cos(np.diff(angles, append=angles[0]))) / 2
    return at_most(relaxed, c * (len(angles) - len(angles) % 2))


@inequality(
    "johari-tsitsiklis",
    "size",
    sharp=1 / (1 - 7 * (15 - 2 * math.sqrt(7 * 8))),
    given={"values": st.lists(st.floats(0.1, 10), min_size=2, max_size=8)},
)
def johari_tsitsiklis(values, *, c):
    """Kelly's mechanism loses at most m (√(m + 1) - √m)² of the welfare with m + 1 linear bidders; m ≤ 7."""
    values = np.sort(values)[::-1]
    price = np.max(np.arange(len(values)) / np.cumsum(1 / values))
    return at_most(values[0], c * np.maximum(0, values - price).sum())


@inequality(
    "randomised-rounding",
    "size",
    sharp=1 / (1 - (1 - 1 / 10) ** 10),
    given={"literals": st.lists(st.floats(0, 1), min_size=1, max_size=10)},
)
def randomised_rounding(literals, *, c):
    """Goemans and Williamson: rounding keeps 1 - (1 - 1/k)^k of a clause's LP value, for k up to 10."""
    satisfied = 0.0
    for p in literals:
        satisfied += p * (1 - satisfied)
    return at_most(min(1.0, sum(literals)), c * satisfied)


# Regret


def contraction(a):
    """The matrix, scaled down if need be to a spectral norm of 1."""
    return a / max(1.0, np.linalg.norm(a, 2))


@inequality("halpern", "regret", sharp=2 / (5 + 1), given={"operator": box(3, 3), "start": box(3)})
def halpern(operator, start, *, c):
    """Lieder's bound of 2 / (N + 1) on the residual of Halpern's iteration, which a rotation attains."""
    operator, x = contraction(operator), start
    for k in range(1, 6):
        x = (start + k * (operator @ x)) / (k + 1)
    return at_most(math.hypot(*(x - operator @ x)), c * math.hypot(*start))


@inequality("subgradient", "regret", sharp=1 / math.sqrt(3), given={"slopes": box(4, 3), "start": box(3)})
def subgradient(slopes, start, *, c):
    """The best of N subgradient iterates is within R / √N, as Nemirovski's largest coordinate attains."""
    slopes = slopes / np.maximum(1, np.linalg.norm(slopes, axis=1, keepdims=True))
    x, radius, best = start, math.hypot(*start), math.inf
    for _ in range(3):
        pieces = slopes @ x
        best = min(best, max(0.0, pieces.max()))
        x = x - radius / math.sqrt(3) * slopes[pieces.argmax()]
    return at_most(best, c * radius)


@inequality(
    "steepest-descent",
    "regret",
    sharp=(19 / 21) ** 8,
    given={"spectrum": box(5, low=1, high=20), "start": box(5)},
)
def steepest_descent(spectrum, start, *, c):
    """Kantorovich's rate ((κ - 1) / (κ + 1))² a step for exact line search, which Akaike's zigzag attains."""
    x = start
    for _ in range(4):
        gradient = spectrum * x
        if (curvature := spectrum @ gradient**2) > 0:
            x = x - gradient @ gradient / curvature * gradient
    return at_most(spectrum @ x**2, c * (spectrum @ start**2))


SLOWEST_MODE = (13 - math.sqrt(69)) / 50


@inequality(
    "extragradient",
    "regret",
    sharp=2 * math.sqrt(SLOWEST_MODE) * (1 - SLOWEST_MODE + SLOWEST_MODE**2) ** 6,
    given={"payoff": box(3, 3), "x": box(3), "y": box(3)},
)
def extragradient(payoff, x, y, *, c):
    """Extragradient's last iterate on a bilinear game; the constant² is max 4u (1 - u + u²)¹² for u ≤ 1/4."""
    a, radius = contraction(payoff), math.hypot(*x, *y)
    for _ in range(12):
        x, y = x - a @ (y + x @ a / 2) / 2, y + (x - a @ y / 2) @ a / 2
    return at_most(math.hypot(*(a @ y), *(x @ a)), c * radius)


@inequality(
    "regret-matching",
    "regret",
    sharp=1138047 / 432530 / math.sqrt(8 * 3),
    given={"losses": arrays(int, (8, 3), elements=st.integers(0, 1))},
)
def regret_matching(losses, *, c):
    """Hart and Mas-Colell's √(TK) bound for regret matching; the constant comes from trying every case."""
    regrets = [0.0, 0.0, 0.0]
    for loss in losses.tolist():
        # The threshold keeps rounding from turning a regret of zero into a positive one.
        weights = [r if r > 1e-12 else 0.0 for r in regrets]
        paid = np.dot(weights, loss) / sum(weights) if any(weights) else sum(loss) / 3
        regrets = [r + paid - own for r, own in zip(regrets, loss, strict=True)]
    return at_most(max(0.0, *regrets), c * math.sqrt(8 * 3))


TREND = np.column_stack([np.ones(14), np.linspace(-1, 1, 14)])
TREND_GRAMS = np.eye(2) + np.cumsum(TREND[:, :, None] * TREND[:, None, :], axis=0)
TREND_FORECASTS = np.tril(np.linalg.solve(TREND_GRAMS, TREND[:, :, None])[:, :, 0] @ TREND.T, -1)


@inequality("vovk-azoury-warmuth", "regret", sharp=0.780534965325707, given={"y": box(14)})
def vovk_azoury_warmuth(y, *, c):
    """Vovk, Azoury and Warmuth's log det regret on a linear trend; convex in each label, so at a corner."""
    ridge = np.linalg.solve(TREND_GRAMS[-1], y @ TREND)
    regret = np.sum((y - TREND_FORECASTS @ y) ** 2) - np.sum((y - TREND @ ridge) ** 2) - ridge @ ridge
    return at_most(max(0.0, regret), c * math.log(np.linalg.det(TREND_GRAMS[-1])))


MOVES = np.eye(12) - np.eye(12, k=-1)
HINDSIGHT = np.linalg.inv(np.eye(12) + MOVES.T @ MOVES)


@inequality(
    "switching-costs",
    "regret",
    sharp=1.895082076573992,
    given={"targets": st.lists(st.floats(-10, 10), min_size=12, max_size=12).map(np.array)},
)
def switching_costs(targets, *, c):
    """Greedy online optimisation with squared switching costs; its ratio is a generalised eigenvalue."""
    path = list(itertools.accumulate(targets, lambda x, target: (x + target) / 2, initial=0))
    paid, best = (np.sum((x - targets) ** 2 + (MOVES @ x) ** 2) for x in (path[1:], HINDSIGHT @ targets))
    return at_most(paid, c * best)


@inequality(
    "move-to-front",
    "regret",
    sharp=26 / 15,
    given={"requests": st.lists(st.integers(0, 3), min_size=14, max_size=14)},
)
def move_to_front(requests, *, c):
    """Bentley and McGeoch compare move to front with the best fixed list; dynamic programming gives c."""
    order, paid = list(range(4)), 0
    for item in requests:
        paid += order.index(item) + 1
        order.remove(item)
        order.insert(0, item)
    counts = sorted(map(requests.count, range(4)), reverse=True)
    return at_most(paid, c * sum(place * count for place, count in enumerate(counts, 1)))


@inequality("greedy-facilities", "regret", sharp=4 / 3, given={"benefit": box(5, 4, low=0, high=10)})
def greedy_facilities(benefit, *, c):
    """Cornuéjols, Fisher and Nemhauser: greedy siting of k facilities earns 1 - (1 - 1/k)^k; k = 2."""
    pairs = np.maximum(benefit[:, None], benefit).sum(axis=2)
    return at_most(pairs.max(), c * pairs[pairs.diagonal().argmax()].max())


POLICIES = np.array(list(itertools.product(range(2), repeat=3)))


@inequality(
    "singh-yee",
    "regret",
    sharp=2 * 0.8 / (1 - 0.8),
    given={
        "successors": arrays(int, (3, 2), elements=st.integers(0, 2)),
        "rewards": box(3, 2, low=0),
        "estimate": box(3, low=0, high=5),
    },
)
def singh_yee(successors, rewards, estimate, *, c):
    """Singh and Yee: acting greedily on values within ε loses 2γε / (1 - γ), as two states attain."""
    taken = np.arange(3), POLICIES
    values = np.linalg.solve(np.eye(3) - 0.8 * np.eye(3)[successors[taken]], rewards[taken][..., None])[
        ..., 0
    ]
    best = values.max(axis=0)
    error = np.abs(estimate - best).max()
    assume(error > 1e-6)
    greedy = (rewards + 0.8 * estimate[successors]).argmax(axis=1)
    return at_most((best - values[greedy @ (4, 2, 1)]).max(), c * error)
