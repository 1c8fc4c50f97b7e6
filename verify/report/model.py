"""What `check`, `audit` and `data` hand to the writers. Every string in it is plain text, never markup."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..claims.results import Result
from .standing import Standing

PREDICTIONS = "predictions.csv"


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Code:
    """Lines that keep their layout: a command, a snippet, a counterexample."""

    text: str


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[str | Table | Code]
    """A string is a paragraph."""


@dataclass(frozen=True)
class Report:
    command: str
    headline: str
    """The answer, in a sentence or two."""
    results: Sequence[Result]
    sections: Sequence[Section]
    extra: dict[str, Any] = field(default_factory=dict)
    """More top-level keys for report.json."""
    attachments: Mapping[str, str] = field(default_factory=dict)
    """The text of further files for the output folder, by name."""
    standing: Standing | None = None
    """What a run of `check` says of the papers."""

    @property
    def passed(self) -> bool:
        return all(result.as_expected for result in self.results)
