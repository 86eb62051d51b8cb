"""The measurements of one frame, and statistics over many. The rules never read them."""

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from game.core.timing import Scope, ScopeAverages, list_durations_ms

type Phase = Literal["tick", "view", "hud", "present", "wait"]
"""`present` is the buffer swap, with any wait for vsync. `wait` is for the GPU to finish an earlier frame."""
type Bottleneck = Literal["tick", "view", "upload", "gpu"]

FRAME_BUDGET_MS = 1000 / 60
CPU_STAGES = "tick", "view", "upload", "hud"
GPU_BOUND_WAIT_RATIO = 0.5
"""A wait this long relative to the CPU time reveals GPU work outside draw calls, such as buffer copies."""


class DrawCall(NamedTuple):
    pass_name: str
    start_time: float
    end_time: float
    """The interval that the CPU spent in the call."""
    gpu_seconds: float


@dataclass
class FrameProfile:
    """Times are in seconds of `perf_counter`. A run without rendering has one frame per tick."""

    start_time: float
    end_time: float = 0
    """The start of the next frame."""
    phases: list[Scope] = field(default_factory=list)
    """Consecutive scopes, each named with a `Phase`. Systems, uploads and draw calls nest within them."""
    tick_systems: list[list[Scope]] = field(default_factory=list)
    """The system scopes of each tick."""
    uploads: list[Scope] = field(default_factory=list)
    draw_calls: list[DrawCall] = field(default_factory=list)
    counters: dict[str, float] = field(default_factory=dict)
    is_software: bool = False
    """If true, the CPU rasterised inside `draw_calls`, so their intervals count as GPU time only."""
    is_serialised: bool = False
    """If true, a software renderer finished each draw call before the frame went on.

    That separates the passes from each other and from the CPU's work, but lengthens the frame.
    """
    is_complete: bool = False
    """True once the GPU's results have been read, which is some frames later."""

    @cached_property
    def stage_ms(self) -> dict[str, float]:
        """The time of each of `CPU_STAGES`, `present` and `wait` in a complete frame. They do not overlap."""
        stage_ms = dict.fromkeys((*CPU_STAGES, "present", "wait"), 0.0)
        for name, start_time, end_time in self.phases:
            stage_ms[name] += 1e3 * (end_time - start_time)
        phase_start_times = [start_time for _, start_time, _ in self.phases]
        rasteriser_scopes = [call[:3] for call in self.draw_calls] if self.is_software else []
        for _, start_time, end_time in self.uploads + rasteriser_scopes:
            phase_name = self.phases[bisect_right(phase_start_times, start_time) - 1][0]
            stage_ms[phase_name] -= 1e3 * (end_time - start_time)
        stage_ms["upload"] = sum(list_durations_ms(self.uploads))
        return stage_ms

    @cached_property
    def pass_ms(self) -> dict[str, float]:
        """The GPU time of each render pass in a complete frame, in order of first occurrence."""
        pass_ms = defaultdict[str, float](float)
        for draw_call in self.draw_calls:
            pass_ms[draw_call.pass_name] += 1e3 * draw_call.gpu_seconds
        return pass_ms

    def list_tick_ms(self) -> list[float]:
        return list_durations_ms(phase for phase in self.phases if phase[0] == "tick")


class Series(defaultdict[str, array[float]]):
    """Samples by name, at 8 bytes each."""

    def __init__(self) -> None:
        super().__init__(lambda: array("d"))

    def add_samples(self, samples: dict[str, float]) -> None:
        for name, value in samples.items():
            self[name].append(value)

    def compute_means(self, sample_count: int | None = None) -> dict[str, float]:
        """If `sample_count` is given, a name with fewer samples is padded with zeros."""
        return {name: sum(values) / (sample_count or len(values)) for name, values in self.items() if values}


class FrameTimes:
    """The samples of a group of frames."""

    def __init__(self) -> None:
        self.frame_count = 0
        self.totals_ms = Series()
        """Has `frame`, `cpu` and `gpu`."""
        self._stage_ms, self._pass_ms = Series(), Series()

    def add_frame(self, frame: FrameProfile) -> None:
        self.frame_count += 1
        self.totals_ms.add_samples(
            {
                "frame": 1e3 * (frame.end_time - frame.start_time),
                "cpu": sum(frame.stage_ms[stage] for stage in CPU_STAGES),
                "gpu": sum(frame.pass_ms.values()),
            }
        )
        self._stage_ms.add_samples(frame.stage_ms)
        self._pass_ms.add_samples(frame.pass_ms)

    def compute_stage_means_ms(self) -> dict[str, float]:
        return self._stage_ms.compute_means()

    def compute_pass_means_ms(self) -> dict[str, float]:
        return self._pass_ms.compute_means(self.frame_count)

    def find_bottleneck(self) -> Bottleneck:
        """Return `gpu` if the GPU is slower than the CPU, and otherwise the largest CPU stage.

        The HUD counts as part of the view.
        """
        stage_ms = self.compute_stage_means_ms()
        cpu_ms = sum(stage_ms[stage] for stage in CPU_STAGES)
        gpu_ms = sum(self.compute_pass_means_ms().values())
        if gpu_ms > cpu_ms or stage_ms["wait"] > GPU_BOUND_WAIT_RATIO * cpu_ms:
            return "gpu"
        candidate_ms: dict[Bottleneck, float] = {
            "tick": stage_ms["tick"],
            "view": stage_ms["view"] + stage_ms["hud"],
            "upload": stage_ms["upload"],
        }
        return max(candidate_ms, key=candidate_ms.__getitem__)


class FrameStatistics:
    """Accumulates frames. Nothing is sorted or averaged until a result is requested."""

    def __init__(self) -> None:
        self.tick_ms, self.counters, self.systems = array("d"), Series(), ScopeAverages()
        self._serialised_times, self._normal_times = FrameTimes(), FrameTimes()

    @property
    def frame_count(self) -> int:
        return self._serialised_times.frame_count + self._normal_times.frame_count

    @property
    def frame_ms(self) -> array[float]:
        """The frame intervals. Serialised frames count only if there are no others."""
        times = self._normal_times if self._normal_times.frame_count else self._serialised_times
        return times.totals_ms["frame"]

    @property
    def breakdown(self) -> FrameTimes:
        """The frames that best separate stages and passes: the serialised ones, if there are any."""
        return self._serialised_times if self._serialised_times.frame_count else self._normal_times

    def add_frame(self, frame: FrameProfile) -> None:
        (self._serialised_times if frame.is_serialised else self._normal_times).add_frame(frame)
        self.tick_ms.extend(frame.list_tick_ms())
        self.counters.add_samples(frame.counters)
        for system_scopes in frame.tick_systems:
            self.systems.add_sample(system_scopes)


def compute_percentile(samples: Sequence[float], percentile: float = 50) -> float:
    """Return 0 if there are no samples."""
    return float(np.percentile(samples or [0.0], percentile))
