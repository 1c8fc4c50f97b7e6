"""What a result carries over from its claim, and how certificates and single cases are judged."""

import cmath
import json
import math
from fractions import Fraction

import numpy as np
import pytest
from engine.listed import over
from hypothesis import assume
from hypothesis import strategies as st

from verify import InputError, at_most, claim, control, enumerated, equal, log, shrunk
from verify.checkers import judge as judging
from verify.checkers.confirm import (
    COMPUTED,
    TIED,
    WITHIN_ERROR,
    Case,
    decide,
    in_floats,
    inside_hypothesis,
    replay,
)
from verify.checkers.judge import judge
from verify.claims.settings import Settings


def test_a_result_describes_its_claim():
    about = {"role": "repair", "latex": "x", "conditions": ["c"], "uses": ["a/b"], "repairs": "a/c"}

    @over(1, 4, controls=[shrunk(0.5)], **about)
    def small(x):
        """Said.

        Explained.
        """
        return at_most(x, 5)

    result = judge(small, Settings())
    assert (result.id, result.statement, result.explanation) == ("test/claim", "Said.", "Explained.")
    assert {key: getattr(result, key) for key in about} == about | {"conditions": ("c",), "uses": ("a/b",)}
    assert (result.expected, result.evidence, result.cases, result.informative) == (
        "survived",
        "exhaustive",
        2,
        2,
    )
    assert 0 < result.seconds < 600
    [refuted] = result.controls
    assert (refuted.name, refuted.verdict, refuted.found_by) == ("right side times 0.5", "refuted", "search")


@pytest.mark.parametrize(
    ("knob", "ending"),
    [(9, "(survived), so this attack may be unable to fail"), (math.nan, "(error): FloatingPointError")],
)
def test_a_control_that_is_not_refuted_says_why(knob, ending):
    declared = over(1, complete=True, controls=[control("c", cap=knob)])(lambda x, *, cap=2: at_most(x, cap))
    result = judge(declared, Settings())
    assert result.verdict == "inconclusive"
    assert result.reason.startswith(f"the control 'c' was not refuted {ending}".replace("survived", "proved"))


@pytest.mark.parametrize(("factor", "verdict"), [(0.5, "refuted"), (2, "proved")])
def test_shrunk_multiplies_each_entry_of_a_list(factor, verdict):
    declared = over(4, complete=True, controls=[shrunk(factor)])(lambda x: at_most([x, 1], [5, 9]))
    assert judge(declared, Settings()).controls[0].verdict == verdict


def test_shrunk_can_single_out_one_relation():
    controls = [shrunk(0.9, only=label) for label in ("tight", "loose", "typo")]
    declared = over(4, controls=controls)(lambda x: {"tight": at_most(x, 4), "loose": at_most(x, 9)})
    tight, loose, typo = judge(declared, Settings()).controls
    assert (tight.name, tight.verdict, loose.verdict) == (
        "tight: right side times 0.9",
        "refuted",
        "survived",
    )
    assert "no relation has the label 'typo'" in typo.reason


def test_a_refuted_claim_runs_no_control():
    assert judge(over(3, controls=[shrunk(0.5)])(lambda x: at_most(x, 2)), Settings()).controls == ()


def test_a_failure_outside_the_body_is_an_error():
    result = judge(enumerated("test/claim", cases=lambda: 1 / 0)(lambda x: at_most(x, 2)), Settings())
    assert result.verdict == "error"
    assert "ZeroDivisionError" in result.reason


@pytest.mark.parametrize(
    ("stored", "settings", "expect", "found"),
    [
        ({"x": 7}, Settings(), "refuted", ("refuted", "stored", "")),
        ({"x": 7}, Settings(fresh=True), "refuted", ("refuted", "search", "")),
        ({"x": 0}, Settings(), None, ("refuted", "search", "")),
        (None, Settings(), "refuted", ("refuted", "search", "")),
        (
            {"x": 1},
            Settings(),
            "refuted",
            ("inconclusive", None, "c.json no longer refutes it: the claim holds"),
        ),
        ({"x": 8}, Settings(), "refuted", ("refuted", "search", "")),
        ({"y": 7}, Settings(), "refuted", ("error", None, "inputs do not fit test/claim")),
    ],
)
def test_a_stored_certificate(stored, settings, expect, found, tmp_path, monkeypatch):
    monkeypatch.setattr(
        judging, "stored_path", lambda claim: tmp_path / claim.id.replace("test/claim", "c.json")
    )
    if stored:
        (tmp_path / "c.json").write_text(json.dumps({"format": 1, "id": "test/claim", "inputs": stored}))
    result = judge(over(1, 3, 7, expect=expect)(lambda x: at_most(x, 2)), settings)
    assert (result.verdict, result.found_by) == found[:2]
    assert found[2] in result.reason
    if result.counterexample:
        assert result.counterexample.inputs == (stored if result.found_by == "stored" else {"x": 3})


def positive(x):
    assume(x > 0)
    return at_most(x, 1)


def positive_in_floats(x):
    cmath.cos(x)
    return positive(x)


def cancelling(x):
    return at_most(1, (cmath.exp(x).real - 1) / x)


@pytest.mark.parametrize(
    ("body", "x", "state", "evidence", "doubt"),
    [
        (positive, 1, "holds", "exact", ""),
        (positive, 2, "refuted", "exact", ""),
        (positive, 2.5, "refuted", "exact", ""),
        (positive, -1, "outside", "exact", ""),
        (positive, 1 + 1e-12, "holds", "exact", COMPUTED),
        (positive_in_floats, -1.5, "outside", "float", "cmath.cos"),
        (positive_in_floats, 2.5, "suspect", "float", "cmath.cos"),
        (positive_in_floats, 1 + 1e-12, "unknown", "float", "cmath.cos"),
        (cancelling, 1e-17, "suspect", "float", "cmath.exp"),
        (lambda x: at_most(x, math.log(23)), 3, "holds", "exact", ""),
        (lambda x: at_most(x, math.log(23)), 4, "refuted", "exact", ""),
        (lambda x: at_most(3.0, 2.0), 0, "refuted", "exact", ""),
        (lambda x: at_most(x, 1, error=0.5), 2, "refuted", "exact", ""),
        (lambda x: at_most(x, 1, error=1), 2, "holds", "exact", WITHIN_ERROR),
        (lambda x: equal(log(x * x), 2 * log(x)), 3, "holds", "exact", TIED),
        (lambda x: at_most(int(log(x * x) == 2 * log(x)), 0), 3, "suspect", "exact", TIED),
        (lambda x: [equal(log(x * x), 2 * log(x)), at_most(x, 2)], 3, "refuted", "exact", ""),
        (lambda x: at_most(1 / np.array([x]), 1), 0, "unknown", "float", "exact arithmetic could not decide"),
    ],
)
def test_one_case_is_decided(body, x, state, evidence, doubt):
    decision = inside_hypothesis(lambda: decide(body, Case({"x": x})))
    assert (decision.state, decision.evidence) == (state, evidence)
    assert decision.doubt.startswith(doubt)
    assert bool(decision.doubt) == bool(doubt)


@pytest.mark.parametrize(
    ("body", "x", "verdict", "reason"),
    [
        (positive, -1, "inconclusive", "these inputs do not meet the claim's hypotheses"),
        (positive_in_floats, 1 + 1e-12, "inconclusive", "floats show no violation beyond rounding"),
        (cancelling, 1e-17, "suspect", "no exact run bears it out: cmath.exp (test_judging.py, line"),
    ],
)
def test_a_replay_that_refutes_nothing_says_why(body, x, verdict, reason):
    outcome = replay(body, Case({"x": x}))
    assert outcome.verdict == verdict
    assert outcome.reason.startswith(reason)


def test_a_body_gets_its_own_copy_of_nested_inputs():
    def spoils(x):
        x["rows"][0][:] = 0
        return at_most(Fraction(1), 2)

    inputs = {"x": {"rows": [np.ones(2)]}}
    in_floats(spoils, inputs)
    assert inputs["x"]["rows"][0].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (lambda x: at_most(cmath.log(x).real, x), "not a proof: cmath.log (test_judging.py, line"),
        (lambda x: equal(log(x * x), 2 * log(x)), f"not a proof: {TIED}"),
    ],
)
def test_an_enumeration_says_why_it_is_no_proof(body, reason):
    result = judge(over(3, complete=True)(body), Settings())
    assert (result.verdict, result.expected) == ("survived", "proved")
    assert result.reason.startswith(reason)


def test_an_enumeration_stops_at_its_first_violation():
    result = judge(over(1, 3, 4)(lambda x: at_most(x, 2)), Settings())
    assert (result.cases, result.informative, result.counterexample.inputs) == (2, 2, {"x": 3})


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: enumerated("a/b", cases=[{"x": 1}]), "a/b: cases must be a function"),
        (lambda: claim("a/b", given=[1]), "a/b: given must map"),
        (
            lambda: claim("a/b", given={"x": st.none()})(lambda x=1: x),
            "a/b: 'x' is drawn, so it takes no default",
        ),
    ],
)
def test_a_wrong_declaration_names_its_claim(declare, message):
    with pytest.raises(InputError, match=message):
        declare()
