"""Whatever the optimisers and moves do to a case, it stays one that its strategy can produce."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.errors import UnsatisfiedAssumption
from hypothesis.extra.numpy import array_shapes, arrays

from verify import at_most, claim
from verify.checkers.drawing import recipes
from verify.checkers.drawing.context import inside_hypothesis
from verify.checkers.drawing.drawer import Drawer
from verify.checkers.drawing.internals import recipe_of
from verify.checkers.drawing.sources import Dice, Odometer, Simplest
from verify.checkers.judge import judge
from verify.claims.settings import Settings

UNIT = st.floats(0, 1)
TREES = st.deferred(lambda: st.integers(0, 3) | st.tuples(TREES, TREES))


@dataclass
class Pair:
    a: int
    b: float


@st.composite
def ordered(draw):
    low = draw(st.floats(-5, 5))
    high = draw(st.floats(low, 6))
    assume(high - low > 0.5)
    return low, high


def leaves(value):
    if isinstance(value, dict):
        value = list(value.values())
    elif isinstance(value, Pair):
        value = [value.a, value.b]
    elif isinstance(value, np.ndarray):
        value = value.ravel().tolist()
    if isinstance(value, list | tuple | set | frozenset):
        return [leaf for part in value for leaf in leaves(part)]
    return [len(value) if isinstance(value, str | bytes) else abs(value or 0)]


DOMAINS = {
    "open ends": (st.floats(0, 1, exclude_min=True, exclude_max=True), lambda x: 0 < x < 1),
    "half line": (st.floats(min_value=3, allow_infinity=False), lambda x: 3 <= x < math.inf),
    "no subnormals": (st.floats(-1, 1, allow_subnormal=False), lambda x: x == 0 or 2e-308 < abs(x) <= 1),
    "narrow floats": (st.floats(0, 1, width=32), lambda x: 0 <= x <= 1 and float(np.float32(x)) == x),
    "huge integers": (st.integers(2**70, 2**71), lambda n: type(n) is int and 2**70 <= n <= 2**71),
    "negative integers": (st.integers(max_value=-4), lambda n: type(n) is int and n <= -4),
    "even": (st.integers(0, 10**4).filter(lambda n: n % 2 == 0), lambda n: n % 2 == 0 and 0 <= n <= 10**4),
    "mapped": (st.lists(st.integers(0, 99).map(lambda k: 3 * k)), lambda ks: all(k % 3 == 0 for k in ks)),
    "sampled": (
        st.lists(st.sampled_from([2, 3, 5, 7]), min_size=2, max_size=6),
        lambda ks: set(ks) <= {2, 3, 5, 7} and 2 <= len(ks) <= 6,
    ),
    "either": (st.none() | st.floats(5, 6) | UNIT, lambda x: x is None or 5 <= x <= 6 or 0 <= x <= 1),
    "unique": (
        st.lists(st.integers(0, 8), min_size=3, unique=True),
        lambda ks: len(set(ks)) == len(ks) >= 3 and set(ks) <= set(range(9)),
    ),
    "set": (st.sets(st.integers(0, 20), min_size=2, max_size=5), lambda s: 2 <= len(s) <= 5 and max(s) <= 20),
    "permutation": (st.permutations(range(7)), lambda order: sorted(order) == list(range(7))),
    "dictionary": (
        st.dictionaries(st.integers(0, 5), UNIT, min_size=1),
        lambda d: d and all(0 <= k <= 5 and 0 <= v <= 1 for k, v in d.items()),
    ),
    "optional keys": (
        st.fixed_dictionaries({"a": UNIT}, optional={"b": st.floats(2, 3)}),
        lambda d: 0 <= d["a"] <= 1 and 2 <= d.get("b", 2) <= 3,
    ),
    "fractions": (st.fractions(0, 2, max_denominator=30), lambda q: 0 <= q <= 2 and q.denominator <= 30),
    "complex": (st.complex_numbers(max_magnitude=2), lambda z: abs(z) <= 2 + 1e-12),
    "text": (st.text("abc", min_size=1, max_size=6), lambda s: 1 <= len(s) <= 6 and set(s) <= set("abc")),
    "bytes": (st.binary(min_size=2, max_size=4), lambda b: 2 <= len(b) <= 4),
    "recursive": (
        st.recursive(UNIT, lambda inner: st.tuples(inner, inner), max_leaves=6),
        lambda tree: len(leaves(tree)) <= 6 and max(leaves(tree)) <= 1,
    ),
    "deferred": (TREES, lambda tree: set(leaves(tree)) <= {0, 1, 2, 3}),
    "built": (st.builds(Pair, st.integers(1, 50), b=UNIT), lambda p: 1 <= p.a <= 50 and 0 <= p.b <= 1),
    "dependent": (ordered(), lambda ends: -5 <= ends[0] < ends[1] - 0.5 and ends[1] <= 6),
    "square": (
        st.integers(1, 4).flatmap(lambda n: arrays(float, (n, n), elements=st.floats(-n, n))),
        lambda A: A.shape[0] == A.shape[1] and np.abs(A).max() <= len(A),
    ),
    "any shape": (
        arrays(np.int8, array_shapes(max_dims=2, max_side=3)),
        lambda A: A.dtype == np.int8 and A.ndim <= 2 and max(A.shape) <= 3,
    ),
    "unique array": (arrays(int, 4, elements=st.integers(0, 9), unique=True), lambda a: len(set(a)) == 4),
    "filled array": (
        arrays(float, 6, elements=st.floats(1, 2), fill=st.just(0.0)),
        lambda a: all(x == 0 or 1 <= x <= 2 for x in a),
    ),
    "boolean array": (arrays(bool, (3, 3)), lambda A: A.dtype == bool),
}


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("name", DOMAINS)
def test_every_case_is_in_its_domain(name, direction):
    strategy, is_inside = DOMAINS[name]
    seen = []

    def body(x):
        seen.append(x)
        return at_most(2 + direction * math.atan(sum(min(leaf, 1e9) for leaf in leaves(x))), 4)

    result = judge(claim("test/claim", given={"x": strategy}, effort=0.1)(body), Settings())
    assert result.verdict == "survived", result.reason
    assert [x for x in seen if not is_inside(x)] == []


def drawn(strategy, source, old=None, changes=None):
    drawer = Drawer(source, changes or {})
    return inside_hypothesis(lambda: drawer.make(recipe_of(strategy), old)), drawer.choices


@pytest.mark.parametrize(
    ("strategy", "kind"),
    [
        (st.booleans(), recipes.Number),
        (st.integers(0, 10**6), recipes.Number),
        (UNIT, recipes.Number),
        (st.sampled_from("ab"), recipes.Pick),
        (st.just(1), recipes.Pick),
        (UNIT | st.none(), recipes.OneOf),
        (st.permutations([1, 2]), recipes.Shuffled),
        (st.tuples(UNIT), recipes.Tuple),
        (st.fixed_dictionaries({"x": UNIT}), recipes.Dictionary),
        (st.lists(UNIT), recipes.List),
        (st.lists(UNIT, unique=True), recipes.List),
        (arrays(float, 2, elements=UNIT), recipes.Array),
        (UNIT.map(abs), recipes.Mapped),
        (UNIT.filter(lambda x: x * x > 0.1), recipes.Filtered),
        (UNIT.flatmap(st.just), recipes.FlatMapped),
        (ordered(), recipes.Composite),
        (st.builds(Fraction, st.integers()), recipes.Built),
    ],
)
def test_this_version_of_hypothesis_is_understood(strategy, kind):
    """A class that was renamed would still be drawn from, but slowly and with its bounds unknown."""
    assert type(recipe_of(strategy)) is kind


def test_a_change_leaves_the_other_choices_alone():
    strategy = st.tuples(UNIT, arrays(float, 3, elements=UNIT), st.lists(st.integers(0, 9)))
    old, choices = drawn(strategy, Dice(1))
    new, _ = drawn(strategy, Simplest(), old, {choices[0]: 7.0})
    assert new.value[0] == 1
    assert (new.value[1].tolist(), new.value[2]) == (old.value[1].tolist(), old.value[2])


def test_rows_stay_with_their_labels_when_a_size_changes():
    strategy = st.integers(5, 9).flatmap(
        lambda n: st.tuples(arrays(float, (n, 2), elements=UNIT), arrays(float, n, elements=UNIT))
    )
    dice = Dice(1)
    dice.manner = "even"
    old, choices = drawn(strategy, dice)
    old, choices = drawn(strategy, dice, old, {choices[0]: 9})
    old, choices = drawn(strategy, dice, old, dict.fromkeys(choices[1:]))
    for _ in range(10):
        X, y = drawn(strategy, dice, old, {choices[0]: 5})[0].value
        assert set(zip(X[:, 0], y, strict=True)) < set(zip(old.value[0][:, 0], old.value[1], strict=True))


def test_a_recursive_strategy_that_outgrows_its_limit_starts_afresh():
    strategy = st.recursive(UNIT, lambda inner: st.lists(inner, min_size=2, max_size=9), max_leaves=3)
    old, choices = next(
        found for seed in range(99) if type((found := drawn(strategy, Dice(seed)))[0].value) is list
    )
    drawer = Drawer(Simplest(), {choice: 9 for choice in choices if choice.span.high == 9})
    assert inside_hypothesis(lambda: drawer.make(recipe_of(strategy), old)).value == 0
    assert drawer.steps < 100


def test_a_change_that_a_filter_refuses_rejects_the_case():
    strategy = st.integers(0, 99).filter(lambda n: n % 2)
    old, (choice,) = drawn(strategy, Dice(1))
    with pytest.raises(UnsatisfiedAssumption):
        drawn(strategy, Dice(2), old, {choice: 4})


def test_the_odometer_meets_every_case_once():
    strategy, odometer, seen = st.lists(st.integers(0, 2), max_size=3), Odometer(), []
    while not seen or odometer.advance():
        seen.append(tuple(drawn(strategy, odometer)[0].value))
    assert len(set(seen)) == len(seen) == 1 + 3 + 9 + 27
