"""Frequency-domain filters, used because numpy has no fast per-sample feedback."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from game.audio.synth.recipes import Layer
from game.audio.units import SAMPLE_RATE
from game.core.arrays import F64, Array

WINDOW_SIZE = 1024
OVERLAP = 4
HOP_SIZE = WINDOW_SIZE // OVERLAP

_HANN_WINDOW = np.hanning(WINDOW_SIZE + 1)[:-1]
_BIN_HZ = np.fft.rfftfreq(WINDOW_SIZE, 1 / SAMPLE_RATE).clip(min=1)


def sample_curve(points: list[float] | F64, progress: Array) -> F64:
    """Interpolate the evenly spaced `points` at `progress`, from 0 to 1."""
    return np.interp(progress, np.linspace(0, 1, len(points)), points)


def sample_frequency_curve(points: list[float], progress: Array) -> F64:
    """Interpolate the frequencies in `points` on a logarithmic scale, matching pitch perception."""
    return np.exp(sample_curve(np.log(points), progress))


def compute_low_pass_gain(hz: Array, cutoff: Array | float) -> F64:
    return 1 / np.sqrt(1 + (hz / cutoff) ** 4)


def compute_high_pass_gain(hz: Array, cutoff: Array | float) -> F64:
    return (hz / cutoff) ** 2 * compute_low_pass_gain(hz, cutoff)


def compute_band_pass_gain(hz: Array, centre: Array, q: float) -> F64:
    """Return the gain of two cascaded resonators. A single one passes too much treble for noise."""
    return 1 / (1 + (0.64 * q * (hz / centre - centre / hz)) ** 2)


def apply_filters(samples: Array, layer: Layer, glide_seconds: float, frequency_ratio: float) -> Array:
    """Apply the filters of `layer`, which sweep over `glide_seconds`.

    `frequency_ratio` multiplies their frequencies.
    """
    if not (layer.low_pass or layer.high_pass or layer.bands):
        return samples
    windows = sliding_window_view(np.pad(samples, WINDOW_SIZE), WINDOW_SIZE)[::HOP_SIZE]
    progress = (np.arange(len(windows))[:, None] * HOP_SIZE - WINDOW_SIZE / 2) / (glide_seconds * SAMPLE_RATE)
    spectra = np.fft.rfft(windows * _HANN_WINDOW) * _compute_response(
        layer, _BIN_HZ / frequency_ratio, progress
    )
    segments = (np.fft.irfft(spectra) * _HANN_WINDOW).reshape(len(windows), OVERLAP, HOP_SIZE)
    output = np.zeros((len(windows) + OVERLAP, HOP_SIZE))
    for offset in range(OVERLAP):
        output[offset : offset + len(windows)] += segments[:, offset]
    return output.ravel()[WINDOW_SIZE : WINDOW_SIZE + len(samples)]


def _compute_response(layer: Layer, hz: Array, progress: Array) -> Array:
    gain = np.ones_like(hz)
    if layer.bands:
        gain = gain * sum(
            compute_band_pass_gain(hz, sample_frequency_curve(band, progress), layer.q)
            for band in layer.bands
        )
    if layer.low_pass:
        gain = gain * compute_low_pass_gain(hz, sample_frequency_curve(layer.low_pass, progress))
    if layer.high_pass:
        gain = gain * compute_high_pass_gain(hz, sample_frequency_curve(layer.high_pass, progress))
    return gain
