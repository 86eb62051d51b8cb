"""Streams tunes and ambiences, since decoding a whole tune at once would cause a buffer underrun."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from game.audio.buses import BusTree
from game.audio.index import LOOP_OVERLAP_FRAMES, BuiltTrack
from game.audio.mix import FadeSettings
from game.audio.ogg import open_ogg
from game.audio.schema import require_known_name
from game.audio.units import BLOCK_FRAMES, BLOCK_SECONDS, build_gain_ramp
from game.core.arrays import F32
from game.core.errors import UserError

_LOOP_CROSSFADE = np.linspace(0, 1, LOOP_OVERLAP_FRAMES, dtype=np.float32)[:, None]


class _Fader:
    def __init__(self, position: float) -> None:
        self.position = position

    def advance_block(self, is_fading_in: bool, seconds: float) -> F32:
        """Advance the fade by one block and return its gains, which follow an equal-power sine curve."""
        start_position = self.position
        increment = BLOCK_SECONDS / max(seconds, BLOCK_SECONDS)
        self.position = (
            min(start_position + increment, 1) if is_fading_in else max(start_position - increment, 0)
        )
        return np.sin(build_gain_ramp(start_position, self.position) * (np.pi / 2))


class Stem:
    """One layer of a track. It is decoded even while silent, to stay in sync with the other layers."""

    def __init__(self, file: Path, bus: str, is_looping: bool, is_audible: bool) -> None:
        self.bus = bus
        self.fader = _Fader(float(is_audible))
        self._decoder = open_ogg(file)
        self._is_looping = is_looping
        self._decoded_samples = np.zeros((0, 2), np.float32)
        if self._decoder.channels != 2 or self._decoder.frames < 2 * LOOP_OVERLAP_FRAMES:
            raise UserError(f"{file}: not a whole stereo track: delete it and bake again")

    def read_block(self) -> F32:
        if len(self._decoded_samples) < BLOCK_FRAMES:
            self._decoded_samples = np.concatenate((self._decoded_samples, self._decode_chunk()))
        block, self._decoded_samples = (
            self._decoded_samples[:BLOCK_FRAMES],
            self._decoded_samples[BLOCK_FRAMES:],
        )
        return block.T

    def _decode_chunk(self) -> F32:
        """Decode at least one block, with the shape (frames, 2)."""
        decoder = self._decoder
        remaining_frames = decoder.frames - decoder.tell()
        if not self._is_looping or remaining_frames >= BLOCK_FRAMES + LOOP_OVERLAP_FRAMES:
            return decoder.read(BLOCK_FRAMES, "float32", fill_value=0)
        # Read the tail in one call: libsndfile corrupts the last Opus packet when it is read in parts.
        tail = decoder.read(remaining_frames, "float32", fill_value=0)
        decoder.seek(0)
        tail[-LOOP_OVERLAP_FRAMES:] += (
            decoder.read(LOOP_OVERLAP_FRAMES, "float32") - tail[-LOOP_OVERLAP_FRAMES:]
        ) * _LOOP_CROSSFADE
        return tail


class _Track:
    def __init__(self, directory: Path, entry: BuiltTrack, layer_count: int) -> None:
        self.entry = entry
        # A non-looping track starts at full gain, since a fade-in would attenuate its opening.
        self.fader = _Fader(0 if entry.loop else 1)
        self.stems = [
            Stem(directory / file, bus, entry.loop, is_audible=layer < layer_count)
            for layer, (file, bus) in enumerate(zip(entry.files, entry.buses, strict=True))
        ]


class TrackPlayer:
    """Plays one track, and fades out the previous tracks."""

    def __init__(self, kind_name: str, directory: Path) -> None:
        self.layer_count = 1
        self._kind_name, self._directory = kind_name, directory
        self._library: Mapping[str, BuiltTrack] = {}
        self._name: str | None = None
        self._current_track: _Track | None = None
        self._tracks: list[_Track] = []

    def set_library(self, library: Mapping[str, BuiltTrack]) -> None:
        """Set the available tracks to `library`. The current track restarts only if it was rebuilt."""
        self._library = library
        if self._name and self._current_track and self._current_track.entry != library.get(self._name):
            self._start_track(self._name if self._name in library else None)

    def switch_track(self, name: str | None) -> None:
        if name is not None:
            require_known_name(self._kind_name, name, self._library)
        if name != self._name:
            self._start_track(name)

    def mix_into(self, buses: BusTree, fades: FadeSettings) -> None:
        for track in self._tracks:
            is_current = track is self._current_track
            gains = track.fader.advance_block(
                is_current, fades.in_seconds if is_current else fades.out_seconds
            )
            for layer, stem in enumerate(track.stems):
                samples = stem.read_block() * (
                    gains * stem.fader.advance_block(layer < self.layer_count, fades.layer_seconds)
                )
                # After a reload, the bus of a track that is fading out may no longer exist.
                if stem.bus in buses.rows:
                    buses.inputs[buses.rows[stem.bus]] += samples
        self._tracks = [track for track in self._tracks if track.fader.position > 0]

    def _start_track(self, name: str | None) -> None:
        self._current_track = _Track(self._directory, self._library[name], self.layer_count) if name else None
        self._name = name
        if self._current_track:
            self._tracks.append(self._current_track)
