"""Trying every case of a finite domain."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from ..claims.model import Body, Trial
from ..claims.plain import encode, nearly_equal
from ..claims.results import Outcome, Verdict
from ..exact.functions import EXACTLY
from ..exact.precision import LADDER, Ledger
from . import confirm
from .confirm import Case, Inputs
from .drawing.context import inside_hypothesis
from .provenance import digest
from .tally import Tally

T = TypeVar("T")
Cases = Callable[[], Iterable[Inputs]]

_BATCH = 64
_STEPS_PER_BATCH = 2_000_000
_MOST_COMPARED = 200_000
"""How far a replay reads the list in search of its case."""


@dataclass(frozen=True)
class Enumeration:
    cases: Cases
    complete: bool
    """Whether the cases are the whole domain that the claim's own statement names."""

    @property
    def success(self) -> Verdict:
        return "proved" if self.complete else "survived"

    def attack(self, trial: Trial) -> Outcome:
        cases = trial.given(self.cases)

        def try_all(listed: Iterable[Case]) -> Tally:
            tally = Tally(trial)
            for case in listed:
                tally.observe(case, proving=self.complete)
                if tally.violation or tally.has_caught_a_control:
                    return tally
            tally.rerun_exactly(floor=1)
            return tally

        tally = inside_hypothesis(lambda: _on_cases(try_all, trial.body, cases))
        outcome = tally.outcome(self.success, 1, lambda: "" if trial.control else digest(cases))
        if outcome.verdict == "proved" and tally.doubt:
            outcome = replace(outcome, verdict="survived", reason=f"not a proof: {tally.doubt}")
        return outcome if outcome.counterexample else replace(outcome, evidence="exhaustive")

    def replay(self, body: Body, inputs: Inputs) -> Outcome:
        is_inside, case = self._find(body, inputs)
        if is_inside is False:
            return confirm.OUTSIDE
        outcome = confirm.replay(body, case)
        return outcome if is_inside else confirm.unchecked(outcome)

    def covers(self, body: Body, inputs: Inputs, domain: str) -> bool:
        is_inside, _ = self._find(body, inputs)
        return domain == digest(self.cases) if is_inside is None else is_inside

    def _find(self, body: Body, inputs: Inputs) -> tuple[bool | None, Case]:
        """Whether the list holds these inputs, if that can be told, and the case that they stand for."""
        wanted = _encoded(inputs)

        def look(listed: Iterable[Case]) -> tuple[bool | None, Case]:
            for position, case in enumerate(listed):
                if position == _MOST_COMPARED:
                    return None, Case(inputs)
                if _encoded(case.inputs) == wanted:
                    return True, case
            return False, Case(inputs)

        return _on_cases(look, body, self.cases)


def _on_cases(job: Callable[[Iterable[Case]], T], body: Body, cases: Cases) -> T:
    """A list that cannot be made behind the gate at all is taken as it comes."""
    from ..gate.running import NotExact

    try:
        return job(_spelled(body, cases))
    except NotExact:
        return job(map(Case, cases()))


def _spelled(body: Body, cases: Cases) -> Iterator[Case]:
    """The list as it is made behind the gate, where rounding neither alters a case nor adds or drops one."""
    from ..gate.calls import callee
    from ..gate.floats import in_floats
    from ..gate.running import NotExact, run
    from ..gate.world import World

    plain, spelled = iter(cases()), list[Iterator[Any]]()

    def some_more(world: World) -> list[Case]:
        if not spelled:
            spelled.append(iter(callee(world.keyword(body, "cases", cases), "the cases")()))
        made = [world.twin(case) for case in islice(spelled[0], _BATCH)]
        return [Case(in_floats(case), partial(_as_made, case)) for case in made]

    is_guessed = False
    while True:
        record = Ledger(limit=_STEPS_PER_BATCH, lenient=True)
        batch = run(EXACTLY, body, some_more, record, ladder=LADDER[1:2], warm=True)
        if record.tied:
            raise NotExact(confirm.TIED)
        if not batch:
            return
        # After an unlisted call, a float in the list may have been rounded.
        is_guessed |= record.guessed
        for case in [Case(case.inputs) for case in batch] if is_guessed else batch:
            # In floats the body gets the very values that it always got, if they are the same case.
            given = next(plain, None)
            yield replace(case, inputs=given) if given and nearly_equal(given, case.inputs) else case


def _as_made(case: Inputs, _: object) -> Inputs:
    return case


def _encoded(inputs: Inputs) -> Any:
    try:
        return {name: encode(value) for name, value in inputs.items()}
    except TypeError:  # It holds a function, say.
        return None
