import pytest

from game.gfx.camera import Camera
from game.gfx.canvas import Canvas
from game.gfx.colour import WHITE
from game.gfx.profiler import MAX_FRAMES_IN_FLIGHT, ProfileDetail, RenderProfiler


class MockQuery:
    samples = 50

    def __init__(self, context):
        self._context = context

    def __enter__(self):
        self._frame_index = self._context.frame_index

    def __exit__(self):
        pass

    @property
    def elapsed(self):
        self._context.read_delays.append(self._context.frame_index - self._frame_index)
        return 2_000_000


class MockContext:
    """The context of a hardware renderer. It has no `finish`, which the profiler must not call."""

    def __init__(self):
        self.frame_index, self.query_count, self.read_delays = 0, 0, []

    def query(self, **_kinds):
        self.query_count += 1
        return MockQuery(self)


def run_mock_frames(details):
    context, completed_frames = MockContext(), []
    profiler = RenderProfiler(context, is_software=False)
    for frame_index, detail in enumerate(details):
        context.frame_index = frame_index
        profiler.request_detail(detail)
        profiler.begin_frame((10, 10))
        completed_frames += profiler.completed_frames
        for pass_name in ("ground", "shots", "ground"):
            profiler.begin_pass(pass_name)
            with profiler.draw_call_timer:
                pass
        profiler.end_frame()
    return context, completed_frames


def test_queries_are_read_late_and_reused():
    context, frames = run_mock_frames([ProfileDetail.PASSES] * 20)
    assert set(context.read_delays) == {MAX_FRAMES_IN_FLIGHT + 1}
    assert context.query_count == 3 * (MAX_FRAMES_IN_FLIGHT + 1)
    assert len(frames) == 20 - MAX_FRAMES_IN_FLIGHT - 1
    assert frames[-1].pass_ms == pytest.approx({"ground": 4, "shots": 2})
    assert frames[-1].counters["overdraw"] == 1.5
    assert frames[0].end_time == frames[1].start_time


def test_only_requested_frames_issue_queries():
    context, frames = run_mock_frames([ProfileDetail.OFF] * 5)
    assert (context.query_count, frames) == (0, [])
    context, frames = run_mock_frames([ProfileDetail.TOTALS] + [ProfileDetail.OFF] * 5)
    assert (context.query_count, len(frames)) == (3, 1)


def test_overdraw_is_drawn_pixels_over_screen_pixels(offscreen):
    offscreen.size = 100, 80
    device, frames = offscreen.device, []
    canvas = Canvas(device)
    for _ in range(6):
        device.profiler.request_detail(ProfileDetail.PASSES)
        offscreen.begin_frame()
        frames.append(device.profiler.frame)
        device.set_camera(Camera(50, 40, 1, (0, 0, 100, 80)))
        for pass_name, width in (("ground", 200), ("shots", 200), ("hud", 99)):
            device.profiler.begin_pass(pass_name)
            canvas.draw_box((-50, -50, width, 200), WHITE)
            canvas.flush()
        offscreen.end_frame()
    frame = next(frame for frame in frames if "overdraw" in frame.counters)
    assert frame.counters["overdraw"] == pytest.approx(2.5, abs=0.02)
    assert list(frame.pass_ms) == ["ground", "shots", "hud"]
    if device.is_software:
        assert sum(frame.is_serialised for frame in frames) == 3
