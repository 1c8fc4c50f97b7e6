"""A case as plain data: to JSON and back, and in words."""

import dataclasses
import math
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from types import SimpleNamespace
from typing import Any, get_type_hints

import numpy as np

_COLLECTIONS: dict[str, type] = {"tuple": tuple, "set": set, "frozenset": frozenset}
_SURROGATE_PAIR = re.compile(r"[\ud800-\udbff][\udc00-\udfff]")
"""JSON would read these two characters back as one."""


def _fields(value: Any) -> dict[str, Any] | None:
    if isinstance(value, SimpleNamespace):
        return vars(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
    return value._asdict() if hasattr(value, "_asdict") else None


def floats_in(value: Any) -> Iterator[Any]:
    if isinstance(value, float | np.floating):
        yield value
    elif isinstance(value, np.ndarray):
        yield from (
            value.flat
            if value.dtype.kind == "f"
            else floats_in(value.tolist())
            if value.dtype == object
            else ()
        )
    elif (fields := value if isinstance(value, dict) else _fields(value)) is not None:
        yield from floats_in([*fields, *fields.values()])
    elif isinstance(value, list | tuple | set | frozenset):
        for entry in value:
            yield from floats_in(entry)


def has_floats(value: Any) -> bool:
    return next(floats_in(value), None) is not None


def is_short_binary(x: Any) -> bool:
    """Rounding seldom leaves the last quarter of the digits zero."""
    return (math.frexp(x)[0] * 2.0 ** (np.finfo(type(x)).nmant * 3 // 4)).is_integer()


def with_long_floats(inputs: dict[str, Any]) -> set[str]:
    return {name for name, value in inputs.items() if not all(map(is_short_binary, floats_in(value)))}


def shapes_in(value: Any, name: str = "") -> Iterator[tuple[str, tuple[int, ...]]]:
    """The arrays and collections of a case, each with its name and shape."""
    if isinstance(value, np.ndarray):
        yield name, value.shape
    elif isinstance(value, list | set | frozenset):
        first = next(iter(value), None) if isinstance(value, list) else None
        inner = (max(map(len, value)),) if isinstance(first, list) and {*map(type, value)} == {list} else ()
        yield name, (len(value), *(first.shape if isinstance(first, np.ndarray) else inner))
    elif isinstance(value, int | float | str):
        return
    elif (fields := value if isinstance(value, dict) else _fields(value)) is not None:
        for key, entry in fields.items():
            yield from shapes_in(entry, str(key))
    elif isinstance(value, tuple):
        inside = [pair for k, entry in enumerate(value) for pair in shapes_in(entry, f"{name}[{k}]")]
        yield from inside or [(name, (len(value),))]


def size_of(inputs: dict[str, Any]) -> int:
    """How many entries the arrays and collections of a case hold."""
    return sum(math.prod(shape) for _, shape in shapes_in(inputs))


def encode(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if isinstance(value, str) and _SURROGATE_PAIR.search(value):
        return {"text": list(map(ord, value))}
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, Fraction):
        return {"fraction": f"{value.numerator}/{value.denominator}"}
    if isinstance(value, np.ndarray):
        entries = (value.astype(int) if value.dtype == bool else value).tolist()
        return {"array": encode(entries), "dtype": value.dtype.name, "shape": list(value.shape)}
    if (fields := _fields(value)) is not None:
        return {"record": {name: encode(entry) for name, entry in fields.items()}}
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(entry)] for key, entry in value.items()]}
    if isinstance(value, list):
        return [encode(entry) for entry in value]
    if type(value) in _COLLECTIONS.values():
        return {type(value).__name__: [encode(entry) for entry in value]}
    raise TypeError(
        f"a case must be plain data (numbers, text, lists, arrays, records) but holds {value!r}; "
        "draw a name and look the object up in the body"
    )


def nearly_equal(a: Any, b: Any) -> bool:
    """Whether two plain values are the same but for the rounding of their floats."""

    def agree(x: Any, y: Any) -> bool:
        if x == y:
            return True
        if isinstance(x, dict) and isinstance(y, dict):
            return x.keys() == y.keys() and all(agree(x[key], y[key]) for key in x)
        if isinstance(x, list) and isinstance(y, list):
            return len(x) == len(y) and all(map(agree, x, y))
        return type(x) is type(y) is float and math.isclose(x, y, rel_tol=1e-9, abs_tol=1e-12)

    try:
        return agree(encode(a), encode(b))
    except TypeError:
        return False


def decode(data: Any, hint: Any = None) -> Any:
    """The inverse of `encode`. A record takes the type `hint`, which comes from the claim's own code."""
    match data:
        case list():
            return [decode(entry) for entry in data]
        case {"float": "inf" | "-inf" | "nan" as text}:
            return float(text)
        case {"text": list(codes)}:
            return "".join(map(chr, codes))
        case {"fraction": str(text)}:
            numerator, denominator = text.split("/")
            return Fraction(int(numerator), int(denominator))
        case {"array": entries, "dtype": str(dtype), "shape": list(shape)}:
            return _array(decode(entries), dtype, shape)
        case {"record": dict(fields)}:
            is_record = dataclasses.is_dataclass(hint) or hasattr(hint, "_asdict")
            return hint(**decode_all(fields, hint)) if is_record else SimpleNamespace(**decode_all(fields))
        case {"dict": list(pairs)}:
            return {decode(key): decode(entry) for key, entry in pairs}
        case dict() if len(data) == 1 and (name := next(iter(data))) in _COLLECTIONS:
            return _COLLECTIONS[name](decode(entry) for entry in data[name])
        case dict():
            raise ValueError(f"unknown kind of value with keys {sorted(data)}")
    return data


def decode_all(fields: dict[str, Any], owner: Any = None) -> dict[str, Any]:
    """The arguments of the function or record type `owner`."""
    hints = get_type_hints(owner) if owner else {}
    return {name: decode(entry, hints.get(name)) for name, entry in fields.items()}


def _array(entries: Any, dtype: str, shape: list[int]) -> np.ndarray:
    if dtype.startswith("str"):
        return np.array(entries).reshape(shape)
    if dtype not in np.sctypeDict or np.dtype(dtype).kind not in "biufO":
        raise ValueError(f"unknown array type {dtype!r}")
    return np.array(entries, dtype=dtype).reshape(shape)


def describe(data: Any, digits: int | None = None) -> str:
    """Encoded data in plain numbers, for people. With `digits`, floats are rounded to so many."""
    inner = partial(describe, digits=digits)
    match data:
        case {"array": list(rows), "shape": [_, _]}:
            return "[" + ",\n ".join(map(inner, rows)) + "]"
        case list():
            return f"[{', '.join(map(inner, data))}]"
        case {"fraction": text}:
            return text.removesuffix("/1")
        case {"text": _}:
            return repr(decode(data))
        case {"float": text}:
            return text
        case {"record": fields}:
            return f"({', '.join(f'{name}={inner(entry)}' for name, entry in fields.items())})"
        case dict():
            return inner(next(iter(data.values())))
        case float() if digits:
            return repr(float(f"{data:.{digits}g}"))
    return repr(data)


def describe_all(inputs: dict[str, Any], digits: int | None = None) -> list[str]:
    """`name = value` for each input; a record, or a dictionary of names, is spread into its fields."""
    lines = []
    for name, data in inputs.items():
        if fields := _named_parts(data):
            lines += describe_all(fields, digits)
        else:
            lines.append(f"{name} = {describe(data, digits)}".replace("\n", "\n" + " " * (len(name) + 3)))
    return lines


def _named_parts(data: Any) -> dict[str, Any]:
    match data:
        case {"record": dict(fields)}:
            return fields
        case {"dict": list(pairs)} if all(isinstance(key, str) and key.isidentifier() for key, _ in pairs):
            return dict(pairs)
    return {}
