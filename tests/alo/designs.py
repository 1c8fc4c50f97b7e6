"""Seeded problems, plain and awkward."""

import numpy as np

LOSSES = ["square", "huber", "logistic"]
PENALTIES = ["ridge", "lasso", "elastic net", "group", "sparse group"]


def problem(seed, n, p, loss, penalty, *, intercept=True, weighted=False, correlation=0.3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p))
    for j in range(1, p if correlation else 0):
        X[:, j] = correlation * X[:, j - 1] + np.sqrt(1 - correlation**2) * X[:, j]
    y = X[:, :3] @ rng.normal(size=min(p, 3)) + rng.normal(size=n)
    if loss == "logistic":
        y = (y > np.median(y)).astype(float)
    level = np.sqrt(n) * rng.uniform(0.1, 0.4) / (2 if loss == "logistic" else 1)
    groups = {"groups": rng.permutation(p) // 3, "group_weights": level * rng.uniform(1, 2, size=p)}
    options = {
        "none": {},
        "ridge": {"l2": level},
        "lasso": {"l1": level},
        "elastic net": {"l1": level, "l2": level},
        "group": groups,
        "sparse group": {"l1": level / 2, "l2": level, **groups},
    }[penalty]
    if weighted:
        options["sample_weight"] = rng.uniform(0.2, 3, size=n) * (np.arange(n) != 1)
    return X, y, {"loss": loss, "intercept": intercept, "huber_delta": 1.5, **options}


def scale_penalties(options, l1, l2):
    factors = {"l1": l1, "group_weights": l1, "l2": l2}
    return {key: value * factors[key] if key in factors else value for key, value in options.items()}


def _replace_column(X, column):
    return np.column_stack([X[:, :-1], column])


def _scale_row(array, factor):
    array = array.copy()
    array[2] *= factor
    return array


def _spread(count, decades):
    return 10.0 ** np.linspace(-decades, decades, count)


# Each takes and returns (X, y, options).
AWKWARD = {
    "huge features": lambda X, y, o: (X * 1e8, y, o),
    "tiny features": lambda X, y, o: (X * 1e-8, y, scale_penalties(o, 1e-8, 1)),
    "mixed units": lambda X, y, o: (X * _spread(X.shape[1], 8), y, o),
    "offset features": lambda X, y, o: (X + (1e9 if o["intercept"] else 1e5), y, o),
    "offset response": lambda X, y, o: (X, y if o["loss"] == "logistic" else y + 1e6, o),
    "nearly collinear": lambda X, y, o: (
        _replace_column(X, X[:, 0] + 1e-6 * X[:, -1]),
        y,
        scale_penalties(o, 1e-7, 1e-12),
    ),
    "constant and zero columns": lambda X, y, o: (
        np.column_stack([X[:, :-2], np.full(len(y), 0.1), np.zeros(len(y))]),
        y,
        o,
    ),
    "far row": lambda X, y, o: (_scale_row(X, 1e7), y, o),
    "far response": lambda X, y, o: (X, y if o["loss"] == "logistic" else _scale_row(y, 1e10), o),
    "lonely column": lambda X, y, o: (
        _replace_column(X, np.arange(len(y)) == 2),
        y,
        # Without a ridge term the leverage of row 2 would be exactly 1.
        scale_penalties(o, 1e-3, 1) | {"l2": 1e-10},
    ),
    "tiny penalty": lambda X, y, o: (X, y, scale_penalties(o, 1e-6, 1e-12)),
    "uneven weights": lambda X, y, o: (X, y, o | {"sample_weight": _spread(len(y), 5)}),
}
