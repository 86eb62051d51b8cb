"""Collects the timed frames of a stress run, and builds its report."""

from collections import deque
from math import ceil, inf
from time import perf_counter
from typing import Any

from game.core.frame_profile import CPU_STAGES, FrameProfile, FrameStatistics, compute_percentile
from game.lab.stress import StressSimulation
from game.sim.state.battle import Battle
from game.sim.state.events import Events

type Report = dict[str, Any]

WARM_UP_TICKS = 60
DEFAULT_TICKS = 120
"""Enemies converge over time, so a longer run measures a different workload."""
MAX_TRACE_FRAMES = 10_000


def record_tick(frame: FrameProfile, battle: Battle, events: Events) -> None:
    """Add a tick's system scopes and entity counts to `frame`."""
    frame.tick_systems.append(events.timings)
    frame.counters |= {
        "bullets": len(battle.shots) + len(battle.hostile_shots),
        "enemies": len(battle.enemies),
        "hits_per_tick": sum(len(hits.damage) for hits in events.hits),
    }


def create_tick_profile(start_time: float, battle: Battle, events: Events) -> FrameProfile:
    """Return the profile of an undrawn tick that began at `start_time` and has just ended."""
    end_time = perf_counter()
    frame = FrameProfile(start_time, end_time, [("tick", start_time, end_time)], is_complete=True)
    record_tick(frame, battle, events)
    return frame


class Measurement:
    """The timed frames of one run. With `has_trace`, the last `MAX_TRACE_FRAMES` are kept in full."""

    def __init__(self, *, has_trace: bool = False, budget_ms: float = inf) -> None:
        self.trace_frames = deque[FrameProfile](maxlen=MAX_TRACE_FRAMES if has_trace else 0)
        self._budget_ms = budget_ms
        self.reset()

    def reset(self) -> None:
        self.statistics = FrameStatistics()
        self.trace_frames.clear()
        self._late_frame_count = 0

    def add_frame(self, frame: FrameProfile) -> None:
        self.statistics.add_frame(frame)
        self.trace_frames.append(frame)
        if not frame.is_serialised:
            self._late_frame_count += 1e3 * (frame.end_time - frame.start_time) > self._budget_ms

    def has_missed_budget(self, frame_count: int) -> bool:
        """Return whether the 99th percentile of `frame_count` frames is already sure to exceed the budget."""
        return self._late_frame_count > ceil(0.01 * frame_count)

    def build_tick_report(self) -> Report:
        statistics, counters = self.statistics, self.statistics.counters.compute_means()
        metrics = {
            "ticks": len(statistics.tick_ms),
            "tick_ms": compute_percentile(statistics.tick_ms),
            "tick_p99_ms": compute_percentile(statistics.tick_ms, 99),
            "tick_max_ms": compute_percentile(statistics.tick_ms, 100),
        } | {name: counters.get(name, 0) for name in ("bullets", "enemies", "hits_per_tick")}
        return _round_values(metrics) | {"systems": _round_values(statistics.systems.get_means_ms())}

    def build_frame_report(self) -> Report:
        """Return the metrics of drawn frames, or nothing if the run ended before any completed."""
        statistics, breakdown = self.statistics, self.statistics.breakdown
        if not statistics.frame_count:
            return {}
        counters, stage_ms = statistics.counters.compute_means(), breakdown.compute_stage_means_ms()
        metrics = {
            "frame_ms": compute_percentile(statistics.frame_ms),
            "frame_p99_ms": compute_percentile(statistics.frame_ms, 99),
            "cpu_ms": compute_percentile(breakdown.totals_ms["cpu"]),
            "cpu_p99_ms": compute_percentile(breakdown.totals_ms["cpu"], 99),
            "gpu_total_ms": compute_percentile(breakdown.totals_ms["gpu"]),
            "wait_ms": stage_ms["wait"],
            "draw_calls": round(counters["draw_calls"]),
            "upload_bytes": round(counters["upload_bytes"]),
            "overdraw": counters.get("overdraw", 0),
            "particles": round(counters.get("particles", 0)),
        } | {name: counters[name] for name in ("particle_ms",) if name in counters}
        return {
            "bound": breakdown.find_bottleneck(),
            **_round_values(metrics),
            "cpu_stages_ms": _round_values({stage: stage_ms[stage] for stage in CPU_STAGES}),
            "gpu_ms": _round_values(breakdown.compute_pass_means_ms()),
        }


def time_ticks(simulation: StressSimulation, tick_count: int, measurement: Measurement) -> None:
    """Run the warm-up and then `tick_count` timed ticks, without drawing."""
    for _ in range(WARM_UP_TICKS):
        simulation.run_tick()
    for _ in range(tick_count):
        start_time = perf_counter()
        events = simulation.run_tick()
        measurement.add_frame(create_tick_profile(start_time, simulation.battle, events))
        if measurement.has_missed_budget(tick_count):
            break


def _round_values(metrics: dict[str, float]) -> Report:
    return {name: round(value, 4) for name, value in metrics.items()}
