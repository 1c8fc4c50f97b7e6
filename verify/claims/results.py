"""What an attack found, and the record of it that reports hold."""

from dataclasses import dataclass, field
from typing import Any, Literal

Verdict = Literal["proved", "survived", "refuted", "suspect", "inconclusive", "error"]
Evidence = Literal["symbolic", "exhaustive", "exact", "float", "statistical"]
FAILS: tuple[Verdict, ...] = ("refuted", "suspect")
"""Either one catches a control."""
Role = Literal["statement", "step", "reading", "repair", "ours"]


@dataclass(frozen=True)
class Witness:
    """One case with both sides there. `inputs` is plain data as JSON holds it."""

    inputs: dict[str, Any]
    lhs: str
    relation: str
    rhs: str
    label: str = ""
    domain: str = ""
    """For a counterexample, a digest of the domain in which it was found."""

    def __str__(self) -> str:
        where = f" ({self.label})" if self.label else ""
        return f"{self.lhs} {self.relation} {self.rhs}{where}"


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """The end of one attack on a claim or on one of its controls."""

    verdict: Verdict
    evidence: Evidence | None = None
    reason: str = ""
    tightness: float | None = None
    """The largest lhs/rhs over informative cases."""
    margin: float | None = None
    """The least rhs - lhs, where a ratio means nothing."""
    cases: int = 0
    informative: int = 0
    counterexample: Witness | None = None
    tightest: Witness | None = None
    found_by: str | None = None
    details: dict[str, Any] = field(default_factory=dict)
    """JSON data that belongs to one way of attacking: a region of validity, a fitted slope."""


@dataclass(frozen=True, kw_only=True)
class ControlResult(Outcome):
    name: str


@dataclass(frozen=True, kw_only=True)
class Result(Outcome):
    id: str
    role: Role = "statement"
    expected: Verdict = "survived"
    statement: str = ""
    explanation: str = ""
    latex: str = ""
    conditions: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    repairs: str | None = None
    controls: tuple[ControlResult, ...] = ()
    certificate: str | None = None
    """A path relative to the report."""
    seconds: float = 0.0

    @property
    def as_expected(self) -> bool:
        return self.verdict == self.expected

    @property
    def group(self) -> str:
        return group_of(self.id)


def result_from(fields: dict[str, Any]) -> Result:
    """The inverse of `dataclasses.asdict`, after a trip through JSON."""
    controls = tuple(ControlResult(**_outcome_fields(control)) for control in fields["controls"])
    lists = {name: tuple(fields[name]) for name in ("conditions", "uses")}
    return Result(**_outcome_fields({**fields, **lists, "controls": controls}))


def _outcome_fields(fields: dict[str, Any]) -> dict[str, Any]:
    witnesses = {name: Witness(**fields[name]) for name in ("counterexample", "tightest") if fields[name]}
    figures = {name: float(fields[name]) for name in ("tightness", "margin") if fields[name] is not None}
    return fields | witnesses | figures


def group_of(id: str) -> str:
    """The numbered statement that a claim belongs to."""
    return "/".join(id.split("/")[:2])
