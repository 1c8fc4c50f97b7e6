"""Calls: the body's own functions run, a listed one takes its exact form, and the rest forfeit."""

import re
import sys
from collections.abc import Callable
from functools import partial
from types import FunctionType, MethodType
from typing import Any

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from ..errors import UndefinedError
from ..exact.functions import guess
from ..exact.precision import Forfeit, Undecided, ledger, spend
from .rewrite import MARK, PREFIX
from .table import Form, form_of, method_of
from .values import Trusted, Unknown

# What the mathematics itself can raise. Any other exception may come from the exact form alone.
_MEANT = (
    *(UnsatisfiedAssumption, ZeroDivisionError, np.linalg.LinAlgError, UndefinedError),
    *(KeyError, StopIteration, GeneratorExit, AssertionError, ImportError),
)


class Call(Trusted):
    """An exact form, with the place from which the body called it."""

    def __init__(self, form: Form, site: str) -> None:
        self._form, self._site = form, site

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        try:
            spend(1)
            return self._form(*arguments, **keywords)
        except Forfeit as forfeit:
            forfeit.site = forfeit.site or self._site
            raise
        except Exception as error:
            if isinstance(error, Undecided) or _is_meant(error):
                raise
            # Python's own complaint about a signature names the form, which the user never wrote.
            keyword = re.search(r"keyword argument '(\w+)'", str(error))
            detail = f" ({keyword[1]}=)" if keyword else "" if "positional" in str(error) else f" ({error})"
            raise _at(self._site, f"has no exact form for these arguments{detail}") from error


def is_gated(value: Any) -> bool:
    """Whether this function, class or instance was made by rewritten code."""
    kind = type(value)
    if kind is FunctionType:
        return PREFIX + "callee" in value.__builtins__
    return hasattr(value if isinstance(value, type) else kind, MARK)


def callee(function: Any, site: str = "") -> Callable[..., Any]:
    """What to call in place of `function`. It adds no frame to the body's own calls, so `super()` works."""
    kind = type(function)
    if (kind is FunctionType and is_gated(function)) or (kind is MethodType and is_gated(function.__func__)):
        return function
    if (form := form_of(function)) is not None:
        return Call(form, site)
    if getattr(function, "__name__", "") == "__init__" and is_gated(getattr(function, "__self__", None)):
        return function  # That of a dataclass or of `object`, reached through `super()`.
    if kind is Call:
        return Call(function._form, function._site or site)
    if kind is Unknown or (isinstance(function, type) and _is_plain_class(function)):
        return function
    if isinstance(function, Trusted):
        return Call(function, site)  # type: ignore[arg-type]
    if kind is partial:
        return partial(callee(function.func, site), *function.args, **function.keywords)
    if is_gated(function) and callable(function):
        return callee(function.__call__, site)
    if (form := method_of(function)) is not None:
        return Call(form, site)
    if is_inert(function):
        return Call(partial(described, function), site)
    if ledger().lenient and (in_floats := form_of(guess)):
        ledger().guessed = True
        return Call(partial(in_floats, function), site)
    raise _at(site, "has no exact form")


def described(function: Any, /, *arguments: Any, **keywords: Any) -> Unknown:
    """A strategy or a domain is not built here, but its arguments are kept, as the source spells them."""
    return Unknown("a strategy has no exact form", inert=True, call=partial(function, *arguments, **keywords))


def _is_plain_class(kind: type) -> bool:
    return kind is super or is_gated(kind) or issubclass(kind, BaseException)


def is_inert(function: Any) -> bool:
    """Strategies and tests are declared beside claims. They change nothing that a body could read."""
    module = getattr(function, "__module__", None) or ""
    return module.startswith(
        (
            *("hypothesis", "pytest", "_pytest", "verify.testing", "verify.audit.testing"),
            *("verify.strategies", "verify.checkers.statistical", "verify.checkers.proof.domains"),
        )
    )


def caught() -> None:
    """Called before the body can handle an exception. One that is the gate's own cannot be hidden."""
    error, record = sys.exc_info()[1], ledger()
    record.ambiguous |= isinstance(error, ZeroDivisionError)  # NumPy's scalars do not raise it.
    if record.failure is None and error is not None and not _is_meant(error):
        record.failure = error
    if record.failure is not None:
        raise record.failure


def raising(error: Any) -> Any:
    ledger().raised = error = error() if isinstance(error, type) else error
    return error


def _is_meant(error: BaseException) -> bool:
    out_of_range = isinstance(error, IndexError) and "out of" in str(error)
    return isinstance(error, _MEANT) or out_of_range or error is ledger().raised


def _at(site: str, what: str) -> Forfeit:
    forfeit = Forfeit(what)
    forfeit.site = site
    return forfeit
