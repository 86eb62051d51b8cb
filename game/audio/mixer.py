"""Converts commands into blocks of samples. It has no device or clock, so it can render offline."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from game.audio.buses import BusTree
from game.audio.commands import Ambience, BusGain, Command, Layers, ModSounds, Music, Play, Reload, Snapshot
from game.audio.index import AudioIndex, load_index
from game.audio.limiter import Limiter
from game.audio.mix import MixSettings, load_mix
from game.audio.mod_sounds import load_mod_sounds
from game.audio.paths import AUDIO_BUILD_DIRECTORY, MIX_FILE
from game.audio.sound_buffer import SoundBuffer, decode_sound, render_mod_sound
from game.audio.tracks import TrackPlayer
from game.audio.units import BLOCK_SECONDS
from game.audio.voices import VoiceManager
from game.core.arrays import F32
from game.core.errors import UserError
from game.core.random import RandomStream


class Mixer:
    def __init__(
        self, build_directory: Path = AUDIO_BUILD_DIRECTORY, mix_file: Path = MIX_FILE, seed: int = 0
    ) -> None:
        self._build_directory, self._mix_file = build_directory, mix_file
        self._rng = RandomStream(seed, "mixer")
        self._music, self._ambience = (
            TrackPlayer("tune", build_directory),
            TrackPlayer("ambience", build_directory),
        )
        self._limiter = Limiter()
        self._mod_sounds: dict[str, SoundBuffer] = {}
        self._load_assets(snapshot=None)

    @property
    def active_voice_count(self) -> int:
        return len(self._voices)

    def apply(self, command: Command) -> None:
        """Execute `command`. On an unknown name or a corrupt file, raise `UserError` and keep playing."""
        match command:
            case Play():
                self._voices.request_sound(command)
            case Music(tune):
                self._music.switch_track(tune)
            case Layers(count):
                self._music.layer_count = max(1, count)
            case Ambience(name):
                self._ambience.switch_track(name)
            case Snapshot(name):
                self._buses.blend_to_snapshot(name)
            case BusGain(bus, db):
                self._buses.set_gain(bus, db)
            case Reload():
                self._load_assets(self._buses.snapshot)
            case ModSounds(files):
                self.set_mod_sounds(self.render_mod_sounds(files))

    def render_mod_sounds(self, files: Sequence[Path]) -> dict[str, SoundBuffer]:
        """Render the mod sounds in `files`. It changes no state, so it can run in parallel with mixing."""
        sources = load_mod_sounds(files, self._mix.buses)
        return {name: render_mod_sound(name, sources.pop(name)) for name in list(sources)}

    def set_mod_sounds(self, sounds: dict[str, SoundBuffer]) -> None:
        self._mod_sounds = sounds
        self._voices = VoiceManager(self._built_sounds | sounds, self._mix, self._rng)

    def render_block(self) -> F32:
        """Return the next 10 ms of output, with the shape (frames, 2)."""
        self._voices.mix_into(self._buses)
        self._music.mix_into(self._buses, self._mix.music)
        self._ambience.mix_into(self._buses, self._mix.ambience)
        return np.ascontiguousarray(self._limiter.process_block(self._buses.mix_down()).T)

    def render(self, seconds: float) -> F32:
        """Return `seconds` of output, rounded to a whole number of blocks, with a minimum of one."""
        return np.concatenate([self.render_block() for _ in range(max(1, round(seconds / BLOCK_SECONDS)))])

    def _load_assets(self, snapshot: str | None) -> None:
        mix, index = load_mix(self._mix_file), load_index(self._build_directory)
        self._validate_buses(mix, index)
        self._built_sounds = {
            name: decode_sound(self._build_directory, sound) for name, sound in index.sounds.items()
        }
        self._voices = VoiceManager(self._built_sounds | self._mod_sounds, mix, self._rng)
        self._buses = BusTree(mix, snapshot if snapshot in mix.snapshots else next(iter(mix.snapshots)))
        self._mix: MixSettings = mix
        self._music.set_library(index.tunes)
        self._ambience.set_library(index.ambiences)

    def _validate_buses(self, mix: MixSettings, index: AudioIndex) -> None:
        tracks = [*index.tunes.values(), *index.ambiences.values()]
        used_buses = {sound.bus for sound in index.sounds.values()}.union(*(track.buses for track in tracks))
        used_buses |= {sound.settings.bus for sound in self._mod_sounds.values()}
        if missing_buses := used_buses - mix.buses.keys():
            raise UserError(
                f"{self._mix_file}: buses: '{min(missing_buses)}' is missing, and built audio plays on it"
            )
