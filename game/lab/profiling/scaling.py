"""How the frame time grows with the load: the scaling curve, and the largest load at a frame rate."""

from collections.abc import Callable, Sequence
from io import BytesIO

lazy from matplotlib import style
lazy from matplotlib.figure import Figure
lazy from matplotlib.ticker import LogLocator, NullFormatter

from game.core.frame_profile import FRAME_BUDGET_MS
from game.lab.profiling.load import MAX_BULLET_COUNT, MAX_ENEMY_COUNT, Load
from game.lab.sweep.plots import COLOURS, STYLE
from game.lab.timing import Report

MIN_SEARCH_COUNT = 100
SEARCH_TOLERANCE = 0.05
"""The search ends when the smallest failing load exceeds the largest passing one by at most this fraction."""
MAX_SEARCH_STEP = 8
CURVE_LABELS = {"frame_ms": "frame", "cpu_ms": "CPU", "tick_ms": "tick", "gpu_total_ms": "GPU"}


def find_max_load(initial_load: Load, budget_ms: float, measure_ms: Callable[[Load], float]) -> Load | None:
    """Return the largest load for which `measure_ms` is within `budget_ms`, or None if there is none.

    Every load keeps the ratio of bullets to enemies of `initial_load`.
    """
    bullet_count, enemy_count = initial_load
    max_scale = min(MAX_BULLET_COUNT / max(bullet_count, 1), MAX_ENEMY_COUNT / enemy_count)
    min_scale = min(MIN_SEARCH_COUNT / max(initial_load), 1)
    scale, passing_scale, failing_scale, passing_load = 1.0, 0.0, 0.0, None
    while True:
        load = Load(round(bullet_count * scale), max(round(enemy_count * scale), 1))
        if (elapsed_ms := measure_ms(load)) <= budget_ms:
            passing_scale, passing_load = scale, load
        else:
            failing_scale = scale
        if passing_scale and failing_scale:
            if failing_scale <= passing_scale * (1 + SEARCH_TOLERANCE):
                return passing_load
            scale = (passing_scale + failing_scale) / 2
        elif passing_scale >= max_scale or 0 < failing_scale <= min_scale:
            return passing_load
        elif passing_scale:
            scale = min(2 * scale, max_scale)
        else:
            scale = max(scale / min(max(elapsed_ms / budget_ms, 2), MAX_SEARCH_STEP), min_scale)


def plot_scaling_curve(points: Sequence[Report], title: str, image_format: str) -> bytes:
    """Return a log-log chart of the median times of `points` against their entity counts."""
    points = sorted(points, key=lambda point: sum(point["counts"]))
    entity_counts = [sum(point["counts"]) for point in points]
    with style.context(["default", STYLE]):
        figure = Figure((8, 4.5), dpi=120, layout="constrained")
        axes = figure.subplots()
        for (key, label), colour in zip(CURVE_LABELS.items(), COLOURS, strict=False):
            if key in points[0]:
                axes.loglog(entity_counts, [point[key] for point in points], "o-", color=colour, label=label)
        axes.axhline(FRAME_BUDGET_MS, color="#777777", linestyle="dashed", linewidth=1, label="60 FPS")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
            axis.set_minor_formatter(NullFormatter())
        axes.set(title=title, xlabel="bullets + enemies", ylabel="median ms")
        axes.grid()
        figure.legend(loc="outside right upper")
        figure.savefig(stream := BytesIO(), format=image_format)
    return stream.getvalue()
