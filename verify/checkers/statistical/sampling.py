"""Drawing replicates. Each has a seed of its own, so it is the same however the work is divided."""

import importlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ...claims.failures import explain

Sampler = Callable[[np.random.Generator, int], Any]
Row = tuple[float, ...]
Rows = list[Row] | str
"""What one reader took from one block, or why it could not."""
Measured = dict[int, np.ndarray] | str


@dataclass(frozen=True)
class Reader:
    """What a claim, or one of its controls, wants from a sampler."""

    sampler: Sampler
    seed: int
    plan: dict[int, int]
    read: Callable[[Any], Row]

    def generator(self, n: int, replicate: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, n, replicate])

    def draw(self, n: int, replicate: int) -> Any:
        return self.sampler(self.generator(n, replicate), n)

    def shares_with(self, other: "Reader") -> bool:
        return self.seed == other.seed and self.sampler == other.sampler


@dataclass(frozen=True)
class Block:
    """Consecutive replicates at one n, drawn once for the readers at these positions."""

    readers: tuple[int, ...]
    n: int
    replicates: range


def measure(readers: Sequence[Reader]) -> list[Measured]:
    """In this process."""
    blocks = divide(readers, 1)
    return collect(len(readers), blocks, (evaluate(readers, block) for block in blocks))


def divide(readers: Sequence[Reader], parts: int) -> list[Block]:
    """Blocks that cover every plan, each rung of each sampler in at most `parts`, the largest n first."""
    groups: dict[int, list[int]] = {}
    for position, reader in enumerate(readers):
        first = next((k for k in groups if readers[k].shares_with(reader)), position)
        groups.setdefault(first, []).append(position)
    blocks = []
    for group in groups.values():
        for n in {n for k in group for n in readers[k].plan}:
            present = tuple(k for k in group if n in readers[k].plan)
            count = max(readers[k].plan[n] for k in present)
            step = -(-count // parts)
            blocks += [Block(present, n, range(count)[k : k + step]) for k in range(0, count, step)]
    return sorted(blocks, key=lambda block: -block.n)


def evaluate(readers: Sequence[Reader], block: Block) -> list[Rows]:
    """The rows of each of the block's readers. One that fails does not stop the others."""
    first, n = readers[block.readers[0]], block.n
    rows: dict[int, list[Row]] = {k: [] for k in block.readers}
    failures: dict[int, str] = {}
    # One thread: every core has a worker already, and a sum's rounding depends on how it is split.
    with _thread_pools().limit(limits=1), np.errstate(all="ignore"):
        for replicate in block.replicates:
            wanting = [k for k in rows if k not in failures and replicate < readers[k].plan[n]]
            if not wanting:
                break
            where = f", in replicate {replicate} at n = {n}"
            try:
                drawn = first.draw(n, replicate)
            except (Exception, SystemExit) as error:
                failures |= dict.fromkeys(wanting, explain(error) + where)
                break
            for k in wanting:
                try:
                    rows[k].append(readers[k].read(drawn))
                except (Exception, SystemExit) as error:
                    failures[k] = explain(error) + where
    return [failures.get(k, rows[k]) for k in block.readers]


def collect(count: int, blocks: Sequence[Block], answers: Iterable[list[Rows]]) -> list[Measured]:
    """For each of `count` readers, its rungs or its first failure."""
    rows: list[dict[int, list[Row]]] = [{} for _ in range(count)]
    failures: dict[int, str] = {}
    for block, answer in zip(blocks, answers, strict=True):
        for k, part in zip(block.readers, answer, strict=True):
            if isinstance(part, str):
                failures.setdefault(k, part)
            else:
                rows[k].setdefault(block.n, []).extend(part)
    return [failures.get(k) or {n: np.array(rows[k][n]) for n in sorted(rows[k])} for k in range(count)]


@cache
def _thread_pools() -> Any:
    # SciPy has a BLAS of its own, which can be limited only once it is loaded.
    importlib.import_module("scipy.linalg")
    return importlib.import_module("threadpoolctl").ThreadpoolController()
