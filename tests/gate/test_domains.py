"""What a case means, and in which domain a certificate counts."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest
from gate.files import declared, judged
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from verify.checkers.confirm import UNCHECKED
from verify.checkers.domain import contains
from verify.checkers.judge import judge, replay
from verify.claims.certificates import store_certificate, stored_path
from verify.claims.loading import load_claims
from verify.claims.settings import Settings

COMPOSITES = """
@st.composite
def ranks(draw):
    n = draw(st.integers(95, 100))
    return n, math.ceil((1 - 0.45) * (n + 1))

@st.composite
def splits(draw):
    n, share = draw(st.integers(85, 95)), draw(st.sampled_from([0.5, 0.7]))
    return share, n, int(share * n)

@st.composite
def gram(draw):
    a = draw(arrays(float, 3, elements=st.floats(-9, 9)))
    return np.outer(a, a)

@st.composite
def triangle(draw):
    while True:
        x, y = draw(st.floats(0, 1)), draw(st.floats(0, 1))
        if x + y <= 1:
            return x, y

def sized(n):
    assume(n != 3)
    return arrays(float, n, elements=st.floats(0, 0.1)).filter(lambda x: x @ np.ones(n) < 1)
"""
# True claims on which a strategy's own rounding makes a violation.
ROUNDED = [
    ("st.floats(0.3, 1)", "at_most(3, 10 * x)"),
    ("st.floats(1 / 3, 1)", "at_most(1, 3 * x)"),
    ("st.floats(min_value=0)", "less_than(x, x + 1)"),
    ("st.sampled_from(np.linspace(0, 1, 11).tolist())", "equal(10 * x, math.ceil(10 * x))"),
    ("st.just(0.1 + 0.2)", "at_most(math.ceil(10 * x), 3)"),
    ("st.sampled_from([math.exp(-800), 0.5])", "less_than(0, x)"),
    ("st.sampled_from([0.1, 0.2]).filter(lambda p: 3 * p > 0.3)", "at_most(0.2, x)"),
    ("st.floats(-99, 99).map(special.expit)", "less_than(x, 1)"),
    ("st.integers(1, 99).map(lambda k: 1 - 0.5**k)", "less_than(x, 1)"),
    ("st.integers(1, 9).map(lambda k: Fraction(k / 10))", "equal(10 * x % 1, 0)"),
    (
        "st.lists(st.floats(1e-30, 1), min_size=2).map(lambda w: np.array(w) / sum(w))",
        "less_than(x.max(), 1)",
    ),
    (
        "arrays(float, 3, elements=st.floats(1e9, 2e9)).map(lambda x: x - x.mean())",
        "equal(x[0] + x[1], -x[2])",
    ),
    ("ranks()", "less_than(x[1], 0.55 * (x[0] + 1) + 1)"),
    ("st.integers(1, math.ceil(0.28 * 25))", "at_most(x, 7)"),
    ("st.just(25).flatmap(lambda n: st.tuples(st.integers(0, math.ceil(0.28 * n))))", "at_most(x[0], 7)"),
    ("st.sampled_from([n for n in range(30) if 0.28 * n > 7])", "at_most(26, x)"),
    ("st.integers(0, 25).map(lambda n: (n, math.ceil(0.28 * n + special.j1(0))))", "at_most(x[1], 7)"),
    ("splits()", "at_most(x[0] * x[1] - x[2], 0.9)"),
    ("st.fractions(1 / 3, 1)", "at_most(1, 3 * x)"),
    ("gram()", "at_most(np.linalg.matrix_rank(x), 1)"),
    ("triangle()", "at_most(x[0] + x[1], 1)"),
    ("st.dictionaries(st.integers(0, 3), st.floats(0, 0.1), min_size=1)", "at_most(max(x.values()), 0.1)"),
    ("st.lists(st.floats(0, 0.1), min_size=1).flatmap(st.permutations)", "at_most(max(x), 0.1)"),
    ("st.integers(1, 5).flatmap(sized)", "at_most(x.sum(), len(x) / 10)"),
    (
        "st.integers(1, 9).flatmap(lambda n: st.tuples(st.just(n), st.floats(0, 1 / n)))",
        "at_most(x[0] * x[1], 1)",
    ),
]


def searched(strategy, relation, **about):
    keywords = "".join(f", {name}={value!r}" for name, value in {"effort": 0.5, **about}.items())
    head = f'@claim("t/c", given={{"x": {strategy}}}{keywords})'
    return f"{COMPOSITES}\n{head}\ndef body(x):\n    return {relation}"


@pytest.mark.parametrize(("strategy", "relation"), ROUNDED)
def test_a_strategys_rounding_refutes_nothing(strategy, relation, tmp_path):
    assert judged(tmp_path, searched(strategy, relation)).verdict == "survived"


@pytest.mark.parametrize(
    ("strategy", "relation"),
    [
        ("st.floats(0.3, 1)", "less_than(3, 10 * x)"),
        ("st.integers(0, 8).map(lambda k: k / 8)", "less_than(x, 1)"),
        ("st.floats(45, 50)", "at_most(1 - stats.norm.cdf(x), 0.9995 * stats.norm.pdf(x) / x)"),
        (
            "st.lists(st.floats(0.1, 1), min_size=2).map(lambda w: np.array(w) / sum(w))",
            "at_most(x @ x, 0.5)",
        ),
        ("gram()", "at_most(np.trace(x), 2 * x.max())"),
        ("ranks()", "at_most(x[1], 55)"),
        ("arrays(float, 2, elements=st.integers(0, 3))", "less_than(x[0] / 10 + x[1] / 10, 0.6)"),
        ("st.integers(1, 5).flatmap(sized)", "at_most(x.sum(), 0.45)"),
        (
            "st.integers(1, 5).flatmap(lambda n: st.tuples(*[st.floats(0, 0.1)] * n))",
            "less_than(sum(x), 0.5)",
        ),
    ],
)
def test_a_real_violation_is_still_refuted_and_replays(strategy, relation, tmp_path):
    claim = declared(tmp_path, searched(strategy, relation))
    result = judge(claim, Settings())
    assert (result.verdict, result.evidence) == ("refuted", "exact")
    assert replay(claim, result.counterexample.inputs).verdict == "refuted"


def test_a_strict_bound_that_ties_on_the_edge_of_a_computed_domain_is_suspect(tmp_path):
    claim = declared(tmp_path, searched("gram()", "less_than(0, np.trace(x))"))
    result = judge(claim, Settings())
    assert result.verdict == replay(claim, result.counterexample.inputs).verdict == "suspect"


@pytest.mark.parametrize(
    ("cases", "relation", "verdict"),
    [
        ("range(int(0.29 * 100) + 1)", "at_most(x, 28)", "refuted"),
        ("range(math.ceil(0.28 * 25) + 1)", "at_most(x, 7)", "proved"),
        ("np.arange(1, 1.3, 0.1)", "at_most(x, 1.2)", "proved"),
        ("[p for p in (0.1, 0.2) if p + 0.1 <= 0.3]", "at_most(x, 0.1)", "refuted"),
        ("[1 - 0.5**k for k in range(70)]", "less_than(x, 1)", "proved"),
        ("[int(0.7 * 90) + int(special.j1(0))]", "less_than(x, 63)", "refuted"),
        ("special.j0([0, 1])", "at_most(x, 2)", "proved"),
        ("special.j0([0, 1])", "at_most(x, 1)", "survived"),
    ],
)
def test_a_list_of_cases_is_the_one_that_its_source_spells(cases, relation, verdict, tmp_path):
    head = f'@enumerated("t/c", cases=lambda: ({{"x": x}} for x in {cases}), complete=True)'
    claim = declared(tmp_path, f"{head}\ndef body(x):\n    return {relation}")
    result = judge(claim, Settings())
    assert result.verdict == verdict
    assert verdict != "refuted" or replay(claim, result.counterexample.inputs).verdict == "refuted"


@dataclass
class Pair:
    a: float
    b: int


UNIT = st.floats(0, 1)
STRATEGIES = [
    (UNIT, -0.5),
    (st.floats(0, 1, width=32), 2.0),
    (st.floats(0, 1, exclude_min=True), 0.0),
    (st.integers(1, 5), 1.5),
    (st.booleans(), 2),
    (st.fractions(0, 1), Fraction(3, 2)),
    (st.sampled_from(["a", "b"]), "c"),
    (st.sampled_from(range(9)), 9),
    (st.none() | UNIT, math.inf),
    (UNIT.filter(lambda x: x * x < 0.5), 0.9),
    (st.lists(UNIT, max_size=2), [0.0] * 3),
    (st.lists(UNIT, unique=True), [0.5, 0.5]),
    (st.sets(st.integers(0, 3)), {4}),
    (st.lists(UNIT, min_size=1).map(np.array), np.array([2.0])),
    (st.tuples(UNIT, st.integers(0)), (0.5, -1)),
    (arrays(float, 2, elements=UNIT), np.zeros(3)),
    (arrays(float, 2, elements=st.integers(0, 3)), np.full(2, 0.5)),
    (arrays(int, 2, elements=st.booleans()), np.full(2, 2)),
    (arrays(complex, 2, elements=UNIT), np.full(2, 1j)),
    (st.integers(1, 3).flatmap(lambda n: st.lists(st.integers(0, n), min_size=n, max_size=n)), [2]),
    (st.builds(Pair, UNIT, b=st.integers(0)), Pair(0.5, -1)),
]


@pytest.mark.parametrize(("strategy", "outsider"), STRATEGIES, ids=lambda x: repr(x)[:30])
@settings(max_examples=20)
@given(st.data())
def test_a_domain_holds_what_it_draws_and_no_outsider(strategy, outsider, data):
    assert contains(strategy, data.draw(strategy)) is True
    assert contains(strategy, outsider) is False


def test_replay_checks_membership_or_says_that_it_did_not(tmp_path):
    plain = declared(tmp_path / "a", searched("st.integers(0, 9)", "at_most(x, 9)"))
    assert replay(plain, {"x": 10}).reason == "these inputs are outside the claim's domain"
    mapped = declared(tmp_path / "b", searched("st.integers(0, 9).map(abs)", "at_most(x, 9)"))
    outcome = replay(mapped, {"x": 10})
    assert (outcome.verdict, outcome.reason) == ("refuted", UNCHECKED)


ERRATUM = """
LIMIT = {limit}
def capped(k):
    return min(k, LIMIT)

@claim("t/c", given={{"x": st.integers(0, 99).map(lambda k: capped(k))}}, expect="refuted")
def body(x):
    return at_most(x, 20)  # {comment}
"""


@pytest.mark.parametrize(
    ("limit", "comment", "expected"),
    [(50, "edited", ("refuted", "stored")), (60, "", ("refuted", "search")), (20, "", ("survived", None))],
)
def test_a_stored_certificate_counts_only_in_its_own_domain(limit, comment, expected, tmp_path):
    found = judged(tmp_path / "before", ERRATUM.format(limit=50, comment=""))
    claim = declared(tmp_path / "after", ERRATUM.format(limit=limit, comment=comment))
    store_certificate(found, claim)
    result = judge(claim, Settings())
    assert (result.verdict, result.found_by) == expected


@pytest.mark.parametrize("claim", [c for c in load_claims() if stored_path(c).exists()], ids=lambda c: c.id)
def test_a_bundled_certificate_replays_in_its_domain(claim):
    result = judge(claim, Settings())
    assert (result.verdict, result.evidence, result.found_by) == ("refuted", "exact", "stored")


@pytest.mark.parametrize(
    ("head", "relation", "verdict"),
    [
        ("tail_claim('t/c', probability=0.01, n=25)", "at_most(math.ceil(0.28 * n), 7)", "suspect"),
        ("tail_claim('t/c', probability=0.01, n=26)", "at_most(math.ceil(0.28 * n), 7)", "refuted"),
        (
            "tail_claim('t/c', probability=0.01, n=25)",
            "at_most(math.ceil(0.28 * n), 7 + special.j1(0))",
            "suspect",
        ),
        (
            "tail_claim('t/c', probability=0.01, n=26)",
            "at_most(math.ceil(0.28 * n), 7 + special.j1(0))",
            "refuted",
        ),
        ("tail_claim('t/c', probability=0.01, n=math.ceil(0.28 * 25))", "at_most(n, 7)", "suspect"),
        ("tail_claim('t/c', probability=0.01, n=1)", "less_than(special.stdtr(99, 50), 1)", "suspect"),
        (
            "tail_claim('t/c', probability=0.01, n=25)",
            "at_most(math.ceil(0.28 * n), 7 + stats.beta.rvs(1, 9, random_state=rng))",
            "suspect",
        ),
        (
            "tail_claim('t/c', probability=0.01, n=5)",
            "at_most(np.linalg.matrix_rank(rng.multivariate_normal([0, 0], [[1, 3], [3, 9]], n)), 1)",
            "suspect",
        ),
        ("tail_claim('t/c', probability=0.01, n=1)", "less_than(0, rng.gamma(0.001))", "suspect"),
        (
            "mean_claim('t/c', n=25, within=9)",
            "at_most(rng.binomial(math.ceil(0.28 * n), 0.5), 3.5)",
            "suspect",
        ),
        (
            "mean_claim('t/c', n=26, within=9)",
            "at_most(rng.binomial(math.ceil(0.28 * n), 0.5), 3.5)",
            "refuted",
        ),
    ],
)
def test_a_statistical_rejection_that_rounding_causes_is_suspect(head, relation, verdict, tmp_path):
    assert judged(tmp_path, f"@{head}\ndef body(rng, n):\n    return {relation}").verdict == verdict
