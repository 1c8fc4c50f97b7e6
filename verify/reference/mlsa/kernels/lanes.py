"""The two instructions that Numba cannot be asked for in Python, written in LLVM's terms.

The compiler does vectorise the additions by itself, but not in a loop that also prefetches. The processor
then waits for memory and adds in turn, which takes twice as long.
"""

from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped, unused-ignore]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..rationals import Array

LANES = 8
_WORD = ir.IntType(32)
_FLOATS, _WORDS = ir.VectorType(ir.DoubleType(), LANES), ir.VectorType(_WORD, LANES)


def padded(rows: int, columns: int, dtype: str) -> Array:
    """An empty matrix whose rows are whole vectors, none of which straddles two cache lines."""
    columns += -columns % LANES
    cells = np.empty(rows * columns + 16, dtype)
    skip = -cells.ctypes.data % 64 // cells.itemsize
    return cells[skip : skip + rows * columns].reshape(rows, columns)


@intrinsic
def prefetch(_: Any, address: Any) -> Any:
    """Ask for the cache line at an address. It is only a hint, so any address is safe."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> None:
        pointer = ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [pointer, _WORD, _WORD, _WORD])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(hint, [builder.inttoptr(operands[0], pointer), _WORD(0), _WORD(2), _WORD(1)])

    return types.void(types.int64), generate


@intrinsic
def add_three_ways(
    _: Any, sources: Any, limits: Any, copies: Any, sums: Any, shifts: Any, column: Any
) -> Any:
    """For LANES columns, add a value to the first, second or third sum as its key is above, between or below
    the two limits. The first case raises the first shift by `copies`, and the last lowers the second.

    `sources` (keys and values), `sums` and `shifts` hold the addresses of rows.
    """

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> None:
        sources, limits, sums, shifts = (cgutils.unpack_tuple(builder, operands[k]) for k in (0, 1, 3, 4))

        def place(row: Any, kind: Any) -> Any:
            entry = builder.gep(builder.inttoptr(row, kind.element.as_pointer()), [operands[5]])
            return builder.bitcast(entry, kind.as_pointer())

        def spread(number: Any, kind: Any) -> Any:
            first = builder.insert_element(kind(None), number, _WORD(0))
            return builder.shuffle_vector(first, first, _WORDS(None))

        def update(row: Any, operation: Any, where: Any, amount: Any) -> None:
            cells, amount = place(row, amount.type), builder.select(where, amount, amount.type(None))
            builder.store(operation(builder.load(cells, align=4), amount), cells, align=4)

        keys, values = (builder.load(place(row, _FLOATS), align=8) for row in sources)
        above = builder.fcmp_ordered(">", keys, spread(limits[0], _FLOATS))
        below = builder.fcmp_ordered("<", keys, spread(limits[1], _FLOATS))
        between = builder.not_(builder.or_(above, below))
        for row, where in zip(sums, (above, between, below), strict=True):
            update(row, builder.fadd, where, values)
        update(shifts[0], builder.add, above, spread(operands[2], _WORDS))
        update(shifts[1], builder.sub, below, spread(operands[2], _WORDS))

    return types.void(sources, limits, types.int32, sums, shifts, types.int64), generate
