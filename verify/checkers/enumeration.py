"""Trying every case of a finite domain."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from ..claims.model import Body, Trial
from ..claims.results import Outcome, Verdict
from . import confirm
from .tally import Inputs, Tally

IN_FLOATS = "some cases were compared in floats, which verify's ratio, log, exp and sqrt avoid"

Cases = Callable[[], Iterable[Inputs]]


@dataclass(frozen=True)
class Enumeration:
    cases: Cases
    complete: bool
    """Whether the cases are the whole domain that the claim's own statement names."""

    @property
    def success(self) -> Verdict:
        return "proved" if self.complete else "survived"

    def attack(self, trial: Trial) -> Outcome:
        tally = Tally(trial.body)

        def try_all() -> None:
            for inputs in trial.given(self.cases)():
                tally.observe(inputs, settle=self.complete)
                if tally.violation:
                    return
            tally.settle_near_ties()

        confirm.inside_hypothesis(try_all)
        outcome = tally.outcome(self.success, "exhaustive", floor=1)
        if outcome.verdict == "proved" and (tally.rounded or tally.note):
            why = IN_FLOATS if tally.rounded else tally.note
            return replace(outcome, verdict="survived", reason=f"not a proof: {why}")
        return outcome

    def replay(self, body: Body, inputs: Inputs) -> Outcome:
        return confirm.replay(body, inputs)
