"""Renders sounds and ambiences."""

from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from game.audio.index import CLIP_PADDING_FRAMES
from game.audio.synth.layers import AudioSegment, mix_segments, render_repeats, render_tone
from game.audio.synth.mastering import (
    apply_echo,
    compute_normalising_gain,
    remove_rumble,
    render_reverb,
    trim_silence,
    wrap_into_loop,
)
from game.audio.synth.recipes import Layer, Scatter, Sound, Soundscape
from game.audio.units import SAMPLE_RATE, compute_pan_gains, seconds_to_frames, semitones_to_ratio
from game.core.arrays import F32, F64, Array
from game.core.random import RandomStream

SOUND_DB = -12
"""Every clip is normalised to this loudness, so that `db` is comparable between recipes."""

AMBIENCE_DB = -25
BED_CROSSFADE_FRAMES = seconds_to_frames(1.5)
MAX_PITCH_ERROR = 1e-4
"""The relative pitch error allowed in resampling: under 0.2 cents."""


class Recording(NamedTuple):
    mono: F32
    sample_rate: int

    def resample_to_mixer_rate(self, speed: float) -> F64:
        """Return the samples at the mixer's rate, normalised to a power of 1 like a layer at 0 dB."""
        ratio = SAMPLE_RATE / self.sample_rate / speed
        length = max(round(len(self.mono) * ratio), 2)
        input_size, output_size = _choose_fft_sizes(len(self.mono), ratio) or (len(self.mono), length)
        samples = np.fft.irfft(np.fft.rfft(self.mono.astype(np.float64), input_size), output_size)[:length]
        return samples / np.sqrt(np.square(samples).mean() + 1e-18)


@cache
def _list_fast_fft_sizes() -> Array:
    """Return the sorted integers below 2**25 with no prime factor above 11."""
    sizes = np.ones(1, np.int64)
    for prime in (2, 3, 5, 7, 11):
        sizes = np.outer(sizes, [prime**power for power in range(25) if prime**power < 2**25]).ravel()
        sizes = sizes[sizes < 2**25]
    return np.sort(sizes)


def _choose_fft_sizes(frame_count: int, ratio: float) -> tuple[int, int] | None:
    """Return padded input and output FFT sizes in `ratio`, or None.

    A size with a large prime factor is ten times slower.
    """
    sizes = _list_fast_fft_sizes()
    inputs = sizes[sizes.searchsorted(frame_count) : sizes.searchsorted(2 * frame_count)]
    outputs = sizes[sizes.searchsorted(inputs * ratio * (1 - MAX_PITCH_ERROR)).clip(max=len(sizes) - 1)]
    matches = np.flatnonzero((np.abs(outputs / (inputs * ratio) - 1) <= MAX_PITCH_ERROR) & (outputs > 1))
    return (int(inputs[matches[0]]), int(outputs[matches[0]])) if len(matches) else None


def render_sound(name: str, sound: Sound, recording: Recording | None = None) -> F64:
    """Return the clips of `sound`, padded to equal length and concatenated."""
    clips = [
        _render_clip(sound, recording, semitones, RandomStream(name, index))
        for index, semitones in enumerate(sound.clips)
    ]
    length = max(map(len, clips)) + CLIP_PADDING_FRAMES
    return np.concatenate([np.pad(clip, (0, length - len(clip))) for clip in clips])


def render_ambience(name: str, soundscape: Soundscape) -> F64:
    rng, length = RandomStream(name), seconds_to_frames(soundscape.seconds)
    beds = [(0, _render_bed(layer, length, rng)) for layer in soundscape.beds]
    events = [
        event for layer in soundscape.events for event in _render_events(layer, soundscape.seconds, rng)
    ]
    if events:
        reverb_send = mix_segments(events).mean(axis=0)
        events.append((0, soundscape.room * render_reverb(reverb_send, soundscape.room_seconds)))
    loop = wrap_into_loop(mix_segments(beds + events), length)
    return loop * compute_normalising_gain(AMBIENCE_DB + soundscape.db, loop, window_seconds=0.4)


def _render_clip(sound: Sound, recording: Recording | None, semitones: float, rng: RandomStream) -> F64:
    layers = [_randomise_layer(layer, rng) for layer in sound.layers]
    frequency_ratio = semitones_to_ratio(semitones)
    segments = chain.from_iterable(
        render_repeats(layer, rng, frequency_ratio=frequency_ratio) for layer in layers
    )
    clip = apply_echo(
        mix_segments(
            chain(segments, [(0, recording.resample_to_mixer_rate(frequency_ratio))] if recording else [])
        ),
        sound.echo,
    )
    if sound.room:
        clip = mix_segments([(0, clip), (0, sound.room * render_reverb(clip, sound.room_seconds)[0])])
    clip = trim_silence(remove_rumble(clip))
    return clip * compute_normalising_gain(SOUND_DB, clip, window_seconds=0.1)


def _randomise_layer(layer: Layer, rng: RandomStream) -> Layer:
    """Return `layer` with random gain and decay, so that no two clips are identical."""
    gain_jitter, decay_jitter = rng.sample_uniform(2, -1, 1).tolist()
    return layer.model_copy(
        update={"db": layer.db + 1.5 * gain_jitter, "decay": layer.decay * 1.12**decay_jitter}
    )


def _render_bed(layer: Layer, length: int, rng: RandomStream) -> F64:
    """Render a looping stereo bed with an equal-power crossfade.

    Each channel has independent noise, for stereo width.
    """
    frame = np.arange(length + BED_CROSSFADE_FRAMES)
    envelope = np.sin(np.minimum(np.minimum(frame, frame[::-1]) / BED_CROSSFADE_FRAMES, 1) * (np.pi / 2))
    return np.array([render_tone(layer, envelope, rng) for _channel in range(2)])


def _render_events(layer: Layer, seconds: float, rng: RandomStream) -> list[AudioSegment]:
    scatter = layer.scatter or Scatter(count=1)
    loop_scatter = scatter.model_copy(update={"seconds": scatter.seconds or seconds})
    return [
        (start, compute_pan_gains(1.6 * rng.next_float() - 0.8)[:, None] * samples)
        for start, samples in render_repeats(layer.model_copy(update={"scatter": loop_scatter}), rng)
    ]
