"""What the search's own backend draws, before Hypothesis's generator has its turn."""

import math

import pytest
from hypothesis import strategies as st

from verify.checkers import climber
from verify.checkers.climber import BACKEND, Climb, Provider, climbing
from verify.checkers.driver import drive


@pytest.fixture(autouse=True)
def endless_patience(monkeypatch):
    """Most tests here watch one climb, which must not be abandoned."""
    monkeypatch.setattr(climber, "_LEAST_PATIENCE", math.inf)


def drawn(strategy, cases=60):
    values = []
    with climbing(0, cases):
        drive(strategy, values.append, cases=cases, seed=0, backend=BACKEND)
    return values


def test_text_takes_every_letter_and_length_allowed():
    words = drawn(st.text("abc", min_size=1, max_size=3))
    assert set("".join(words)) == set("abc")
    assert set(map(len, words)) == {1, 2, 3}


def test_bytes_take_every_length_allowed_and_both_ends():
    strings = drawn(st.binary(min_size=1, max_size=3))
    assert set(map(len, strings)) == {1, 2, 3}
    assert {0, 255} <= set(b"".join(strings))


@pytest.mark.parametrize(("low", "high", "signs"), [(0, 1e6, [1]), (-1e6, 0, [-1]), (-1e6, 1e6, [-1, 1])])
def test_small_values_are_drawn_on_whichever_side_of_zero_is_allowed(low, high, signs):
    with climbing(0, 4000):
        draw = Provider(None).draw_float
        values = [draw(min_value=low, max_value=high, smallest_nonzero_magnitude=0) for _ in range(4000)]
    assert (min(values), max(values)) == (low, high)
    for sign in signs:
        # A quarter of the draws are log-uniform from 1e-3, and about 0.7 of those fall here.
        assert 0.14 < len(signs) * sum(0 < sign * value < 1e3 for value in values) / 4000 < 0.21


def steps(climb, count, score):
    """The one choice of each case: 10 when fresh, and one more than its parent when nudged."""
    for _ in range(count):
        climb.begin()
        value = climb.choose((int, 0), lambda: 10, lambda old: old + 1, int)
        climb.score(score(value))
        yield value


def test_a_nudge_that_pays_is_followed_by_ever_longer_leaps():
    values = list(steps(Climb(0, cases=0), 30, score=lambda value: value))
    start = values.index(11)
    assert values[start : start + 4] == [11, 13, 17, 25]


def test_nothing_is_nudged_while_exploring():
    values = list(steps(Climb(0, cases=100), 60, score=lambda value: value))
    assert set(values[:29]) == {10}
    assert values[-1] != 10


def test_a_climb_that_stalls_is_abandoned_for_fresh_cases(monkeypatch):
    monkeypatch.undo()
    values = list(steps(Climb(0, cases=1000), 1000, score=lambda _: 0))
    # 300 cases explore, 150 climb in vain, and then 300 explore again.
    assert [set(values[a:b]) == {10} for a, b in ((0, 295), (300, 445), (455, 745), (755, 895))] == [
        True,
        False,
    ] * 2


def test_a_climb_that_gains_goes_on(monkeypatch):
    monkeypatch.undo()
    assert max(steps(Climb(0, cases=100), 120, score=lambda value: min(value, 10**9))) > 10**9


def test_a_changed_choice_is_sometimes_drawn_afresh():
    # A fifth of the cases are restarts, and two fifths of the rest redraw the choice.
    assert 0.45 < list(steps(Climb(0, cases=0), 1000, score=lambda _: 0)).count(10) / 1000 < 0.6


def test_a_float_is_nudged_at_fine_scales_too():
    with climbing(0, 0) as climb:
        draw, values = Provider(None).draw_float, []
        for _ in range(300):
            climb.begin()
            values.append(draw(min_value=0, max_value=10, smallest_nonzero_magnitude=0))
            climb.score(-abs(values[-1] - math.pi))
    assert sum(0 < abs(value - math.pi) < 0.02 for value in set(values)) > 20


@pytest.mark.parametrize("end", [{"max_value": -1e308}, {"min_value": 1e308}])
def test_floats_near_the_edge_of_the_range_stay_finite(end):
    with climbing(0, 100):
        draw = Provider(None).draw_float
        assert all(math.isfinite(draw(**end, smallest_nonzero_magnitude=0)) for _ in range(100))


def fresh_draws(draw, count=2000):
    with climbing(0, 10**9) as climb:
        provider, values = Provider(None), []
        for _ in range(count):
            climb.begin()
            values.append(draw(provider))
    return values


@pytest.mark.parametrize(
    ("low", "high", "ends"),
    [
        (None, None, (-(2**32), 2**32)),
        (5, None, (5, 5 + 2**32)),
        (-5, None, (-5, 2**32)),
        (None, 5, (-(2**32), 5)),
        (None, -5, (-5 - 2**32, -5)),
        (3, 6, (3, 6)),
    ],
)
def test_integers_reach_the_ends_of_their_range(low, high, ends):
    values = fresh_draws(lambda provider: provider.draw_integer(low, high))
    assert (min(values), max(values)) == ends


@pytest.mark.parametrize(
    ("bounds", "ends"),
    [({}, (-1e9, 1e9)), ({"min_value": 4e9}, (4e9, 9e9)), ({"max_value": -4e9}, (-9e9, -4e9))],
)
def test_unbounded_floats_keep_to_a_moderate_range(bounds, ends):
    values = fresh_draws(lambda provider: provider.draw_float(**bounds, smallest_nonzero_magnitude=0))
    assert (min(values), max(values)) == ends


@pytest.mark.parametrize(("low", "high", "instead"), [(-1, 1, 0), (0.5, 1, 0.5), (-1, -0.5, -0.5)])
def test_a_float_too_small_to_be_allowed_becomes_the_nearest_to_zero(low, high, instead):
    options = {"min_value": low, "max_value": high, "smallest_nonzero_magnitude": 0.75}
    values = fresh_draws(lambda provider: provider.draw_float(**options))
    assert {value for value in values if abs(value) < 0.75} == {instead}


def test_a_range_of_one_float():
    options = {"min_value": 2.5, "max_value": 2.5, "smallest_nonzero_magnitude": 0}
    assert set(fresh_draws(lambda provider: provider.draw_float(**options))) == {2.5}


def test_some_floats_are_whole_and_some_have_one_decimal():
    options = {"min_value": 0.0, "max_value": 100.0, "smallest_nonzero_magnitude": 0}
    inside = [x for x in fresh_draws(lambda provider: provider.draw_float(**options)) if 1 < x < 99]
    whole, tenths = (sum(x == round(x, digits) for x in inside) / len(inside) for digits in (0, 1))
    assert 0.05 < whole < 0.12 < tenths < 0.2


@pytest.mark.parametrize("p", [0, 0.2, 1])
def test_a_boolean_keeps_its_probability(p):
    values = fresh_draws(lambda provider: provider.draw_boolean(p))
    assert sum(values) / len(values) == pytest.approx(p, abs=0.15 * min(p, 1 - p))


def test_a_value_sometimes_repeats_the_one_before():
    pairs = fresh_draws(lambda provider: [provider.draw_integer(0, 10**12) for _ in range(2)], 4000)
    inside = [(a, b) for a, b in pairs if 1000 < a < 10**12]
    assert 0.035 < sum(a == b for a, b in inside) / len(inside) < 0.065


def children(draw, score, count=1000):
    """Cases bred from the first, which is scored above them all."""
    with climbing(0, 0) as climb:
        provider, cases = Provider(None), []
        for _ in range(count):
            climb.begin()
            cases.append(draw(provider))
            climb.score(score(cases))
    return cases[0], cases[1:]


def test_a_child_changes_a_few_choices_of_its_parent():
    def draw(provider):
        return [provider.draw_integer(0, 10**12) for _ in range(32)]

    parent, rest = children(draw, lambda cases: float(len(cases) == 1))
    changes = [sum(a != b for a, b in zip(parent, child, strict=True)) for child in rest]
    near = [count for count in changes if count < 16]
    assert len(near) > 500
    assert 3 < sum(near) / len(near) < 7


def test_integers_are_nudged_both_ways_by_one_and_by_much():
    def draw(provider):
        return provider.draw_integer(-(10**6), 10**6)

    _, rest = children(draw, lambda cases: -abs(cases[-1] - 400_000), count=2000)
    assert {399_999, 400_000, 400_001} <= set(rest)


def test_a_boolean_is_nudged_by_flipping():
    _, rest = children(lambda provider: provider.draw_boolean(1e-9), lambda cases: 0)
    assert 0.1 < sum(rest) / len(rest) < 0.5
