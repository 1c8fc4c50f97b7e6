"""Gaussian designs with a general covariance, and a non-Gaussian neighbour for controls."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np


class Covariance(NamedTuple):
    matrix: np.ndarray
    root: np.ndarray
    norm: float


@lru_cache(maxsize=8)
def autoregressive(p: int, correlation: float) -> Covariance:
    """Σ_jk = correlation^|j - k|, with its symmetric square root and its operator norm."""
    matrix = correlation ** np.abs(np.subtract.outer(np.arange(p), np.arange(p)), dtype=float)
    values, vectors = np.linalg.eigh(matrix)
    return Covariance(matrix, (vectors * np.sqrt(values)) @ vectors.T, float(values[-1]))


def random_design(
    rng: np.random.Generator, n: int, Sigma: Covariance, *, gaussian: bool = True
) -> np.ndarray:
    """n independent rows with covariance Σ.

    If not `gaussian`, each row is multiplied by 0.2 or, one time in five, by 2.2, which keeps the covariance.
    """
    X = rng.standard_normal((n, len(Sigma.root))) @ Sigma.root
    return X if gaussian else X * np.where(rng.random((n, 1)) < 0.2, 2.2, 0.2)


def columns(n: int, ratio: float) -> int:
    return max(1, round(ratio * n))


def describe(ratio: float, correlation: float, gaussian: bool) -> str:
    rows = "Gaussian rows" if gaussian else "randomly scaled rows"
    return f"{rows}, p = {ratio:g}n, Σ = {f'AR({correlation:g})' if correlation else 'I'}"


def read_only(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = False
    return array
