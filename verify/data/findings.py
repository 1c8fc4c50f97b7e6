"""What the two analyses' reports have in common."""

from dataclasses import replace

from ..claims.results import Result
from ..report.model import Section
from ..report.phrases import counted
from .dataset import Dataset
from .wording import names, quoted


def data_section(data: Dataset, model: str) -> Section:
    n, p = data.X.shape
    size = (
        f"{counted(n, 'row')}; target {quoted(data.target)}; {counted(p, 'column')}: {names(data.columns)}."
    )
    return Section("Data", [size, *data.notes, model])


def data_record(data: Dataset) -> dict[str, object]:
    return {"n": len(data.y), "target": data.target, "columns": data.columns, "notes": data.notes}


def as_answer(result: Result, strict: bool) -> Result:
    """A warning about the user's data is an answer. Only under --strict is it a failure."""
    return result if strict else replace(result, expected=result.verdict)
