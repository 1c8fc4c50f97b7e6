"""What a result carries over from its claim, and how certificates and single cases are judged."""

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
from verify.checkers.confirm import TIED, decide, in_floats, inside_hypothesis, replay
from verify.checkers.enumeration import IN_FLOATS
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
        ({"y": 7}, Settings(), "refuted", ("error", None, "inputs do not fit test/claim")),
    ],
)
def test_a_stored_certificate(stored, settings, expect, found, tmp_path, monkeypatch):
    monkeypatch.setattr(
        judging, "stored_path", lambda claim: tmp_path / claim.id.replace("test/claim", "c.json")
    )
    if stored:
        (tmp_path / "c.json").write_text(json.dumps({"format": 1, "id": "test/claim", "inputs": stored}))
    result = judge(over(3, expect=expect)(lambda x: at_most(x, 2)), settings)
    assert (result.verdict, result.found_by) == found[:2]
    assert found[2] in result.reason
    if result.counterexample:
        assert result.counterexample.inputs == (stored if result.found_by == "stored" else {"x": 3})


def positive(x):
    assume(x > 0)
    return at_most(x, 1)


def positive_in_floats(x):
    math.cos(x)
    return positive(x)


def cancelling(x):
    return at_most(1, (math.exp(x) - 1) / x)


@pytest.mark.parametrize(
    ("body", "x", "state", "evidence", "note"),
    [
        (positive, 1, "holds", "exact", ""),
        (positive, 2, "violated", "exact", ""),
        (positive, -1, "outside", "exact", ""),
        (positive_in_floats, -1.5, "outside", "exact", ""),
        (positive_in_floats, 2.5, "violated", "float", "the body cannot take exact numbers: "),
        (
            positive_in_floats,
            1 + 1e-12,
            "holds",
            "float",
            "violations of the size of rounding were set aside",
        ),
        (cancelling, 1e-17, "unclear", "float", "the body cannot take exact numbers: "),
        (lambda x: at_most(x, math.log(23)), 3, "holds", "float", ""),
        (lambda x: at_most(x, math.log(23)), 4, "violated", "float", "a rounded float entered the exact run"),
        (lambda x: at_most(3.0, 2.0), 0, "violated", "float", "a rounded float entered the exact run"),
        (lambda x: at_most(x, 2.0), 3, "violated", "exact", ""),
        (lambda x: at_most(x, 1, error=0.5), 2, "violated", "float", "a rounded float entered the exact run"),
        (lambda x: equal(log(x * x), 2 * log(x)), 3, "holds", "exact", TIED),
        (lambda x: at_most(log(x), 1), -1, "unclear", "exact", "exact arithmetic could not decide it: "),
    ],
)
def test_one_case_is_decided(body, x, state, evidence, note):
    decision = inside_hypothesis(lambda: decide(body, {"x": x}))
    assert (decision.state, decision.evidence) == (state, evidence)
    assert decision.note.startswith(note)
    assert bool(decision.note) == bool(note)
    if state == "violated":
        assert decision.refutation({"x": x}).reason == decision.note


@pytest.mark.parametrize(
    ("body", "x", "reason"),
    [
        (positive, -1, "these inputs do not meet the claim's hypotheses"),
        (positive_in_floats, 1 + 1e-12, "the claim holds on these inputs up to rounding"),
        (cancelling, 1e-17, "these inputs may be a violation, but the body cannot take exact numbers"),
    ],
)
def test_a_replay_that_refutes_nothing_says_why(body, x, reason):
    outcome = replay(body, {"x": x})
    assert outcome.verdict == "inconclusive"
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
        (lambda x: at_most(math.log(x), x), f"not a proof: {IN_FLOATS}"),
        (lambda x: equal(log(x * x), 2 * log(x)), f"not a proof: {TIED}"),
    ],
)
def test_an_enumeration_says_why_it_is_no_proof(body, reason):
    result = judge(over(3, complete=True)(body), Settings())
    assert (result.verdict, result.expected, result.reason) == ("survived", "proved", reason)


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
