"""The search's budget, its account of the cases, and its shrinking."""

import cmath
import math
import time
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from engine.listed import judged
from hypothesis import assume
from hypothesis import strategies as st

from verify import at_most, claim, control, less_than
from verify.checkers.judge import judge
from verify.checkers.search.method import FLOOR
from verify.checkers.tally import in_words
from verify.claims.settings import Settings

WHOLE = {"x": st.integers(0, 10**12)}


def run(body, given=WHOLE, effort=0.01, **about):
    return judge(claim("test/claim", given=given, effort=effort, **about)(body), Settings())


def test_a_cheap_body_gets_thousands_of_calls_and_the_effort_multiplies_them():
    half, whole = (run(lambda x: at_most(x % 1000, 2000), effort=effort).cases for effort in (0.5, 1))
    assert 5000 < whole < 50_000
    assert 1.6 < whole / half < 2.4


def test_the_search_goes_on_where_a_rugged_bound_is_nearly_met():
    near, loose = (run(lambda x, c=c: at_most(x * x % 1009, c), effort=0.2).cases for c in (1100, 11000))
    assert near > 1.5 * loose


def test_a_slow_body_gets_the_profiles_cases_and_few_more():
    def body(x):
        return at_most(np.ones((1000, 1000)).clip(0, 1)[0, 0], x + 2)

    assert 40 <= run(body, effort=0.2).cases <= 60


def test_the_budget_does_not_depend_on_the_time_that_calls_take():
    def results(pause):
        return replace(run(lambda x: time.sleep(pause) or at_most(x % 1000, 2000)), seconds=0)

    assert results(0) == results(2e-4)


def test_a_case_is_tried_once_but_for_the_few_whose_cost_is_counted():
    seen = []
    run(lambda x: seen.append(x) or at_most(x, 1000), {"x": st.integers(0, 300)})
    assert set(seen) == set(range(301))
    assert len(seen) < 315


def test_a_domain_that_is_nearly_all_rejected_is_given_up():
    seen = []
    # Draws are counted, since a repeated one does not reach the body.
    result = run(lambda x: assume(False), {"x": WHOLE["x"].map(lambda x: seen.append(x) or x)})
    assert (
        result.reason
        == f"vacuous: 0 distinct cases met the hypotheses and 0 were informative, but {FLOOR} are needed"
    )
    assert 10 * 2 * FLOOR < len(seen) < 2000


@pytest.mark.parametrize(("root", "evidence"), [(math.sqrt, "exact"), (cmath.sqrt, "float")])
def test_the_evidence_of_a_survivor_is_exact_only_if_every_case_was_run_exactly(root, evidence):
    assert run(lambda x: at_most(int(abs(root(x))), 100), {"x": st.integers(0, 50)}).evidence == evidence


def test_a_claim_is_shrunk_and_a_control_is_not():
    result = run(lambda x, *, cap=10**13: at_most(x, cap), controls=[control("low", cap=1000)])
    assert result.controls[0].counterexample.inputs["x"] > 1010
    shrunk = run(lambda x: at_most(x, 1000))
    assert 1000 < shrunk.counterexample.inputs["x"] <= 1010
    assert shrunk.tightness == pytest.approx(shrunk.tightest.inputs["x"] / 1000)


def test_shrinking_stays_clear_of_the_boundary():
    assert run(lambda x: at_most(x, 10**9)).counterexample.inputs["x"] > 1.001e9


@pytest.mark.parametrize("failure", [lambda: assume(False), lambda: 1 / 0])
def test_shrinking_passes_over_cases_that_cannot_be_read(failure):
    violated = []

    def body(x):
        if violated and x < 5000:
            failure()
        violated.extend([x] * int(x >= 5000))
        return at_most(x if x >= 5000 else 0, 10)

    assert run(body).counterexample.inputs == {"x": 5000}


def test_shrinking_does_not_trade_exact_evidence_for_floats():
    result = run(
        lambda x: at_most(x, 10**6 if x > 10**7 else cmath.pi * 10**6), {"x": st.integers(0, 10**18)}
    )
    assert result.evidence == "exact"


def test_inputs_that_cannot_be_stored_still_give_a_verdict():
    result = run(lambda f: at_most(f(), 10**13), {"f": WHOLE["x"].map(lambda x: lambda: x)})
    assert (result.verdict, result.tightest) == ("survived", None)


def test_an_error_of_the_strategy_is_the_verdict():
    result = run(lambda x: at_most(x, 1), {"x": st.integers().map(lambda x: x / 0)})
    assert (result.verdict, result.reason[:17]) == ("error", "ZeroDivisionError")


def test_inputs_in_words():
    assert in_words({"a": 1, "b": Fraction(1, 2)}) == "a = 1, b = 1/2"
    assert "<function" in in_words({"f": lambda: 0})
    long = in_words({"text": "word\n" * 500})
    assert (len(long), long[-3:], "\n" in long) == (403, "...", False)


def test_the_nearest_ties_are_the_ones_decided_exactly():
    def body(x):
        return at_most(1 - x * 1e-13 + 1e-30, 1.0)

    result = judged(body, *range(3000, -1, -1))
    assert (result.verdict, result.counterexample.inputs) == ("refuted", {"x": 0})


def test_a_strict_inequality_that_only_rounding_ties_survives_at_tightness_one():
    result = judged(lambda x: less_than(1.0, 1 + x * 1e-30), 1)
    assert (result.verdict, result.tightness, result.margin) == ("survived", 1.0, None)


def test_a_case_with_a_ratio_is_tighter_than_one_without():
    result = judged(lambda x: at_most(*x), (-1, -1), (1, 4), (-2, -2))
    assert (result.tightness, result.margin) == (0.25, None)


def test_a_case_that_floats_put_outside_the_hypotheses_is_settled_exactly():
    def body(x):
        assume(x * 1e-30 + 1 > 1)
        return at_most(x, 0)

    verdicts = [judged(body, 1, complete=complete).verdict for complete in (False, True)]
    assert verdicts == ["inconclusive", "refuted"]


def test_a_suspect_gives_way_to_a_violation_that_can_be_confirmed():
    def body(x):
        return at_most(x if x == 9 else abs(cmath.sqrt(x * x)), 2)

    assert judged(body, 1, 5, 3).verdict == "suspect"
    result = judged(body, 1, 5, 3, 9)
    assert (result.verdict, result.counterexample.inputs) == ("refuted", {"x": 9})


@pytest.mark.parametrize(("root", "verdict"), [(math.sqrt, "survived"), (cmath.sqrt, "inconclusive")])
def test_a_tie_is_informative_only_once_it_is_run_exactly(root, verdict):
    assert run(lambda x: at_most(abs(root(x * x)), x)).verdict == verdict


@pytest.mark.parametrize(("bound", "verdict"), [(1, "survived"), (0.25, "refuted")])
def test_an_exception_that_only_floats_raise_is_cured_by_the_exact_run(bound, verdict):
    given = {"x": st.integers(800, 10**4)}
    assert run(lambda x: at_most(math.exp(x) / math.exp(x + 1), bound), given).verdict == verdict
