"""The comparison at each of several penalties."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...errors import ConvergenceError, UndefinedError
from ..dataset import Dataset, Floats
from .comparison import Comparison, compare
from .model import ModelOptions
from .obstacles import evident_obstacle, explain


@dataclass(frozen=True)
class PenaltyPath:
    comparisons: list[Comparison]
    undefined: dict[ModelOptions, str]
    """The penalties with no answer, and the cause."""

    @property
    def chosen(self) -> Comparison:
        """The penalty that a user of ALO would pick."""
        return min(self.comparisons, key=lambda comparison: comparison.alo)

    def __len__(self) -> int:
        return len(self.comparisons) + len(self.undefined)


def follow(
    data: Dataset,
    X: Floats,
    models: Sequence[ModelOptions],
    refits: int | None,
    seed: int,
    done: Callable[[str], None],
) -> PenaltyPath:
    comparisons, undefined = [], {}
    for model in models:
        if cause := evident_obstacle(data, model):
            undefined[model] = cause
            continue
        try:
            comparisons.append(compare(X, data.y, model, refits, seed))
        except (UndefinedError, ConvergenceError) as error:
            undefined[model] = explain(error, data, model)
        done(model.penalty)
    if not comparisons:
        last = models[-1]
        where = f"no penalty on the path has an answer; at {last.penalty}, " if len(models) > 1 else ""
        raise UndefinedError(where + undefined[last])
    return PenaltyPath(comparisons, undefined)
