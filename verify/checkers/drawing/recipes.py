"""What a strategy does, in our own terms. `internals.recipe_of` translates Hypothesis's classes to these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from .spans import Span


@dataclass(frozen=True, eq=False)
class Number:
    span: Span

    def value_at(self, choice: Any) -> Any:
        return self.span.kind(choice)


@dataclass(frozen=True, eq=False)
class Pick:
    elements: Sequence[Any]
    span: Span

    def value_at(self, choice: int) -> Any:
        return self.elements[choice]


@dataclass(frozen=True, eq=False)
class OneOf:
    branches: Sequence["Recipe"]
    span: Span


@dataclass(frozen=True, eq=False)
class Shuffled:
    elements: Sequence[Any]


@dataclass(frozen=True, eq=False)
class Tuple:
    parts: Sequence["Recipe"]


@dataclass(frozen=True, eq=False)
class Dictionary:
    parts: dict[Any, "Recipe"]
    kind: type


@dataclass(frozen=True, eq=False)
class List:
    element: "Recipe"
    lengths: Span
    unique_by: Sequence[Callable[[Any], Any]] = ()


@dataclass(frozen=True, eq=False)
class Array:
    element: "Recipe"
    shape: tuple[int, ...]
    dtype: np.dtype
    fill: "Recipe | None"
    """Where another strategy fills in most of the entries."""
    is_unique: bool
    strategy: SearchStrategy[Any]

    @property
    def is_plain(self) -> bool:
        """Whether its entries are numbers that are drawn one by one, with no regard to each other."""
        return not self.fill and not self.is_unique and self.dtype.kind in "biuf" and bool(self.shape)


@dataclass(frozen=True, eq=False)
class Mapped:
    inner: "Recipe"
    function: Callable[[Any], Any]


@dataclass(frozen=True, eq=False)
class Filtered:
    inner: "Recipe"
    conditions: Sequence[Callable[[Any], Any]]


@dataclass(frozen=True, eq=False)
class FlatMapped:
    inner: "Recipe"
    expand: Callable[[Any], SearchStrategy[Any]]


@dataclass(frozen=True, eq=False)
class Composite:
    function: Callable[..., Any]
    arguments: Sequence[Any]
    keywords: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Built:
    function: Callable[..., Any]
    arguments: Sequence["Recipe"]
    keywords: dict[str, "Recipe"]


@dataclass(frozen=True, eq=False)
class Opaque:
    """Any other strategy. Hypothesis's own code draws from it."""

    strategy: SearchStrategy[Any]


Recipe = (
    Number
    | Pick
    | OneOf
    | Shuffled
    | Tuple
    | Dictionary
    | List
    | Array
    | Mapped
    | Filtered
    | FlatMapped
    | Composite
    | Built
    | Opaque
)


def as_numbers(element: Recipe) -> tuple[Number | Pick, list[Callable[[Any], Any]]] | None:
    """If each such element is one number passed through some functions, many can be chosen as one array."""
    functions = []
    while type(element) is Mapped:
        functions.append(element.function)
        element = element.inner
    if isinstance(element, Number | Pick) and element.span.fits_an_array:
        return element, functions[::-1]
    return None
