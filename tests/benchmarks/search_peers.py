"""Other ways to look for a counterexample. Each runs until it has one or its CPU time is up.

They are favoured in two ways: a violation in floats is enough, and the optimisers are not charged for
turning their vector into a case.
"""

import math
import signal
import time
import warnings
from contextlib import suppress

import cma
import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import Flaky, UnsatisfiedAssumption
from scipy.optimize import minimize

from verify.checkers.drawing.context import inside_hypothesis
from verify.checkers.drawing.drawer import Drawer
from verify.checkers.drawing.internals import recipe_of
from verify.checkers.drawing.sources import Dice

WORST = -50.0


class Stop(BaseException):
    """Passes through Hypothesis and the optimisers."""


class Quarry:
    """A false inequality, as log(lhs/rhs) to be maximised."""

    def __init__(self, body, given, seconds, greatest_ratio):
        self.strategy = st.fixed_dictionaries(given) if isinstance(given, dict) else given
        self.deadline = time.process_time() + seconds
        self.is_caught = False
        self._body, self._greatest_ratio = body, greatest_ratio

    def look_at_the_clock(self, grace=0):
        if time.process_time() > self.deadline + grace:
            raise Stop

    def height(self, inputs):
        self.look_at_the_clock()
        relation = self._body(**inputs)
        lhs, rhs = float(relation.lhs), float(relation.rhs)
        # A ratio beyond the sharp one is a rounding error.
        if not (rhs > 1e-200 and lhs <= self._greatest_ratio * rhs):
            return WORST
        if lhs > rhs:
            self.is_caught = True
            raise Stop
        return max(math.log(lhs / rhs), WORST / 2) if lhs / rhs > 0 else WORST / 2 - math.atan(-lhs / rhs)


def catches(peer, quarry, seed):
    # Hypothesis calls a test flaky if it is stopped on a case that had passed.
    with suppress(Stop, Flaky), np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        # Hypothesis can also climb for ever among cases that it has cached, and never call the body.
        signal.signal(signal.SIGPROF, lambda *_: quarry.look_at_the_clock(grace=1))
        signal.setitimer(signal.ITIMER_PROF, 0.5, 0.5)
        try:
            peer(quarry, seed)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return quarry.is_caught


def targeted_hypothesis(quarry, seed):
    """Hypothesis starts to climb when half its examples are used, so they are fitted to the time left."""
    examples = 100
    for attempt in range(10**6):

        @hypothesis.seed(1000 * seed + attempt)
        @hypothesis.settings(
            max_examples=examples,
            phases=[hypothesis.Phase.generate, hypothesis.Phase.target],
            database=None,
            deadline=None,
            derandomize=False,
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(quarry.strategy)
        def test(inputs):
            hypothesis.target(quarry.height(inputs))

        start = time.process_time()
        test()
        now = time.process_time()
        examples = max(20, int(examples * (quarry.deadline - now) / (now - start)))


class Start:
    """A random case. Its size stays, and its numbers are a point of the unit cube, rounded if need be."""

    def __init__(self, quarry, dice):
        self._quarry, self._dice, self._recipe = quarry, dice, recipe_of(quarry.strategy)
        drawer = Drawer(dice, {})
        self._draw = drawer.make(self._recipe, None)
        self._choices = [c for c in drawer.choices if c.size and (c.is_array or c.span.count > 30)]
        ends = [(c.span.low, c.span.high) for c in self._choices for _ in range(c.size)]
        self._low, self._high = np.nan_to_num(np.array(ends, float).reshape(-1, 2), posinf=10, neginf=-10).T
        self.point = dice.rng.random(len(ends))

    def depth(self, point):
        start = time.process_time()
        values, changes = self._low + (self._high - self._low) * np.clip(point, 0, 1), {}
        for choice in self._choices:
            own, values = values[: choice.size], values[choice.size :]
            changes[choice] = own.reshape(choice.value.shape) if choice.is_array else own[0]
        try:
            inputs = Drawer(self._dice, changes).make(self._recipe, self._draw).value
            self._quarry.deadline += time.process_time() - start
            return -self._quarry.height(inputs)
        except UnsatisfiedAssumption:
            self._quarry.look_at_the_clock()
            return -WORST


def _from_many_starts(optimise, quarry, seed):
    def run():
        dice = Dice(seed)
        dice.manner = "even"
        while True:
            quarry.look_at_the_clock()
            with suppress(UnsatisfiedAssumption):
                start = Start(quarry, dice)
                if start.depth(start.point) < -WORST and len(start.point) > 1:
                    optimise(start, dice.rng)

    inside_hypothesis(run)


def multi_start_lbfgsb(quarry, seed):
    def optimise(start, _):
        minimize(start.depth, start.point, method="L-BFGS-B", bounds=[(0, 1)] * len(start.point))

    _from_many_starts(optimise, quarry, seed)


def restarted_cma_es(quarry, seed):
    def optimise(start, rng):
        options = {"verbose": -9, "seed": int(rng.integers(1, 2**31)), "tolfun": 1e-4, "tolx": 1e-4}
        # A penalty keeps it near the cube at less cost than its own handling of bounds.
        cma.CMAEvolutionStrategy(start.point, 0.3, options).optimize(
            lambda x: start.depth(x) + 0.1 * np.sum((x - x.clip(0, 1)) ** 2)
        )

    _from_many_starts(optimise, quarry, seed)


PEERS = {
    "Hypothesis with target()": targeted_hypothesis,
    "L-BFGS-B": multi_start_lbfgsb,
    "CMA-ES": restarted_cma_es,
}
