"""Band-limited oscillators, summed from the harmonics below `MAX_AUDIBLE_HZ` to avoid aliasing."""

from functools import cache

import numpy as np

from game.audio.synth.recipes import Layer, Waveform
from game.audio.units import SAMPLE_RATE
from game.core.arrays import F64, Array
from game.core.random import RandomStream

MAX_AUDIBLE_HZ = 16_000
TABLE_SIZE = 4096
MAX_HARMONICS = 255
STRING_HARMONICS = 18
PLUCK_POSITION = 0.19
"""The pluck position as a fraction of the string length. Harmonics with a node near it are weak."""

VIBRATO_ONSET_SECONDS = 0.25
"""The time that vibrato takes to reach full depth."""


def compute_decay(time: Array, decay_seconds: float) -> F64:
    """Return an exponential decay that starts at 1 and falls 60 dB every `decay_seconds`."""
    return np.exp(time * (np.log(1e-3) / decay_seconds))


def render_oscillator(layer: Layer, hz: F64, time: F64, rng: RandomStream) -> Array:
    """Render the waveform of `layer`. `hz` and `time` have one value per frame."""
    if layer.wave == "noise":
        return rng.sample_uniform(len(time), -1, 1)
    if layer.vibrato:
        depth = layer.vibrato.depth * np.minimum(time / VIBRATO_ONSET_SECONDS, 1)
        hz = hz * np.exp2(depth / 12 * np.sin(2 * np.pi * layer.vibrato.hz * time))
    # Attenuate frequencies above `MAX_AUDIBLE_HZ`, so that they do not alias.
    antialias_gain = ((SAMPLE_RATE / 2 - hz) / (SAMPLE_RATE / 2 - MAX_AUDIBLE_HZ)).clip(0, 1)
    harmonic_count = int(np.clip(MAX_AUDIBLE_HZ / hz.max(), 1, MAX_HARMONICS))
    phase_cycles = hz.cumsum() / SAMPLE_RATE
    if layer.fm:
        modulation_index = layer.fm.index * compute_decay(time, layer.fm.decay)
        phase_cycles += modulation_index / (2 * np.pi) * np.sin(2 * np.pi * layer.fm.ratio * phase_cycles)
    samples = _render_voice(layer, phase_cycles, time, harmonic_count)
    for semitones in (-layer.chorus, 0.8 * layer.chorus) if layer.chorus else ():
        samples += 0.6 * _render_voice(
            layer, phase_cycles * 2 ** (semitones / 12) + rng.next_float(), time, harmonic_count
        )
    if layer.drive:
        samples = np.tanh(samples * (layer.drive / np.abs(samples).max(initial=1e-9)))
    return samples * antialias_gain


def _render_voice(layer: Layer, phase_cycles: F64, time: F64, harmonic_count: int) -> Array:
    phase = phase_cycles - np.floor(phase_cycles)
    if layer.wave == "pluck":
        return _render_plucked_string(phase, time, min(harmonic_count, STRING_HARMONICS), layer.decay)
    return np.interp(
        phase * TABLE_SIZE, np.arange(TABLE_SIZE + 1), _build_wavetable(layer.wave, harmonic_count)
    )


def _render_plucked_string(phase: F64, time: F64, harmonic_count: int, decay_seconds: float) -> Array:
    """Render a plucked string, whose higher harmonics decay faster."""
    angle = (2 * np.pi * phase).astype(np.float32)
    damping = compute_decay(time, 2.5 * decay_seconds).astype(np.float32)
    samples = np.zeros_like(angle)
    for harmonic in range(harmonic_count, 0, -1):
        samples *= damping
        samples += np.sin(harmonic * angle) * float(np.sin(np.pi * harmonic * PLUCK_POSITION) / harmonic**1.3)
    return samples


@cache
def _build_wavetable(wave: Waveform, harmonic_count: int) -> F64:
    """Return one period of `wave`, with the first sample repeated at the end."""
    harmonic_numbers = np.arange(1, harmonic_count + 1)
    amplitudes = {
        "sine": harmonic_numbers == 1,
        "triangle": np.sin(harmonic_numbers * np.pi / 2) / harmonic_numbers**2,
        "saw": 1 / harmonic_numbers,
        "square": harmonic_numbers % 2 / harmonic_numbers,
    }[wave]
    cycle = np.fft.irfft(np.concatenate(([0], amplitudes * (-0.5j * TABLE_SIZE))), TABLE_SIZE)
    return np.append(cycle, cycle[0])
