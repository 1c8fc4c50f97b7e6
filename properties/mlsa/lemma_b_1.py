"""Lemma B.1: a leave-one-out bound for every sequence gives a bound on the expected risk.

Covariates and labels are 0 or 1, so a point is one of four atoms, and every expectation is a finite sum over
all sequences of atoms. `weights` gives the atoms' probabilities, up to a common factor.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from hypothesis import assume

from verify import Conclusion, at_most, control, enumerated, equal, finding, shrunk, statement
from verify.reference.mlsa import mlsa_predict

statement(
    "mlsa/lemma-b.1",
    name="From LOO to expected risk",
    title="A leave-one-out bound on every sequence bounds the expected risk",
)


ATOMS = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
LONGEST = 5

# The values of each hypothesis at x = 0 and 1, the loss, and a grid short enough for the labels to matter.
LEARNERS = {
    "thresholds": ([(0, 0), (0, 1), (1, 1)], "zero_one", [0, 1]),
    "constants": ([(0, 0), (1, 1)], "zero_one", [0]),
    "means": ([(0, 0), (0, 1), (1, 0)], "square", [0, 1, 2]),
    "zero": ([(0, 0)], "zero_one", [0]),
}

READING = [
    'The premise holds for one C > 1; "for any C" is not needed.',
    "Comp is the least constant for which (5) holds on every sequence of n + 1 points, the only size used.",
    "The algorithm sees a multiset of covariates, and not the position of the held-out point.",
]

LATEX = (
    r"\mathbb{E}\,\ell(\tilde h(X), Y)"
    r" \le C \min_h \mathbb{E}\,\ell(h(X), Y) + \frac{\mathrm{Comp}}{n + 1}"
)


class Losses(NamedTuple):
    """A row for each sequence of atoms."""

    sequences: Any
    held_out: Any  # the loss at each position, when that point is left out
    best: Any  # min_h L_S(h)
    by_atom: Any  # the loss of each hypothesis on each atom

    def expect(self, values: Any, weights: tuple[int, ...]) -> Any:
        assume(len(weights) == len(ATOMS) and min(weights) >= 0 and sum(weights) > 0)
        chances = np.array(weights, dtype=object)[self.sequences].prod(axis=1)
        possible = np.flatnonzero(chances)
        return chances[possible] @ values[possible] * Fraction(1, sum(weights) ** self.sequences.shape[1])

    def best_risk(self, weights: tuple[int, ...]) -> Any:
        return Fraction(min(self.by_atom.astype(object) @ weights), sum(weights))


@cache
def losses(learner: str, size: int, errs_at: int | None = None) -> Losses:
    """Of MLSA, or of a rule that also flips its prediction at one position, counted from the end.

    The rule sees only the covariates in order, with and without the held-out one. These give the position
    away when its covariate differs from its neighbours, and the rule flips only then.
    """
    hypotheses, loss, grid = LEARNERS[learner]
    H, sequences = np.array(hypotheses), np.array(list(product(range(len(ATOMS)), repeat=size)))
    x, y = ATOMS[sequences].transpose(2, 0, 1)
    predictions = np.array(
        [mlsa_predict(H[:, xs].astype(object), ys, loss=loss, grid=grid) for xs, ys in zip(x, y, strict=True)]
    )
    if errs_at is not None:
        at = size - 1 - errs_at
        known = (x[:, max(at - 1, 0) : at + 2] == x[:, [at]]).sum(axis=1) == 1
        predictions[known, at] = 1 - predictions[known, at]
    # On 0 and 1, the squared error is the zero-one loss too.
    by_atom = (H[:, ATOMS[:, 0]] - ATOMS[:, 1]) ** 2
    return Losses(sequences, (predictions - y) ** 2, by_atom[:, sequences].sum(axis=2).min(axis=0), by_atom)


def table(learner: str, n: int, errs_at: int | None = None) -> Losses:
    assume(learner in LEARNERS and n in range(1, LONGEST + 1) and errs_at in (None, *range(n + 1)))
    return losses(learner, int(n) + 1, None if errs_at is None else int(errs_at))


@cache
def complexity(learner: str, size: int, C: Any, errs_at: int | None = None) -> Any:
    """The least Comp for which (5) holds on every sequence of this size."""
    found = losses(learner, size, errs_at)
    return max(found.held_out.sum(axis=1) - C * found.best.astype(object))


THIRDS = [weights for weights in product(range(4), repeat=len(ATOMS)) if sum(weights) == 3]


def distributions() -> Iterator[dict[str, Any]]:
    for n, learner, weights in product((1, 2, 3), LEARNERS, THIRDS):
        yield {"learner": learner, "n": n, "weights": weights}


def with_constants() -> Iterator[dict[str, Any]]:
    return ({**case, "C": C} for case in distributions() for C in (Fraction(11, 10), 2, 8))


def with_positions() -> Iterator[dict[str, Any]]:
    for n, weights, errs_at in product((1, 2, 3), THIRDS, (0, 1)):
        yield {"n": n, "weights": weights, "C": 2, "errs_at": errs_at}


@enumerated(
    "mlsa/lemma-b.1",
    cases=with_constants,
    controls=[shrunk(0.9), control("Comp/(n + 2)", spread=2), control("Comp taken at n points", more=0)],
    conditions=[*READING, "The algorithm is MLSA, and n ≤ 3."],
    uses=["mlsa/lemma-b.1/exchangeable", "mlsa/lemma-b.1/expected-minimum"],
    latex=LATEX,
)
def lemma_b_1(
    learner: str, n: int, weights: tuple[int, ...], C: Any, *, spread: int = 1, more: int = 1
) -> Conclusion:
    """If n LOO ≤ C min_h L_S(h) + Comp on every sequence, which is (5), then the expected risk after n
    i.i.d. points is at most C min_h E ℓ(h(X), Y) + Comp/(n + 1).
    """
    assume(C > 1)
    found = table(learner, n)
    risk = found.expect(found.held_out[:, -1], weights)
    bound = C * found.best_risk(weights) + complexity(learner, int(n) + more, C) / (n + spread)
    return at_most(risk, bound, informative=bound < 1)


@enumerated(
    "mlsa/lemma-b.1/exchangeable",
    role="step",
    cases=distributions,
    controls=[control("the rule sees the position", errs_at=0)],
    conditions=READING[2:],
)
def exchangeable(learner: str, n: int, weights: tuple[int, ...], *, errs_at: int | None = None) -> Conclusion:
    """The held-out losses Z_1, ..., Z_{n+1} have one mean."""
    found = table(learner, n, errs_at)
    means = found.expect(found.held_out, weights)
    return equal(means, means[-1], informative=max(weights) < sum(weights))


@enumerated("mlsa/lemma-b.1/expected-minimum", role="step", cases=distributions, controls=[shrunk(0.99)])
def expected_minimum(learner: str, n: int, weights: tuple[int, ...]) -> Conclusion:
    """E min_h L_S(h)/(n + 1) ≤ min_h E ℓ(h(X), Y)."""
    found = table(learner, n)
    mean = found.expect(found.best.astype(object), weights) / (n + 1)
    return at_most(mean, found.best_risk(weights), informative=mean > 0)


@enumerated(
    "mlsa/lemma-b.1/sees-position", role="reading", cases=with_positions, expect="refuted", latex=LATEX
)
def sees_position(n: int, weights: tuple[int, ...], C: Any, errs_at: int) -> Conclusion:
    """Let an algorithm see the training points and the covariates in their order. If
    n LOO ≤ C min_h L_S(h) + Comp on every sequence, which is (5), then its expected risk after n i.i.d.
    points is at most C min_h E ℓ(h(X), Y) + Comp/(n + 1).

    Lemma B.1, in Appendix B.1, writes the covariates as it writes the sequence S, but calls them a multiset.
    The lemma survives with that word, and MLSA uses no order. This shows that the word is needed, where the
    proof says that the Z_i are identically distributed.

    Take H = {0} and the 0-1 loss. Let the rule predict 0, except when the held-out point is the last and its
    covariate differs from the one before, which the order reveals; then it predicts 1. It meets (5) for every
    n and C > 1 with Comp = 1. But the test point always comes last. In a counterexample, `weights` is
    proportional to the chances of (x, y) = (0, 0), (0, 1), (1, 0), (1, 1), and `errs_at` = 0 names the last
    position.
    """
    return position_bound(n, weights, C, errs_at, shuffled=False)


@enumerated(
    "mlsa/lemma-b.1/sees-position/repaired",
    repairs="mlsa/lemma-b.1/sees-position",
    cases=with_positions,
    controls=[shrunk(0.4), control("the test point comes last", shuffled=False)],
)
def position_bound(
    n: int, weights: tuple[int, ...], C: Any, errs_at: int, *, shuffled: bool = True
) -> Conclusion:
    """Lemma B.1 holds for such an algorithm too, if the test point is put at a uniformly random position."""
    found = table("zero", n, errs_at)
    assume(C > 1 and complexity("zero", int(n) + 1, C, int(errs_at)) <= 1)
    risks = found.expect(found.held_out, weights)
    bound = C * found.best_risk(weights) + Fraction(1, n + 1)
    return at_most(sum(risks) / (n + 1) if shuffled else risks[-1], bound, informative=bound < 1)


finding(
    "Lemma B.1 needs an algorithm that cannot see the position of the held-out point",
    severity="remark",
    shown_by=[sees_position],
    repair='None is needed: the lemma calls the covariates a "multiset", and MLSA uses no order.',
)
