"""The resources and services that all scenes share, and the function that connects them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from game.app.platform.controls import Controls
from game.app.services.asset_reloader import AssetReloader, load_mod_images
from game.app.services.audio_queue import AudioQueue
from game.app.services.settings_service import SettingsService
from game.app.services.ui_host import UiHost
from game.content.catalog import Catalog
from game.content.loading.paths import find_sound_files
from game.content.records.settings import Settings
from game.core.paths import SHADER_DIRECTORY
from game.gfx.canvas import Canvas
from game.gfx.device import Device
from game.ui.toolkit.context import Ui
from game.view.resources.render_resources import RenderResources


@dataclass(frozen=True)
class AppContext:
    """The shared resources and services. It has only fields; behaviour belongs in a service."""

    device: Device
    controls: Controls
    mods: Sequence[Path]
    resources: RenderResources
    """Holds the current catalog, which a hot reload replaces."""
    ui: Ui
    audio: AudioQueue
    settings: SettingsService
    assets: AssetReloader
    ui_host: UiHost


def create_app_context(
    device: Device, catalog: Catalog, controls: Controls, mods: Sequence[Path] = (), language: str = "en"
) -> AppContext:
    """Load the assets of `mods` and apply the default settings. `catalog` is already in `language`."""
    device.shaders.directories = [SHADER_DIRECTORY, *(mod / "shaders" for mod in mods)]
    device.text_rasteriser.language = language
    # `RenderResources` looks up sprite indices, so the atlas must be complete first.
    load_mod_images(device, mods)
    resources, ui, audio = RenderResources(device, catalog), Ui(Canvas(device), catalog.text), AudioQueue()
    if files := find_sound_files(mods):
        audio.load_mod_sounds(files)
    settings = SettingsService(device, controls, mods, resources, ui, audio, language)
    settings.apply_settings(Settings())
    assets = AssetReloader(device, mods, resources, ui, audio, settings)
    ui_host = UiHost(device, controls, resources, ui, audio, settings, assets)
    return AppContext(device, controls, mods, resources, ui, audio, settings, assets, ui_host)
