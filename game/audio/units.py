"""Units of time and level. Within this package, stereo samples have the shape (2, frames)."""

import numpy as np

from game.core.arrays import F32, Array

SAMPLE_RATE = 48_000
"""Frames per second. Most devices run at this rate, so the output is not resampled."""

BLOCK_FRAMES = 480
"""Frames mixed at once. Commands take effect between blocks."""

BLOCK_SECONDS = BLOCK_FRAMES / SAMPLE_RATE

_UNIT_RAMP = np.arange(1, BLOCK_FRAMES + 1, dtype=np.float32) / BLOCK_FRAMES


def seconds_to_frames(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE)


def db_to_amplitude(db: float) -> float:
    return 10 ** (db / 20)


def semitones_to_ratio(semitones: float) -> float:
    return 2 ** (semitones / 12)


def compute_pan_gains(pan: float) -> F32:
    """Return equal-power left and right gains for `pan` from -1 (left) to 1. Both are 1 at the centre."""
    return np.sqrt(np.array([1 - pan, 1 + pan], np.float32))


def build_gain_ramp(start_gain: Array | float, end_gain: Array | float) -> F32:
    """Interpolate one gain per frame of a block, along a new last axis, to avoid audible clicks."""
    start, end = np.asarray(start_gain, np.float32)[..., None], np.asarray(end_gain, np.float32)[..., None]
    return start + (end - start) * _UNIT_RAMP
