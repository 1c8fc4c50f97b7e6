"""Names, counts and figures inside sentences."""

from collections.abc import Sequence

from ..report.phrases import listed


def quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


def names(texts: Sequence[str], most: int = 6) -> str:
    return listed([quoted(text) for text in texts], most)


def figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value + 0.0:.5g}"


def rough(value: float) -> str:
    """Two digits, for a margin of error."""
    return figure(float(f"{value:.2g}"))


def percent(share: float) -> str:
    size = abs(share)
    return "under 0.01%" if size < 1e-4 else f"{share:,.{2 if size < 0.01 else 1 if size < 0.1 else 0}%}"
