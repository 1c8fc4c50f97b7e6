"""Seeded samples for the logistic tests."""

import numpy as np


def few_rows(seed, d):
    """Uneven scales and multiplicities: level sets that are thin, cut by H_A, or a speck of it."""
    rng = np.random.default_rng(seed)
    rows = rng.integers(d, d + 4)
    X = rng.normal(size=(rows, d)) * 10 ** rng.uniform(-1, 0, d)
    X /= np.linalg.norm(X, axis=1).max()
    counts = np.round(10 ** rng.uniform(rng.uniform(0, 4), 6, rows))
    return X, rng.choice([-1, 1], rows), {"radius": 10 ** rng.uniform(-1, 1.7), "counts": counts}


def noisy(seed, n, d):
    """Unit covariates, with labels from the model."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    return X, np.where(rng.random(n) < 1 / (1 + np.exp(-5 * X[:, 0])), 1, -1)
