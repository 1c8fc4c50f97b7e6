"""The decorators for statistical claims."""

import inspect
import math
from collections.abc import Callable, Sequence
from numbers import Integral, Real
from typing import Any, Unpack

from ...claims.model import About, Body, Claim, declare
from ...errors import InputError
from .bounds import Mean, Tail
from .method import LEAST_REPLICATES, Simulation, Test
from .rate import Asymptote, Faster, Rate
from .sampling import Sampler

MOST_REPLICATES = 10**7


def rate_claim(
    id: str,
    *,
    exponent: float,
    log_power: float = 0,
    analytic: Asymptote | None = None,
    ladder: Sequence[int] | None = None,
    given: Sampler | None = None,
    replicates: int = 100,
    family: str = "",
    **about: Unpack[About],
) -> Callable[[Body], Claim]:
    """The mean of the number that the body returns is O(n^exponent · log(n)^log_power).

    The body takes `rng` and `n`, or else the one value that `given(rng, n)` draws. Claims with the same
    `given` share its draws. An erratum needs `analytic`: a slope alone says nothing about larger n.
    """
    _require(id, _is_number(exponent) and _is_number(log_power), "exponent and log_power must be numbers")
    sizes = None if ladder is None else tuple(ladder)
    _require(
        id,
        sizes is None or (all(_is_count(n, 2) for n in sizes) and len(set(sizes)) == len(sizes) >= 2),
        "ladder must list two or more distinct whole numbers, each at least 2",
    )
    _require(
        id,
        (about.get("expect") == "refuted") == isinstance(analytic, Asymptote),
        "a rate is an erratum only with an analytic family: give expect='refuted' and analytic= together",
    )
    _require(
        id,
        analytic is None or (analytic.exponent > exponent and analytic.constant > 0),
        "the asymptote must be positive, with an exponent above the claimed one",
    )
    test = Rate(float(exponent), float(log_power), analytic)
    return _declare(id, test, given, replicates, sizes and tuple(map(int, sizes)), family, about)


def tail_claim(
    id: str,
    *,
    probability: float,
    n: int,
    given: Sampler | None = None,
    replicates: int = 1000,
    family: str = "",
    **about: Unpack[About],
) -> Callable[[Body], Claim]:
    """At size `n`, the inequality that the body returns fails with at most this probability."""
    _require(
        id, _is_number(probability) and 0 < probability < 1, "probability must lie strictly between 0 and 1"
    )
    return _declare(id, Tail(float(probability)), given, replicates, _one_size(id, n), family, about)


def mean_claim(
    id: str,
    *,
    n: int,
    within: float | None = None,
    given: Sampler | None = None,
    replicates: int = 1000,
    family: str = "",
    **about: Unpack[About],
) -> Callable[[Body], Claim]:
    """At size `n`, the relation that the body returns holds in expectation.

    `at_most(non-negative, constant)` needs nothing more. Otherwise `within` bounds rhs - lhs, and for `equal`
    also lhs - rhs: no finite sample says anything about a mean without some such bound.
    """
    _require(id, within is None or (_is_number(within) and within > 0), "within must be a positive number")
    return _declare(id, Mean(within), given, replicates, _one_size(id, n), family, about)


def _declare(
    id: str,
    test: Test,
    given: Sampler | None,
    replicates: int,
    sizes: tuple[int, ...] | None,
    family: str,
    about: About,
) -> Callable[[Body], Claim]:
    _require(id, given is None or callable(given), "given must be a function of (rng, n)")
    _require(
        id,
        _is_count(replicates, LEAST_REPLICATES) and replicates <= MOST_REPLICATES,
        f"replicates must be a whole number from {LEAST_REPLICATES} to {MOST_REPLICATES:,}",
    )

    def decorate(body: Body) -> Claim:
        parameters = inspect.signature(body).parameters.values()
        inputs = [each.name for each in parameters if each.default is each.empty]
        _require(
            id,
            sorted(inputs) == ["n", "rng"] if given is None else len(inputs) == 1,
            "the function must take rng and n, or with `given` one argument; any others need defaults",
        )
        controls = about.get("controls", ())
        described = family or getattr(given, "family", "") or f"the draws of {body.__name__}"
        trials = 1 + len(controls) if isinstance(controls, Sequence) else 1
        method = Simulation(test, given, inputs[0], replicates, sizes, described, trials)
        claim = declare(id, method, **about)(body)
        for control in claim.controls:
            if isinstance(test, Rate):
                _require(id, control.factor is None, "a rate has no constant to shrink: use faster(...)")
            else:
                _require(id, not isinstance(control, Faster), "faster(...) is for rates: use shrunk(...)")
            _require(
                id,
                control.given is None or (given is not None and callable(control.given)),
                f"control {control.name!r}: given must be a function of (rng, n) that replaces the claim's",
            )
        return claim

    return decorate


def _one_size(id: str, n: int) -> tuple[int]:
    _require(id, _is_count(n, 1), "n must be a positive whole number")
    return (int(n),)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _is_count(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and int(value) >= least


def _require(id: str, condition: bool, message: str) -> None:
    if not condition:
        raise InputError(f"{id}: {message}")
