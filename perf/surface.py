"""The render target of timed frames: offscreen or a window."""

from time import perf_counter

import click

from game.app.application import Application
from game.app.platform.offscreen import OffscreenTarget
from game.core.clock import TICK_SECONDS
from game.gfx.device import Device
from game.gfx.profiler import ProfileDetail
lazy from game.app.window import GameWindow

size_option = click.option("--size", type=(int, int), default=(1280, 720), metavar="WIDTH HEIGHT")
window_option = click.option("--window", is_flag=True, help="Also show each frame. Needs a display.")


class BenchmarkSurface:
    def __init__(self, size: tuple[int, int], use_window: bool) -> None:
        self._size, self._window = size, None
        if use_window:
            self._window = GameWindow("Timing", size)
            self._window.vsync = False
            self.device, self._target = Device(self._window.ctx), self._window.fbo
        else:
            self._offscreen = OffscreenTarget(size)
            self.device = self._offscreen.device
            # The offscreen clock is simulated, and the frame budgets must apply as they do in a window.
            self.device.clock = perf_counter
            self._target = self.device.context.fbo

    def time_frame(self, app: Application) -> float:
        """Run one frame of `app` and return its duration in seconds.

        The GPU works on earlier frames meanwhile. The duration includes any wait for it to catch up, so
        consecutive durations are the sustained frame intervals.
        """
        start_time = perf_counter()
        # Reading a profiled frame's queries is what bounds the number of frames in flight.
        self.device.profiler.request_detail(ProfileDetail.TOTALS)
        self.device.begin_frame(self._target, self._size)
        app.run_frame(TICK_SECONDS)
        app.app_context.ui_host.update_adaptive_quality()
        if self._window:
            self.device.profiler.end_frame()
            self._window.swap_buffers()
        else:
            self._offscreen.end_frame()
        return perf_counter() - start_time
