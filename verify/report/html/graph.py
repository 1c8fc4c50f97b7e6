"""The geometry of the graph of which statement uses which. A statement lies to the right of what it uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from ..standing import Statement

WIDTH, HEIGHT = 140, 28
_COLUMN, _ROW = 196, 56


@dataclass(frozen=True)
class Graph:
    corners: dict[Statement, tuple[float, float]]
    edges: list[tuple[Statement, Statement, str]]
    """What is used, what uses it, and an SVG path between them."""
    width: float
    height: float


def uses_graph(statements: Sequence[Statement]) -> Graph | None:
    pairs = [
        (used, user)
        for user in statements
        for used in user.uses
        if used.results
        if not any(used in other.foundations for other in user.uses if other is not used)
    ]
    if not pairs:
        return None
    nodes = list(dict.fromkeys(node for pair in pairs for node in pair))
    depths: dict[Statement, int] = {}

    def depth(node: Statement) -> int:
        if node not in depths:
            depths[node] = 0  # Ends the walk if users' claims use each other in a circle.
            depths[node] = max((depth(used) + 1 for used in node.uses if used in nodes), default=0)
        return depths[node]

    for node in nodes:
        depth(node)
    # Each statement moves next to its first user, which keeps the edges short.
    for node in sorted(nodes, key=lambda node: -depths[node]):
        if users := [depths[user] for used, user in pairs if used is node]:
            depths[node] = max(depths[node], min(users) - 1)
    columns = [[node for node in nodes if depths[node] == k] for k in sorted(set(depths.values()))]
    rows = max(map(len, columns))
    corners: dict[Statement, tuple[float, float]] = {}

    def height_of_neighbours(node: Statement) -> float:
        near = [other for pair in pairs if node in pair for other in pair if other is not node]
        return fmean([corners[other][1] for other in near if other in corners] or [0])

    for _ in range(4):
        for k, column in enumerate(columns):
            for row, node in enumerate(sorted(column, key=height_of_neighbours)):
                corners[node] = (
                    2 + k * _COLUMN,
                    round(2 + (row + 0.5) * rows / len(column) * _ROW - HEIGHT / 2),
                )
    edges = [(used, user, _curve(corners[used], corners[user])) for used, user in pairs]
    return Graph(corners, edges, (len(columns) - 1) * _COLUMN + WIDTH + 4, rows * _ROW + 4)


def _curve(start: tuple[float, float], end: tuple[float, float]) -> str:
    x0, y0, x1, y1 = start[0] + WIDTH, start[1] + HEIGHT / 2, end[0], end[1] + HEIGHT / 2
    middle = (x0 + x1) / 2
    return f"M{x0:g} {y0:g} C{middle:g} {y0:g} {middle:g} {y1:g} {x1:g} {y1:g}"
