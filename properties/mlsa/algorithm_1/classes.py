"""The VC classes that Algorithm 1 is run on, and its fast paths for thresholds and stumps."""

import itertools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from verify import Conclusion, claim, control, equal, guess, shrunk
from verify.reference import mlsa
from verify.strategies import matrices

from ..support.agreement import IN_FLOATS, Pair, agree, side_by_side
from . import MEDIAN_OPTIONS

_SIDE = 4  # of the lattice that halfplanes are tried on


def _patterns(hypotheses: Iterable[Any]) -> np.ndarray:
    return np.array(sorted({tuple(h.tolist()) for h in hypotheses}), dtype=int)


def _thresholds(x: np.ndarray) -> np.ndarray:
    return _patterns(x >= c for c in (*np.unique(x), math.inf))


def _stumps(X: np.ndarray) -> np.ndarray:
    return _patterns(side for x in X.T for h in _thresholds(x) for side in (h, 1 - h))


def _intervals(x: np.ndarray) -> np.ndarray:
    return _patterns((a <= x) & (x <= b) for a in (*x, math.inf) for b in x)


def _rectangles(X: np.ndarray) -> np.ndarray:
    return _patterns(g & h for g, h in itertools.product(*map(_intervals, X.T)))


def _halfplanes(X: np.ndarray) -> np.ndarray:
    # Between any two directions that lattice points define lies their sum, so these normals miss no pattern.
    normals = np.array(list(itertools.product(range(2 - 2 * _SIDE, 2 * _SIDE - 1), repeat=2)))
    heights = normals @ X.T
    sides = (heights[:, None] >= heights[:, :, None]).reshape(-1, len(X))
    return _patterns([*np.unique(sides, axis=0), np.zeros(len(X), bool)])


def _dimension(patterns: np.ndarray) -> int:
    points = range(patterns.shape[1])
    subsets = (list(S) for size in points for S in itertools.combinations(points, size + 1))
    return max((len(S) for S in subsets if len(_patterns(patterns[:, S])) == 2 ** len(S)), default=0)


def _codes(patterns: np.ndarray) -> np.ndarray:
    """How often each of the 2^n patterns occurs."""
    n = patterns.shape[1]
    return np.bincount(patterns @ 2 ** np.arange(n), minlength=2**n)


def _classes(X: np.ndarray) -> tuple[Pair, Pair]:
    x = X[:, 0]
    found = mlsa.thresholds(x), mlsa.intervals(x), mlsa.stumps(X), mlsa.rectangles(X), mlsa.halfplanes(X)
    defined = _thresholds(x), _intervals(x), _stumps(X), _rectangles(X), _halfplanes(X)
    return (
        side_by_side(list(map(_codes, found)), list(map(_codes, defined))),
        side_by_side(list(map(mlsa.vc_dimension, defined)), list(map(_dimension, defined))),
    )


@claim(
    "mlsa/algorithm-1/vc-classes",
    given={
        "X": matrices(st.integers(3, 6), 2, entries=st.integers(0, _SIDE - 1)),
        "features": st.integers(1, 40),
    },
    role="ours",
    effort=0.2,
    controls=[shrunk(0.99, only=label) for label in ("patterns", "dimension", "stumps_vc_bound")],
    conditions=["Points of a small lattice, which may repeat or lie on a line."],
)
def vc_classes(X: np.ndarray, features: int) -> Conclusion:
    """`thresholds`, `intervals`, `stumps`, `rectangles` and `halfplanes` list each pattern of their class
    once. `vc_dimension` is the size of the largest shattered set, and `stumps_vc_bound(p)` is the largest d
    with C(d, ⌊d/2⌋) ≤ 2p.
    """
    patterns, dimensions = guess(_classes, X)
    most = max(d for d in range(1, 2 * features + 1) if math.comb(d, d // 2) <= 2 * features)
    return {
        "patterns": agree(patterns),
        "dimension": agree(dimensions),
        "stumps_vc_bound": equal(mlsa.stumps_vc_bound(features), most),
    }


def _cut_problem(seed: int) -> dict[str, Any]:
    """Features with ties, some of which order the points alike, and a grid of halves."""
    random = np.random.default_rng(seed)
    n, features = random.choice([4, 10, 25, 90]), random.integers(1, 4, endpoint=True)
    X = random.integers(random.choice([3, n]), size=(n, features))
    if random.random() < 0.5:
        X[:, -1] = random.choice([-1, 1]) * X[:, 0] // random.choice([1, 2])
    y = (X[:, 0] > np.median(X[:, 0])) ^ (random.random(n) < random.choice([0, 0.2, 0.5]))
    halves = random.choice(n + 2, random.integers(1, n), replace=False)
    return {"X": X, "y": y, "halves": np.sort(halves)}


def _cuts(X: np.ndarray, y: np.ndarray, grid: np.ndarray, options: dict[str, str], late: int) -> list[Pair]:
    families: list[tuple[Any, Any, Any, Any]] = [
        (X[:, 0], _thresholds, mlsa.mlsa_predict_thresholds, mlsa.threshold_risks),
        (X, _stumps, mlsa.mlsa_predict_stumps, mlsa.stump_risks),
    ]
    pairs = []
    for points, patterns, predict, risks in families:
        H = patterns(points)
        found = [predict(points.astype(kind), y, grid=grid + late, **options) for kind in (float, object)]
        pairs.append(side_by_side(found, mlsa.mlsa_predict(H, y, loss="zero_one", grid=grid, **options)))
        errors, summary = (y != H).sum(axis=1), risks(points, y)
        sizes = [(errors <= errors.min() + t).sum() for t in grid - 1]
        summarised = [summary.least_risk, summary.class_size, *summary.level_set_sizes(grid - 1)]
        pairs.append(side_by_side(summarised, [errors.min(), len(H), *sizes]))
    return pairs


@claim(
    "mlsa/algorithm-1/thresholds-and-stumps",
    given=st.builds(
        lambda seed, options: {**_cut_problem(seed), "options": options},
        st.integers(0, 2**32),
        MEDIAN_OPTIONS,
    ),
    role="ours",
    effort=0.2,
    controls=[control("each tolerance is larger by 1", late=1), shrunk(0.99, only="stump_risks")],
    conditions=[IN_FLOATS],
    uses=["mlsa/algorithm-1"],
)
def thresholds_and_stumps(
    X: np.ndarray, y: np.ndarray, halves: np.ndarray, options: dict[str, str], *, late: int = 0
) -> Conclusion:
    """`mlsa_predict_thresholds` and `mlsa_predict_stumps`, which build no table, give what `mlsa_predict`
    does on the table of their class. `threshold_risks` and `stump_risks` give its least risk, its size and
    the sizes of its level sets.
    """
    labels = "mlsa_predict_thresholds", "threshold_risks", "mlsa_predict_stumps", "stump_risks"
    pairs = guess(_cuts, X, y, halves / 2, options, late)
    return {label: agree(pair) for label, pair in zip(labels, pairs, strict=True)}
