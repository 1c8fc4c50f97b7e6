"""Executable checks of two papers on leave-one-out prediction. `__init__.pyi` lists the public names."""

import lazy_loader

# Names load on first use, so that `--help` and `list` never pay for SciPy, SymPy or Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
