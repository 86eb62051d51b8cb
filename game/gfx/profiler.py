"""Measures each frame's CPU phases, uploads and render passes."""

from collections import deque
from enum import IntEnum
from time import perf_counter

import moderngl

from game.core.frame_profile import DrawCall, FrameProfile, Phase
from game.core.timing import Scope

MAX_FRAMES_IN_FLIGHT = 2
"""Queries are read this many frames after their own, so a read blocks only if the GPU is that far behind."""


class ProfileDetail(IntEnum):
    OFF = 0
    TOTALS = 1
    """The frame's GPU time is accurate, but on a software renderer its split into passes is not."""
    PASSES = 2


class DrawCallTimer:
    """A context manager for one draw call.

    Each call has its own query, since a query over a whole pass would include the time that the GPU idles
    while the CPU prepares the next call.

    A software renderer shades vertices inside the call and rasterises all calls together, tile by tile, so
    its timer queries cannot tell passes apart. The wall clock times its calls instead.
    """

    def __init__(self, context: moderngl.Context, is_software: bool) -> None:
        self._context, self._is_software = context, is_software
        self.detail = ProfileDetail.OFF
        self.pass_name = ""
        self.scopes: list[Scope] = []
        self.queries: list[moderngl.Query] = []
        self.free_queries: list[moderngl.Query] = []
        self._start_time = 0.0

    @property
    def _has_queries(self) -> bool:
        return self.detail == ProfileDetail.PASSES or not self._is_software

    def __enter__(self) -> None:
        if not self.detail:
            return
        self._start_time = perf_counter()
        if self._has_queries:
            query = (
                self.free_queries.pop()
                if self.free_queries
                else self._context.query(samples=True, time=not self._is_software)
            )
            self.queries.append(query)
            query.__enter__()  # type: ignore[no-untyped-call]

    def __exit__(self, *_exception_info: object) -> None:
        if not self.detail:
            return
        if self._has_queries:
            self.queries[-1].__exit__()
            if self._is_software:
                self._context.finish()
        self.scopes.append((self.pass_name, self._start_time, perf_counter()))


class RenderProfiler:
    """Profiles the frames for which `request_detail` was called. Other frames issue no queries."""

    def __init__(self, context: moderngl.Context, is_software: bool) -> None:
        self._context, self._is_software = context, is_software
        self.draw_call_timer = DrawCallTimer(context, is_software)
        self.frame = FrameProfile(perf_counter())
        self.completed_frames: list[FrameProfile] = []
        """The earlier frames whose results arrived at the start of this one."""
        self.upload_bytes = 0
        self._requested_detail = ProfileDetail.OFF
        self._phase: tuple[Phase, float] = "hud", self.frame.start_time
        self._frame_index, self._pixel_count = 0, 1
        self._pending_frames = deque[tuple[int, FrameProfile, list[Scope], list[moderngl.Query], int]]()
        """Each frame in flight with its index, draw call scopes, queries and pixel count."""

    @property
    def is_enabled(self) -> bool:
        return bool(self.draw_call_timer.detail)

    @property
    def pass_name(self) -> str:
        return self.draw_call_timer.pass_name

    @property
    def upload_scopes(self) -> list[Scope]:
        return self.frame.uploads

    def request_detail(self, detail: ProfileDetail) -> None:
        """Profile the next frame with at least `detail`."""
        self._requested_detail = max(self._requested_detail, detail)

    def begin_frame(self, size: tuple[int, int]) -> None:
        """Close the previous frame, and wait until at most `MAX_FRAMES_IN_FLIGHT` profiled frames remain."""
        timer = self.draw_call_timer
        self.begin_phase("wait")
        start_time = self._phase[1]
        if self.is_enabled:
            self.frame.end_time = start_time
            self.frame.counters |= {"upload_bytes": self.upload_bytes}
            self._pending_frames.append(
                (self._frame_index, self.frame, timer.scopes, timer.queries, self._pixel_count)
            )
        self._frame_index, self._pixel_count = self._frame_index + 1, max(size[0] * size[1], 1)
        detail, self._requested_detail = self._requested_detail, ProfileDetail.OFF
        if self.frame.is_serialised:
            # Serialising lengthens a frame, so every other frame runs normally to give the true interval.
            detail = min(detail, ProfileDetail.TOTALS)
        is_serialised = self._is_software and detail == ProfileDetail.PASSES
        self.frame = FrameProfile(start_time, is_software=self._is_software, is_serialised=is_serialised)
        self.upload_bytes, self.completed_frames = 0, []
        timer.detail, timer.scopes, timer.queries, timer.pass_name = detail, [], [], "hud"
        while self._pending_frames and self._pending_frames[0][0] < self._frame_index - MAX_FRAMES_IN_FLIGHT:
            self._complete_frame(*self._pending_frames.popleft()[1:])
        self.begin_phase("hud")

    def end_frame(self) -> None:
        """Call this after the last draw call and before the buffer swap."""
        self.begin_phase("present")
        timer = self.draw_call_timer
        if self._is_software and timer.detail == ProfileDetail.TOTALS:
            # The swap would wait for the rasteriser anyway, but that wait is indistinguishable from vsync.
            with timer:
                self._context.finish()

    def begin_phase(self, name: Phase) -> None:
        """Attribute the CPU time from now on to the phase `name`."""
        now = perf_counter()
        if self.is_enabled:
            self.frame.phases.append((*self._phase, now))
        self._phase = name, now

    def begin_pass(self, name: str) -> None:
        """Attribute the following draw calls to the pass `name`. A name may recur within a frame."""
        self.draw_call_timer.pass_name = name

    def record_upload(self, byte_count: int, start_time: float) -> None:
        """Record an upload that began at `start_time`, in seconds of `perf_counter`, and has just ended."""
        self.upload_bytes += byte_count
        self.frame.uploads.append(("upload", start_time, perf_counter()))

    def _complete_frame(
        self, frame: FrameProfile, scopes: list[Scope], queries: list[moderngl.Query], pixel_count: int
    ) -> None:
        gpu_seconds = (
            [end_time - start_time for _, start_time, end_time in scopes]
            if self._is_software
            else [1e-9 * query.elapsed for query in queries]
        )
        frame.draw_calls = [
            DrawCall(*scope, seconds) for scope, seconds in zip(scopes, gpu_seconds, strict=True)
        ]
        if queries:
            frame.counters["overdraw"] = sum(query.samples for query in queries) / pixel_count
        frame.is_complete = True
        self.draw_call_timer.free_queries += queries
        self.completed_frames.append(frame)
