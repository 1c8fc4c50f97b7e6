"""Structured arrays from free ones. An exact run repeats them, so their rounding cannot refute a claim."""

from typing import Any

import numpy as np

from .entries import read
from .systems import identity


def normalised(weights: Any, least: Any = 0) -> np.ndarray:
    """Probabilities of at least `least`, with the rest shared out by weight. Equal if all weights are 0."""
    weights, least = read(weights, least)
    if not weights.sum() > 0:
        weights = weights + 1
    return least + (1 - len(weights) * least) * (weights / weights.sum())


def gram(factor: Any, least: Any = 0) -> np.ndarray:
    """factor · factor' + least · I."""
    factor, least = read(factor, least)
    product = factor @ factor.T
    return (product + product.T) / 2 + least * identity(len(factor))


def reflections(normals: Any) -> np.ndarray:
    """The product of the reflections along these rows. A row of zeros leaves everything in place."""
    (normals,) = read(normals)
    product = read(identity(normals.shape[1]), normals)[0]
    for normal in normals:
        if (largest := max(abs(normal), default=0)) > 0:
            unit = normal / largest  # Its square cannot underflow.
            product = product - 2 * np.outer(product @ unit, unit) / (unit @ unit)
    return product
