"""Making arrays and moving their entries about. NumPy does that for objects as it does for floats."""

import math
from typing import Any

import numpy as np

from ...exact.precision import Forfeit, spend
from .. import operators
from ..calls import Call, callee
from ..table import CONSTANTS, METHODS, Form, adapted, as_they_are, form_of, listed
from ..values import (
    Trusted,
    admit,
    as_array,
    as_index,
    cast,
    dtype_of,
    each,
    in_order,
    is_real,
    lift,
    store,
)

_WITHOUT_MEANING = ("out", "where", "casting")
_DATA = ("values", "prepend", "append", "initial", "constant_values")


def on_objects(count: int, *, joins: bool = False) -> Any:
    """NumPy's own function, whose first `count` arguments are data. With `joins` they are lists of arrays."""

    def adapt(function: Form) -> Form:
        def form(*arguments: Any, dtype: Any = None, **keywords: Any) -> Any:
            data, rest = arguments[:count], arguments[count:]
            if (
                not data
                or any(isinstance(x, type | np.dtype) for x in rest)
                or set(keywords) & {*_WITHOUT_MEANING}
            ):
                raise TypeError("give the data by position, a dtype by name, and no `out` or `where`")
            arrays: list[Any] = [[as_array(x) for x in part] if joins else as_array(part) for part in data]
            if dtype is not None:
                arrays = [[cast(x, dtype) for x in part] if joins else cast(part, dtype) for part in arrays]
            options = {name: value if name in _DATA else as_index(value) for name, value in keywords.items()}
            return _entries(function(*arrays, *map(as_index, rest), **options))

        return form

    return adapt


def _entries(result: Any) -> Any:
    result = admit(result)
    return result[()] if isinstance(result, np.ndarray) and not result.ndim else result


adapted(
    on_objects(1),
    "numpy: reshape ravel transpose swapaxes moveaxis squeeze expand_dims broadcast_to copy",
    "numpy: atleast_1d atleast_2d flip fliplr flipud roll tile repeat resize delete take take_along_axis",
    "numpy: split array_split hsplit vsplit diag diagonal diagflat triu tril shape ndim size",
    "numpy: sum prod cumsum cumprod trace diff all any count_nonzero nonzero flatnonzero argwhere",
    "numpy: argmax argmin unique",
)
adapted(on_objects(2), "numpy: append array_equal isin searchsorted setdiff1d union1d intersect1d polyval")
adapted(on_objects(1, joins=True), "numpy: concatenate stack hstack vstack column_stack")
adapted(on_objects(64), "numpy: broadcast_arrays meshgrid")
adapted(
    lambda function: lambda *arguments, **keywords: admit(function(*as_index(arguments), **keywords)),
    "numpy: indices triu_indices tril_indices diag_indices unravel_index ix_",
)
as_they_are("numpy: ndindex ndenumerate dtype")


def _product(function: Form) -> Form:
    """Charged before it starts."""

    def form(a: Any, b: Any, *arguments: Any, **keywords: Any) -> Any:
        a, b = as_array(a), as_array(b)
        shared = function not in (np.outer, np.kron, np.convolve) and a.ndim and b.ndim
        spend(a.size * b.size // (max(a.shape[-1], 1) if shared else 1))
        return on_objects(2)(function)(a, b, *arguments, **keywords)

    return form


adapted(_product, "numpy: dot inner outer kron tensordot convolve cross")
listed("numpy: matmul")(lambda a, b: operators.matmul(as_array(a), as_array(b)))
listed("numpy: vdot")(lambda a, b: operators.matmul(as_array(a).ravel(), as_array(b).ravel()))


@listed("numpy: einsum")
def einsum(subscripts: str, *operands: Any, optimize: Any = False) -> Any:
    arrays = list(map(as_array, operands))
    spend(max(array.size for array in arrays) * max(max(array.shape, default=1) for array in arrays))
    return _entries(np.einsum(subscripts, *arrays))


@listed("numpy: bincount")
def bincount(x: Any, weights: Any = None, minlength: int = 0) -> np.ndarray:
    places = as_index(as_array(x))
    counts = admit(np.bincount(places, minlength=minlength))
    if weights is None:
        return counts
    totals = full(len(counts), 0, float)
    for place, weight in zip(places, as_array(weights), strict=True):
        totals[int(place)] += weight
    return totals


@listed("numpy: sort")
def sort(a: Any, axis: Any = -1, kind: Any = None) -> Any:
    ordered = as_array(a).flatten() if axis is None else as_array(a).copy()
    lines = np.moveaxis(ordered, axis or 0, -1)
    for index in np.ndindex(lines.shape[:-1]):
        lines[index] = in_order(lines[index])
    return ordered


@listed("numpy: argsort")
def argsort(a: Any, axis: Any = -1, kind: Any = None) -> Any:
    return admit(np.argsort(as_array(a), axis, kind="stable"))


listed("numpy: partition")(lambda a, kth, axis=-1: sort(a, axis))
listed("numpy: argpartition")(lambda a, kth, axis=-1: argsort(a, axis))


@listed("numpy: pad")
def pad(a: Any, pad_width: Any, *, constant_values: Any = 0) -> np.ndarray:
    a = as_array(a)
    is_inside = np.pad(np.ones(a.shape, bool), as_index(pad_width))
    padded = full_like(is_inside, constant_values, dtype_of(a))
    padded[is_inside] = a.ravel()
    return padded


@listed("numpy: interp")
def interpolated(x: Any, xp: Any, fp: Any) -> Any:
    knots, values = as_array(xp), as_array(fp)

    def at(point: Any) -> Any:
        k = int(np.searchsorted(knots, point, side="right"))
        if k in (0, len(knots)):
            return lift(values[-1 if k else 0])
        share = lift(point - knots[k - 1]) / (knots[k] - knots[k - 1])
        return values[k - 1] + share * (values[k] - values[k - 1])

    return each(at, x)


@listed("numpy: where")
def where(condition: Any, *choices: Any) -> Any:
    arrays = list(map(as_array, choices))
    if any(dtype_of(array).kind == "f" for array in arrays):
        arrays = [as_array(each(lift, array)) for array in arrays]
    return _entries(np.where(as_array(condition).astype(bool), *arrays))


@listed("numpy: insert")
def insert(array: Any, place: Any, values: Any, axis: Any = None) -> Any:
    array, values = as_array(array), as_array(values)
    if dtype_of(array).kind != "f" and dtype_of(values) != dtype_of(array):
        raise Forfeit("converts what it inserts")
    return admit(np.insert(array, as_index(place), values, axis))


@listed("numpy: block")
def block(parts: Any) -> Any:
    def arrays(part: Any) -> Any:
        return list(map(arrays, part)) if isinstance(part, list) else as_array(part)

    return admit(np.block(arrays(parts)))


@listed("numpy: array")
def array(values: Any, dtype: Any = None, *, copy: Any = True, ndmin: int = 0) -> np.ndarray:
    may_share = not copy and isinstance(values, np.ndarray) and values.ndim >= ndmin
    if may_share and (dtype is None or dtype_of(values) == dtype):
        return values
    if dtype is not None and np.dtype(dtype).kind == "O":
        values = np.array(values, dtype=cast(np.empty(0), object).dtype)
    made = as_array(values)
    made = made.copy() if dtype is None else cast(made, dtype)
    return made.reshape((1,) * (ndmin - made.ndim) + made.shape)


listed("numpy: asarray")(lambda values, dtype=None: array(values, dtype, copy=None))
listed("numpy: fromiter")(lambda items, dtype: array(list(items), dtype))
listed("numpy: isscalar")(lambda value: is_real(value) or np.isscalar(value))


@listed("numpy: full")
def full(shape: Any, fill_value: Any, dtype: Any = None) -> np.ndarray:
    filling, shape = array(fill_value, dtype), as_index(shape)
    spend(math.prod(shape) if isinstance(shape, tuple | list) else int(np.prod(shape)))
    return np.full(shape, filling, filling.dtype)


@listed("numpy: full_like")
def full_like(model: Any, fill_value: Any, dtype: Any = None) -> np.ndarray:
    model = as_array(model)
    made = full(model.shape, 0, dtype_of(model) if dtype is None else dtype)
    store(made, ..., fill_value)
    return made


for _names, _value in (("zeros empty", 0), ("ones", 1)):
    listed(f"numpy: {_names}")(lambda shape, dtype=float, *, _fill=_value: full(shape, _fill, dtype))
    for _name in _names.split():
        listed(f"numpy: {_name}_like")(lambda a, dtype=None, *, _fill=_value: full_like(a, _fill, dtype))


def _pattern(function: Form) -> Form:
    def form(*sizes: Any, dtype: Any = float, **keywords: Any) -> np.ndarray:
        spend(int(sizes[0]) ** 2)
        return cast(function(*sizes, **keywords, dtype=bool), dtype)

    return form


adapted(_pattern, "numpy: eye identity tri")


@listed("numpy: arange")
def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> np.ndarray:
    start, stop = (0, start) if stop is None else (start, stop)
    count = max(0, math.ceil(operators.divide(stop - start, step)))
    spend(count)
    is_whole = all(isinstance(end, int) for end in (start, stop, step))
    if dtype is not None and np.dtype(dtype).kind != "f" and not is_whole:
        raise Forfeit("converts its steps to integers")
    return array([start + k * step for k in range(count)], dtype or (int if is_whole else float))


@listed("numpy: linspace")
def linspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True) -> np.ndarray:
    spend(num)
    step = lift(stop - start) / max(num - 1 if endpoint else num, 1)
    inner = [start + k * step if k else start for k in range(num - bool(endpoint and num > 1))]
    return array(inner + [stop] * (num - len(inner)), float)


@listed("numpy: logspace")
def logspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True, base: Any = 10) -> np.ndarray:
    return operators.power(base, linspace(start, stop, num, endpoint))


@listed("numpy: geomspace")
def geomspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True) -> np.ndarray:
    return operators.multiply(start, operators.power(lift(stop) / start, linspace(0, 1, num, endpoint)))


@listed("numpy: vander")
def vander(x: Any, N: Any = None, increasing: bool = False) -> np.ndarray:
    powers = arange(len(x) if N is None else N)
    return operators.power(as_array(x)[:, None], powers if increasing else powers[::-1])


@listed("numpy: fill_diagonal")
def fill_diagonal(matrix: np.ndarray, value: Any) -> None:
    store(matrix, np.diag_indices(min(matrix.shape)), value)


@listed("numpy: vectorize")
def vectorize(function: Any) -> Call:
    def form(*operands: Any) -> np.ndarray:
        results = np.frompyfunc(callee(function), len(operands), 1)(*map(as_array, operands))
        # NumPy gives every result the type of the first.
        if len({isinstance(x, int) for x in np.ravel(results)}) > 1 and isinstance(np.ravel(results)[0], int):
            raise Forfeit("converts its results to integers")
        return admit(np.asarray(results, dtype=object))

    return Call(form, "np.vectorize")


class _Joiner(Trusted):
    def __init__(self, join: Any) -> None:
        self._join = join

    def __getitem__(self, parts: Any) -> np.ndarray:
        parts = parts if isinstance(parts, tuple) else (parts,)
        if any(isinstance(part, str | slice) for part in parts):
            raise Forfeit("np.r_ and np.c_ have exact forms for arrays and numbers only")
        return admit(self._join([np.atleast_1d(as_array(part)) for part in parts]))


CONSTANTS["numpy", "r_"] = lambda: _Joiner(np.concatenate)
CONSTANTS["numpy", "c_"] = lambda: _Joiner(np.column_stack)


def _sort_in_place(owner: np.ndarray, *arguments: Any, **keywords: Any) -> None:
    owner[...] = sort(owner, *arguments, **keywords)


_OWN_METHODS: dict[str, Form] = {
    "astype": lambda owner, dtype, *, copy=True: array(owner, dtype, copy=copy),
    "fill": lambda owner, value: store(owner, ..., value),
    "sort": _sort_in_place,
    "reshape": lambda owner, *shape, **options: owner.reshape(*as_index(shape), **options),
    **{name: getattr(np.ndarray, name) for name in ("copy", "flatten", "item", "tolist", "transpose")},
}


def _method(owner: Any, name: str) -> Form | None:
    """Most methods of an array are NumPy's functions of the same name."""
    if not isinstance(owner, np.ndarray) or name == "resize":
        return None
    form = _OWN_METHODS.get(name) or form_of(getattr(np, name, None))
    return form and (lambda *arguments, **keywords: form(owner, *arguments, **keywords))


METHODS.append(_method)
