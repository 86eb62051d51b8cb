"""The render resources shared by all battle views."""

from copy import copy

from PIL import Image

from game.content.catalog import Catalog
from game.content.loading.embedded import list_references
from game.content.records.settings import Quality, Settings
from game.core.paths import BUILT_ASSET_DIRECTORY
from game.gfx.device import Device
from game.gfx.images import load_image
from game.gfx.post import PostProcessor
from game.view.resources.quality import QUALITY_PRESETS, AdaptiveQuality, QualityPreset
from game.view.resources.scenery import Scenery
from game.view.resources.signals import SignalTranslator
from game.view.resources.sprite_tables import SpriteTables

PLACEHOLDER_SPRITE, PLACEHOLDER_PICTURE = "ui_unknown", "ground_forest"


class RenderResources:
    def __init__(self, device: Device, catalog: Catalog) -> None:
        self.device, self.post_processor = device, PostProcessor(device)
        self.settings = Settings()
        self.adaptive_quality = AdaptiveQuality(device.is_software)
        self.set_catalog(catalog)

    def set_catalog(self, catalog: Catalog) -> None:
        """Rebuild the tables for `catalog`. Call it whenever the content or the atlas changes."""
        self.catalog, self.sprite_tables, self.scenery = (
            catalog,
            SpriteTables(catalog, self.device.atlas),
            Scenery(self.device),
        )
        self.signal_translator = SignalTranslator(catalog, self.sprite_tables)

    def copy_for_catalog(self, catalog: Catalog) -> RenderResources:
        """Return a copy for `catalog`, with placeholders for its missing sprites and pictures."""
        device = self.device
        device.atlas.add_placeholders(list_references(catalog, "sprite"), PLACEHOLDER_SPRITE)
        for name in list_references(catalog, "picture"):
            if name not in device.pictures and not (BUILT_ASSET_DIRECTORY / f"{name}.png").is_file():
                device.pictures[name] = Image.frombytes("RGBa", *load_image(PLACEHOLDER_PICTURE))
        resources = copy(self)
        resources.set_catalog(catalog)
        return resources

    @property
    def quality_level(self) -> Quality:
        return self.adaptive_quality.level if self.settings.quality == "auto" else self.settings.quality

    @property
    def quality_preset(self) -> QualityPreset:
        return QUALITY_PRESETS[self.quality_level]
