"""Compiled loops over one tile of the prediction matrix. Import them only when they are about to run."""
