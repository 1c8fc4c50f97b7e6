"""The compiled loops. They only propose points: NumPy code elsewhere certifies every answer."""

import numpy as np

from ..compiling import cached_kernel
from .arrays import Floats, Indices

# Reordering sums lets the loops vectorise; NaN and infinity keep their meaning.
compiled = cached_kernel(fastmath={"reassoc", "contract"}, error_model="numpy")


@compiled
def shrink_block(proposal: Floats, size: int, l1: float, weight: float, divisor: float) -> None:
    """The proximal map of the sparse group penalty, in place on proposal[:size]."""
    norm = 0.0
    for k in range(size):
        value = proposal[k]
        value = value - l1 if value > l1 else (value + l1 if value < -l1 else 0.0)
        proposal[k] = value
        norm += value * value
    norm = np.sqrt(norm)
    factor = (1 - weight / norm) / divisor if norm > weight and divisor > 0 else 0.0
    for k in range(size):
        proposal[k] *= factor


@compiled
def descend(
    columns: Floats,
    D: Floats,
    score: Floats,
    b: Floats,
    members: Indices,
    starts: Indices,
    weights: Floats,
    l1: float,
    l2: float,
    share: float,
    work: Floats,
    moved: Floats,
    sweeps: int,
) -> float:
    """Block coordinate descent on the quadratic model with this score and D. Returns the intercept's step.

    Block k is members[starts[k]:starts[k+1]]. `share` is 1/sum(D) with an intercept, which is then kept
    optimal throughout, and 0 without. `work` is 3 x p and `moved` has length n. b and score are updated.
    """
    n = len(D)
    means, bounds, proposal = work[0], work[1], work[2]
    shift = 0.0
    for i in range(n):
        shift -= score[i] * share
    for i in range(n):
        score[i] += D[i] * shift
    for block in range(len(weights)):
        bounds[block] = -1.0
    first_gain, everything = 0.0, True
    for sweep in range(sweeps):
        gain, switched = 0.0, False
        for block in range(len(weights)):
            start, size = starts[block], starts[block + 1] - starts[block]
            active = False
            for k in range(size):
                active |= b[members[start + k]] != 0
            if not (active or everything):
                continue
            for _ in range(60):
                bound = max(bounds[block], 0.0)
                if active and bounds[block] < 0:
                    proposal[0] = 1.0
                else:
                    for k in range(size):
                        j = members[start + k]
                        x, slope = columns[j], 0.0
                        for i in range(n):
                            slope += x[i] * score[i]
                        proposal[k] = bound * b[j] - slope
                    shrink_block(
                        proposal, size, l1, weights[block], bound + l2 if bounds[block] >= 0 else 1.0
                    )
                length = 0.0
                for k in range(size):
                    length += (proposal[k] - b[members[start + k]]) ** 2
                if bounds[block] < 0 and (active or length > 0):
                    # Curvature is measured only for the blocks that move.
                    for k in range(size):
                        j = members[start + k]
                        x, mean, spread = columns[j], 0.0, 0.0
                        for i in range(n):
                            mean += D[i] * x[i]
                        mean *= share
                        for i in range(n):
                            spread += D[i] * (x[i] - mean) ** 2
                        means[j], bounds[block] = mean, max(bounds[block], spread)
                    continue
                if length == 0:
                    break
                if size == 1:
                    j = members[start]
                    x, mean, change = columns[j], means[j], proposal[0] - b[j]
                    for i in range(n):
                        score[i] += D[i] * (x[i] - mean) * change
                else:
                    for i in range(n):
                        moved[i] = 0.0
                    for k in range(size):
                        j = members[start + k]
                        x, mean, change = columns[j], means[j], proposal[k] - b[j]
                        for i in range(n):
                            moved[i] += (x[i] - mean) * change
                    curvature = 0.0
                    for i in range(n):
                        curvature += D[i] * moved[i] ** 2
                    if curvature > 1.5 * bound * length:
                        bounds[block] = curvature / length
                        continue
                    for i in range(n):
                        score[i] += D[i] * moved[i]
                for k in range(size):
                    j = members[start + k]
                    switched |= (proposal[k] == 0) != (b[j] == 0)
                    shift -= means[j] * (proposal[k] - b[j])
                    b[j] = proposal[k]
                gain += (bound + l2) * length
                break
        first_gain = max(first_gain, gain)
        settled = gain <= 1e-9 * first_gain
        if everything and settled and not switched:
            break
        everything = settled or sweep % 8 == 7
    return shift
