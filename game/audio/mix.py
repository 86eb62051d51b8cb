"""mix.json: the bus tree, the snapshots, and the mixer's other settings."""

from itertools import pairwise
from pathlib import Path
from typing import Annotated

from pydantic import Field

from game.audio.paths import MIX_FILE
from game.audio.schema import (
    Decibels,
    Name,
    Seconds,
    StrictAudioModel,
    UnitFraction,
    load_json_model,
    require_known_name,
)
from game.core.errors import UserError


class Bus(StrictAudioModel):
    parent: Name | None = None
    db: Decibels = 0
    repeat_seconds: Seconds = 0.1
    """The minimum interval between two starts of one sound."""

    priority: Annotated[int, Field(ge=0, le=9)] = 0
    """A sound's voice is never stolen by a sound of lower priority."""

    filtered: bool = True
    """If False, the bus bypasses the low-pass filter of every snapshot."""


class SnapshotSettings(StrictAudioModel):
    """The gain offsets and the low-pass filter that a snapshot applies to the mix."""

    db: dict[Name, Decibels] = Field(default_factory=dict)
    low_pass_hz: Annotated[float, Field(ge=150, le=8000)] | None = None
    blend_seconds: Seconds = 0.4


class AttenuationPoint(StrictAudioModel):
    pixels: Annotated[float, Field(ge=0)]
    db: Decibels


class FadeSettings(StrictAudioModel):
    in_seconds: Seconds = 1.5
    out_seconds: Seconds = 0.8
    layer_seconds: Seconds = 2


class MixSettings(StrictAudioModel):
    buses: Annotated[dict[Name, Bus], Field(min_length=1)]
    snapshots: Annotated[dict[Name, SnapshotSettings], Field(min_length=1)]
    """The first snapshot is active at startup."""

    distance: Annotated[list[AttenuationPoint], Field(min_length=2)]
    voices: Annotated[int, Field(ge=1, le=256)] = 32
    pan_pixels: Annotated[float, Field(gt=0)] = 800
    pan_width: UnitFraction = 0.8
    music: FadeSettings = Field(default_factory=FadeSettings)
    ambience: FadeSettings = Field(default_factory=FadeSettings)

    def get_route(self, bus: str) -> list[str]:
        """Return `bus` and its ancestors, in signal order."""
        parent = self.buses[bus].parent
        return [bus] if parent is None else [bus, *self.get_route(parent)]


def load_mix(file: Path = MIX_FILE) -> MixSettings:
    mix = load_json_model(file, MixSettings)
    previous_buses: list[str] = []
    for name, bus in mix.buses.items():
        # Parents come first, which rules out cycles.
        if bus.parent is not None and bus.parent not in previous_buses:
            raise UserError(f"{file}: buses.{name}.parent: '{bus.parent}' is not a bus listed above it")
        previous_buses.append(name)
    for name, snapshot in mix.snapshots.items():
        for target in snapshot.db:
            require_known_name("bus", target, mix.buses, f"{file}: snapshots.{name}.db")
    if any(
        previous_point.pixels >= next_point.pixels for previous_point, next_point in pairwise(mix.distance)
    ):
        raise UserError(f"{file}: distance: the points must go from near to far")
    return mix


def load_bus_gains(file: Path = MIX_FILE) -> dict[str, float]:
    """Return the gain of each bus in decibels, with parents before their children."""
    return {name: bus.db for name, bus in load_mix(file).buses.items()}
