"""The player's settings."""

from typing import Annotated, Literal

from pydantic import Field

from game.content.records.record import StoredModel, UnitInterval
from game.core.schema import stored_as

Quality = Literal["auto", "lowest", "low", "medium", "high"]
Palette = Literal["standard", "protanopia", "deuteranopia"]


class Settings(StoredModel):
    master_volume: Annotated[UnitInterval, stored_as("master_volume")] = 0.8
    music_volume: Annotated[UnitInterval, stored_as("music_volume")] = 1
    effects_volume: Annotated[UnitInterval, stored_as("effects_volume")] = 1
    interface_volume: Annotated[UnitInterval, stored_as("interface_volume")] = 1
    ambience_volume: Annotated[UnitInterval, stored_as("ambience_volume")] = 1
    fullscreen: Annotated[bool, stored_as("fullscreen")] = False
    vsync: Annotated[bool, stored_as("vsync")] = True
    quality: Annotated[Quality, stored_as("quality")] = "auto"
    language: Annotated[str | None, stored_as("language")] = None
    """None selects the system language."""
    palette: Annotated[Palette, stored_as("palette")] = "standard"
    font_scale: Annotated[float, Field(ge=0.5, le=1.5), stored_as("font_scale")] = 1
    reduced_flashing: Annotated[bool, stored_as("reduced_flashing")] = False
    high_contrast: Annotated[bool, stored_as("high_contrast")] = False
    shake: Annotated[UnitInterval, stored_as("shake")] = 1
    shot_opacity: Annotated[float, Field(ge=0.1, le=1), stored_as("shot_opacity")] = 1
    damage_numbers: Annotated[bool, stored_as("damage_numbers")] = True
    rumble: Annotated[bool, stored_as("rumble")] = True
    bindings: Annotated[dict[str, tuple[str, ...]], stored_as("bindings")] = Field(default_factory=dict)
    """The keys and buttons of each action that the player has rebound."""
