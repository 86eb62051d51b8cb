"""Voice allocation and voice stealing for short sounds, which are resampled in one pass."""

from collections.abc import Mapping
from math import hypot, isfinite
from typing import NamedTuple

import numpy as np

from game.audio.buses import BusTree
from game.audio.commands import Play
from game.audio.index import CLIP_PADDING_FRAMES
from game.audio.mix import MixSettings
from game.audio.schema import MAX_DB, require_known_name
from game.audio.sound_buffer import SoundBuffer
from game.audio.units import (
    BLOCK_FRAMES,
    build_gain_ramp,
    compute_pan_gains,
    db_to_amplitude,
    seconds_to_frames,
    semitones_to_ratio,
)
from game.core.arrays import F32, F64, I32, Bools, find_rows
from game.core.errors import UserError
from game.core.pool import Pool
from game.core.random import RandomStream

MIN_SPEED, MAX_SPEED = 0.25, 4.0
PRIORITY_WEIGHT = 1e6
"""Exceeds any gain, so that loudness only breaks ties between equal priorities."""

_FRAME_INDICES = np.arange(BLOCK_FRAMES)
_FADE_OUT = build_gain_ramp(1, 0)


class _VoicePool(Pool):
    first_sample: I32
    """The index of the clip's first sample in the concatenated samples of all clips."""

    last_sample: I32
    position: F64
    speed: F64
    left_gain: F32
    right_gain: F32
    bus: I32
    priority: I32


class _Request(NamedTuple):
    db: float
    pan: float
    pitch: float


class VoiceManager:
    def __init__(self, sounds: Mapping[str, SoundBuffer], mix: MixSettings, rng: RandomStream) -> None:
        self._sounds = {name: sound.settings for name, sound in sounds.items()}
        self._mix, self._rng = mix, rng
        self._samples, self._clips = _concatenate_clips(sounds)
        self._falloff = np.array([(point.pixels, point.db) for point in mix.distance]).T
        self._voices = _VoicePool()
        self._requests: dict[str, list[_Request]] = {}
        self._last_clip: dict[str, range] = {}
        self._cooldown_end_frames: dict[str, int] = {}
        self._current_frame = 0

    def __len__(self) -> int:
        return len(self._voices)

    def request_sound(self, play: Play) -> None:
        require_known_name("sound", play.sound, self._sounds)
        x, y = (0, 0) if play.at is None else play.at
        if not all(map(isfinite, (x, y, play.gain_db, play.pitch))):
            raise UserError(f"{play} holds a number that is not finite")
        distance = hypot(x, y)
        if (
            self._current_frame < self._cooldown_end_frames.get(play.sound, 0)
            or distance > self._mix.distance[-1].pixels
        ):
            return
        db = min(play.gain_db, MAX_DB) + float(np.interp(distance, *self._falloff))
        pan = max(-1, min(x / self._mix.pan_pixels, 1)) * self._mix.pan_width
        self._requests.setdefault(play.sound, []).append(_Request(db, pan, play.pitch))

    def mix_into(self, buses: BusTree) -> None:
        self._start_requested(buses)
        self._current_frame += BLOCK_FRAMES
        voices = self._voices
        voices.remove(find_rows(self._compute_eviction_mask() & (voices.position == voices.first_sample)))
        if not len(voices):
            return
        is_stolen = self._compute_eviction_mask()
        samples = self._resample_voices()
        samples[is_stolen] *= _FADE_OUT

        routing = np.zeros((len(buses.rows), 2, len(voices)), np.float32)
        routing[voices.bus, :, np.arange(len(voices))] = np.stack(
            (voices.left_gain, voices.right_gain), axis=1
        )
        buses.inputs += routing @ samples
        voices.position += voices.speed * BLOCK_FRAMES
        voices.remove(find_rows(is_stolen | (voices.position >= voices.last_sample)))

    def _start_requested(self, buses: BusTree) -> None:
        for name, requests in self._requests.items():
            bus = self._sounds[name].bus
            cooldown_frames = seconds_to_frames(self._mix.buses[bus].repeat_seconds)
            self._cooldown_end_frames[name] = self._current_frame + cooldown_frames
            # Of simultaneous requests, the loudest start first, regardless of request order.
            for request in sorted(requests, reverse=True)[: 1 if cooldown_frames else self._mix.voices]:
                self._start_voice(name, request, buses.rows[bus])
        self._requests.clear()

    def _start_voice(self, name: str, request: _Request, bus_row: int) -> None:
        sound, clips = self._sounds[name], self._clips[name]
        candidate_clips = [clip for clip in clips if clip != self._last_clip.get(name)]
        clip = self._last_clip[name] = self._rng.choose_item(candidate_clips or clips)
        gain_variation, pitch_variation = self._rng.sample_uniform(2, -1, 1).tolist()
        left_gain, right_gain = compute_pan_gains(request.pan) * db_to_amplitude(
            request.db + sound.db + gain_variation * sound.vary_db
        )
        speed = request.pitch * semitones_to_ratio(pitch_variation * sound.vary_semitones)
        self._voices.add(
            1,
            first_sample=clip[0],
            last_sample=clip[-1],
            position=clip[0],
            speed=max(MIN_SPEED, min(speed, MAX_SPEED)),
            left_gain=left_gain,
            right_gain=right_gain,
            bus=bus_row,
            priority=self._mix.buses[sound.bus].priority,
        )

    def _compute_eviction_mask(self) -> Bools:
        """Return a mask of the voices over the limit, ranked by priority, gain and remaining duration."""
        voices = self._voices
        is_evicted = np.zeros(len(voices), np.bool_)
        if len(voices) > self._mix.voices:
            remaining_fraction = (voices.last_sample - voices.position) / (
                voices.last_sample - voices.first_sample
            )
            score = (
                voices.priority * PRIORITY_WEIGHT
                + (voices.left_gain + voices.right_gain) * remaining_fraction
            )
            is_evicted[score.argsort(kind="stable")[: -self._mix.voices]] = True
        return is_evicted

    def _resample_voices(self) -> F32:
        voices = self._voices
        positions = voices.speed[:, None] * _FRAME_INDICES
        positions += voices.position[:, None]
        np.minimum(positions, voices.last_sample[:, None], out=positions)
        sample_indices = positions.astype(np.intp)
        previous_samples, next_samples = (
            self._samples.take(sample_indices),
            self._samples[1:].take(sample_indices),
        )
        return previous_samples + (next_samples - previous_samples) * (positions - sample_indices).astype(
            np.float32
        )


def _concatenate_clips(sounds: Mapping[str, SoundBuffer]) -> tuple[F32, dict[str, list[range]]]:
    """Return the concatenated samples of all clips, and the index range of each.

    Each clip's last sample is zero, since a finished voice keeps reading it.
    """
    chunks: list[F32] = []
    clips, start = {}, 0
    for name, sound in sounds.items():
        samples = sound.clips[:, :-CLIP_PADDING_FRAMES]
        samples[:, -1] = 0
        count, length = samples.shape
        clips[name] = [range(start + index * length, start + (index + 1) * length) for index in range(count)]
        chunks.extend(samples)
        start += samples.size
    return np.concatenate([*chunks, np.zeros(1, np.float32)]), clips
