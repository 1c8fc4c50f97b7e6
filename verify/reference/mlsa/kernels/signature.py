"""One signature per kernel, so that each compiles once whatever the caller's arrays allow."""

from collections.abc import Callable
from functools import partial
from typing import Any

from numba import njit, types

from ...compiling import cached_kernel


def reads(dtype: str, ndim: int = 1) -> Any:
    return types.Array(getattr(types, dtype), ndim, "C", readonly=True)


def writes(dtype: str, ndim: int = 1) -> Any:
    return types.Array(getattr(types, dtype), ndim, "C")


def kernel(*arguments: Any) -> Callable[[Any], Any]:
    return cached_kernel(arguments, error_model="numpy")


_inlined = partial(
    njit, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True
)
helper = _inlined(fastmath=False)
unordered_helper = _inlined(fastmath={"reassoc", "contract"})  # for sums whose error bound allows any order
INTEGER = types.int64
FLAG = types.boolean
VECTOR = reads("float64")
MATRIX = reads("float64", 2)
