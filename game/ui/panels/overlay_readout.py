"""The figures that the performance overlay shows, formatted from frame statistics."""

from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from game.content.translations import Translations
from game.core.frame_profile import CPU_STAGES, FRAME_BUDGET_MS, FrameStatistics
from game.gfx.colour import Colour
from game.ui.toolkit import theme

MAX_SYSTEM_ROWS = 4
STAGE_COLOURS = {
    "tick": theme.GOLD,
    "view": theme.INFO_COLOUR,
    "upload": Colour.from_hex("#F2784B"),
    "hud": theme.MUTED_COLOUR,
}
PASS_COLOURS = {
    "ground": Colour.from_hex("#5E9E3E"),
    "ground_sprites": Colour.from_hex("#C4E86B"),
    "shadows": Colour.from_hex("#7C7F9E"),
    "enemies": theme.HEALTH_COLOUR,
    "shots": theme.XP_COLOUR,
    "particles": Colour.from_hex("#FFA45C"),
    "hero": theme.TEXT_COLOUR,
    "hostile": Colour.from_hex("#FF7AC6"),
    "post": theme.SOUL_COLOUR,
    "hud": theme.MUTED_COLOUR,
}
COUNTER_NAMES = "bullets", "enemies", "particles", "hits_per_tick", "draw_calls"


class Figure(NamedTuple):
    name: str
    value_text: str
    swatch_colour: Colour | None = None


@dataclass(frozen=True, eq=False)
class Readout:
    """It is hashed by identity, which makes it a cheap key for the quad cache."""

    fps_text: str
    verdict_text: str
    is_within_budget: bool
    cpu: Figure
    stages: list[Figure]
    gpu: Figure
    passes: list[Figure]
    metrics: list[Figure]
    systems: list[Figure]
    summary_text: str


def build_readout(text: Translations, statistics: FrameStatistics, quality: str) -> Readout:
    """`statistics` must hold at least one frame."""
    breakdown, counters = statistics.breakdown, statistics.counters.compute_means()
    mean_ms = breakdown.totals_ms.compute_means() | {"frame": fmean(statistics.frame_ms)}
    stage_ms, pass_ms = breakdown.compute_stage_means_ms(), breakdown.compute_pass_means_ms()
    frame = Figure(text("STRESS_FRAME_MS"), f"{mean_ms['frame']:.1f}")
    cpu, gpu = (Figure(text(f"PROFILER_{name.upper()}"), f"{mean_ms[name]:.2f}") for name in ("cpu", "gpu"))
    quality_figure = Figure(text("SETTING_QUALITY"), text(f"CHOICE_{quality.upper()}"))
    slowest_systems = sorted(statistics.systems.get_means_ms().items(), key=lambda system: -system[1])
    return Readout(
        fps_text=text("PROFILER_FPS", fps=f"{1000 / mean_ms['frame']:.0f}"),
        verdict_text=text(f"PROFILER_BOUND_{breakdown.find_bottleneck().upper()}"),
        is_within_budget=mean_ms["frame"] <= 1.1 * FRAME_BUDGET_MS,
        cpu=cpu,
        stages=[
            Figure(text(f"PROFILER_STAGE_{name.upper()}"), f"{stage_ms[name]:.2f}", STAGE_COLOURS[name])
            for name in CPU_STAGES
        ],
        gpu=gpu,
        passes=[
            Figure(text(f"PROFILER_PASS_{name.upper()}"), f"{pass_ms.get(name, 0):.2f}", colour)
            for name, colour in PASS_COLOURS.items()
        ],
        metrics=[
            frame,
            Figure(text("PROFILER_WORST_FRAME"), f"{max(statistics.frame_ms):.1f}"),
            Figure(text("PROFILER_UPLOADED"), format_byte_count(counters["upload_bytes"])),
            Figure(text("PROFILER_OVERDRAW"), f"{counters.get('overdraw', 0):.2f}\u00d7"),
            *(
                Figure(text(f"STRESS_{name.upper()}"), f"{counters.get(name, 0):,.0f}")
                for name in COUNTER_NAMES
            ),
            quality_figure,
        ],
        systems=[Figure(name, f"{ms:.2f}") for name, ms in slowest_systems[:MAX_SYSTEM_ROWS]],
        summary_text=text("ITEM_SEPARATOR").join(
            f"{figure.name} {figure.value_text}" for figure in (frame, cpu, gpu, quality_figure)
        ),
    )


def format_byte_count(byte_count: float) -> str:
    return f"{byte_count / 1e6:.1f} MB" if byte_count >= 1e6 else f"{byte_count / 1e3:.0f} kB"
