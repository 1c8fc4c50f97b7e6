"""Random inequalities that are nearly tight, judged by mpmath with no part of the prover.

Run this file with a number of inequalities for a longer search than the tests make.
"""

import random
import sys
from collections import Counter
from fractions import Fraction
from types import SimpleNamespace
from unittest.mock import patch

import mpmath

import verify
from verify.checkers.proof import verdicts
from verify.symbolic import integers, reals


def _mpf(x):
    return mpmath.mpf(x.numerator) / x.denominator


MPMATH = SimpleNamespace(
    number=_mpf,
    maximum=max,
    minimum=min,
    **{name: getattr(mpmath, name) for name in ("log", "exp", "sqrt", "floor", "ceil")},
)

# `m` is mpmath or verify. Each keeps its value real for every real argument.
OPERATIONS = [
    lambda m, a, b: a + b,
    lambda m, a, b: a - b,
    lambda m, a, b: a * b,
    lambda m, a, b: a / (1 + b * b),
    lambda m, a, b: m.maximum(a, b),
    lambda m, a, b: m.minimum(a, b),
    lambda m, a, b: abs(a),
    lambda m, a, b: m.log(1 + abs(a)),
    lambda m, a, b: m.log(m.maximum(a, m.number(Fraction(1, 3)))),
    lambda m, a, b: m.exp(-abs(a)),
    lambda m, a, b: 2 ** m.minimum(a, m.number(Fraction(3))),
    lambda m, a, b: m.sqrt(abs(a)),
    # The shift keeps a sample point off the jumps, where rounding would decide.
    lambda m, a, b: m.floor(a + m.number(Fraction(1, 1009))),
    lambda m, a, b: m.ceil(a + m.number(Fraction(1, 1009))),
]


def expression(rng, depth):
    """A function of an arithmetic and x."""
    if depth == 0:
        constant = Fraction(rng.randint(-6, 9), rng.choice([1, 2, 3]))
        return (lambda m, x: x) if rng.random() < 0.7 else (lambda m, x: m.number(constant))
    operation, a, b = rng.choice(OPERATIONS), expression(rng, depth - 1), expression(rng, depth - 1)
    return lambda m, x: operation(m, a(m, x), b(m, x))


def trial(seed):
    """Whether sampling breaks the inequality, and the verdict of z3's route alone."""
    rng = random.Random(seed)
    lhs, rhs = expression(rng, 2), expression(rng, rng.randint(1, 2))
    low, width, whole = rng.randint(-3, 2), rng.randint(1, 6), rng.random() < 0.3
    steps = width if whole else 60
    with mpmath.workdps(60):
        points = [_mpf(low + Fraction(width * k, steps)) for k in range(steps + 1)]
        worst = max(lhs(MPMATH, x) - rhs(MPMATH, x) for x in points)
        slack = Fraction(round(worst * 1000) + rng.choice([-20, -1, 0, 1, 20]), 1000)
        broken = worst - _mpf(slack) > 1e-40

    def body(x):
        return verify.at_most(lhs(verify, x), rhs(verify, x) + verify.number(slack))

    domain = (integers if whole else reals)(low, low + width)
    # The prover's own sampling would otherwise hide an unsound fact.
    with (
        patch.object(verdicts, "samples", lambda _: []),
        patch.object(verdicts, "every_point", lambda _: None),
    ):
        outcome = verdicts.attack(body, {"x": domain}, None)
    if outcome.verdict == "refuted":
        x = Fraction(str(x["fraction"]) if isinstance(x := outcome.counterexample.inputs["x"], dict) else x)
        with mpmath.workdps(200):
            assert lhs(MPMATH, _mpf(x)) - rhs(MPMATH, _mpf(x)) - _mpf(slack) > -1e-150, seed
    return broken, outcome.verdict


if __name__ == "__main__":
    for (broken, verdict), count in sorted(Counter(map(trial, range(int(sys.argv[1])))).items()):
        print(f"{'broken' if broken else 'not broken'} by sampling, {verdict}: {count}")
