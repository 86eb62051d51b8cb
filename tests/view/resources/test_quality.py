"""Automatic quality on a simulated display, whose vsync rounds each frame up to whole refresh intervals."""

from itertools import groupby
from math import ceil
from random import Random

import pytest

from game.core.frame_profile import DrawCall, FrameProfile
from game.view.resources.quality import AdaptiveQuality

LEVEL_COSTS = {"high": 1, "medium": 0.7, "low": 0.45, "lowest": 0.3}
all_refresh_rates = pytest.mark.parametrize("refresh_rate", [50, 60, 144, 180])


class SimulatedDisplay:
    def __init__(self, refresh_rate, *, is_software=False, waits_in_draw_call=False):
        self.quality = AdaptiveQuality(is_software)
        self._refresh_ms, self._rng = 1000 / refresh_rate, Random(refresh_rate)
        self._is_software, self._waits_in_draw_call = is_software, waits_in_draw_call
        self._pending_ticks = 0

    def run_frames(self, seconds, tick_ms=1, view_ms=2, gpu_ms=2, level_costs=LEVEL_COSTS):
        """Return the sequence of distinct levels. `view_ms` and `gpu_ms` are the costs on High."""
        levels, remaining_ms = [], 1000 * seconds
        while remaining_ms > 0:
            levels.append(self.quality.level)
            cost = level_costs[self.quality.level] * self._rng.uniform(0.85, 1.15)
            tick_count, self._pending_ticks = divmod(self._pending_ticks, 1)
            frame = self._create_frame(int(tick_count), tick_ms, view_ms * cost, gpu_ms * cost)
            if self.quality.should_sample_next_frame():
                self.quality.record_frame(frame)
            remaining_ms -= 1000 * frame.end_time
            self._pending_ticks += 60 * min(frame.end_time, 0.1)
        return [level for level, _ in groupby(levels)]

    def _create_frame(self, tick_count, tick_ms, view_ms, gpu_ms):
        cpu_ms = tick_count * tick_ms + view_ms
        work_ms = cpu_ms + gpu_ms if self._is_software else max(cpu_ms, gpu_ms)
        frame_ms = ceil(work_ms / self._refresh_ms) * self._refresh_ms
        draw_end_ms = frame_ms if self._waits_in_draw_call else work_ms if self._is_software else cpu_ms
        view_start, draw_end, end_time = tick_count * tick_ms / 1e3, draw_end_ms / 1e3, frame_ms / 1e3
        return FrameProfile(
            0,
            end_time,
            [("tick", 0, view_start), ("view", view_start, draw_end), ("present", draw_end, end_time)],
            tick_systems=[[]] * tick_count,
            draw_calls=[DrawCall("ground", cpu_ms / 1e3, draw_end, gpu_ms / 1e3)],
            is_software=self._is_software,
        )


@all_refresh_rates
@pytest.mark.parametrize("waits_in_draw_call", [False, True])
def test_vsync_wait_does_not_lower_quality(refresh_rate, waits_in_draw_call):
    display = SimulatedDisplay(refresh_rate, waits_in_draw_call=waits_in_draw_call)
    assert display.run_frames(10, tick_ms=4, view_ms=6, gpu_ms=12) == ["high"]


@all_refresh_rates
@pytest.mark.parametrize("slow_stage", ["view_ms", "gpu_ms"])
def test_quality_steps_down_under_load_and_up_after_it(refresh_rate, slow_stage):
    display = SimulatedDisplay(refresh_rate)
    assert display.run_frames(20, **{slow_stage: 32}) == ["high", "medium", "low"]
    assert display.run_frames(10) == ["low", "medium", "high"]


@all_refresh_rates
def test_slow_tick_does_not_lower_quality(refresh_rate):
    assert SimulatedDisplay(refresh_rate).run_frames(20, tick_ms=25, view_ms=5, gpu_ms=9) == ["high"]


@all_refresh_rates
@pytest.mark.parametrize("gpu_ms", [17, 18, 19, 22, 26])
def test_constant_load_near_budget_never_steps_up(refresh_rate, gpu_ms):
    levels = SimulatedDisplay(refresh_rate).run_frames(30, gpu_ms=gpu_ms)
    assert levels == list(LEVEL_COSTS)[: len(levels)]


def test_failed_steps_up_back_off():
    # High costs more than `MAX_COST_RATIO` times Medium, so its predicted cost is always too low.
    levels = SimulatedDisplay(60).run_frames(120, gpu_ms=30, level_costs={"high": 1, "medium": 0.05})
    assert 2 <= levels.count("high") <= 7


@pytest.mark.parametrize(
    ("gpu_ms", "expected_level"), [(10, "medium"), (24, "low"), (60, "low"), (90, "lowest")]
)
def test_software_renderer_adds_rasterising_to_cpu_time(gpu_ms, expected_level):
    levels = SimulatedDisplay(60, is_software=True).run_frames(10, view_ms=4, gpu_ms=gpu_ms)
    assert (levels[0], levels[-1]) == ("medium", expected_level)
