"""Where each statement stands after a run: from its own claims, what its proof uses, and the findings."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

from ..claims.outline import Finding, Heading, Outline, Paper, Severity, label_of
from ..claims.results import FAILS, Result, Role, group_of

Status = Literal["partial", "undecided", "false", "gap", "unchecked", "corrected", "stands"]

_SEVERITY_OF: dict[Role, Severity] = {"statement": "false", "step": "gap"}


@dataclass(eq=False)
class Shown:
    """A finding with those of its claims that failed in this run, and their repairs."""

    finding: Finding
    errata: list[Result]
    repairs: list[Result]
    affects: list[str] = field(default_factory=list)
    """The statements that it names, those that it shows to be false, and all that rest on a serious one."""

    @property
    def is_certain(self) -> bool:
        return any(result.verdict == "refuted" for result in self.errata)

    @property
    def is_serious(self) -> bool:
        return self.finding.severity in ("false", "gap") and not self.finding.minor


@dataclass(eq=False)
class Statement:
    id: str
    heading: Heading | None = None
    results: list[Result] = field(default_factory=list)
    """In the order of the proof."""
    left_out: list[str] = field(default_factory=list)
    """Its own claims that were not run."""
    unseen: list[str] = field(default_factory=list)
    """Other claims that bear on it, and were not run or do not exist."""
    uses: list["Statement"] = field(default_factory=list, repr=False)
    findings: list[Shown] = field(default_factory=list, repr=False)

    @property
    def paper(self) -> str:
        return self.id.rpartition("/")[0]

    @property
    def label(self) -> str:
        return label_of(self.id)

    @property
    def is_main(self) -> bool:
        return bool(self.heading and self.heading.main)

    @property
    def printed(self) -> list[Result]:
        """The claims that speak for the statement itself."""
        own = [result for result in self.results if result.role == "statement"]
        return own or [result for result in self.results if result.id == self.id]

    @cached_property
    def foundations(self) -> list["Statement"]:
        """Itself, what it uses, what those use, and so on."""
        reached = [self]
        for statement in reached:
            reached += [used for used in statement.uses if used not in reached]
        return reached

    @property
    def status(self) -> Status:
        if self.left_out:
            return "partial"
        serious = [shown for shown in self.findings if shown.is_serious]
        false = [r for shown in serious if shown.finding.severity == "false" for r in shown.errata]
        false += [r for r in self.results if r.role == "statement" and not r.as_expected]
        if any(r.group == self.id and r.verdict == "refuted" for r in false):
            return "false"
        in_doubt = any(not r.as_expected for each in self.foundations for r in each.results)
        if in_doubt or not all(shown.is_certain for shown in serious):
            return "undecided"
        if any(each.left_out or each.unseen for each in self.foundations):
            return "partial"
        if serious:
            return "gap"
        whole = (r for r in self.results if r.role != "step" or r.id == self.id)
        if not any(result.verdict in ("proved", "survived") for result in whole):
            return "unchecked"
        return "corrected" if any(s.finding.severity != "remark" for s in self.findings) else "stands"


@dataclass(frozen=True)
class Standing:
    results: Sequence[Result]
    statements: Sequence[Statement]
    """Also those of which nothing was run."""
    findings: Sequence[Shown]
    """The gravest first."""
    papers: Sequence[Paper]

    @property
    def left_out(self) -> list[str]:
        return [id for statement in self.statements for id in statement.left_out]

    @property
    def touched(self) -> list[Statement]:
        return [statement for statement in self.statements if statement.results]

    @classmethod
    def of(cls, results: Sequence[Result], outline: Outline) -> "Standing":
        by_id = {result.id: result for result in results}
        statements = _statements(by_id, outline)
        findings = []
        for finding in (*outline.findings, *_undeclared(results, outline)):
            errata = [by_id[id] for id in finding.shown_by if id in by_id and by_id[id].verdict in FAILS]
            shown = Shown(finding, errata, [r for r in results if r.repairs in finding.shown_by])
            shown.affects = _affected(shown, list(statements.values()))
            affected = [statements[id] for id in shown.affects if id in statements]
            if errata:
                findings.append(shown)
                for statement in affected:
                    statement.findings.append(shown)
            else:
                for statement in affected:
                    statement.unseen += [id for id in finding.shown_by if id not in by_id]
        for each in (findings, *(statement.findings for statement in statements.values())):
            each.sort(key=_gravity)
        return cls(results, list(statements.values()), findings, list(outline.papers.values()))


def _gravity(shown: Shown) -> tuple[bool, int]:
    return not shown.is_serious, get_args(Severity).index(shown.finding.severity)


def _statements(by_id: dict[str, Result], outline: Outline) -> dict[str, Statement]:
    order = {group: [claim.id for claim in claims] for group, claims in outline.parts.items()}
    order |= {id: [] for id in outline.headings if id not in order}
    for id in by_id:
        if id not in order.setdefault(group_of(id), []):
            order[group_of(id)].append(id)
    statements = {
        group: Statement(
            group,
            outline.headings.get(group),
            results=[by_id[id] for id in ids if id in by_id],
            left_out=[id for id in ids if id not in by_id],
        )
        for group, ids in order.items()
    }
    for statement in statements.values():
        named = (statements.get(group_of(id)) for id in _uses(statement))
        statement.uses = [used for used in dict.fromkeys(named) if used and used is not statement]
        known = (id for id in _uses(statement) if id in order or id in order.get(group_of(id), []))
        statement.unseen = sorted(set(_uses(statement)) - set(known))
    return statements


def _uses(statement: Statement) -> list[str]:
    """What a repair or a reading uses is not part of the printed proof."""
    return [id for r in statement.results if r.role not in ("repair", "reading") for id in r.uses]


def _affected(shown: Shown, statements: Sequence[Statement]) -> list[str]:
    finding = shown.finding
    false_statements = [result.group for result in shown.errata if result.role == "statement"]
    ids = [*false_statements, *finding.affects]
    if shown.is_serious:
        # What uses a repair, or another part of a false statement, does not rest on what is false.
        false = {*finding.shown_by, *false_statements}
        weak = {s for s in statements if not false.isdisjoint(_uses(s))}
        if finding.severity == "gap":
            weak |= {s for s in statements if s.id in ids}
        ids += [s.id for s in statements if not weak.isdisjoint(s.foundations)]
    return list(dict.fromkeys(ids))


def _undeclared(results: Sequence[Result], outline: Outline) -> Iterator[Finding]:
    """An erratum that no finding names is one by itself."""
    named = {id for finding in outline.findings for id in finding.shown_by}
    for erratum in results:
        if erratum.expected in FAILS and erratum.id not in named:
            role = "statement" if (erratum.role, erratum.id) == ("ours", erratum.group) else erratum.role
            title = f"{erratum.id} fails" + textwrap.shorten(f": {erratum.statement}", 160).removesuffix(":")
            yield Finding(title, _SEVERITY_OF.get(role, "remark"), (erratum.id,), (erratum.group,), "")
