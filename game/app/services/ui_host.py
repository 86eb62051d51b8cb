"""Begins and ends each UI frame, and owns the UI's coordinate system, the toasts and the overlay."""

from collections.abc import Iterable

from game.app.platform.controls import Controls
from game.app.services.asset_reloader import AssetReloader
from game.app.services.audio_queue import AudioQueue
from game.app.services.settings_service import SettingsService
from game.campaign.notices import Notice
from game.gfx.camera import Box, Camera
from game.gfx.device import Device
from game.gfx.profiler import ProfileDetail
from game.ui.panels.overlay import OVERLAY_WIDTH, PerformanceOverlay
from game.ui.panels.stress_controls import ControlRow, draw_stress_controls
from game.ui.panels.toasts import ToastQueue, draw_error_banner
from game.ui.toolkit import theme
from game.ui.toolkit.actions import find_first_input
from game.ui.toolkit.context import Ui
from game.ui.toolkit.layout import Rect
from game.view.resources.render_resources import RenderResources


class UiHost:
    def __init__(
        self,
        device: Device,
        controls: Controls,
        resources: RenderResources,
        ui: Ui,
        audio: AudioQueue,
        settings: SettingsService,
        assets: AssetReloader,
    ) -> None:
        self._device, self._controls, self._resources, self._ui = device, controls, resources, ui
        self._audio, self._settings, self._assets = audio, settings, assets
        self.toasts, self.overlay = ToastQueue(), PerformanceOverlay()
        self.stress_controls: tuple[ControlRow, ...] = ()
        """The keys of a stress scene, which are listed while the overlay is visible."""
        self._label_cache_key: tuple[bool, int] | None = None
        ui.format_input_name = self._get_input_label

    @property
    def viewport(self) -> Box:
        return 0, 0, *self._device.size

    @property
    def scale(self) -> float:
        """Pixels per UI unit."""
        return min(
            self._device.size[0] / theme.REFERENCE_SIZE[0], self._device.size[1] / theme.REFERENCE_SIZE[1]
        )

    @property
    def screen_rect(self) -> Rect:
        """The viewport in UI units."""
        return Rect(0, 0, self._device.size[0] / self.scale, self._device.size[1] / self.scale)

    @property
    def camera(self) -> Camera:
        return Camera(self.screen_rect.cx, self.screen_rect.cy, self.scale, self.viewport)

    def convert_to_pixels(self, rect: Rect) -> Box:
        return rect.x * self.scale, rect.y * self.scale, rect.w * self.scale, rect.h * self.scale

    def activate_camera(self) -> None:
        self._device.set_camera(self.camera)

    def show_notices(self, notices: Iterable[Notice]) -> None:
        for notice in notices:
            self.toasts.add(notice.format_message(self._resources.catalog.text), "ui_alert")

    def begin_frame(self, seconds: float) -> Ui:
        """Reload changed files, read the input and handle the global shortcuts."""
        ui = self._ui
        self._assets.poll_watcher()
        cache_key = self._controls.is_using_gamepad, self._settings.revision
        # Each new screen also rebuilds the labels, since the keyboard layout may have changed.
        if cache_key != self._label_cache_key or not ui.time:
            self._label_cache_key, ui.key_labels = cache_key, self._build_action_labels()
        self.activate_camera()
        ui.canvas.scale = self.scale
        ui.begin_frame(self.screen_rect, self._controls.poll_ui_input(self.scale, seconds), seconds)
        if ui.is_action_pressed("fullscreen"):
            self._settings.toggle_fullscreen()
        self.overlay.is_visible ^= ui.is_action_pressed("overlay")
        ui.overlay_width = OVERLAY_WIDTH if self.overlay.is_visible else 0
        return ui

    def end_frame(self, seconds: float) -> None:
        """Draw the toasts, reload errors and overlay, then flush the canvas and the audio queue."""
        ui = self._ui
        self.toasts.draw(ui, seconds)
        draw_error_banner(ui, list(self._assets.errors.values()))
        profiler = self._device.profiler
        if self.overlay.is_visible:
            profiler.request_detail(ProfileDetail.PASSES)
            self.overlay.update(ui, profiler.completed_frames, seconds, self._resources.quality_level)
            self.overlay.draw(ui)
            draw_stress_controls(ui, self.stress_controls)
        profiler.frame.counters["draw_calls"] = self._device.draw_call_count
        profiler.begin_pass("hud")
        ui.end_frame()
        self._audio.queue_interface_sounds(self._resources.catalog, set(ui.sounds))
        self._audio.flush_commands()
        ui.sounds = []

    def update_adaptive_quality(self) -> None:
        """Call this after each real-time frame. Other frames must not depend on the machine's speed."""
        if self._settings.current.quality != "auto":
            return
        profiler, adaptive_quality = self._device.profiler, self._resources.adaptive_quality
        for frame in profiler.completed_frames:
            adaptive_quality.record_frame(frame)
        if adaptive_quality.should_sample_next_frame():
            profiler.request_detail(ProfileDetail.TOTALS)

    def _build_action_labels(self) -> dict[str, str]:
        uses_gamepad = self._controls.is_using_gamepad
        inputs = {
            action: find_first_input(names, uses_gamepad) for action, names in self._controls.bindings.items()
        }
        labels: dict[str, str] = {
            action: self._get_input_label(name) if name else "" for action, name in inputs.items()
        }
        direction_labels = [labels[direction] for direction in ("up", "left", "down", "right")]
        separator = "" if len("".join(direction_labels)) == 4 else " "
        move_label = self._ui.text("KEY_LEFT_STICK") if uses_gamepad else separator.join(direction_labels)
        return labels | {"move": move_label}

    def _get_input_label(self, input_name: str) -> str:
        translation_key = "KEY_" + input_name.upper().replace(" ", "_")
        if translation_key in self._ui.text.strings:
            return self._ui.text(translation_key)
        if input_name.startswith(("Pad ", "Mouse ")):
            return input_name.removeprefix("Pad ")
        return self._controls.get_key_label(input_name)
