"""From attacks to a verdict: the claim, its stored counterexample and its controls."""

import inspect
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ..claims.certificates import read_certificate, stored_path
from ..claims.failures import explain
from ..claims.model import Claim, Variant
from ..claims.plain import decode_all
from ..claims.results import FAILS, ControlResult, Outcome, Result
from ..claims.settings import Settings
from ..errors import InputError
from .confirm import UNCHECKED
from .tally import BodyFailed


def judge(claim: Claim, settings: Settings) -> Result:
    start = time.perf_counter()
    is_stored = claim.expect and not settings.fresh and stored_path(claim).exists()
    outcome = guarded(
        lambda: (replay_stored(claim) if is_stored else None) or claim.method.attack(claim.trial(settings))
    )
    controls = []
    if outcome.verdict in ("survived", "proved"):
        for control in claim.controls:
            attacked = guarded(lambda: claim.method.attack(claim.trial(settings, control)))  # noqa: B023
            controls.append(ControlResult(name=control.name, **vars(attacked)))
    return conclude(claim, outcome, controls, time.perf_counter() - start)


def guarded(attack: Callable[[], Outcome]) -> Outcome:
    try:
        return attack()
    except BodyFailed as error:
        return Outcome(verdict="error", reason=str(error))
    except (Exception, SystemExit) as error:
        return Outcome(verdict="error", reason=explain(error))


def conclude(
    claim: Claim, outcome: Outcome, controls: Sequence[ControlResult] = (), seconds: float = 0
) -> Result:
    """The verdict is computed first; what was expected only adds to the reason."""
    stands = outcome.verdict in ("survived", "proved")
    alive = next((control for control in controls if control.verdict not in FAILS), None)
    if stands and alive:
        why = f": {alive.reason}" if alive.reason else ", so this attack may be unable to fail"
        reason = f"the control {alive.name!r} was not refuted ({alive.verdict}){why}"
        outcome = replace(outcome, verdict="inconclusive", reason=reason)
    elif stands and claim.expect:
        found = "it holds" if outcome.verdict == "proved" else "no counterexample was found"
        outcome = replace(outcome, reason=f"expected to be {claim.expect}, but {found}")
    return Result(
        **vars(outcome),
        id=claim.id,
        role=claim.role,
        expected=claim.expected,
        statement=claim.statement,
        explanation=claim.explanation,
        latex=claim.latex,
        conditions=tuple(claim.conditions),
        uses=tuple(claim.uses),
        repairs=claim.repairs,
        controls=tuple(controls),
        seconds=seconds,
    )


def replay(claim: Claim, encoded: dict[str, Any]) -> Outcome:
    """Recompute both sides from a certificate's inputs."""
    inputs = decoded_inputs(claim, encoded)
    return guarded(lambda: claim.method.replay(Variant(claim), inputs))


def decoded_inputs(claim: Claim, encoded: dict[str, Any]) -> dict[str, Any]:
    parameters = inspect.signature(claim.body).parameters
    try:
        inputs = decode_all(encoded, claim.body)
        inspect.signature(claim.body).bind(**inputs)
    except (TypeError, ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(f"the certificate's inputs do not fit {claim.id}: {error}") from None
    for name in inputs:
        # An argument with a default is a control's knob: setting it would change the claim itself.
        if name in parameters and parameters[name].default is not inspect.Parameter.empty:
            raise InputError(f"the certificate sets {name!r}, which is not an input of {claim.id}")
    return inputs


def replay_stored(claim: Claim) -> Outcome | None:
    """None if the certificate was found in another domain, or may have been."""
    path = stored_path(claim)
    try:
        certificate = read_certificate(path)
        if not claim.method.covers(
            Variant(claim), decoded_inputs(claim, certificate.inputs), certificate.domain
        ):
            return None
        outcome = replay(claim, certificate.inputs)
    except InputError as error:
        outcome = Outcome(verdict="error", reason=str(error))
    if outcome.counterexample:
        found = replace(outcome.counterexample, domain=certificate.domain)
        reason = outcome.reason.removesuffix(UNCHECKED).removesuffix("; ")
        return replace(outcome, found_by="stored", counterexample=found, reason=reason)
    return replace(
        outcome, reason=f"the stored certificate {path.name} no longer refutes it: {outcome.reason}"
    )
