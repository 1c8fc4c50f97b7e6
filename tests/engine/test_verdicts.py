"""Each way in which a claim can stand or fail gets the right verdict, with its cause."""

import cmath
import math
import re
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st

from verify import InputError, at_most, claim, control, enumerated, equal, less_than, log, shrunk, subset
from verify.checkers.judge import judge, replay
from verify.claims.settings import Settings

PAIR = {"a": st.floats(0, 10), "b": st.floats(0, 10)}


def run(body, given=PAIR, seed=0, **about):
    return judge(claim("test/claim", given=given, **about)(body), Settings(seed=seed))


def am_gm(a, b):
    return at_most(np.sqrt(a * b), (a + b) / 2)


def test_true_claim_survives_and_its_control_is_refuted_exactly():
    result = run(am_gm, controls=[shrunk(0.999)])
    assert (result.verdict, result.as_expected) == ("survived", True)
    assert 0.999 < result.tightness <= 1
    assert [(c.verdict, c.evidence) for c in result.controls] == [("refuted", "exact")]


def test_false_claim_is_refuted_exactly_and_shrunk():
    result = run(lambda a, b: at_most(np.sqrt(a * b), 0.49 * (a + b)))
    assert (result.verdict, result.evidence, result.found_by) == ("refuted", "exact", "search")
    assert result.counterexample.inputs == {"a": 1.0, "b": 1.0}
    assert str(result.counterexample) == "1 > 0.98"


def test_violation_below_rounding_is_found():
    result = run(lambda a, b: at_most(a + b + 1, a + b + 1 - Fraction(1, 10**40)))
    assert (result.verdict, result.evidence) == ("refuted", "exact")
    assert result.counterexample.lhs == f"{result.counterexample.rhs} + 1e-40"


@pytest.mark.parametrize("seed", range(3))
def test_climb_finds_a_narrow_violation_in_four_dimensions(seed):
    def outside_a_small_ball(a, b, c, d):
        return at_most(1, 0.9 + (a - 3.3) ** 2 + (b - 7.1) ** 2 + (c - 1.7) ** 2 + (d - 8.2) ** 2)

    # The ball is 5e-6 of the box.
    result = run(outside_a_small_ball, dict.fromkeys("abcd", st.floats(0, 10)), seed, effort=3)
    assert result.verdict == "refuted"


WIDE = {"a": st.floats(0, 1e17), "b": st.floats(0, 1)}
ONLY_BY_ROUNDING = {
    "product of roots": (lambda a, b: at_most(np.sqrt(a) * np.sqrt(b), (a + b) / 2), PAIR),
    "root squared": (lambda a, b: equal(np.sqrt(a) ** 2, a), PAIR),
    "absorbed term": (lambda a, b: equal((a + b) - a, b), WIDE),
    "cosh and sinh": (lambda a, b: equal(np.cosh(5 * a) ** 2 - np.sinh(5 * a) ** 2, 1), PAIR),
    "written tenth": (lambda a, b: at_most(a * 0.1 * 3, a * 0.3), PAIR),
    "written third": (lambda a, b: equal(a * (1 / 3), a / 3), PAIR),
    "float constant": (lambda a, b: equal(np.log(2 * (a + 1)), np.log(a + 1) + np.log(2)), PAIR),
    "strict, underflowing": (lambda a, b: less_than(0, np.exp(-100 * a)), PAIR),
    "integer division": (lambda n: equal(n / 49 * 49, n), {"n": st.integers(1, 1000)}),
    "math roots": (lambda a, b: at_most(math.sqrt(a) * math.sqrt(b), (a + b) / 2), PAIR),
    "math cosine": (lambda a, b: at_most(1 - math.cos(a), a * a / 2), PAIR),
}


@pytest.mark.parametrize("name", ONLY_BY_ROUNDING)
def test_true_claim_that_fails_only_by_rounding_survives(name):
    assert run(*ONLY_BY_ROUNDING[name]).verdict == "survived"


TOTAL_CANCELLATION = {
    "absorbed term": (lambda a, b: equal(float(a + b) - a, b), WIDE),
    "cosh and sinh": (lambda a: equal(math.cosh(a) ** 2 - math.sinh(a) ** 2, 1), {"a": st.floats(0, 300)}),
    "exp minus one": (lambda a: at_most(1, (math.exp(a) - 1) / a), {"a": st.floats(1e-30, 1)}),
    "large integers": (
        lambda n: at_most(0.4, n * (math.sqrt(n * n + 1) - n)),
        {"n": st.integers(1, 10**12)},
    ),
}


@pytest.mark.parametrize("name", TOTAL_CANCELLATION)
def test_cancellation_is_seen_through(name):
    assert run(*TOTAL_CANCELLATION[name], effort=0.2).verdict == "survived"


@pytest.mark.parametrize(("error", "verdict"), [(0, "suspect"), (1e-9, "refuted")])
def test_only_a_stated_error_lets_floats_refute(error, verdict):
    result = run(lambda a, b: at_most(cmath.sqrt(a * b).real, 0.49 * (a + b), error=error), effort=0.2)
    assert (result.verdict, result.evidence, result.as_expected) == (verdict, "float", False)
    assert re.search(
        r"cmath\.sqrt \(test_verdicts\.py, line \d+\) has no exact form", result.details["not_exact"]
    )
    assert (result.details["not_exact"] in result.reason) == (verdict == "suspect")


def test_a_suspect_can_be_expected_and_catches_a_control():
    def body(a, b, *, share=0.5):
        return at_most(cmath.sqrt(a * b).real, share * (a + b))

    guarded = run(body, controls=[shrunk(0.9)])
    assert (guarded.verdict, guarded.controls[0].verdict) == ("survived", "suspect")
    assert run(lambda a, b: body(a, b, share=0.4), effort=0.2, expect="suspect").as_expected


def test_body_that_draws_from_a_seed_is_refuted_exactly():
    def norm_is_small(seed):
        return at_most(np.linalg.norm(np.random.default_rng(seed).normal(size=(3, 3)), 2), 3)

    result = run(norm_is_small, {"seed": st.integers(0, 2**64)})
    assert (result.verdict, result.evidence, result.reason) == ("refuted", "exact", "")


def test_tie_at_the_precision_cap_is_reported():
    assert "counted as equal" in run(*ONLY_BY_ROUNDING["root squared"]).reason


def test_strict_inequality_is_refuted_by_equality():
    assert run(lambda a, b: less_than(2 * a * b, a * a + b * b)).verdict == "refuted"


def impossible(a, b):
    assume(a > 10)
    return at_most(a, 0)


def one_point(a, b):
    assume(a == b == 0)
    return at_most(a, 1)


@pytest.mark.parametrize(
    ("body", "given"),
    [
        (impossible, PAIR),
        (one_point, PAIR),
        (lambda a, b: at_most(a, 11, informative=False), PAIR),
        (lambda a, b: at_most(a, a + 1, error=2), PAIR),
        (lambda a: at_most(a, 11), {"a": st.integers(0, 10**6).filter(lambda a: a % 1_000_003 == 0)}),
        (lambda a, b: at_most(np.zeros(0), 1), PAIR),
    ],
)
def test_vacuous_claim_is_inconclusive(body, given):
    result = run(body, given, effort=0.5)
    assert result.verdict == "inconclusive"
    assert "vacuous" in result.reason


def test_small_domain_needs_no_floor():
    result = run(lambda n: at_most(n, 3), {"n": st.integers(0, 3)})
    assert (result.verdict, result.evidence, result.cases) == ("survived", "exact", 4)


def test_violation_counts_on_an_uninformative_case():
    assert run(lambda a, b: at_most(a, 5, informative=False)).verdict == "refuted"


def test_tightness_ignores_uninformative_cases():
    assert 0.49 < run(lambda a, b: at_most(a, 10, informative=a <= 5)).tightness <= 0.5


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (lambda a, b: at_most(np.sqrt(a - b), 100), "NaN"),
        (lambda a, b: at_most(np.array([0, math.nan]), 100), "NaN"),
        (lambda a, b: at_most({}[a], 1), "KeyError"),
        (lambda a, b: a <= 11, "must return at_most"),
        (lambda a, b: None, "must return at_most"),
        (lambda a, b: at_most(np.zeros(3), np.ones((3, 1))), "shapes"),
        (lambda a, b: exit(0), "SystemExit"),
    ],
)
def test_broken_body_is_an_error_that_names_the_cause_and_the_case(body, cause):
    result = run(body)
    assert result.verdict == "error"
    assert cause in result.reason
    assert "a = " in result.reason


def test_surviving_control_makes_its_claim_inconclusive():
    result = run(lambda a, b: at_most(a, 100), controls=[shrunk(0.5)])
    assert result.verdict == "inconclusive"
    assert "right side times 0.5" in result.reason


def test_control_that_raises_is_not_refuted():
    result = run(lambda a, b, *, key=0: at_most(a, [11][key]), controls=[control("no such key", key=1)])
    assert result.verdict == "inconclusive"
    assert "IndexError" in result.reason


def test_control_may_draw_other_cases():
    wider = control("a up to 12", given={"a": st.floats(0, 12)})
    assert run(lambda a: at_most(a, 10), {"a": st.floats(0, 10)}, controls=[wider]).verdict == "survived"


def test_erratum_that_stops_failing_is_not_as_expected():
    result = run(am_gm, expect="refuted")
    assert (result.verdict, result.as_expected) == ("survived", False)
    assert "expected to be refuted" in result.reason


def test_the_failing_relation_is_named():
    result = run(lambda a, b: {"fine": at_most(a, 10), "broken": at_most(np.array([0, b]), 9)})
    assert result.counterexample.label == "broken entry 1"


def test_subset():
    given = {"members": st.sets(st.integers(0, 9))}
    assert run(lambda members: subset(members, range(10)), given).verdict == "survived"
    assert str(run(lambda members: subset(members, [0, 1]), given).counterexample).endswith("2} ⊄ {0, 1}")


def test_body_cannot_spoil_the_recorded_case():
    def overwrites(x):
        total = sum(x)
        x[:] = [0] * len(x)
        return at_most(total, 5)

    result = run(overwrites, {"x": st.lists(st.integers(0, 9))})
    assert sum(result.counterexample.inputs["x"]) > 5


def test_same_seed_gives_the_same_search_whatever_is_imported(tmp_path, monkeypatch):
    def cases(seed):
        seen = []
        run(lambda a, b: seen.append((a, b)) or at_most(a, 11), seed=seed)
        return seen

    before = cases(1)
    (tmp_path / "unrelated.py").write_text(f"VALUES = {[k / 7 for k in range(70)]}")
    monkeypatch.syspath_prepend(tmp_path)
    __import__("unrelated")
    assert cases(1) == before != cases(2)


@dataclass(frozen=True)
class Interval:
    low: Fraction
    high: Fraction

    def width(self):
        return self.high - self.low


def test_record_is_rebuilt_on_replay():
    @claim("test/record", given={"span": st.builds(Interval, st.fractions(0, 1), st.fractions(0, 3))})
    def narrow(span: Interval, *, limit=2):
        return at_most(span.width(), limit)

    inputs = judge(narrow, Settings()).counterexample.inputs
    assert replay(narrow, inputs).verdict == "refuted"
    with pytest.raises(InputError, match="'limit', which is not an input"):
        replay(narrow, {**inputs, "limit": -5})


@pytest.mark.parametrize(
    ("body", "complete", "verdict"),
    [
        (lambda n: at_most(n * n, 2**n + 1), True, "proved"),
        (lambda n: at_most(n * n, 2**n + 1), False, "survived"),
        (lambda n: at_most(log(n), n - 1), True, "proved"),
        (lambda n: at_most(math.log(n), n - 1), True, "proved"),
        (lambda n: at_most(cmath.log(n).real, n - 1), True, "survived"),
        (lambda n: equal(log(n * n), 2 * log(n)), True, "survived"),
        (lambda n: at_most(n * n, 2**n), True, "refuted"),
        (lambda n: at_most(10**30 + n, 10**30 + 28), True, "refuted"),
    ],
)
def test_enumeration_proves_only_what_it_decided_exactly(body, complete, verdict):
    finite = enumerated("test/finite", cases=lambda: ({"n": n} for n in range(1, 30)), complete=complete)(
        body
    )
    assert judge(finite, Settings()).verdict == verdict


@pytest.mark.parametrize(
    ("id", "about", "cause"),
    [
        ("../up", {}, "must look like"),
        ("Mine/Upper", {}, "lower case"),
        ("a/b", {"role": "lemma"}, "role must be"),
        ("a/b", {"expect": "true"}, "expect must be"),
        ("a/b", {"control": []}, "unknown keyword"),
        ("a/b", {"uses": "a/c"}, "must be a list"),
        ("a/b", {"controls": [control("typo", facter=2)]}, "facter"),
        ("a/b", {"given": {"a": st.floats()}}, "does not match"),
        ("a/b", {"given": {"a": [1], "b": [2]}}, "Hypothesis strategy"),
    ],
)
def test_wrong_declaration_is_refused_at_once(id, about, cause):
    with pytest.raises(InputError, match=cause):
        claim(id, **{"given": PAIR, **about})(am_gm)
