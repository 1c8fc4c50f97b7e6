"""The errors that a caller can act on."""


class InputError(ValueError):
    """A wrong call or bad input. The message names the cause; the command prints it and exits with 2."""


class UndefinedError(InputError):
    """The input is well formed, but the quantity asked for does not exist there."""


class ConvergenceError(ArithmeticError):
    """A solver could not certify its answer."""
