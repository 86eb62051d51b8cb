"""Processing of mixed samples: echo, reverb, looping, trimming and loudness."""

from functools import lru_cache

import numpy as np

from game.audio.synth.filters import compute_high_pass_gain, compute_low_pass_gain
from game.audio.synth.layers import mix_segments
from game.audio.synth.oscillators import compute_decay
from game.audio.synth.recipes import Echo
from game.audio.units import SAMPLE_RATE, db_to_amplitude, seconds_to_frames
from game.core.arrays import F64, Array
from game.core.random import RandomStream

MAX_PEAK_AMPLITUDE = db_to_amplitude(-2)
"""Leaves headroom for the overshoot that lossy encoding adds."""

SILENCE_THRESHOLD = db_to_amplitude(-54)
RUMBLE_CUTOFF_HZ = 25
PRE_DELAY_SECONDS = 0.015

REVERB_BANDS = (180, 900, 1.0), (900, 3000, 0.75), (3000, 6500, 0.4)
"""Per band: low and high frequency, and decay as a fraction of the reverb time. Treble decays first."""


def count_echoes(echo: Echo) -> int:
    """Return the number of audible repeats of `echo`, including the original."""
    return int(np.log(SILENCE_THRESHOLD) / np.log(echo.feedback)) + 1


def apply_echo(samples: Array, echo: Echo | None) -> Array:
    if echo is None:
        return samples
    count = count_echoes(echo)
    return mix_segments(
        (seconds_to_frames(n * echo.seconds), samples * echo.feedback**n) for n in range(count)
    )


def render_reverb(mono: Array, seconds: float) -> F64:
    """Return the stereo reverb of `mono`, with unity gain in the midrange."""
    return _convolve_in_blocks(mono, _build_impulse_response(seconds))


@lru_cache(maxsize=1)
def _build_impulse_response(seconds: float) -> F64:
    """Return the reverb's impulse response. Cached, since all clips of a sound share it."""
    time = np.arange(seconds_to_frames(seconds)) / SAMPLE_RATE
    hz = np.fft.rfftfreq(len(time), 1 / SAMPLE_RATE)
    noise = np.fft.rfft(RandomStream("room").sample_uniform(2 * len(time), -1, 1).reshape(2, -1))
    tail = np.zeros((2, len(time)))
    for low, high, decay_fraction in REVERB_BANDS:
        band = np.fft.irfft(
            noise * compute_high_pass_gain(hz, low) * compute_low_pass_gain(hz, high), len(time)
        )
        tail += band * compute_decay(time, seconds * decay_fraction) / np.sqrt(high)
    midrange = np.abs(np.fft.rfft(tail))[:, hz.searchsorted(200) : hz.searchsorted(2000) + 1]
    tail /= np.sqrt(np.square(midrange).mean())
    return np.pad(tail, ((0, 0), (seconds_to_frames(PRE_DELAY_SECONDS), 0)))


def wrap_into_loop(stereo: Array, length: int) -> F64:
    """Return a loop of `length` frames, with any tail past the end mixed into the start."""
    padded_samples = np.pad(stereo, ((0, 0), (0, -stereo.shape[1] % length)))
    loop = padded_samples.reshape(2, -1, length).sum(axis=1)
    return loop - loop.mean(axis=1, keepdims=True)


def trim_silence(samples: Array) -> Array:
    """Return `samples` without the inaudible tail, faded out to zero."""
    level = np.abs(np.atleast_2d(samples)).max(axis=0)
    length = np.flatnonzero(level >= level.max() * SILENCE_THRESHOLD)[-1] + seconds_to_frames(0.005)
    audible_samples = samples[..., :length]
    return audible_samples * np.minimum(
        np.arange(audible_samples.shape[-1])[::-1] / seconds_to_frames(0.005), 1
    )


def remove_rumble(mono: Array) -> F64:
    """Remove the DC offset of short transients, which wastes headroom.

    The one-pole high-pass filter is causal, so it has no pre-ringing.
    """
    decay_curve = np.exp(np.arange(seconds_to_frames(0.05)) * (-2 * np.pi * RUMBLE_CUTOFF_HZ / SAMPLE_RATE))
    kernel = -decay_curve / decay_curve.sum()
    kernel[0] += 1
    return _convolve_in_blocks(mono, kernel)


def measure_loudness(samples: Array, window_seconds: float) -> float:
    """Return the RMS level of the louder windows of `window_seconds`, perceptually weighted."""
    channels, window = np.atleast_2d(samples), seconds_to_frames(window_seconds)
    padded_channels = np.pad(channels, ((0, 0), (0, -channels.shape[1] % window))).astype(np.float32)
    spectra = np.abs(np.fft.rfft(padded_channels.reshape(len(channels), -1, window))) / window
    hz = np.fft.rfftfreq(window, 1 / SAMPLE_RATE)
    weight = compute_high_pass_gain(hz, 90) * (1 + 0.6 * compute_high_pass_gain(hz, 1500))
    power = 2 * np.square(spectra * weight).sum(axis=2).mean(axis=0)
    return float(np.sqrt(power[power >= power.max() / 4].mean())) + 1e-9


def compute_normalising_gain(target_db: float, samples: Array, window_seconds: float) -> float:
    """Return the gain that brings `samples` to `target_db`, limited by `MAX_PEAK_AMPLITUDE`."""
    return min(
        db_to_amplitude(target_db) / measure_loudness(samples, window_seconds),
        MAX_PEAK_AMPLITUDE / np.abs(samples).max(initial=1e-9),
    )


def _convolve_in_blocks(mono: Array, kernels: Array) -> F64:
    """Convolve `mono` with `kernels` by overlap-add, which is faster than one large FFT."""
    tap_count = kernels.shape[-1]
    fft_size = 2 << tap_count.bit_length()
    response, block_size = np.fft.rfft(kernels, fft_size), fft_size - tap_count
    return mix_segments(
        (start, np.fft.irfft(np.fft.rfft(mono[start : start + block_size], fft_size) * response))
        for start in range(0, len(mono), block_size)
    )[..., : len(mono) + tap_count]
