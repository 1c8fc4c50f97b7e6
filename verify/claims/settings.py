"""How hard a run tries."""

import hashlib
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..errors import InputError

Profile = Literal["quick", "ci", "deep"]

FALSE_ALARM = 1e-3
LEAST_FALSE_ALARM = 1e-12


class Budget(NamedTuple):
    cases: int
    seconds: float
    ladder: tuple[int, ...]
    """The sample sizes at which a rate is measured."""
    repeats: int
    """Multiplies a statistical claim's replicates."""


BUDGETS: dict[str, Budget] = {
    "quick": Budget(200, 60, (16, 32, 64, 128, 256), 1),
    "ci": Budget(600, 300, (16, 32, 64, 128, 256, 512), 1),
    "deep": Budget(10_000, 3600, (50, 100, 200, 400, 800, 1600, 3200), 2),
}


@dataclass(frozen=True)
class Settings:
    profile: Profile = "quick"
    seed: int = 0
    fresh: bool = False
    """Search for expected counterexamples instead of replaying the stored ones."""
    timeout: float | None = None
    false_alarm: float = FALSE_ALARM
    """The chance, for the whole run, that some statistical claim fails by bad luck."""
    statistical_claims: int = 1
    """How many claims divide that chance among them."""

    def __post_init__(self) -> None:
        if not LEAST_FALSE_ALARM <= self.false_alarm <= 0.5:
            raise InputError(
                f"the false-alarm budget must lie between {LEAST_FALSE_ALARM:g} and 0.5, "
                f"not {self.false_alarm:g}"
            )

    @property
    def cases(self) -> int:
        return BUDGETS[self.profile].cases

    @property
    def seconds(self) -> float:
        """The time limit for one claim with its controls."""
        return self.timeout or BUDGETS[self.profile].seconds

    def seed_for(self, name: str) -> int:
        """A seed that depends on the run's seed and `name` alone, not on what else is selected."""
        return int.from_bytes(hashlib.sha256(f"{self.seed}:{name}".encode()).digest()[:8])
