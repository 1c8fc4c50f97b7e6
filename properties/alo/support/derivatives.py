"""Automatic differentiation, so that the paper's derivatives are compared with ones that nobody derived."""

from collections.abc import Callable
from typing import Any

import numpy as np

from verify import number
from verify.linalg import identity


def _with_scalars(method: Callable[..., Any]) -> Callable[..., Any]:
    """An array is left to apply the operation entry by entry."""
    return lambda self, other: NotImplemented if type(other) is np.ndarray else method(self, other)


class Dual:
    """A number with its slope: one number, or an array with an entry for each direction."""

    __slots__ = ("slope", "value")

    def __init__(self, value: Any, slope: Any) -> None:
        self.value, self.slope = value, slope

    @_with_scalars
    def __add__(self, other: Any) -> "Dual":
        if type(other) is Dual:
            return Dual(self.value + other.value, self.slope + other.slope)
        return Dual(self.value + other, self.slope)

    @_with_scalars
    def __mul__(self, other: Any) -> "Dual":
        if type(other) is Dual:
            return Dual(self.value * other.value, self.slope * other.value + other.slope * self.value)
        return Dual(self.value * other, self.slope * other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Dual":
        return Dual(-self.value, -self.slope)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (number(1) / other)

    def __rtruediv__(self, other: Any) -> Any:
        return Dual(1 / self.value, self.slope * (-1 / (self.value * self.value))) * other

    def exp(self) -> "Dual":
        value = np.exp(self.value)
        return Dual(value, self.slope * value)

    def sqrt(self) -> "Dual":
        root = np.sqrt(self.value)
        return Dual(root, self.slope / (2 * root))

    def __abs__(self) -> "Dual":
        return -self if self.value < 0 else self

    def __lt__(self, other: Any) -> Any:
        return self.value < _value(other)

    def __gt__(self, other: Any) -> Any:
        return self.value > _value(other)

    def __eq__(self, other: Any) -> Any:
        return self.value == _value(other)


def _value(x: Any) -> Any:
    return x.value if type(x) is Dual else x


def _slopes(function: Callable[[Any], Any], x: Any, seeds: list[Any]) -> np.ndarray:
    duals = [Dual(value, seed) for value, seed in zip(x.ravel().tolist(), seeds, strict=True)]
    result = np.asarray(function(np.array(duals, dtype=object).reshape(x.shape)), dtype=object)
    slopes = [entry.slope if type(entry) is Dual else 0 * seeds[0] for entry in result.flat]
    return np.array(slopes).reshape(result.shape + np.shape(seeds[0]))


def slope(function: Callable[[Any], Any], x: Any, direction: Any) -> Any:
    """d/dt function(x + t direction) at t = 0."""
    return _slopes(function, x, direction.ravel().tolist())[()]


def jacobian(function: Callable[[Any], Any], x: Any) -> np.ndarray:
    """Every partial derivative: the axes of the result come first, then those of x."""
    slopes = _slopes(function, x, list(identity(x.size)))
    return slopes.reshape(slopes.shape[:-1] + x.shape)
