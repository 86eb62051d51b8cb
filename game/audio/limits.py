"""Estimates what a sound costs to render, so that an oversized one is rejected without rendering it."""

from typing import NamedTuple

from game.audio.synth.mastering import count_echoes
from game.audio.synth.recipes import Layer, Sound
from game.audio.units import semitones_to_ratio

MAX_CLIP_SECONDS = 90
MAX_SOUND_WORK = 1500
MAX_TOTAL_WORK = 4000
MAX_TOTAL_SECONDS = 1000
"""The total duration of all rendered clips, which the mixer holds in memory."""
MAX_RECORDING_SECONDS = 10
MAX_RECORDING_SAMPLES = 16_000_000
MAX_TOTAL_RECORDING_SAMPLES = 64_000_000
MAX_SOUND_COUNT = 2000

MAX_DECAY_VARIATION = 1.12
# Relative costs, measured against one second of a plain oscillator.
NOTE_OVERHEAD_SECONDS = 0.03
CLIP_OVERHEAD_WORK = 0.3
COPY_WORK = 0.1
FINISHING_WORK = 1
RESAMPLING_WORK = 2
REVERB_WORK = 4
IMPULSE_RESPONSE_WORK = 20


class SoundCost(NamedTuple):
    clip_seconds: float
    """An upper bound on the longest clip, with its echo and reverb."""
    work: float
    """The cost of all clips. One unit is one second of a plain oscillator."""


def estimate_cost(sound: Sound, recording_seconds: float = 0) -> SoundCost:
    layer_costs = [_estimate_layer_cost(layer) for layer in sound.layers]
    resampled_seconds = recording_seconds / semitones_to_ratio(min(sound.clips))
    seconds = max([resampled_seconds, *(cost.clip_seconds for cost in layer_costs)])
    work = CLIP_OVERHEAD_WORK + sum(cost.work for cost in layer_costs)
    work += RESAMPLING_WORK * max(recording_seconds, resampled_seconds)
    if sound.echo:
        echo_count = count_echoes(sound.echo)
        work += COPY_WORK * echo_count * seconds
        seconds += (echo_count - 1) * sound.echo.seconds
    if sound.room:
        work += REVERB_WORK * sound.room_seconds + FINISHING_WORK * seconds
        seconds += sound.room_seconds
    setup_work = IMPULSE_RESPONSE_WORK * sound.room_seconds if sound.room else 0
    return SoundCost(seconds, setup_work + (work + FINISHING_WORK * seconds) * len(sound.clips))


def _estimate_layer_cost(layer: Layer) -> SoundCost:
    tail_seconds = layer.decay * MAX_DECAY_VARIATION
    if layer.release:
        tail_seconds = layer.release if layer.sustain else min(tail_seconds, layer.release)
    note_seconds = layer.attack + layer.hold + tail_seconds
    sequence_seconds = note_seconds + (len(layer.notes) - 1) * layer.step
    filter_count = len(layer.bands) + bool(layer.low_pass) + bool(layer.high_pass)
    effect_count = sum(map(bool, (layer.fm, layer.vibrato, layer.tremolo, layer.drive)))
    weight = 1 + bool(layer.chorus) + bool(filter_count) + 0.4 * (filter_count + effect_count)
    work = len(layer.notes) * (note_seconds + NOTE_OVERHEAD_SECONDS) * weight + COPY_WORK * sequence_seconds
    count, scatter_seconds = (layer.scatter.count, layer.scatter.seconds) if layer.scatter else (1, 0)
    return SoundCost(layer.at + scatter_seconds + sequence_seconds, count * work)
