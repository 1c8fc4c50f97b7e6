"""Which cases an audit asks. They depend on the seed and on what the subject supports, never on answers."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from .model import Case, Expected, Floats, Mode, Scope, Task, Unsuitable

Question = tuple[Case, Expected]
# A slot whose case is declined is offered again with other options, so a narrow subject is still tested.
OFFERS = 8
DRAWS = 12
DATA_CASES = 8
DATA_CELLS = 50_000
"""More settings are asked while the cases together have no more cells than this."""
DATA_DRAWS = 3
SEQUEL_EVERY = 16
# Noise in an estimated leverage is divided by 1 - leverage, so randomised code must clip it somewhere.
MOST_ESTIMATED_LEVERAGE = 0.85


@dataclass(frozen=True)
class Plan:
    task: Task
    scope: Scope
    seed: int
    rtol: float
    data: tuple[Floats, Floats] | None = None
    randomised: bool = False
    asked: dict[Case, Any] = field(default_factory=dict, init=False)
    """The setting of each case on the user's table."""
    unfair: dict[Any, str] = field(default_factory=dict, init=False)
    _drawn: dict[tuple[Mode, int, int], Question | None] = field(default_factory=dict, init=False)

    def offers(self, mode: Mode) -> Iterator[Iterator[Question]]:
        """For each slot, its case and then the alternatives. The costly slots come last."""
        if mode == "data":
            yield from map(self._on_data, range(self._data_slots))
            return
        slots = self.task.slots[mode]
        order = self._rng().permutation(len(slots)).tolist()
        order.sort(key=lambda k: max(slots[k].n or 0, slots[k].width or 0, 33))
        for place, slot in enumerate(order):
            yield self._alternatives(mode, place, slot)
            if mode == "default" and not place % SEQUEL_EVERY:
                yield self._sequel(self._drawn.get((mode, slot, 0)), place // SEQUEL_EVERY)

    def question(self, case: Case) -> Question:
        """Raises Unsuitable if it is not a fair one."""
        if not self.scope.allows(case.arguments):
            raise Unsuitable("the subject has fixed this option")
        expected = self.task.expect(case, self.rtol)
        if self.randomised and case.mode != "data" and expected.leverage > MOST_ESTIMATED_LEVERAGE:
            raise Unsuitable("a leverage is too close to 1 to estimate")
        return case, expected

    def _sequel(self, previous: Question | None, turn: int) -> Iterator[Question]:
        """The data of the last call with one option changed, which exposes a stale cache."""
        if previous is None:
            return
        a = previous[0].arguments
        if dials := [name for name in self.task.dials if name in self.scope.varied and np.any(a[name])]:
            name = dials[turn % len(dials)]
            case = replace(previous[0], kind="same data as the last call").changed(**{name: a[name] / 2})
            with suppress(Unsuitable):
                yield self.question(case)

    def _alternatives(self, mode: Mode, place: int, slot: int) -> Iterator[Question]:
        for offer in range(OFFERS):
            if (mode, slot, offer) not in self._drawn:
                self._drawn[mode, slot, offer] = self._draw(mode, place, slot, offer)
            if (question := self._drawn[mode, slot, offer]) is None:
                return
            yield question

    def _draw(self, mode: Mode, place: int, slot: int, offer: int) -> Question | None:
        rng = self._rng(len(mode), slot, offer)
        for draw in range(DRAWS):
            # A stride coprime to the number of combinations visits each in turn, far apart.
            turn = 37 * (place + self.seed) if not offer and draw < DRAWS / 2 else int(rng.integers(2**30))
            with suppress(Unsuitable):
                return self.question(self.task.draw(rng, self.scope, self.task.slots[mode][slot], mode, turn))
        return None

    @cached_property
    def settings(self) -> list[Any]:
        """Those that suit the user's table, in the order in which they are asked."""
        assert self.data is not None
        every = self.task.settings_for(self.scope, *self.data)
        return [every[k] for k in self._rng().permutation(len(every))]

    @property
    def _data_slots(self) -> int:
        """Every setting once, as far as the table's size allows, and a few settings several times."""
        assert self.data is not None
        affordable = max(DATA_CASES, DATA_CELLS // self.data[0].size)
        return max(DATA_CASES, min(len(self.settings), affordable)) if self.scope.varied else 1

    def _on_data(self, slot: int) -> Iterator[Question]:
        """A setting never gives way to another in silence: why it has no fair case is kept."""
        assert self.data is not None
        rng, setting = self._rng(len("data"), slot), self.settings[slot % len(self.settings)]
        for _ in range(DATA_DRAWS):
            try:
                question = self.question(self.task.on_data(rng, self.scope, *self.data, setting))
            except Unsuitable as why:
                self.unfair[setting] = str(why)
            else:
                self.asked[question[0]] = setting
                yield question
                return

    def _rng(self, *key: int) -> np.random.Generator:
        return np.random.default_rng([self.seed % 2**64, *key])
