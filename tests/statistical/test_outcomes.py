"""Statistical outcomes on given replicates, against figures worked out apart."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from verify import InputError, at_most, control, equal, less_than, shrunk, subset
from verify.checkers.judge import judge, replay
from verify.checkers.statistical.bounds import Mean, Tail
from verify.checkers.statistical.rate import Rate
from verify.checkers.statistical.sampling import Reader, divide, measure
from verify.checkers.statistical.study import judge_study, readers_of
from verify.claims.settings import Settings
from verify.statistical import Asymptote, faster, mean_claim, rate_claim, tail_claim


@pytest.mark.parametrize(
    ("returned", "failed"),
    [
        (at_most(1, 1), 0),
        (less_than(1, 1), 1),
        (less_than(1, 2), 0),
        (at_most([1, 3], 2), 1),
        ([at_most(3, 2), at_most(1, 2)], 1),
    ],
)
def test_a_replicate_fails_a_tail_if_any_inequality_does(returned, failed):
    assert Tail(0.1).read(returned) == (failed,)


@pytest.mark.parametrize(
    ("test", "returned", "message"),
    [
        (Tail(0.1), equal(1, 1), "takes the relations <= and <, not ="),
        (Tail(0.1), subset([], []), "not ⊆"),
        (Tail(0.1), at_most(1, 2, error=1), "neither `informative` nor `error`"),
        (Tail(0.1), at_most(1, 2, informative=False), "neither `informative` nor `error`"),
        (Tail(0.1), at_most(1, math.nan), "NaN or empty"),
        (Tail(0.1), at_most([], 1), "NaN or empty"),
        (Tail(0.1), at_most(1, []), "NaN or empty"),
        (Mean(1), less_than(1, 2), "takes the relations <= and =, not <"),
        (Mean(1), [at_most(1, 2)] * 2, "one relation"),
        (Mean(1), at_most(1, math.inf), "the sides are 1 and inf"),
        (Mean(1), at_most(1, 2.5), "the sides 1 and 2.5 are not within 1"),
        (Mean(1), equal(2.5, 1), "not within 1"),
        (Mean(None), equal(1, 1), "needs `within`"),
        (Mean(None), at_most(0, 0), "needs `within`"),
        (Mean(None), at_most(-0.5, 1), "needs `within`"),
        *(
            (Rate(0, 0, None), x, "must return one number")
            for x in (np.ones(2), np.True_, "1", at_most(1, 2))
        ),
    ],
)
def test_what_a_test_cannot_read(test, returned, message):
    with pytest.raises((TypeError, ValueError), match=message):
        test.read(returned)


def test_what_a_mean_can_read():
    assert Mean(None).read(at_most(0, 0.5)) == (0, 0.5, False)
    assert Mean(1).read(at_most(9, 1)) == (9, 1, False)
    assert Mean(1).read(equal(1, 2)) == (1, 2, True)
    assert Rate(0, 0, None).read(Fraction(1, 2)) == (0.5,)


@pytest.mark.parametrize(
    ("failures", "verdict", "tightness", "opening"),
    [
        (0, "survived", 0, "consistent with"),
        (6, "survived", 1, "consistent with"),
        (7, "refuted", 3.5, "not consistent with"),
    ],
)
def test_a_tails_outcome(failures, verdict, tightness, opening):
    # Of 20 replicates at 0.1, six or more fail with chance 0.0113, and seven with 0.0024.
    outcome = Tail(0.1).outcome({5: (np.arange(20) < failures).astype(float)[:, None]}, 0.01, "toys")
    assert (outcome.verdict, outcome.tightness) == (verdict, pytest.approx(tightness))
    seen = f"{failures} of 20 replicates failed, and 7 would reject"
    assert outcome.reason == f"{opening} a probability of at most 0.1 on toys: {seen}"
    figures = {
        "n": 5,
        "failures": failures,
        "replicates": 20,
        "claimed": 0.1,
        "rejecting": 7,
        "family": "toys",
    }
    assert outcome.details == {"tail": figures}


@pytest.mark.parametrize(("count", "verdict"), [(6, "inconclusive"), (7, "refuted")])
def test_a_tail_needs_enough_replicates_to_reject(count, verdict):
    outcome = Tail(0.5).outcome({5: np.ones((count, 1))}, 0.01, "toys")
    assert (outcome.verdict, outcome.details["tail"]["rejecting"]) == (verdict, 7)
    assert outcome.reason.startswith("underpowered: 6 of 6") == (verdict == "inconclusive")


@pytest.mark.parametrize(
    ("rows", "tightness", "reason"),
    [
        (
            [[1, 3, 0], [3, 7, 0]],
            0.4,
            "E lhs ≤ E rhs on toys: 2 replicates average 2 against 5, with standard error 1",
        ),
        ([[0, 0.5, 0]] * 2, 0, "average 0 against 0.5"),
        ([[0, 0, 0]] * 2, None, "average 0 against 0"),
        ([[-1, 1, 0]] * 2, None, "average -1 against 1"),
        ([[1, 2, 1], [2, 1.5, 1]], None, "E lhs = E rhs"),
    ],
)
def test_a_means_outcome(rows, tightness, reason):
    outcome = Mean(4).outcome({5: np.array(rows, float)}, 0.01, "toys")
    assert (outcome.verdict, outcome.tightness) == ("survived", tightness)
    assert reason in outcome.reason


@pytest.mark.parametrize("both_ways", [False, True])
def test_a_means_score_is_the_log_of_its_average_wealth_times_the_level(both_ways):
    stakes = [0.99, 0.5, 0.25, 0.12, 0.06, 0.03, 0.01]
    stakes += [-stake for stake in stakes] * both_ways
    wealth = np.mean([(1 + stake / 2) * (1 - stake / 4) for stake in stakes])
    rows = np.array([[3.0, 1, both_ways], [0, 1, both_ways]])
    assert Mean(4).score({5: rows}, 0.01) == pytest.approx(math.log(wealth * 0.01))


def ladder(means, error, counts=(10, 20)):
    """Rungs at n = 10 and 100 with these means, and this standard error relative to them."""
    return {
        n: mean * (1 + error * math.sqrt(count - 1) * np.resize([1, -1], (count, 1)))
        for n, mean, count in zip((10, 100), means, counts, strict=True)
    }


def test_a_rates_figures():
    outcome = Rate(-0.5, 0, None).outcome(ladder([8, 0.8], 0.02), 0.001, "toys")
    error = 0.02 * math.sqrt(2) / math.log(10)
    reach = stats.t.isf(0.001, 9) * error
    expected = {
        "n": [10, 100],
        "mean": [8, 0.8],
        "standard_error": [0.16, 0.016],
        "slope": -1,
        "interval": [-1 - reach, -1 + reach],
        "constant": 8 * math.sqrt(10),
        "detectable_excess": 0.15 + reach + stats.norm.ppf(0.9) * error,
    }
    for name, value in expected.items():
        assert outcome.details["rate"][name] == pytest.approx(value, rel=1e-5)
    assert outcome.reason == (
        "consistent with O(n^-0.5) with log power 0 on toys: slope -1.00 in [-1.05, -0.95] "
        "for n = 10 to 100, constant 25.3; an excess exponent of 0.22 would be detected"
    )


@pytest.mark.parametrize(
    ("miss", "verdict"),
    [(0.33, "refuted"), (-0.33, "refuted"), (0.34, "inconclusive"), (-0.34, "inconclusive")],
)
def test_an_asymptote_may_be_missed_by_a_quarter_beyond_the_noise(miss, verdict):
    # The noise allows 4.297 * 0.02 = 0.086.
    rate = Rate(-2, 0, Asymptote(800 * math.exp(miss), -1, "why"))
    outcome = rate.outcome(ladder([80, 8], 0.02), 0.001, "toys")
    assert outcome.verdict == verdict
    assert "ast rung is 800 n^-1" in outcome.reason
    assert ("far from the stated limit" in outcome.reason) == (verdict == "inconclusive")


def test_a_rung_with_no_positive_mean_is_named():
    assert (
        "the mean at n = 100 is not" in Rate(0, 0, None).outcome(ladder([1, -1], 0.02), 0.001, "toys").reason
    )


def test_a_control_faces_its_own_exponent_and_no_asymptote():
    erratum = Rate(-1, 2, Asymptote(1, 0, "why"))
    assert [erratum.against(each) for each in (control("c"), faster(0.5))] == [
        Rate(-1, 2, None),
        Rate(-1.5, 2, None),
    ]
    assert faster(0.5).name == "exponent lower by 0.5"


def uniform(rng, n):
    return rng.random()


def test_a_result_counts_its_replicates_and_names_each_family():
    def doubled(rng, n):
        return 2 * rng.random()

    doubled.family = "doubles"
    about = {"given": uniform, "family": "units", "controls": [control("wider", given=doubled)]}
    declared = tail_claim("t/t", probability=0.1, n=3, replicates=100, **about)(lambda x: at_most(x, 0.95))
    result = judge(declared, Settings(false_alarm=0.01))
    assert (result.as_expected, result.cases, result.informative) == (True, 100, 100)
    assert [each.details["tail"]["family"] for each in (result, *result.controls)] == ["units", "doubles"]
    outcome = replay(declared, {"x": 1})
    assert (outcome.verdict, "no single case" in outcome.reason) == ("inconclusive", True)


def test_a_study_measures_each_control_as_altered():
    declared = tail_claim("t/t", probability=0.1, n=3, given=uniform, controls=[shrunk(0.5)])(
        lambda x: at_most(x, 0.95)
    )
    [result] = judge_study([declared], Settings(), measure(readers_of([declared], Settings())))
    assert (result.verdict, result.controls[0].verdict) == ("survived", "refuted")


def test_a_rate_has_no_logarithm_by_default():
    assert rate_claim("t/r", exponent=0)(lambda rng, n: 1).method.test.log_power == 0


def test_replicates_grow_like_the_squared_quantile():
    declared = mean_claim("t/m", n=5)(lambda rng, n: at_most(0, 1))
    expected = 1000 * (stats.norm.ppf(1e-9) / stats.norm.ppf(1e-5)) ** 2
    assert declared.method.plan(Settings(false_alarm=1e-9)) == {5: math.ceil(expected)}


def test_blocks_cover_every_replicate_once_with_the_largest_n_first():
    readers = [Reader(uniform, 0, plan, lambda x: (x,)) for plan in ({2: 5, 9: 1}, {2: 3})]
    blocks = [(block.n, block.readers, block.replicates) for block in divide(readers, 2)]
    assert blocks == [(9, (0,), range(1)), (2, (0, 1), range(3)), (2, (0, 1), range(3, 5))]
    first, second = measure(readers)
    assert (list(first), len(np.unique(first[2]))) == ([2, 9], 5)
    assert second[2].tolist() == first[2][:3].tolist()


def test_one_reader_that_fails_does_not_stop_another():
    failing, sound = (Reader(uniform, 0, {2: 5}, read) for read in (lambda x: 1 / 0, lambda x: (x,)))
    failure, rungs = measure([failing, sound])
    assert failure.endswith(", in replicate 0 at n = 2")
    assert rungs[2].shape == (5, 1)


@pytest.mark.parametrize(
    ("declare", "keywords", "message"),
    [
        *((mean_claim, {"n": 1, "within": x}, "within must be") for x in (0, math.inf, "1")),
        *((mean_claim, {"n": n}, "n must be") for n in (0, 1.5)),
        *((mean_claim, {"n": 1, "replicates": k}, "replicates must be") for k in (7, 10**7 + 1, 9.0)),
        (mean_claim, {"n": 1, "given": 3}, "given must be"),
        (mean_claim, {"n": 1, "controls": None}, "controls must be a list"),
        (mean_claim, {"n": 1, "given": uniform}, "the function must take"),
        (mean_claim, {"n": 1, "controls": [faster(1)]}, r"faster\(...\) is for rates"),
        (tail_claim, {"n": 0, "probability": 0.5}, "n must be"),
        *((tail_claim, {"n": 1, "probability": p}, "probability must") for p in (0, "0.5")),
        *((rate_claim, {"exponent": 0, "ladder": x}, "ladder must") for x in ([1, 2], [2, 2, 3], [2, 2.5])),
        (rate_claim, {"exponent": 0, "log_power": None}, "exponent and log_power"),
        (rate_claim, {"exponent": 0, "analytic": Asymptote(1, 1, "")}, "a rate is an erratum only"),
        (rate_claim, {"exponent": 0, "expect": "refuted", "analytic": Asymptote(0, 1, "")}, "the asymptote"),
    ],
)
def test_a_wrong_declaration_names_its_claim(declare, keywords, message):
    with pytest.raises(InputError, match=f"^t/x: {message}"):
        declare("t/x", **keywords)(lambda rng, n: 1)


def test_the_edges_of_what_may_be_declared():
    mean_claim("t/x", n=1, within=0.5, replicates=10**7)(lambda rng, n: 1)
    erratum = {"expect": "refuted", "analytic": Asymptote(0.5, 1, "")}
    declared = rate_claim("t/x", exponent=0, ladder=np.array([2, 3]), **erratum)(lambda n, rng: 1)
    assert [(n, type(n)) for n in declared.method.sizes] == [(2, int), (3, int)]


def test_a_tie_that_rounding_breaks_is_no_failure_of_a_tail():
    assert 8 / 10 - 0.5 > 0.3
    assert Tail(0.1).read(at_most(8 / 10 - 0.5, 0.3)) == (0,)
    assert Tail(0.1).read(at_most(0.1 + 0.1 + 0.1 - 0.3, 0)) == (0,)
    assert Tail(0.1).read(at_most(2e-20, 1e-20)) == (1,)
    assert Tail(0.1).read(at_most(0.3 + 1e-8, 0.3)) == (1,)


@pytest.mark.parametrize(
    ("shift", "both_ways", "verdict"),
    [(1, 0, "inconclusive"), (-1, 1, "inconclusive"), (-1, 0, "survived"), (0, 1, "survived")],
)
def test_a_glaring_average_is_not_called_consistent_when_within_is_too_loose(shift, both_ways, verdict):
    lhs = np.random.default_rng(0).normal(shift, size=1000)
    rows = np.column_stack([lhs, np.zeros(1000), np.full(1000, both_ways)])
    outcome = Mean(1000).outcome({5: rows}, 0.001, "toys")
    assert outcome.verdict == verdict
    assert ("lower `within`" in outcome.reason) == (verdict == "inconclusive")
