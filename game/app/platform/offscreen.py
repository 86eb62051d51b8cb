"""Drawing without a window, for screenshots, timings and tests."""

import ctypes
import sys
from collections.abc import Callable
from functools import cached_property
from itertools import count

from moderngl_window.context.headless.window import Window

from game.core.errors import UserError
from game.gfx.device import Device

NO_OPENGL_MESSAGE = (
    "OpenGL 3.3 is not available ({reason}). Update your graphics driver; "
    "on Debian and Ubuntu, install libegl1, libgl1 and libgl1-mesa-dri"
)
CLOCK_STEP_SECONDS = 2**-12
"""The offscreen clock advances by this much per call, so that no frame depends on the machine's speed.

It is a power of two, so the difference of two readings is exact whatever their magnitude.
"""


class OffscreenTarget:
    def __init__(self, size: tuple[int, int]) -> None:
        try:
            self._window = Window(
                size=size, gl_version=(3, 3), backend="egl" if sys.platform == "linux" else None
            )
        except Exception as error:  # glcontext raises a plain `Exception`.
            raise UserError(NO_OPENGL_MESSAGE.format(reason=error)) from None
        self.size = size
        """May be reduced to render to only part of the framebuffer."""
        self.device = Device(self._window.ctx, clock=count(0.0, CLOCK_STEP_SECONDS).__next__)
        self.begin_frame()

    def begin_frame(self) -> None:
        self.device.begin_frame(self._window.fbo, self.size)

    def end_frame(self) -> None:
        """Submit the frame without waiting for it, as a window's buffer swap does. Only timings need this."""
        self.device.profiler.end_frame()
        self._flush_commands()

    @cached_property
    def _flush_commands(self) -> Callable[[], None]:
        """`glFlush`, from the context's function loader, since moderngl does not wrap it."""
        return ctypes.CFUNCTYPE(None)(self._window.ctx.mglo._context.load("glFlush"))
