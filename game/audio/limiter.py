"""A look-ahead limiter that keeps the output below full scale."""

import numpy as np

from game.audio.units import BLOCK_FRAMES, SAMPLE_RATE, db_to_amplitude
from game.core.arrays import F32

CEILING = db_to_amplitude(-1)
LOOKAHEAD_FRAMES = BLOCK_FRAMES // 5
"""The output delay, during which the gain can decrease before a peak."""

RELEASE_FACTOR = db_to_amplitude(30 * LOOKAHEAD_FRAMES / SAMPLE_RATE)
"""30 dB per second. A faster release would make the gain follow the waveform of a bass note."""

_BREAKPOINTS = np.arange(0, BLOCK_FRAMES + 1, LOOKAHEAD_FRAMES)
_FRAME_INDICES = np.arange(BLOCK_FRAMES)


class Limiter:
    def __init__(self) -> None:
        self._delay_buffer = np.zeros((2, LOOKAHEAD_FRAMES), np.float32)
        self._gain = 1.0

    def process_block(self, block: F32) -> F32:
        signal = np.concatenate((self._delay_buffer, block), axis=1)
        self._delay_buffer = signal[:, BLOCK_FRAMES:]
        peaks = np.abs(signal).reshape(2, -1, LOOKAHEAD_FRAMES).max(axis=(0, 2))
        max_gains = CEILING / peaks.clip(min=CEILING)
        # Each breakpoint satisfies the limits of both adjacent segments, so the interpolated gain does too.
        gains = [self._gain]
        for max_gain in np.minimum(max_gains[:-1], max_gains[1:]).tolist():
            gains.append(min(max_gain, gains[-1] * RELEASE_FACTOR))
        self._gain = gains[-1]
        return signal[:, :BLOCK_FRAMES] * np.interp(_FRAME_INDICES, _BREAKPOINTS, gains).astype(np.float32)
