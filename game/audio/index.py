"""index.json: the baked files, and the metadata that the mixer needs to play them."""

from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from game.audio.mix import load_mix
from game.audio.paths import AUDIO_BUILD_DIRECTORY, MIX_FILE
from game.audio.schema import Name, StrictAudioModel, load_json_model
from game.audio.units import seconds_to_frames

INDEX_FILE = "index.json"

CLIP_PADDING_FRAMES = seconds_to_frames(0.03)
"""Unplayed frames after each clip, which absorb the encoder's pre-echo of the next clip."""

LOOP_OVERLAP_FRAMES = seconds_to_frames(0.04)
"""A loop's file ends with a copy of its first frames, for a cross-fade, since encoded ends are discontinuous.
"""


class IndexEntry(StrictAudioModel):
    fingerprint: str
    """The hash of the sources of `files`. Each file also stores it as its comment."""

    files: list[Annotated[str, Field(pattern=r"^[a-z]+/[a-z0-9_.]+\.ogg$")]]


class BuiltSound(IndexEntry):
    """One mono file that holds `clips` concatenated variants of equal length."""

    clips: Annotated[int, Field(ge=1)]
    bus: Name
    db: float
    vary_db: float
    vary_semitones: float


class BuiltTrack(IndexEntry):
    """A tune or an ambience: a stereo file and a bus for each layer."""

    buses: list[Name]
    loop: bool


class AudioIndex(StrictAudioModel):
    sounds: dict[Name, BuiltSound] = Field(default_factory=dict)
    tunes: dict[Name, BuiltTrack] = Field(default_factory=dict)
    ambiences: dict[Name, BuiltTrack] = Field(default_factory=dict)

    def list_entries(self) -> list[IndexEntry]:
        return [*self.sounds.values(), *self.tunes.values(), *self.ambiences.values()]

    def list_files(self) -> set[str]:
        return {file for entry in self.list_entries() for file in entry.files}


class AudioNames(NamedTuple):
    sounds: frozenset[str]
    tunes: frozenset[str]
    ambiences: frozenset[str]
    snapshots: frozenset[str]
    buses: frozenset[str]


def load_index(build_directory: Path = AUDIO_BUILD_DIRECTORY) -> AudioIndex:
    return load_json_model(build_directory / INDEX_FILE, AudioIndex)


def read_names(build_directory: Path = AUDIO_BUILD_DIRECTORY, mix_file: Path = MIX_FILE) -> AudioNames:
    """Return every name that a command may use, without loading audio."""
    index, mix = load_index(build_directory), load_mix(mix_file)
    tables = index.sounds, index.tunes, index.ambiences, mix.snapshots, mix.buses
    return AudioNames(*(frozenset(table) for table in tables))
