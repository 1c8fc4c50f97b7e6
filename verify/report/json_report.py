"""report.json, the record that programs read."""

import json
import math
from dataclasses import asdict
from typing import Any

from .model import Report

FORMAT = 1


def render_json(report: Report, **about_folder: Any) -> str:
    record = {
        "format": FORMAT,
        "command": report.command,
        "passed": report.passed,
        "headline": report.headline,
        **report.extra,
        **about_folder,
        "results": [asdict(result) for result in report.results],
    }
    return json.dumps(_finite(record), indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def _finite(value: Any) -> Any:
    """JSON has no infinity, and null would read as "not measured", so it is spelled out."""
    if isinstance(value, dict):
        return {key: _finite(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(entry) for entry in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
