"""Quality presets and their selection by measured work. No preset hides anything hostile."""

from math import inf
from statistics import median
from typing import NamedTuple

from game.content.records.settings import Quality
from game.core.frame_profile import FrameProfile


class QualityPreset(NamedTuple):
    has_grading: bool
    """Enables post-processing. Without it, looks during play only tint and darken the ground."""
    has_glows: bool
    has_decoration: bool
    """Enables shadows, filtering, decals, ground particles, the back border row and effects tagged
    `has_decoration`.
    """
    particle_multiplier: float
    render_scale: float
    max_shot_count: float = inf
    """The approximate limit on visible hero shots, above which only a sample is drawn."""
    max_zone_overdraw: float = 3
    """The maximum total area of the hero's zones, as a multiple of the visible area."""


QUALITY_PRESETS: dict[Quality, QualityPreset] = {
    "lowest": QualityPreset(
        has_grading=False,
        has_glows=False,
        has_decoration=False,
        particle_multiplier=0.3,
        render_scale=0.75,
        max_shot_count=600,
    ),
    "low": QualityPreset(
        has_grading=False,
        has_glows=False,
        has_decoration=False,
        particle_multiplier=0.5,
        render_scale=1,
        max_shot_count=900,
    ),
    "medium": QualityPreset(
        has_grading=False, has_glows=True, has_decoration=True, particle_multiplier=1, render_scale=1
    ),
    "high": QualityPreset(
        has_grading=True,
        has_glows=True,
        has_decoration=True,
        particle_multiplier=1,
        render_scale=1,
        max_zone_overdraw=inf,
    ),
}
QUALITY_LEVELS = list(QUALITY_PRESETS)
SAMPLE_PERIOD_FRAMES, SAMPLE_OFFSETS = 7, (0, 3)
"""The period is prime, so that the samples do not alias with the ticks of a 120, 180 or 240 Hz display."""
WINDOW_SAMPLE_COUNT = 9
MAX_WORK_MS = 1000 / 55
DOWNSCALE_WORK_MS = 1000 / 32
"""The work per frame above which the render scale is reduced, which blurs the image."""
STEP_UP_MARGIN = 1.25
"""A higher level must fit the budget even if rendering it costs this much more than predicted."""
MIN_STEP_UP_WINDOWS, MAX_STEP_UP_WINDOWS = 4, 256
MIN_COST_RATIO, MAX_COST_RATIO = 1.1, 4


class FrameWork(NamedTuple):
    """The work of a frame that runs one tick. It excludes every wait."""

    tick_ms: float
    render_cpu_ms: float
    gpu_ms: float
    """The work that overlaps with the CPU's. A software renderer's is in `render_cpu_ms` instead."""

    @property
    def render_ms(self) -> float:
        return max(self.render_cpu_ms, self.gpu_ms)

    def is_render_bound(self, budget_ms: float, render_multiplier: float = 1) -> bool:
        """Return whether the frame exceeds `budget_ms` and rendering, not the tick, is the main cause."""
        render_cpu_ms, gpu_ms = self.render_cpu_ms * render_multiplier, self.gpu_ms * render_multiplier
        cpu_ms = self.tick_ms + render_cpu_ms
        return max(cpu_ms, gpu_ms) > budget_ms and (gpu_ms > cpu_ms or render_cpu_ms > self.tick_ms)


class AdaptiveQuality:
    """Selects the highest level whose measured work fits the frame budget.

    It decides once per window of samples. A step down is immediate. A step up needs several consecutive
    windows with headroom, and twice as many after each step up that had to be undone.
    """

    def __init__(self, is_software: bool) -> None:
        self._max_level: Quality = "medium" if is_software else "high"
        self.level: Quality = self._max_level
        self._frame_count = 0
        self._cost_ratios: dict[Quality, float] = {}
        """The render cost of each level relative to the one below, as measured across the last step down."""
        self.begin_wave()

    def begin_wave(self) -> None:
        """Keep the level, but discard the samples and the backoff, since the load has changed."""
        self._samples: list[FrameWork] = []
        self._render_ms_before_step_down: float | None = None
        self._headroom_window_count, self._step_up_window_count = 0, MIN_STEP_UP_WINDOWS
        self._has_stepped_up = False

    def should_sample_next_frame(self) -> bool:
        """Call this once per frame."""
        self._frame_count += 1
        return self._frame_count % SAMPLE_PERIOD_FRAMES in SAMPLE_OFFSETS

    def record_frame(self, frame: FrameProfile) -> None:
        """Add `frame` as a sample if it ran a tick, which menus and paused battles do not."""
        if not frame.tick_systems or frame.is_serialised:
            return
        stage_ms, gpu_ms = frame.stage_ms, sum(frame.pass_ms.values())
        render_cpu_ms = stage_ms["view"] + stage_ms["upload"] + stage_ms["hud"]
        if frame.is_software:
            render_cpu_ms, gpu_ms = render_cpu_ms + gpu_ms, 0
        else:
            # Some drivers wait for vsync in the frame's first draw call instead of in the buffer swap.
            render_cpu_ms -= 1e3 * sum(call.end_time - call.start_time for call in frame.draw_calls)
        self._samples.append(FrameWork(stage_ms["tick"] / len(frame.tick_systems), render_cpu_ms, gpu_ms))
        if len(self._samples) == WINDOW_SAMPLE_COUNT:
            self._update_level(FrameWork(*map(median, zip(*self._samples, strict=True))))
            self._samples = []

    def _update_level(self, work: FrameWork) -> None:
        index = QUALITY_LEVELS.index(self.level)
        if self._render_ms_before_step_down is not None:
            ratio = self._render_ms_before_step_down / max(work.render_ms, 1e-3)
            self._cost_ratios[QUALITY_LEVELS[index + 1]] = min(max(ratio, MIN_COST_RATIO), MAX_COST_RATIO)
            self._render_ms_before_step_down = None
        if index > 0 and work.is_render_bound(_get_budget_ms(index)):
            self.level, self._render_ms_before_step_down = QUALITY_LEVELS[index - 1], work.render_ms
            if self._has_stepped_up:
                self._step_up_window_count = min(2 * self._step_up_window_count, MAX_STEP_UP_WINDOWS)
            self._headroom_window_count, self._has_stepped_up = 0, False
        elif self.level != self._max_level:
            higher_level = QUALITY_LEVELS[index + 1]
            render_multiplier = STEP_UP_MARGIN * self._cost_ratios.get(higher_level, MIN_COST_RATIO)
            has_headroom = not work.is_render_bound(_get_budget_ms(index + 1), render_multiplier)
            self._headroom_window_count = self._headroom_window_count + 1 if has_headroom else 0
            if self._headroom_window_count >= self._step_up_window_count:
                self.level, self._headroom_window_count, self._has_stepped_up = higher_level, 0, True


def _get_budget_ms(level_index: int) -> float:
    """Return the work per frame above which the level at `level_index` gives way to the one below."""
    is_downscaled = QUALITY_PRESETS[QUALITY_LEVELS[level_index - 1]].render_scale < 1
    return DOWNSCALE_WORK_MS if is_downscaled else MAX_WORK_MS
