"""Trying every case of a finite domain."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ..claims.model import Body, Trial
from ..claims.plain import encode, floats_in
from ..claims.results import Outcome, Verdict
from . import confirm
from .confirm import Case, Inputs
from .provenance import digest
from .tally import Tally

Cases = Callable[[], Iterable[Inputs]]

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
        tally, cases = Tally(trial), trial.given(self.cases)
        spelled = _Spelled(trial.body, cases)

        def try_all() -> None:
            for position, inputs in enumerate(cases()):
                tally.observe(spelled.case(position, inputs), proving=self.complete)
                if tally.violation or (tally.suspicion and trial.control):
                    return
            tally.rerun_exactly(floor=1)

        confirm.inside_hypothesis(try_all)
        outcome = tally.outcome(self.success, 1, partial(digest, cases))
        if outcome.verdict == "proved" and tally.doubt:
            outcome = replace(outcome, verdict="survived", reason=f"not a proof: {tally.doubt}")
        return outcome if outcome.counterexample else replace(outcome, evidence="exhaustive")

    def replay(self, body: Body, inputs: Inputs) -> Outcome:
        position = self._position(inputs)
        if position is None:
            return confirm.OUTSIDE
        if position == _MOST_COMPARED:
            return confirm.unchecked(confirm.replay(body, Case(inputs)))
        return confirm.replay(body, _Spelled(body, self.cases).case(position, inputs), digest(self.cases))

    def covers(self, inputs: Inputs, domain: str) -> bool:
        position = self._position(inputs)
        return position is not None and (position < _MOST_COMPARED or domain == digest(self.cases))

    def _position(self, inputs: Inputs) -> int | None:
        wanted = {name: encode(value) for name, value in inputs.items()}
        for position, listed in enumerate(self.cases()):
            with contextlib.suppress(TypeError):
                if position == _MOST_COMPARED or {k: encode(v) for k, v in listed.items()} == wanted:
                    return position
        return None


class _Spelled:
    """The list of cases, made again behind the gate. There 0.1 is 1/10, and `np.linspace` does not round."""

    def __init__(self, body: Body, cases: Cases) -> None:
        self._body, self._cases = body, cases
        self._made: list[Any] = []
        self._rest: Iterator[Any] | None = None

    def case(self, position: int, inputs: Inputs) -> Case:
        if next(floats_in(inputs), None) is None:
            return Case(inputs)
        self._extend(position)
        is_same = position < len(self._made) and _agree(inputs, self._made[position])
        return Case(inputs, (lambda: self._made[position]) if is_same else None)

    def _extend(self, position: int) -> None:
        from ..exact.functions import EXACTLY
        from ..exact.precision import LADDER, Ledger
        from ..gate.calls import callee
        from ..gate.running import NotExact, run
        from ..gate.world import World

        def job(world: World) -> list[Any]:
            if self._rest is None:
                self._rest = iter(callee(world.keyword(self._body, "cases", self._cases))())
            return [world.twin(case) for case in islice(self._rest, position + 1 - len(self._made))]

        record = Ledger(limit=confirm.MOST_STEPS)
        try:
            made = run(EXACTLY, self._body, job, record, ladder=LADDER[1:2], warm=True)
        except NotExact:
            made = []
        if made and not record.tied:
            self._made += made
        else:
            self._rest = iter(())


def _agree(given: Any, spelled: Any) -> bool:
    """Whether the two are the same case but for rounding. A list that is drawn at random need not repeat."""
    from ..exact.precision import Forfeit
    from ..gate.forms.own import in_floats

    def close(a: Any, b: Any) -> bool:
        if isinstance(a, dict) and isinstance(b, dict):
            return a.keys() == b.keys() and all(close(a[key], b[key]) for key in a)
        if isinstance(a, list) and isinstance(b, list):
            return len(a) == len(b) and all(map(close, a, b))
        return bool(np.isclose(a, b, 1e-6, 1e-9) if type(a) is float and type(b) in (int, float) else a == b)

    try:
        return close(encode(given), encode(in_floats(spelled)))
    except (TypeError, Forfeit):
        return False
