"""The compiled loops of the batched refits. Fold f has the Hessian H - D_f z_f z_f', never formed."""

import numpy as np

from .arrays import Floats, Indices
from .kernels import compiled, shrink_block


@compiled
def follow_paths(
    tableau: Floats,
    start: Floats,
    signs: Floats,
    l1: Floats,
    downdates: Floats,
    factors: Floats,
    rates: Floats,
    least_pivot: float,
    terms: Floats,
    work: Floats,
) -> None:
    """Follow each fold's piecewise linear lasso path from the full fit, at time 0, to time 1.

    The state of a coordinate is its coefficient if it is active and its gradient if not; `rates` holds each
    fold's initial velocity and receives its coefficients, or NaN. `tableau` is H swept on the full support.
    A fold's own tableau is that minus rank-one terms: one for the left-out row and one for each kink so far.
    """
    size = len(start)
    state, sign, times, scales = work[0], work[1], work[2], work[3]
    for fold in range(len(rates)):
        rate, remaining, last = rates[fold], 1.0, -1
        for j in range(size):
            state[j], sign[j], terms[0, j] = start[j], signs[j], downdates[fold, j]
        scales[0] = factors[fold]
        for count in range(1, len(terms)):
            for j in range(size):
                gap = l1[j] - state[j] if rate[j] > 0 else l1[j] + state[j]
                gap = gap if sign[j] == 0 else state[j] * sign[j]
                times[j] = gap / abs(rate[j]) if sign[j] * rate[j] <= 0 and l1[j] > 0 else np.inf
            time, kink = remaining, -1
            for j in range(size):
                if times[j] < time and (j != last or times[j] > 0):
                    time, kink = times[j], j
            time = max(time, 0.0)
            for j in range(size):
                state[j] += time * rate[j]
            remaining -= time
            if kink < 0:
                break
            column, entering = terms[count], sign[kink] == 0
            for j in range(size):
                column[j] = tableau[kink, j]
            for k in range(count):
                term = terms[k]
                weight = scales[k] * term[kink]
                for j in range(size):
                    column[j] -= weight * term[j]
            pivot = column[kink] + 2 * (abs(sign[kink]) - abs(signs[kink]))
            if not (pivot if entering else -1 / pivot) > least_pivot:
                remaining = 1.0
                break
            change = -rate[kink] / pivot
            state[kink] = 0.0 if entering else -sign[kink] * l1[kink]
            sign[kink] = (-1.0 if rate[kink] > 0 else 1.0) if entering else 0.0
            for j in range(size):
                rate[j] += change * column[j]
            rate[kink] = change if entering else -change
            column[kink] = pivot + 1 if entering else pivot - 1
            scales[count], last = 1 / pivot, kink
        for j in range(size):
            rate[j] = np.nan if remaining > 0 else (0.0 if sign[j] == 0 else state[j])


@compiled
def sweep_blocks(
    H: Floats,
    rooted: Floats,
    coefficients: Floats,
    gradients: Floats,
    starts: Indices,
    weights: Floats,
    l1: Floats,
    bounds: Floats,
    proposal: Floats,
) -> None:
    """One pass of block coordinate descent for each fold, in place. rooted[f] is sqrt(D_f) z_f."""
    for fold in range(len(coefficients)):
        b, gradient, z, moved = coefficients[fold], gradients[fold], rooted[fold], 0.0
        for block in range(len(weights)):
            start, size = starts[block], starts[block + 1] - starts[block]
            for k in range(size):
                proposal[k] = bounds[block] * b[start + k] - gradient[start + k] + z[start + k] * moved
            shrink_block(proposal, size, l1[start], weights[block], bounds[block])
            # Only the blocks still to come need their gradient.
            later = gradient[start + size :]
            for k in range(size):
                change = proposal[k] - b[start + k]
                if change != 0:
                    b[start + k] = proposal[k]
                    moved += z[start + k] * change
                    row = H[start + k, start + size :]
                    for j in range(len(later)):
                        later[j] += row[j] * change
