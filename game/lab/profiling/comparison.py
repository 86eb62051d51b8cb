"""Compares a stress report with a saved one."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from game.campaign.persistence.archive import read_file
from game.core.errors import UserError
from game.lab.timing import Report

SETUP_KEYS = "scene", "counts", "wave", "build", "difficulty", "seed", "ticks", "threads", "quality", "size"
"""Together with `environment`, these must be equal for a change in time to mean a change in the code."""
METRIC_KEYS = (
    "max_bullets", "max_enemies", "frame_ms", "frame_p99_ms", "cpu_ms", "cpu_p99_ms", "gpu_total_ms",
    "tick_ms", "tick_p99_ms", "tick_max_ms", "draw_calls", "upload_bytes", "overdraw",
    "cpu_stages_ms", "gpu_ms", "systems",
)  # fmt: skip
MAX_METRIC_VALUE = 1e15


def read_report(path: Path) -> Report:
    """Return the report in `path`, or raise `UserError` if the file holds anything else."""
    try:
        report = json.loads(read_file(path))
    except ValueError, RecursionError:
        report = None
    points = report.get("points", [report]) if isinstance(report, dict) else None
    if not (
        isinstance(points, list)
        and points
        and all(isinstance(point, dict) and _is_metric(point.get("tick_ms")) for point in points)
    ):
        raise UserError(f"{path} is not a stress result: save one with `potato stress SCENE --out FILE`")
    return dict(report)


def compare_reports(saved_report: Report, report: Report) -> Report:
    """Return `differences`, which lists unequal setup values, and `changes` by metric name.

    The points of a scaling curve are paired by their counts.
    """
    saved_points, points = (side.get("points", [side]) for side in (saved_report, report))
    saved_setup, setup = _collect_setup(saved_points), _collect_setup(points)
    differences = [
        f"{key} was {saved_setup.get(key, 'not recorded')}, and is now {setup.get(key, 'not recorded')}"
        for key in saved_setup | setup
        if saved_setup.get(key) != setup.get(key)
    ]
    if "points" not in saved_report | report:
        return {"differences": differences, "changes": _compare_metrics(saved_report, report)}
    changes = {
        f"{_format_counts(point)} {name}": change
        for point in points
        for saved_point in saved_points
        if saved_point.get("counts") == point.get("counts")
        for name, change in _compare_metrics(saved_point, point).items()
    }
    return {"differences": differences, "changes": changes}


def _collect_setup(points: list[Report]) -> dict[str, Any]:
    setup = {key: points[0][key] for key in SETUP_KEYS if key in points[0]}
    if "counts" in setup:
        setup["counts"] = ",".join(map(_format_counts, points))
    environment = points[0].get("environment")
    return setup | (environment if isinstance(environment, dict) else {})


def _format_counts(point: Report) -> str:
    counts = point.get("counts")
    return ":".join(map(str, counts)) if isinstance(counts, list) else "unknown"


def _compare_metrics(saved_report: Report, report: Report) -> Report:
    saved_metrics = dict(_iterate_metrics(saved_report))
    return {
        name: {"before": before, "after": after, "ratio": round(after / before, 4) if before else None}
        for name, after in _iterate_metrics(report)
        if (before := saved_metrics.get(name)) is not None
    }


def _iterate_metrics(report: Report) -> Iterator[tuple[str, float]]:
    for key in METRIC_KEYS:
        value = report.get(key)
        if isinstance(value, dict):
            yield from ((f"{key}.{name}", part) for name, part in value.items() if _is_metric(part))
        elif _is_metric(value):
            yield key, report[key]


def _is_metric(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < MAX_METRIC_VALUE
