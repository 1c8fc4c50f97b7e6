"""Where each numbered statement stands, given its own claims and those that its proof uses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..claims.results import Result, Role, Verdict, group_of

Status = Literal["undecided", "false", "gap", "ambiguous", "stands"]

_WORST_FIRST: list[Verdict] = ["error", "inconclusive", "refuted", "suspect", "survived", "proved"]


@dataclass(eq=False)
class Statement:
    id: str
    results: list[Result] = field(default_factory=list)
    uses: list["Statement"] = field(default_factory=list, repr=False)
    leans_on: list[Result] = field(default_factory=list, repr=False)
    """The refuted claims of other statements that its proof names."""

    @property
    def paper(self) -> str:
        return self.id.rpartition("/")[0]

    @property
    def title(self) -> str:
        """`mlsa/lemma-d.1` reads "Lemma D.1"."""
        name = re.sub(r"^eq-(.*)", r"equation-(\1)", self.id.rpartition("/")[2]).replace("-", " ")
        return re.sub(r"^\w|(?<= )[a-z](?=\.\d|$)", lambda letter: letter[0].upper(), name)

    @property
    def printed(self) -> list[Result]:
        """The claims that speak for the statement itself."""
        own = [result for result in self.results if result.role == "statement"]
        named = [result for result in self.results if result.id == self.id]
        return own or named or [result for result in self.results if result.role != "repair"] or self.results

    @property
    def head(self) -> Result:
        return min(self.printed, key=lambda result: _WORST_FIRST.index(result.verdict))

    @property
    def verdict(self) -> str:
        head = self.head
        if head.verdict == "refuted" and head.role in ("step", "reading"):
            return f"{head.role} refuted"
        partly = head.verdict == "refuted" and head.id != self.id and len(self.printed) > 1
        return head.verdict + " in part" * partly

    def refuted(self, role: Role) -> list[Result]:
        return [result for result in self.results if result.role == role and result.verdict == "refuted"]

    @property
    def foundations(self) -> list["Statement"]:
        """Itself, what it uses, what those use, and so on."""
        reached = [self]
        for statement in reached:
            reached += [used for used in statement.uses if used not in reached]
        return reached

    @property
    def rests_on(self) -> list[Result]:
        """Every refuted step in its proof, or in the proof of something that it uses."""
        found = {r.id: r for each in self.foundations for r in (*each.refuted("step"), *each.leans_on)}
        return list(found.values())

    @property
    def status(self) -> Status:
        if self.refuted("statement"):
            return "false"
        if any(not result.as_expected or result.verdict == "suspect" for result in self.results):
            return "undecided"
        if self.rests_on:
            return "gap"
        return "ambiguous" if self.head.verdict == "refuted" else "stands"


def statements(results: Sequence[Result]) -> list[Statement]:
    by_id = {result.id: result for result in results}
    groups: dict[str, Statement] = {}
    for result in results:
        groups.setdefault(result.group, Statement(result.group)).results.append(result)
    for result in results:
        # What a repair or a reading uses is not part of the printed proof.
        if result.role in ("repair", "reading"):
            continue
        statement = groups[result.group]
        for id in result.uses:
            used = groups.get(group_of(id))
            if used is None or used is statement:
                continue
            if used not in statement.uses:
                statement.uses.append(used)
            if id in by_id and by_id[id].verdict == "refuted":
                statement.leans_on.append(by_id[id])
    return list(groups.values())
