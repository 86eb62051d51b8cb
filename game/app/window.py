"""The SDL window and its moderngl-window frame loop."""

import os
import sys
from collections.abc import Callable
from time import perf_counter, sleep
from typing import Any, Protocol

import moderngl_window
from moderngl_window.context.base.window import WindowConfig

from game.app.platform import gc_control
from game.app.platform.controls import Controls, MouseButtonEvent
from game.app.platform.defaults import DEFAULT_WINDOW_SIZE
from game.app.platform.gamepads import GamepadManager
from game.app.platform.offscreen import NO_OPENGL_MESSAGE
from game.app.platform.sdl import Window, get_key_label, sdl2
from game.app.platform.timestep import MAX_FRAME_SECONDS
from game.app.services.context import AppContext
from game.app.services.hot_reload import FileWatcher
from game.audio.speaker import Speaker
from game.core.errors import UserError
from game.gfx.device import Device

NO_DISPLAY_MESSAGE = (
    "there is no display to open a window on. "
    "These work without one: potato sim, cast, check, shot, assets and stress --headless"
)
HEADLESS_DRIVERS = b"offscreen", b"dummy", b"evdev"
MIN_FRAME_SECONDS = 1 / 250
"""Caps the frame rate if vsync has no effect, so that a menu does not saturate a CPU core."""

DECORATION_SIZE_PX = 8, 64
"""The allowance for window borders and the title bar, which cannot be measured before the window opens."""

MOUSE_BUTTON_EVENTS: dict[tuple[int, int], MouseButtonEvent] = {
    (sdl2.SDL_MOUSEBUTTONDOWN, sdl2.SDL_BUTTON_LEFT): "pressed",
    (sdl2.SDL_MOUSEBUTTONUP, sdl2.SDL_BUTTON_LEFT): "released",
    (sdl2.SDL_MOUSEBUTTONDOWN, sdl2.SDL_BUTTON_RIGHT): "right_pressed",
}
MOUSE_BUTTON_NAMES = {1: "Mouse Left", 2: "Mouse Middle", 3: "Mouse Right", 4: "Mouse 4", 5: "Mouse 5"}


class WindowApp(Protocol):
    app_context: AppContext
    is_finished: bool

    def run_frame(self, seconds: float) -> None: ...


class GameWindow(Window):
    """A window with its own event loop, since the default one drops scancodes and focus events."""

    def __init__(self, title: str, size: tuple[int, int]) -> None:
        super().__init__(title=title, size=size, gl_version=(3, 3), aspect_ratio=None)
        self.controls = Controls()
        self.controls.get_key_label = get_key_label
        self.controls.set_clipboard_text = lambda text: sdl2.SDL_SetClipboardText(text.encode())
        self.controls.get_clipboard_text = lambda: sdl2.SDL_GetClipboardText().decode(errors="replace")
        self.gamepads = GamepadManager(self.controls)
        self.is_quit_requested: Callable[[], bool] = lambda: False
        """Polled after each frame."""
        self.event_filters: list[Callable[[Any], bool]] = []
        """Each filter receives an SDL event first, and returns True to consume it."""
        sdl2.SDL_SetWindowMinimumSize(self._window, 320, 180)
        # With text input enabled, an input method would intercept the movement keys.
        sdl2.SDL_StopTextInput()

    def process_events(self) -> None:
        event = sdl2.SDL_Event()
        while sdl2.SDL_PollEvent(event):
            if any(event_filter(event) for event_filter in self.event_filters):
                continue
            if event.type in (sdl2.SDL_KEYDOWN, sdl2.SDL_KEYUP):
                self._handle_key_event(event.key)
            elif event.type == sdl2.SDL_TEXTINPUT:
                self.controls.handle_text(event.text.text.decode())
            elif event.type == sdl2.SDL_MOUSEMOTION:
                self._handle_pointer_event(event.motion)
            elif event.type in (sdl2.SDL_MOUSEBUTTONDOWN, sdl2.SDL_MOUSEBUTTONUP):
                self._handle_pointer_event(event.button)
                if button := MOUSE_BUTTON_EVENTS.get((event.type, event.button.button)):
                    self.controls.handle_click(button)
                if name := MOUSE_BUTTON_NAMES.get(event.button.button):
                    self.controls.handle_key(name, is_down=bool(event.button.state))
            elif event.type == sdl2.SDL_WINDOWEVENT:
                self._handle_window_event(event.window)
            elif event.type == sdl2.SDL_QUIT:
                self.close()
            else:
                self.gamepads.handle_event(event)

    def sync_with_context(self, app_context: AppContext) -> None:
        """Apply the rumble, fullscreen, vsync and text input state that the frame requested."""
        self.gamepads.apply_rumble()
        if app_context.settings.current.fullscreen != self.fullscreen:
            self.fullscreen = app_context.settings.current.fullscreen
        if app_context.settings.current.vsync != self.vsync:
            self.vsync = app_context.settings.current.vsync
        if app_context.ui.is_text_input_active != bool(sdl2.SDL_IsTextInputActive()):
            (sdl2.SDL_StartTextInput if app_context.ui.is_text_input_active else sdl2.SDL_StopTextInput)()

    def _handle_key_event(self, event: Any) -> None:
        name, is_down = (
            sdl2.SDL_GetScancodeName(event.keysym.scancode).decode(),
            event.type == sdl2.SDL_KEYDOWN,
        )
        if is_down and name == "V" and event.keysym.mod & (sdl2.KMOD_CTRL | sdl2.KMOD_GUI):
            self.controls.handle_text(self.controls.get_clipboard_text())
        self.controls.handle_key(name, is_down=is_down, is_repeat=bool(event.repeat))

    def _handle_pointer_event(self, event: Any) -> None:
        self.controls.move_pointer(event.x * self.pixel_ratio, event.y * self.pixel_ratio)

    def _handle_window_event(self, event: Any) -> None:
        if event.event == sdl2.SDL_WINDOWEVENT_SIZE_CHANGED:
            self.resize(event.data1, event.data2)
        elif event.event == sdl2.SDL_WINDOWEVENT_FOCUS_LOST:
            self.controls.handle_focus_loss()


class _FrameLoop(WindowConfig):
    clear_color = None  # type: ignore[assignment]  # Every frame covers the whole window.

    def __init__(self, window: GameWindow, device: Device, app: WindowApp, min_frame_seconds: float) -> None:
        super().__init__(ctx=window.ctx, wnd=window)
        self._window, self._device, self._app = window, device, app
        self._min_frame_seconds, self._last_frame_time = min_frame_seconds, perf_counter()

    def on_render(self, time: float, frame_time: float) -> None:
        # Ignore `time` and `frame_time`, which come from the non-monotonic wall clock.
        sleep(max(self._last_frame_time + self._min_frame_seconds - perf_counter(), 0))
        now = perf_counter()
        seconds, self._last_frame_time = now - self._last_frame_time, now
        self._device.begin_frame(self.wnd.fbo, self.wnd.buffer_size)
        self._app.run_frame(min(seconds, MAX_FRAME_SECONDS))
        self._window.sync_with_context(self._app.app_context)
        self._app.app_context.ui_host.update_adaptive_quality()
        self._device.profiler.end_frame()
        if self._app.is_finished or self._window.is_quit_requested():
            self.wnd.close()


def run_in_window[S: WindowApp](
    title: str,
    size: tuple[int, int] | None,
    create_app: Callable[[Device, GameWindow], S],
    min_frame_seconds: float = MIN_FRAME_SECONDS,
) -> S:
    window = _open_window(title, size)
    device = Device(window.ctx)
    device.begin_frame(window.fbo, window.buffer_size)
    app = create_app(device, window)
    gc_control.freeze_loaded_objects()
    with (
        Speaker() as app.app_context.audio.speaker,
        FileWatcher(app.app_context.assets.watched_directories) as app.app_context.assets.watcher,
    ):
        moderngl_window.run_window_config_instance(_FrameLoop(window, device, app, min_frame_seconds))
    return app


def _open_window(title: str, size: tuple[int, int] | None) -> GameWindow:
    if sys.platform == "linux" and not os.environ.get("WAYLAND_DISPLAY"):
        # Prevent the fallback to Wayland, which prints its own error.
        os.environ.setdefault("SDL_VIDEODRIVER", "x11")
    # Without this hint, SDL drops the click that focuses the window.
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
    if sdl2.SDL_Init(sdl2.SDL_INIT_VIDEO) != 0 or sdl2.SDL_GetCurrentVideoDriver() in HEADLESS_DRIVERS:
        raise UserError(NO_DISPLAY_MESSAGE)
    try:
        return GameWindow(title, size or _compute_default_size())
    except Exception as error:  # glcontext raises a plain `Exception`.
        raise UserError(NO_OPENGL_MESSAGE.format(reason=sdl2.SDL_GetError().decode() or error)) from None


def _compute_default_size() -> tuple[int, int]:
    usable_bounds, (width, height) = sdl2.SDL_Rect(), DEFAULT_WINDOW_SIZE
    if sdl2.SDL_GetDisplayUsableBounds(0, usable_bounds) != 0:
        return DEFAULT_WINDOW_SIZE
    scale = min(
        1,
        (usable_bounds.w - DECORATION_SIZE_PX[0]) / width,
        (usable_bounds.h - DECORATION_SIZE_PX[1]) / height,
    )
    return round(width * scale), round(height * scale)
