"""Statistical claims as an author writes them."""

from functools import partial

import numpy as np
import pytest

from verify import InputError, at_most, control, equal, shrunk
from verify.checkers.judge import judge
from verify.checkers.statistical.sampling import measure
from verify.checkers.statistical.study import judge_study, readers_of, studies, with_budget_divided
from verify.claims.settings import BUDGETS, Settings
from verify.statistical import Asymptote, faster, mean_claim, rate_claim, tail_claim


def rate_of(mean, settings=None, **keywords):
    def body(rng, n):
        return mean(n) * rng.uniform(0.9, 1.1)

    return judge(rate_claim("t/rate", **{"replicates": 20, **keywords})(body), settings or Settings())


def normal(rng, n, shift=0):
    return rng.normal(size=n) + shift


def test_a_true_rate_is_consistent_and_carries_its_ladder():
    result = rate_of(
        lambda n: 3 * np.log(n) / n, exponent=-1, log_power=1, family="toys", controls=[faster(0.5)]
    )
    rate = result.details["rate"]
    assert (result.verdict, result.evidence) == ("survived", "statistical")
    assert result.reason.startswith("consistent with O(n^-1) with log power 1 on toys")
    assert rate["n"] == list(BUDGETS["quick"].ladder)
    assert rate["interval"][0] < -1 < rate["interval"][1]
    assert rate["constant"] == pytest.approx(3, rel=0.05)
    keys = "n mean standard_error slope interval claimed log_power constant detectable_excess family"
    assert list(rate) == list(result.controls[0].details["rate"]) == keys.split()
    assert result.controls[0].details["rate"]["claimed"] == -1.5


def test_a_rejection_speaks_of_its_ladder_only():
    result = rate_of(lambda n: 1 / (n + 200), exponent=-1)
    assert result.verdict == "suspect"
    assert "on this ladder only" in result.reason
    assert rate_of(lambda n: 1 / (n + 200), exponent=-1, ladder=[10**4, 10**5]).verdict == "survived"


@pytest.mark.parametrize(
    ("mean", "verdict"),
    [(lambda n: 2 / n, "refuted"), (lambda n: 5 / n, "inconclusive"), (lambda n: 2 / n**2, "survived")],
)
def test_an_erratum_must_meet_its_asymptote(mean, verdict):
    assert rate_of(mean, exponent=-2, expect="refuted", analytic=Asymptote(2, -1, "why")).verdict == verdict


def test_a_ladder_that_cannot_decide_is_inconclusive():
    noisy = rate_claim("t/noisy", exponent=0, replicates=8)(lambda rng, n: rng.exponential())
    assert "underpowered" in judge(noisy, Settings()).reason
    assert rate_of(lambda n: 0, exponent=0).verdict == "inconclusive"
    assert rate_of(lambda n: n**-2, exponent=0, controls=[faster(0.5)]).verdict == "inconclusive"


def test_a_tail_that_could_not_be_rejected_is_inconclusive():
    claim = tail_claim("t/tail", probability=0.9, n=1, replicates=8)(lambda rng, n: at_most(1, 0))
    assert judge(claim, Settings()).verdict == "inconclusive"


@pytest.mark.parametrize(("threshold", "verdict"), [(1.96, "survived"), (1.4, "refuted")])
def test_a_normal_tail(threshold, verdict):
    @tail_claim("t/tail", probability=0.05, n=1, controls=[shrunk(0.7)])
    def tail(rng, n):
        return at_most(abs(rng.normal()), threshold)

    assert judge(tail, Settings()).verdict == verdict


@pytest.mark.parametrize(
    ("declared", "body", "reason"),
    [
        (rate_claim("t/x", exponent=0), lambda rng, n: np.nan, "the statistic is nan, in replicate 0"),
        (rate_claim("t/x", exponent=0), lambda rng, n: rng.random() < 1, "one number"),
        (rate_claim("t/x", exponent=0), lambda rng, n: 1 / 0, "ZeroDivisionError"),
        (rate_claim("t/x", exponent=0, given=lambda rng, n: 1 / 0), lambda x: x, "ZeroDivisionError"),
        (tail_claim("t/x", probability=0.1, n=1), lambda rng, n: at_most(np.nan, 1), "NaN"),
        (tail_claim("t/x", probability=0.1, n=1), lambda rng, n: True, "must return at_most"),
        (mean_claim("t/x", n=1), lambda rng, n: at_most(rng.normal(), 1), "needs `within`"),
        (mean_claim("t/x", n=1), lambda rng, n: at_most(1, 1 + rng.random()), "right side is random"),
        (mean_claim("t/x", n=1, within=1), lambda rng, n: equal(rng.normal(), 0), "not within 1"),
    ],
)
def test_a_body_that_breaks_the_rules_is_an_error(declared, body, reason):
    result = judge(declared(body), Settings())
    assert result.verdict == "error"
    assert reason in result.reason


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: rate_claim("t/x", exponent=-1, expect="refuted"), "analytic family"),
        (lambda: rate_claim("t/x", exponent=0, expect="refuted", analytic=Asymptote(1, 0, "")), "above"),
        (lambda: rate_claim("t/x", exponent=np.nan), "must be numbers"),
        (lambda: rate_claim("t/x", exponent=0, ladder=[10]), "two or more"),
        (lambda: rate_claim("t/x", exponent=0, replicates=2), "replicates"),
        (lambda: rate_claim("t/x", exponent=0, controls=[shrunk(0.5)]), "no constant to shrink"),
        (lambda: rate_claim("t/x", exponent=0, given=normal), "one argument"),
        (lambda: rate_claim("t/x", exponent=0, controls=[control("c", given=normal)]), "replaces"),
        (lambda: tail_claim("t/x", probability=1, n=1), "strictly between"),
        (lambda: mean_claim("t/x", n=0), "positive whole"),
        (lambda: mean_claim("t/x", n=1, controls=[faster(1)]), "for rates"),
    ],
)
def test_a_wrong_declaration_names_its_cause(declare, message):
    with pytest.raises(InputError, match=message):
        declare()(lambda rng, n: 1)


def test_the_levels_of_a_run_add_up_to_its_budget():
    claims = [
        rate_claim(f"t/{k}", exponent=0, replicates=20, controls=[faster(1 + j) for j in range(k)])(
            lambda rng, n: rng.uniform(1, 2)
        )
        for k in range(3)
    ]
    settings = with_budget_divided(Settings(false_alarm=0.01), claims)
    results = [judge(claim, settings) for claim in claims]
    assert sum(o.details["level"] for r in results for o in (r, *r.controls)) == pytest.approx(0.01)


def test_a_stricter_budget_buys_more_replicates_and_deep_climbs_higher():
    usual, strict = (
        rate_of(lambda n: 1, Settings(false_alarm=chance), exponent=0) for chance in (1e-3, 1e-9)
    )
    assert strict.cases > 1.5 * usual.cases
    assert rate_of(lambda n: 1, Settings("deep"), exponent=0).details["rate"]["n"][-1] >= 3200


def test_claims_share_draws_and_see_the_same_ones_alone():
    calls = []

    def counted(rng, n):
        calls.append(n)
        return normal(rng, n)

    def declared(id, given, replicates, body=lambda x: abs(x.mean())):
        return rate_claim(id, exponent=-0.5, given=given, replicates=replicates, ladder=[10, 1000])(body)

    shared = [
        declared("t/a", counted, 30),
        declared("t/b", counted, 50),
        declared("t/c", counted, 9, lambda x: len(x)),
    ]
    # These two have one name, and must not be mistaken for each other.
    apart = [declared(f"t/shift-{k}", partial(normal, shift=k), 30) for k in (0, 1)]
    settings = Settings()
    groups = studies([shared[0], *apart, *shared[1:]], settings)
    assert sorted(map(len, groups)) == [1, 1, 3]
    together = judge_study(shared, settings, measure(readers_of(shared, settings)))
    assert len(calls) == 2 * 50
    assert [r.details for r in together] == [judge(claim, settings).details for claim in shared]
