"""Applies the settings and the language to rendering, input, audio and text."""

from collections.abc import Sequence
from pathlib import Path

from game.app.platform.controls import Controls
from game.app.services.audio_queue import AudioQueue
from game.content.loading.loader import load_strings
from game.content.records.settings import Settings
from game.gfx.device import Device
from game.gfx.shaders import get_shader_defines
from game.ui.toolkit.context import Ui
from game.view.resources.render_resources import RenderResources


class SettingsService:
    def __init__(
        self,
        device: Device,
        controls: Controls,
        mods: Sequence[Path],
        resources: RenderResources,
        ui: Ui,
        audio: AudioQueue,
        language: str,
    ) -> None:
        self._device, self._controls, self._mods = device, controls, mods
        self._resources, self._ui, self._audio = resources, ui, audio
        self.language = language
        """The loaded language. `current.language` is the preference, and None means the system's."""
        self.revision = 0
        """Incremented on each change, to invalidate caches of derived values."""

    @property
    def current(self) -> Settings:
        return self._resources.settings

    def apply_settings(self, settings: Settings) -> None:
        """Apply every field of `settings` except `language`, which `set_language` loads."""
        self._resources.settings, self._ui.font_scale = settings, settings.font_scale
        self.revision += 1
        self._controls.set_bindings(settings.bindings)
        self._device.shaders.set_defines(get_shader_defines(settings.palette, settings.high_contrast))
        self._audio.queue_bus_gains(settings)

    def toggle_fullscreen(self) -> None:
        self.apply_settings(self.current.model_copy(update={"fullscreen": not self.current.fullscreen}))

    def set_language(self, language: str) -> None:
        if language != self.language:
            self._resources.catalog.text.strings = load_strings(self._mods, language)
            self.language = self._device.text_rasteriser.language = language
            self.revision += 1
