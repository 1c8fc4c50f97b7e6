"""The `data` command: what the two papers say about a user's table. docs/own-data.md is the manual."""

from .dataset import Dataset
from .reading import read_dataset

__all__ = ["Dataset", "read_dataset"]
