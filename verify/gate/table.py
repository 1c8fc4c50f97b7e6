"""The list of what has an exact form. The modules in `forms/` fill it.

A function is listed by name, as "scipy.special:gamma", and looked up only once the user has imported its
module. So listing a library does not load it.
"""

import operator
import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from ..exact.functions import Arithmetic, in_force
from .values import Trusted, Unknown

Form = Callable[..., Any]
F = TypeVar("F", bound=Form)

LISTED: dict[tuple[str, str], Callable[[Form], Form]] = {}
"""For each module and name, what makes the exact form from the library's own function."""
CONSTANTS: dict[tuple[str, str], Callable[[], Any]] = {}
"""For each module and name, what makes the value."""
METHODS: list[Callable[[Any, str], Form | None]] = []
"""Each gives the exact form of some owners' methods, by name."""

_waiting: dict[str, list[tuple[str, Arithmetic | None, Callable[[Form], Form]]]] = defaultdict(list)
_forms: dict[tuple[Any, Arithmetic | None], Form] = {}


def adapted(adapt: Callable[[Form], Form], *groups: str, only: Arithmetic | None = None) -> None:
    """List the functions of each group, such as "math: exp log", in the form `adapt(function)`."""
    for group in groups:
        module, _, names = group.partition(":")
        for name in names.split():
            LISTED[module, name] = adapt
            _waiting[module].append((name, only, adapt))


def as_they_are(*groups: str) -> None:
    """These move values about, or use nothing but the values' own exact methods."""
    adapted(lambda function: function, *groups)


def listed(*groups: str, only: Arithmetic | None = None) -> Callable[[F], F]:
    def register(form: F) -> F:
        adapted(lambda _: form, *groups, only=only)
        return form

    return register


def form_of(function: Any) -> Form | None:
    if isinstance(function, (Trusted, Unknown)) or type(function).__hash__ is None or not callable(function):
        return None
    form = _forms.get((function, in_force())) or _forms.get((function, None))
    if form is None and _resolve():
        return form_of(function)
    return form


def _resolve() -> bool:
    loaded = list(filter(sys.modules.__contains__, _waiting))
    for module in loaded:
        for name, only, adapt in _waiting.pop(module):
            try:
                function = operator.attrgetter(name)(sys.modules[module])
            except AttributeError:  # Not in this version of the library.
                continue
            _forms[function, only] = adapt(function)
    return bool(loaded)


def method_of(method: Any) -> Form | None:
    """The form of a bound method such as `x.sum`."""
    name = getattr(method, "__name__", "")
    if hasattr(method, "__self__"):
        if isinstance(method.__self__, Trusted):
            return method
        return next(filter(None, (find(method.__self__, name) for find in METHODS)), None)
    return None
