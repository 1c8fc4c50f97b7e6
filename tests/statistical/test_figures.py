"""The figures that a statistical result reports, and the documented numbers of replicates."""

from fractions import Fraction

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from verify import at_most
from verify.checkers.judge import judge
from verify.checkers.statistical.bounds import Mean, Tail
from verify.checkers.statistical.sampling import Reader, measure
from verify.checkers.statistical.study import readers_of
from verify.claims.settings import Settings
from verify.statistical import Asymptote, mean_claim, rate_claim, tail_claim

LOOSE = {"false_alarm": 0.01}  # A strict level would add replicates.


def test_a_tails_tightness_is_its_share_of_failures_over_the_claimed_one():
    failed = (np.arange(200) < 10).astype(float)[:, None]
    outcome = Tail(0.2).outcome({5: failed}, 1e-3, "toys")
    assert (outcome.verdict, outcome.tightness) == ("survived", pytest.approx(0.25))


def test_an_erratum_reports_the_constant_on_its_last_rung():
    erratum = rate_claim("t/r", exponent=-2, replicates=8, expect="refuted", analytic=Asymptote(2, -1, "why"))
    result = judge(erratum(lambda rng, n: 2.1 / n), Settings())
    assert "The last rung is 2.1 n^-1, and the limit 2 n^-1 (why)" in result.reason


@pytest.mark.parametrize("sides", [([1.0], 3), (1, [3.0])])
def test_a_mean_refuses_an_array_on_either_side(sides):
    with pytest.raises(TypeError, match="between two numbers"):
        Mean(None).read(at_most(*sides))


def test_either_side_may_be_a_fraction():
    assert Mean(None).read(at_most(Fraction(1, 4), Fraction(1, 2))) == (0.25, 0.5, False)


def test_the_default_numbers_of_replicates():
    declared = mean_claim("t/m", n=5), tail_claim("t/t", n=5, probability=0.1), rate_claim("t/r", exponent=0)
    plans = [each(lambda rng, n: 0).method.plan(Settings("ci", **LOOSE)) for each in declared]
    assert [set(plan.values()) for plan in plans] == [{1000}, {1000}, {100}]


def test_the_deep_ladder_is_thinned_above_512():
    claim = rate_claim("t/r", exponent=0, replicates=400)(lambda rng, n: 0)
    plan = claim.method.plan(Settings("deep", **LOOSE))
    assert [plan[n] for n in (400, 800, 1600, 3200)] == [800, 512, 256, 128]


def test_a_mean_reports_its_figures():
    outcome = Mean(None).outcome({5: np.array([[1.0, 4, 0], [3, 4, 0]])}, 1e-3, "toys")
    figures = {"n": 5, "lhs": 2, "rhs": 4, "standard_error": pytest.approx(1), "family": "toys"}
    assert (outcome.details, outcome.tightness) == ({"mean": figures}, 0.5)


def test_a_rates_constant_allows_for_its_power_of_the_logarithm():
    claim = rate_claim("t/r", exponent=-1, log_power=2, replicates=8)(lambda rng, n: 3 * np.log(n) ** 2 / n)
    assert judge(claim, Settings()).details["rate"]["constant"] == pytest.approx(3)


def test_a_family_is_named_after_the_body_by_default():
    def coins(rng, n):
        return at_most(0, 1)

    for declare in mean_claim("t/m", n=5), tail_claim("t/t", n=5, probability=0.1):
        assert declare(coins).method.family == "the draws of coins"


def test_different_samplers_get_different_seeds():
    def first(rng, n):
        return rng.random()

    def second(rng, n):
        return rng.random()

    claims = [rate_claim("t/r", exponent=0, given=given)(lambda x: x) for given in (first, second)]
    assert len({reader.seed for reader in readers_of(claims, Settings())}) == 2


def test_replicates_are_drawn_on_one_thread():
    def threads(_):
        # Earlier tests may have loaded other pools since the limit first looked for them.
        return (
            max(
                (pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]), default=1
            ),
        )

    assert measure([Reader(lambda rng, n: None, 0, {1: 1}, threads)])[0][1].tolist() == [[1]]
