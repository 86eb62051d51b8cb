"""Renders one layer of a recipe: an oscillator, filters, an envelope and optional repeats."""

from collections.abc import Iterable, Iterator

import numpy as np

from game.audio.synth.filters import apply_filters, sample_curve, sample_frequency_curve
from game.audio.synth.oscillators import compute_decay, render_oscillator
from game.audio.synth.recipes import Layer
from game.audio.units import SAMPLE_RATE, db_to_amplitude, seconds_to_frames, semitones_to_ratio
from game.core.arrays import F64, Array
from game.core.random import RandomStream

CONCERT_A = 440.0

AudioSegment = tuple[int, Array]
"""A start frame and the samples that begin there."""


def mix_segments(segments: Iterable[AudioSegment]) -> F64:
    """Return the sum of `segments`, which must be non-empty and all mono or all stereo."""
    mix, length = np.zeros(0), 0
    # Only one segment is in memory at a time, so memory depends on the output length, not the segment count.
    for start, samples in segments:
        end = start + samples.shape[-1]
        if not length or end > mix.shape[-1]:
            previous, mix = mix, np.zeros((*samples.shape[:-1], max(end, 2 * length)))
            mix[..., :length] = previous[..., :length]
        mix[..., start:end] += samples
        length = max(length, end)
    return mix[..., :length]


def render_repeats(
    layer: Layer,
    rng: RandomStream,
    note_hz: float = CONCERT_A,
    note_seconds: float = 0,
    frequency_ratio: float = 1,
) -> Iterator[AudioSegment]:
    """Yield the note sequence of `layer` once, or `scatter.count` times.

    `frequency_ratio` scales the pitch and the filter frequencies.
    """
    scatter = layer.scatter
    if scatter is None:
        yield (
            seconds_to_frames(layer.at),
            _render_note_sequence(layer, rng, note_hz, note_seconds, frequency_ratio),
        )
        return
    for slot in range(scatter.count):
        # Use one time slot per repeat, to avoid clusters and gaps.
        start = layer.at + (slot + rng.next_float()) / scatter.count * scatter.seconds
        detune = semitones_to_ratio((2 * rng.next_float() - 1) * scatter.semitones)
        gain = db_to_amplitude(-8 * rng.next_float())
        yield (
            seconds_to_frames(start),
            gain * _render_note_sequence(layer, rng, note_hz, note_seconds, frequency_ratio * detune),
        )


def render_tone(
    layer: Layer, envelope: F64, rng: RandomStream, note_hz: float = CONCERT_A, frequency_ratio: float = 1
) -> F64:
    """Render one tone, normalised after filtering so that `db` is independent of the filters."""
    time = np.arange(len(envelope)) / SAMPLE_RATE
    glide_seconds = layer.glide or len(envelope) / SAMPLE_RATE
    hz = sample_frequency_curve(layer.hz or [note_hz], time / glide_seconds) * np.exp2(
        sample_curve(layer.bend, time / glide_seconds) / 12
    )
    samples = apply_filters(
        render_oscillator(layer, hz * (layer.ratio * frequency_ratio), time, rng),
        layer,
        glide_seconds,
        frequency_ratio,
    )
    if layer.tremolo:
        modulation = np.sin(np.pi * layer.tremolo.hz * time) ** 2
        envelope = envelope * (1 - layer.tremolo.depth * modulation)
    samples = samples * envelope
    power = (np.square(samples).sum() + 1e-12) / (np.square(envelope).sum() + 1e-12)
    return samples * (db_to_amplitude(layer.db) / np.sqrt(power))


def _render_note_sequence(
    layer: Layer, rng: RandomStream, note_hz: float, note_seconds: float, frequency_ratio: float
) -> F64:
    envelope = _build_envelope(layer, note_seconds)
    return mix_segments(
        (
            seconds_to_frames(index * layer.step),
            render_tone(layer, envelope, rng, note_hz, frequency_ratio * semitones_to_ratio(semitones)),
        )
        for index, semitones in enumerate(layer.notes)
    )


def _build_envelope(layer: Layer, note_seconds: float) -> F64:
    """Return the amplitude envelope of `layer` for a note of duration `note_seconds`."""
    peak_end = layer.attack + layer.hold
    release_start = max(note_seconds, peak_end)
    length = peak_end + layer.decay
    if layer.release:
        length = (
            release_start + layer.release if layer.sustain else min(length, release_start + layer.release)
        )
    time = np.arange(seconds_to_frames(length)) / SAMPLE_RATE
    envelope = layer.sustain + (1 - layer.sustain) * compute_decay((time - peak_end).clip(min=0), layer.decay)
    envelope *= np.sin(np.minimum(time / layer.attack, 1) * (np.pi / 2)) ** 2
    if layer.release:
        envelope *= compute_decay((time - release_start).clip(min=0), layer.release)
    return envelope * np.minimum((length - time) / 0.005, 1)
