"""Many fixed-point iterations at once, each with Anderson's acceleration."""

from collections.abc import Callable

import numpy as np

from .arrays import Floats, Indices

DEPTH = 6
ITERATIONS = 120


def fixed_points(
    advance: Callable[[Floats, Indices], Floats],
    start: Floats,
    size: Callable[[Floats], Floats],
    tolerance: float,
) -> Floats:
    """Iterate each row of `start` until its step is below the tolerance. A row that fails comes back as NaN.

    `advance` takes the rows still running and their positions. The result is always an output of `advance`,
    never an extrapolation, so it keeps its exact zeros.
    """
    result, running, x = np.full(start.shape, np.nan), np.arange(len(start)), start
    images, steps = np.empty((2, len(start), DEPTH, start.shape[1]))
    gram = np.zeros((len(start), DEPTH, DEPTH))
    best, patience, open_ = np.full(len(start), np.inf), np.zeros(len(start)), np.ones(len(start), bool)
    for iteration in range(ITERATIONS):
        image = advance(x, running)
        step = image - x
        sizes = size(step)
        done = open_ & (sizes <= tolerance)
        result[running[done]] = image[done]
        progress = sizes < best / 2
        best, patience = np.where(progress, sizes, best), np.where(progress, 0, patience + 1)
        open_ &= ~done & (sizes < 1e6) & (patience < 3 * DEPTH)
        slot, depth = iteration % DEPTH, min(iteration + 1, DEPTH)
        if not open_.any():
            break
        images[:, slot], steps[:, slot] = image, step
        # Dropping finished rows copies the history, so wait until there are enough of them.
        if open_.sum() < 0.8 * len(open_) or not (sizes < 1e6).all():
            images, steps, gram, step = images[open_], steps[open_], gram[open_], step[open_]
            running, best, patience, open_ = running[open_], best[open_], patience[open_], open_[open_]
        gram[:, slot, :depth] = gram[:, :depth, slot] = (steps[:, :depth] @ step[:, :, None])[:, :, 0]
        x = (
            (_mixture(gram[:, :depth, :depth]) @ images[:, :depth])[:, 0]
            if iteration
            else images[:, 0].copy()
        )
    return result


def _mixture(gram: Floats) -> Floats:
    """The weights, summing to one, of the shortest combination of steps."""
    shrink = (np.einsum("ijj->ij", gram) + 1e-300)[:, :, None] ** -0.5
    shrink /= shrink.max(axis=1, keepdims=True)
    balanced = gram * shrink * shrink.mT
    balanced /= balanced.max(axis=(1, 2), keepdims=True) + 1e-300
    weights = shrink * np.linalg.solve(balanced + 1e-10 * np.eye(gram.shape[1]), shrink)
    return (weights / weights.sum(axis=1, keepdims=True)).mT
