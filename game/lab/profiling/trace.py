"""Converts frame profiles to the Chrome trace format, which Perfetto opens."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from game.core.frame_profile import FrameProfile
from game.core.timing import Scope

type TraceEvent = dict[str, Any]

PROCESS_ID, CPU_TRACK_ID, GPU_TRACK_ID = 1, 1, 2
TRACK_NAMES = {CPU_TRACK_ID: "CPU", GPU_TRACK_ID: "GPU"}
STEPS_PER_MICROSECOND = 8
"""A power of two, so that `ts + dur` is exact and rounding cannot make adjacent scopes overlap."""


def build_trace(frames: Sequence[FrameProfile], process_name: str) -> dict[str, Any]:
    events = [_build_name_event("process_name", CPU_TRACK_ID, process_name)]
    events += (_build_name_event("thread_name", track_id, name) for track_id, name in TRACK_NAMES.items())
    origin_time = frames[0].start_time if frames else 0

    def to_microseconds(time: float) -> float:
        return round(1e6 * (time - origin_time) * STEPS_PER_MICROSECOND) / STEPS_PER_MICROSECOND

    for track_id, category, (name, start_time, end_time) in chain(
        *map(_list_cpu_scopes, frames), _iterate_gpu_scopes(frames)
    ):
        timestamp = to_microseconds(start_time)
        duration = to_microseconds(end_time) - timestamp
        events.append(
            {"name": name, "cat": category, "ph": "X", "ts": timestamp, "dur": duration}
            | {"pid": PROCESS_ID, "tid": track_id}
        )
    events += (
        {"name": name, "ph": "C", "ts": to_microseconds(frame.start_time)}
        | {"pid": PROCESS_ID, "tid": CPU_TRACK_ID, "args": {"value": value}}
        for frame in frames
        for name, value in frame.counters.items()
    )
    return {"traceEvents": events, "displayTimeUnit": "ms"}


def _build_name_event(kind: str, track_id: int, name: str) -> TraceEvent:
    return {"name": kind, "ph": "M", "ts": 0, "pid": PROCESS_ID, "tid": track_id, "args": {"name": name}}


def _list_cpu_scopes(frame: FrameProfile) -> list[tuple[int, str, Scope]]:
    """Return the track, category and scope of each CPU event, with parents before their children."""
    scopes_by_category: dict[str, Sequence[Scope]] = {
        "frame": [("frame", frame.start_time, frame.end_time)],
        "phase": frame.phases,
        "system": list(chain(*frame.tick_systems)),
        "upload": frame.uploads,
        "draw": [(f"draw {call.pass_name}", call.start_time, call.end_time) for call in frame.draw_calls],
    }
    events = [
        (CPU_TRACK_ID, category, scope) for category, scopes in scopes_by_category.items() for scope in scopes
    ]
    return sorted(events, key=lambda event: event[2][1])


def _iterate_gpu_scopes(frames: Sequence[FrameProfile]) -> Iterator[tuple[int, str, Scope]]:
    """A timer query has only a duration, so each draw call starts at its earliest possible time."""
    end_time = 0.0
    for frame in frames:
        for draw_call in frame.draw_calls:
            start_time = max(draw_call.start_time, end_time)
            end_time = start_time + draw_call.gpu_seconds
            yield GPU_TRACK_ID, "gpu", (draw_call.pass_name, start_time, end_time)
