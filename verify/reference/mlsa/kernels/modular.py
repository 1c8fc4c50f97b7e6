"""Exact comparisons near an edge, in integers modulo 2^128.

All floats in play are multiples of 2^-bits, so risks are integers in a small enough unit. Floats have already
shown that the two sides of a comparison differ by less than 2^127 units, so the difference of their residues,
read as a signed number, is their exact difference, however large each side is.
"""

from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped, unused-ignore]
from numba import types
from numba.extending import intrinsic

from ..rationals import Array
from .signature import INTEGER, MATRIX, VECTOR, helper, kernel, reads, writes

Residue = tuple[Any, Any]  # The low and the high 64 bits.
_RESIDUE = types.UniTuple(types.int64, 2)


def _operation(instruction: str) -> Any:
    """An LLVM instruction on 128-bit integers, which Numba has no type for."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        wide, narrow = ir.IntType(128), ir.IntType(64)
        joined = []
        for operand in operands:
            low, high = (builder.zext(builder.extract_value(operand, j), wide) for j in (0, 1))
            joined.append(builder.or_(low, builder.shl(high, wide(64))))
        result = getattr(builder, instruction)(*joined)
        halves = builder.trunc(result, narrow), builder.trunc(builder.lshr(result, wide(64)), narrow)
        return context.make_tuple(builder, _RESIDUE, halves)

    return intrinsic(lambda _, a, b: (_RESIDUE(_RESIDUE, _RESIDUE), generate))


_add, _subtract, _multiply, _shift = map(_operation, ("add", "sub", "mul", "shl"))


@helper
def _scaled(value: float, bits: int) -> Residue:
    """value * 2^bits, rounded toward 0."""
    power_of_two = np.int64((1023 + min(bits, 1000)) << 52)
    product = value * power_of_two.view(np.float64)
    if bits < 1000 and abs(product) < 2.0**63:
        return np.int64(product), np.int64(product) >> 63
    word = np.float64(value).view(np.int64)
    exponent: Any = (word >> 52) & 2047
    mantissa = (word & ((1 << 52) - 1)) | (np.int64(exponent > 0) << 52)
    shift = max(exponent, 1) - 1075 + bits
    mantissa = (mantissa >> min(max(-shift, 0), 63)) * (shift < 128)
    mantissa = -mantissa if word < 0 else mantissa
    return _shift((mantissa, mantissa >> 63), (max(shift, 0) & 127, np.int64(0)))


@helper
def _loss(value: float, label: float, scaled_label: Residue, power: int, bits: int) -> Residue:
    residual = _subtract(_scaled(value, bits), scaled_label)
    sign = -np.int64(value < label)
    return _multiply(residual, residual if power == 2 else (sign | 1, sign))


@kernel(VECTOR, INTEGER, writes("int64", 2))
def scale(values: Array, bits: int, residues: Array) -> None:
    for i in range(len(values)):
        residues[i, 0], residues[i, 1] = _scaled(values[i], bits)


@kernel(MATRIX, VECTOR, reads("int64", 2), VECTOR, INTEGER, INTEGER, writes("int64", 2))
def add_risks(
    values: Array, labels: Array, scaled: Array, counts: Array, power: int, bits: int, risks: Array
) -> None:
    for h in range(len(values)):
        risk = risks[h, 0], risks[h, 1]
        for i in range(len(labels)):
            loss = _loss(values[h, i], labels[i], (scaled[i, 0], scaled[i, 1]), power, bits)
            risk = _add(risk, _multiply(loss, (np.int64(counts[i]), np.int64(0))))
        risks[h, 0], risks[h, 1] = risk


@kernel(
    MATRIX,
    VECTOR,
    reads("int64", 2),
    INTEGER,
    INTEGER,
    reads("int64", 2),
    reads("boolean", 2),
    writes("int64", 2),
)
def lower_least(
    values: Array,
    labels: Array,
    scaled: Array,
    power: int,
    bits: int,
    risks: Array,
    contends: Array,
    least: Array,
) -> None:
    """Update each column's least risk over the rows that contend for it. least[i, 2] says it has one."""
    for h in range(len(values)):
        for i in range(len(labels)):
            if contends[h, i]:
                loss = _loss(values[h, i], labels[i], (scaled[i, 0], scaled[i, 1]), power, bits)
                risk = _subtract((risks[h, 0], risks[h, 1]), loss)
                if not least[i, 2] or _subtract(risk, (least[i, 0], least[i, 1]))[1] < 0:
                    least[i, 0], least[i, 1], least[i, 2] = risk[0], risk[1], 1


@kernel(
    MATRIX,
    VECTOR,
    reads("int64", 2),
    INTEGER,
    INTEGER,
    reads("int64", 2),
    reads("int64", 2),
    reads("int64", 2),
    reads("boolean"),
    writes("int32", 2),
)
def settle(
    values: Array,
    labels: Array,
    scaled: Array,
    power: int,
    bits: int,
    risks: Array,
    least: Array,
    edges: Array,
    close: Array,
    levels: Array,
) -> None:
    """Decide the levels in doubt. close[k] says that tolerance k + 1 may be in doubt whenever k is."""
    for h in range(len(values)):
        for i in range(len(labels)):
            if levels[h, i] < 0:
                loss = _loss(values[h, i], labels[i], (scaled[i, 0], scaled[i, 1]), power, bits)
                gap = _subtract(_subtract((risks[h, 0], risks[h, 1]), loss), (least[i, 0], least[i, 1]))
                k = ~levels[h, i]
                while True:
                    outside = _subtract((edges[k, 0], edges[k, 1]), gap)[1] < 0
                    onward = close[k] & outside
                    k += outside
                    if not onward:
                        break
                levels[h, i] = k
